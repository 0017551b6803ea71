"""Shuffles on the CPU. NumPy moves the elements, so objects and strings work too."""

from __future__ import annotations

import struct
from typing import Any

import numpy as np

from .. import _native
from .._checks import Shape
from .._shuffling.mover import Lines, pack_fields, row_bytes
from .._views import View, host_view
from .cpu import HostQueue

_WIDE_ROW = 256  # from here on, following cycles beats a copy


class HostMover:
    def __init__(self, queue: HostQueue) -> None:
        self._queue = queue

    def scratch(self, shape: Shape, dtype: np.dtype[Any]) -> View:
        return host_view(np.empty(shape, dtype))

    def argsort(self, lines: Lines, out: View) -> None:
        engine, size = lines.stream.engine, out.dtype.itemsize
        entries = np.empty(lines.length, np.uint64) if size < 8 else None
        _native.sort_keys(
            engine.number,
            self._queue.threads_for(out.size),
            lines.pack(),
            struct.pack("<4I", *engine.sort_mask),
            out.address,
            size,
            0 if entries is None else entries.ctypes.data,
        )

    def permute_lines(self, lines: Lines, to: View, source: View) -> bool:
        return False

    def copy(self, to: View, source: View) -> None:
        _raw(to)[...] = _raw(source)

    def take(self, to: View, source: View, indices: View, axis: int) -> None:
        # The indices are in range, and "clip" spares NumPy a buffer.
        np.take(_raw(source), indices.to_numpy(), axis, _raw(to), "clip")

    def take_along(self, to: View, source: View, indices: View, axis: int) -> None:
        _raw(to)[...] = np.take_along_axis(_raw(source), indices.to_numpy(), axis)

    def reorder(self, array: View, lines: Lines, axis: int) -> None:
        order = self.scratch((lines.length,), np.dtype(np.int64))
        self.argsort(lines, order)
        size = row_bytes(array, axis)
        if size >= _WIDE_ROW and not array.dtype.hasobject:
            spare = np.empty(size, np.uint8)
            layout = array.address, array.strides[axis], size, lines.length
            _native.reorder_rows(*layout, order.address, spare.ctypes.data)
        else:
            taken = self.scratch(array.shape, array.dtype)
            self.take(taken, array, order, axis)
            self.copy(array, taken)

    def run(self, step: str, count: int, *fields: int) -> None:
        threads = self._queue.threads_for(4 * count)
        _native.run_step(step.encode(), threads, count, pack_fields(*fields))


def _raw(view: View) -> np.ndarray[Any, Any]:
    """Whole elements as opaque bytes, unless they hold references."""
    return np.asarray(view.owner) if view.dtype.hasobject else view.as_bytes()
