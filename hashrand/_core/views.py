"""Views of other libraries' arrays, and NumPy arrays of views. The View itself is native."""

from __future__ import annotations

from contextlib import nullcontext, suppress
from sys import modules
from types import SimpleNamespace
from typing import Any

import numpy as np

from .._native import View, drain, find_view, from_dlpack, host_view, new_view
from .checks import Shape
from .tensors import is_tensor, rare_dtype, with_plain_memory

LEGACY_STREAM = 1
_DLPACK_HOSTS, _DLPACK_GPUS = (1, 3), (2, 13)  # plain and pinned; device and managed


def array_view(name: str, array: object) -> View:
    """The view of an array, or of whatever NumPy makes one of."""
    return find_view(name, array) or host_view(np.asarray(array))


def hides_items(array: Any) -> bool:
    """Whether a mask covers some of its items, which its view would lay bare."""
    # As bytes, since the mask of records has fields.
    return isinstance(array, np.ma.MaskedArray) and b"\1" in np.ma.getmask(array).tobytes()


def foreign_view(name: str, array: Any, writes: bool) -> View | None:
    """For what is neither an exact ndarray nor an ordinary tensor. None if it is no array."""
    if isinstance(array, type):
        return None
    if hasattr(array, "_hashrand_view"):
        view: View = array._hashrand_view()
        return view
    if isinstance(array, np.ndarray):
        return host_view(np.asarray(array) if _waited_as_managed(array) else array)
    if is_tensor(array):
        return _tensor_view(name, with_plain_memory(name, array, writes))
    if isinstance(array, getattr(modules.get("jax"), "Array", ())):
        return _jax_view(name, array)
    if (arrow := modules.get("pyarrow")) and isinstance(array, arrow.Array | arrow.ChunkedArray):
        return _arrow_view(name, array)
    interface = getattr(array, "__cuda_array_interface__", None)
    if interface is not None:
        return _interface_view(name, array, interface)
    return _dlpack_view(name, array, writes) if hasattr(array, "__dlpack__") else None


def _waited_as_managed(array: Any) -> bool:
    """Memory that both devices can reach is used on the CPU, which no stream would hold back."""
    while not hasattr(array, "__cuda_array_interface__"):  # Numba's views lose theirs
        array = array.base
        if not isinstance(array, np.ndarray):
            return False
    if array.size:
        drain(array.__cuda_array_interface__["data"][0])
    return True


def _jax_view(name: str, array: Any) -> View:
    if isinstance(array, modules["jax"].core.Tracer):
        raise TypeError(f"{name} is being traced by JAX: use hashrand.jax, or draw outside")
    if not hasattr(array, "__dlpack_device__"):
        raise TypeError(f"{name} has dtype {array.dtype}, which JAX does not share")
    if array.is_deleted():
        raise ValueError(f"{name} has been deleted or donated")
    return _dlpack_view(name, array, read_only=True)  # its interface does not wait


def _arrow_view(name: str, array: Any) -> View | None:
    if array.null_count:  # NumPy would round its integers to floats
        raise TypeError(f"{name} has nulls: fill or drop them")
    if hasattr(array, "chunks"):
        return None  # it is not one piece of memory
    values = np.asarray(array).view()  # DLPack has no strings
    values.flags.writeable = False
    return host_view(values)


def _interface_view(name: str, array: Any, interface: dict[str, Any]) -> View:
    if interface.get("mask") is not None:
        raise ValueError(f"{name} is masked, which is not supported")
    dtype = np.dtype(interface["typestr"])
    if dtype.kind == "V" and isinstance(getattr(array, "dtype", None), np.dtype):
        dtype = array.dtype  # a type string cannot spell bfloat16 or fields
    (address, read_only), stream = interface["data"], interface.get("stream")
    shape, strides = interface["shape"], interface.get("strides")
    view = new_view(array, address, shape, strides, dtype, True, read_only)
    return view.queued_on(stream or 0, None, not stream, False)


def _tensor_view(name: str, tensor: Any) -> View:
    cuda = modules["torch"].cuda
    with cuda.device(tensor.device) if tensor.is_cuda else nullcontext():  # it exports no other's
        view = _dlpack_view(name, tensor, stream=-1)
    if view.element is None and view.dtype.kind == "V":
        view = new_view(
            view.owner, view.address, view.shape, view.strides, rare_dtype(tensor), view.on_gpu
        )
    if not view.on_gpu:
        return view
    stream = cuda.current_stream(tensor.device)
    return view.queued_on(stream.cuda_stream or LEGACY_STREAM, stream, False, False)


def _dlpack_view(
    name: str,
    array: Any,
    writes: bool = False,
    stream: int = LEGACY_STREAM,
    read_only: bool = False,
) -> View:
    try:
        device_type, _ = array.__dlpack_device__()
        if device_type not in _DLPACK_HOSTS + _DLPACK_GPUS:
            raise ValueError(f"{name} is on neither the CPU nor a CUDA GPU")
        options = {"stream": stream} if device_type in _DLPACK_GPUS else {}
        capsule, knows_copy = _export(array, writes, options)
        view, is_copy = from_dlpack(name, capsule, read_only)
        if writes and view.size and not knows_copy:  # two copies cannot have one address
            again, _ = from_dlpack(name, _export(array, writes, options)[0], read_only)
            is_copy = is_copy or again.address != view.address
    except BufferError as error:
        raise ValueError(f"{name} cannot be shared: {error}") from error
    if is_copy and writes:
        raise ValueError(f"{name} exports only a copy of itself, so it cannot be written")
    if view.size and not view.address:
        raise ValueError(f"{name} has no memory")
    return view.queued_on(LEGACY_STREAM, None, False, True) if view.on_gpu else view


def _export(array: Any, writes: bool, options: dict[str, int]) -> tuple[object, bool]:
    """A capsule, and whether the producer is new enough to take `copy`."""
    with suppress(TypeError):
        return array.__dlpack__(max_version=(1, 0), copy=False if writes else None, **options), True
    with suppress(TypeError):  # only a versioned capsule can say that it is read-only
        return array.__dlpack__(max_version=(1, 0), **options), False
    return array.__dlpack__(**options), False


def c_strides(shape: Shape, itemsize: int) -> Shape:
    strides = []
    for length in reversed(shape):
        strides.append(itemsize)
        itemsize *= length or 1
    return tuple(reversed(strides))


def numpy_dtype(view: View) -> np.dtype[Any]:
    """As `view.dtype`, but a tensor's bfloat16 is no longer opaque, which needs ml_dtypes."""
    return view.element.numpy if view.element else view.dtype


def as_bytes(view: View) -> np.ndarray[Any, Any]:
    """An ndarray of opaque elements at the same addresses."""
    interface = {
        "data": (view.address, view.read_only),
        "shape": view.shape,
        "strides": view.strides,
        "typestr": f"|V{view.itemsize}",
        "version": 3,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface, view=view))


def as_ndarray(view: View) -> np.ndarray[Any, Any]:
    """Host memory, without a copy."""
    owner = view.owner
    if isinstance(owner, np.ndarray):
        if (owner.shape, owner.strides) == (view.shape, view.strides):
            return owner
        if owner.dtype.hasobject:  # only contiguous memory is laid out anew
            return np.asarray(owner).reshape(view.shape)
    return as_bytes(view).view(numpy_dtype(view))


def overlap(one: View, other: View) -> bool:
    # NumPy only does arithmetic on the addresses, so they may be a GPU's.
    effort: Any = 10_000  # some versions of NumPy's stubs allow only 0 and -1
    return one.meets(other) and bool(np.may_share_memory(as_bytes(one), as_bytes(other), effort))


def apart_from(out: View, parameter: View, in_place: bool) -> View:
    """A view that writing `out` leaves whole. With `in_place`, `out` itself would have done."""
    if not overlap(out, parameter):
        return parameter
    if parameter.on_gpu:
        excuse = " without being the same view of that memory" if in_place else ""
        raise ValueError(f"out overlaps a parameter{excuse}")
    return host_view(as_ndarray(parameter).copy())
