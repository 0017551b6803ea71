"""What the array protocols leave unsaid about PyTorch, CuPy and JAX. None is ever imported."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from sys import modules
from typing import Any


def is_tensor(array: object) -> bool:
    return isinstance(array, getattr(modules.get("torch"), "Tensor", ()))


def is_jax(array: object) -> bool:
    return isinstance(array, getattr(modules.get("jax"), "Array", ()))


def on_device_of(tensor: Any) -> AbstractContextManager[Any]:
    """PyTorch exports only the tensors of its current GPU."""
    return modules["torch"].cuda.device(tensor.device) if tensor.is_cuda else nullcontext()


def tensor_stream(tensor: Any) -> int:
    """A tensor names no stream: its work goes to PyTorch's current one."""
    return int(modules["torch"].cuda.current_stream(tensor.device).cuda_stream)


def torch_stream(gpu: int) -> int | None:
    cuda: Any = modules.get("torch.cuda")
    has_started = getattr(cuda, "_initialized", False)
    return int(cuda.current_stream(gpu).cuda_stream) if has_started else None


def is_capturing() -> bool:
    """Whether this thread is recording a graph on a stream that a draw might not be given."""
    cuda: Any = modules.get("torch.cuda")
    if getattr(cuda, "_initialized", False) and cuda.is_current_stream_capturing():
        return True
    current_stream = getattr(modules.get("cupy.cuda"), "get_current_stream", None)
    if current_stream is None:
        return False
    stream = current_stream()
    return bool(stream.ptr and stream.is_capturing())
