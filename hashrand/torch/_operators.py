"""An operator for each function, with its fake, vmap and autograd rules."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch

from .._core.dtypes import DTYPES
from .._keyed.base import OUTLINES
from .._keyed.drawing import DIFFERENTIABLE
from .._native import run_keyed
from .._runtime.placement import AUTOMATIC, Placement

# `kinds` has a letter for each value: the next of the arrays (a), the reals (f) or the integers
# (i), or the next integer plus 2^64 (u).
_SCHEMA = (
    "(Tensor key, Tensor[] arrays, int engine, str kinds, float[] reals, SymInt[] integers, "
    "SymInt[] shape, ScalarType dtype) -> Tensor"
)
_NAMES = (*OUTLINES, "key", "child", "advance", "categorical", "dropout", "round_stochastic")
TORCH_DTYPES = {dtype.name: getattr(torch, dtype.name) for dtype in DTYPES}
_STORAGES = {TORCH_DTYPES[dtype.name]: dtype.storage for dtype in DTYPES}
_PLACEMENT = Placement(AUTOMATIC, "torch")
_PLAIN = (torch.Tensor, torch.nn.Parameter)
_library = torch.library.Library("hashrand", "DEF")


def execute(name: str, engine: int, key: Any, values: Any, shape: Any, dtype: Any) -> Any:
    return run_keyed(_PLACEMENT, name, engine, key, shape, _STORAGES[dtype], *values)


def as_constant(real: float) -> Any:
    """An operator's reals cannot be symbolic, and Dynamo fails on one that two checkpoints use."""
    if torch.compiler.is_dynamo_compiling():
        return torch.fx.experimental.symbolic_shapes.guard_scalar(real)
    return real


def as_operands(values: list[Any]) -> tuple[list[Any], str, list[Any], list[Any]]:
    arrays, kinds, reals, integers = [], "", [], []
    for value in values:
        if isinstance(value, torch.Tensor):
            kinds += "a"
            arrays.append(value)
        elif isinstance(value, float):
            kinds += "f"
            reals.append(as_constant(value))
        elif value >= 2**63:
            kinds += "u"
            integers.append(value - 2**64)
        else:
            kinds += "i"
            integers.append(value)
    return arrays, kinds, reals, integers


def _kernel(name: str, key: Any, arrays: Any, engine: int, kinds: str, *rest: Any) -> Any:
    reals, integers, shape, dtype = rest
    sources = {"a": iter(arrays), "f": iter(reals), "i": iter(integers)}
    values = [next(sources["i"]) + 2**64 if k == "u" else next(sources[k]) for k in kinds]
    return execute(name, engine, key, values, shape, dtype)


def _fake(key: Any, *rest: Any) -> Any:
    return key.new_empty(rest[-2], dtype=rest[-1])


def _batched(name: str, info: Any, axes: Any, key: Any, arrays: Any, *rest: Any) -> tuple[Any, int]:
    def lead(array: Any, axis: int | None) -> Any:
        return array.unsqueeze(0) if axis is None else array.movedim(axis, 0)

    *fixed, shape, dtype = rest
    led = [lead(array, axis) for array, axis in zip(arrays, axes[1], strict=True)]
    return OPERATORS[name](lead(key, axes[0]), led, *fixed, [info.batch_size, *shape], dtype), 0


def refuse_gradient(name: str) -> None:
    if name not in DIFFERENTIABLE:
        raise ValueError(
            f"an argument of {name} needs a gradient, which only normal, uniform and dropout pass "
            "on: detach it, or use torch.no_grad()"
        )


class Call:
    """An operator's arguments but for its tensors, and how its result depends on those."""

    def __init__(self, name: str, arrays: Any, rest: Any) -> None:
        self.name, self.rest = name, rest
        self.layouts = [(array.shape, array.dtype) for array in arrays]

    def __call__(self, key: Any, arrays: Any) -> Any:
        return apply(self.name, key, arrays, *self.rest)

    def _slopes(self, key: Any) -> list[Any]:
        """Of the result, by each parameter that is a tensor."""
        engine, kinds, _, _, shape, dtype = self.rest
        wide = torch.promote_types(dtype, torch.float32)
        if self.name == "uniform":
            u = apply("random", key, [], engine, "", [], [], shape, wide)
            slopes = [1 - u, u]
        else:
            slopes = [1, None]
            if kinds[1] == "a":
                slopes[1] = apply("normal", key, [], engine, "ff", [0.0, 1.0], [], shape, wide)
        return [slope for slope, kind in zip(slopes, kinds, strict=True) if kind == "a"]

    def _dropped(self, key: Any, change: Any) -> Any:
        if not torch._C._functorch.is_legacy_batchedtensor(change):
            return self(key, [change])
        # The vmap of `is_grads_batched` and `vectorize` takes no rule from an operator.
        *options, shape, dtype = self.rest
        wide = torch.promote_types(dtype, torch.float32)
        ones = key.new_ones((), dtype=wide).expand(shape)
        factors = apply("dropout", key, [ones], *options, shape, wide)
        return torch.where(factors == 0, factors, change * factors).to(dtype)

    def backward(self, key: Any, gradient: Any) -> list[Any]:
        if self.name == "dropout":
            return [self._dropped(key, gradient).sum_to_size(self.layouts[0][0])]
        wide = gradient.to(torch.promote_types(gradient.dtype, torch.float32))
        return [
            (wide * slope).sum_to_size(shape).to(dtype) if dtype.is_floating_point else None
            for slope, (shape, dtype) in zip(self._slopes(key), self.layouts, strict=True)
        ]

    def forward(self, key: Any, tangents: Any) -> Any:
        if self.name == "dropout":
            return self._dropped(key, *tangents)
        *_, shape, dtype = self.rest
        pairs = zip(self._slopes(key), tangents, strict=True)
        total: Any = sum(slope * tangent for slope, tangent in pairs if tangent is not None)
        return total.expand(shape).to(dtype)


def _remember(name: str, ctx: Any, inputs: Any, output: Any) -> None:
    refuse_gradient(name)
    key, arrays, *rest = inputs
    ctx.call = Call(name, arrays, rest)
    ctx.save_for_backward(key)


def _backward(ctx: Any, gradient: Any) -> Any:
    gradients = ctx.call.backward(ctx.saved_tensors[0], gradient)
    # PyTorch takes an empty list for one of tensors, and wants the same back.
    return None, gradients, *([] if value == [] else None for value in ctx.call.rest)


class _Transformed(torch.autograd.Function):
    """An operator's own autograd rule serves neither `torch.func` nor the forward mode."""

    generate_vmap_rule = True

    @staticmethod
    def forward(call: Call, key: Any, *arrays: Any) -> Any:
        return OPERATORS[call.name](key, list(arrays), *call.rest)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.call, key, *_ = inputs
        ctx.save_for_backward(key)
        ctx.save_for_forward(key)

    @staticmethod
    def backward(ctx: Any, gradient: Any) -> Any:
        refuse_gradient(ctx.call.name)
        return None, None, *ctx.call.backward(ctx.saved_tensors[0], gradient)

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Any:
        refuse_gradient(ctx.call.name)
        return ctx.call.forward(ctx.saved_tensors[0], list(tangents[2:]))


class _Eager(torch.autograd.Function):
    """The operator's own rule takes several times as long, to flatten its list of tensors."""

    @staticmethod
    def forward(ctx: Any, call: Call, key: Any, *arrays: Any) -> Any:
        ctx.call = call
        ctx.save_for_backward(key)
        return _kernel(call.name, key, arrays, *call.rest)

    @staticmethod
    def backward(ctx: Any, gradient: Any) -> Any:
        return None, None, *ctx.call.backward(ctx.saved_tensors[0], gradient)


def is_unwatched(key: Any, values: list[Any], may_need_gradient: bool) -> bool:
    """Whether the dispatcher would only reach the kernel, which takes it as long as a launch."""
    if torch.compiler.is_compiling():
        return False
    for value in values:
        if type(value) not in (float, int) and not (
            type(value) in _PLAIN
            and (may_need_gradient or not value.requires_grad)
            and torch._C._has_storage(value)
        ):
            return False
    return (
        type(key) in _PLAIN
        and (key.is_cuda or key.is_cpu)
        and not torch._C._len_torch_dispatch_stack()
        and not torch._C._len_torch_function_stack()
        and not torch._C._is_tracing()
        and not is_transformed()
    )


def is_transformed() -> bool:
    return bool(
        torch._C._are_functorch_transforms_active() or torch.autograd.forward_ad._current_level >= 0
    )


def apply(name: str, key: Any, arrays: list[Any], *rest: Any) -> Any:
    if is_unwatched(key, arrays, may_need_gradient=True):
        if not (torch.is_grad_enabled() and any(array.requires_grad for array in arrays)):
            return _kernel(name, key, arrays, *rest)
        refuse_gradient(name)
        return _Eager.apply(Call(name, arrays, rest), key, *arrays)
    has_reals = any(array.is_floating_point() for array in arrays)
    if has_reals and not torch.compiler.is_compiling() and is_transformed():
        if torch.is_grad_enabled() and any(array.requires_grad for array in arrays):
            refuse_gradient(name)
        return _Transformed.apply(Call(name, arrays, rest), key, *arrays)
    return OPERATORS[name](key, arrays, *rest)


def _register(name: str) -> Any:
    _library.define(name + _SCHEMA, tags=(torch.Tag.pt2_compliant_tag,))
    operator = getattr(torch.ops.hashrand, name).default
    for backend in ("CPU", "CUDA"):
        _library.impl(name, partial(_kernel, name), backend)
    torch.library.register_fake(operator, _fake, lib=_library)
    torch.library.register_vmap(operator, partial(_batched, name), lib=_library)
    torch.library.register_autograd(
        operator, _backward, setup_context=partial(_remember, name), lib=_library
    )
    return operator


OPERATORS = {name: _register(name) for name in _NAMES}
