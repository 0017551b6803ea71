"""The GeneratorArray: many generators that draw in one call."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import TYPE_CHECKING, Any, ClassVar, overload

import numpy as np

from .._core.checks import Shape
from .._core.errors import RangeError
from .._core.indices import integers, is_array
from .._core.origin import END, ENGINES, Origin, as_engine, key_and_sequence
from .._core.types import (
    Array,
    DeviceLike,
    EngineName,
    IndexLike,
    IntegerLike,
    IntegerScalar,
    Like,
    OutArray,
    SeedLike,
    StreamLike,
)
from .._native import find_view, new_source
from .._ops import states as ops
from .._ops.new_states import children_of_each, placed, seeded
from .._ops.states import States, StatesTurn
from .._runtime.placement import as_placement
from .._runtime.transfer import to_numpy
from .array_draws import ArrayDraws
from .array_shuffles import ArrayShuffles
from .sampler_types import ArraySamplers

if TYPE_CHECKING:
    from typing_extensions import Self

PICKLE_VERSION = 1


class GeneratorArray(ArrayShuffles, ArrayDraws, ArraySamplers):
    """An array of generators that draw in one call. Their states are in the device's memory.

    Element i is `Generator(seeds[i], sequence=sequence[i], position=position[i])`: it gives the
    same bits, and moves on as that would. Those three are integers or any library's integer
    arrays, and broadcast. Signed seeds are read as their 64 unsigned bits. `engine`, `device` and
    `like` are a Generator's. `rng.child(ids)` makes one too.

    A sampler's `size`, else `out`, else its parameters, give the shape of the whole result, which
    begins with the array's own. With none of them each generator gives one value. Positions move
    on the device, so a draw can be captured in a CUDA graph.

    >>> rngs = hashrand.GeneratorArray([7, 42])
    >>> hashrand.asnumpy(rngs.integers(10, size=(2, 5))).tolist()[1]
    [6, 4, 0, 3, 9]
    """

    __module__ = "hashrand"  # pickles name it

    _source: States
    _lone: ClassVar[type[Any]]  # Generator, which imports this

    def __init__(
        self,
        seeds: IntegerLike | SeedLike,
        *,
        engine: EngineName = "philox",
        device: DeviceLike | None = None,
        sequence: IntegerLike = 0,
        position: IntegerLike = 0,
        like: Like | None = None,
    ) -> None:
        placement, number = as_placement(device, like), as_engine(engine)
        if is_array(seeds) or (hasattr(seeds, "shape") and not isinstance(seeds, np.generic)):
            keys, first_sequence = integers("seeds", seeds), 0
        else:
            keys, first_sequence = key_and_sequence(seeds)
        origin = Origin(number, 0, first_sequence)
        self._source = seeded(origin, placement, keys, sequence, position)

    @classmethod
    def from_states(
        cls, array: OutArray, engine: EngineName = "philox", *, like: Like | None = None
    ) -> Self:
        """Generators whose `states` are this int32 or uint32 `array`, of any library, with no copy.

        Draws are on its device and move its positions. A row may be overwritten between draws.
        `engine` and `like` are as for a Generator, since a state holds neither.

        >>> states = hashrand.asnumpy(hashrand.GeneratorArray([7, 42]).states).copy()
        >>> hashrand.GeneratorArray.from_states(states).integers(10).tolist()[1]
        6
        >>> states[1].tolist()
        [42, 0, 1, 0, 0, 0]
        """
        device = "cuda" if ops.states_view(array).on_gpu else "cpu"
        states = States(array, as_engine(engine), as_placement(device, like))
        states.ledger.is_exposed = True
        return cls._of(states)

    @classmethod
    def _of(cls, states: States) -> Self:
        made = object.__new__(cls)
        made._source = states
        return made

    @property
    def states(self) -> Array:
        """The states themselves, not a copy: 32-bit integers of shape `shape + (6,)`.

        The words are the key (low, high), the position (low, high), the sequence, and one that is
        0 while the stream has not ended.
        """
        self._source.ledger.is_exposed = True
        array: Array = self._source.array
        return array

    @property
    def shape(self) -> Shape:
        """That of the array of generators."""
        return self._source.shape

    @property
    def ndim(self) -> int:
        """The length of `shape`."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of generators."""
        return prod(self.shape)

    @property
    def engine(self) -> EngineName:
        """The hash: "philox" or "md5"."""
        return ENGINES[self._source.engine]

    @property
    def device(self) -> str | None:
        """The device as it was given."""
        return self._source.placement.device.name

    @property
    def like(self) -> Like | None:
        """The library whose arrays it returns, if one was given."""
        return self._source.placement.like

    def advance(
        self, n: IntegerLike, *, stream: StreamLike | None = None, check: bool = True
    ) -> Self:
        """Skips `n` positions of each generator, and returns this array. `n` may be an array.

        >>> hashrand.GeneratorArray([7, 42]).advance([10, 20])[1].position
        20
        """
        self._source.advance("n", n, stream, check)
        return self

    def child(self, index: IndexLike, *indices: IndexLike) -> Self:
        """Each generator's `child`. Arrays as `index` or `indices` broadcast with this shape.

        >>> hashrand.GeneratorArray([[7], [42]]).child([0, 1, 2], "noise").shape
        (2, 3)
        """
        return self._of(children_of_each(self._source, (index, *indices)))

    def _turn(self) -> StatesTurn:
        return StatesTurn(self._source)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a 0-dimensional GeneratorArray has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return self.size > 0

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    @overload
    def __getitem__(self, key: IntegerScalar | tuple[IntegerScalar, ...]) -> Any: ...
    @overload
    def __getitem__(self, key: object) -> Self: ...
    def __getitem__(self, key: Any) -> Any:
        """With a full index a Generator, which is a copy. Else as NumPy: slices share states."""
        source, parts = self._source, tuple(map(_on_host, key if type(key) is tuple else (key,)))
        shape = np.broadcast_to(0, self.shape)[parts].shape  # which refuses a bad key
        is_basic = all(type(part) in (int, slice, type(None), type(...)) for part in parts)
        if is_basic and not shape and ... not in parts:
            return self._generator_at(parts)
        if any(part is ... for part in parts):
            parts += (slice(None),)
        if is_basic:
            shared = source.array[parts] if parts else source.array
            return self._of(States(shared, source.engine, source.placement, source.ledger))
        return self._of(placed(ops.words_of(source.view())[parts], source.engine, source.placement))

    def _generator_at(self, index: tuple[int, ...]) -> Any:
        view = self._source.view()
        axes = zip(index, view.shape, view.strides, strict=False)
        offset = sum(i % length * stride for i, length, stride in axes)
        words = (
            to_numpy(view.relaid(view.shape[-1:], view.strides[-1:], offset))
            if view.on_gpu
            else to_numpy(view)[index]
        )
        key_low, key_high, low, high, sequence, mark = (int(word) % 2**32 for word in words)
        if mark > ops.SPENT:
            raise RangeError(ops.unsound(f"generator {list(index)}", mark))
        position = END if mark else high << 32 | low
        origin = Origin(self._source.engine, key_high << 32 | key_low, sequence, position)
        lone = object.__new__(self._lone)
        lone._source = new_source(origin, self._source.placement)
        return lone

    def __copy__(self) -> Self:
        source = self._source
        return self._of(placed(ops.words_of(source.view()), source.engine, source.placement))

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __getstate__(self) -> dict[str, Any]:
        stored = {"version": PICKLE_VERSION, "engine": self.engine, "shape": self.shape}
        words = ops.words_of(self._source.view()).astype("<u4").tobytes()
        return {**stored, "states": words, **self._source.placement.stored()}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        if stored["version"] != PICKLE_VERSION:
            raise ValueError(
                f"the pickle has version {stored['version']}, "
                f"and this hashrand reads version {PICKLE_VERSION}"
            )
        words = np.frombuffer(stored["states"], "<u4").reshape(*stored["shape"], ops.WORDS)
        placement = as_placement(stored["device"], stored.get("like"))
        self._source = placed(words, as_engine(stored["engine"]), placement)

    def __repr__(self) -> str:
        like = f", like={self.like!r}" if self.like else ""
        options = f"engine={self.engine!r}, device={self.device!r}{like}"
        return f"<GeneratorArray of shape {self.shape}, {options}>"


def _on_host(part: Any) -> Any:
    """A part of a key as NumPy takes it, with every kind of integer as an int."""
    view = find_view("index", part)
    part = to_numpy(view) if view else part
    return (
        int(part)
        if isinstance(part, np.integer) or (view and view.dtype.kind in "iu" and not view.shape)
        else part
    )
