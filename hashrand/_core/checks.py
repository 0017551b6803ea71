"""Checks of plain arguments. Every error names the argument."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

Shape = tuple[int, ...]

MAX_DIMENSIONS = 64
MAX_BYTES = 2**63 - 1


def brief(value: object) -> str:
    """A value as an error message shows it. Never reads an array, which may be on a GPU."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"a {value.bit_length()}-bit integer"
    if value is None or isinstance(value, int | float | complex | str | np.generic):
        text = repr(value)
        return text if len(text) <= 60 else text[:57] + "..."
    return f"a {type(value).__name__}"


def as_int(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {brief(value)}") from None


def as_count(name: str, value: Any) -> int:
    count = as_int(name, value)
    if count < 0:
        raise ValueError(f"{name} must be non-negative, not {brief(count)}")
    return count


def as_unsigned(name: str, value: Any, bits: int) -> int:
    number = as_int(name, value)
    if not 0 <= number < 1 << bits:
        raise ValueError(f"{name} must be in [0, 2**{bits}), not {brief(number)}")
    return number


def as_axis(axis: Any, dimensions: int) -> int:
    if type(axis) is not int:
        axis = as_int("axis", axis)
    if not -dimensions <= axis < dimensions:
        raise getattr(np, "exceptions", np).AxisError(axis, dimensions)
    return int(axis % dimensions)


def one_of(name: str, value: Any, *choices: str) -> None:
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {brief(value)}")


def as_shape(name: str, size: Any) -> Shape:
    if type(size) is int and 0 <= size <= MAX_BYTES:
        return (size,)
    is_sequence = isinstance(size, tuple | list | range) or (
        isinstance(size, np.ndarray) and size.ndim == 1
    )
    lengths = size if is_sequence else (size,)
    if len(lengths) > MAX_DIMENSIONS:
        raise ValueError(f"{name} has more than {MAX_DIMENSIONS} dimensions")
    shape = []
    for length in lengths:
        if isinstance(length, bool) or not hasattr(length, "__index__"):
            raise TypeError(f"{name} must be an integer or a tuple of them; found {brief(length)}")
        shape.append(as_count(name, length))
        if shape[-1] > MAX_BYTES:
            raise ValueError(f"{name} is too large: a length must be below 2**63")
    return tuple(shape)
