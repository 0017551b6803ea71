"""Computes a long run of values on the CPU, so that filling and their use overlap."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._backends.cpu import HOST
from .._cursor import Stream
from .._request import Request

BUFFERS_PER_THREAD = 2  # so that a thread does not wait for the chunks before its own


def computed(
    chunk: Request, stream: Stream, position: int, count: int, threads: int
) -> Generator[NDArray[Any], None, None]:
    """Chunks of `count` values in all. Each is valid only until the next is asked for.

    A thread fills whole chunks and lasts as long as the run: starting threads for each chunk costs
    a quarter of the speed.
    """
    starts = range(0, count, chunk.count)
    threads = min(threads, -(-count // chunk.count))

    def fill(buffer: NDArray[Any], done: int) -> NDArray[Any]:
        request = chunk if count - done >= chunk.count else replace(chunk, count=count - done)
        HOST.fill(request, stream, position + done, buffer.ctypes.data)
        return buffer[: request.count]

    if threads <= 1:
        buffer = np.empty(min(chunk.count, count), chunk.dtype.numpy)
        for done in starts:
            yield fill(buffer, done)
        return
    buffers = np.empty((BUFFERS_PER_THREAD * threads, chunk.count), chunk.dtype.numpy)
    busy: deque[Future[NDArray[Any]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for buffer, done in zip(cycle(buffers), starts):
            if len(busy) == len(buffers):
                yield busy.popleft().result()
            busy.append(pool.submit(fill, buffer, done))
        for future in busy:
            yield future.result()
