"""What shuffles need of a backend."""

from __future__ import annotations

import struct
from typing import Any, NamedTuple, Protocol

import numpy as np

from .._checks import Shape
from .._cursor import Stream
from .._views import View

STEPS = (
    *("StartSwaps", "ListSwaps", "TraceSwaps"),
    *("SumGroups", "AccumulateGroups", "FindShares"),
    *("TimeArrivals", "MergeArrivals", "ListArrivals"),
)


class Lines(NamedTuple):
    """Positions from `position` on, as (outer, length, inner), to be sorted along `length`."""

    stream: Stream
    position: int
    length: int
    outer: int = 1
    inner: int = 1

    def pack(self) -> bytes:
        """A `Lines` of cuda/hashrand/shuffle/sort_key.h."""
        sizes = struct.pack("<QQQ", self.outer * self.inner, self.length, self.inner)
        return self.stream.address(self.position) + sizes


class Mover(Protocol):
    """Sorts keys and moves elements on one queue. No view that it is given is empty."""

    def scratch(self, shape: Shape, dtype: np.dtype[Any]) -> View:
        """Contiguous memory that lives as long as the view."""

    def argsort(self, lines: Lines, out: View) -> None:
        """Writes each line's order, one line after another, to contiguous 4 or 8-byte integers."""

    def permute_lines(self, lines: Lines, to: View, source: View) -> bool:
        """Sorts the elements of adjacent lines in one step, if the backend can for these arrays."""

    def copy(self, to: View, source: View) -> None: ...

    def take(self, to: View, source: View, indices: View, axis: int) -> None:
        """As np.take with a contiguous row of indices. `to` and `source` do not overlap."""

    def take_along(self, to: View, source: View, indices: View, axis: int) -> None:
        """As np.take_along_axis. `to` and `source` do not overlap."""

    def reorder(self, array: View, lines: Lines, axis: int) -> None:
        """Takes along `axis` by the order of one line, in place. It allocates before it writes."""

    def run(self, step: str, count: int, *fields: int) -> None:
        """Runs one of STEPS, from cuda/hashrand/shuffle/choice_steps.h."""


def pack_fields(*fields: int) -> bytes:
    return struct.pack(f"<{len(fields)}Q", *(field % 2**64 for field in fields))


def row_bytes(array: View, axis: int) -> int:
    """The size of a slice across `axis` if that is one run of memory in C order, else 0."""
    size = array.dtype.itemsize
    for other in reversed(range(len(array.shape))):
        if other != axis and array.shape[other] != 1:
            if array.strides[other] != size:
                return 0
            size *= array.shape[other]
    return size
