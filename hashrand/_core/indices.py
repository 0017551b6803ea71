"""Integers that name things, alone or in arrays: seeds, ids and indices."""

from __future__ import annotations

import operator
from hashlib import blake2b
from typing import Any

import numpy as np

from .._native import View, find_view, host_view
from .checks import as_unsigned, brief
from .views import as_ndarray, hides_items


def index_of_name(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little")


def is_array(value: Any) -> bool:
    """Whether it has axes. Without any it counts as a number, if it can be one."""
    if isinstance(value, list | tuple | range):
        return True
    if hasattr(value, "shape"):
        return bool(value.shape) or not hasattr(value, "__index__")
    return hasattr(value, "__array__") or hasattr(value, "__dlpack__")


def as_index(index: Any) -> int | None:
    """None for an array."""
    if isinstance(index, str):
        return index_of_name(index)
    return None if is_array(index) else as_unsigned("index", index, 64)


def integers(name: str, value: Any, takes_names: bool = False) -> int | View:
    """A number of any size, or a view of integers. Unlike a sampler's count, no float passes."""
    if isinstance(value, str) and takes_names:
        return index_of_name(value)
    if isinstance(value, np.generic) or not (is_array(value) or hasattr(value, "shape")):
        return _integer(name, value)
    if hides_items(value):
        raise TypeError(f"{name} has masked items")
    view = find_view(name, value)
    if view is None:
        # NumPy would make floats of a list with both negative and huge numbers.
        is_listed = isinstance(value, list | tuple)
        view = host_view(np.array(value, object) if is_listed else np.asarray(value))
    if view.element and view.element.kind in "iu":
        is_usable = view.on_gpu or view.is_aligned(view.itemsize)
        return view if is_usable else host_view(as_ndarray(view).copy())
    if view.on_gpu or view.dtype.kind not in ("iuOUT" if takes_names else "iuO"):
        found = view.element.name if view.element else view.dtype
        raise TypeError(f"{name} must hold integers, not {found}")
    return host_view(_from_items(name, as_ndarray(view), takes_names))


def range_check(numbers: View, start: int, stop: int) -> tuple[str, tuple[View | int, ...]]:
    """A sampler and its parameters, which have a fault just if a number is out of range.

    The numbers stand as `low` of `integers`, for a dtype that has just that range.
    """
    return "Integers", (numbers, stop - 1, 1, start, stop - 1)


def _integer(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(
            f"{name} must be an integer or an array of them, not {brief(value)}"
        ) from None


def _from_items(name: str, items: np.ndarray[Any, Any], takes_names: bool) -> np.ndarray[Any, Any]:
    numbers = [
        index_of_name(item) if takes_names and isinstance(item, str) else _item(name, item)
        for item in items.flat
    ]
    bits = np.array([number % 2**64 for number in numbers], np.uint64).reshape(items.shape)
    return bits.view(np.int64) if min(numbers, default=0) < 0 else bits


def _item(name: str, item: Any) -> int:
    if is_array(item):
        raise ValueError(f"{name} must be a rectangular array")
    if not hasattr(item, "__index__"):
        raise TypeError(f"{name} must hold integers, not {brief(item)}")
    number = operator.index(item)
    if not -(2**63) <= number < 2**64:
        raise ValueError(f"every number in {name} must fit in 64 bits, unlike {brief(number)}")
    return number
