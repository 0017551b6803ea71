"""The methods that take one position, and give a sequence that is computed where it is read."""

from __future__ import annotations

from typing import SupportsIndex

from .._core.checks import as_int, as_unsigned, brief
from .._ops.shuffled_range import ShuffledRange
from .._ops.sobol import Sobol
from .._ops.sobol_table import MOST_DIMENSIONS
from .claim import Claiming


class Sequences(Claiming):
    def shuffled_range(self, n: SupportsIndex) -> ShuffledRange:
        """`range(n)` in a pseudorandom order that needs no memory, for `n` below 2^63.

        It takes one position. Unlike `permutation`, it is not exactly uniform.

        >>> sorted(rng.shuffled_range(5))
        [0, 1, 2, 3, 4]
        """
        length = as_unsigned("n", n, 63)
        return ShuffledRange(self._source.take(1), length, self._placement)

    def sobol(self, d: SupportsIndex, *, scramble: bool = True) -> Sobol:
        """A Sobol sequence in `d` dimensions, up to 21,201. It takes one position.

        With `scramble`, which is Owen's, each point is uniform, so that estimates are unbiased.

        >>> rng.sobol(3).random(8).shape[1]
        3
        """
        dimensions = as_int("d", d)
        if not 1 <= dimensions <= MOST_DIMENSIONS:
            raise ValueError(f"d must be from 1 to {MOST_DIMENSIONS}, not {brief(dimensions)}")
        is_scrambled = bool(scramble)
        return Sobol(self._source.take(1), dimensions, is_scrambled, self._placement)
