"""Shuffles on the GPU."""

from __future__ import annotations

import struct
from functools import lru_cache
from math import gcd, prod
from typing import Any

import numpy as np

from ..._checks import Shape
from ..._dtypes import UINT32, from_numpy
from ..._shuffling.mover import Lines, pack_fields, row_bytes
from ..._views import View, c_strides
from ..._walk import MAX_AXES, merge_axes
from . import shuffle_kernels as kernels
from . import sorting
from .queue import StreamQueue

WIDE_ROW = 128  # narrower rows would waste memory transactions if moved one by one
SMALL_ARRAY = 16 << 20  # a copy of this stays in the L2 cache
_EIGHTH_LIMIT = 240 << 20  # larger arrays save a sixteenth of their rows
_pack_move = struct.Struct("<QQQq").pack
_pack_reorder = struct.Struct("<Qq4Q2I").pack


class StreamMover:
    def __init__(self, queue: StreamQueue) -> None:
        self._queue = queue

    def scratch(self, shape: Shape, dtype: np.dtype[Any]) -> View:
        block = self._queue.scratch(prod(shape) * dtype.itemsize)
        strides = c_strides(shape, dtype.itemsize)
        return View(block, block.address, shape, strides, dtype, from_numpy(dtype), True)

    def argsort(self, lines: Lines, out: View) -> None:
        self._argsort(lines, out.address, out.dtype.itemsize)

    def _argsort(self, lines: Lines, out: int, itemsize: int) -> None:
        sort = sorting.sort_short if lines.length <= sorting.BLOCK_CAPACITY else sorting.sort_long
        sort(self._queue, lines, out, itemsize)

    def permute_lines(self, lines: Lines, to: View, source: View) -> bool:
        size = to.dtype.itemsize
        can = (
            lines.length <= sorting.BLOCK_CAPACITY
            and lines.inner == 1
            and size in (1, 2, 4, 8)
            and all(view.is_contiguous and view.is_aligned(size) for view in (to, source))
            and (to.address == source.address or not to.overlaps(source))
        )
        if can:
            sorting.sort_short(self._queue, lines, to.address, size, source.address)
        return can

    def copy(self, to: View, source: View) -> None:
        self._move(to, source, None, (0,) * len(to.shape), None)

    def take(self, to: View, source: View, indices: View, axis: int) -> None:
        after = len(to.shape) - axis - 1
        self._move(to, source, indices, (0,) * axis + indices.strides + (0,) * after, axis)

    def take_along(self, to: View, source: View, indices: View, axis: int) -> None:
        self._move(to, source, indices, indices.strides, axis)

    def _move(
        self, to: View, source: View, indices: View | None, index_strides: Shape, axis: int | None
    ) -> None:
        strides = to.strides, source.strides, index_strides
        alignment = gcd(16, to.address, source.address)
        unit, count, layout = _layout(to.shape, to.dtype.itemsize, strides, axis, alignment)
        axis_stride = 0 if axis is None else source.strides[axis]
        head = _pack_move(
            to.address, source.address, indices.address if indices else 0, axis_stride
        )
        kernel = kernels.move(unit, indices.dtype.itemsize if indices else 4)
        self._queue.launch(kernel, -(-count // 1024), 256, head + layout)

    def reorder(self, array: View, lines: Lines, axis: int) -> None:
        size, count = row_bytes(array, axis), lines.length
        if size >= WIDE_ROW and size * count > SMALL_ARRAY and count < 2**31:
            self._follow_cycles(array.address, array.strides[axis], size, lines)
            return
        order = self.scratch((count,), UINT32.numpy if count <= 2**32 else np.dtype(np.int64))
        self.argsort(lines, order)
        taken = self.scratch(array.shape, array.dtype)
        self.take(taken, array, order, axis)
        self.copy(array, taken)

    def _follow_cycles(self, rows: int, stride: int, size: int, lines: Lines) -> None:
        queue, count, unit = self._queue, lines.length, gcd(16, rows, stride, size)
        group_size = 8 if size * count <= _EIGHTH_LIMIT else 16
        units, groups = size // unit, -(-count // group_size)
        padded = groups * group_size
        indices = queue.scratch(5 * padded)  # the order, then the flags
        self._argsort(lines, indices.address, 4)
        saved = queue.scratch(max(1, count // group_size * size))
        memory = indices.address, saved.address, indices.address + 4 * padded
        argument = _pack_reorder(rows, stride, *memory, units, count, group_size)
        cut_cycles, follow_chains = kernels.reorder(unit)
        queue.launch(cut_cycles, -(-groups * max(units, group_size) // 256), 256, argument)
        queue.launch(follow_chains, -(-groups * units // 128), 128, argument)

    def run(self, step: str, count: int, *fields: int) -> None:
        self._queue.launch_each(kernels.run_step(step), count, pack_fields(count, *fields))


@lru_cache(256)
def _layout(
    shape: Shape,
    itemsize: int,
    strides: tuple[Shape, Shape, Shape],
    axis: int | None,
    alignment: int,
) -> tuple[int, int, bytes]:
    """The widest unit that can be moved, the number of units, and the tail of a `Move`."""
    to, source, indices = map(list, strides)
    if axis is not None:
        alignment, source[axis] = gcd(alignment, source[axis]), 0
    # An element's bytes are one more axis, which joins its neighbours where memory is contiguous.
    lengths, columns = merge_axes((*shape, itemsize), [(*to, 1), (*source, 1), (*indices, 0)])
    axes = list(zip(lengths, *columns, strict=True))
    unit = 1
    if axes[-1][1:] == (1, 1, 0):
        run = axes.pop()[0]
        unit = gcd(alignment, run, *(stride for row in axes for stride in row[1:3]))
        if run > unit or not axes:
            axes.append((run // unit, unit, unit, 0))
    if len(axes) > MAX_AXES:
        raise ValueError(f"the array has over {MAX_AXES} axes that cannot be merged")
    count, unused = prod(row[0] for row in axes), bytes(32 * (MAX_AXES - len(axes)))
    return unit, count, pack_fields(count, len(axes), *(n for row in axes for n in row)) + unused
