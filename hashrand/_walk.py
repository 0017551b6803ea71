"""Packs the `Walk` of cuda/hashrand/walk.h: a result's layout beside its parameters'."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from ._checks import Shape
from ._dtypes import FLOAT64, INT64, UINT64
from ._parameters import Parameter
from ._views import View, c_strides

MAX_AXES, MAX_PARAMETERS = 12, 5
_AXES = struct.Struct(f"<{MAX_AXES}Q")
NO_ADDRESS = bytes(96)  # for a walk that only reads parameters
_NO_OPERAND = bytes(16 + _AXES.size)


class Gather(NamedTuple):
    """Adds the first position of a row to each element's. The indices broadcast to the result."""

    indices: View
    rows: int
    positions_per_row: int


def pack_walk(
    shape: Shape,
    out: View | None,
    parameters: Sequence[Parameter],
    position_strides: Shape | None = None,
    gather: Gather | None = None,
) -> bytes:
    """All of a walk but its leading address. Positions run in C order unless strides are given."""
    indices, rows, positions_per_row = gather or (None, 0, 0)
    operands = [out, *parameters, indices]
    columns = [position_strides or c_strides(shape, 1), *(_strides(o, shape) for o in operands)]
    lengths, (positions, *strides, index_strides) = merge_axes(shape, columns)
    if len(lengths) > MAX_AXES:
        raise ValueError(f"out and the parameters have over {MAX_AXES} axes that cannot be merged")
    return b"".join(
        [
            struct.pack("<QQ", prod(shape), len(lengths)),
            _pack_axes(lengths),
            _pack_axes(positions),
            *map(_pack_operand, operands, strides),
            _NO_OPERAND * (MAX_PARAMETERS - len(parameters)),
            struct.pack("<QQ", rows, positions_per_row % 2**64),
            _pack_operand(indices, index_strides),
        ]
    )


def merge_axes(shape: Shape, columns: Sequence[Shape]) -> tuple[list[int], list[list[int]]]:
    """Drops axes of length 1 and joins neighbours that every column of strides runs through."""
    lengths: list[int] = []
    merged: list[list[int]] = [[] for _ in columns]
    for axis, length in enumerate(shape):
        if length == 1:
            continue
        pairs = list(zip(merged, columns, strict=True))
        if lengths and all(kept[-1] == column[axis] * length for kept, column in pairs):
            length *= lengths.pop()
            for kept in merged:
                kept.pop()
        lengths.append(length)
        for kept, column in pairs:
            kept.append(column[axis])
    return (lengths, merged) if lengths else ([1], [[0] for _ in columns])


def _strides(operand: Parameter | None, shape: Shape) -> Shape:
    if not isinstance(operand, View):
        return (0,) * len(shape)
    own = (0 if n == 1 else s for n, s in zip(operand.shape, operand.strides, strict=True))
    return (0,) * (len(shape) - len(operand.shape)) + tuple(own)


def _pack_axes(numbers: list[int]) -> bytes:
    return _AXES.pack(*(n % 2**64 for n in numbers), *[0] * (MAX_AXES - len(numbers)))


def _pack_operand(operand: Parameter | None, strides: list[int]) -> bytes:
    if operand is None:
        return _NO_OPERAND
    if isinstance(operand, View):
        assert operand.element is not None
        head = struct.pack("<QII", operand.address, operand.element.storage, False)
    elif isinstance(operand, float):
        head = struct.pack("<dII", operand, FLOAT64.storage, True)
    else:
        storage = INT64.storage if operand < 0 else UINT64.storage
        head = struct.pack("<QII", operand % 2**64, storage, True)
    return head + _pack_axes(strides)
