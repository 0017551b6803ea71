"""A stored request: all that decides a lazy array's values, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _native
from .._core.checks import Shape, brief
from .._core.dtypes import DType, as_dtype
from .._core.origin import END, Origin, from_state, to_state
from .._core.parameters import Parameter
from .._core.views import as_ndarray
from .._native import Queue, View, host_view, lone_queue, open_queue
from .._runtime.placement import Placement, as_placement
from .gather import as_gather, check_arrays, check_of, on_host, refusal_of
from .rows import new_rows, pick_columns, whole_rows
from .selection import Selection, select

PICKLE_VERSION = 1
_ROW_SAMPLERS = {name for name, has_rows in _native.SAMPLERS if has_rows}


@dataclass(frozen=True, eq=False)
class Recipe:
    origin: Origin
    sampler: str  # its C++ type
    parameters: tuple[Any, ...]  # numbers, and arrays with as many axes as `shape`
    dtype: DType
    shape: Shape
    placement: Placement

    def stored(self) -> dict[str, Any]:
        return {
            "version": PICKLE_VERSION,
            "state": to_state(self.origin),
            "sampler": self.sampler,
            "parameters": self.parameters,
            "dtype": self.dtype.name,
            "shape": self.shape,
            **self.placement.stored(),
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Recipe:
        if stored.get("version") != PICKLE_VERSION:
            raise ValueError(
                f"the lazy array has version {brief(stored.get('version'))}, "
                f"and this hashrand reads version {PICKLE_VERSION}"
            )
        request = (
            stored["sampler"],
            stored["parameters"],
            as_dtype(stored["dtype"]),
            stored["shape"],
        )
        placement = as_placement(stored["device"], stored.get("like"))
        return cls(from_state(stored["state"]), *request, placement)

    def select(self, key: Any) -> Selection:
        return select(self.shape, key)

    def read(
        self, selection: Selection, placement: Placement, out: View | None, stream: Any
    ) -> Any:
        """Fills `out`, or returns a new array."""
        if out is not None and out.element is not self.dtype:
            found = out.element.name if out.element else out.dtype
            raise TypeError(f"out must have dtype {self.dtype.name}, not {found}")
        if out is not None and out.shape != selection.shape:
            raise ValueError(f"the shape of out must be {selection.shape}, not {out.shape}")
        inputs = [array.view for array in selection.arrays]
        shape = None if out else selection.shape
        with open_queue(placement, stream, out, inputs, shape, self.dtype) as queue:
            self._fill(queue, selection, out or queue.target)
            return None if out else queue.result

    def read_on_one_thread(self, selection: Selection) -> Any:
        result = np.empty(selection.shape, self.dtype.numpy)
        self._fill(lone_queue(), selection, host_view(result))
        return result

    def _fill(self, queue: Queue, selection: Selection, out: View) -> None:
        # Array parameters are indexed on the host, before the fill.
        has_arrays = any(isinstance(p, np.ndarray) for p in self.parameters)
        unchecked = check_arrays(queue, selection, out, out.size > 0 and not has_arrays)
        if not out.size:
            return
        columns = None
        if self.sampler in _ROW_SAMPLERS:
            selection, columns = whole_rows(selection, self.shape[-1])
        target = out if columns is None else new_rows(queue, selection, self.dtype)
        parameters = tuple(
            _aligned(selection.of_parameter(p, on_host)) if isinstance(p, np.ndarray) else p
            for p in self.parameters
        )
        gather, shift = as_gather(selection)
        origin = self.origin.at((self.origin.position + selection.offset + shift) % END)
        job = (self.sampler, parameters, origin, target, selection.position_strides, gather)
        if unchecked is None:
            queue.fill(*job)
        elif queue.fill(*job, *check_of(unchecked)):
            raise refusal_of(unchecked)
        if columns is not None:
            pick_columns(queue, out, target, columns)


def held(sampler: str, parameters: tuple[Parameter, ...], ndim: int) -> tuple[Any, ...]:
    """Numbers, and copies that have `ndim` axes and repeat along none but a row's."""

    def copy(array: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
        once = [slice(None) if stride else slice(1) for stride in array.strides]
        key = tuple(once[:-1] if sampler in _ROW_SAMPLERS else once)
        return np.array(array[key] if array.size else array, order="C", ndmin=ndim)

    return tuple(copy(as_ndarray(p)) if isinstance(p, View) else p for p in parameters)


def _aligned(array: np.ndarray[Any, Any]) -> View:
    """An unpickled array may start anywhere, and a covariance's factor is read in vectors."""
    return host_view(array.copy() if array.ctypes.data % 16 else array)
