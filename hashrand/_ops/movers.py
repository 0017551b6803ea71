"""Moves the elements of arrays, on a queue. No view that a mover is given is empty."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

import numpy as np

from .. import _native
from .._core.checks import Shape
from .._core.dtypes import INT32, INT64
from .._core.origin import Origin
from .._core.views import as_bytes, as_ndarray, overlap
from .._native import Queue, View, host_view
from .states import Origins

_HOST_WIDE_ROW = 256  # from here on, following cycles beats a copy
_HOST_SHORT_LINE = 1 << 15  # cached_entries of native/cpu/key_sort.h
_GPU_WIDE_ROW = 128  # narrower rows would waste memory transactions if moved one by one
SMALL_ARRAY = 16 << 20  # a copy of this stays in a GPU's L2 cache
EIGHTH_LIMIT = 240 << 20  # larger arrays save a sixteenth of their rows


class Lines(NamedTuple):
    """Positions from the origin's on, as (outer, length, inner), to be sorted along `length`."""

    origin: Origin | Origins
    length: int
    outer: int = 1
    inner: int = 1


class Mover(Protocol):
    queue: Queue

    def scratch(self, shape: Shape, dtype: np.dtype[Any]) -> View:
        """Contiguous memory that lives as long as the view."""

    def copy(self, to: View, source: View) -> None: ...

    def take(self, to: View, source: View, indices: View, axis: int) -> None:
        """As np.take with a contiguous row of indices. `to` and `source` do not overlap."""

    def take_along(self, to: View, source: View, indices: View, axis: int) -> None:
        """As np.take_along_axis. `to` and `source` do not overlap."""

    def permute_lines(self, lines: Lines, to: View, source: View) -> bool:
        """Sorts the elements of the lines in one step, if that suits these arrays."""

    def reorder_rows(self, array: View, line: Lines, axis: int) -> bool:
        """Takes along `axis` by the order of one line with no copy, if that suits the array."""

    def order(self, lines: Lines) -> View:
        """Each line's order, one line after another."""
        dtype = INT32 if lines.length <= 2**31 else INT64
        order = self.scratch((lines.outer * lines.inner * lines.length,), dtype.numpy)
        self.queue.argsort(lines, order)
        return order


class HostMover(Mover):
    """NumPy moves the elements, so objects and strings work too."""

    def __init__(self, queue: Queue) -> None:
        self.queue = queue

    def scratch(self, shape: Shape, dtype: np.dtype[Any]) -> View:
        return host_view(np.empty(shape, dtype))

    def copy(self, to: View, source: View) -> None:
        _raw(to)[...] = _raw(source)

    def take(self, to: View, source: View, indices: View, axis: int) -> None:
        # The indices are in range, and "clip" spares NumPy a buffer.
        np.take(_raw(source), as_ndarray(indices), axis, _raw(to), "clip")

    def take_along(self, to: View, source: View, indices: View, axis: int) -> None:
        _raw(to)[...] = np.take_along_axis(_raw(source), as_ndarray(indices), axis)

    def permute_lines(self, lines: Lines, to: View, source: View) -> bool:
        if lines.length > _HOST_SHORT_LINE:
            return not to.dtype.hasobject and self._permute_long_lines(lines, to, source)
        if to.dtype.hasobject:
            places = np.arange(to.size).reshape(to.shape)
            self.queue.sort_values(lines, host_view(places), host_view(places))
            _raw(to)[...] = _raw(source).take(places)
        elif _can_sort_into(to, source):
            self.queue.sort_values(lines, to, source)
        else:
            spare = self.scratch(source.shape, source.dtype)
            self.copy(spare, source)
            self.queue.sort_values(lines, spare, spare)
            self.copy(to, spare)
        return True

    def _permute_long_lines(self, lines: Lines, to: View, source: View) -> bool:
        """Through at most one copy, and never in place, so an interrupt loses no item."""
        is_direct = to.is_contiguous and not overlap(to, source)
        if is_direct:
            self.queue.sort_values(lines, to, host_view(np.ascontiguousarray(_raw(source))))
        elif source.is_contiguous:
            spare = self.scratch(source.shape, source.dtype)
            self.queue.sort_values(lines, spare, source)
            self.copy(to, spare)
        return is_direct or source.is_contiguous

    def reorder_rows(self, array: View, line: Lines, axis: int) -> bool:
        size = _row_bytes(array, axis)
        suits = size >= _HOST_WIDE_ROW and not array.dtype.hasobject
        if suits:
            self.queue.reorder_rows(line, array.address, array.strides[axis], size)
        return suits


class GpuMover(Mover):
    def __init__(self, queue: Queue) -> None:
        self.queue = queue

    def scratch(self, shape: Shape, dtype: np.dtype[Any]) -> View:
        return self.queue.scratch(shape, dtype)

    def copy(self, to: View, source: View) -> None:
        self.queue.move(to, source, None, 0)

    def take(self, to: View, source: View, indices: View, axis: int) -> None:
        strides = (0,) * axis + indices.strides + (0,) * (len(to.shape) - axis - 1)
        self.queue.move(to, source, indices.relaid(to.shape, strides), axis)

    def take_along(self, to: View, source: View, indices: View, axis: int) -> None:
        self.queue.move(to, source, indices, axis)

    def permute_lines(self, lines: Lines, to: View, source: View) -> bool:
        suits = (
            lines.length <= _native.SORT_CAPACITY
            and to.itemsize in (1, 2, 4, 8)
            and all(view.is_aligned(to.itemsize) for view in (to, source))
            and _can_sort_into(to, source)
        )
        if suits:
            self.queue.sort_values(lines, to, source)
        return suits

    def reorder_rows(self, array: View, line: Lines, axis: int) -> bool:
        size = _row_bytes(array, axis)
        suits = size >= _GPU_WIDE_ROW and size * line.length > SMALL_ARRAY and line.length < 2**31
        if suits:
            group_size = 8 if size * line.length <= EIGHTH_LIMIT else 16
            self.queue.reorder_rows(line, array.address, array.strides[axis], size, group_size)
        return suits


def mover_for(queue: Queue) -> Mover:
    return GpuMover(queue) if queue.on_gpu else HostMover(queue)


def _can_sort_into(to: View, source: View) -> bool:
    is_safe = to.address == source.address or not overlap(to, source)
    return to.is_contiguous and source.is_contiguous and is_safe


def _raw(view: View) -> np.ndarray[Any, Any]:
    """Whole elements as opaque bytes, unless they hold references."""
    return np.asarray(as_ndarray(view)) if view.dtype.hasobject else as_bytes(view)


def _row_bytes(array: View, axis: int) -> int:
    """The size of a slice across `axis` if that is one run of memory in C order, else 0."""
    size, shape, strides = array.itemsize, array.shape, array.strides
    for other in reversed(range(len(shape))):
        if other != axis and shape[other] != 1:
            if strides[other] != size:
                return 0
            size *= shape[other]
    return size
