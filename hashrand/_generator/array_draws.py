"""The draws that read an array, which a Generator and a GeneratorArray share."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from .._core.types import (
    AnyArray,
    Array,
    DTypeLike,
    IntegerLike,
    Out,
    OutArray,
    RealArray,
    RealLike,
    RealScalar,
    StreamLike,
)
from .._ops import categorical, maps
from .._ops.turn import Turn


class ArrayDraws:
    if TYPE_CHECKING:

        def _turn(self) -> AbstractContextManager[Turn]: ...

    @overload
    def categorical(
        self,
        logits: RealArray | None = None,
        *,
        p: RealArray | None = None,
        axis: SupportsIndex = -1,
        temperature: RealLike = 1.0,
        top_k: IntegerLike | None = None,
        top_p: RealLike | None = None,
        min_p: RealLike | None = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Array: ...
    @overload
    def categorical(
        self,
        logits: RealArray | None = None,
        *,
        p: RealArray | None = None,
        axis: SupportsIndex = -1,
        temperature: RealLike = 1.0,
        top_k: IntegerLike | None = None,
        top_p: RealLike | None = None,
        min_p: RealLike | None = None,
        dtype: DTypeLike | None = None,
        out: Out,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Out: ...
    def categorical(
        self,
        logits: RealArray | None = None,
        *,
        p: RealArray | None = None,
        axis: SupportsIndex = -1,
        temperature: RealLike = 1.0,
        top_k: IntegerLike | None = None,
        top_p: RealLike | None = None,
        min_p: RealLike | None = None,
        dtype: DTypeLike | None = None,
        out: OutArray | None = None,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Any:
        """An index from each line along `axis`, with chances softmax(`logits` / `temperature`).

        `p`, weights with any sum, may be given instead of logits. `top_k` keeps the k greatest,
        `top_p` then the fewest of those that hold that share of their chance, and `min_p` those
        with at least that share of the greatest's. Each of the four is a number, or has one for
        each line. Temperature 0 takes the greatest, and -inf is never picked.

        A line with a NaN or nothing to pick raises; with `check` False it gives -1. It takes a
        position for each logit, and gives int64 (the default) or another signed dtype.

        >>> logits = [[0.0, 2.0, 1.0], [5.0, -1.0, 4.9]]
        >>> hashrand.asnumpy(rng.categorical(logits, top_k=[1, 2])).tolist()
        [1, 0]
        """
        options = temperature, top_k, top_p, min_p
        with self._turn() as turn:
            return categorical.categorical(
                turn, logits, p, axis, options, dtype, out, stream, check
            )

    @overload
    def dropout(
        self,
        x: RealArray,
        p: RealScalar = 0.5,
        *,
        out: None = None,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Array: ...
    @overload
    def dropout(
        self,
        x: RealArray,
        p: RealScalar = 0.5,
        *,
        out: Out,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Out: ...
    def dropout(
        self,
        x: RealArray,
        p: RealScalar = 0.5,
        *,
        out: OutArray | None = None,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Any:
        """`x` / (1 - `p`) where `bernoulli(1 - p, x.shape)` would be true, and 0 elsewhere.

        It is one pass, with no mask in memory, and `out` may be `x`. It passes on no gradient.

        >>> hashrand.asnumpy(rng.dropout([1.0, 2.0, 3.0, 4.0], 0.5)).tolist()
        [0.0, 4.0, 6.0, 8.0]
        """
        with self._turn() as turn:
            return maps.dropout(turn, x, p, out, stream, check)

    @overload
    def round_stochastic(
        self,
        x: AnyArray,
        dtype: DTypeLike | None = None,
        *,
        out: None = None,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Array: ...
    @overload
    def round_stochastic(
        self,
        x: AnyArray,
        dtype: DTypeLike | None = None,
        *,
        out: Out,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Out: ...
    def round_stochastic(
        self,
        x: AnyArray,
        dtype: DTypeLike | None = None,
        *,
        out: OutArray | None = None,
        stream: StreamLike | None = None,
        check: bool = True,
    ) -> Any:
        """float32 `x` rounded to bfloat16 or float16, up or down so as to keep its mean.

        Exact values, infinities and NaN stay as they are.

        >>> x = np.full(10**6, 1.0001, np.float32)
        >>> round(float(hashrand.asnumpy(rng.round_stochastic(x, "float16")).mean(dtype=float)), 5)
        1.0001
        """
        with self._turn() as turn:
            return maps.round_stochastic(turn, x, dtype, out, stream, check)
