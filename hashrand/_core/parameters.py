"""Turns a distribution's parameter into a Python number or a view. C++ checks its value."""

from __future__ import annotations

from math import inf
from numbers import Real
from typing import Any

import numpy as np

from .._native import View, find_view, host_view
from .checks import brief
from .errors import RangeError
from .views import as_ndarray

Parameter = float | int | View


def real(name: str, value: Any) -> Parameter:
    if type(value) is float:
        return value
    found = _number_or_view(name, value)
    if isinstance(found, View):
        return found if found.element else host_view(_cast(name, found, np.float64))
    try:
        return float(found)
    except OverflowError:
        raise RangeError(f"{name} overflows float64") from None


def integer(name: str, value: Any) -> Parameter:
    """A whole number. Floats such as 1e6 pass too, except on a GPU, where they cannot be seen."""
    found = value if type(value) is int else _number_or_view(name, value)
    if not isinstance(found, View):
        return _whole(name, found)
    if found.element and found.element.kind != "f":
        return found
    if found.on_gpu:
        raise TypeError(f"{name} must have an integer dtype, not {found.dtype}")
    if found.dtype.kind == "f" and not isinstance(value, list | tuple):
        floats = as_ndarray(found)
        with np.errstate(all="ignore"):
            cast = floats.astype(np.int64)
            if ((cast == floats) & (floats < 2.0**63)).all():
                return host_view(cast)
    # Through Python's integers, so that none is rounded on the way.
    exact = np.array(value if isinstance(value, list | tuple) else as_ndarray(found), dtype=object)
    wholes = [_whole(name, number) for number in exact.flat]
    try:
        array = np.array(wholes, np.int64 if min(wholes, default=0) < 0 else np.uint64)
    except OverflowError:
        raise ValueError(f"{name} is out of bounds for every integer dtype") from None
    return host_view(array.reshape(found.shape))


def count(name: str, value: Any) -> Parameter:
    """A number of trials or items."""
    found = integer(name, value)
    if found == 2**64:
        raise RangeError(f"{name} overflows the dtype")
    return found


def _whole(name: str, number: Any) -> int:
    is_number = isinstance(number, Real | np.bool_)
    if not is_number:
        raise TypeError(f"{name} must be an integer, not {brief(number)}")
    if number != number or number in (inf, -inf) or not -(2**63) <= int(number) <= 2**64:
        raise ValueError(f"{name} is out of bounds for every integer dtype: {brief(number)}")
    if int(number) != number:
        raise TypeError(f"{name} must be an integer, not {brief(number)}")
    return int(number)


def _number_or_view(name: str, value: Any) -> Any:
    if type(value) is not np.ndarray and isinstance(value, Real):
        return value.item() if isinstance(value, np.generic) else value
    view = find_view(name, value)
    if view is None:
        try:
            view = host_view(np.asarray(value))
        except ValueError:
            raise ValueError(f"{name} must be a number or a rectangular array") from None
    if view.element is None and (view.on_gpu or view.dtype.kind not in "biufO"):
        raise TypeError(f"{name} must hold real numbers, not {view.dtype}")
    if view.on_gpu:
        return view
    if not view.shape:
        number = as_ndarray(view).item()
        if not hasattr(number, "__float__") or isinstance(number, complex):
            raise TypeError(f"{name} must be a real number or an array, not {brief(value)}")
        return number
    return view if view.is_aligned(view.itemsize) else host_view(as_ndarray(view).copy())


def _cast(name: str, view: View, dtype: type) -> np.ndarray[Any, Any]:
    array = as_ndarray(view)
    if array.dtype == object and not all(isinstance(item, Real) for item in array.flat):
        raise TypeError(f"{name} must hold real numbers")
    try:
        return array.astype(dtype)
    except OverflowError:
        raise RangeError(f"{name} overflows float64") from None
