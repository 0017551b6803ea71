"""All that decides a lazy array's values, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._backends import Device, cuda
from .._backends.base import Queue
from .._checks import Shape, brief
from .._cursor import Stream
from .._dtypes import DType
from .._parameters import Parameter
from .._request import ROW_SAMPLERS, SAMPLERS, Distribution, Request, make_request
from .._rows import pack_rows
from .._views import View, host_view
from .._walk import Gather, make_walk
from .selection import Selection, select


class _Bound(Distribution):
    """A distribution whose sampler and dtype have been chosen."""

    def __init__(self, sampler: str, dtype: DType) -> None:
        found = SAMPLERS.get(sampler) or ROW_SAMPLERS.get(sampler)
        if found is None:
            raise ValueError(f"this hashrand has no sampler {brief(sampler)}; upgrade it")
        self.dtypes, self.samplers = (dtype,), {dtype: found}


@dataclass(frozen=True, eq=False)
class Recipe:
    stream: Stream
    position: int
    sampler: str
    parameters: tuple[Any, ...]  # numbers, and arrays with as many axes as `shape`
    dtype: DType
    shape: Shape
    device: Device

    @cached_property
    def distribution(self) -> Distribution:
        return _Bound(self.sampler, self.dtype)

    def select(self, key: Any) -> Selection:
        selection = select(self.shape, key)
        return (
            selection.in_whole_rows(self.shape[-1]) if self.sampler in ROW_SAMPLERS else selection
        )

    def fill(self, queue: Queue, selection: Selection, gather: Gather | None, out: View) -> None:
        """The selection is not empty, and its rows have been checked."""
        shape, position = selection.shape, self.position + selection.offset
        picked = self._pick(selection)
        resident = [queue.resident(p) if isinstance(p, View) else p for p in picked]
        if self.sampler in ROW_SAMPLERS:
            request = Request(ROW_SAMPLERS[self.sampler], self.dtype, picked, None, shape, out.size)
            rows = pack_rows(shape, out, resident, False, selection.position_strides[:-1], gather)
            queue.fill_rows(request, self.stream.engine, self.stream.address(position) + rows)
            return
        request = make_request(self.distribution, picked, shape, None, None)
        if request.prepared and selection.is_one_run and out.is_contiguous:
            queue.fill(request, self.stream, position, out.address)
        else:
            varying = [] if request.prepared else resident
            walk = make_walk(shape, out, varying, selection.position_strides, gather)
            queue.fill_walk(request, self.stream, position, walk)

    def _pick(self, selection: Selection) -> tuple[Parameter, ...]:
        """The parameters of the selected elements."""
        arrays = [p for p in self.parameters if isinstance(p, np.ndarray)]
        rows = None
        if selection.rows is not None and any(len(array) > 1 for array in arrays):
            rows = _on_host(selection.rows)
        return tuple(
            _aligned(selection.of_parameter(p, rows)) if isinstance(p, np.ndarray) else p
            for p in self.parameters
        )


def plain(parameter: Parameter, ndim: int, has_rows: bool = False) -> Any:
    """A number, or a copy on the host that has `ndim` axes and repeats along none but a row's."""
    if not isinstance(parameter, View):
        return parameter
    array = _on_host(parameter)
    once = [slice(None) if stride else slice(1) for stride in array.strides]
    key = tuple(once[:-1] if has_rows else once)
    return np.array(array[key] if array.size else array, order="C", ndmin=ndim)


def as_parameters(held: tuple[Any, ...]) -> tuple[Parameter, ...]:
    return tuple(host_view(p) if isinstance(p, np.ndarray) else p for p in held)


def _aligned(array: np.ndarray[Any, Any]) -> View:
    """An unpickled array may start anywhere, and a covariance's factor is read in vectors."""
    return host_view(array.copy() if array.ctypes.data % 16 else array)


def _on_host(view: View) -> np.ndarray[Any, Any]:
    return cuda.to_numpy(view) if view.on_gpu else view.to_numpy()
