"""The Generator: its state, and the ways to make one from another."""

from __future__ import annotations

from typing import Any

from ._backends import Allocator, as_device
from ._checks import as_count, as_unsigned, brief
from ._cursor import (
    CHILD_DOMAIN,
    SPAWN_DOMAIN,
    Cursor,
    SeedLike,
    Stream,
    as_engine,
    as_position,
    from_state,
    key_and_sequence,
    to_state,
)
from ._dump import Dumping
from ._interop import Interop
from ._samplers import Samplers
from ._samplers.rows import RowSamplers
from ._shuffling.choice import Choice
from ._shuffling.permutations import Permutations

MAX_SPAWN = 2**24


class Generator(Samplers, RowSamplers, Permutations, Choice, Dumping, Interop):
    """Random values that each have an address: the same on every device, however a draw is cut.

    The samplers are `numpy.random.Generator`'s. A draw of n values takes the next n positions.
    Besides NumPy's arguments, each takes

    - `dtype`: by default that of `out`, else float64 or int64;
    - `out`: an array of any library to fill in C order, which decides the device;
    - `stream`: a CUDA stream of any library, or its handle;
    - `check`, if it has parameters: False skips checking arrays, and so the wait for the GPU.

    `seed` is a non-negative integer, a list of them, a SeedSequence, or None for the operating
    system's entropy. `engine` is "philox" or "md5". `device` is "cuda", "cuda:N", "cpu", or None
    for HASHRAND_DEVICE or else the GPU if there is one. `sequence` picks one of 2^32 independent
    streams of the seed. `allocator` is a PyCUDA allocator for results on the GPU.
    """

    __module__ = "hashrand"  # pickles name it

    def __init__(
        self,
        seed: SeedLike | None = None,
        *,
        engine: str = "philox",
        device: str | None = None,
        sequence: int = 0,
        position: int = 0,
        allocator: Allocator | None = None,
    ) -> None:
        if allocator is not None and not callable(allocator):
            raise TypeError(f"allocator must be callable, not {brief(allocator)}")
        key, seed_sequence = key_and_sequence(seed)
        sequence = (seed_sequence + as_unsigned("sequence", sequence, 32)) % 2**32
        self._cursor = Cursor(Stream(as_engine(engine), key, sequence), as_position(position))
        self._device = as_device(device)
        self._allocator = allocator

    @property
    def engine(self) -> str:
        return self._cursor.stream.engine.name

    @property
    def key(self) -> int:
        return self._cursor.stream.key

    @property
    def sequence(self) -> int:
        return self._cursor.stream.sequence

    @property
    def device(self) -> str | None:
        """The device as it was given."""
        return self._device.name

    @property
    def position(self) -> int:
        """The position of the next value."""
        return self._cursor.position

    @position.setter
    def position(self, position: int) -> None:
        self._cursor.move(as_position(position))

    @property
    def state(self) -> dict[str, Any]:
        """All that decides the values to come, as a dict that survives JSON."""
        return to_state(*self._cursor.take(0))

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        stream, position = from_state(state)
        self._cursor.move(position, stream)

    def advance(self, n: int) -> Generator:
        """Skips `n` positions, and returns this generator."""
        self._cursor.take(as_count("n", n))
        return self

    def at(self, position: int) -> Generator:
        """A copy placed at `position`."""
        return self._with(Cursor(self._cursor.stream, as_position(position)))

    def spawn(self, n_children: int) -> list[Generator]:
        """Independent generators, new at each call. Each takes one position."""
        count = as_count("n_children", n_children)
        if count > MAX_SPAWN:
            raise ValueError(f"n_children must be at most {MAX_SPAWN}; child(i) has no such limit")
        stream, first = self._cursor.take(count)
        return [
            self._with(Cursor(stream.derive(SPAWN_DOMAIN, position), 0))
            for position in range(first, first + count)
        ]

    def child(self, index: int, *indices: int) -> Generator:
        """The independent generator of that index, whatever the position.

        `child(a, b)` is `child(a).child(b)`.
        """
        stream = self._cursor.stream
        for number in (index, *indices):
            stream = stream.derive(CHILD_DOMAIN, as_unsigned("index", number, 64))
        return self._with(Cursor(stream, 0))

    def _with(self, cursor: Cursor) -> Generator:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _cursor=cursor)
        return twin

    def __copy__(self) -> Generator:
        return self._with(Cursor(*self._cursor.take(0)))

    def __deepcopy__(self, memo: object) -> Generator:
        return self.__copy__()

    def __getstate__(self) -> dict[str, Any]:
        return {"state": self.state, "device": self.device}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self._cursor = Cursor(*from_state(stored["state"]))
        self._device = as_device(stored["device"])
        self._allocator = None  # it belongs to the process that pickled

    def __repr__(self) -> str:
        return (
            f"Generator({self.key}, engine={self.engine!r}, device={self.device!r}, "
            f"sequence={self.sequence}, position={self.position})"
        )


def default_rng(seed: SeedLike | Generator | None = None, **options: Any) -> Generator:
    """`Generator(seed, **options)`. As in NumPy, a Generator is returned as it is."""
    if not isinstance(seed, Generator):
        return Generator(seed, **options)
    if options:
        raise TypeError(f"seed is a Generator already, so {', '.join(options)} cannot be set")
    return seed
