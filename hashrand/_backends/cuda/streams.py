"""CUDA streams of any library, and the order of work between them."""

from __future__ import annotations

import threading
from collections import deque
from typing import Any

from ..._checks import brief
from ..._views import LEGACY_STREAM
from .driver import call, cu

PER_THREAD_STREAM = 2
_NO_TIMING = int(cu.CUevent_flags.CU_EVENT_DISABLE_TIMING)


def stream_handle(stream: Any) -> int:
    """1 stands for the legacy default stream, however it was spelled."""
    handle = stream
    if isinstance(stream, cu.CUstream):
        handle = int(stream)
    elif not isinstance(stream, int):
        for attribute in ("cuda_stream", "handle", "ptr"):  # PyTorch, PyCUDA, CuPy
            if "stream" in type(stream).__name__.lower() and hasattr(stream, attribute):
                handle = getattr(stream, attribute)
                break
        if not isinstance(handle, int) and hasattr(stream, "__cuda_stream__"):
            handle = stream.__cuda_stream__()[1]
    if not isinstance(handle, int) or isinstance(handle, bool):
        raise TypeError(f"stream must be a CUDA stream or its handle, not {brief(stream)}")
    if not (0 <= handle <= PER_THREAD_STREAM or 1 << 16 <= handle < 1 << 64):
        raise ValueError(f"stream {brief(handle)} is not a CUDA stream's handle")
    return handle or LEGACY_STREAM


def is_blocking(stream: int) -> bool:
    """Whether the legacy stream waits for it by itself."""
    return not call(cu.cuStreamGetFlags, stream) & int(cu.CUstream_flags.CU_STREAM_NON_BLOCKING)


class Ordering:
    """Makes streams of one context wait, on the GPU and not on the host."""

    def __init__(self, context: int) -> None:
        self._context = context
        self._event = call(cu.cuEventCreate, _NO_TIMING)
        self._lock = threading.RLock()
        self._held: deque[tuple[Any, object]] = deque()
        self._has_context_events = call(cu.cuDriverGetVersion) >= 12050

    def wait(self, stream: int, earlier: int) -> None:
        """`stream` waits for the work now queued on `earlier`."""
        if stream != earlier:
            with self._lock:
                call(cu.cuEventRecord, self._event, earlier)
                call(cu.cuStreamWaitEvent, stream, self._event, 0)

    def wait_for_all(self, stream: int) -> None:
        """`stream` waits for the work now queued on every stream."""
        if not self._has_context_events:
            call(cu.cuCtxSynchronize)
            return
        with self._lock:
            call(cu.cuCtxRecordEvent, self._context, self._event)
            call(cu.cuStreamWaitEvent, stream, self._event, 0)

    def hold(self, memory: object, stream: int) -> None:
        """Keeps memory from its owner's pool until the stream has passed this point."""
        event = call(cu.cuEventCreate, _NO_TIMING)
        call(cu.cuEventRecord, event, stream)
        self._held.append((event, memory))

    def drop_finished(self) -> None:
        with self._lock:
            for _ in range(len(self._held)):
                event, memory = self._held.popleft()
                if cu.cuEventQuery(event)[0] == cu.CUresult.CUDA_ERROR_NOT_READY:
                    self._held.append((event, memory))
                else:
                    call(cu.cuEventDestroy, event)
