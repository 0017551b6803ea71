"""Checks an index's arrays, and makes of them the one gather that a fill takes."""

from __future__ import annotations

import numpy as np

from .._core.indices import range_check
from .._core.views import as_ndarray, overlap
from .._native import Queue, View, host_view
from .._runtime.transfer import to_numpy
from .key import Indices, as_place, out_of_range
from .selection import NDArray, Selection

Gather = tuple[View, int, int]  # indices, rows, positions a row
_SIGN = np.uint64(2**63)


def check_arrays(
    queue: Queue, selection: Selection, out: View, may_leave_one: bool
) -> Indices | None:
    """It may leave a lone array on the GPU for the fill to check, and then returns it."""
    if 0 in selection.shape[selection.array_axes]:
        return None  # as in NumPy, indices that broadcast to nothing are not looked at
    for array in selection.arrays:
        view, axis, length = array.view, array.axis, array.length
        if overlap(out, view):
            raise ValueError("out overlaps the array of indices")
        if not view.on_gpu:
            as_place(int(as_ndarray(view).min()), axis, length)
            as_place(int(as_ndarray(view).max()), axis, length)
        elif may_leave_one and len(selection.arrays) == 1 and length:  # no rows make no gather
            return array
        elif queue.has_fault(*check_of(array)):
            raise refusal_of(array)
    return None


def check_of(array: Indices) -> tuple[str, tuple[View | int, ...]]:
    return range_check(array.view, -array.length, array.length)


def refusal_of(array: Indices) -> Exception:
    return out_of_range("an index on the GPU", array.axis, array.length)


def on_host(array: Indices) -> NDArray:
    """Checked indices as int64, none of them negative."""
    places = np.array(to_numpy(array.view), np.int64)
    places[places < 0] += array.length
    return places


def as_gather(selection: Selection) -> tuple[Gather | None, int]:
    """With the positions to add to the selection's offset, modulo 2^64."""
    if not selection.arrays:
        return None, 0
    if len(selection.arrays) == 1:
        (array,) = selection.arrays
        view, rows, stride, shift = array.view, array.length, array.stride, 0
    else:
        view, shift = _combined(selection.arrays)
        rows = stride = 1
    later = len(selection.shape) - selection.array_axes.stop
    return (
        view.relaid(view.shape + (1,) * later, view.strides + (0,) * later),
        rows,
        stride,
    ), shift


def _combined(arrays: tuple[Indices, ...]) -> tuple[View, int]:
    """The arrays' positions, less a shift, as indices of a gather with one row of one position.

    A gather takes an index from 2^63 up for a negative one, and adds its one row. That reaches
    every position but 2^63 itself, so the shift leaves none there.
    """
    parts = [on_host(array).view(np.uint64) * np.uint64(array.stride % 2**64) for array in arrays]
    positions = np.asarray(sum(parts[1:], parts[0]))
    high = positions[positions >= _SIGN] - _SIGN
    shift = np.setdiff1d(np.arange(high.size + 1, dtype=np.uint64), high)[0]
    positions -= shift
    positions -= positions >= _SIGN
    return host_view(positions), int(shift)
