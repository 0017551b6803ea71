"""The Generator: its state, and the ways to make one from another."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex, TypedDict, overload

from .._core.checks import as_count, as_unsigned
from .._core.origin import (
    SPAWN_DOMAIN,
    Origin,
    as_engine,
    as_position,
    from_state,
    key_and_sequence,
    to_state,
)
from .._core.types import Allocator, DeviceLike, EngineName, IndexLike, IndexScalar, Like, SeedLike
from .._native import Source, new_source
from .._ops.new_states import children
from .._runtime.placement import as_placement
from .array import GeneratorArray
from .array_draws import ArrayDraws
from .claim import LoneTurn
from .exports import Exports
from .lazy import LazySamplers
from .sampler_types import Samplers
from .sequences import Sequences
from .shuffles import Shuffles

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

MAX_SPAWN = 2**24


class Generator(Shuffles, Sequences, ArrayDraws, Exports, Samplers):
    """Random values that each have an address: the same on every device, however a draw is cut.

    `seed` is a non-negative integer, a list of them, a SeedSequence, or None for the operating
    system's entropy. `engine` is "philox" or "md5". `device` is "cuda", "cuda:N", "cpu", or None
    for HASHRAND_DEVICE or else the GPU if there is one. `sequence` picks one of 2^32 independent
    streams of the seed, and `position`, up to 2^64, is where to start. New arrays are GPUArrays or
    NumPy arrays, or with `like` ("torch" or "cupy") that library's, on its current device and
    stream. `allocator` is a PyCUDA allocator for GPUArrays.

    The samplers are `numpy.random.Generator`'s. A draw of n values takes the next n positions.
    Parameters are numbers, lists or any library's arrays, and broadcast. The samplers share

    - `size`: a length or a shape. With none, and no array among the arguments, the result is a
      Python scalar;
    - `dtype`: by default that of `out`, else float64 or int64;
    - `out`: an array of any library to fill in C order, which decides the device;
    - `stream`: a CUDA stream of any library, or its handle;
    - `check`: False skips checking array parameters, and so the wait for the GPU. A bad element
      then gives NaN, or an integer with every bit set.

    >>> rng = hashrand.Generator(42)
    >>> hashrand.asnumpy(rng.integers(10, size=5)).tolist()
    [6, 4, 0, 3, 9]
    >>> rng.position
    5
    """

    __module__ = "hashrand"  # pickles name it

    _source: Source

    def __init__(
        self,
        seed: SeedLike | None = None,
        *,
        engine: EngineName = "philox",
        device: DeviceLike | None = None,
        sequence: SupportsIndex = 0,
        position: SupportsIndex = 0,
        allocator: Allocator | None = None,
        like: Like | None = None,
    ) -> None:
        placement = as_placement(device, like, allocator)
        key, seed_sequence = key_and_sequence(seed)
        sequence = (seed_sequence + as_unsigned("sequence", sequence, 32)) % 2**32
        origin = Origin(as_engine(engine), key, sequence, as_position(position))
        self._source = new_source(origin, placement)

    @property
    def _origin(self) -> Origin:
        origin: Origin = self._source.take(0)
        return origin

    @property
    def engine(self) -> EngineName:
        """The hash: "philox" or "md5"."""
        return self._origin.engine_name

    @property
    def key(self) -> int:
        """The 64 bits that the seed gave."""
        return self._origin.key

    @property
    def sequence(self) -> int:
        """Which of the key's 2^32 streams it reads."""
        return self._origin.sequence

    @property
    def device(self) -> str | None:
        """The device as it was given."""
        return self._placement.device.name

    @property
    def like(self) -> Like | None:
        """The library whose arrays it returns, if one was given."""
        return self._placement.like

    @property
    def position(self) -> int:
        """The position of the next value. It can be set."""
        return self._origin.position

    @position.setter
    def position(self, position: SupportsIndex) -> None:
        self._source.move(self._origin.at(as_position(position)))

    @property
    def state(self) -> dict[str, Any]:
        """All that decides the values to come, as a dict that survives JSON. It can be set."""
        return to_state(self._origin)

    @state.setter
    def state(self, state: Mapping[str, Any]) -> None:
        self._source.move(from_state(state))

    @property
    def lazy(self) -> LazySamplers:
        """The samplers, returning virtual arrays that compute only what is indexed.

        >>> round(float(rng.lazy.normal(size=(10**6, 10**6))[-1, -1]), 3)
        0.604
        """
        return LazySamplers(self, self._source)

    def advance(self, n: SupportsIndex) -> Self:
        """Skips `n` positions, at no cost, and returns this generator. The stream ends at 2^64.

        >>> rng.advance(10**15).position
        1000000000000000
        """
        self._source.take(as_count("n", n))
        return self

    def at(self, position: SupportsIndex) -> Self:
        """A copy placed at `position`, from 0 to 2^64.

        >>> float(hashrand.asnumpy(rng.random(1000))[7]) == rng.at(7).random()
        True
        """
        return self._starting_at(self._origin.at(as_position(position)))

    def spawn(self, n_children: SupportsIndex) -> list[Self]:
        """`n_children` independent generators, new at each call: up to 2^24, a position each.

        >>> [worker.integers(100) for worker in rng.spawn(3)]
        [53, 30, 9]
        """
        count = as_count("n_children", n_children)
        if count > MAX_SPAWN:
            raise ValueError(f"n_children must be at most {MAX_SPAWN}; child(i) has no such limit")
        first = self._source.take(count)
        positions = range(first.position, first.position + count)
        return [self._starting_at(first.derive(SPAWN_DOMAIN, n)) for n in positions]

    @overload
    def child(self, index: IndexScalar, *indices: IndexScalar) -> Self: ...  # type: ignore[overload-overlap]
    @overload
    def child(self, index: IndexLike, *indices: IndexLike) -> GeneratorArray: ...  # type: ignore[overload-overlap]
    @overload
    def child(self, index: SupportsIndex | str, *indices: SupportsIndex | str) -> Self: ...
    def child(self, index: object, *indices: object) -> Self | GeneratorArray:
        """The independent generator of `index`, a name or a number below 2^64, at any position.

        Further `indices` go deeper: `child(a, b)` is `child(a).child(b)`. Any of them may be an
        array of integers, or a list. They broadcast, and the result is a GeneratorArray.

        >>> rng.child(3, "noise").random() == rng.child(3).child("noise").random()
        True
        >>> rng.child([3, 5, 8], "noise")[0].random() == rng.child(3, "noise").random()
        True
        """
        source = self._source.child(index, *indices)
        if source is not None:
            return self._with(source)
        return GeneratorArray._of(children(self._origin, self._placement, (index, *indices)))

    def _turn(self) -> LoneTurn:
        return LoneTurn(self._source)

    def _starting_at(self, origin: Origin) -> Self:
        return self._with(new_source(origin, self._placement))

    def _with(self, source: Source) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = {**self.__dict__, "_source": source}
        return twin

    def __copy__(self) -> Self:
        return self._starting_at(self._origin)

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __getstate__(self) -> dict[str, Any]:
        return {"state": self.state, **self._placement.stored()}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        placement = as_placement(stored["device"], stored.get("like"))
        self._source = new_source(from_state(stored["state"]), placement)

    def __repr__(self) -> str:
        like = f", like={self.like!r}" if self.like else ""
        return (
            f"Generator({self.key}, engine={self.engine!r}, device={self.device!r}, "
            f"sequence={self.sequence}, position={self.position}{like})"
        )


GeneratorArray._lone = Generator


class _Options(TypedDict, total=False):
    engine: EngineName
    device: DeviceLike | None
    sequence: SupportsIndex
    position: SupportsIndex
    allocator: Allocator | None
    like: Like | None


def default_rng(seed: SeedLike | Generator | None = None, **options: Unpack[_Options]) -> Generator:
    """`Generator(seed, **options)`. As in NumPy, one of our Generators is returned as it is.

    >>> hashrand.default_rng(42, engine="md5").integers(1000)
    542
    """
    if not isinstance(seed, Generator):
        return Generator(seed, **options)
    if options:
        raise TypeError(f"seed is a Generator already, so {', '.join(options)} cannot be set")
    return seed
