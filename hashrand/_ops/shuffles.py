"""`permutation` of an array, `shuffle` and `permuted`."""

from __future__ import annotations

import ctypes
from math import prod
from typing import Any

import numpy as np

from .._core.checks import as_axis, as_int
from .._core.dtypes import INT64
from .._core.origin import Take
from .._core.views import array_view, as_ndarray, c_strides, hides_items, numpy_dtype, overlap
from .._native import Queue, View, check_layout, host_view, open_queue, writable_view
from .._runtime.placement import ON_HOST, Placement
from . import containers, records
from .movers import Lines, Mover, mover_for
from .states import States


def permutation(take: Take, placement: Placement, x: Any, axis: Any, stream: Any) -> Any:
    if isinstance(x, np.ma.MaskedArray):
        axis = as_axis(axis, x.ndim)
        return x.take(_host_order(take, x.shape[axis], stream), axis)
    source = array_view("x", x)
    axis = as_axis(axis, len(source.shape))
    dtype = source.element or source.dtype
    with open_queue(placement, stream, source, (), source.shape, dtype) as queue:
        line = Lines(take(source.shape[axis]), source.shape[axis])
        if source.size and source.itemsize:
            mover = mover_for(queue)
            mover.take(queue.target, source, mover.order(line), axis)
        return queue.result


def shuffle(take: Take, placement: Placement, x: Any, axis: Any, stream: Any) -> None:
    if type(x) is not np.ndarray and containers.is_sequence(x):
        if as_int("axis", axis) != 0:
            raise NotImplementedError("axis must be 0 when x is not an array")
        containers.reorder_sequence(x, _host_order(take, len(x), stream))
        return
    if isinstance(x, (memoryview, ctypes.Array)):
        x = np.asarray(x)
    array = writable_view("x", x, "an array or a mutable sequence")
    if not array.shape:
        raise TypeError("x is 0-dimensional, so it has no axis to shuffle")
    axis = as_axis(axis, len(array.shape))
    length = array.shape[axis]
    if isinstance(x, np.ma.MaskedArray) and isinstance(x.mask, np.ndarray):
        mask = np.asarray(x.mask)
        writable_view("the mask of x", mask, "an array")
        containers.reorder_masked(np.asarray(x), mask, _host_order(take, length, stream), axis)
        return
    with open_queue(placement, stream, array, ()) as queue:
        line = Lines(take(length), length)
        if array.size and array.itemsize:
            array.mark_written()
            _reorder(mover_for(queue), array, line, axis)


def permuted(take: Take, placement: Placement, x: Any, axis: Any, out: Any, stream: Any) -> Any:
    source = array_view("x", x)
    to = None if out is None else writable_view("out", out, "a NumPy or GPU array")
    shape = source.shape
    if isinstance(out, np.ma.MaskedArray):
        raise TypeError("out is a masked array, whose mask would stay behind")
    if hides_items(x):
        if out is not None:
            raise TypeError("x has masked items, whose mask out cannot take")
        places = np.arange(x.size).reshape(shape)
        return x.take(permuted(take, ON_HOST, places, axis, None, stream))
    if axis is None:
        if not shape:
            raise TypeError("x is 0-dimensional, so it has nothing to shuffle")
        sizes = source.size, 1, 1
    else:
        axis = as_axis(axis, len(shape))
        sizes = shape[axis], prod(shape[:axis]), prod(shape[axis + 1 :])
    source = _fitted(source, to)
    new_shape, dtype = None if to else shape, source.element or source.dtype
    with open_queue(placement, stream, to or source, [source], new_shape, dtype) as queue:
        source = queue.resident(source)
        _permute_whole(queue, Lines(take(source.size), *sizes), to, source, axis)
        return out if to else queue.result


def permuted_each(states: States, x: Any, axis: Any, out: Any, stream: Any, check: bool) -> Any:
    source, view = array_view("x", x), states.view()
    to = None if out is None else writable_view("out", out, "a NumPy or GPU array")
    shape, own_axes = source.shape, len(view.shape) - 1
    if hides_items(x) or isinstance(out, np.ma.MaskedArray):
        raise TypeError("x or out is a masked array, whose mask would stay behind")
    if view.on_gpu and source.dtype.hasobject:
        raise TypeError("x holds Python objects, but the generators' states are on the GPU")
    check_layout("x's shape", shape, view, to)
    if len(shape) == own_axes:
        raise TypeError(f"x has shape {shape}, so a generator's part has nothing to shuffle")
    if axis is None:
        sizes = prod(shape[own_axes:]), prod(shape[:own_axes]), 1
    elif (axis := as_axis(axis, len(shape))) < own_axes:
        raise ValueError(f"axis {axis} runs across the generators: it must be {own_axes} or more")
    else:
        sizes = shape[axis], prod(shape[:axis]), prod(shape[axis + 1 :])
    source = _fitted(source, to)
    new_shape, dtype = None if to else shape, source.element or source.dtype
    with open_queue(states.placement, stream, to, [source], new_shape, dtype, view) as queue:
        if source.size:
            source = queue.resident(source)
            origins = states.take(view, source.size, check and not queue.is_captured)
            _permute_whole(queue, Lines(origins, *sizes), to, source, axis)
            queue.advance(origins, None, None)
        return out if to else queue.result


def _fitted(source: View, out: View | None) -> View:
    if out is not None and out.shape != source.shape:
        raise ValueError(f"out must have the shape of x, {source.shape}, not {out.shape}")
    return source if out is None else _as_dtype_of(out, source)


def _permute_whole(
    queue: Queue, lines: Lines, out: View | None, source: View, axis: int | None
) -> None:
    if not (source.size and source.itemsize):
        return
    # In place, whole records move, as in NumPy.
    keeps_gaps = out is not None and records.has_gaps(out.dtype) and not _is_same(out, source)
    to, mover = out or queue.target, mover_for(queue)
    to.mark_written()
    whole = mover.scratch(to.shape, to.dtype) if keeps_gaps else to
    _permute(mover, lines, whole, source, axis)
    if keeps_gaps:
        records.copy_fields(mover, to, whole)


def _is_same(one: View, other: View) -> bool:
    return (one.address, one.strides) == (other.address, other.strides)


def _host_order(take: Take, length: int, stream: Any) -> Any:
    with open_queue(ON_HOST, stream, None, (), (length,), INT64) as queue:
        line = Lines(take(length), length)
        if length:
            queue.argsort(line, queue.target)
        return queue.result


def _as_dtype_of(out: View, source: View) -> View:
    if out.element is source.element and (out.element or source.dtype == out.dtype):
        return source
    if source.on_gpu or not np.can_cast(numpy_dtype(source), numpy_dtype(out)):
        raise TypeError(f"out has dtype {out.dtype}, which cannot take x of {source.dtype}")
    return host_view(as_ndarray(source).astype(numpy_dtype(out)))


def _in_memory_order(array: View, axis: int) -> tuple[View, int]:
    """The array with its axes from the longest stride to the shortest, and where `axis` went."""
    shape, strides = array.shape, array.strides
    axes = sorted(range(len(shape)), key=lambda i: -abs(strides[i]))
    relaid = array.relaid(tuple(shape[i] for i in axes), tuple(strides[i] for i in axes))
    return relaid, axes.index(axis)


def _reorder(mover: Mover, array: View, line: Lines, axis: int) -> None:
    """It allocates before it writes."""
    if not array.is_contiguous and not array.dtype.hasobject:
        array, axis = _in_memory_order(array, axis)
    if mover.reorder_rows(array, line, axis):
        return
    order, taken = mover.order(line), mover.scratch(array.shape, array.dtype)
    mover.take(taken, array, order, axis)
    mover.copy(array, taken)


def _permute(mover: Mover, lines: Lines, to: View, source: View, axis: int | None) -> None:
    if mover.permute_lines(lines, to, source):
        return
    order = mover.order(lines)
    if overlap(to, source) or (axis is None and not source.is_contiguous):
        spare = mover.scratch(source.shape, source.dtype)
        mover.copy(spare, source)
        source = spare
    if axis is None:
        flat = to if to.is_contiguous else mover.scratch(to.shape, to.dtype)
        rows = order.shape if lines.outer == 1 else (lines.outer, lines.length)
        take = mover.take if lines.outer == 1 else mover.take_along
        take(flat.relaid(rows), source.relaid(rows), order.relaid(rows), len(rows) - 1)
        if flat is not to:
            mover.copy(to, flat)
        return
    # The order holds one line after another.
    by_lines = (*to.shape[:axis], *to.shape[axis + 1 :], lines.length)
    *others, along = c_strides(by_lines, order.itemsize)
    strides = (*others[:axis], along, *others[axis:])
    mover.take_along(to, source, order.relaid(to.shape, strides), axis)
