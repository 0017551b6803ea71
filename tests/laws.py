"""The exact law of each sampler, on both sides of each switch of algorithm and at the extremes."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from hashrand import asnumpy

BOTH = ("float64", "float32")
WIDE = ("float64",)
COUNT = ("int64",)


class Law(NamedTuple):
    method: str
    arguments: tuple
    dtype: str

    def draw(self, rng, size):
        return asnumpy(getattr(rng, self.method)(*self.arguments, size=size, dtype=self.dtype))

    def cdf(self, x):
        law = EXACT[self.method](*self.arguments)
        with np.errstate(all="ignore"):
            return getattr(law, "cdf", law)(x)

    def __str__(self):
        return "-".join(map(str, [self.method, *self.arguments, self.dtype]))


def hypergeometric_cdf(good, bad, taken, x):
    """From the ratios of neighbouring masses: SciPy's sums take too long for large urns."""
    mean = taken * good // (good + bad)
    reach = 40 + int(12 * np.sqrt(min(mean, taken - mean, good - mean) + 1))
    k = np.arange(max(0, taken - bad, mean - reach), min(good, taken, mean + reach) + 1)
    j = k[:-1].astype(float)
    steps = np.log((good - j) * (taken - j) / ((j + 1) * (bad - taken + j + 1)))
    logs = np.concatenate([[0], np.cumsum(steps)])
    sums = np.cumsum(np.exp(logs - logs.max()))
    return np.concatenate([[0], sums / sums[-1]])[np.searchsorted(k, x, side="right")]


def hypergeometric(good, bad, taken):
    if good + bad < 10**4:
        return stats.hypergeom(good + bad, good, taken)
    return partial(hypergeometric_cdf, good, bad, taken)


def zipf_cdf(a, x):
    whole, beyond = special.zeta(a, [1, 2.0**63])
    return (whole - special.zeta(a, x + 1.0)) / (whole - beyond)


def binomial(n, p):
    """SciPy 1.15's is off by 7e-5 at 10^13 trials, where the normal law is within 1e-7."""
    variance = n * p * (1 - p)
    return stats.binom(n, p) if variance < 1e12 else stats.norm(n * p - 0.5, variance**0.5)


def poisson(lam):
    # From here on the normal law is within 1e-8, which SciPy's incomplete gamma function is not.
    return stats.poisson(lam) if lam < 1e14 else lambda x: special.ndtr((x - int(lam)) / lam**0.5)


def vonmises_cdf(mu, kappa, x):
    law = stats.vonmises(max(kappa, 1e-300), mu)
    return law.cdf(x) - law.cdf(-np.pi)


EXACT = {
    "bernoulli": stats.bernoulli,
    "beta": stats.beta,
    "binomial": binomial,
    "chisquare": stats.chi2,
    "f": stats.f,
    "gamma": lambda shape, scale: stats.gamma(shape, scale=scale),
    "geometric": stats.geom,
    "gumbel": stats.gumbel_r,
    "hypergeometric": hypergeometric,
    "laplace": stats.laplace,
    "logistic": stats.logistic,
    "lognormal": lambda mean, sigma: stats.lognorm(sigma, scale=np.exp(mean)),
    "logseries": stats.logser,
    "negative_binomial": stats.nbinom,
    "noncentral_chisquare": stats.ncx2,
    "noncentral_f": stats.ncf,
    "pareto": stats.lomax,
    "poisson": poisson,
    "power": stats.powerlaw,
    "rayleigh": lambda scale: stats.rayleigh(scale=scale),
    "standard_cauchy": stats.cauchy,
    "standard_gamma": stats.gamma,
    "standard_t": stats.t,
    "triangular": lambda a, mode, b: stats.triang((mode - a) / (b - a), a, b - a),
    "truncated_normal": lambda a, b, loc, s: stats.truncnorm((a - loc) / s, (b - loc) / s, loc, s),
    "vonmises": lambda mu, kappa: partial(vonmises_cdf, mu, kappa),
    "wald": lambda mean, scale: stats.invgauss(mean / scale, scale=scale),
    "weibull": stats.weibull_min,
    "zipf": lambda a: partial(zipf_cdf, a),
}


def rows(method, dtypes, *calls):
    calls = [call if isinstance(call, tuple) else (call,) for call in calls]
    return [Law(method, call, dtype) for call in calls for dtype in dtypes]


inf = float("inf")
LAWS = [
    *rows("standard_gamma", BOTH, 1e-3, 0.5, 0.999, 1.0, 1.001, 2.5, 1e4),
    *rows("standard_gamma", WIDE, 1e15),
    *rows("gamma", BOTH, (3.0, 0.25), (0.01, 1e20)),
    *rows("chisquare", BOTH, 1.0, 7.5),
    *rows("beta", BOTH, (1e-4, 1e-4), (0.5, 0.5), (0.2, 3.0), (2.0, 5.0), (3e4, 0.7)),
    *rows("f", BOTH, (5.0, 9.0), (2.0, 2.0), (0.5, 1.5), (0.02, 0.03), (1e5, 3.0)),
    *rows("poisson", COUNT, 1e-3, 1.0, 9.99, 10.0, 14.2, 50.0, 130.5, 1e4, 1e10, 9e18),
    *rows("binomial", COUNT, (1, 0.5), (19, 0.5), (20, 0.5), (100, 0.3), (100, 0.95), (40, 0.74)),
    *rows("binomial", COUNT, (10**12, 9.9e-12), (10**12, 1.01e-11), (10**5, 0.6), (10**13, 0.3)),
    *rows("hypergeometric", COUNT, (1, 1, 1), (3, 900, 5), (30, 70, 20), (70, 30, 20)),
    *rows("hypergeometric", COUNT, (30, 70, 85), (70, 30, 85), (10**9, 10**9, 10**8)),
    *rows("hypergeometric", COUNT, (10**15, 10**14, 10**4), (50, 10**15, 10**14)),
    *rows("hypergeometric", COUNT, (10**15, 10**15, 16), (17, 17, 17), (17, 10**4, 17)),
    *rows("negative_binomial", COUNT, (0.3, 0.5), (5.0, 0.3), (40.0, 1e-6), (1e9, 0.999)),
    *rows("noncentral_chisquare", BOTH, (0.5, 3.0), (1.0, 40.0), (1.01, 2.0), (6.0, 1e4)),
    *rows("noncentral_f", BOTH, (0.8, 3.0, 2.0), (5.0, 1.2, 30.0)),
    *rows("laplace", BOTH, (0.3, 1.7)),
    *rows("logistic", BOTH, (0.3, 1.7)),
    *rows("gumbel", BOTH, (0.3, 1.7)),
    *rows("standard_cauchy", BOTH, ()),
    *rows("rayleigh", BOTH, 1.7),
    *rows("pareto", BOTH, 0.02, 3.0, 1e9),
    *rows("power", BOTH, 0.02, 3.0),
    *rows("weibull", BOTH, 0.05, 1.5, 200.0),
    *rows("triangular", BOTH, (-1.0, 0.5, 3.0), (0.0, 0.0, 1.0), (-2.0, 0.0, 0.0)),
    *rows("lognormal", BOTH, (0.3, 0.8), (-20.0, 30.0)),
    *rows("standard_t", BOTH, 0.05, 1.0, 5.0, 1e12),
    *rows("wald", BOTH, (1.5, 2.0), (1e6, 1e-3), (1.0, 1e4)),
    *rows("vonmises", BOTH, (0.0, 0.0), (1.0, 1e-7), (3.0, 2.0), (-20.0, 20.0), (0.0, 1e12)),
    *rows("truncated_normal", BOTH, (-2.0, 2.0, 0.0, 1.0), (-1.2, 1.2, 0.0, 1.0)),
    *rows("truncated_normal", BOTH, (8.0, 9.0, 0.0, 1.0), (-inf, 0.0, 60.0, 2.0)),
    *rows("truncated_normal", BOTH, (-0.39, inf, 0.0, 1.0), (-inf, 1.82, 1.0, 2.0)),
    *rows("truncated_normal", BOTH, (0.0, 1e-4, -3.0, 1.0), (-0.3, 1.9, 0.1, 1.0)),
    *rows("bernoulli", COUNT, 0.3, 1e-3),
    *rows("geometric", COUNT, 0.9, 0.2, 1e-13),
    *rows("logseries", COUNT, 0.01, 0.6, 0.9999),
    *rows("zipf", COUNT, 1.001, 1.2, 2.0, 8.0),
]


def bin_edges(pilot):
    """Cuts at quantiles of another sample, finer in the tails. Returns the last value of each bin,
    and the real number up to which the law rounds to it."""
    tails = 2.0 ** -np.arange(7, int(np.log2(pilot.size)) - 1)
    shares = np.concatenate([tails, np.arange(1, 64) / 64, 1 - tails])
    tops = np.unique(np.sort(pilot)[(shares * pilot.size).astype(int)])
    if pilot.dtype.kind != "f":
        tops = np.union1d(tops, tops - 1)
        return tops, tops
    if pilot.dtype == np.float64:  # half a step cannot be written, so keep off the ends' atoms
        tops = np.clip(tops, -1e150, 1e150)
        tops = np.where(abs(tops) < 1e-280, 1e-280, tops)
        tops = np.unique(np.where(abs(tops - 1) < 1e-12, 1 - 1e-12, tops))
        return tops, tops
    tops = np.unique(np.clip(tops, np.float32(-3e38), np.float32(3e38)))
    return tops, (tops.astype(float) + np.nextafter(tops, np.float32(inf))) / 2


def fit(draw, cdf, count):
    """The p-value of a chi-square test of `count` values from `draw(size)`."""
    piece = min(count, 2**22)
    tops, reals = bin_edges(draw(piece))
    below = np.zeros(len(tops), np.int64)
    for done in range(0, count, piece):
        values = np.sort(draw(min(piece, count - done)))
        assert not np.isnan(values[-1])
        below += np.searchsorted(values, tops, side="right")
    observed, expected, last = [0], [0.0], 0.0
    for seen, due in zip(below, cdf(reals) * count, strict=True):
        assert 0 <= due <= count * (1 + 1e-9)
        if due - last >= 20 and count - due >= 20:  # joins bins that are too small for the test
            observed.append(seen)
            expected.append(last := due)
    if len(observed) == 1:
        return 0.0
    return stats.chisquare(np.diff([*observed, count]), np.diff([*expected, count])).pvalue
