"""All that decides a lazy array's values, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._backends import Device, cuda
from .._checks import Shape, brief
from .._cursor import Stream
from .._dtypes import DType
from .._parameters import Parameter
from .._request import SAMPLERS, Distribution
from .._views import View, host_view
from .selection import Selection


class _Bound(Distribution):
    """A distribution whose sampler and dtype have been chosen."""

    def __init__(self, sampler: str, dtype: DType) -> None:
        if sampler not in SAMPLERS:
            raise ValueError(f"this hashrand has no sampler {brief(sampler)}; upgrade it")
        self.dtypes, self.samplers = (dtype,), {dtype: SAMPLERS[sampler]}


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

    def pick(self, selection: Selection) -> tuple[Parameter, ...]:
        """The parameters of the selected elements. The selection's rows must have been checked."""
        arrays = [p for p in self.parameters if isinstance(p, np.ndarray)]
        if 0 in selection.shape:
            nothing = host_view(np.empty(selection.shape, np.uint8))
            return tuple(nothing if isinstance(p, np.ndarray) else p for p in self.parameters)
        rows = None
        if selection.rows is not None and any(len(array) > 1 for array in arrays):
            rows = _on_host(selection.rows)
        return tuple(
            host_view(np.require(selection.of_parameter(p, rows), requirements="A"))
            if isinstance(p, np.ndarray)
            else p
            for p in self.parameters
        )


def plain(parameter: Parameter, ndim: int) -> Any:
    """A number, or a copy on the host that has `ndim` axes and does not repeat along any."""
    if not isinstance(parameter, View):
        return parameter
    array = _on_host(parameter)
    once = tuple(slice(None) if stride else slice(1) for stride in array.strides)
    return np.array(array[once] if array.size else array, order="C", ndmin=ndim)


def _on_host(view: View) -> np.ndarray[Any, Any]:
    return cuda.to_numpy(view) if view.on_gpu else view.to_numpy()
