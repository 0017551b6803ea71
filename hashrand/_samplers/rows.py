"""The multivariate distributions. The result's shape is `size` and one more axis."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from .. import _covariance
from .._checks import ShapeLike, brief
from .._parameters import Parameter, count, real
from .._request import Continuous, Discrete
from .._rows import RowDrawing
from .._views import View

DIRICHLET = Continuous("Dirichlet")
MULTINOMIAL = Discrete("Multinomial")
MULTIVARIATE_HYPERGEOMETRIC = Discrete("MultivariateHypergeometric")
MULTIVARIATE_NORMAL = Continuous("MultivariateNormal")


class RowSamplers(RowDrawing):
    def dirichlet(
        self,
        alpha: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Rows that sum to 1, with density proportional to the product of x[j]^(alpha[j] - 1)."""
        alphas = _vector("alpha", real("alpha", alpha))
        length = alphas.shape[-1]
        return self._draw_rows(DIRICHLET, (alphas,), length, size, dtype, out, stream, check)

    def multinomial(
        self,
        n: ArrayLike,
        pvals: ArrayLike,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """How often each outcome occurs in `n` trials. The last has whatever chance is left."""
        chances = _vector("pvals", real("pvals", pvals))
        slack = {2: 1e-2, 4: 1e-5}.get(chances.dtype.itemsize, 1e-12)
        parameters, length = (_per_row(count("n", n)), chances, slack), chances.shape[-1]
        return self._draw_rows(MULTINOMIAL, parameters, length, size, dtype, out, stream, check)

    def multivariate_hypergeometric(
        self,
        colors: ArrayLike,
        nsample: ArrayLike,
        size: ShapeLike | None = None,
        method: str = "marginals",
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """The items of each colour among `nsample` drawn without replacement.

        Both of NumPy's `method`s give the same values.
        """
        _one_of("method", method, "marginals", "count")
        items = _vector("colors", count("colors", colors))
        parameters, length = (items, _per_row(count("nsample", nsample))), items.shape[-1]
        return self._draw_rows(
            MULTIVARIATE_HYPERGEOMETRIC, parameters, length, size, dtype, out, stream, check
        )

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: ShapeLike | None = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Normal rows with this mean and covariance matrix, which may be singular.

        `check_valid` ("warn", "raise" or "ignore") says what follows if `cov` is not symmetric and
        positive semidefinite to within `tol`. All of NumPy's `method`s give the same values.
        """
        _one_of("method", method, "svd", "eigh", "cholesky")
        _one_of("check_valid", check_valid, "warn", "raise", "ignore")
        if not isinstance(tol, Real):
            raise TypeError(f"tol must be a number, not {brief(tol)}")
        if not 0 <= tol <= 1e300:
            raise ValueError(f"tol must be non-negative and finite, not {brief(tol)}")
        means, matrix = _vector("mean", real("mean", mean)), real("cov", cov)
        length = means.shape[-1]
        if not isinstance(matrix, View) or matrix.shape != (length, length):
            raise ValueError(f"cov must have shape {(length, length)}, to match mean")
        if length > _covariance.MAX_SIZE:
            raise ValueError(f"mean must be at most {_covariance.MAX_SIZE} long")
        derive = partial(_covariance.factor, matrix, float(tol), check_valid if check else "ignore")
        return self._draw_rows(
            MULTIVARIATE_NORMAL, (means,), length, size, dtype, out, stream, check, (matrix, derive)
        )


def _vector(name: str, parameter: Parameter) -> View:
    if not isinstance(parameter, View) or parameter.shape[-1:] in ((), (0,)):
        raise ValueError(f"{name} must be an array whose last axis is not empty")
    return parameter


def _per_row(parameter: Parameter) -> Parameter:
    """With a last axis, along which it does not change."""
    if not isinstance(parameter, View):
        return parameter
    shape, strides = (*parameter.shape, 1), (*parameter.strides, 0)
    return replace(parameter, owner=(parameter.owner,), shape=shape, strides=strides)


def _one_of(name: str, value: Any, *choices: str) -> None:
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {brief(value)}")
