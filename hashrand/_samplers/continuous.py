"""The uniform, normal and exponential distributions."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from .._checks import ShapeLike
from .._draw import Drawing
from .._dtypes import FLOATS
from .._parameters import real
from .._request import Distribution

RANDOM = Distribution("Random", FLOATS)
UNIFORM = Distribution("Uniform", FLOATS)
NORMAL = Distribution("Normal", FLOATS)
EXPONENTIAL = Distribution("Exponential", FLOATS)


class ContinuousSamplers(Drawing):
    def random(
        self,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
    ) -> Any:
        """Uniform on [0, 1), evenly spaced at the dtype's full precision."""
        return self._draw(RANDOM, (), size, dtype, out, stream)

    def uniform(
        self,
        low: ArrayLike = 0.0,
        high: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Uniform on [low, high). Rounding never gives `high`, unless no other value is left."""
        parameters = (real("low", low), real("high", high))
        return self._draw(UNIFORM, parameters, size, dtype, out, stream, check)

    def standard_normal(
        self,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
    ) -> Any:
        """Density exp(-x^2 / 2) / sqrt(2 pi)."""
        return self._draw(NORMAL, (0.0, 1.0), size, dtype, out, stream)

    def normal(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Normal with mean `loc` and standard deviation `scale`."""
        parameters = (real("loc", loc), real("scale", scale))
        return self._draw(NORMAL, parameters, size, dtype, out, stream, check)

    def standard_exponential(
        self,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        method: str = "zig",
        out: Any = None,
        stream: Any = None,
    ) -> Any:
        """Density exp(-x) for x > 0. Both of NumPy's `method`s give the same values."""
        if method not in ("zig", "inv"):
            raise ValueError("method must be 'zig' or 'inv'")
        return self._draw(EXPONENTIAL, (1.0,), size, dtype, out, stream)

    def exponential(
        self,
        scale: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Density exp(-x / scale) / scale for x > 0."""
        return self._draw(EXPONENTIAL, (real("scale", scale),), size, dtype, out, stream, check)
