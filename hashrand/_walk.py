"""Packs the `Walk` of cuda/hashrand/walk.h: a result's layout beside its parameters'."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from functools import lru_cache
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


class Walk(NamedTuple):
    packed: bytes  # all but the leading address
    size: int
    axes: int  # after merging
    is_one_run: bool  # its positions are consecutive, in C order
    storages: tuple[int, ...]  # of each parameter, negated for a constant


def make_walk(
    shape: Shape,
    out: View | None,
    parameters: Sequence[Parameter],
    position_strides: Shape | None = None,
    gather: Gather | None = None,
) -> Walk:
    """Positions run in C order unless strides are given."""
    indices, rows, positions_per_row = gather or (None, 0, 0)
    operands = [out, *parameters, indices]
    columns = [position_strides or c_strides(shape, 1), *(_strides(o, shape) for o in operands)]
    axes, is_one_run, (lengths, positions, *strides, index_strides) = _pack_axes(shape, *columns)
    packed = b"".join(
        [
            struct.pack("<QQ", prod(shape), axes),
            lengths,
            positions,
            *map(_pack_operand, operands, strides),
            _NO_OPERAND * (MAX_PARAMETERS - len(parameters)),
            struct.pack("<QQ", rows, positions_per_row % 2**64),
            _pack_operand(indices, index_strides),
        ]
    )
    storages = tuple(_storage(p) if isinstance(p, View) else -_storage(p) for p in parameters)
    return Walk(packed, prod(shape), axes, is_one_run and gather is None, storages)


@lru_cache(256)
def _pack_axes(shape: Shape, *columns: Shape) -> tuple[int, bool, tuple[bytes, ...]]:
    """How many axes remain, whether the first column is dense, and the shape and columns packed."""
    lengths, merged = merge_axes(shape, columns)
    if len(lengths) > MAX_AXES:
        raise ValueError(f"out and the parameters have over {MAX_AXES} axes that cannot be merged")
    padding = [0] * (MAX_AXES - len(lengths))
    packed = tuple(_AXES.pack(*(n % 2**64 for n in row), *padding) for row in (lengths, *merged))
    return len(lengths), tuple(merged[0]) == c_strides(tuple(lengths), 1), packed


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


def _storage(operand: Parameter) -> int:
    if isinstance(operand, View):
        assert operand.element is not None
        return operand.element.storage
    return (FLOAT64 if isinstance(operand, float) else INT64 if operand < 0 else UINT64).storage


def _pack_operand(operand: Parameter | None, strides: bytes) -> bytes:
    if operand is None:
        return _NO_OPERAND
    if isinstance(operand, View):
        head = struct.pack("<QII", operand.address, _storage(operand), False)
    elif isinstance(operand, float):
        head = struct.pack("<dII", operand, _storage(operand), True)
    else:
        head = struct.pack("<QII", operand % 2**64, _storage(operand), True)
    return head + strides
