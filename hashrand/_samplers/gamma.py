"""The gamma distribution and those made of gamma variates."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from .._checks import ShapeLike
from .._draw import Drawing
from .._parameters import real
from .._request import Continuous

GAMMA = Continuous("Gamma")
CHISQUARE = Continuous("ChiSquare")
BETA = Continuous("Beta")
F = Continuous("FisherF")


class GammaSamplers(Drawing):
    def standard_gamma(
        self,
        shape: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Density x^(shape - 1) exp(-x) / Gamma(shape) for x > 0."""
        parameters = (real("shape", shape), 1.0)
        return self._draw(GAMMA, parameters, size, dtype, out, stream, check)

    def gamma(
        self,
        shape: ArrayLike,
        scale: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """`scale` times a `standard_gamma` variate."""
        parameters = (real("shape", shape), real("scale", scale))
        return self._draw(GAMMA, parameters, size, dtype, out, stream, check)

    def chisquare(
        self,
        df: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Gamma with shape df / 2 and scale 2."""
        return self._draw(CHISQUARE, (real("df", df),), size, dtype, out, stream, check)

    def beta(
        self,
        a: ArrayLike,
        b: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Density x^(a - 1) (1 - x)^(b - 1) / B(a, b) on [0, 1]."""
        parameters = (real("a", a), real("b", b))
        return self._draw(BETA, parameters, size, dtype, out, stream, check)

    def f(
        self,
        dfnum: ArrayLike,
        dfden: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """The ratio of two chi-square variates, each divided by its degrees of freedom."""
        parameters = (real("dfnum", dfnum), real("dfden", dfden))
        return self._draw(F, parameters, size, dtype, out, stream, check)
