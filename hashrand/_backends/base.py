"""What a backend does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from .._checks import Shape
from .._cursor import Engine, Stream
from .._parameters import Parameter
from .._request import Request
from .._views import View

Allocator = Callable[[int], Any]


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

    def fill_walk(self, request: Request, engine: Engine, walk: bytes) -> None:
        """Fills any layout."""

    def close(self) -> None: ...
