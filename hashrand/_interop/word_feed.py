"""A buffer of a stream's 64-bit words, which refills itself."""

from __future__ import annotations

import os
import threading
import weakref
from typing import Any

import numpy as np

from .. import _native
from .._backends import CPU, Device, cuda
from .._checks import as_count, brief
from .._cursor import END, Cursor, Stream
from .._samplers.integers import IntegerSamplers
from .._views import find_view

Words = np.ndarray[Any, np.dtype[np.uint64]]
_MAX_BITS = 2**31 - 1


def _draw_words(device: Device, stream: Stream, position: int, count: int) -> Words:
    samplers = IntegerSamplers()
    samplers._cursor, samplers._device, samplers._allocator = Cursor(stream, position), device, None
    # At the stream's end this asks for one word, and is refused.
    view = find_view("words", samplers.bits(min(count, END - position) or 1, np.uint64))
    assert view is not None
    return cuda.to_numpy(view) if view.on_gpu else view.to_numpy()


class _Preload(threading.Thread):
    """One buffer, drawn in the background."""

    def __init__(self, *draw: Any) -> None:
        super().__init__(name="hashrand preload", daemon=False)
        self._draw = draw
        self._outcome: Words | Exception | None = None

    def run(self) -> None:
        try:
            self._outcome = _draw_words(*self._draw)
        except Exception as error:
            self._outcome = error

    def result(self) -> Words | None:
        self.join()
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome


_WordBuffer: Any = _native.word_buffer_type()


class WordFeed(_WordBuffer):  # type: ignore[misc]
    """Has the native methods `getrandbits`, `random` and `normal`. The lock guards loading."""

    def __init__(self, size: int, preload: bool, device: Device) -> None:
        self.size, self.preload, self.device = size, preload, device
        self._lock = threading.RLock()
        _feeds.add(self)

    def seek(self, stream: Stream, position: int) -> None:
        with self._lock:
            self._next: _Preload | None = None
            self.load((stream, position, None), 0, 0)

    def tell(self) -> tuple[Stream, int]:
        (stream, first, _), served, _ = self.progress()
        return stream, first + served

    def _any_bits(self, k: Any) -> int:
        count = as_count("the number of bits", k)
        if count > _MAX_BITS:
            raise OverflowError(f"the number of bits must be below 2**31, not {brief(count)}")
        digits = bytearray()
        for _ in range(-(-count // 64)):
            digits += self.getrandbits(64).to_bytes(8, "little")
        return int.from_bytes(digits, "little") >> -count % 64

    def _refill(self) -> None:
        with self._lock:
            (stream, first, _), served, left = self.progress()
            if left:
                return  # another thread has refilled it
            first += served
            pending, self._next = self._next, None
            words = None if pending is None else pending.result()
            if words is None:
                words = _draw_words(CPU, stream, first, self.size)
            self.load((stream, first, words), words.ctypes.data, len(words))
            if self.preload and first + len(words) < END:
                self._start_preload(stream, first + len(words))

    def _start_preload(self, stream: Stream, position: int) -> None:
        thread = _Preload(self.device, stream, position, self.size)
        try:
            thread.start()
        except RuntimeError:
            return  # the interpreter is ending, or is out of threads
        self._next = thread


_feeds: weakref.WeakSet[WordFeed] = weakref.WeakSet()


def _after_fork() -> None:
    """The child has none of the threads that held a lock or were preloading."""
    for feed in _feeds:
        feed._lock, feed._next = threading.RLock(), None


os.register_at_fork(after_in_child=_after_fork)
