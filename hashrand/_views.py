"""One description for the arrays of every library, on the host or a GPU."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import _dtypes, _frameworks, _native
from ._checks import Shape, brief
from ._dtypes import DType

LEGACY_STREAM = 1
DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
DLPACK_BFLOAT = 4
_DLPACK_KINDS = {code: kind for kind, code in DLPACK_CODES.items()}
_DLPACK_HOSTS, _DLPACK_GPUS = (1, 3), (2, 13)  # plain and pinned; device and managed


@dataclass(slots=True, eq=False, repr=False)
class View:
    owner: object  # keeps the memory alive
    address: int
    shape: Shape
    strides: Shape  # in bytes
    dtype: np.dtype[Any]
    element: DType | None  # None if no sampler reads or writes it
    on_gpu: bool
    read_only: bool = False
    stream: int | None = None  # where the owner's work on it is queued, if it says
    on_legacy_too: bool = False  # PyCUDA works there, whatever stream an array names
    must_be_held: bool = False  # its owner may reuse the memory without waiting for any stream

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def numpy_dtype(self) -> np.dtype[Any]:
        """As `dtype`, but DLPack's bfloat16 is no longer opaque, which needs ml_dtypes."""
        return self.element.numpy if self.element else self.dtype

    @property
    def is_contiguous(self) -> bool:
        expected = self.dtype.itemsize
        for length, stride in zip(self.shape[::-1], self.strides[::-1], strict=True):
            if length != 1 and stride != expected:
                return 0 in self.shape
            expected *= length
        return True

    @property
    def extent(self) -> tuple[int, int]:
        """The addresses of the first byte and of the one past the last."""
        if 0 in self.shape:
            return self.address, self.address
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]
        low = self.address + sum(reach for reach in reaches if reach < 0)
        return low, low + sum(map(abs, reaches)) + self.dtype.itemsize

    def is_aligned(self, size: int) -> bool:
        steps = (stride for n, stride in zip(self.shape, self.strides, strict=True) if n > 1)
        return self.address % size == 0 and all(step % size == 0 for step in steps)

    def overlaps_itself(self) -> bool:
        """Errs toward True for interleavings that only as_strided can make."""
        covered = self.dtype.itemsize
        for stride, length in sorted(zip(map(abs, self.strides), self.shape, strict=True)):
            if length > 1 and stride < covered:
                return 0 not in self.shape
            covered += stride * (length - 1)
        return False

    def overlaps(self, other: View) -> bool:
        (low, high), (other_low, other_high) = self.extent, other.extent
        if self.on_gpu != other.on_gpu or high <= other_low or other_high <= low:
            return False
        # NumPy only does arithmetic on the addresses, so they may be a GPU's.
        effort: Any = 10_000  # some versions of NumPy's stubs allow only 0 and -1
        return bool(np.may_share_memory(self.as_bytes(), other.as_bytes(), max_work=effort))

    def to_numpy(self) -> np.ndarray[Any, Any]:
        """Host memory as an ndarray, without a copy."""
        if isinstance(self.owner, np.ndarray):
            return self.owner
        return self.as_bytes().view(self.numpy_dtype)

    def as_bytes(self) -> np.ndarray[Any, Any]:
        """An ndarray of opaque elements at the same addresses."""
        interface = {
            "data": (self.address, self.read_only),
            "shape": self.shape,
            "strides": self.strides,
            "typestr": f"|V{self.dtype.itemsize}",
            "version": 3,
        }
        return np.asarray(SimpleNamespace(__array_interface__=interface, owner=self.owner))


def c_strides(shape: Shape, itemsize: int) -> Shape:
    strides = []
    for length in reversed(shape):
        strides.append(itemsize)
        itemsize *= length or 1
    return tuple(reversed(strides))


def contiguous_view(owner: object, address: int, shape: Shape, dtype: DType, on_gpu: bool) -> View:
    strides = c_strides(shape, dtype.itemsize)
    return View(owner, address, shape, strides, dtype.numpy, dtype, on_gpu)


def host_view(array: np.ndarray[Any, Any]) -> View:
    address, _ = array.__array_interface__["data"]
    element = _dtypes.from_numpy(array.dtype)
    read_only = not array.flags.writeable
    return View(array, address, array.shape, array.strides, array.dtype, element, False, read_only)


def find_view(name: str, array: Any) -> View | None:
    """The view of an array of any library, or None for anything else."""
    if isinstance(array, np.ndarray):
        return host_view(array)
    if hasattr(array, "_hashrand_view"):
        view: View = array._hashrand_view()
        return view
    if _frameworks.is_tensor(array):
        return _tensor_view(name, array)
    if isinstance(array, type):
        return None
    if _frameworks.is_jax(array):  # its interface does not wait for its values
        return _dlpack_view(name, array)
    interface = getattr(array, "__cuda_array_interface__", None)
    if interface is not None:
        return _interface_view(name, array, interface)
    return _dlpack_view(name, array) if hasattr(array, "__dlpack__") else None


def writable_view(name: str, array: Any, expected: str = "a NumPy or GPU array") -> View:
    view = find_view(name, array)
    if view is None:
        raise TypeError(f"{name} must be {expected}, not {brief(array)}")
    if view.read_only or _frameworks.is_jax(array):
        raise ValueError(f"{name} is read-only")
    if not view.is_contiguous and view.overlaps_itself():
        raise ValueError(f"{name} overlaps itself: some of its elements share memory")
    return view


def _interface_view(name: str, array: Any, interface: dict[str, Any]) -> View:
    if interface.get("mask") is not None:
        raise ValueError(f"{name} is masked, which is not supported")
    dtype = np.dtype(interface["typestr"])
    if dtype.kind == "V" and isinstance(getattr(array, "dtype", None), np.dtype):
        dtype = array.dtype  # a type string cannot spell bfloat16 or fields
    shape = tuple(map(int, interface["shape"]))
    strides = tuple(map(int, interface.get("strides") or c_strides(shape, dtype.itemsize)))
    address, read_only = interface["data"]
    element, stream = _dtypes.from_numpy(dtype), interface.get("stream")
    view = View(array, int(address or 0), shape, strides, dtype, element, True, read_only, stream)
    view.on_legacy_too = not stream
    return view


def _tensor_view(name: str, tensor: Any) -> View:
    # Parameters refuse to export themselves; a detached tensor shares their memory.
    with _frameworks.on_device_of(tensor):
        view = _dlpack_view(name, tensor.detach(), stream=-1)
    if view.on_gpu:
        view.stream, view.must_be_held = _frameworks.tensor_stream(tensor) or LEGACY_STREAM, False
    return view


def _dlpack_view(name: str, array: Any, stream: int = LEGACY_STREAM) -> View:
    device_type, _ = array.__dlpack_device__()
    if device_type not in _DLPACK_HOSTS + _DLPACK_GPUS:
        raise ValueError(f"{name} is on neither the CPU nor a CUDA GPU")
    on_gpu = device_type in _DLPACK_GPUS
    options = {"stream": stream} if on_gpu else {}
    try:
        try:
            capsule = array.__dlpack__(max_version=(1, 0), **options)
        except TypeError:
            capsule = array.__dlpack__(**options)
        address, code, bits, shape, steps, read_only = _native.read_dlpack(capsule)
    except BufferError as error:
        raise ValueError(f"{name} cannot be shared: {error}") from error
    if bits % 8:
        raise TypeError(f"{name} has elements of {bits} bits, which are not supported")
    dtype = np.dtype(f"{_DLPACK_KINDS.get(code, 'V')}{bits // 8}")
    element = _dtypes.BFLOAT16 if (code, bits) == (DLPACK_BFLOAT, 16) else _dtypes.from_numpy(dtype)
    size = dtype.itemsize
    strides = c_strides(shape, size) if steps is None else tuple(step * size for step in steps)
    view = View(capsule, address, shape, strides, dtype, element, on_gpu, read_only)
    if on_gpu:
        view.stream, view.must_be_held = LEGACY_STREAM, True
    return view
