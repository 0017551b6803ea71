"""Takes a word from each of N streams in turn, as a parallel program consumes them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._backends.cpu import HostQueue, thread_limit
from .._checks import brief
from .._cursor import CHILD_DOMAIN, END, Stream

MAX_WIDTH = 2**16
WORDS_PER_ITEM = 2**32
_ROWS_PER_BATCH = 64

_NEIGHBOURS: dict[str, Callable[[Stream, int], Stream]] = {
    "seeds": lambda s, i: Stream(s.engine, (s.key + i) % END, s.sequence),
    "sequences": lambda s, i: Stream(s.engine, s.key, (s.sequence + i) % 2**32),
    "children": lambda s, i: s.derive(CHILD_DOMAIN, i),
}
KINDS = (*_NEIGHBOURS, "items")


class Interleaving(NamedTuple):
    kind: str
    width: int

    def __str__(self) -> str:
        return f"{self.kind}:{self.width}"

    def positions(self, count: int) -> int:
        """The positions that `count` words take."""
        if self.kind != "items":
            return -(-count // self.width)
        if count > self.width * WORDS_PER_ITEM:
            raise ValueError(f"{self} holds {16 * self.width} GiB, since an item has 2**32 words")
        return self.width

    def capacity(self, position: int) -> int:
        """The words from `position` to the streams' end."""
        return self.width * (WORDS_PER_ITEM if self.kind == "items" else END - position)

    def words(
        self, stream: Stream, position: int, count: int, per_chunk: int
    ) -> Iterator[NDArray[np.uint32]]:
        width, is_items = self.width, self.kind == "items"
        streams = (
            [stream] if is_items else [_NEIGHBOURS[self.kind](stream, i) for i in range(width)]
        )
        keys = b"".join(_native.pack_key(one.key, one.sequence) for one in streams)
        all_rows = -(-count // width)
        step = -(-per_chunk // (width * _ROWS_PER_BATCH)) * _ROWS_PER_BATCH
        buffer = np.empty(min(step, all_rows) * width, np.uint32)
        threads = HostQueue(thread_limit()).threads_for(buffer.size)
        source = (is_items, stream.engine.number, threads, keys, position, width)
        for row in range(0, all_rows, step):
            _native.interleave(*source, row, min(step, all_rows - row), buffer.ctypes.data)
            yield buffer[: min(buffer.size, count - row * width)]


def as_interleaving(spelling: Any) -> Interleaving:
    if not isinstance(spelling, str):
        raise TypeError(f"interleave must be a string or None, not {brief(spelling)}")
    match = re.fullmatch(r"\s*([a-z]+)\s*:\s*([0-9]{1,20})\s*", spelling.lower())
    if match is None or match[1] not in KINDS:
        forms = ", ".join(f"{kind}:N" for kind in KINDS)
        raise ValueError(f"interleave must be one of {forms}, not {brief(spelling)}")
    if not 1 <= int(match[2]) <= MAX_WIDTH:
        raise ValueError(f"interleave takes from 1 to {MAX_WIDTH} streams, not {match[2]}")
    return Interleaving(match[1], int(match[2]))
