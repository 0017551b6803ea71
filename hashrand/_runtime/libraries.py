"""New arrays for `like=`, from PyTorch's or CuPy's own allocator."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from .. import _native
from .._core.checks import Shape
from .._core.dtypes import DType
from .._core.errors import DeviceError
from .._core.extras import INSTALL_CUPY

# (shape, dtype, GPU) -> an array, or None if the library has no such array. The GPU is None for the
# host and -1 for the library's current one.
Make = Callable[[Shape, DType | np.dtype[Any], int | None], object]

_PACKAGES = {"torch": ("PyTorch", "pip install torch"), "cupy": ("CuPy", INSTALL_CUPY)}


@cache
def library(like: str) -> Any:
    try:
        return importlib.import_module(like)
    except ImportError as error:
        title, cure = _PACKAGES[like]
        raise ImportError(f"like={like!r} needs {title}, which is missing: {cure}") from error


@cache
def _torch_options(dtype: DType | np.dtype[Any], gpu: int | None) -> dict[str, Any] | None:
    torch = library("torch")
    found = getattr(torch, dtype.name, None) if getattr(dtype, "isnative", True) else None
    found = found if isinstance(found, torch.dtype) else None
    if gpu is None:
        return found and {"dtype": found, "device": torch.device("cpu")}
    if not torch.cuda.is_available():
        raise DeviceError("like='torch' needs a build of PyTorch that can use the GPU")
    if gpu >= torch.cuda.device_count():
        raise ValueError(f"device cuda:{gpu} does not exist")
    return found and {"dtype": found, "device": torch.device("cuda", None if gpu < 0 else gpu)}


def _make_tensor(shape: Shape, dtype: DType | np.dtype[Any], gpu: int | None) -> object:
    options, torch = _torch_options(dtype, gpu), library("torch")
    if options is None:
        return None
    try:
        return torch.empty(shape, **options)
    except RuntimeError as error:
        if gpu is not None and not isinstance(error, torch.cuda.OutOfMemoryError):
            raise
        if gpu is None or not _native.release_memory():
            raise MemoryError(str(error).partition("\n")[0]) from None
    return _make_tensor(shape, dtype, gpu)


def _make_cupy_array(shape: Shape, dtype: DType | np.dtype[Any], gpu: int | None) -> object:
    if gpu is None or not (isinstance(dtype, DType) or dtype.kind == "c"):
        return None
    cupy = library("cupy")
    if gpu >= 0:
        if gpu >= cupy.cuda.runtime.getDeviceCount():
            raise ValueError(f"device cuda:{gpu} does not exist")
        with cupy.cuda.Device(gpu):
            return _make_cupy_array(shape, dtype, -1)
    try:
        return cupy.ndarray(shape, dtype.numpy if isinstance(dtype, DType) else dtype)
    except MemoryError:
        if not _native.release_memory():
            raise
    return _make_cupy_array(shape, dtype, gpu)


MAKERS: dict[str, Make] = {"torch": _make_tensor, "cupy": _make_cupy_array}
