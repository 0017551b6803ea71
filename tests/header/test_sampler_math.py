"""What no sample could show: the functions' accuracy, the hats' validity and the extreme words."""

import ctypes
import itertools
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
from cases import CASES, Case
from compilers import host_library, pointer
from scipy import stats
from test_header_laws import Call

ONES = 2**64 - 1


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    source = Path(__file__).parents[1] / "kernels" / "distributions.cpp"
    library = host_library(source, tmp_path_factory.mktemp("distributions"), "-Og")
    library.function.restype = ctypes.c_double
    library.function.argtypes = [ctypes.c_char_p, ctypes.c_bool, ctypes.c_double]
    for function in (library.gamma_excess, library.miss_of_gamma_excess):
        function.argtypes, function.restype = [ctypes.c_double] * 3, ctypes.c_double
    return library


def draw_from(library, call, halves):
    """The value from each pair of 64-bit words, and whether that block sufficed."""
    blocks = np.ascontiguousarray(halves, np.uint64)
    values, at_once = np.empty(len(blocks)), np.empty(len(blocks), bool)
    inputs = pointer(call.packed()), pointer(blocks), ctypes.c_uint64(len(blocks))
    library.draw_from(call.sampler.encode(), *inputs, pointer(values), pointer(at_once))
    return values, at_once


# The exact function, the interval of special interest, and the greatest error in ulps.
FUNCTIONS = {
    "log": (mp.log, (0, 3), 2),
    "log1p": (mp.log1p, (-1, 2), 3),
    "log1p_minus": (lambda x: mp.log1p(x) - x if abs(x) > 1e-40 else -x * x / 2, (-1, 2), 16),
    "exp": (mp.exp, (-110, 110), 2),
    "expm1": (mp.expm1, (-3, 3), 3),
    "sin_half_pi": (lambda x: mp.sinpi(x / 2), (-1, 1), 3),
    "atan": (mp.atan, (0, 3), 3),
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_accuracy(library, name, dtype):
    exact, (low, high), allowed = FUNCTIONS[name]
    rng, limits = np.random.default_rng(0), np.finfo(dtype)
    sizes = 2.0 ** rng.uniform(limits.minexp, limits.maxexp - 1, 500)
    points = np.concatenate([rng.uniform(low, high, 3000), sizes, -sizes]).astype(dtype)
    if name.startswith("exp"):
        points = np.append(points, rng.uniform(-760, 720, 1000).astype(dtype))
    else:
        points = points[(points > low) & ((points < 1) | (high > 1))]
    worst = 0.0
    with mp.workprec(300), np.errstate(over="ignore"):
        for x in points.tolist():
            wanted = exact(mp.mpf(min(max(x, -1e4), 1e4) if name.startswith("exp") else x))
            found, rounded = library.function(name.encode(), dtype is np.float64, x), dtype(wanted)
            assert np.isfinite(found) == np.isfinite(rounded), x
            if np.isfinite(rounded):
                worst = max(worst, float(abs(found - wanted) / float(np.spacing(abs(rounded)))))
    assert worst <= allowed


@pytest.mark.parametrize("centre", [0.01, 3.5, 10.0, 127.5, 1e4, 1e10, 2.0**63])
def test_factorials_do_not_cancel(library, centre):
    with mp.workprec(200):
        c = mp.mpf(centre)
        for deviations in np.linspace(-9, 9, 101):
            x = max(1, mp.floor(c + deviations * mp.sqrt(c + 3)))
            exact = mp.loggamma(x) - (x - 0.5) * mp.log(c) + c - mp.log(2 * mp.pi) / 2
            assert abs(library.gamma_excess(x, x - c, c) - exact) < 1e-13 * (1 + abs(exact))


def test_the_estimate_of_a_factorial_is_within_its_bound(library):
    rng = np.random.default_rng(0)
    centres = 10 * 9e17 ** rng.random(100_000) ** 3
    far = np.sinh(rng.uniform(-35, 35, centres.size))
    offsets = np.where(rng.random(far.size) < 0.5, far, np.arcsinh(far) * centres**0.5 / 4)
    offsets = np.maximum(np.floor(offsets), -np.floor(centres))
    arguments = np.floor(centres) + offsets + 1, offsets + 1 - centres % 1, centres
    assert np.max(list(map(library.miss_of_gamma_excess, *arguments))) < 0.6


MEANS = [10.0, 14.043, 28.447, *np.geomspace(10.1, 1e6, 25).tolist()]
HATS = [
    *(Case("poisson", (mean,), "int64") for mean in MEANS),
    Case("binomial", (23, 0.45834), "int64"),
    *(Case("binomial", (int(m / p) + 1, p), "int64") for m in MEANS[::3] for p in (0.5, 0.1, 1e-6)),
]


@pytest.mark.parametrize("case", HATS, ids=str)
def test_the_law_lies_between_squeeze_and_hat(library, case):
    """Finds each candidate's chance of acceptance by bisection. Where the law crossed the hat or
    the squeeze, that chance would be the same for neighbours."""
    call, first = Call(case), np.arange(1, 3000, dtype=np.uint64) * np.uint64(ONES // 3001 + 999)
    chance = np.zeros_like(first)
    for bit in range(63, 37, -1):
        tried = chance | np.uint64(1 << bit)
        chance = np.where(draw_from(library, call, np.c_[first, tried])[1], tried, chance)
    assert chance.max() / 2**64 > 0.9
    finer = np.arange(2**15, dtype=np.uint64) << np.uint64(49)
    assert not draw_from(library, call, np.c_[finer, np.full_like(finer, ONES)])[1].any()
    likely = chance[chance > 2**60]
    assert not ((likely[2:] == likely[1:-1]) & (likely[2:] == likely[:-2])).any()


@pytest.mark.parametrize("case", [case for case in CASES if not case.core], ids=str)
def test_extreme_words_give_values_of_the_law(library, case):
    words = [0, ONES, 2**63, 2**63 - 1, 2**31, 2**31 - 1, 2**63 + 2**31, ONES - 2**31]
    values, _ = draw_from(library, Call(case), list(itertools.product(words, repeat=2)))
    heavy = case.method in ("pareto", "standard_t") and case.dtype == "float32"
    assert (~np.isnan(values) if heavy else np.isfinite(values)).all()
    assert "float" in case.dtype or (values >= 0).all()


TAILS = {
    "laplace": stats.laplace(),
    "logistic": stats.logistic(),
    "gumbel": stats.gumbel_r(),
    "standard_cauchy": stats.cauchy(),
    "rayleigh": stats.rayleigh(),
    "pareto": stats.lomax(3.0),
    "weibull": stats.weibull_min(3.0),
    "power": stats.powerlaw(3.0),
}


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("method", TAILS)
def test_both_tails_have_full_precision(library, method, dtype):
    law, width = TAILS[method], 8 * np.dtype(dtype).itemsize
    call, depths = Call(Case(method, law.args, dtype)), np.arange(2, width + 30)
    areas = 1.25 * 2.0**-depths
    quantiles = [law.ppf(areas), law.isf(areas)]
    if method == "power":
        quantiles[1] = np.exp(np.log1p(-areas) / 3)
    if method in ("gumbel", "power"):  # they fall as the word grows
        quantiles.reverse()
    for side, expected in enumerate(quantiles):
        # The word, and the 64 bits that continue it.
        fixed = [(5 << width + 62 - int(depth)) | side << width + 63 for depth in depths]
        blocks = [number >> 64 | (number & ONES) << width for number in fixed]
        values, _ = draw_from(library, call, [(block & ONES, block >> 64) for block in blocks])
        grid = np.where(areas >= 2.0 ** {32: -17, 64: -21}[width], 2.0**-width / areas, 2.0**-33)
        tolerance = 2 * grid + 32 * np.finfo(dtype).eps
        assert (abs(values / expected - 1) < tolerance).all()


@pytest.mark.parametrize("p", [0.0, 2.0**-70, 0.25 + 2.0**-50, 1.0])
def test_bernoulli_is_exact_beyond_one_word(library, p):
    threshold = int(p * 2**96)
    numbers = [n for n in (threshold - 1, threshold) if 0 <= n < 2**96]
    blocks = [number >> 64 | (number & ONES) << 32 for number in numbers]
    call = Call(Case("bernoulli", (p,), "int64"))
    values, _ = draw_from(library, call, [(block & ONES, block >> 64) for block in blocks])
    assert values.tolist() == [number < threshold for number in numbers]
