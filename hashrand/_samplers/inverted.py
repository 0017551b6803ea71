"""Continuous distributions whose value is a function of one word."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from .._checks import ShapeLike
from .._draw import Drawing
from .._parameters import real
from .._request import Continuous

LAPLACE = Continuous("Laplace")
LOGISTIC = Continuous("Logistic")
GUMBEL = Continuous("Gumbel")
STANDARD_CAUCHY = Continuous("StandardCauchy")
RAYLEIGH = Continuous("Rayleigh")
PARETO = Continuous("Pareto")
POWER = Continuous("Power")
WEIBULL = Continuous("Weibull")
TRIANGULAR = Continuous("Triangular")
LOGNORMAL = Continuous("LogNormal")


class InvertedSamplers(Drawing):
    def laplace(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Density exp(-|x - loc| / scale) / (2 scale)."""
        parameters = (real("loc", loc), real("scale", scale))
        return self._draw(LAPLACE, parameters, size, dtype, out, stream, check)

    def logistic(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """P(X <= x) = 1 / (1 + exp(-(x - loc) / scale))."""
        parameters = (real("loc", loc), real("scale", scale))
        return self._draw(LOGISTIC, parameters, size, dtype, out, stream, check)

    def gumbel(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """P(X <= x) = exp(-exp(-(x - loc) / scale))."""
        parameters = (real("loc", loc), real("scale", scale))
        return self._draw(GUMBEL, parameters, size, dtype, out, stream, check)

    def standard_cauchy(
        self,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
    ) -> Any:
        """Density 1 / (pi (1 + x^2))."""
        return self._draw(STANDARD_CAUCHY, (), size, dtype, out, stream)

    def rayleigh(
        self,
        scale: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """P(X > x) = exp(-x^2 / (2 scale^2)) for x > 0."""
        return self._draw(RAYLEIGH, (real("scale", scale),), size, dtype, out, stream, check)

    def pareto(
        self,
        a: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Pareto II, or Lomax: P(X > x) = (1 + x)^-a for x > 0."""
        return self._draw(PARETO, (real("a", a),), size, dtype, out, stream, check)

    def power(
        self,
        a: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """P(X <= x) = x^a on [0, 1]."""
        return self._draw(POWER, (real("a", a),), size, dtype, out, stream, check)

    def weibull(
        self,
        a: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """P(X > x) = exp(-x^a) for x > 0. With a = 0, zeros."""
        return self._draw(WEIBULL, (real("a", a),), size, dtype, out, stream, check)

    def triangular(
        self,
        left: ArrayLike,
        mode: ArrayLike,
        right: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """A density that rises linearly from `left` to `mode` and falls linearly to `right`."""
        parameters = (real("left", left), real("mode", mode), real("right", right))
        return self._draw(TRIANGULAR, parameters, size, dtype, out, stream, check)

    def lognormal(
        self,
        mean: ArrayLike = 0.0,
        sigma: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """The exponential of `normal(mean, sigma)`."""
        parameters = (real("mean", mean), real("sigma", sigma))
        return self._draw(LOGNORMAL, parameters, size, dtype, out, stream, check)
