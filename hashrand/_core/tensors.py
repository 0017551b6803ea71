"""What the array protocols leave unsaid about PyTorch's tensors. PyTorch is never imported.

native/bind/pytorch.cpp reads ordinary tensors by itself.
"""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from sys import modules
from typing import Any

import numpy as np

TRACED = (
    "a draw cannot be part of a traced graph (make_fx, torch.export, jit.trace, fullgraph=True) or "
    "of a torch.func transform. Use the functions of hashrand.torch, which are operators, or draw "
    "outside and pass the result in"
)


def is_tensor(array: object) -> bool:
    return isinstance(array, getattr(modules.get("torch"), "Tensor", ()))


def refuse_tracing() -> None:
    """Other modes, such as a default device or a counter of operations, do no harm."""
    proxies = modules.get("torch.fx.experimental.proxy_tensor")
    proxy_mode = getattr(proxies, "get_proxy_mode", lambda: None)()
    if proxy_mode is not None or modules["torch"].jit.is_tracing():
        raise RuntimeError(TRACED)


def with_plain_memory(name: str, tensor: Any, writes: bool) -> Any:
    """A tensor that can export itself, with the same values, and the same memory if it `writes`."""
    torch = modules["torch"]
    refuse_tracing()
    if torch._C._functorch.is_functorch_wrapped_tensor(tensor):
        raise RuntimeError(TRACED)
    if tensor.is_meta or tensor.is_nested or tensor.is_quantized or tensor.layout != torch.strided:
        raise ValueError(f"{name} is a meta, nested, quantised or sparse tensor: make it dense")
    if tensor.numel() and not _has_memory(tensor):
        raise TypeError(f"{name} is a {type(tensor).__name__} with no memory of its own")
    if writes:
        refuse_lost_gradient(name, tensor)
    if writes and torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None:
        raise ValueError(f"{name} has a forward-mode tangent, which writing it would falsify")
    if writes and (tensor.is_neg() or tensor.is_conj()):
        raise ValueError(f"{name} is a lazily negated or conjugated view, which cannot be written")
    return tensor.detach().resolve_conj().resolve_neg()


def refuse_lost_gradient(name: str, written: Any) -> None:
    base = written if written._base is None else written._base
    if written.requires_grad and not base.is_leaf:
        raise ValueError(
            f"{name} needs a gradient and is no leaf, so writing it would falsify that gradient"
        )


def rare_dtype(tensor: Any) -> np.dtype[Any]:
    """For one that NumPy lacks: that of ml_dtypes, or else its bytes under its name."""
    name = str(tensor.dtype).removeprefix("torch.")
    with suppress(ImportError, AttributeError):
        element: type = getattr(import_module("ml_dtypes"), name)
        return np.dtype(element)
    return np.dtype([(name, f"V{tensor.element_size()}")])


def _has_memory(tensor: Any) -> bool:
    try:
        storage = tensor.untyped_storage()
        # A FakeTensor's is meta, and warns if asked for its address.
        return bool(storage.device.type != "meta" and storage.data_ptr())
    except RuntimeError:  # as a wrapper subclass says
        return False


def mark_written(tensor: Any) -> None:
    modules["torch"].autograd.graph.increment_version(tensor)
