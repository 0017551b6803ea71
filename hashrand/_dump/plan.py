"""A checked request for a dump, and its chunks."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._backends import CPU, Device, open_queue, resolve
from .._backends.cpu import thread_limit
from .._checks import brief
from .._cursor import END, Cursor, Stream
from .._draw import Drawing
from .._samplers.continuous import RANDOM
from .._samplers.integers import BITS
from . import ascii_form
from .interleaving import as_interleaving

FORMATS = ("raw", "ascii", "float32")
CACHED_WORDS = 1 << 17  # a chunk that is still in the core's cache when it is written
_WORDS_PER_THREAD = 1 << 21  # threads start anew for each chunk
_MAX_WORDS = 1 << 26

# A chunk is valid only until the next is asked for.
Chunks = Generator[memoryview, None, None]


class _Filler(Drawing):
    def __init__(self, stream: Stream, position: int, is_float: bool) -> None:
        self._cursor, self._device, self._allocator = Cursor(stream, position), Device(None), None
        self._distribution = RANDOM if is_float else BITS
        self.dtype = np.dtype(np.float32 if is_float else np.uint32)

    def __call__(self, out: Any, stream: int | None = None) -> None:
        self._draw(self._distribution, (), None, None, out, stream)


class Dump:
    """With `nbytes` None, it runs to the stream's end."""

    def __init__(
        self,
        device: Device,
        nbytes: int | None,
        format: str = "raw",
        interleave: str | None = None,
        words_per_chunk: int | None = None,
    ) -> None:
        if not isinstance(format, str) or format not in FORMATS:
            raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {brief(format)}")
        if nbytes is None and format == "ascii":
            raise ValueError("the ascii format needs a size, since its header holds the count")
        if nbytes is not None and nbytes % 4 and format != "raw":
            raise ValueError(
                f"the {format} format needs a multiple of 4 bytes, not {brief(nbytes)}"
            )
        self.nbytes, self.format = nbytes, format
        self.interleaving = None if interleave is None else as_interleaving(interleave)
        self.device = CPU if self.interleaving else resolve(device)
        open_queue(self.device, None, None, ()).close()  # refuses a device that cannot be used
        threads = thread_limit()
        if threads == 1 or format == "ascii":
            self._per_chunk = words_per_chunk or CACHED_WORDS
        else:
            self._per_chunk = words_per_chunk or min(threads * _WORDS_PER_THREAD, _MAX_WORDS)

    @property
    def file_size(self) -> int | None:
        if self.nbytes is None or self.format != "ascii":
            return self.nbytes
        count = self.nbytes // 4
        return len(ascii_form.header(count)) + count * ascii_form.LINE_BYTES

    def positions(self, start: int) -> int:
        """How many it takes, from position `start`."""
        count = self._word_count(start)
        return self.interleaving.positions(count) if self.interleaving else count

    def chunks(self, stream: Stream, start: int) -> Chunks:
        """Computed as they are asked for, from positions that the caller has taken."""
        count = self._word_count(start)
        return self._encoded(self._values(stream, start, count), count)

    def take(self, cursor: Cursor) -> Chunks:
        """Takes the positions now."""
        return self.chunks(*cursor.take(self.positions(cursor.position)))

    def _word_count(self, start: int) -> int:
        if self.nbytes is not None:
            return -(-self.nbytes // 4)
        return self.interleaving.capacity(start) if self.interleaving else END - start

    def _values(self, stream: Stream, position: int, count: int) -> Generator[Any, None, None]:
        is_float = self.format == "float32"
        if self.interleaving:
            for words in self.interleaving.words(stream, position, count, self._per_chunk):
                yield _as_floats(words) if is_float else words
            return
        fill = _Filler(stream, position, is_float)
        if self.device.on_gpu:
            from .._backends.cuda.pipeline import downloaded

            yield from downloaded(self.device.gpu, fill, fill.dtype, count)
        else:
            yield from _on_host(fill, count, self._per_chunk)

    def _encoded(self, values: Generator[Any, None, None], count: int) -> Chunks:
        left = self.nbytes if self.nbytes is not None else 4 * count
        if self.format == "ascii":
            yield memoryview(ascii_form.header(count))
        with closing(values):
            for array in values:
                if self.format == "ascii":
                    yield ascii_form.encode(array).data
                else:
                    little_endian = array.astype(array.dtype.newbyteorder("<"), copy=False)
                    yield little_endian.view(np.uint8)[: min(left, array.nbytes)].data
                    left -= array.nbytes


def _on_host(fill: _Filler, count: int, per_chunk: int) -> Iterator[NDArray[Any]]:
    buffer = np.empty(min(per_chunk, count), fill.dtype)
    for done in range(0, count, per_chunk):
        chunk = buffer[: min(per_chunk, count - done)]
        fill(chunk)
        yield chunk


def _as_floats(words: NDArray[np.uint32]) -> NDArray[np.float32]:
    return (words >> np.uint32(8)).astype(np.float32) * np.float32(2**-24)
