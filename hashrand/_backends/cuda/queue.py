"""One call's work on a GPU: its context, its stream and its launches."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import prod
from typing import Any

import numpy as np

from ... import _frameworks, _native
from ..._checks import Shape
from ..._cursor import Engine, Stream
from ..._dtypes import DType
from ..._errors import DeviceError
from ..._parameters import Parameter
from ..._request import Request
from ..._views import LEGACY_STREAM, View, host_view
from ..._walk import NO_ADDRESS, Walk, make_walk
from ..base import Allocator
from . import context as contexts
from . import kernels, require
from .driver import call, check, cu
from .memory import Block
from .streams import PER_THREAD_STREAM, is_blocking, stream_handle

THREADS = 256
_VERDICT_BYTES = 128
SMALL_FILL = 1 << 15  # below it, a shifted kernel is not worth compiling
SMALL_WALK = 1 << 19  # nor, below this, is one for the walk's own layout
pack_fill = struct.Struct("<QQQ").pack


@cache
def _array_maker() -> Any:
    """PyCUDA is needed only for new arrays."""
    require(need_pycuda=True)
    from .array import new_array

    return new_array


def launch_shape(request: Request, is_slow_hash: bool) -> tuple[int, int]:
    """Threads a block, and the most vectors a thread. Memory likes few, and arithmetic many."""
    sampler, itemsize = request.sampler, request.dtype.itemsize
    if sampler.has_table:
        return THREADS if itemsize == 4 else THREADS // 2, 16
    is_light = sampler.header.endswith(("continuous.h", "integers.h")) and itemsize >= 4
    return (THREADS, 4) if is_light and not is_slow_hash else (THREADS // 2, 32)


def block_launch(request: Request, is_slow_hash: bool = False) -> tuple[int, int, int]:
    """Blocks, threads and rounds for fill_blocks, which starts up to 32 vectors early."""
    vectors = request.count // kernels.group_size(request.sampler, request.dtype) + 33
    threads, rounds = launch_shape(request, is_slow_hash)
    rounds = min(rounds, (vectors >> 18) + 1)  # a small fill still spreads over the whole GPU
    return -(-vectors // (threads * rounds)), threads, rounds


def position_launch(count: int) -> tuple[int, int, int]:
    """The same for fill_positions. A warp's last attempts leave lanes idle, so it takes many."""
    threads, rounds = THREADS // 2, min(64, (count >> 19) + 1)
    return -(-count // (threads * rounds)), threads, rounds


def layout_of(walk: Walk) -> str:
    if walk.size < SMALL_WALK:
        return kernels.ANY_LAYOUT
    return kernels.layout(walk.axes if walk.is_one_run else 0, walk.storages)


class StreamQueue:
    __slots__ = ("_borrowed", "_held", "_others", "_stream_owner", "context", "stream")
    on_gpu = True

    def __init__(
        self, gpu: int | None, stream: Any, out: View | None, inputs: Sequence[View]
    ) -> None:
        self._stream_owner = stream
        self.stream = LEGACY_STREAM if stream is None else stream_handle(stream)
        self._others: set[int] | tuple[()] = ()
        self._held: list[object] = []
        home = 0
        if out is not None:
            if stream is None and out.stream:
                self.stream = out.stream
                self._stream_owner = getattr(out.owner, "_stream_owner", None)
            if out.size:
                found, home = contexts.locate("the array", out.address)
                if gpu not in (None, found):
                    raise ValueError(f"the array is on cuda:{found}, not cuda:{gpu}")
                gpu = found
        self.context, self._borrowed = contexts.enter(gpu, home)
        try:
            if _native.is_capturing(self.stream) or _frameworks.is_capturing():
                raise DeviceError(
                    "a draw cannot be captured in a CUDA graph: each replay would repeat its values"
                )
            if stream is not None or out is not None or inputs:
                self._join([view for view in (out, *inputs) if view is not None and view.on_gpu])
        except BaseException:
            self.close()
            raise

    def _join(self, views: list[View]) -> None:
        """Checks that the stream and the arrays belong here, and waits for the arrays' streams."""
        context = self.context
        if self.stream > PER_THREAD_STREAM and (
            int(call(cu.cuStreamGetCtx, self.stream)) != context.handle
        ):
            raise ValueError("stream belongs to another GPU or CUDA context than the result")
        for view in views:
            if view.element is not None and not view.is_aligned(view.element.itemsize):
                raise ValueError("a GPU array is not aligned to the size of its elements")
            if view.size and contexts.locate("an argument", view.address) not in (
                (context.gpu, context.handle),
                (context.gpu, 0),
            ):
                raise ValueError("an argument is on another GPU or CUDA context than the result")
        others = {view.stream for view in views if view.stream} - {self.stream}
        if self.stream != LEGACY_STREAM and any(view.on_legacy_too for view in views):
            others |= set() if is_blocking(self.stream) else {LEGACY_STREAM}
        self._held += [view.owner for view in views if view.must_be_held]
        context.ordering.drop_finished()
        for other in others:
            context.ordering.wait(self.stream, other)
        self._others = others

    def close(self) -> None:
        try:
            for other in self._others:
                self.context.ordering.wait(other, self.stream)
            if self._held:
                self.context.ordering.hold(self._held, self.stream)
        finally:
            if self._borrowed:
                contexts.leave()

    def empty(
        self, shape: Shape, count: int, dtype: np.dtype[Any], allocator: Allocator | None
    ) -> tuple[Any, int]:
        array, address = _array_maker()(
            self.context,
            self._borrowed,
            self.stream,
            self._stream_owner,
            shape,
            count,
            dtype,
            allocator,
        )
        if allocator is not None and self.stream != LEGACY_STREAM:
            self._held.append(array)
        return array, address

    def scratch(self, nbytes: int) -> Block:
        """Memory that may be dropped as soon as the work that uses it is queued."""
        return self.context.pool.allocate(nbytes, self.stream)

    def zero(self, address: int, nbytes: int) -> None:
        call(cu.cuMemsetD8Async, address, 0, nbytes, self.stream)

    def resident(self, view: View) -> View:
        if view.on_gpu or not view.size:
            return view
        array = view.to_numpy()
        once = tuple(slice(None) if stride else slice(1) for stride in array.strides)
        # Always a copy: the driver would read pinned memory after the call has returned.
        source = np.array(array[once], order="C")
        block = self.scratch(source.nbytes)
        call(cu.cuMemcpyHtoDAsync, block.address, source.ctypes.data, source.nbytes, self.stream)
        layout = host_view(np.broadcast_to(source, view.shape))
        return replace(layout, owner=block, address=block.address, on_gpu=True)

    def download(self, address: int, nbytes: int) -> np.ndarray[Any, np.dtype[np.uint8]]:
        host = np.empty(nbytes, np.uint8)
        if nbytes:
            call(cu.cuMemcpyDtoHAsync, host.ctypes.data, address, nbytes, self.stream)
            call(cu.cuStreamSynchronize, self.stream)
        return host

    def launch(
        self, kernel: kernels.Kernel, blocks: int, threads: int, argument: bytes, shared: int = 0
    ) -> None:
        function = self.context.function(kernel)
        status = _native.launch(function, blocks, threads, shared, self.stream, argument)
        if status:
            check(status)

    def launch_each(self, kernel: kernels.Kernel, count: int, argument: bytes) -> None:
        """For a kernel whose threads stride over `count` items."""
        blocks = min(-(-count // THREADS), 128 * self.context.processors)
        self.launch(kernel, blocks, THREADS, argument)

    def find_fault(
        self, request: Request, shape: Shape, parameters: Sequence[Parameter]
    ) -> str | None:
        walk = make_walk(shape, None, parameters)
        kernel = kernels.find_fault(request.sampler, layout_of(walk))
        return self._verdict(kernel, walk.size, NO_ADDRESS + walk.packed)

    def find_row_fault(self, request: Request, count: int, rows: bytes) -> str | None:
        return self._verdict(kernels.find_row_fault(request.sampler), count, rows)

    def _verdict(self, kernel: kernels.Kernel, count: int, argument: bytes) -> str | None:
        verdict = self.scratch(_VERDICT_BYTES)
        self.zero(verdict.address, _VERDICT_BYTES)
        self.launch_each(kernel, count, argument + struct.pack("<Q", verdict.address))
        message = self.download(verdict.address, _VERDICT_BYTES)[4:].tobytes()
        return message.rstrip(b"\0").decode() or None

    def fill(self, request: Request, stream: Stream, position: int, out: int) -> None:
        sampler, dtype, count = request.sampler, request.dtype, request.count
        assert request.prepared is not None
        if sampler.values_per_block:
            size = kernels.group_size(sampler, dtype)
            carry = (out // dtype.itemsize - position) % size if count > SMALL_FILL else 0
            kernel = kernels.fill_blocks(stream.engine, sampler, dtype, carry)
            blocks, threads, rounds = block_launch(request, stream.engine.name == "md5")
        else:
            kernel = kernels.fill_positions(stream.engine, sampler, dtype)
            blocks, threads, rounds = position_launch(count)
        self.launch(
            kernel,
            blocks,
            threads,
            stream.address(position) + pack_fill(out, count, rounds) + request.prepared,
        )

    def fill_walk(self, request: Request, stream: Stream, position: int, walk: Walk) -> None:
        sampler, prepared = request.sampler, request.prepared or b""
        kernel = kernels.fill_walk(
            stream.engine, sampler, request.dtype, bool(prepared), layout_of(walk)
        )
        argument = stream.address(position) + walk.packed + prepared
        if sampler.values_per_block:
            shares_hashes = walk.size >= SMALL_WALK and walk.is_one_run
            per_thread = sampler.values_per_block if shares_hashes else 1
            self.launch_each(kernel, walk.size // per_thread, argument)
        else:
            blocks, threads, _ = position_launch(walk.size)
            self.launch(kernel, blocks, threads, argument)

    def fill_rows(self, request: Request, engine: Engine, rows: bytes) -> None:
        sampler, count, length = request.sampler, prod(request.shape[:-1]), request.shape[-1]
        kernel = kernels.fill_tiled_rows(engine, sampler, request.dtype, length)
        if kernel:
            # A block for each 64 by 64 normals. Dirichlet's blocks stride over their tiles.
            self.launch(kernel, -(-count // 64) * -(-length // 64), THREADS, rows)
        else:
            self.launch_each(kernels.fill_rows(engine, sampler, request.dtype), count, rows)

    def factor(self, job: bytes, size: int, dtype: DType) -> None:
        self.launch(kernels.factor_matrix(dtype), 1, 32 * min(size, 32), job)


def to_numpy(view: View) -> np.ndarray[Any, Any]:
    """Copies the whole span of a strided view, and picks its elements on the host."""
    dtype = view.numpy_dtype
    if not view.size or not dtype.itemsize:
        return np.empty(view.shape, dtype)
    low, high = view.extent
    queue = StreamQueue(None, None, view, ())
    try:
        span = queue.download(low, high - low)
    finally:
        queue.close()
    array: np.ndarray[Any, Any] = np.ndarray(
        view.shape, dtype, span, view.address - low, view.strides
    )
    return array if view.is_contiguous else array.copy()
