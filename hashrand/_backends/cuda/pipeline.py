"""Brings a long run of values to the host, so that filling, copying and their use overlap."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable, Generator
from contextlib import ExitStack
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import open_queue
from .driver import call, cu

CHUNK_BYTES = 8 << 20
_LANES = 3  # one in the caller's hands, one being copied and one queued behind it

Fill = Callable[[Any, int], None]  # (a GPU array, a stream's handle)


class _Lane:
    """A stream with a buffer on the GPU and a pinned one on the host."""

    def __init__(self, cleanup: ExitStack, dtype: np.dtype[Any], capacity: int) -> None:
        nbytes = capacity * dtype.itemsize
        self._on_gpu = int(call(cu.cuMemAlloc, nbytes))
        cleanup.callback(cu.cuMemFree, self._on_gpu)
        self._pinned = int(call(cu.cuMemHostAlloc, nbytes, 0))
        cleanup.callback(cu.cuMemFreeHost, self._pinned)
        self._stream = call(cu.cuStreamCreate, int(cu.CUstream_flags.CU_STREAM_NON_BLOCKING))
        cleanup.callback(cu.cuStreamDestroy, self._stream)
        cleanup.callback(cu.cuStreamSynchronize, self._stream)
        memory: Any = (ctypes.c_char * nbytes).from_address(self._pinned)
        self._values: NDArray[Any] = np.frombuffer(memory, dtype)

    def start(self, fill: Fill, count: int) -> None:
        self._coming = self._values[:count]
        interface = {
            "data": (self._on_gpu, False),
            "shape": (count,),
            "typestr": self._values.dtype.str,
            "version": 3,
        }
        fill(SimpleNamespace(__cuda_array_interface__=interface), int(self._stream))
        call(cu.cuMemcpyDtoHAsync, self._pinned, self._on_gpu, self._coming.nbytes, self._stream)

    def wait(self) -> NDArray[Any]:
        call(cu.cuStreamSynchronize, self._stream)
        return self._coming


def downloaded(
    gpu: int | None, fill: Fill, dtype: np.dtype[Any], count: int
) -> Generator[NDArray[Any], None, None]:
    """Chunks of `count` values in all. Each is valid only until the next is asked for."""
    per_chunk = CHUNK_BYTES // dtype.itemsize
    with ExitStack() as cleanup:
        cleanup.callback(open_queue(gpu, None, None, ()).close)  # it keeps the context current
        busy: deque[_Lane] = deque()
        for done in range(0, count, per_chunk):
            if len(busy) < _LANES:
                lane = _Lane(cleanup, dtype, min(per_chunk, count))
            else:
                lane = busy.popleft()
                yield lane.wait()
            lane.start(fill, min(per_chunk, count - done))
            busy.append(lane)
        for lane in busy:
            yield lane.wait()
