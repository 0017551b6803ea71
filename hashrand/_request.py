"""A checked request for values: which C++ sampler, with what parameters, in what shape."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._checks import Shape, as_shape
from ._dtypes import FLOAT32, FLOAT64, INTEGERS, DType, as_dtype
from ._errors import fault_error
from ._parameters import Parameter
from ._views import View


class Sampler(NamedTuple):
    """An entry of the native catalogue. Kernel names are made only of these."""

    number: int
    cpp: str
    header: str
    values_per_block: int  # 0 unless it is a per-block sampler
    has_table: bool


def _catalogue(entries: list[tuple[str, str, int, bool]]) -> dict[str, Sampler]:
    return {
        name: Sampler(
            number,
            "hashrand::" + name.replace("<Half", "<hashrand::Half").replace("<BF", "<hashrand::BF"),
            "hashrand/samplers/" + header.rpartition("/")[2],
            per_block,
            has_table,
        )
        for number, (name, header, per_block, has_table) in enumerate(entries)
    }


SAMPLERS = _catalogue(_native.samplers())
ROW_SAMPLERS = _catalogue([(*entry, 0, False) for entry in _native.row_samplers()])


def sampler_for(name: str, dtype: DType) -> Sampler:
    if dtype.kind == "f":
        name = f"{name}<{dtype.cpp.removeprefix('hashrand::')}>"
    return SAMPLERS.get(name) or ROW_SAMPLERS[name]


class Distribution:
    """Ties a Generator method to the C++ sampler `name`. The first dtype is the default."""

    def __init__(self, name: str, dtypes: tuple[DType, ...]) -> None:
        self.dtypes = dtypes
        self.samplers = {dtype: sampler_for(name, dtype) for dtype in dtypes}

    def bind(
        self, dtype: DType, parameters: tuple[Parameter, ...]
    ) -> tuple[Sampler, tuple[Parameter, ...]]:
        """The sampler and its parameters. Override it where they depend on each other."""
        return self.samplers[dtype], parameters

    def result_type(self, spelling: Any, out: View | None) -> DType:
        if out is None:
            dtype = self.dtypes[0] if spelling is None else as_dtype(spelling)
            if dtype not in self.samplers:
                raise TypeError(f"dtype must be {self._choices()}, not {dtype.name}")
            return dtype
        found = out.element.name if out.element else out.dtype
        if out.element is None or out.element not in self.samplers:
            raise TypeError(f"out must have dtype {self._choices()}, not {found}")
        if spelling is not None and as_dtype(spelling) is not out.element:
            raise TypeError(f"out has dtype {found}, but dtype is {as_dtype(spelling).name}")
        return out.element

    def _choices(self) -> str:
        names = [dtype.name for dtype in self.dtypes]
        return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


class Discrete(Distribution):
    """Its sampler takes the dtype's largest value as one more parameter."""

    def __init__(self, name: str) -> None:
        super().__init__(name, INTEGERS)

    def bind(
        self, dtype: DType, parameters: tuple[Parameter, ...]
    ) -> tuple[Sampler, tuple[Parameter, ...]]:
        return self.samplers[dtype], (*parameters, dtype.limits[1])


class Continuous(Distribution):
    def __init__(self, name: str) -> None:
        super().__init__(name, (FLOAT64, FLOAT32))


@dataclass(slots=True)
class Request:
    sampler: Sampler
    dtype: DType
    parameters: tuple[Parameter, ...]
    prepared: bytes | None  # the built sampler, unless a parameter is an array
    shape: Shape
    count: int


def make_request(
    distribution: Distribution,
    parameters: tuple[Parameter, ...],
    size: Any,
    dtype_spelling: Any,
    out: View | None,
) -> Request:
    dtype = distribution.result_type(dtype_spelling, out)
    sampler, parameters = distribution.bind(dtype, parameters)
    shape = None if size is None else as_shape("size", size)
    if out is not None:
        if shape is not None and shape != out.shape:
            raise ValueError(f"size {shape} does not match the shape of out, {out.shape}")
        shape = out.shape
    if View in map(type, parameters):
        shape = broadcast([p.shape for p in parameters if isinstance(p, View)], shape, out)
        return Request(sampler, dtype, parameters, None, shape, prod(shape))
    prepared = _native.prepare(sampler.number, parameters)
    if isinstance(prepared, str):
        raise fault_error(prepared)
    shape = shape or ()
    return Request(sampler, dtype, parameters, prepared, shape, prod(shape))


def broadcast(shapes: list[Shape], wanted: Shape | None, out: View | None) -> Shape:
    try:
        shape = np.broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(f"parameters of shapes {shapes} do not broadcast together") from None
    if wanted is None:
        return shape
    pairs = zip(shape[::-1], wanted[::-1], strict=False)
    if len(shape) > len(wanted) or any(have not in (1, want) for have, want in pairs):
        name = "size" if out is None else "out's shape"
        raise ValueError(f"parameters of shape {shape} do not broadcast to {name} {wanted}")
    return wanted
