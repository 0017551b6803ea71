# Written by tools/make_stubs.py from the methods in samplers/. Do not edit.
# A scalar is also a valid array parameter, so overloads overlap: the first that fits is meant.
# mypy: disable-error-code="overload-overlap"
# pyright: reportOverlappingOverload=false, reportInvalidTypeVarUse=false

from typing import overload

from .._core.types import (
    Array,
    CheckValid,
    DTypeLike,
    ExponentialMethod,
    FactorMethod,
    HypergeometricMethod,
    IntegerArray,
    IntegerLike,
    IntegerScalar,
    Out,
    RealArray,
    RealLike,
    RealScalar,
    ShapeLike,
    StreamLike,
)
from .._lazy.array import LazyArray
from .samplers.base import Drawing

# fmt: off
class Samplers(Drawing):
    @overload
    def random(self, size: None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None) -> float:
        """Uniform on [0, 1), evenly spaced at the dtype's full precision.

        Gives float64 (the default), float32, float16 or bfloat16.

        >>> hashrand.asnumpy(rng.random(size=3)).round(3).tolist()
        [0.594, 0.785, 0.354]
        """
    @overload
    def random(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None) -> Array: ...
    @overload
    def random(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None) -> Out: ...

    @overload
    def uniform(self, low: RealScalar = 0.0, high: RealScalar = 1.0, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Uniform on [low, high).

        `low` is at most `high`, and both are finite in the dtype. Their difference is finite too,
        in float32 for the 16-bit dtypes. Rounding never gives `high`, unless no other value is
        left.

        Gives float64 (the default), float32, float16 or bfloat16.

        >>> hashrand.asnumpy(rng.uniform(-1, 1, size=3)).round(3).tolist()
        [0.188, 0.57, -0.292]
        """
    @overload
    def uniform(self, low: RealLike = 0.0, high: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def uniform(self, low: RealLike = 0.0, high: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def standard_normal(self, size: None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None) -> float:
        """Normal with mean 0 and variance 1: density exp(-x^2 / 2) / sqrt(2 pi).

        Gives float64 (the default), float32, float16 or bfloat16.

        >>> hashrand.asnumpy(rng.standard_normal(size=3)).round(3).tolist()
        [1.729, 1.335, 0.757]
        """
    @overload
    def standard_normal(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None) -> Array: ...
    @overload
    def standard_normal(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None) -> Out: ...

    @overload
    def normal(self, loc: RealScalar = 0.0, scale: RealScalar = 1.0, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Normal with mean `loc` and standard deviation `scale`.

        `loc` is any number and `scale` is at least 0, both finite in the dtype.

        Gives float64 (the default), float32, float16 or bfloat16.

        >>> hashrand.asnumpy(rng.normal([0, 10, 100], 2)).round(3).tolist()
        [3.458, 12.67, 101.514]
        """
    @overload
    def normal(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def normal(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def standard_exponential(self, size: None = None, dtype: DTypeLike | None = None,
        method: ExponentialMethod = "zig", out: None = None,
        stream: StreamLike | None = None) -> float:
        """Exponential with mean 1: density exp(-x) for x > 0.

        `method` is "zig" or "inv", for code written for NumPy; the values are the same.

        Gives float64 (the default), float32, float16 or bfloat16. float32 has no value below
        2**-25, so a race `argmax(p / e)` should use float64, or `gumbel`.

        >>> hashrand.asnumpy(rng.standard_exponential(size=3)).round(3).tolist()
        [0.521, 0.242, 1.039]
        """
    @overload
    def standard_exponential(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        method: ExponentialMethod = "zig", out: None = None,
        stream: StreamLike | None = None) -> Array: ...
    @overload
    def standard_exponential(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        method: ExponentialMethod = "zig", out: Out = ...,
        stream: StreamLike | None = None) -> Out: ...

    @overload
    def exponential(self, scale: RealScalar = 1.0, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Exponential with mean `scale`: density exp(-x / scale) / scale for x > 0.

        `scale` is at least 0 and finite in the dtype.

        Gives float64 (the default), float32, float16 or bfloat16. float32 has no value below 2**-25
        times `scale`, so a race `argmax(p / e)` should use float64, or `gumbel`.

        >>> hashrand.asnumpy(rng.exponential(60, size=3)).round(3).tolist()
        [31.266, 14.519, 62.339]
        """
    @overload
    def exponential(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def exponential(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def poisson(self, lam: RealScalar = 1.0, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> int:
        """Poisson with mean `lam`: P(k) = lam^k exp(-lam) / k! for k >= 0.

        `lam` is at least 0, and lam + 10 sqrt(lam) + 30 must not pass the dtype's largest value (at
        most 2**63 - 1).

        Gives int64 (the default) or any other integer dtype.

        >>> hashrand.asnumpy(rng.poisson([0.5, 4, 1000])).tolist()
        [2, 3, 1051]
        """
    @overload
    def poisson(self, lam: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def poisson(self, lam: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def binomial(self, n: IntegerScalar, p: RealScalar, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> int:
        """The successes in `n` independent trials of chance `p`.

        `n` is an integer from 0 to the dtype's largest value (at most 2**63 - 1), and `p` is in
        [0, 1].

        Gives int64 (the default) or any other integer dtype.

        >>> hashrand.asnumpy(rng.binomial(100, 0.25, size=4)).tolist()
        [33, 23, 32, 18]
        """
    @overload
    def binomial(self, n: IntegerLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def binomial(self, n: IntegerLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def hypergeometric(self, ngood: IntegerScalar, nbad: IntegerScalar, nsample: IntegerScalar,
        size: None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> int:
        """The good items among `nsample` drawn without replacement from `ngood + nbad`.

        `ngood` and `nbad` are integers from 0 to 10**15, and `nsample` from 0 to their sum. The
        lesser of `ngood` and `nsample` must fit the dtype.

        Gives int64 (the default) or any other integer dtype.

        >>> hashrand.asnumpy(rng.hypergeometric(13, 39, 13, size=4)).tolist()
        [5, 3, 5, 2]
        """
    @overload
    def hypergeometric(self, ngood: IntegerLike, nbad: IntegerLike, nsample: IntegerLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def hypergeometric(self, ngood: IntegerLike, nbad: IntegerLike, nsample: IntegerLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def standard_gamma(self, shape: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> float:
        """Gamma with scale 1: density x^(shape - 1) exp(-x) / Gamma(shape) for x > 0.

        `shape` is from 0, which gives zeros, to 1e300 (float32: 1e30).

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.standard_gamma(2.5, size=3)).round(3).tolist()
        [2.074, 4.806, 1.839]
        """
    @overload
    def standard_gamma(self, shape: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def standard_gamma(self, shape: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def gamma(self, shape: RealScalar, scale: RealScalar = 1.0, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Gamma: density proportional to x^(shape - 1) exp(-x / scale) for x > 0.

        `shape` is from 0, which gives zeros, to 1e300 (float32: 1e30). `scale` is at least 0 and
        finite in the dtype.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.gamma(2.5, 10, size=3)).round(3).tolist()
        [20.736, 48.056, 18.387]
        """
    @overload
    def gamma(self, shape: RealLike, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def gamma(self, shape: RealLike, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def chisquare(self, df: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> float:
        """Chi-square with `df` degrees of freedom: gamma with shape df / 2 and scale 2.

        `df` is from 1e-300 to 1e300 (float32: 1e-30 to 1e30), and need not be whole.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.chisquare(4, size=3)).round(3).tolist()
        [3.17, 8.142, 2.762]
        """
    @overload
    def chisquare(self, df: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def chisquare(self, df: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def beta(self, a: RealScalar, b: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> float:
        """Beta: density x^(a - 1) (1 - x)^(b - 1) / B(a, b) on [0, 1].

        `a` and `b` are from 1e-300 to 1e300 (float32: 1e-30 to 1e30).

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.beta(2, 5, size=3)).round(3).tolist()
        [0.326, 0.674, 0.171]
        """
    @overload
    def beta(self, a: RealLike, b: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def beta(self, a: RealLike, b: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def f(self, dfnum: RealScalar, dfden: RealScalar, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Fisher's F: the ratio of two chi-square variates, each over its degrees of freedom.

        Those are `dfnum` above and `dfden` below, both from 1e-300 to 1e300 (float32: 1e-30 to
        1e30).

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.f(5, 20, size=3)).round(3).tolist()
        [1.092, 3.522, 0.588]
        """
    @overload
    def f(self, dfnum: RealLike, dfden: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def f(self, dfnum: RealLike, dfden: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def bits(self, size: None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None) -> int:
        """The engine's raw words, in which every bit is a fair coin.

        Gives uint32 (the default) or uint64, or the same bits as int32 or int64.

        >>> hashrand.asnumpy(rng.bits(size=3)).tolist()
        [2632642643, 2012563771, 314527917]
        """
    @overload
    def bits(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None) -> Array: ...
    @overload
    def bits(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None) -> Out: ...

    @overload
    def integers(self, low: IntegerScalar, high: IntegerScalar | None = None, size: None = None,
        dtype: DTypeLike | None = None, endpoint: bool = False, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> int:
        """Exactly uniform integers in [low, high), or in [low, high] with `endpoint`.

        With no `high`, the range starts at 0 and `low` is its end. It must hold an integer, and
        every integer in it must fit the dtype.

        Gives int64 (the default), any other integer dtype or bool. The dtype does not change the
        values.

        >>> hashrand.asnumpy(rng.integers(1, 6, size=8, endpoint=True)).tolist()
        [4, 3, 1, 3, 6, 2, 4, 3]
        """
    @overload
    def integers(self, low: IntegerLike, high: IntegerLike | None = None,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, endpoint: bool = False,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def integers(self, low: IntegerLike, high: IntegerLike | None = None,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, endpoint: bool = False,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def laplace(self, loc: RealScalar = 0.0, scale: RealScalar = 1.0, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Laplace: density exp(-|x - loc| / scale) / (2 scale).

        `loc` is any number and `scale` is at least 0, both finite in the dtype.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.laplace(0, 2, size=3)).round(3).tolist()
        [3.345, 1.124, -0.692]
        """
    @overload
    def laplace(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def laplace(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def logistic(self, loc: RealScalar = 0.0, scale: RealScalar = 1.0, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Logistic: P(X <= x) = 1 / (1 + exp(-(x - loc) / scale)).

        `loc` is any number and `scale` is at least 0, both finite in the dtype.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.logistic(0, 2, size=3)).round(3).tolist()
        [4.535, 1.839, -1.205]
        """
    @overload
    def logistic(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def logistic(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def gumbel(self, loc: RealScalar = 0.0, scale: RealScalar = 1.0, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Gumbel, the law of maxima: P(X <= x) = exp(-exp(-(x - loc) / scale)).

        `loc` is any number and `scale` is at least 0, both finite in the dtype.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.gumbel(size=3)).round(3).tolist()
        [-0.861, -0.227, 0.829]
        """
    @overload
    def gumbel(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def gumbel(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def standard_cauchy(self, size: None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None) -> float:
        """Cauchy with median 0 and quartiles -1 and 1: density 1 / (pi (1 + x^2)).

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.standard_cauchy(size=3)).round(3).tolist()
        [3.292, 0.801, -0.495]
        """
    @overload
    def standard_cauchy(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None) -> Array: ...
    @overload
    def standard_cauchy(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None) -> Out: ...

    @overload
    def rayleigh(self, scale: RealScalar = 1.0, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> float:
        """Rayleigh with mode `scale`: P(X > x) = exp(-x^2 / (2 scale^2)) for x > 0.

        `scale` is at least 0 and finite in the dtype.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.rayleigh(2, size=3)).round(3).tolist()
        [4.35, 3.169, 1.869]
        """
    @overload
    def rayleigh(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def rayleigh(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def pareto(self, a: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> float:
        """Pareto II, or Lomax: P(X > x) = (1 + x)^-a for x > 0.

        `a` is positive and finite in the dtype. Add 1 for the Pareto law that starts at 1.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.pareto(3, size=3)).round(3).tolist()
        [1.2, 0.519, 0.157]
        """
    @overload
    def pareto(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def pareto(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def power(self, a: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> float:
        """The power law on [0, 1]: P(X <= x) = x^a.

        `a` is positive and finite in the dtype.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.power(3, size=3)).round(3).tolist()
        [0.454, 0.658, 0.865]
        """
    @overload
    def power(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def power(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def weibull(self, a: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> float:
        """Weibull with scale 1: P(X > x) = exp(-x^a) for x > 0.

        `a` is finite in the dtype and at least 0, which gives zeros.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.weibull(1.5, size=3)).round(3).tolist()
        [1.776, 1.164, 0.576]
        """
    @overload
    def weibull(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def weibull(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def triangular(self, left: RealScalar, mode: RealScalar, right: RealScalar, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """A density that rises linearly from `left` to `mode` and falls linearly to `right`.

        `left` is less than `right`, and `mode` may be at either or between. Both ends and their
        difference are finite in the dtype, which must have a value from one to the other.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.triangular(0, 1, 4, size=3)).round(3).tolist()
        [2.939, 2.15, 1.215]
        """
    @overload
    def triangular(self, left: RealLike, mode: RealLike, right: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def triangular(self, left: RealLike, mode: RealLike, right: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def lognormal(self, mean: RealScalar = 0.0, sigma: RealScalar = 1.0, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Log-normal: the exponential of `normal(mean, sigma)`.

        `mean` is any number and `sigma` is at least 0, both finite in the dtype. They describe the
        logarithm, not the result.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.lognormal(0, 0.25, size=3)).round(3).tolist()
        [1.541, 1.396, 1.208]
        """
    @overload
    def lognormal(self, mean: RealLike = 0.0, sigma: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def lognormal(self, mean: RealLike = 0.0, sigma: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def negative_binomial(self, n: RealScalar, p: RealScalar, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> int:
        """The failures before success number `n`, in independent trials of chance `p`.

        `n` is from 1e-300 to 1e300 and need not be whole; `p` is in (0, 1]. With
        m = (n + 10 sqrt(n) + 45) (1 - p) / p, m + 10 sqrt(m) + 30 must not pass the dtype's largest
        value (at most 2**63 - 1).

        Gives int64 (the default) or any other integer dtype.

        >>> hashrand.asnumpy(rng.negative_binomial(5, 0.25, size=4)).tolist()
        [12, 28, 15, 4]
        """
    @overload
    def negative_binomial(self, n: RealLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def negative_binomial(self, n: RealLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def noncentral_chisquare(self, df: RealScalar, nonc: RealScalar, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """The sum of `df` squared normals of variance 1, whose squared means add up to `nonc`.

        `df` is from 1e-300 to 1e300 (float32: 1e-30 to 1e30), and need not be whole. `nonc` is from
        0 to 1e19.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.noncentral_chisquare(3, 10, size=3)).round(3).tolist()
        [7.628, 3.154, 17.774]
        """
    @overload
    def noncentral_chisquare(self, df: RealLike, nonc: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def noncentral_chisquare(self, df: RealLike, nonc: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def noncentral_f(self, dfnum: RealScalar, dfden: RealScalar, nonc: RealScalar,
        size: None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> float:
        """As `f`, with `noncentral_chisquare(dfnum, nonc)` in the numerator.

        `dfnum` and `dfden` are from 1e-300 to 1e300 (float32: 1e-30 to 1e30). `nonc` is from 0 to
        1e19.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.noncentral_f(5, 20, 3, size=3)).round(3).tolist()
        [0.61, 1.077, 2.463]
        """
    @overload
    def noncentral_f(self, dfnum: RealLike, dfden: RealLike, nonc: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def noncentral_f(self, dfnum: RealLike, dfden: RealLike, nonc: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def standard_t(self, df: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> float:
        """Student's t: density proportional to (1 + x^2 / df)^(-(df + 1) / 2).

        `df` is from 1e-300 to 1e300 (float32: 1e-30 to 1e30), and need not be whole.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.standard_t(5, size=3)).round(3).tolist()
        [1.297, 0.249, 0.282]
        """
    @overload
    def standard_t(self, df: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def standard_t(self, df: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def wald(self, mean: RealScalar, scale: RealScalar, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Inverse Gaussian, with mean `mean` and variance mean^3 / scale.

        The density is sqrt(scale / (2 pi x^3)) exp(-scale (x - mean)^2 / (2 mean^2 x)) for x > 0.
        `mean` and `scale` are positive and finite in the dtype, and mean / scale is at most 1e300
        (float32: 1e30).

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.wald(1, 3, size=3)).round(3).tolist()
        [1.038, 2.132, 1.145]
        """
    @overload
    def wald(self, mean: RealLike, scale: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def wald(self, mean: RealLike, scale: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def vonmises(self, mu: RealScalar, kappa: RealScalar, size: None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> float:
        """Von Mises angles: density proportional to exp(kappa cos(x - mu)) on [-pi, pi].

        `mu` is from -1e15 to 1e15. `kappa` is from 0, which is uniform, to 1e300 (float32: 1e30).

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.vonmises(0, 4, size=3)).round(3).tolist()
        [-1.355, -0.747, 1.416]
        """
    @overload
    def vonmises(self, mu: RealLike, kappa: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array: ...
    @overload
    def vonmises(self, mu: RealLike, kappa: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def truncated_normal(self, low: RealScalar, high: RealScalar, loc: RealScalar = 0.0,
        scale: RealScalar = 1.0, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> float:
        """`normal(loc, scale)` given that it lies in [low, high].

        `low` is less than `high`. They are absolute, not in units of `scale`; either may be
        infinite, and the dtype must have a value from one to the other. `loc` is any number and
        `scale` is positive, both finite in the dtype. In units of `scale`, the interval comes
        within 1e18 of `loc` and is at least 1e-300 wide (below float64: 1e-30).

        Gives float64 (the default), float32, float16 or bfloat16.

        >>> hashrand.asnumpy(rng.truncated_normal(2, np.inf, size=3)).round(3).tolist()
        [2.346, 2.159, 2.37]
        """
    @overload
    def truncated_normal(self, low: RealLike, high: RealLike, loc: RealLike = 0.0,
        scale: RealLike = 1.0, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def truncated_normal(self, low: RealLike, high: RealLike, loc: RealLike = 0.0,
        scale: RealLike = 1.0, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def dirichlet(self, alpha: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Rows that sum to 1, with density proportional to the product of x[j]^(alpha[j] - 1).

        The last axis of `alpha` is the row, and the others broadcast against `size`. Each element
        is 0 or from 1e-300 to 1e300 (float32: 1e-30 to 1e30), and a row has a positive one.

        Gives float64 (the default) or float32.

        >>> hashrand.asnumpy(rng.dirichlet([1, 2, 7], size=2)).round(3).tolist()
        [[0.076, 0.371, 0.553], [0.012, 0.029, 0.959]]
        """
    @overload
    def dirichlet(self, alpha: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def multinomial(self, n: IntegerLike, pvals: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Rows that count how often each outcome occurs in `n` independent trials.

        `n` is an integer from 0 to the dtype's largest value (at most 2**63 - 1). The last axis of
        `pvals` holds the outcomes' chances, each in [0, 1]. The last outcome has whatever chance is
        left, so the others sum to at most 1. `n` and the other axes broadcast against `size`.

        Gives int64 (the default) or any other integer dtype.

        >>> hashrand.asnumpy(rng.multinomial(100, [0.2, 0.3, 0.5], size=2)).tolist()
        [[27, 25, 48], [14, 26, 60]]
        """
    @overload
    def multinomial(self, n: IntegerLike, pvals: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def multivariate_hypergeometric(self, colors: IntegerArray, nsample: IntegerLike,
        size: ShapeLike | None = None, method: HypergeometricMethod = "marginals",
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Rows that count the items of each colour among `nsample` drawn without replacement.

        The last axis of `colors` holds how many there are of each: integers of at least 0, whose
        sum is at most 10**15. `nsample` is from 0 to that sum, and must fit the dtype. It and the
        other axes broadcast against `size`. `method` is "marginals" or "count", for code written
        for NumPy; the values are the same.

        Gives int64 (the default) or any other integer dtype.

        >>> rows = rng.multivariate_hypergeometric([10, 20, 30], 12, size=2)
        >>> hashrand.asnumpy(rows).tolist()
        [[4, 3, 5], [1, 3, 8]]
        """
    @overload
    def multivariate_hypergeometric(self, colors: IntegerArray, nsample: IntegerLike,
        size: ShapeLike | None = None, method: HypergeometricMethod = "marginals",
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def multivariate_normal(self, mean: RealArray, cov: RealArray, size: ShapeLike | None = None,
        check_valid: CheckValid = "warn", tol: RealScalar = 1e-08, *, method: FactorMethod = "svd",
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True, pivot: bool = True) -> Array:
        """Normal rows with mean `mean` and covariance matrix `cov`.

        The last axis of `mean` is the row: 1 to 4096 numbers that are finite in the dtype. Its
        other axes broadcast against `size`. `cov` is one square matrix of that length, with
        elements within 1e300 (float32: 1e60) of 0. It may be singular.

        `check_valid` ("warn", "raise" or "ignore") says what follows if `cov` is not symmetric and
        positive semidefinite to within `tol`, which is from 0 to 1e300. `method` is "svd", "eigh"
        or "cholesky", for code written for NumPy; the values are the same.

        By default `cov` is factored with pivots, so a tiny change in it can make the values jump.
        `pivot=False` takes the plain Cholesky factor, which is continuous in `cov`, as
        sensitivities by bumping need. `cov` must then be positive definite.

        Gives float64 (the default) or float32.

        >>> rows = rng.multivariate_normal([0, 10], [[1, 0.8], [0.8, 1]], size=2)
        >>> hashrand.asnumpy(rows).round(3).tolist()
        [[1.729, 12.184], [0.757, 11.645]]
        """
    @overload
    def multivariate_normal(self, mean: RealArray, cov: RealArray, size: ShapeLike | None = None,
        check_valid: CheckValid = "warn", tol: RealScalar = 1e-08, *, method: FactorMethod = "svd",
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True, pivot: bool = True) -> Out: ...

    @overload
    def bernoulli(self, p: RealScalar, size: None = None, dtype: None = None, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> bool:
        """True with chance `p`, which is in [0, 1].

        Gives bool (the default), or 1 and 0 in any integer dtype.

        >>> hashrand.asnumpy(rng.bernoulli(0.5, size=4)).tolist()
        [False, True, True, True]
        """
    @overload
    def bernoulli(self, p: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> int: ...
    @overload
    def bernoulli(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def bernoulli(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def geometric(self, p: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> int:
        """The trials up to and including the first success: P(k) = (1 - p)^(k - 1) p.

        `p` is from 4e-14 to 1. A dtype whose largest value M is below 2**50 needs
        -log(1 - p) (M - 1) >= 45.

        Gives int64 (the default) or any other integer dtype.

        >>> hashrand.asnumpy(rng.geometric(0.1, size=4)).tolist()
        [5, 3, 10, 6]
        """
    @overload
    def geometric(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def geometric(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def logseries(self, p: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> int:
        """Logarithmic: P(k) = -p^k / (k log(1 - p)) for k >= 1.

        `p` is from 0 to 1 - 4e-14. A dtype whose largest value M is below 2**50 needs
        -log(p) (M - 1) >= 45.

        Gives int64 (the default) or any other integer dtype.

        >>> hashrand.asnumpy(rng.logseries(0.95, size=4)).tolist()
        [1, 1, 1, 17]
        """
    @overload
    def logseries(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def logseries(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def zipf(self, a: RealScalar, size: None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> int:
        """Zipf: P(k) proportional to k^-a for 1 <= k < 2**63.

        `a` is finite and greater than 1. A dtype of under 64 bits, whose largest value is M, needs
        (a - 1) log(M) >= 45.

        Gives int64 (the default) or any other integer dtype.

        >>> hashrand.asnumpy(rng.zipf(1.5, size=4)).tolist()
        [5, 2, 5, 1]
        """
    @overload
    def zipf(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array: ...
    @overload
    def zipf(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

class ArraySamplers(Drawing):
    @overload
    def random(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None) -> Array:
        """Uniform on [0, 1), evenly spaced at the dtype's full precision."""
    @overload
    def random(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None) -> Out: ...

    @overload
    def uniform(self, low: RealLike = 0.0, high: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Uniform on [low, high)."""
    @overload
    def uniform(self, low: RealLike = 0.0, high: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def standard_normal(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None) -> Array:
        """Normal with mean 0 and variance 1: density exp(-x^2 / 2) / sqrt(2 pi)."""
    @overload
    def standard_normal(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None) -> Out: ...

    @overload
    def normal(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Normal with mean `loc` and standard deviation `scale`."""
    @overload
    def normal(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def standard_exponential(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        method: ExponentialMethod = "zig", out: None = None,
        stream: StreamLike | None = None) -> Array:
        """Exponential with mean 1: density exp(-x) for x > 0."""
    @overload
    def standard_exponential(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        method: ExponentialMethod = "zig", out: Out = ...,
        stream: StreamLike | None = None) -> Out: ...

    @overload
    def exponential(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Exponential with mean `scale`: density exp(-x / scale) / scale for x > 0."""
    @overload
    def exponential(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def poisson(self, lam: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Poisson with mean `lam`: P(k) = lam^k exp(-lam) / k! for k >= 0."""
    @overload
    def poisson(self, lam: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def binomial(self, n: IntegerLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """The successes in `n` independent trials of chance `p`."""
    @overload
    def binomial(self, n: IntegerLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def hypergeometric(self, ngood: IntegerLike, nbad: IntegerLike, nsample: IntegerLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> Array:
        """The good items among `nsample` drawn without replacement from `ngood + nbad`."""
    @overload
    def hypergeometric(self, ngood: IntegerLike, nbad: IntegerLike, nsample: IntegerLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def standard_gamma(self, shape: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Gamma with scale 1: density x^(shape - 1) exp(-x) / Gamma(shape) for x > 0."""
    @overload
    def standard_gamma(self, shape: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def gamma(self, shape: RealLike, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Gamma: density proportional to x^(shape - 1) exp(-x / scale) for x > 0."""
    @overload
    def gamma(self, shape: RealLike, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def chisquare(self, df: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """Chi-square with `df` degrees of freedom: gamma with shape df / 2 and scale 2."""
    @overload
    def chisquare(self, df: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def beta(self, a: RealLike, b: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Beta: density x^(a - 1) (1 - x)^(b - 1) / B(a, b) on [0, 1]."""
    @overload
    def beta(self, a: RealLike, b: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def f(self, dfnum: RealLike, dfden: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Fisher's F: the ratio of two chi-square variates, each over its degrees of freedom."""
    @overload
    def f(self, dfnum: RealLike, dfden: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def bits(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None) -> Array:
        """The engine's raw words, in which every bit is a fair coin."""
    @overload
    def bits(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None) -> Out: ...

    @overload
    def integers(self, low: IntegerLike, high: IntegerLike | None = None,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, endpoint: bool = False,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """Exactly uniform integers in [low, high), or in [low, high] with `endpoint`."""
    @overload
    def integers(self, low: IntegerLike, high: IntegerLike | None = None,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, endpoint: bool = False,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def laplace(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Laplace: density exp(-|x - loc| / scale) / (2 scale)."""
    @overload
    def laplace(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def logistic(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Logistic: P(X <= x) = 1 / (1 + exp(-(x - loc) / scale))."""
    @overload
    def logistic(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def gumbel(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Gumbel, the law of maxima: P(X <= x) = exp(-exp(-(x - loc) / scale))."""
    @overload
    def gumbel(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def standard_cauchy(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None) -> Array:
        """Cauchy with median 0 and quartiles -1 and 1: density 1 / (pi (1 + x^2))."""
    @overload
    def standard_cauchy(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None) -> Out: ...

    @overload
    def rayleigh(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Rayleigh with mode `scale`: P(X > x) = exp(-x^2 / (2 scale^2)) for x > 0."""
    @overload
    def rayleigh(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def pareto(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """Pareto II, or Lomax: P(X > x) = (1 + x)^-a for x > 0."""
    @overload
    def pareto(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def power(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """The power law on [0, 1]: P(X <= x) = x^a."""
    @overload
    def power(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def weibull(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """Weibull with scale 1: P(X > x) = exp(-x^a) for x > 0."""
    @overload
    def weibull(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def triangular(self, left: RealLike, mode: RealLike, right: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> Array:
        """A density that rises linearly from `left` to `mode` and falls linearly to `right`."""
    @overload
    def triangular(self, left: RealLike, mode: RealLike, right: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def lognormal(self, mean: RealLike = 0.0, sigma: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Log-normal: the exponential of `normal(mean, sigma)`."""
    @overload
    def lognormal(self, mean: RealLike = 0.0, sigma: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def negative_binomial(self, n: RealLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """The failures before success number `n`, in independent trials of chance `p`."""
    @overload
    def negative_binomial(self, n: RealLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def noncentral_chisquare(self, df: RealLike, nonc: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """The sum of `df` squared normals of variance 1, whose squared means add up to `nonc`."""
    @overload
    def noncentral_chisquare(self, df: RealLike, nonc: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def noncentral_f(self, dfnum: RealLike, dfden: RealLike, nonc: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: StreamLike | None = None, check: bool = True) -> Array:
        """As `f`, with `noncentral_chisquare(dfnum, nonc)` in the numerator."""
    @overload
    def noncentral_f(self, dfnum: RealLike, dfden: RealLike, nonc: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: Out = ...,
        stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def standard_t(self, df: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Student's t: density proportional to (1 + x^2 / df)^(-(df + 1) / 2)."""
    @overload
    def standard_t(self, df: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def wald(self, mean: RealLike, scale: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Inverse Gaussian, with mean `mean` and variance mean^3 / scale."""
    @overload
    def wald(self, mean: RealLike, scale: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def vonmises(self, mu: RealLike, kappa: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Von Mises angles: density proportional to exp(kappa cos(x - mu)) on [-pi, pi]."""
    @overload
    def vonmises(self, mu: RealLike, kappa: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def truncated_normal(self, low: RealLike, high: RealLike, loc: RealLike = 0.0,
        scale: RealLike = 1.0, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """`normal(loc, scale)` given that it lies in [low, high]."""
    @overload
    def truncated_normal(self, low: RealLike, high: RealLike, loc: RealLike = 0.0,
        scale: RealLike = 1.0, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def dirichlet(self, alpha: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Rows that sum to 1, with density proportional to the product of x[j]^(alpha[j] - 1)."""
    @overload
    def dirichlet(self, alpha: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def multinomial(self, n: IntegerLike, pvals: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Rows that count how often each outcome occurs in `n` independent trials."""
    @overload
    def multinomial(self, n: IntegerLike, pvals: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def multivariate_hypergeometric(self, colors: IntegerArray, nsample: IntegerLike,
        size: ShapeLike | None = None, method: HypergeometricMethod = "marginals",
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True) -> Array:
        """Rows that count the items of each colour among `nsample` drawn without replacement."""
    @overload
    def multivariate_hypergeometric(self, colors: IntegerArray, nsample: IntegerLike,
        size: ShapeLike | None = None, method: HypergeometricMethod = "marginals",
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True) -> Out: ...

    @overload
    def multivariate_normal(self, mean: RealArray, cov: RealArray, size: ShapeLike | None = None,
        check_valid: CheckValid = "warn", tol: RealScalar = 1e-08, *, method: FactorMethod = "svd",
        dtype: DTypeLike | None = None, out: None = None, stream: StreamLike | None = None,
        check: bool = True, pivot: bool = True) -> Array:
        """Normal rows with mean `mean` and covariance matrix `cov`."""
    @overload
    def multivariate_normal(self, mean: RealArray, cov: RealArray, size: ShapeLike | None = None,
        check_valid: CheckValid = "warn", tol: RealScalar = 1e-08, *, method: FactorMethod = "svd",
        dtype: DTypeLike | None = None, out: Out = ..., stream: StreamLike | None = None,
        check: bool = True, pivot: bool = True) -> Out: ...

    @overload
    def bernoulli(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """True with chance `p`, which is in [0, 1]."""
    @overload
    def bernoulli(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def geometric(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """The trials up to and including the first success: P(k) = (1 - p)^(k - 1) p."""
    @overload
    def geometric(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def logseries(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """Logarithmic: P(k) = -p^k / (k log(1 - p)) for k >= 1."""
    @overload
    def logseries(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

    @overload
    def zipf(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: StreamLike | None = None, check: bool = True) -> Array:
        """Zipf: P(k) proportional to k^-a for 1 <= k < 2**63."""
    @overload
    def zipf(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: Out = ..., stream: StreamLike | None = None, check: bool = True) -> Out: ...

class LazySamplers(Drawing):
    def random(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None) -> LazyArray:
        """Uniform on [0, 1), evenly spaced at the dtype's full precision."""

    def uniform(self, low: RealLike = 0.0, high: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Uniform on [low, high)."""

    def standard_normal(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None) -> LazyArray:
        """Normal with mean 0 and variance 1: density exp(-x^2 / 2) / sqrt(2 pi)."""

    def normal(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Normal with mean `loc` and standard deviation `scale`."""

    def standard_exponential(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        method: ExponentialMethod = "zig", out: None = None, stream: None = None) -> LazyArray:
        """Exponential with mean 1: density exp(-x) for x > 0."""

    def exponential(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Exponential with mean `scale`: density exp(-x / scale) / scale for x > 0."""

    def poisson(self, lam: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Poisson with mean `lam`: P(k) = lam^k exp(-lam) / k! for k >= 0."""

    def binomial(self, n: IntegerLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """The successes in `n` independent trials of chance `p`."""

    def hypergeometric(self, ngood: IntegerLike, nbad: IntegerLike, nsample: IntegerLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: None = None, check: bool = True) -> LazyArray:
        """The good items among `nsample` drawn without replacement from `ngood + nbad`."""

    def standard_gamma(self, shape: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Gamma with scale 1: density x^(shape - 1) exp(-x) / Gamma(shape) for x > 0."""

    def gamma(self, shape: RealLike, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Gamma: density proportional to x^(shape - 1) exp(-x / scale) for x > 0."""

    def chisquare(self, df: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """Chi-square with `df` degrees of freedom: gamma with shape df / 2 and scale 2."""

    def beta(self, a: RealLike, b: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Beta: density x^(a - 1) (1 - x)^(b - 1) / B(a, b) on [0, 1]."""

    def f(self, dfnum: RealLike, dfden: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Fisher's F: the ratio of two chi-square variates, each over its degrees of freedom."""

    def bits(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: None = None) -> LazyArray:
        """The engine's raw words, in which every bit is a fair coin."""

    def integers(self, low: IntegerLike, high: IntegerLike | None = None,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, endpoint: bool = False,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """Exactly uniform integers in [low, high), or in [low, high] with `endpoint`."""

    def laplace(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Laplace: density exp(-|x - loc| / scale) / (2 scale)."""

    def logistic(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Logistic: P(X <= x) = 1 / (1 + exp(-(x - loc) / scale))."""

    def gumbel(self, loc: RealLike = 0.0, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Gumbel, the law of maxima: P(X <= x) = exp(-exp(-(x - loc) / scale))."""

    def standard_cauchy(self, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None) -> LazyArray:
        """Cauchy with median 0 and quartiles -1 and 1: density 1 / (pi (1 + x^2))."""

    def rayleigh(self, scale: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Rayleigh with mode `scale`: P(X > x) = exp(-x^2 / (2 scale^2)) for x > 0."""

    def pareto(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """Pareto II, or Lomax: P(X > x) = (1 + x)^-a for x > 0."""

    def power(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """The power law on [0, 1]: P(X <= x) = x^a."""

    def weibull(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """Weibull with scale 1: P(X > x) = exp(-x^a) for x > 0."""

    def triangular(self, left: RealLike, mode: RealLike, right: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: None = None, check: bool = True) -> LazyArray:
        """A density that rises linearly from `left` to `mode` and falls linearly to `right`."""

    def lognormal(self, mean: RealLike = 0.0, sigma: RealLike = 1.0, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Log-normal: the exponential of `normal(mean, sigma)`."""

    def negative_binomial(self, n: RealLike, p: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """The failures before success number `n`, in independent trials of chance `p`."""

    def noncentral_chisquare(self, df: RealLike, nonc: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """The sum of `df` squared normals of variance 1, whose squared means add up to `nonc`."""

    def noncentral_f(self, dfnum: RealLike, dfden: RealLike, nonc: RealLike,
        size: ShapeLike | None = None, dtype: DTypeLike | None = None, out: None = None,
        stream: None = None, check: bool = True) -> LazyArray:
        """As `f`, with `noncentral_chisquare(dfnum, nonc)` in the numerator."""

    def standard_t(self, df: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Student's t: density proportional to (1 + x^2 / df)^(-(df + 1) / 2)."""

    def wald(self, mean: RealLike, scale: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Inverse Gaussian, with mean `mean` and variance mean^3 / scale."""

    def vonmises(self, mu: RealLike, kappa: RealLike, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Von Mises angles: density proportional to exp(kappa cos(x - mu)) on [-pi, pi]."""

    def truncated_normal(self, low: RealLike, high: RealLike, loc: RealLike = 0.0,
        scale: RealLike = 1.0, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """`normal(loc, scale)` given that it lies in [low, high]."""

    def dirichlet(self, alpha: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Rows that sum to 1, with density proportional to the product of x[j]^(alpha[j] - 1)."""

    def multinomial(self, n: IntegerLike, pvals: RealArray, size: ShapeLike | None = None,
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Rows that count how often each outcome occurs in `n` independent trials."""

    def multivariate_hypergeometric(self, colors: IntegerArray, nsample: IntegerLike,
        size: ShapeLike | None = None, method: HypergeometricMethod = "marginals",
        dtype: DTypeLike | None = None, out: None = None, stream: None = None,
        check: bool = True) -> LazyArray:
        """Rows that count the items of each colour among `nsample` drawn without replacement."""

    def multivariate_normal(self, mean: RealArray, cov: RealArray, size: ShapeLike | None = None,
        check_valid: CheckValid = "warn", tol: RealScalar = 1e-08, *, method: FactorMethod = "svd",
        dtype: DTypeLike | None = None, out: None = None, stream: None = None, check: bool = True,
        pivot: bool = True) -> LazyArray:
        """Normal rows with mean `mean` and covariance matrix `cov`."""

    def bernoulli(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """True with chance `p`, which is in [0, 1]."""

    def geometric(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """The trials up to and including the first success: P(k) = (1 - p)^(k - 1) p."""

    def logseries(self, p: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """Logarithmic: P(k) = -p^k / (k log(1 - p)) for k >= 1."""

    def zipf(self, a: RealLike, size: ShapeLike | None = None, dtype: DTypeLike | None = None,
        out: None = None, stream: None = None, check: bool = True) -> LazyArray:
        """Zipf: P(k) proportional to k^-a for 1 <= k < 2**63."""
