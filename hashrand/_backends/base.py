"""What a backend does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from .._checks import Shape
from .._cursor import Engine, Stream
from .._dtypes import DType
from .._parameters import Parameter
from .._request import Request
from .._views import View
from .._walk import Walk

Allocator = Callable[[int], Any]


class Memory(Protocol):
    address: int


class Queue(Protocol):
    """Where one call's work goes: the CPU, or a stream in a GPU's context."""

    on_gpu: bool

    def empty(
        self, shape: Shape, count: int, dtype: np.dtype[Any], allocator: Allocator | None
    ) -> tuple[Any, int]:
        """A new contiguous array of `count` elements, and its address."""

    def resident(self, view: View) -> View:
        """The same values in this device's memory, until the queue is closed."""

    def find_fault(
        self, request: Request, shape: Shape, parameters: Sequence[Parameter]
    ) -> str | None:
        """What is wrong with some element of the parameters, if anything."""

    def fill(self, request: Request, stream: Stream, position: int, out: int) -> None:
        """Fills contiguous memory from a prepared sampler."""

    def fill_walk(self, request: Request, stream: Stream, position: int, walk: Walk) -> None:
        """Fills any layout."""

    def find_row_fault(self, request: Request, count: int, rows: bytes) -> str | None:
        """What is wrong with the parameters of one of `count` rows, if anything."""

    def fill_rows(self, request: Request, engine: Engine, rows: bytes) -> None: ...

    def factor(self, job: bytes, size: int, dtype: DType) -> None:
        """Factors a covariance matrix of `size` rows."""

    def scratch(self, nbytes: int) -> Memory:
        """Memory that may be dropped as soon as the work that uses it is queued."""

    def download(self, address: int, nbytes: int) -> np.ndarray[Any, np.dtype[np.uint8]]:
        """A copy on the host, once the work so far is done."""

    def close(self) -> None: ...
