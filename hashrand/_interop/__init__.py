"""The Generator's ways into kernels, other interfaces and clusters."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._checks import as_count, brief
from .._cursor import END, SPAWN_DOMAIN, Stream, to_state
from .._draw import Drawing
from .bit_generator import BitGenerator, seed_sequence_of
from .lazy import LazyArray
from .lazy_samplers import LazySamplers
from .python_random import DEFAULT_BUFFER_SIZE, Random
from .reservation import pack_reservation

__all__ = ["BitGenerator", "Interop", "LazyArray", "Random"]


class Interop(Drawing):
    def reserve(self, n: int) -> np.ndarray[Any, Any]:
        """Takes `n` positions, as the `hashrand::Reservation` argument of your own kernel.

        Pass the result, a 0-d structured array, by value. Item i of the kernel owns position i.
        """
        count = as_count("n", n)
        if count >= END:
            raise ValueError(f"n must be below 2**64, not {brief(count)}")
        return pack_reservation(*self._cursor.take(count), count)

    @property
    def lazy(self) -> LazySamplers:
        """The samplers, returning virtual arrays that compute only what is indexed."""
        return LazySamplers(self._cursor, self._device)

    def to_random(self, buffer_size: int = DEFAULT_BUFFER_SIZE, preload: bool = False) -> Random:
        """A `random.Random` on a spawned child. Takes one position.

        It draws `buffer_size` 64-bit words at a time. With `preload`, a thread has this generator's
        device draw the next buffer meanwhile. Neither changes a value.
        """
        adapter = Random(0, buffer_size=buffer_size, preload=preload, device=self._device.name)
        adapter.setstate(to_state(self._spawn_stream(), 0))
        return adapter

    def to_numpy(self) -> np.random.Generator:
        """A `numpy.random.Generator` over the bits of a spawned child. Takes one position."""
        stream = self._spawn_stream()
        bits = BitGenerator(seed_sequence_of(stream))
        bits._seek(stream, 0)
        return np.random.Generator(bits)

    def _spawn_stream(self) -> Stream:
        stream, position = self._cursor.take(1)
        return stream.derive(SPAWN_DOMAIN, position)
