"""The table of laws: for each method, its parameters, its dtypes and its C++ sampler."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, NamedTuple

from .. import _native
from .._native import Law
from . import dtypes
from .dtypes import BOOL, FLOAT32, FLOAT64, FLOATS, INT32, INT64, UINT32, UINT64, DType

# native/ops/law.h says what they mean.
_enumeration: Any = IntEnum
_Takes = _enumeration("_Takes", _native.PARAMETER_KINDS, start=0)
_Rule = _enumeration("_Rule", _native.RULES, start=0)
_REAL, _COUNT, _FLAG = _Takes.real, _Takes.count, _Takes.flag

# The first dtype is the default.
_Samplers = dict[DType, str | None]


class Outline(NamedTuple):
    """A law as plain data, which a framework's tracer can read."""

    takes: tuple[tuple[str, str], ...]  # each parameter's name and kind
    samplers: dict[str, str | None]  # by the name of the dtype
    has_rows: bool


OUTLINES: dict[Law, Outline] = {}


def _law(samplers: _Samplers, rule: int = _Rule.plain, size: str = "size", /, **takes: int) -> Law:
    by_storage = tuple((dtype.storage, sampler) for dtype, sampler in samplers.items())
    law = _native.new_law(rule, size, tuple(takes.items()), by_storage)
    kinds = {name: _native.PARAMETER_KINDS[kind] for name, kind in takes.items()}
    by_name = {dtype.name: sampler for dtype, sampler in samplers.items()}
    has_rows = any(kind.endswith("along_row") for kind in kinds.values())
    OUTLINES[law] = Outline(tuple(kinds.items()), by_name, has_rows)
    return law


def _reals(template: str, types: tuple[DType, ...] = (FLOAT64, FLOAT32)) -> _Samplers:
    return {dtype: f"{template}<{dtype.cpp}>" for dtype in types}


def _counts(sampler: str, types: tuple[DType, ...] = dtypes.INTEGERS) -> _Samplers:
    return dict.fromkeys(types, sampler)


_WORDS: _Samplers = {UINT32: "Bits32", UINT64: "Bits64", INT32: "Bits32", INT64: "Bits64"}
_SINGLE_FIRST = (FLOAT32, FLOAT64, *FLOATS[2:])

RAND = _law(_reals("Random", _SINGLE_FIRST) | _WORDS, _Rule.plain, "shape")
RANDN = _law(_reals("Normal", _SINGLE_FIRST), _Rule.plain, "shape", loc=_REAL, scale=_REAL)
ORDER = _law(dict.fromkeys((INT64, INT32, UINT32, UINT64)), _Rule.order, x=_COUNT)

BITS = _law(_WORDS)
INTEGERS = _law(
    _counts("Integers", (*dtypes.INTEGERS, BOOL)),
    _Rule.integers,
    low=_Takes.bound,
    high=_Takes.bound,
    endpoint=_FLAG,
)

RANDOM = _law(_reals("Random", FLOATS))
UNIFORM = _law(_reals("Uniform", FLOATS), low=_REAL, high=_REAL)
NORMAL = _law(_reals("Normal", FLOATS), loc=_REAL, scale=_REAL)
EXPONENTIAL = _law(_reals("Exponential", FLOATS), scale=_REAL)

GAMMA = _law(_reals("Gamma"), shape=_REAL, scale=_REAL)
CHISQUARE = _law(_reals("ChiSquare"), df=_REAL)
BETA = _law(_reals("Beta"), a=_REAL, b=_REAL)
F = _law(_reals("FisherF"), dfnum=_REAL, dfden=_REAL)

POISSON = _law(_counts("Poisson"), lam=_REAL)
BINOMIAL = _law(_counts("Binomial"), n=_COUNT, p=_REAL)
HYPERGEOMETRIC = _law(_counts("Hypergeometric"), ngood=_COUNT, nbad=_COUNT, nsample=_COUNT)

NEGATIVE_BINOMIAL = _law(_counts("NegativeBinomial"), n=_REAL, p=_REAL)
NONCENTRAL_CHISQUARE = _law(_reals("NoncentralChiSquare"), df=_REAL, nonc=_REAL)
NONCENTRAL_F = _law(_reals("NoncentralF"), dfnum=_REAL, dfden=_REAL, nonc=_REAL)

LAPLACE = _law(_reals("Laplace"), loc=_REAL, scale=_REAL)
LOGISTIC = _law(_reals("Logistic"), loc=_REAL, scale=_REAL)
GUMBEL = _law(_reals("Gumbel"), loc=_REAL, scale=_REAL)
STANDARD_CAUCHY = _law(_reals("StandardCauchy"))
RAYLEIGH = _law(_reals("Rayleigh"), scale=_REAL)
PARETO = _law(_reals("Pareto"), a=_REAL)
POWER = _law(_reals("Power"), a=_REAL)
WEIBULL = _law(_reals("Weibull"), a=_REAL)
TRIANGULAR = _law(_reals("Triangular"), left=_REAL, mode=_REAL, right=_REAL)
LOGNORMAL = _law(_reals("LogNormal"), mean=_REAL, sigma=_REAL)

STANDARD_T = _law(_reals("StudentT"), df=_REAL)
WALD = _law(_reals("Wald"), mean=_REAL, scale=_REAL)
VONMISES = _law(_reals("VonMises"), mu=_REAL, kappa=_REAL)
TRUNCATED_NORMAL = _law(
    _reals("TruncatedNormal", FLOATS), low=_REAL, high=_REAL, loc=_REAL, scale=_REAL
)

BERNOULLI = _law(_counts("Bernoulli", (BOOL, *dtypes.INTEGERS)), p=_REAL)
GEOMETRIC = _law(_counts("Geometric"), p=_REAL)
LOGSERIES = _law(_counts("LogSeries"), p=_REAL)
ZIPF = _law(_counts("Zipf"), a=_REAL)

DIRICHLET = _law(_reals("Dirichlet"), alpha=_Takes.reals_along_row)
MULTINOMIAL = _law(
    _counts("Multinomial"), _Rule.multinomial, n=_Takes.count_per_row, pvals=_Takes.reals_along_row
)
MULTIVARIATE_HYPERGEOMETRIC = _law(
    _counts("MultivariateHypergeometric"),
    colors=_Takes.counts_along_row,
    nsample=_Takes.count_per_row,
)
MULTIVARIATE_NORMAL = _law(
    _reals("MultivariateNormal"),
    _Rule.multivariate_normal,
    mean=_Takes.reals_along_row,
    cov=_Takes.covariance,
    tol=_REAL,
    validates=_FLAG,
    raises=_FLAG,
    pivot=_FLAG,
)

# Compiled programs hold these names.
BY_NAME = {name.lower(): law for name, law in dict(globals()).items() if isinstance(law, Law)}
