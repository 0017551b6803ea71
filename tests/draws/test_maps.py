"""`dropout` and `round_stochastic` against their definitions and laws."""

import ml_dtypes
import numpy as np
import pytest
from helpers import assert_rate, assert_same, portable_code, to_device

from hashrand import Generator, GeneratorArray, asnumpy

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
NARROW = [np.dtype("f2"), BFLOAT16]


def dropped(rng, x, p):
    wide = "f8" if x.dtype == "f8" else "f4"
    with np.errstate(all="ignore"):
        scaled = (x.astype(wide) * np.array(1 / (1 - p) if p < 1 else 0, wide)).astype(x.dtype)
    return np.where(rng.bernoulli(1 - p, x.shape), scaled, np.zeros((), x.dtype))


def rounded(rng, x, dtype):
    """Of finite values. The step past the largest number is as long as the one before it."""
    facts, size = ml_dtypes.finfo(dtype), np.abs(x).astype(float)
    step = 2.0 ** (np.frexp(np.maximum(size, float(facts.tiny)))[1] - 1 - facts.nmant)
    lower = np.floor(size / step)
    goes_up = rng.bits(x.shape) / 2**32 < size / step - lower
    with np.errstate(over="ignore"):
        return np.copysign((lower + goes_up) * step, x).astype("f4").astype(dtype)


def twins(engine, device, position=0):
    return (Generator(8, engine=engine, device=d, position=position) for d in (device, "cpu"))


def values(shape, dtype="f4"):
    return np.random.default_rng(1).standard_normal(shape).astype(dtype)


def of_every_size(count):
    x = np.random.default_rng(1).integers(2**32, size=count, dtype="u4").view("f4")
    x = np.where(np.isfinite(x), x, np.float32(0))
    x[::2] = values(len(x[::2])) * 2.0 ** np.resize(np.arange(-62, 18), len(x[::2]))
    return x


@pytest.mark.parametrize("dtype", [np.dtype("f8"), np.dtype("f4"), *NARROW], ids=str)
def test_dropout(dtype, engine, device):
    rng, twin = twins(engine, device, 2**34 - 9000)
    for size, p in [(1, 0.5), (63, 0.1), (5000, 0), (300_001, 0.3), (2049, 1), (70_002, 1e-5)]:
        x = values(size, dtype)
        assert_same(rng.dropout(x, p), dropped(twin, x, p))
    assert rng.position == twin.position


@pytest.mark.parametrize("dtype", NARROW, ids=str)
def test_round_stochastic(dtype, engine, device):
    rng, twin = twins(engine, device, 2**34 - 9000)
    for size in (1, 62, 300_001, 70_002, 5000):
        x = of_every_size(size)
        assert_same(rng.round_stochastic(x, dtype), rounded(twin, x, dtype))
    assert rng.position == twin.position


def test_portable_code():
    (rng, twin), x = twins("philox", "cpu"), of_every_size(5000)
    with portable_code():
        assert_same(rng.dropout(x, 0.3), dropped(twin, x, 0.3))
        for dtype in NARROW:
            assert_same(rng.round_stochastic(x, dtype), rounded(twin, x, dtype))


@pytest.mark.parametrize(
    "key", [np.s_[:, 3:], np.s_[:, 8:264], np.s_[::-1], np.s_[1:, ::2], np.s_[5, 1:]], ids=str
)
def test_strides_and_in_place(key, device):
    (rng, twin), x = twins("philox", device, 1), values((37, 512))
    given, out = to_device(x, device), to_device(np.zeros(x.shape, "f2"), device)
    assert_same(rng.dropout(given[key], 0.4), dropped(twin, x[key], 0.4))
    rng.round_stochastic(given[key], out=out[key])
    assert_same(asnumpy(out)[key], rounded(twin, x[key], "f2"))
    view = given[key]
    assert rng.dropout(view, 0.4, out=view) is view
    x[key] = dropped(twin, x[key], 0.4)
    assert_same(given, x)


def test_an_out_that_overlaps_x_on_the_host():
    (rng, twin), x = twins("philox", "cpu"), values(5000)
    expected = dropped(twin, x[:-1], 0.4)
    assert_same(rng.dropout(x[:-1], 0.4, out=x[1:]), expected)


@pytest.mark.parametrize("shape", [(3,), (3, 5), (3, 2, 1001), (3, 70_000)], ids=str)
def test_a_generator_for_each_row(shape, device):
    rngs, x = GeneratorArray([1, 2, 3], device=device, position=[0, 5, 2**34 - 2]), values(shape)
    alone = [Generator(g.key, device="cpu", position=g.position) for g in rngs]
    pairs = list(zip(alone, (x[i, ...] for i in range(3)), strict=True))
    assert_same(rngs.dropout(x, 0.2), np.stack([g.dropout(row, 0.2) for g, row in pairs]))
    expected = np.stack([g.round_stochastic(row, "f2") for g, row in pairs])
    assert_same(rngs.round_stochastic(x, "f2"), expected)
    assert [rng.position for rng in rngs] == [rng.position for rng in alone]


@pytest.mark.parametrize("dtype", NARROW, ids=str)
def test_exact_values_infinities_and_nan_stay(dtype, device):
    every = np.arange(2**16, dtype="u2").view(dtype)
    result = asnumpy(Generator(1, device=device).round_stochastic(every.astype("f4"), dtype))
    is_nan = np.isnan(every.astype("f4"))
    assert_same(result[~is_nan], every[~is_nan])
    assert np.isnan(result[is_nan].astype("f4")).all()
    faint_nan = np.full(200, 0x7F800001, "u4").view("f4")
    result = Generator(1, device=device).round_stochastic(faint_nan, dtype)
    assert np.isnan(asnumpy(result).astype("f4")).all()


@pytest.mark.parametrize("dtype", ["f8", "f4", *NARROW], ids=str)
def test_dropped_infinities_and_nan_are_zero_and_kept_ones_have_one_form(dtype, device):
    x = np.resize([np.inf, -np.inf, np.nan, -np.nan], 4000).astype(dtype)
    result, is_kept = Generator(1, device=device).dropout(x), Generator(1).bernoulli(0.5, 4000)
    assert_same(result, Generator(1, device="cpu").dropout(x))
    assert np.array_equal(asnumpy(result).astype("f8") == 0, ~asnumpy(is_kept))


@pytest.mark.parametrize(
    ("dtype", "lower", "step"),
    [("f2", 1, 2**-10), ("f2", 0, 2**-24), (BFLOAT16, 1, 2**-7), (BFLOAT16, 2**-130, 2**-133)],
)
@pytest.mark.parametrize("fraction", [2**-11, 0.25, 0.875])
def test_rounding_is_unbiased(dtype, lower, step, fraction, device):
    x = np.full(400_000, -(lower + fraction * step), "f4")
    result = -asnumpy(Generator(1, device=device).round_stochastic(x, dtype)).astype(float)
    assert set(result) == {lower, lower + step}
    assert_rate((result > lower).sum(), x.size, fraction)


def test_the_rate_of_dropout(device):
    result = asnumpy(Generator(1, device=device).dropout(np.ones(10**6), 0.2))
    assert set(result) == {0, 1.25}
    assert_rate((result == 0).sum(), result.size, 0.2)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda g: g.dropout(values(3), 1.5), ValueError, r"p must be in \[0, 1\]"),
        (lambda g: g.dropout(values(3), np.nan), ValueError, r"p must be in \[0, 1\]"),
        (lambda g: g.dropout(values(3), [0.5]), TypeError, "p must be a number"),
        (lambda g: g.dropout(values(3), None), TypeError, "p must be a number, not None"),
        (lambda g: g.dropout(np.arange(3)), TypeError, "x must have dtype"),
        (lambda g: g.dropout(np.ma.masked_less(values(9), 0)), TypeError, "masked"),
        (lambda g: g.dropout(values(3), out=np.zeros(3)), TypeError, "out must have dtype float32"),
        (lambda g: g.dropout(values(3), out=values(4)), ValueError, "out must have shape"),
        (lambda g: g.round_stochastic(values(3)), TypeError, "needs a dtype"),
        (lambda g: g.round_stochastic(values(3), "f4"), TypeError, "bfloat16 or float16"),
        (lambda g: g.round_stochastic(values(3, "f8"), "f2"), TypeError, "must have dtype float32"),
    ],
)
def test_bad_arguments_take_no_position(call, error, message, device):
    rng = Generator(1, device=device)
    with pytest.raises(error, match=message):
        call(rng)
    assert rng.position == 0
