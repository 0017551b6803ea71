"""Positions for work that may still be refused."""

from __future__ import annotations

from .._core.origin import Origin, Take
from .._native import Source, View
from .._runtime.placement import Placement


class Claim:
    """Gives an operation the means to take its positions once, and gives them back on an error."""

    __slots__ = ("_source", "_taken")

    def __init__(self, source: Source) -> None:
        self._source = source
        self._taken: tuple[Origin, int] | None = None

    def __enter__(self) -> Take:
        return self.take

    def take(self, count: int) -> Origin:
        origin: Origin = self._source.take(count)
        self._taken = origin, count
        return origin

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._taken and isinstance(error, Exception):
            self._source.give_back(*self._taken)


class LoneTurn:
    """The Turn of a Generator."""

    __slots__ = ("_claim", "placement", "states")

    def __init__(self, source: Source) -> None:
        self._claim, self.placement = Claim(source), source.placement
        self.states: View | None = None

    def __enter__(self) -> LoneTurn:
        return self

    def take(self, count: int, may_wait: bool, /) -> Origin:
        return self._claim.take(count)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._claim.__exit__(kind, error, traceback)


class Claiming:
    """What the methods beyond the samplers need of a Generator."""

    _source: Source

    @property
    def _placement(self) -> Placement:
        placement: Placement = self._source.placement
        return placement
