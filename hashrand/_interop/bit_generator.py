"""`rng.to_numpy()`: a hashrand stream as a source of bits for NumPy's own samplers."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import _native
from .._checks import as_count, brief
from .._cursor import END, SeedLike, Stream, as_engine, from_state, key_and_sequence, to_state
from .._request import SAMPLERS


class BitGenerator(np.random.BitGenerator):
    """Reads the 64-bit words of `Generator(seed)` in order. 32 bits are a word's high half."""

    __module__ = "hashrand"  # pickles name it
    _default_engine = "philox"

    def __init__(self, seed: SeedLike | None = None, *, engine: str | None = None) -> None:
        name = self._default_engine if engine is None else engine
        stream = Stream(as_engine(name), *key_and_sequence(seed))
        if not isinstance(seed, np.random.SeedSequence):
            seed = seed_sequence_of(stream)
        super().__init__(seed)  # SciPy spawns from it
        self._seeds = seed
        if not hasattr(self, "_source"):  # NumPy's Generators keep the first one's address
            self._source = _native.new_word_source()
        self._seek(stream, 0)

    def _seek(self, stream: Stream, position: int) -> None:
        place = SAMPLERS["Bits64"].number, stream.engine.number, stream.address(position % END)
        with self.lock:
            _native.seek_word_source(self._source, self.capsule, *place)
            self._stream = stream
            # SciPy spawns with `type(bits)(seed)`, so the type has to carry the engine.
            if type(self) in _TYPES.values():
                self.__class__ = _TYPES[stream.engine.name]

    @property
    def _public_type(self) -> type[BitGenerator]:
        return BitGenerator if type(self) in _TYPES.values() else type(self)

    @property  # type: ignore[override]
    def state(self) -> dict[str, Any]:
        """In NumPy's form. Its "state" is that of a Generator placed at the next word."""
        position = _native.word_source_position(self._source)
        name = self._public_type.__name__
        return {"bit_generator": name, "state": to_state(self._stream, position)}

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        if not isinstance(state, dict):
            raise TypeError(f"state must be a dict, not {brief(state)}")
        name = self._public_type.__name__
        if state.get("bit_generator") != name:
            raise ValueError(f"state must be that of a {name} of hashrand")
        self._seek(*from_state(state.get("state")))

    def spawn(self, n_children: int) -> list[Any]:
        """Independent bit generators of the same engine, from the seed sequence as in NumPy."""
        seeds = self._seeds.spawn(as_count("n_children", n_children))
        return [type(self)(seed, engine=self._stream.engine.name) for seed in seeds]

    def __reduce__(self) -> tuple[Any, ...]:
        return self._public_type, (0,), {**self.state, "seed_sequence": self._seeds.state}

    def __setstate__(self, stored: Any) -> None:
        BitGenerator.__init__(self, np.random.SeedSequence(**stored["seed_sequence"]))
        self.state = stored


class Md5BitGenerator(BitGenerator):
    _default_engine = "md5"


_TYPES = {kind._default_engine: kind for kind in (BitGenerator, Md5BitGenerator)}


def seed_sequence_of(stream: Stream) -> np.random.SeedSequence:
    return np.random.SeedSequence([stream.key % 2**32, stream.key >> 32, stream.sequence])
