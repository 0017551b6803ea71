"""The core samplers' end points, accuracy, tails and bounds."""

import ctypes

import numpy as np
import pytest
import transforms
from helpers import assert_rate, assert_same, reference_block
from scipy import stats
from transforms import TYPES, float32_errors, float64_ulps, spread_words, transform

from hashrand import Generator, asnumpy

BOTH_LAWS = pytest.mark.parametrize("law", ["normal", "exponential"])


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("more", [0, 2**64 - 1])
def test_end_points(dtype, more):
    top = 2**64 - 1 if dtype == "float64" else 2**32 - 1
    words = [0, 0, top, top, 0, top, top, 0, top // 2, top // 2 + 1]
    random, uniform, normal, exponential = (
        transform(n, dtype, words, more) for n in transforms.LAWS
    )
    assert random.min() == 0 and random.max() < 1
    assert uniform.min() == 1 and uniform.max() < 2
    assert np.isfinite([normal, exponential]).all()
    assert exponential.min() > 0


@BOTH_LAWS
def test_float32_accuracy(law):
    words = spread_words(2**20, 2) >> np.uint64(32)
    for more in (0, 12345, 2**63, 2**64 - 1):
        ulps, absolute = float32_errors(law, words, more)
        assert ulps <= 4 and absolute <= 3e-7


@BOTH_LAWS
def test_float64_accuracy(law):
    assert float64_ulps(law, spread_words(10_000, 3), more=98765) <= 4


@BOTH_LAWS
def test_draws_are_the_transform_of_their_words(make, engine, law):
    count, sliver = 2**20, 2**15 if law == "normal" else 2**16
    words = asnumpy(make(1).bits(count))
    expected = transform(law, "float32", words)
    rare = np.flatnonzero(words & np.uint32(2**31 - 1 if law == "normal" else 2**32 - 1) < sliver)
    for position in rare.tolist():
        low, high, _, _ = reference_block(engine, 1, position, 0, 2**31)
        expected[position] = transform(law, "float32", [words[position]], high << 32 | low)[0]
    assert rare.size
    assert_same(getattr(make(1), law)(size=count, dtype="f4"), expected.astype("f4"))


def test_float64_draws_are_the_transform_of_their_words(make, engine):
    def words(n, domain):
        return np.array(reference_block(engine, 2, n, 0, domain), "<u4").view("<u8")

    normals, exponentials = (
        asnumpy(make(2).normal(size=2**23)),
        asnumpy(make(2).exponential(size=2**23)),
    )
    farthest = int(np.hypot(normals[::2], normals[1::2]).argmax())
    assert words(farthest, 5)[0] < 2**44
    for n in (0, 1, farthest):
        expected = transform("normal", "float64", words(n, 5), int(words(n, 6)[0]))
        assert_same(normals[2 * n : 2 * n + 2], expected)
    largest = int(exponentials.argmax())
    assert words(largest // 2, 1)[largest % 2] < 2**44
    for p in (0, 1, largest):
        word, more = words(p // 2, 1)[p % 2], int(words(p, 2**31)[0])
        assert exponentials[p] == transform("exponential", "float64", [word], more)[0]


def test_no_standard_normal_is_zero():
    """A GPU relies on it where it skips the scaling. These words give the smallest."""
    assert (transform("normal", "float32", np.arange(2**31 - 2**20, 2**31)) > 0).all()
    words = [(2**64 - 1, angle) for angle in (0, 2, 2**63 - 1, 2**63, 2**64 - 1)]
    assert transform("normal", "float64", words).all()


@pytest.mark.parametrize(("law", "bound"), [("normal", 7), ("normal", 10), ("exponential", 30)])
def test_tails_past_32_bits_have_the_true_rate(law, bound):
    """Only word 0 gets this far, so the rate follows from the further bits at which it stops."""
    low, high = 0, 2**64
    while high - low > 1:
        middle = (low + high) // 2
        beyond = transform(law, "float32", [0], middle)[0] > bound
        low, high = (middle, high) if beyond else (low, middle)
    true_rate = stats.norm.sf(bound) if law == "normal" else np.exp(-bound)
    assert high / 2**96 == pytest.approx(true_rate, rel=1e-4, abs=0)


@pytest.mark.parametrize(
    ("law", "bound", "rate"),
    [("exponential", 17, np.exp(-17)), ("normal", 5.8, 2 * stats.norm.sf(5.8))],
)
def test_float32_tails_past_24_bits_occur(law, bound, rate):
    rng, out, hits, count = Generator(3, device="cpu"), np.empty(2**16, "f4"), 0, 2**31
    for _ in range(count // out.size):
        getattr(rng, law)(out=out)
        hits += np.count_nonzero(out > bound) + np.count_nonzero(out < -bound)
    assert hits > 0
    assert_rate(hits, count, rate)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_laws(make, dtype):
    for method, arguments, law in [
        ("uniform", (-2, 3), stats.uniform(-2, 5)),
        ("normal", (1, 3), stats.norm(1, 3)),
        ("exponential", (2,), stats.expon(0, 2)),
    ]:
        values = asnumpy(getattr(make(4), method)(*arguments, 2**19, dtype)).astype(float)
        assert stats.kstest(values, law.cdf).pvalue > 1e-4
        # Neighbours share a block.
        cells = np.histogram2d(*law.cdf(values).reshape(-1, 2).T, 16, [(0, 1), (0, 1)])[0]
        assert stats.chisquare(cells.ravel()).pvalue > 1e-4


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_half_types_round_once_from_float32(make, dtype):
    narrow = asnumpy(make(5).normal(0.1, 3, 10**5, dtype))
    assert_same(narrow, asnumpy(make(5).normal(0.1, 3, 10**5, "f4")).astype(narrow.dtype))


@pytest.mark.filterwarnings("ignore:overflow")
def test_float16_rounding_at_every_tie():
    ties = np.arange(0, 0x7F800000, 2**12, dtype=np.uint32)
    bits = np.concatenate([ties, ties + 1, ties[1:] - 1, ties | np.uint32(2**31)])
    out, pointer = np.empty(bits.size, "f2"), transforms.pointer
    transforms.compiled().round_to_half(pointer(bits), ctypes.c_uint64(bits.size), pointer(out))
    assert_same(out, bits.view("f4").astype("f2"))


@pytest.mark.parametrize(
    ("low", "high", "dtype"),
    [
        (2**23, 2**23 + 1, "f4"),
        (1, np.nextafter(1, 2), "f8"),
        (1, np.nextafter(1, 2), "f4"),
        (1024, 1025, "f2"),
        (0, 5e-324, "f8"),
        (3, 3, "f4"),
    ],
)
def test_uniform_with_one_value_left_gives_low(make, low, high, dtype):
    assert (asnumpy(make(6).uniform(low, high, 1000, dtype)) == low).all()


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(("low", "high"), [(0.1, 0.11), (-1.7, -1.66), (-1e-7, 0), (-0.3, 0.3)])
def test_uniform_bounds_hold_as_given_and_as_rounded(make, dtype, low, high):
    values = asnumpy(make(7).uniform(low, high, 10**5, dtype))
    rounded_high = float(values.dtype.type(high))
    values = values.astype(float)
    assert values.min() >= low
    assert values.max() < min(high, rounded_high)


def test_denormals_are_kept(make):
    values = asnumpy(make(8).exponential(2.0**-140, 1000, "f4")).astype(float)
    assert values.min() > 0
    assert (
        abs(values - asnumpy(make(8).exponential(1, 1000, "f4")).astype(float) * 2.0**-140).max()
        <= 2**-148
    )


def test_integers_have_no_modulo_bias(make):
    values = asnumpy(make(9).integers(0, 3 * 2**30, 10**6))
    assert_rate(np.count_nonzero(values < 2**30), values.size, 1 / 3)


@pytest.mark.parametrize(
    ("low", "high", "dtype"),
    [
        (0, 2**32 + 1, "i8"),
        (0, 2**63, "i8"),
        (0, 2**64, "u8"),
        (-(2**63), 2**63, "i8"),
        (-128, 128, "i1"),
    ],
)
def test_wide_bounds(make, low, high, dtype):
    values = asnumpy(make(10).integers(low, high, 10**4, dtype))
    margin = (high - low) // 100
    assert (
        low <= int(values.min()) <= low + margin and high - 1 - margin <= int(values.max()) < high
    )
    assert_same(make(10).integers(low, high - 1, 10**4, dtype, endpoint=True), values)


def test_the_dtype_does_not_change_integers(make):
    expected = asnumpy(make(11).integers(0, 2, 1000))
    for dtype in ("?", "i1", "u2", "i4", "u8"):
        assert_same(make(11).integers(0, 2, 1000, dtype), expected.astype(dtype))
