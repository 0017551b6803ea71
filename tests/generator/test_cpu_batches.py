"""The CPU's batches, whose lanes part ways, against values that are drawn one at a time."""

import itertools

import numpy as np
import pytest
from cases import FLOATS
from helpers import assert_same, portable_code

from hashrand import Generator, _native

SHAPES = [1e-9, 0.03, 0.5, 1, 1.01, 2, 3, 40, 1e12]
CHANCES = [0, 1e-12, 0.02, 0.3, 0.5, 0.9, 1]
REAL, WHOLE = FLOATS[:2], ("int64",)
# Each element takes each parameter from its list, so a pack holds every regime.
MIXED = [
    ("gamma", [[0, *SHAPES], [0, 2]], REAL),
    ("chisquare", [SHAPES], REAL),
    ("beta", [SHAPES, SHAPES], REAL),
    ("f", [SHAPES, SHAPES], REAL),
    ("noncentral_chisquare", [SHAPES, [0, 3, 50, 1e15]], REAL),
    ("noncentral_f", [SHAPES, SHAPES, [0, 3, 50]], REAL),
    ("standard_t", [SHAPES], REAL),
    ("wald", [SHAPES, SHAPES], REAL),
    ("vonmises", [[-700, -3, 0, 3], [0, *SHAPES]], REAL),
    ("truncated_normal", [[-np.inf, -3, -0.1, 0], [0.1, 2, np.inf], [-9, 0, 9], [0.3, 1]], FLOATS),
    ("poisson", [[0, 0.1, 9.99, 10, 130, 720, 1e18]], WHOLE),
    ("binomial", [[0, 1, 20, 150, 10**6, 2**62], CHANCES], WHOLE),
    ("hypergeometric", [[9, 16, 17, 500, 10**15], [11, 300, 10**14], [0, 5, 17, 20]], WHOLE),
    ("negative_binomial", [SHAPES, CHANCES[2:]], WHOLE),
    ("logseries", [[*CHANCES[:-1], 0.999999]], WHOLE),
    ("zipf", [[1.001, 1.1, 2, 30]], WHOLE),
    ("integers", [[-5, 0], [1, 16_000_000, 2**24 + 1, 2**62 + 2**61]], WHOLE),
]


@pytest.fixture(params=["avx2", "avx512"])
def instruction_set(request):
    with portable_code(request.param):
        if _native.instruction_set() != request.param:
            pytest.skip(f"this processor lacks {request.param}")
        yield


@pytest.mark.parametrize(("method", "choices", "dtypes"), MIXED, ids=[row[0] for row in MIXED])
def test_lanes_in_different_regimes(instruction_set, engine, method, choices, dtypes):
    picker, rng = np.random.default_rng(1), Generator(2, engine=engine, device="cpu")
    arrays = [picker.choice(values, 20_011) for values in choices]
    for dtype in dtypes:
        found = getattr(rng.at(2**32 - 999), method)(*arrays, dtype=dtype)
        with portable_code():
            assert_same(found, getattr(rng.at(2**32 - 999), method)(*arrays, dtype=dtype))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("varying", [(0,), (1,), (0, 1)])
def test_uniform_bounds_that_are_read_in_the_loop(dtype, varying):
    picker, rng = np.random.default_rng(1), Generator(2, device="cpu", position=3)
    choices = ([-1e4, -0.1, -0.0, 0.3, 1 / 3], [1 / 3, 0.4, 1, 6e4])
    bounds = [picker.choice(c, 601 if p in varying else None) for p, c in enumerate(choices)]
    pairs = zip(*np.broadcast_arrays(*bounds), strict=True)
    found = rng.at(3).uniform(*bounds, dtype=dtype)
    assert_same(found, np.concatenate([rng.uniform(*map(float, pair), 1, dtype) for pair in pairs]))


@pytest.mark.parametrize("kind", ["int64", "uint64"])
@pytest.mark.parametrize("place", [0, 255, 256, 700])
def test_one_bad_bound_among_ranges_that_do_not_overlap(kind, place):
    rng, low = Generator(2, device="cpu"), np.arange(701).astype(kind) % 200
    assert_same(rng.integers(low, low + 1, dtype="uint8"), low.astype("uint8"))
    for bad_low, bad_high in ((7, 7), (0, 257), (-1, 300), (0, -1)):
        bounds = np.zeros_like(low), np.full_like(low, 9)
        bounds[0][place], bounds[1][place] = np.array([bad_low, bad_high]).astype(kind)
        with pytest.raises((ValueError, OverflowError), match=rf"\[{place}\]"):
            rng.integers(*bounds, dtype="uint8")


def test_a_fault_spoils_only_its_own_lane(instruction_set):
    rng, shapes = Generator(3, device="cpu"), np.full(999, 2.5)
    expected = rng.at(0).gamma(shapes)
    shapes[[5, 700]], expected[[5, 700]] = -1, np.nan
    assert_same(rng.gamma(shapes, check=False), expected)


@pytest.mark.parametrize("shape", [(200_000,), (70_000, 3), (800, 257)])
def test_the_first_fault_is_named_whichever_thread_meets_it(shape, monkeypatch):
    monkeypatch.setenv("HASHRAND_NUM_THREADS", "3")
    for first in (0, 65_500, 65_536, 131_100, 199_999):
        scales = np.ones((2, *shape[::-1])).T[..., 0]
        scales.flat[first::900] = -1
        index = ", ".join(map(str, np.unravel_index(first, shape)))
        with pytest.raises(ValueError, match=rf"scale\[{index}\]"):
            Generator(4, device="cpu").normal(np.zeros(shape), scales)


DRAWS = [
    ("random", (), "float16"),
    ("exponential", (2.0,), "float32"),  # some of its words are rare
    ("normal", (1.0, 2.0), "float64"),
    ("integers", (0, 2**63 + 2**61), "uint64"),
    ("poisson", (20.0,), "uint8"),
]


@pytest.mark.parametrize(("method", "arguments", "dtype"), DRAWS, ids=[row[0] for row in DRAWS])
@pytest.mark.parametrize("shape", [(3, 5, 7), (2, 300, 129), (1100, 2, 33), (70, 31, 67)])
def test_every_tiling_of_out(method, arguments, dtype, shape):
    rng = Generator(5, device="cpu")
    expected = getattr(rng.at(1), method)(*arguments, size=shape, dtype=dtype)
    varying = [np.full((shape[1], 1), a) for a in arguments[:-1]]
    varying += [np.full(shape[2], a) for a in arguments[-1:]]
    for order, step in itertools.product(itertools.permutations(range(3)), (1, -2)):
        for given in (arguments, varying):
            memory = np.zeros([shape[axis] * abs(step) for axis in order], dtype)
            out = memory[::step, ::step, ::step].transpose(np.argsort(order))
            getattr(rng.at(1), method)(*given, out=out)
            assert_same(out, expected)
            assert np.count_nonzero(memory) == np.count_nonzero(expected)


@pytest.mark.parametrize(("method", "arguments", "dtype"), DRAWS, ids=[row[0] for row in DRAWS])
@pytest.mark.parametrize("level", ["portable", "avx2", "avx512"])
def test_listed_positions(engine, level, method, arguments, dtype):
    rng, shape = Generator(6, engine=engine, device="cpu", position=2**34 - 9999), (3001, 70)
    ids = np.random.default_rng(7).integers(-3001, 3001, 2000)
    keys = [np.s_[::-1, ::-1], np.s_[:, 5], np.s_[::3, 8:12], np.s_[:, 3:67]]
    keys += [np.s_[:, ids[:99] % 70], np.s_[:99, ids % 70]]
    keys += [np.s_[ids, 7], np.s_[ids.astype("i2"), 1:4], np.s_[ids[::2].reshape(-1, 4), 1:40]]
    expected = getattr(rng.at(rng.position), method)(*arguments, size=shape, dtype=dtype)
    for given in (arguments, [np.full(shape[1], a) for a in arguments]):
        lazy = getattr(rng.at(rng.position).lazy, method)(*given, size=shape, dtype=dtype)
        with portable_code(level):
            for key in keys:
                assert_same(lazy[key], expected[key])


def row_calls(count, length):
    picker = np.random.default_rng(8)
    alphas = picker.choice([0, 0.01, 0.5, 1, 3], (count, length))
    alphas *= picker.choice([1, 0.1], (count, 1))
    alphas[:, 1] = 0.2
    chances = (alphas / alphas.sum(1, keepdims=True)).astype("f4")
    colors = picker.choice([0, 3, 20, 900], (count, length))
    cov = np.eye(length) + picker.uniform(0, 1) * np.ones((length, length))
    for dtype in REAL:
        yield "dirichlet", (alphas,), (), dtype
        yield "multivariate_normal", (alphas,), (cov,), dtype
    yield "multinomial", (picker.choice([0, 1, 30, 5000], count), chances), (), "int16"
    yield "multivariate_hypergeometric", (colors, picker.integers(colors.sum(1) + 1)), (), "int64"


@pytest.mark.parametrize(("count", "length"), [(301, 3), (7, 141)])
def test_rows_side_by_side(instruction_set, count, length):
    rng = Generator(9, device="cpu")
    for method, arrays, shared, dtype in row_calls(count, length):
        with portable_code():
            draw = getattr(rng.at(1), method)
            expected = [draw(*row, *shared, dtype=dtype) for row in zip(*arrays, strict=True)]
        for order in "CF":
            out = np.empty((count, length), dtype, order)
            getattr(rng.at(1), method)(*arrays, *shared, out=out)
            assert_same(out, np.array(expected))


@pytest.mark.parametrize("dtype", ["int64", "uint16"])
def test_one_class_takes_every_trial(instruction_set, dtype):
    trials, out = np.arange(903).reshape(3, 301), np.zeros((301, 3, 2), dtype).transpose(1, 0, 2)
    Generator(9, device="cpu").multinomial(trials, [1.0], out=out[..., :1])
    assert_same(out, np.stack([trials, 0 * trials], -1).astype(dtype))


@pytest.mark.parametrize(("dtype", "least"), [("float32", 2.0**-32), ("float64", 2.0**-800)])
def test_both_nudges_of_an_exponential_round_alike(dtype, least):
    """Many products with 1.5 are ties."""
    rng = Generator(10, device="cpu")
    below, above = (rng.at(0).exponential(scale * least, 10**5, dtype) for scale in (0.75, 1.5))
    assert_same(below * 2, above)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f8", "g"])
def test_whole_floats_as_bounds(dtype):
    rng, high = Generator(11, device="cpu"), np.array([[-3, 7], [2048, 5]])
    assert_same(rng.at(0).integers(-9, high.astype(dtype)), rng.at(0).integers(-9, high))
    for bad, error in [(0.5, TypeError), (np.nan, ValueError), (np.inf, ValueError)]:
        with pytest.raises(error, match="high"):
            rng.integers(0, np.array([4, bad], dtype))


def test_float_bounds_past_int64():
    rng, high = Generator(12, device="cpu"), np.array([2**63, 5], "u8")
    assert_same(*(rng.at(0).integers(0, h, dtype="u8") for h in (high * 1.0, high)))
