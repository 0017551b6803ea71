"""`sobol`: SciPy's points, their scrambling, and their normals."""

import copy
import pickle

import mpmath
import numpy as np
import pytest
from helpers import ROOT, assert_same, portable_code, reference_block, to_device
from scipy import special, stats
from scipy.stats import qmc

from hashrand import Generator, asnumpy

pytestmark = pytest.mark.filterwarnings("ignore:The balance properties")


def of_scipy(d, first, count):
    """Its `fast_forward` is slow, so far points come from its direction numbers."""
    engine = qmc.Sobol(d, scramble=False, bits=32)
    if first == 0:
        return engine.random(count)
    numbers = np.arange(first, first + count, dtype=np.uint64)
    codes = (numbers ^ numbers >> np.uint64(1))[:, None] >> np.arange(32, dtype=np.uint64)
    used = engine._sv * (codes % 2).astype(np.uint32)[:, None, :]
    return np.bitwise_xor.reduce(used, axis=-1) / 2**32


def reversed_bits(x):
    return sum((x >> np.uint32(k) & np.uint32(1)) << np.uint32(31 - k) for k in range(32))


def scrambled(rng, points):
    """The digits that docs/draws.md defines."""
    low, high, sequence, _ = reference_block(rng.engine, rng.key, rng.position, rng.sequence, 8)
    source = Generator(high << 32 | low, engine=rng.engine, device="cpu", sequence=sequence)
    keys, x = source.bits((points.shape[1], 8)).T, reversed_bits((points * 2**32).astype("u4"))
    for k, even in enumerate(np.uint32([0x6A09E666, 0xBB67AE84, 0x3C6EF372, 0xA54FF53A])):
        x = x * (keys[2 * k + 1] | np.uint32(1)) + keys[2 * k]
        x ^= x * even
    return reversed_bits(x)


@pytest.mark.parametrize(
    ("d", "first", "count"),
    [
        (1, 0, 1),
        (1, 0, 70_001),
        (3, 0, 5000),
        (37, 0, 1031),
        (21_201, 0, 40),
        (4, 2**20 - 77, 30_000),
        (1001, 2**31 - 9, 20),
        (21_201, 2**32 - 3, 3),
        (5, 2**32 - 3000, 3000),
    ],
)
def test_the_definition(d, first, count, make):
    plain, rng = of_scipy(d, first, count), make(6, position=11)
    assert_same(make(6).sobol(d, scramble=False).at(first).random(count), plain)
    digits, points = scrambled(rng, plain), rng.sobol(d)
    assert_same(points.at(first).random(count), (digits + 0.5) / 2**32)
    assert_same(points.at(first).random(count, "f4"), (((digits >> 9) + 0.5) / 2**23).astype("f4"))
    assert rng.position == 12


@pytest.mark.parametrize("level", ["portable", "avx2", "avx512"])
@pytest.mark.parametrize("d", [1, 9, 101, 393])
def test_every_instruction_set(d, level):
    rng = Generator(6, device="cpu")
    digits, points = scrambled(rng, of_scipy(d, 5, 700)), rng.sobol(d)
    with portable_code(level):
        assert_same(points.at(5).random(700), (digits + 0.5) / 2**32)
        assert_same(points.at(5).random(700, "f4"), (((digits >> 9) + 0.5) / 2**23).astype("f4"))


@pytest.mark.parametrize("scramble", [True, False])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("method", ["random", "normal"])
def test_the_same_bits_however_it_is_cut(method, dtype, scramble, device):
    with portable_code():
        twin = Generator(6, device="cpu").sobol(7, scramble=scramble)
        expected = getattr(twin, method)(200_000, dtype)
    points = Generator(6, device=device).sobol(7, scramble=scramble)
    parts = [asnumpy(getattr(points, method)(n, dtype)) for n in (1, 0, 6, 100_000, 99_993)]
    assert_same(np.concatenate(parts), expected)
    out = to_device(np.zeros((50, 9), dtype), device)
    getattr(points.at(3), method)(out=out[:, 1:8])
    assert_same(asnumpy(out)[:, 1:8], expected[3:53])


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_scrambling_keeps_the_net(dtype, device):
    points = Generator(1, device=device).sobol(40).at(5 * 4096)
    x = asnumpy(points.random(4096, dtype))
    assert (np.sort(np.floor(x * 4096), axis=0) == np.arange(4096)[:, None]).all()
    for bits in range(13):  # the first two dimensions are a (0, 12, 2)-net
        boxes = np.floor(x[:, 0] * 2**bits) * 4096 + np.floor(x[:, 1] * 2 ** (12 - bits))
        assert len(np.unique(boxes)) == 4096
    assert 0 < x.min() < x.max() < 1


def test_a_point_is_uniform_and_its_coordinates_independent():
    rng = Generator(1, device="cpu")
    x = np.concatenate([rng.sobol(2000).at(position).random(1) for position in (0, 0, 9)]).ravel()
    assert stats.kstest(x, "uniform").pvalue > 1e-4
    assert stats.pearsonr(x[::2], x[1::2]).pvalue > 1e-4


def test_an_estimate_is_unbiased_and_its_error_falls_at_owens_rate():
    rng, sizes = Generator(1, device="cpu"), 2 ** np.arange(6, 15, 2)
    runs = [np.exp(rng.sobol(2).random(sizes[-1]).sum(axis=1)).cumsum() for _ in range(200)]
    errors = np.array(runs)[:, sizes - 1] / sizes - (np.e - 1) ** 2
    assert (stats.ttest_1samp(errors, 0).pvalue > 1e-4).all()
    slope = np.polyfit(np.log(sizes), np.log(errors.std(axis=0)), 1)[0]
    assert -1.6 < slope < -1.35  # n^-1.5 sqrt(log n); a random shift alone gives -1


def test_normals_are_the_inverse_of_the_same_points(device):
    points = Generator(1, device=device).sobol(1)
    u, z = (asnumpy(draw(2**22)).ravel() for draw in (points.at(0).random, points.at(0).normal))
    order = np.argsort(u)
    chosen = order[np.r_[:60, 60 : 2**22 : 20_011, 2**21 - 20 : 2**21 + 20, -60:0]]
    with mpmath.workdps(40):
        exact = [mpmath.sqrt(2) * mpmath.erfinv(2 * mpmath.mpf(x) - 1) for x in u[chosen]]
        errors = [
            abs(own - true) / np.spacing(abs(own))
            for own, true in zip(z[chosen], exact, strict=True)
        ]
    assert max(errors) < 6
    narrow = asnumpy(points.at(0).normal(2**22, "f4")).ravel()
    np.testing.assert_allclose(narrow, special.ndtri(u), rtol=5e-7, atol=6e-8)


def test_the_farthest_unscrambled_normals(device):
    points = Generator(1, device=device).sobol(1, scramble=False)
    assert asnumpy(points.normal(2)).tolist() == [[-np.inf], [0]]
    last = asnumpy(points.at(2**32 - 1).normal(1)).item()
    assert last == pytest.approx(special.ndtri(2.0**-32), rel=1e-15)


def test_it_moves_copies_and_pickles(make):
    points = make(2).sobol(3).advance(5)
    twins = [copy.copy(points), copy.deepcopy(points), pickle.loads(pickle.dumps(points))]
    expected = points.random(4)
    for twin in twins:
        assert_same(twin.random(4), expected)
    assert (points.position, points.d, points.scramble) == (9, 3, True)


def test_a_stored_one_opens():
    points = pickle.loads((ROOT / "tests/fixtures/sobol_v1.pickle").read_bytes())
    digits = scrambled(Generator(42, engine="md5", sequence=7, position=3), of_scipy(5, 1000, 4))
    assert_same(points.random(4), (digits + 0.5) / 2**32)


def test_bad_arguments_take_no_position(device):
    rng = Generator(1, device=device)
    for d, error in ((0, ValueError), (21_202, ValueError), (2.0, TypeError)):
        with pytest.raises(error, match="d must be"):
            rng.sobol(d)
    assert rng.position == 0
    points = rng.sobol(2).at(10)
    for call, error, message in [
        (lambda: points.random(2**32), ValueError, r"there are 2\*\*32"),
        (lambda: points.advance(2**32), ValueError, r"there are 2\*\*32"),
        (lambda: points.at(2**32 + 1), ValueError, r"at most 2\*\*32"),
        (lambda: points.normal(-1), ValueError, "n must be non-negative"),
        (lambda: points.random(4, "f2"), TypeError, "dtype must be float64 or float32"),
        (lambda: points.random(out=np.zeros((4, 3))), ValueError, "out must have shape"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert points.position == 10
