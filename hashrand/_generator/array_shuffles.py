"""The shuffles of a GeneratorArray."""

from __future__ import annotations

from typing import SupportsIndex, overload

import numpy as np

from .._core import laws
from .._core.checks import MAX_BYTES, as_count, brief
from .._core.types import Array, DTypeLike, IntegerScalar, Out, OutArray, StreamLike
from .._ops import shuffles
from .._ops.states import States
from .shuffles import Items


class ArrayShuffles:
    _source: States

    def permutation(
        self,
        x: IntegerScalar,
        *,
        dtype: DTypeLike | None = None,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Array:
        """Each generator's `permutation` of `range(x)`, along one more axis.

        >>> hashrand.asnumpy(hashrand.GeneratorArray([7, 42]).permutation(5)).tolist()[1]
        [3, 0, 1, 4, 2]
        """
        if not isinstance(x, int | np.integer):
            raise TypeError(f"x must be an integer, not {brief(x)}: permuted takes an array")
        if as_count("x", x) > MAX_BYTES:
            raise ValueError(f"x is too large: {brief(x)}")
        order: Array = self._source.draw(laws.ORDER, None, dtype, None, stream, check, x)
        return order

    @overload
    def permuted(
        self,
        x: Items,
        axis: SupportsIndex | None = None,
        out: None = None,
        *,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Array: ...
    @overload
    def permuted(
        self,
        x: Items,
        axis: SupportsIndex | None = None,
        out: Out = ...,
        *,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Out: ...
    def permuted(
        self,
        x: Items,
        axis: SupportsIndex | None = None,
        out: OutArray | None = None,
        *,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Array | OutArray:
        """Each generator's `permuted` of its own part of `x`, whose shape begins with the array's.

        `axis` is one of the later axes of `x`. With none, each part is shuffled whole. The result
        is on the device of the states.

        >>> rngs = hashrand.GeneratorArray([7, 42])
        >>> hashrand.asnumpy(rngs.permuted([[0, 1, 2, 3, 4]] * 2)).tolist()[1]
        [3, 0, 1, 4, 2]
        """
        with self._source.ledger.lock:
            result: Array = shuffles.permuted_each(self._source, x, axis, out, stream, check)
        return result
