"""Sobol points, with a position of their own."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np

from .. import _native
from .._core.checks import as_count, brief
from .._core.dtypes import FLOAT32, FLOAT64, as_dtype
from .._core.errors import RangeError
from .._core.origin import Origin, from_state, to_state
from .._core.types import Array, DTypeLike, Out, OutArray, StreamLike
from .._native import Queue, View, find_view, host_view, open_queue
from .._runtime.placement import Placement, as_placement
from .movers import mover_for
from .sobol_table import make_table
from .turn import as_out

if TYPE_CHECKING:
    from typing_extensions import Self

DOMAIN = 8
END = 2**32


class _Tables:
    """A sequence's table, on each device that has needed it."""

    def __init__(self, dimensions: int, origin: Origin) -> None:
        self._host = host_view(make_table(dimensions, origin.derive(DOMAIN, origin.position)))
        self._by_context: dict[int, View] = {}

    def on(self, queue: Queue, out: View) -> View:
        if not queue.on_gpu:
            return self._host
        context, _, _ = _native.context_of(out.address)
        if context not in self._by_context:
            table: Any = queue.scratch(self._host.shape, self._host.dtype)
            queue.move(table, queue.resident(self._host), None, 0)
            queue.download(host_view(np.empty(1, np.uint32)), table.address)  # waits for it
            table.owner.expose()  # so that any CUDA stream may read it
            self._by_context[context] = table
        return self._by_context[context]


class Sobol:
    """What `rng.sobol(d)` returns: 2^32 quasi-random points, each with an address.

    They are most even in runs of 2^m that start at a multiple of 2^m. It copies and pickles.

    >>> points = rng.sobol(2, scramble=False)
    >>> hashrand.asnumpy(points.random(4)).tolist()
    [[0.0, 0.0], [0.5, 0.5], [0.75, 0.25], [0.25, 0.75]]
    """

    __module__ = "hashrand"  # pickles name it

    def __init__(self, origin: Origin, d: int, scramble: bool, placement: Placement) -> None:
        self._origin, self._d, self._scramble, self._placement = origin, d, scramble, placement
        self._tables, self._position, self._lock = _Tables(d, origin), 0, threading.RLock()

    @property
    def d(self) -> int:
        """The number of dimensions."""
        return self._d

    @property
    def scramble(self) -> bool:
        """Whether the points are scrambled."""
        return self._scramble

    @property
    def position(self) -> int:
        """The number of the next point, up to 2^32. It can be set."""
        return self._position

    @position.setter
    def position(self, position: SupportsIndex) -> None:
        number = as_count("position", position)
        if number > END:
            raise RangeError(f"position must be at most 2**32, not {brief(number)}")
        self._position = number

    def advance(self, n: SupportsIndex) -> Self:
        """Skips `n` points, at no cost, and returns this sequence.

        >>> rng.sobol(3).advance(1024).position
        1024
        """
        with self._lock:
            self._position = self._after(as_count("n", n))
        return self

    def at(self, position: SupportsIndex) -> Self:
        """A copy placed at `position`.

        >>> hashrand.asnumpy(rng.sobol(2, scramble=False).at(2).random(1)).tolist()
        [[0.75, 0.25]]
        """
        twin = object.__new__(type(self))
        twin.__dict__ = {**self.__dict__, "_lock": threading.RLock()}
        twin.position = position
        return twin

    @overload
    def random(
        self,
        n: SupportsIndex | None = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        stream: StreamLike | None = None,
    ) -> Array: ...
    @overload
    def random(
        self,
        n: SupportsIndex | None = None,
        dtype: DTypeLike | None = None,
        out: Out = ...,
        stream: StreamLike | None = None,
    ) -> Out: ...
    def random(
        self,
        n: SupportsIndex | None = None,
        dtype: DTypeLike | None = None,
        out: OutArray | None = None,
        stream: StreamLike | None = None,
    ) -> Any:
        """The next `n` points in the unit cube, of shape (n, d): as many as `out` has, or else one.

        Gives float64 (the default) or float32. Scrambled coordinates are never 0 or 1.

        >>> round(float(hashrand.asnumpy(rng.sobol(2).random(2**16)).prod(axis=1).mean()), 6)
        0.25
        """
        return self._draw(False, n, dtype, out, stream)

    @overload
    def normal(
        self,
        n: SupportsIndex | None = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        stream: StreamLike | None = None,
    ) -> Array: ...
    @overload
    def normal(
        self,
        n: SupportsIndex | None = None,
        dtype: DTypeLike | None = None,
        out: Out = ...,
        stream: StreamLike | None = None,
    ) -> Out: ...
    def normal(
        self,
        n: SupportsIndex | None = None,
        dtype: DTypeLike | None = None,
        out: OutArray | None = None,
        stream: StreamLike | None = None,
    ) -> Any:
        """The next `n` points as `random` gives them, through the standard normal's inverse CDF.

        Unscrambled, the first point is 0 and so gives -inf.

        >>> hashrand.asnumpy(rng.sobol(2, scramble=False).at(1).normal(2)).round(3).tolist()
        [[0.0, 0.0], [0.674, -0.674]]
        """
        return self._draw(True, n, dtype, out, stream)

    def _after(self, count: int) -> int:
        if self._position + count > END:
            raise RangeError(
                f"taking {brief(count)} points from position {self._position} would pass the last: "
                "there are 2**32"
            )
        return self._position + count

    def _draw(self, is_normal: bool, n: Any, dtype: Any, out: Any, stream: Any) -> Any:
        if n is None:
            given = None if out is None else find_view("out", out)
            n = given.shape[0] if given and given.shape else 1
        shape, element = (as_count("n", n), self._d), None if dtype is None else as_dtype(dtype)
        target = as_out(out, shape, element, (FLOAT64, FLOAT32))
        with self._lock:
            end, fresh = self._after(shape[0]), None if target else shape
            with open_queue(
                self._placement, stream, target, (), fresh, element or FLOAT64
            ) as queue:
                if shape[0]:
                    self._fill(queue, target or queue.target, is_normal)
                self._position = end
                return out if target else queue.result

    def _fill(self, queue: Queue, out: View, is_normal: bool) -> None:
        table, mover = self._tables.on(queue, out), mover_for(queue)
        whole = out if out.is_contiguous else mover.scratch(out.shape, out.dtype)
        _native.fill_sobol(queue, table, whole, self._position, is_normal, self._scramble)
        if whole is not out:
            out.mark_written()
            mover.copy(out, whole)

    def __copy__(self) -> Self:
        return self.at(self._position)

    def __getstate__(self) -> dict[str, Any]:
        own = {"d": self._d, "scramble": self._scramble, "position": self._position}
        return {"state": to_state(self._origin), **own, **self._placement.stored()}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        placement = as_placement(stored["device"], stored.get("like"))
        origin = from_state(stored["state"])
        Sobol.__init__(self, origin, stored["d"], stored["scramble"], placement)
        self.position = stored["position"]

    def __repr__(self) -> str:
        return f"<Sobol in {self._d} dimensions, scramble={self._scramble}, at {self._position}>"
