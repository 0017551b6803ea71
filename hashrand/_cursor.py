"""A generator's whole state: which stream it reads, and how far it has got."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._checks import as_count, as_unsigned, brief
from ._errors import RangeError

END = 2**64
STATE_VERSION = 1
SPAWN_DOMAIN, CHILD_DOMAIN = 3, 4
UNMASKED = (2**32 - 1,) * 4

SeedLike = int | np.integer[Any] | Sequence[int] | np.ndarray[Any, Any] | np.random.SeedSequence


class Engine(NamedTuple):
    name: str
    number: int  # its place in `engines` of cpu/engines.h
    cpp: str
    sort_mask: tuple[int, ...] = UNMASKED  # tests clear bits of the sort keys to force ties


ENGINES = {
    "philox": Engine("philox", 0, "hashrand::Philox"),
    "md5": Engine("md5", 1, "hashrand::Md5"),
}


def as_engine(name: Any) -> Engine:
    if not isinstance(name, str):
        raise TypeError(f"engine must be a string, not {brief(name)}")
    if name not in ENGINES:
        raise ValueError(f"engine must be one of {', '.join(ENGINES)}, not {brief(name)}")
    return ENGINES[name]


class Stream:
    """An engine, key and sequence: 2^64 positions that never change."""

    __slots__ = ("_packed_key", "engine", "key", "sequence")

    def __init__(self, engine: Engine, key: int, sequence: int) -> None:
        self.engine, self.key, self.sequence = engine, key, sequence
        self._packed_key = _native.pack_key(key, sequence)

    def address(self, position: int) -> bytes:
        """An `Address` of cuda/hashrand/stream.h."""
        return self._packed_key + position.to_bytes(8, "little")

    def derive(self, domain: int, n: int) -> Stream:
        low, high, sequence, _ = _native.block(self.engine.number, self.address(n), domain)
        return Stream(self.engine, high << 32 | low, sequence)


def key_and_sequence(seed: Any) -> tuple[int, int]:
    if seed is None:
        entropy = int.from_bytes(os.urandom(12), "little")
        return entropy % END, entropy >> 64
    if isinstance(seed, list | tuple | range) or (isinstance(seed, np.ndarray) and seed.ndim):
        seed = np.random.SeedSequence([as_count("every number in seed", part) for part in seed])
    elif not isinstance(seed, np.random.SeedSequence):
        if not hasattr(seed, "__index__"):
            raise TypeError(
                f"seed must be an integer, a list of them or a SeedSequence, not {brief(seed)}"
            )
        number = as_count("seed", seed)
        if number < END:
            return number, 0
        seed = np.random.SeedSequence(number)
    low, high, sequence = map(int, seed.generate_state(3, np.uint32))
    return high << 32 | low, sequence


def as_position(value: Any, name: str = "position") -> int:
    position = as_count(name, value)
    if position > END:
        raise RangeError(f"{name} must be at most 2**64, not {brief(position)}")
    return position


# One lock serves every cursor: it is held for an addition, and a fork can wait for it.
_lock = threading.RLock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


class Cursor:
    __slots__ = ("position", "stream")

    def __init__(self, stream: Stream, position: int) -> None:
        self.stream, self.position = stream, position

    def take(self, count: int) -> tuple[Stream, int]:
        """Claims `count` positions and returns the first."""
        with _lock:
            position = self.position
            if position + count > END:
                raise RangeError(
                    f"taking {brief(count)} from position {position} would pass the stream's end, "
                    "2**64"
                )
            self.position = position + count
            return self.stream, position

    def give_back(self, stream: Stream, position: int, count: int) -> None:
        """Undoes a `take`, unless another thread has taken later positions."""
        with _lock:
            if (self.stream, self.position) == (stream, position + count):
                self.position = position

    def claim(self, count: int) -> Claim:
        """`take` for work that may still be refused, as a context manager."""
        return Claim(self, count)

    def move(self, position: int, stream: Stream | None = None) -> None:
        with _lock:
            self.stream, self.position = stream or self.stream, position


class Claim:
    """Gives its positions back on an error."""

    __slots__ = ("_count", "_cursor", "_start")

    def __init__(self, cursor: Cursor, count: int) -> None:
        self._cursor, self._count = cursor, count

    def __enter__(self) -> tuple[Stream, int]:
        self._start = self._cursor.take(self._count)
        return self._start

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception):
            self._cursor.give_back(*self._start, self._count)


def to_state(stream: Stream, position: int) -> dict[str, Any]:
    return {
        "version": STATE_VERSION,
        "engine": stream.engine.name,
        "key": str(stream.key),
        "sequence": stream.sequence,
        "position": str(position),
    }


def from_state(state: Any) -> tuple[Stream, int]:
    if not isinstance(state, Mapping):
        raise TypeError(f"state must be a dict, not {brief(state)}")
    version = _state_number(state, "version")
    if version != STATE_VERSION:
        raise ValueError(
            f"state has version {brief(version)}, and this hashrand reads version {STATE_VERSION}"
        )
    stream = Stream(
        as_engine(_state_field(state, "engine")),
        as_unsigned("state['key']", _state_number(state, "key"), 64),
        as_unsigned("state['sequence']", _state_number(state, "sequence"), 32),
    )
    return stream, as_position(_state_number(state, "position"), "state['position']")


def _state_field(state: Mapping[str, Any], field: str) -> Any:
    if field not in state:
        raise ValueError(f"state lacks {field!r}")
    return state[field]


def _state_number(state: Mapping[str, Any], field: str) -> int:
    value = _state_field(state, field)
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 40:
        return int(value)
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return int(value)
    # A float has been through a reader that may have rounded it.
    raise ValueError(f"state[{field!r}] must be an integer or its digits, not {brief(value)}")
