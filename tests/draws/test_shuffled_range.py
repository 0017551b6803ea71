"""`shuffled_range`: its definition, its inverse, and how like a uniform order it is."""

import copy
import pickle
from itertools import islice
from math import factorial

import numpy as np
import pytest
from helpers import ROOT, assert_rate, assert_same, portable_code, reference_block, to_device
from scipy import stats

from hashrand import Generator, asnumpy

MASK = 2**32 - 1


def derived(engine, key, sequence, domain, n):
    low, high, sequence, _ = reference_block(engine, key, n, sequence, domain)
    return high << 32 | low, sequence


def mix(x, first_key, second_key):
    x = (x * 0x9E3779B9 + first_key) & MASK
    x = (x ^ x >> 16 ^ second_key) * 0x85EBCA6B & MASK
    return (x ^ x >> 13) * 0xC2B2AE35 & MASK


def by_definition(rng, n, x):
    """As docs/draws.md states it."""
    stream = derived(rng.engine, rng.key, rng.sequence, 7, rng.position)
    key, sequence = derived(rng.engine, *stream, 4, n)
    bits = max(8, (n - 1).bit_length())
    low_bits = bits - bits // 2
    highs, steps = -(-max(n, 256) // 2**low_bits), max(4, -(-48 // (bits // 2)))
    keys = [reference_block(rng.engine, key, step, sequence, 0) for step in range(steps)]
    while True:
        high, low = divmod(x, 2**low_bits)
        for a, b, c, d in keys:
            low = (low + (mix(high, a, b) >> 32 - low_bits)) % 2**low_bits
            high = (high + (mix(low, c, d) * highs >> 32)) % highs
        if (x := high * 2**low_bits + low) < n:
            return x


def orders(n, count):
    rng = Generator(1, device="cpu")
    return np.array([rng.shuffled_range(n)[:] for _ in range(count)])


@pytest.mark.parametrize("n", [1, 5, 256, 257, 1000, 2**20 + 1, 10**10, 2**62 + 3, 2**63 - 1])
def test_the_definition(n, make):
    rng = make(9, sequence=3, position=2**40)
    places = [0, n // 3, n // 2, n - 1]
    expected = [by_definition(rng, n, place) for place in places]
    order = rng.shuffled_range(n)
    assert [order[place] for place in places] == asnumpy(order[places]).tolist() == expected
    assert asnumpy(order.index(expected)).tolist() == places == [order.index(x) for x in expected]
    assert (len(order), rng.position) == (n, 2**40 + 1)


def test_one_to_one_around_every_power_of_two(device):
    rng = Generator(2, device=device)
    for n in {2**bits + step for bits in range(21) for step in (-1, 0, 1)}:
        values = asnumpy(rng.shuffled_range(n)[:])
        assert np.array_equal(np.sort(values), np.arange(n))
    for n in {2**bits + step for bits in range(21, 64) for step in (-1, 0, 1)} - {2**63, 2**63 + 1}:
        order, places = rng.shuffled_range(n), np.r_[0:500, n - 500 : n]
        values = order[places]  # an inverse makes it one-to-one
        assert_same(order.index(values), places)
        assert 0 <= asnumpy(values).min() <= asnumpy(values).max() < n


def test_every_way_to_read(device):
    order = Generator(3, device=device).shuffled_range(40_000)
    whole = Generator(3, device="cpu").shuffled_range(40_000)[:]
    with portable_code():
        assert list(order) == whole.tolist() == list(reversed(order))[::-1]
    for key in (np.s_[5:30_000:7], np.s_[::-3], np.s_[9:9], [[3, -1], [0, 3]], np.int16([-5])):
        assert_same(order[key], whole[key])
    assert_same(order[to_device(np.int32([7, -2]), device)], whole[[7, -2]])
    assert (order[-1], order[np.uint8(4)]) == (whole[-1], whole[4])
    for dtype in ("i4", "u4", "u8"):
        assert_same(order.read(dtype=dtype), whole.astype(dtype))
    out = to_device(np.zeros((100, 2), "i4"), device)
    order.read(np.s_[:100], out=out[:, 1])
    assert asnumpy(out).T.tolist() == [[0] * 100, whole[:100].tolist()]
    assert 39_999 in order and 40_000 not in order and "a" not in order
    assert list(Generator(3, device=device).shuffled_range(0)) == []


def test_it_copies_and_pickles(make):
    order = make(4).shuffled_range(10**15)
    for twin in (copy.deepcopy(order), pickle.loads(pickle.dumps(order))):
        assert_same(twin[-5:], order[-5:])


def test_a_stored_one_opens():
    order = pickle.loads((ROOT / "tests/fixtures/shuffled_range_v1.pickle").read_bytes())
    rng = Generator(42, engine="md5", sequence=7, position=3)
    assert list(islice(order, 3)) == [by_definition(rng, 10**12, place) for place in range(3)]


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_all_orders_of_a_few_are_equally_likely(n):
    _, counts = np.unique(orders(n, 6000), axis=0, return_counts=True)
    assert len(counts) == factorial(n) and stats.chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize("n", [8, 256, 512, 300])
def test_odd_orders_are_as_common_as_even(n):
    later = np.triu(np.ones((n, n), bool))
    inversions = [np.count_nonzero((row[:, None] > row) & later) for row in orders(n, 1000)]
    assert_rate(sum(count % 2 for count in inversions), 1000, 0.5)


def assert_unrelated(first, second, n):
    """In their leading digits, their last ones, and their difference."""
    for digits in (lambda x: x // -(-n // 16), lambda x: x % 16):
        table = np.bincount(16 * digits(first) + digits(second), minlength=256).reshape(16, 16)
        assert stats.chi2_contingency(table).pvalue > 1e-5
    assert stats.kstest((first - second) % n / n, "uniform").pvalue > 1e-5


@pytest.mark.parametrize("n", [2**17, 10**6, 10**12, 2**62])
def test_neighbours_are_unrelated(n):
    def start(seed, length, position=0):
        return Generator(seed, device="cpu", position=position).shuffled_range(length)[:20_000]

    order, own = Generator(1, device="cpu").shuffled_range(n), start(1, n)
    for distance in (1, 2, 2 ** ((n - 1).bit_length() + 1 >> 1), n // 2):
        places = np.arange(40_000)
        places = places[places // distance % 2 == 0][:20_000]
        assert_unrelated(order[places], order[places + distance], n)
    for other in (start(2, n), start(1, n - 1), start(1, n, position=1)):
        assert_unrelated(own, other, n)


def test_two_places_of_a_small_order_are_a_uniform_pair():
    rng = Generator(1, device="cpu")
    pairs = np.array([rng.shuffled_range(256)[:17:16] for _ in range(20_000)])
    for difference in ((pairs[:, 0] - pairs[:, 1]) % 256, pairs[:, 0] ^ pairs[:, 1]):
        assert stats.chisquare(np.bincount(difference, minlength=256)[1:]).pvalue > 1e-4


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda order: order[10], IndexError, "out of range"),
        (lambda order: order[-11], IndexError, "out of range"),
        (lambda order: order[[0, 10]], IndexError, "out of range"),
        (lambda order: order[np.uint64([2**64 - 1])], IndexError, "out of range"),
        (lambda order: order[1, 2], IndexError, "one axis"),
        (lambda order: order[1.0], TypeError, "index must be an integer"),
        (lambda order: order[np.ones(10, bool)], TypeError, "must hold integers"),
        (lambda order: order.index(10), ValueError, r"not in range\(10\)"),
        (lambda order: order.index([-1]), ValueError, r"not in range\(10\)"),
        (lambda order: order.read(dtype="f4"), TypeError, "dtype must be"),
        (lambda order: order.read(out=np.zeros(9, int)), ValueError, "out must have shape"),
    ],
)
def test_bad_reads(call, error, message, device):
    with pytest.raises(error, match=message):
        call(Generator(1, device=device).shuffled_range(10))


def test_bad_lengths_and_indices_on_the_device(device):
    rng = Generator(1, device=device)
    for n, error in ((-1, ValueError), (2**63, ValueError), (1.5, TypeError)):
        with pytest.raises(error, match="n must be"):
            rng.shuffled_range(n)
    assert rng.position == 0
    with pytest.raises(IndexError, match="out of range"):
        rng.shuffled_range(10)[to_device(np.array([3, 10]), device)]
    with pytest.raises(ValueError, match="overflows dtype int32"):
        rng.shuffled_range(2**31 + 1).read(np.s_[:5], dtype="i4")
