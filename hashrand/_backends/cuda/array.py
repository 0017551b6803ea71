"""The GPUArray that hashrand returns."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

import numpy as np
from pycuda import driver as pycuda_driver
from pycuda import gpuarray

from ... import _dtypes, _frameworks, _native
from ..._checks import Shape, brief
from ..._views import DLPACK_BFLOAT, DLPACK_CODES, LEGACY_STREAM, View, c_strides
from ..base import Allocator
from . import context as contexts
from .memory import Block
from .mover import StreamMover
from .pycuda_context import share_context
from .queue import StreamQueue, to_numpy
from .streams import is_blocking, stream_handle

_DLPACK_CUDA = 2


class PooledPointer(pycuda_driver.PointerHolderBase):  # type: ignore[misc]
    """A pool's block in the form that PyCUDA takes."""

    def __init__(self, block: Block) -> None:
        super().__init__()
        block.is_private = False
        self._block = block

    def get_pointer(self) -> int:
        return self._block.address

    __int__ = __index__ = get_pointer


def _allocate(nbytes: int) -> PooledPointer:
    context, _ = contexts.enter(None)
    return PooledPointer(context.pool.allocate(nbytes, LEGACY_STREAM))


def _keeping_type(method: Callable[..., Any]) -> Callable[..., Any]:
    """PyCUDA's views are plain GPUArrays, which would forget the stream."""

    @wraps(method)
    def wrapper(self: DeviceArray, *arguments: Any, **options: Any) -> Any:
        result = method(self, *arguments, **options)
        if not isinstance(result, DeviceArray):
            result.__class__, result._pointer = DeviceArray, vars(result).pop("gpudata")
            result._stream, result._stream_owner = self._stream, self._stream_owner
            result._on_legacy_too = self._on_legacy_too
        return result

    return wrapper


class DeviceArray(gpuarray.GPUArray):  # type: ignore[misc]
    """A PyCUDA GPUArray that names its stream, speaks DLPack and converts with np.asarray."""

    # new_array skips GPUArray.__init__, which takes longer than a launch. These stand in for it.
    base = None
    allocator = staticmethod(_allocate)
    _block_of_pool: Block | None = None
    _pointer: Any = None
    _on_legacy_too = False
    _stream = LEGACY_STREAM
    _stream_owner: object = None

    @property
    def gpudata(self) -> Any:
        # PyCUDA's operations read this just before they launch, on the legacy stream.
        if self._stream != LEGACY_STREAM and self.size and not is_blocking(self._stream):
            self._make_wait(LEGACY_STREAM)
            self._on_legacy_too = True
        return self._exposed_pointer()

    @gpudata.setter
    def gpudata(self, pointer: Any) -> None:
        self._pointer, self._block_of_pool = pointer, None

    def _exposed_pointer(self) -> Any:
        if self._pointer is None and self._block_of_pool is not None:
            self._pointer = PooledPointer(self._block_of_pool)
        return self._pointer

    @cached_property
    def strides(self) -> Shape:
        return c_strides(self.shape, self.itemsize)

    @cached_property
    def _grid(self) -> Any:
        return gpuarray.splay(self.mem_size)[0]

    @cached_property
    def _block(self) -> Any:
        return gpuarray.splay(self.mem_size)[1]

    reshape = _keeping_type(gpuarray.GPUArray.reshape)
    view = _keeping_type(gpuarray.GPUArray.view)
    squeeze = _keeping_type(gpuarray.GPUArray.squeeze)
    transpose = _keeping_type(gpuarray.GPUArray.transpose)
    __getitem__ = _keeping_type(gpuarray.GPUArray.__getitem__)

    def _hashrand_view(self) -> View:
        """Its memory, without counting as a use by another library."""
        block = self._block_of_pool
        address = block.address if block else 0 if self._pointer is None else int(self._pointer)
        layout = self.shape, self.strides, self.dtype, _dtypes.from_numpy(self.dtype)
        return View(self, address, *layout, True, False, self._stream, self._on_legacy_too)

    def _make_wait(self, stream: int) -> None:
        if stream != self._stream and self.size:
            queue = StreamQueue(None, None, self._hashrand_view(), ())
            try:
                queue.context.ordering.wait(stream, self._stream)
            finally:
                queue.close()

    def get(self, ary: Any = None, *arguments: Any, **options: Any) -> Any:
        if ary is None and not arguments and not options:
            return to_numpy(self._hashrand_view())
        self._make_wait(LEGACY_STREAM)
        return super().get(ary, *arguments, **options)

    def copy(self) -> DeviceArray:
        """In C order, on this array's stream. PyCUDA's overruns its result for strided views."""
        source = self._hashrand_view()
        queue = StreamQueue(None, None, source, ())
        try:
            allocator = None if self.allocator is _allocate else self.allocator
            result: DeviceArray = queue.empty(self.shape, self.size, self.dtype, allocator)[0]
            if self.nbytes:
                StreamMover(queue).copy(result._hashrand_view(), source)
            return result
        finally:
            queue.close()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        if copy is False:
            raise ValueError("a GPU array cannot become a NumPy array without a copy")
        return np.asarray(self.get(), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return gpuarray.to_gpu, (self.get(),)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        # PyTorch does not read the stream below.
        torch_stream = _frameworks.torch_stream(self.__dlpack_device__()[1])
        if torch_stream is not None:
            self._make_wait(torch_stream or LEGACY_STREAM)
        return {
            "shape": self.shape,
            "strides": self.strides,
            "typestr": self.dtype.str,
            "data": (int(self._exposed_pointer() or 0), False),
            "stream": self._stream,
            "version": 3,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        if not self.size:
            return _DLPACK_CUDA, contexts.enter(None)[0].gpu
        return _DLPACK_CUDA, contexts.locate("the array", self._hashrand_view().address)[0]

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        device = self.__dlpack_device__()
        if dl_device is not None and tuple(dl_device) != device:
            raise BufferError(f"the array is on cuda:{device[1]}; hashrand.asnumpy copies it")
        is_bfloat = self.dtype.name == "bfloat16"
        code = DLPACK_BFLOAT if is_bfloat else DLPACK_CODES.get(self.dtype.kind)
        if code is None:
            raise BufferError(f"DLPack cannot describe dtype {self.dtype}")
        array = self.copy() if copy else self
        # Negative strides are legal, but they make PyTorch abort the process.
        if any(stride < 0 or stride % self.itemsize for stride in array.strides):
            raise BufferError("an array with negative or uneven strides must be copied first")
        if stream != -1:
            array._make_wait(LEGACY_STREAM if stream is None else stream_handle(stream))
        return _native.to_dlpack(
            array,
            int(array._exposed_pointer() or 0),
            device[1],
            code,
            8 * array.itemsize,
            array.shape,
            tuple(stride // array.itemsize for stride in array.strides),
            max_version is not None and max_version[0] >= 1,
        )


def array_fields(shape: Shape, count: int, dtype: np.dtype[Any]) -> dict[str, Any]:
    sizes = {"size": count, "mem_size": count, "itemsize": dtype.itemsize}
    return {"shape": shape, "dtype": dtype, "nbytes": count * dtype.itemsize, **sizes}


def new_array(
    context: contexts.Context,
    is_borrowed: bool,
    stream: int,
    stream_owner: object,
    shape: Shape,
    count: int,
    dtype: np.dtype[Any],
    allocator: Allocator | None,
) -> tuple[DeviceArray, int]:
    if not is_borrowed:
        share_context(context)
    array = DeviceArray.__new__(DeviceArray)
    array.__dict__.update(array_fields(shape, count, dtype))
    nbytes = array.nbytes
    if stream != LEGACY_STREAM:
        array._stream, array._stream_owner = stream, stream_owner
    if allocator is not None:
        array.allocator = allocator  # type: ignore[assignment]
    if not nbytes:
        return array, 0
    if allocator is None:
        array._block_of_pool = block = context.pool.allocate(nbytes, stream)
        return array, block.address
    context.ordering.drop_finished()
    array.gpudata = pointer = context.pool.retrying(_call_allocator, allocator, nbytes)
    context.ordering.wait(stream, LEGACY_STREAM)  # PyCUDA's pool assumes that stream
    return array, _address_of(pointer, dtype.alignment)


def _call_allocator(allocator: Allocator, nbytes: int) -> Any:
    try:
        return allocator(nbytes)
    except pycuda_driver.MemoryError as error:
        raise MemoryError(str(error)) from None


def _address_of(allocation: Any, alignment: int) -> int:
    if not (hasattr(allocation, "__int__") or hasattr(allocation, "__index__")):
        raise TypeError(f"allocator must return a device pointer, not {brief(allocation)}")
    address = int(allocation)
    if not 0 < address < 2**64 or address % alignment:
        raise ValueError(f"allocator returned a null or misaligned pointer, {brief(address)}")
    contexts.locate("what allocator returned", address)
    return address
