# Written by tools/make_keyed.py from the methods in _generator/samplers/. Do not edit.
from __future__ import annotations

from numbers import Real

from .._core.checks import brief
from .._core.types import (
    DTypeLike,
    EngineName,
    IntegerArray,
    IntegerLike,
    RealArray,
    RealLike,
    RealScalar,
    ShapeLike,
)
from .base import Tensor
from .drawing import Drawing


# fmt: off
class Samplers(Drawing[Tensor]):
    def random(self, key: Tensor, size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Uniform on [0, 1), evenly spaced at the dtype's full precision."""
        return self._draw("random", key, size, dtype, engine)

    def uniform(self, key: Tensor, low: RealLike = 0.0, high: RealLike = 1.0,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Uniform on [low, high)."""
        return self._draw("uniform", key, size, dtype, engine, low, high)

    def standard_normal(self, key: Tensor, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Normal with mean 0 and variance 1: density exp(-x^2 / 2) / sqrt(2 pi)."""
        return self._draw("normal", key, size, dtype, engine, 0.0, 1.0)

    def normal(self, key: Tensor, loc: RealLike = 0.0, scale: RealLike = 1.0,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Normal with mean `loc` and standard deviation `scale`."""
        return self._draw("normal", key, size, dtype, engine, loc, scale)

    def standard_exponential(self, key: Tensor, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Exponential with mean 1: density exp(-x) for x > 0."""
        return self._draw("exponential", key, size, dtype, engine, 1.0)

    def exponential(self, key: Tensor, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Exponential with mean `scale`: density exp(-x / scale) / scale for x > 0."""
        return self._draw("exponential", key, size, dtype, engine, scale)

    def poisson(self, key: Tensor, lam: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Poisson with mean `lam`: P(k) = lam^k exp(-lam) / k! for k >= 0."""
        return self._draw("poisson", key, size, dtype, engine, lam)

    def binomial(self, key: Tensor, n: IntegerLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """The successes in `n` independent trials of chance `p`."""
        return self._draw("binomial", key, size, dtype, engine, n, p)

    def hypergeometric(self, key: Tensor, ngood: IntegerLike, nbad: IntegerLike,
        nsample: IntegerLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """The good items among `nsample` drawn without replacement from `ngood + nbad`."""
        return self._draw("hypergeometric", key, size, dtype, engine, ngood, nbad, nsample)

    def standard_gamma(self, key: Tensor, shape: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Gamma with scale 1: density x^(shape - 1) exp(-x) / Gamma(shape) for x > 0."""
        return self._draw("gamma", key, size, dtype, engine, shape, 1.0)

    def gamma(self, key: Tensor, shape: RealLike, scale: RealLike = 1.0,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Gamma: density proportional to x^(shape - 1) exp(-x / scale) for x > 0."""
        return self._draw("gamma", key, size, dtype, engine, shape, scale)

    def chisquare(self, key: Tensor, df: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Chi-square with `df` degrees of freedom: gamma with shape df / 2 and scale 2."""
        return self._draw("chisquare", key, size, dtype, engine, df)

    def beta(self, key: Tensor, a: RealLike, b: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Beta: density x^(a - 1) (1 - x)^(b - 1) / B(a, b) on [0, 1]."""
        return self._draw("beta", key, size, dtype, engine, a, b)

    def f(self, key: Tensor, dfnum: RealLike, dfden: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Fisher's F: the ratio of two chi-square variates, each over its degrees of freedom."""
        return self._draw("f", key, size, dtype, engine, dfnum, dfden)

    def bits(self, key: Tensor, size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """The engine's raw words, in which every bit is a fair coin."""
        return self._draw("bits", key, size, dtype, engine)

    def integers(self, key: Tensor, low: IntegerLike, high: IntegerLike | None = None,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, endpoint: bool = False, *,
        engine: EngineName = "philox") -> Tensor:
        """Exactly uniform integers in [low, high), or in [low, high] with `endpoint`."""
        if high is None:
            low, high = (0, low)
        return self._draw("integers", key, size, dtype, engine, low, high, endpoint)

    def laplace(self, key: Tensor, loc: RealLike = 0.0, scale: RealLike = 1.0,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Laplace: density exp(-|x - loc| / scale) / (2 scale)."""
        return self._draw("laplace", key, size, dtype, engine, loc, scale)

    def logistic(self, key: Tensor, loc: RealLike = 0.0, scale: RealLike = 1.0,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Logistic: P(X <= x) = 1 / (1 + exp(-(x - loc) / scale))."""
        return self._draw("logistic", key, size, dtype, engine, loc, scale)

    def gumbel(self, key: Tensor, loc: RealLike = 0.0, scale: RealLike = 1.0,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Gumbel, the law of maxima: P(X <= x) = exp(-exp(-(x - loc) / scale))."""
        return self._draw("gumbel", key, size, dtype, engine, loc, scale)

    def standard_cauchy(self, key: Tensor, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Cauchy with median 0 and quartiles -1 and 1: density 1 / (pi (1 + x^2))."""
        return self._draw("standard_cauchy", key, size, dtype, engine)

    def rayleigh(self, key: Tensor, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Rayleigh with mode `scale`: P(X > x) = exp(-x^2 / (2 scale^2)) for x > 0."""
        return self._draw("rayleigh", key, size, dtype, engine, scale)

    def pareto(self, key: Tensor, a: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Pareto II, or Lomax: P(X > x) = (1 + x)^-a for x > 0."""
        return self._draw("pareto", key, size, dtype, engine, a)

    def power(self, key: Tensor, a: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """The power law on [0, 1]: P(X <= x) = x^a."""
        return self._draw("power", key, size, dtype, engine, a)

    def weibull(self, key: Tensor, a: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Weibull with scale 1: P(X > x) = exp(-x^a) for x > 0."""
        return self._draw("weibull", key, size, dtype, engine, a)

    def triangular(self, key: Tensor, left: RealLike, mode: RealLike, right: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """A density that rises linearly from `left` to `mode` and falls linearly to `right`."""
        return self._draw("triangular", key, size, dtype, engine, left, mode, right)

    def lognormal(self, key: Tensor, mean: RealLike = 0.0, sigma: RealLike = 1.0,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Log-normal: the exponential of `normal(mean, sigma)`."""
        return self._draw("lognormal", key, size, dtype, engine, mean, sigma)

    def negative_binomial(self, key: Tensor, n: RealLike, p: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """The failures before success number `n`, in independent trials of chance `p`."""
        return self._draw("negative_binomial", key, size, dtype, engine, n, p)

    def noncentral_chisquare(self, key: Tensor, df: RealLike, nonc: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """The sum of `df` squared normals of variance 1, whose squared means add up to `nonc`."""
        return self._draw("noncentral_chisquare", key, size, dtype, engine, df, nonc)

    def noncentral_f(self, key: Tensor, dfnum: RealLike, dfden: RealLike, nonc: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """As `f`, with `noncentral_chisquare(dfnum, nonc)` in the numerator."""
        return self._draw("noncentral_f", key, size, dtype, engine, dfnum, dfden, nonc)

    def standard_t(self, key: Tensor, df: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Student's t: density proportional to (1 + x^2 / df)^(-(df + 1) / 2)."""
        return self._draw("standard_t", key, size, dtype, engine, df)

    def wald(self, key: Tensor, mean: RealLike, scale: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Inverse Gaussian, with mean `mean` and variance mean^3 / scale."""
        return self._draw("wald", key, size, dtype, engine, mean, scale)

    def vonmises(self, key: Tensor, mu: RealLike, kappa: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Von Mises angles: density proportional to exp(kappa cos(x - mu)) on [-pi, pi]."""
        return self._draw("vonmises", key, size, dtype, engine, mu, kappa)

    def truncated_normal(self, key: Tensor, low: RealLike, high: RealLike, loc: RealLike = 0.0,
        scale: RealLike = 1.0, size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """`normal(loc, scale)` given that it lies in [low, high]."""
        return self._draw("truncated_normal", key, size, dtype, engine, low, high, loc, scale)

    def dirichlet(self, key: Tensor, alpha: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Rows that sum to 1, with density proportional to the product of x[j]^(alpha[j] - 1)."""
        return self._draw("dirichlet", key, size, dtype, engine, alpha)

    def multinomial(self, key: Tensor, n: IntegerLike, pvals: RealArray,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Rows that count how often each outcome occurs in `n` independent trials."""
        return self._draw("multinomial", key, size, dtype, engine, n, pvals)

    def multivariate_hypergeometric(self, key: Tensor, colors: IntegerArray, nsample: IntegerLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, *,
        engine: EngineName = "philox") -> Tensor:
        """Rows that count the items of each colour among `nsample` drawn without replacement."""
        return self._draw("multivariate_hypergeometric", key, size, dtype, engine, colors, nsample)

    def multivariate_normal(self, key: Tensor, mean: RealArray, cov: RealArray,
        size: ShapeLike | None = None, tol: RealScalar = 1e-08, *, dtype: DTypeLike | None = None,
        pivot: bool = True, engine: EngineName = "philox") -> Tensor:
        """Normal rows with mean `mean` and covariance matrix `cov`."""
        if not isinstance(tol, Real):
            raise TypeError(f"tol must be a number, not {brief(tol)}")
        if not 0 <= tol <= 1e+300:
            raise ValueError(f"tol must be non-negative and finite, not {brief(tol)}")
        return self._draw(
            "multivariate_normal", key, size, dtype, engine, mean, cov, float(tol), False, False,
            pivot
        )

    def bernoulli(self, key: Tensor, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """True with chance `p`, which is in [0, 1]."""
        return self._draw("bernoulli", key, size, dtype, engine, p)

    def geometric(self, key: Tensor, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """The trials up to and including the first success: P(k) = (1 - p)^(k - 1) p."""
        return self._draw("geometric", key, size, dtype, engine, p)

    def logseries(self, key: Tensor, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Logarithmic: P(k) = -p^k / (k log(1 - p)) for k >= 1."""
        return self._draw("logseries", key, size, dtype, engine, p)

    def zipf(self, key: Tensor, a: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, *, engine: EngineName = "philox") -> Tensor:
        """Zipf: P(k) proportional to k^-a for 1 <= k < 2**63."""
        return self._draw("zipf", key, size, dtype, engine, a)
