# Written by tools/make_keyed.py from the methods in _generator/samplers/. Do not edit.
from __future__ import annotations

from typing import Any

from .._core.types import DTypeLike, EngineName, IntegerScalar, RealScalar
from ._keys import Key
from ._values import compilable, value

# fmt: off
__all__ = [
    "bernoulli",
    "beta",
    "binomial",
    "bits",
    "chisquare",
    "exponential",
    "f",
    "gamma",
    "geometric",
    "gumbel",
    "hypergeometric",
    "integers",
    "laplace",
    "logistic",
    "lognormal",
    "logseries",
    "negative_binomial",
    "noncentral_chisquare",
    "noncentral_f",
    "normal",
    "pareto",
    "poisson",
    "power",
    "random",
    "rayleigh",
    "standard_cauchy",
    "standard_exponential",
    "standard_gamma",
    "standard_normal",
    "standard_t",
    "triangular",
    "truncated_normal",
    "uniform",
    "vonmises",
    "wald",
    "weibull",
    "zipf",
]

@compilable
def random(key: Key, i: int, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Uniform on [0, 1), evenly spaced at the dtype's full precision."""
    return value("random", key, i, dtype, engine, ())

@compilable
def uniform(key: Key, i: int, low: RealScalar = 0.0, high: RealScalar = 1.0,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """Uniform on [low, high)."""
    return value("uniform", key, i, dtype, engine, (low, high))

@compilable
def standard_normal(key: Key, i: int, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Normal with mean 0 and variance 1: density exp(-x^2 / 2) / sqrt(2 pi)."""
    return value("normal", key, i, dtype, engine, (0.0, 1.0))

@compilable
def normal(key: Key, i: int, loc: RealScalar = 0.0, scale: RealScalar = 1.0,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """Normal with mean `loc` and standard deviation `scale`."""
    return value("normal", key, i, dtype, engine, (loc, scale))

@compilable
def standard_exponential(key: Key, i: int, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Exponential with mean 1: density exp(-x) for x > 0."""
    return value("exponential", key, i, dtype, engine, (1.0,))

@compilable
def exponential(key: Key, i: int, scale: RealScalar = 1.0, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Exponential with mean `scale`: density exp(-x / scale) / scale for x > 0."""
    return value("exponential", key, i, dtype, engine, (scale,))

@compilable
def poisson(key: Key, i: int, lam: RealScalar = 1.0, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Poisson with mean `lam`: P(k) = lam^k exp(-lam) / k! for k >= 0."""
    return value("poisson", key, i, dtype, engine, (lam,))

@compilable
def binomial(key: Key, i: int, n: IntegerScalar, p: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """The successes in `n` independent trials of chance `p`."""
    return value("binomial", key, i, dtype, engine, (n, p))

@compilable
def hypergeometric(key: Key, i: int, ngood: IntegerScalar, nbad: IntegerScalar,
    nsample: IntegerScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """The good items among `nsample` drawn without replacement from `ngood + nbad`."""
    return value("hypergeometric", key, i, dtype, engine, (ngood, nbad, nsample))

@compilable
def standard_gamma(key: Key, i: int, shape: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Gamma with scale 1: density x^(shape - 1) exp(-x) / Gamma(shape) for x > 0."""
    return value("gamma", key, i, dtype, engine, (shape, 1.0))

@compilable
def gamma(key: Key, i: int, shape: RealScalar, scale: RealScalar = 1.0,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """Gamma: density proportional to x^(shape - 1) exp(-x / scale) for x > 0."""
    return value("gamma", key, i, dtype, engine, (shape, scale))

@compilable
def chisquare(key: Key, i: int, df: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Chi-square with `df` degrees of freedom: gamma with shape df / 2 and scale 2."""
    return value("chisquare", key, i, dtype, engine, (df,))

@compilable
def beta(key: Key, i: int, a: RealScalar, b: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Beta: density x^(a - 1) (1 - x)^(b - 1) / B(a, b) on [0, 1]."""
    return value("beta", key, i, dtype, engine, (a, b))

@compilable
def f(key: Key, i: int, dfnum: RealScalar, dfden: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Fisher's F: the ratio of two chi-square variates, each over its degrees of freedom."""
    return value("f", key, i, dtype, engine, (dfnum, dfden))

@compilable
def bits(key: Key, i: int, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """The engine's raw words, in which every bit is a fair coin."""
    return value("bits", key, i, dtype, engine, ())

@compilable
def integers(key: Key, i: int, low: IntegerScalar, high: IntegerScalar | None = None,
    dtype: DTypeLike | None = None, endpoint: bool = False,
    engine: EngineName = "philox") -> Any:
    """Exactly uniform integers in [low, high), or in [low, high] with `endpoint`."""
    return value("integers", key, i, dtype, engine, (low, high, endpoint))

@compilable
def laplace(key: Key, i: int, loc: RealScalar = 0.0, scale: RealScalar = 1.0,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """Laplace: density exp(-|x - loc| / scale) / (2 scale)."""
    return value("laplace", key, i, dtype, engine, (loc, scale))

@compilable
def logistic(key: Key, i: int, loc: RealScalar = 0.0, scale: RealScalar = 1.0,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """Logistic: P(X <= x) = 1 / (1 + exp(-(x - loc) / scale))."""
    return value("logistic", key, i, dtype, engine, (loc, scale))

@compilable
def gumbel(key: Key, i: int, loc: RealScalar = 0.0, scale: RealScalar = 1.0,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """Gumbel, the law of maxima: P(X <= x) = exp(-exp(-(x - loc) / scale))."""
    return value("gumbel", key, i, dtype, engine, (loc, scale))

@compilable
def standard_cauchy(key: Key, i: int, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Cauchy with median 0 and quartiles -1 and 1: density 1 / (pi (1 + x^2))."""
    return value("standard_cauchy", key, i, dtype, engine, ())

@compilable
def rayleigh(key: Key, i: int, scale: RealScalar = 1.0, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Rayleigh with mode `scale`: P(X > x) = exp(-x^2 / (2 scale^2)) for x > 0."""
    return value("rayleigh", key, i, dtype, engine, (scale,))

@compilable
def pareto(key: Key, i: int, a: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Pareto II, or Lomax: P(X > x) = (1 + x)^-a for x > 0."""
    return value("pareto", key, i, dtype, engine, (a,))

@compilable
def power(key: Key, i: int, a: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """The power law on [0, 1]: P(X <= x) = x^a."""
    return value("power", key, i, dtype, engine, (a,))

@compilable
def weibull(key: Key, i: int, a: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Weibull with scale 1: P(X > x) = exp(-x^a) for x > 0."""
    return value("weibull", key, i, dtype, engine, (a,))

@compilable
def triangular(key: Key, i: int, left: RealScalar, mode: RealScalar, right: RealScalar,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """A density that rises linearly from `left` to `mode` and falls linearly to `right`."""
    return value("triangular", key, i, dtype, engine, (left, mode, right))

@compilable
def lognormal(key: Key, i: int, mean: RealScalar = 0.0, sigma: RealScalar = 1.0,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """Log-normal: the exponential of `normal(mean, sigma)`."""
    return value("lognormal", key, i, dtype, engine, (mean, sigma))

@compilable
def negative_binomial(key: Key, i: int, n: RealScalar, p: RealScalar,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """The failures before success number `n`, in independent trials of chance `p`."""
    return value("negative_binomial", key, i, dtype, engine, (n, p))

@compilable
def noncentral_chisquare(key: Key, i: int, df: RealScalar, nonc: RealScalar,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """The sum of `df` squared normals of variance 1, whose squared means add up to `nonc`."""
    return value("noncentral_chisquare", key, i, dtype, engine, (df, nonc))

@compilable
def noncentral_f(key: Key, i: int, dfnum: RealScalar, dfden: RealScalar, nonc: RealScalar,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """As `f`, with `noncentral_chisquare(dfnum, nonc)` in the numerator."""
    return value("noncentral_f", key, i, dtype, engine, (dfnum, dfden, nonc))

@compilable
def standard_t(key: Key, i: int, df: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Student's t: density proportional to (1 + x^2 / df)^(-(df + 1) / 2)."""
    return value("standard_t", key, i, dtype, engine, (df,))

@compilable
def wald(key: Key, i: int, mean: RealScalar, scale: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Inverse Gaussian, with mean `mean` and variance mean^3 / scale."""
    return value("wald", key, i, dtype, engine, (mean, scale))

@compilable
def vonmises(key: Key, i: int, mu: RealScalar, kappa: RealScalar,
    dtype: DTypeLike | None = None, engine: EngineName = "philox") -> Any:
    """Von Mises angles: density proportional to exp(kappa cos(x - mu)) on [-pi, pi]."""
    return value("vonmises", key, i, dtype, engine, (mu, kappa))

@compilable
def truncated_normal(key: Key, i: int, low: RealScalar, high: RealScalar, loc: RealScalar = 0.0,
    scale: RealScalar = 1.0, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """`normal(loc, scale)` given that it lies in [low, high]."""
    return value("truncated_normal", key, i, dtype, engine, (low, high, loc, scale))

@compilable
def bernoulli(key: Key, i: int, p: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """True with chance `p`, which is in [0, 1]."""
    return value("bernoulli", key, i, dtype, engine, (p,))

@compilable
def geometric(key: Key, i: int, p: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """The trials up to and including the first success: P(k) = (1 - p)^(k - 1) p."""
    return value("geometric", key, i, dtype, engine, (p,))

@compilable
def logseries(key: Key, i: int, p: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Logarithmic: P(k) = -p^k / (k log(1 - p)) for k >= 1."""
    return value("logseries", key, i, dtype, engine, (p,))

@compilable
def zipf(key: Key, i: int, a: RealScalar, dtype: DTypeLike | None = None,
    engine: EngineName = "philox") -> Any:
    """Zipf: P(k) proportional to k^-a for 1 <= k < 2**63."""
    return value("zipf", key, i, dtype, engine, (a,))
