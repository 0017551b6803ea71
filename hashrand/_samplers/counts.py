"""The Poisson, binomial and hypergeometric distributions."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from .._checks import ShapeLike
from .._draw import Drawing
from .._parameters import count, real
from .._request import Discrete

POISSON = Discrete("Poisson")
BINOMIAL = Discrete("Binomial")
HYPERGEOMETRIC = Discrete("Hypergeometric")


class CountSamplers(Drawing):
    def poisson(
        self,
        lam: ArrayLike = 1.0,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """P(k) = lam^k exp(-lam) / k! for k >= 0."""
        return self._draw(POISSON, (real("lam", lam),), size, dtype, out, stream, check)

    def binomial(
        self,
        n: ArrayLike,
        p: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """The successes in `n` trials of chance `p`."""
        parameters = (count("n", n), real("p", p))
        return self._draw(BINOMIAL, parameters, size, dtype, out, stream, check)

    def hypergeometric(
        self,
        ngood: ArrayLike,
        nbad: ArrayLike,
        nsample: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """The good items among `nsample` drawn without replacement from `ngood + nbad`."""
        parameters = (count("ngood", ngood), count("nbad", nbad), count("nsample", nsample))
        return self._draw(HYPERGEOMETRIC, parameters, size, dtype, out, stream, check)
