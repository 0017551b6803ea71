"""`dropout` and `round_stochastic`: draws that map an array element by element."""

from __future__ import annotations

from sys import modules
from typing import Any

from .. import _native
from .._core.checks import brief
from .._core.dtypes import BFLOAT16, FLOAT16, FLOAT32, FLOATS, DType, as_dtype
from .._core.tensors import is_tensor
from .._core.views import apart_from, array_view, as_ndarray, hides_items
from .._native import View, host_view
from .states import Origins
from .turn import Turn, as_number, as_out, check_generators, open_for


def dropout(turn: Turn, x: Any, p: Any, out: Any, stream: Any, check: bool) -> Any:
    chance = as_number("p", p)
    if not 0 <= chance <= 1:
        raise ValueError(f"p must be in [0, 1], not {brief(chance)}")
    source, element = _as_source(x, FLOATS)
    target = as_out(out, source.shape, None, (element,))
    return _map(turn, source, chance, element, out, target, stream, check)


def round_stochastic(turn: Turn, x: Any, dtype: Any, out: Any, stream: Any, check: bool) -> Any:
    source, _ = _as_source(x, (FLOAT32,))
    if dtype is None and out is None:
        raise TypeError("round_stochastic needs a dtype or an out: bfloat16 or float16")
    element = None if dtype is None else as_dtype(dtype)
    target = as_out(out, source.shape, element, (BFLOAT16, FLOAT16))
    return _map(turn, source, 0.0, element or BFLOAT16, out, target, stream, check)


def _as_source(x: Any, allowed: tuple[DType, ...]) -> tuple[View, DType]:
    if is_tensor(x) and x.requires_grad and modules["torch"].is_grad_enabled():
        raise ValueError(
            "x needs a gradient, which the result would lose: detach it, or see hashrand.torch"
        )
    if hides_items(x):
        raise TypeError("x has masked items, whose mask would stay behind")
    view = array_view("x", x)
    if (
        not view.on_gpu
        and not (view.element and view.is_aligned(view.itemsize or 1))
        and view.dtype.kind == "f"
    ):
        view = host_view(as_ndarray(view).astype(view.dtype.newbyteorder("=")))
    for element in allowed:
        if element is view.element:
            return view, element
    names = " or ".join(element.name for element in allowed)
    raise TypeError(f"x must have dtype {names}, not {(view.element or view.dtype).name}")


def _map(
    turn: Turn,
    x: View,
    p: float,
    dtype: DType,
    out: Any,
    target: View | None,
    stream: Any,
    check: bool,
) -> Any:
    check_generators(turn, "x's shape", x.shape, target)
    if target and (target.address, target.strides, target.itemsize) != (
        x.address,
        x.strides,
        x.itemsize,
    ):
        x = apart_from(target, x, True)
    with open_for(turn, stream, target, [x], x.shape, dtype) as queue:
        if x.size:
            origin, result = (
                turn.take(x.size, check and not queue.is_captured),
                target or queue.target,
            )
            _native.map_elements(queue, origin, result, x, p)
            if isinstance(origin, Origins):
                queue.advance(origin, result, None)
        return out if target else queue.result
