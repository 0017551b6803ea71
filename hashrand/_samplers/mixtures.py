"""Distributions in which one variate sets the parameter of another."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from .._checks import ShapeLike
from .._draw import Drawing
from .._parameters import real
from .._request import Continuous, Discrete

NEGATIVE_BINOMIAL = Discrete("NegativeBinomial")
NONCENTRAL_CHISQUARE = Continuous("NoncentralChiSquare")
NONCENTRAL_F = Continuous("NoncentralF")


class MixtureSamplers(Drawing):
    def negative_binomial(
        self,
        n: ArrayLike,
        p: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """The failures before success number `n`, which need not be whole, at chance `p`."""
        parameters = (real("n", n), real("p", p))
        return self._draw(NEGATIVE_BINOMIAL, parameters, size, dtype, out, stream, check)

    def noncentral_chisquare(
        self,
        df: ArrayLike,
        nonc: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """The sum of `df` squared unit normals whose squared means add up to `nonc`."""
        parameters = (real("df", df), real("nonc", nonc))
        return self._draw(NONCENTRAL_CHISQUARE, parameters, size, dtype, out, stream, check)

    def noncentral_f(
        self,
        dfnum: ArrayLike,
        dfden: ArrayLike,
        nonc: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """As `f`, with a noncentral chi-square variate in the numerator."""
        parameters = (real("dfnum", dfnum), real("dfden", dfden), real("nonc", nonc))
        return self._draw(NONCENTRAL_F, parameters, size, dtype, out, stream, check)
