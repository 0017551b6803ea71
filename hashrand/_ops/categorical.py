"""`categorical`: one index from each line of logits."""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np

from .. import _native
from .._core import parameters
from .._core.checks import Shape, as_axis, brief
from .._core.dtypes import INTEGERS, as_dtype
from .._core.views import apart_from, as_ndarray
from .._native import View, find_view, host_view
from .._runtime.transfer import to_numpy
from .movers import mover_for
from .states import Origins, broadcast
from .turn import Turn, as_array, as_out, check_generators, open_for

LONGEST, LONGEST_WEIGHED = 2**31 - 1, 2**24 - 1
SIGNED = INTEGERS[:4]
# In the order of Categorical's parameters and refusals, in cuda/hashrand/draws/categorical.h.
RULES = {
    "temperature": "must be non-negative and finite",
    "top_k": "must be non-negative",
    "top_p": "must be in (0, 1]",
    "min_p": "must be in [0, 1]",
}
_OPTIONS = tuple(RULES)
_BAD_ITEM, _NO_ITEM, _FIRST_BAD_OPTION = 1, 2, 3


def categorical(
    turn: Turn,
    logits: Any,
    p: Any,
    axis: Any,
    given: tuple[Any, Any, Any, Any],
    dtype: Any,
    out: Any,
    stream: Any,
    check: bool,
) -> Any:
    name = name_of_items(logits, p)
    items = _as_floats(name, logits if p is None else p)
    whole = items.shape
    if not whole:
        raise ValueError(f"{name} must have an axis to pick along")
    axis = as_axis(axis, len(whole))
    shape, length = whole[:axis] + whole[axis + 1 :], whole[axis]
    options, arrays = _as_options(given, shape)
    element, target = SIGNED[0], None
    if dtype is not None or out is not None:
        asked = None if dtype is None else as_dtype(dtype)
        element, target = asked or element, as_out(out, shape, asked, SIGNED)
    check_length(name, length, target.itemsize if target else element.itemsize, options[2])
    check_generators(turn, f"the shape of {name}", whole, target)
    check_axis(axis, len(turn.states.shape) - 1 if turn.states else 0)
    if target:
        items = apart_from(target, items, False)
        options = [apart_from(target, o, False) if type(o) is View else o for o in options]
        arrays = [option for option in options if type(option) is View]

    with open_for(turn, stream, target, [items, *arrays], shape, element) as queue:
        if items.size:
            origin = turn.take(items.size, check and not queue.is_captured)
            picks = result = target or queue.target
            if check and target:  # a refusal must leave `out` as it was
                picks = mover_for(queue).scratch(shape, target.dtype)
            if refusal := _native.pick(
                queue, origin, picks, items, axis, p is not None, check, *options
            ):
                raise _refused(name, shape, options, *refusal)
            if picks is not result:
                result.mark_written()
                mover_for(queue).copy(result, picks)
            if check and isinstance(origin, Origins):
                queue.advance(origin, result, None)
        return out if target else queue.result


def _as_floats(name: str, value: Any) -> View:
    view = find_view(name, value)
    if not (view and view.on_gpu and view.element):
        view = as_array(name, value)
    if view.element and view.element.kind == "f":
        return view
    if view.on_gpu:
        raise TypeError(f"{name} on a GPU must have a floating dtype, not {view.dtype}")
    return host_view(as_ndarray(view).astype(np.float64))


def name_of_items(logits: Any, p: Any) -> str:
    if (logits is None) == (p is None):
        given = "neither" if p is None else "both"
        raise TypeError(f"categorical takes either logits or p, not {given}")
    return "logits" if p is None else "p"


def check_axis(axis: int, generator_axes: int) -> None:
    if axis < generator_axes:
        raise ValueError(f"axis {axis} runs across the generators, each of which needs whole lines")


def with_defaults(temperature: Any, top_k: Any, top_p: Any, min_p: Any) -> list[tuple[str, Any]]:
    return [
        ("temperature", temperature),
        ("top_k", 0 if top_k is None else top_k),
        ("top_p", 1.0 if top_p is None else top_p),
        ("min_p", 0.0 if min_p is None else min_p),
    ]


def _as_options(given: tuple[Any, ...], shape: Shape) -> tuple[list[Any], list[View]]:
    """All four, and those that are arrays."""
    options: list[Any] = [1.0, 0, 1.0, 0.0]
    arrays: list[View] = []
    for number, value in enumerate(given):
        if value is None if number else type(value) is float and value == 1:
            continue
        name = _OPTIONS[number]
        option = (parameters.count if name == "top_k" else parameters.real)(name, value)
        if isinstance(option, View):
            arrays.append(option := broadcast(name, option, shape))
        else:
            check_option(name, option)
        options[number] = option
    return options, arrays


def check_option(name: str, number: float) -> None:
    is_in_range = number <= 1 if name in ("top_p", "min_p") else number < inf
    if not (is_in_range and (number > 0 if name == "top_p" else number >= 0)):
        raise ValueError(f"{name} {RULES[name]}, not {brief(number)}")


def check_length(name: str, length: int, itemsize: int, top_p: Any) -> None:
    if not length:
        raise ValueError(f"the lines of {name} are empty, so there is nothing to pick")
    if length > LONGEST or (length > LONGEST_WEIGHED and (type(top_p) is not float or top_p != 1)):
        raise ValueError(f"a line of {name} must be under 2**31 long, or 2**24 with top_p")
    if length > 1 << 8 * itemsize - 1:
        raise ValueError(f"a line of {name} is {length} long, so its indices overflow the dtype")


def _refused(name: str, shape: Shape, options: list[Any], line: int, why: int) -> ValueError:
    index = [int(i) for i in np.unravel_index(line, shape)]
    which = f"line {index} of {name}" if shape else name
    if why == _BAD_ITEM:
        return ValueError(
            f"{which} has a {'NaN' if name == 'logits' else 'negative, infinite or NaN weight'}"
        )
    if why == _NO_ITEM:
        return ValueError(
            f"{which} has nothing to pick: it is all {'-inf' if name == 'logits' else '0'}"
        )
    option, rule = list(RULES.items())[why - _FIRST_BAD_OPTION]
    value = to_numpy(options[why - _FIRST_BAD_OPTION])[tuple(index)]
    return ValueError(f"{option} {rule}, but is {value} for {which}")
