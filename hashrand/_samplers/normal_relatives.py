"""Student's t, the inverse Gaussian, the von Mises and the truncated normal distributions."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from .._checks import ShapeLike
from .._draw import Drawing
from .._dtypes import FLOATS
from .._parameters import real
from .._request import Continuous, Distribution

STANDARD_T = Continuous("StudentT")
WALD = Continuous("Wald")
VONMISES = Continuous("VonMises")
TRUNCATED_NORMAL = Distribution("TruncatedNormal", FLOATS)


class NormalRelativeSamplers(Drawing):
    def standard_t(
        self,
        df: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Density proportional to (1 + x^2 / df)^(-(df + 1) / 2)."""
        return self._draw(STANDARD_T, (real("df", df),), size, dtype, out, stream, check)

    def wald(
        self,
        mean: ArrayLike,
        scale: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Density sqrt(scale / (2 pi x^3)) exp(-scale (x - mean)^2 / (2 mean^2 x)) for x > 0."""
        parameters = (real("mean", mean), real("scale", scale))
        return self._draw(WALD, parameters, size, dtype, out, stream, check)

    def vonmises(
        self,
        mu: ArrayLike,
        kappa: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Density proportional to exp(kappa cos(x - mu)) on [-pi, pi]."""
        parameters = (real("mu", mu), real("kappa", kappa))
        return self._draw(VONMISES, parameters, size, dtype, out, stream, check)

    def truncated_normal(
        self,
        low: ArrayLike,
        high: ArrayLike,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """`normal(loc, scale)` given that it lies in [low, high].

        The bounds are absolute, not in units of `scale`. Either may be infinite.
        """
        parameters = (real("low", low), real("high", high), real("loc", loc), real("scale", scale))
        return self._draw(TRUNCATED_NORMAL, parameters, size, dtype, out, stream, check)
