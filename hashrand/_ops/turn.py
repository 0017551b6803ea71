"""One call's hold on a generator or an array of them, for the draws that serve both."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from .._core.checks import Shape, brief
from .._core.dtypes import DType
from .._core.origin import Origin
from .._core.parameters import real
from .._native import Queue, View, check_layout, host_view, open_queue, writable_view
from .._runtime.placement import Placement
from .states import Origins


class Turn(Protocol):
    placement: Placement
    states: View | None  # None for a lone generator

    def take(self, count: int, may_wait: bool, /) -> Origin | Origins:
        """A lone generator moves on at once, and goes back on an error. States must be advanced."""


def open_for(
    turn: Turn, stream: Any, out: View | None, inputs: list[View], shape: Shape, dtype: DType
) -> Queue:
    """On the device of the states, or else of `out` or the first input."""
    home = out if out or turn.states else inputs[0]
    return open_queue(
        turn.placement, stream, home, inputs, None if out else shape, dtype, turn.states
    )


def check_generators(turn: Turn, name: str, shape: Shape, out: View | None) -> None:
    if turn.states:
        check_layout(name, shape, turn.states, out)


def as_array(name: str, value: Any) -> View:
    found = real(name, value)
    return found if isinstance(found, View) else host_view(np.array(found))


def as_out(out: Any, shape: Shape, dtype: DType | None, allowed: tuple[DType, ...]) -> View | None:
    """Checks `out` and the dtype that was asked for, either of which may be None."""
    if out is None:
        view, found = None, dtype or allowed[0]
    else:
        view = writable_view("out", out, "a NumPy or GPU array")
        found = view.element or view.dtype  # type: ignore[assignment]
    if found not in allowed:
        names = " or ".join(each.name for each in allowed)
        raise TypeError(
            f"{'out must have dtype' if view else 'dtype must be'} {names}, not {found.name}"
        )
    if view is None:
        return None
    if dtype and dtype is not found:
        raise TypeError(f"out has dtype {found.name}, but dtype is {dtype.name}")
    if view.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {view.shape}")
    if not view.is_aligned(view.itemsize):
        raise ValueError("out is not aligned to the size of its elements")
    return view


def as_number(name: str, value: Any) -> float:
    found = None if value is None else real(name, value)
    if found is None or isinstance(found, View):
        raise TypeError(f"{name} must be a number, not {brief(value)}")
    return found
