"""`permutation`, `shuffle` and `permuted`."""

from __future__ import annotations

from collections.abc import MutableSequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._backends import CPU, open_queue
from .._checks import MAX_BYTES, as_count, as_int, brief
from .._draw import Drawing
from .._dtypes import INT32, INT64, UINT32, UINT64, as_dtype
from .._views import View, c_strides, host_view, writable_view
from .common import array_view, as_axis, mover_for, new_array, relaid
from .mover import Lines, Mover


def _index_dtype(length: int) -> np.dtype[Any]:
    return (INT32 if length <= 2**31 else INT64).numpy


class Permutations(Drawing):
    def permutation(
        self, x: Any, axis: int = 0, *, dtype: DTypeLike | None = None, stream: Any = None
    ) -> Any:
        """A uniformly random order of range(x), or a copy of the array `x` shuffled along `axis`.

        For an integer, `dtype` is int64 (the default), int32, uint32 or uint64. An array's copy is
        on that array's device.
        """
        if isinstance(x, int | np.integer):
            as_axis(axis, 1)
            return self._order(as_count("x", x), dtype, stream)
        if dtype is not None:
            raise TypeError("dtype applies only when x is an integer")
        if isinstance(x, np.ma.MaskedArray):
            axis = as_axis(axis, x.ndim)
            return x.take(self._host_order(x.shape[axis], stream), axis)
        source = array_view("x", x)
        axis = as_axis(axis, len(source.shape))
        length = source.shape[axis]
        queue = open_queue(self._device, stream, source, ())
        try:
            mover = mover_for(queue)
            result, to = new_array(queue, source.shape, source.numpy_dtype, self._allocator)
            with self._cursor.claim(length) as start:
                if to.size and to.dtype.itemsize:
                    order = mover.scratch((length,), _index_dtype(length))
                    mover.argsort(Lines(*start, length), order)
                    mover.take(to, source, order, axis)
            return result
        finally:
            queue.close()

    def _order(self, length: int, spelling: Any, stream: Any, on_host: bool = False) -> Any:
        dtype = INT64 if spelling is None else as_dtype(spelling)
        if dtype not in (INT64, INT32, UINT32, UINT64):
            raise TypeError(f"dtype must be int64, int32, uint32 or uint64, not {dtype.name}")
        if length - 1 > min(dtype.limits[1], MAX_BYTES):
            raise ValueError(f"x is too large for dtype {dtype.name}: {brief(length)}")
        queue = open_queue(CPU if on_host else self._device, stream, None, ())
        try:
            result, out = new_array(queue, (length,), dtype.numpy, self._allocator)
            with self._cursor.claim(length) as start:
                if length:
                    mover_for(queue).argsort(Lines(*start, length), out)
            return result
        finally:
            queue.close()

    def _host_order(self, length: int, stream: Any) -> Any:
        return self._order(length, None, stream, on_host=True)

    def shuffle(self, x: Any, axis: int = 0, *, stream: Any = None) -> None:
        """Shuffles an array of any library along `axis`, or a list, in place.

        The order depends only on the length of the axis: it is `permutation(length)`.
        """
        if isinstance(x, MutableSequence):
            if as_int("axis", axis) != 0:
                raise NotImplementedError("axis must be 0 when x is not an array")
            items = list(x)
            shuffled = [items[index] for index in self._host_order(len(items), stream).tolist()]
            if isinstance(x, list):
                x[:] = shuffled
            else:
                for index, item in enumerate(shuffled):
                    x[index] = item
            return
        array = writable_view("x", x, "an array or a mutable sequence")
        if not array.shape:
            raise TypeError("x is 0-dimensional, so it has no axis to shuffle")
        axis = as_axis(axis, len(array.shape))
        length = array.shape[axis]
        if isinstance(x, np.ma.MaskedArray):
            order = self._host_order(length, stream)
            parts = [part for part in (x.data, x.mask) if isinstance(part, np.ndarray)]
            for part, taken in [(part, part.take(order, axis)) for part in parts]:
                part[...] = taken
            return
        queue = open_queue(self._device, stream, array, ())
        try:
            with self._cursor.claim(length) as start:
                if array.size and array.dtype.itemsize:
                    mover_for(queue).reorder(array, Lines(*start, length), axis)
        finally:
            queue.close()

    def permuted(
        self, x: Any, axis: int | None = None, out: Any = None, *, stream: Any = None
    ) -> Any:
        """Shuffles each line along `axis` by itself, or with no axis the whole flattened array.

        The result is on the device of `out`, which may be `x`, or else on that of `x`.
        """
        source = array_view("x", x)
        to = None if out is None else writable_view("out", out)
        shape = source.shape
        if isinstance(out, np.ma.MaskedArray):
            raise TypeError("out is a masked array, whose mask would stay behind")
        if axis is None:
            if not shape:
                raise TypeError("x is 0-dimensional, so it has nothing to shuffle")
            sizes = source.size, 1, 1
        else:
            axis = as_axis(axis, len(shape))
            sizes = shape[axis], prod(shape[:axis]), prod(shape[axis + 1 :])
        if to is not None:
            if to.shape != shape:
                raise ValueError(f"out must have the shape of x, {shape}, not {to.shape}")
            source = _as_dtype_of(to, source)
        queue = open_queue(self._device, stream, to or source, [source])
        try:
            if to is None:
                out, to = new_array(queue, shape, source.numpy_dtype, self._allocator)
            source = queue.resident(source)
            with self._cursor.claim(source.size) as start:
                if source.size and source.dtype.itemsize:
                    _permute(mover_for(queue), Lines(*start, *sizes), to, source, axis)
            return out
        finally:
            queue.close()


def _as_dtype_of(out: View, source: View) -> View:
    if source.dtype == out.dtype or (out.element and source.element is out.element):
        return source
    if source.on_gpu or not np.can_cast(source.dtype, out.dtype):
        raise TypeError(f"out has dtype {out.dtype}, which cannot take x of {source.dtype}")
    return host_view(source.to_numpy().astype(out.dtype))


def _permute(mover: Mover, lines: Lines, to: View, source: View, axis: int | None) -> None:
    if mover.permute_lines(lines, to, source):
        return
    order = mover.scratch((source.size,), _index_dtype(lines.length))
    mover.argsort(lines, order)
    if to.overlaps(source) or (axis is None and not source.is_contiguous):
        spare = mover.scratch(source.shape, source.dtype)
        mover.copy(spare, source)
        source = spare
    if axis is None:
        flat = to if to.is_contiguous else mover.scratch(to.shape, to.dtype)
        mover.take(relaid(flat, order.shape), relaid(source, order.shape), order, 0)
        if flat is not to:
            mover.copy(to, flat)
        return
    # The order holds one line after another.
    *others, along = c_strides(
        (*to.shape[:axis], *to.shape[axis + 1 :], lines.length), order.dtype.itemsize
    )
    strides = (*others[:axis], along, *others[axis:])
    mover.take_along(to, source, relaid(order, to.shape, strides), axis)
