"""The Bernoulli, geometric, logarithmic and Zipf distributions."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from .._checks import ShapeLike
from .._draw import Drawing
from .._dtypes import BOOL, INTEGERS
from .._parameters import real
from .._request import Discrete, Distribution

BERNOULLI = Distribution("Bernoulli", (BOOL, *INTEGERS))
GEOMETRIC = Discrete("Geometric")
LOGSERIES = Discrete("LogSeries")
ZIPF = Discrete("Zipf")


class TrialSamplers(Drawing):
    def bernoulli(
        self,
        p: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """True with chance `p`. The dtype is bool, or any integer type."""
        return self._draw(BERNOULLI, (real("p", p),), size, dtype, out, stream, check)

    def geometric(
        self,
        p: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """The trials up to and including the first success: P(k) = (1 - p)^(k - 1) p."""
        return self._draw(GEOMETRIC, (real("p", p),), size, dtype, out, stream, check)

    def logseries(
        self,
        p: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """P(k) = -p^k / (k log(1 - p)) for k >= 1."""
        return self._draw(LOGSERIES, (real("p", p),), size, dtype, out, stream, check)

    def zipf(
        self,
        a: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """P(k) proportional to k^-a for 1 <= k < 2**63."""
        return self._draw(ZIPF, (real("a", a),), size, dtype, out, stream, check)
