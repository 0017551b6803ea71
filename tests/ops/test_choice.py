"""`choice`, against plain definitions and the laws that they should have."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest
from helpers import AxisError, assert_same, to_device
from scipy import stats

from hashrand import Generator, asnumpy

MODES = [(True, False), (True, True), (False, False), (False, True)]


def weights(count, dtype="f8"):
    raw = np.random.default_rng(count).exponential(size=count) ** 3
    raw[1::5] = 0
    return (raw / math.fsum(raw)).astype(dtype)


def on_host(rng):
    twin = Generator(device="cpu")
    twin.state = rng.state
    return twin


def test_plain_choice_is_integers(make):
    rng = make(1)
    assert_same(rng.choice(10**12, (3, 50)), make(1).integers(10**12, size=(3, 50)))
    assert rng.position == 150


@pytest.mark.parametrize("population", [1, 3, 32, 33, 1025, 40_000])
@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_weighted_choice_searches_exact_sums(make, device, population, dtype):
    rng, p = make(2, position=3), weights(population, dtype)
    sums = np.cumsum([math.ceil(weight * 2**62) for weight in p.tolist()])
    expected = np.searchsorted(sums, on_host(rng).integers(int(sums[-1]), size=5000), "right")
    assert_same(rng.at(3).choice(population, 5000, p=p), expected)
    strided = to_device(np.repeat(p, 2), device)[::2]
    assert_same(rng.choice(population, 5000, p=strided), expected)
    assert rng.position == 5003 and p[expected].min() > 0


@pytest.mark.parametrize("scale", [2.0**-50, 2.0**-20, 0.7, 1.9])
def test_unchecked_weights_may_have_any_sum(make, device, scale):
    rng, p = make(2), weights(3000) * scale
    sums = np.cumsum([math.ceil(weight * 2**62) for weight in p.tolist()])
    expected = np.searchsorted(sums, on_host(rng).integers(int(sums[-1]), size=5000), "right")
    assert_same(rng.choice(3000, 5000, p=to_device(p, device), check=False), expected)


def fisher_yates(rng, population, size):
    lows = np.arange(size, dtype=np.uint64)
    targets = on_host(rng).spawn(1)[0].integers(lows, population, dtype=np.uint64).tolist()
    moved, picks = {}, []
    for place, target in enumerate(targets):
        picks.append(moved.get(target, target))
        moved[target] = moved.get(place, place)
    return picks


# All or few; spans on both sides of 2^24, where the words widen; and words that are often rejected.
SAMPLES = [(1, 1), (5, 5), (50, 7), (3000, 3000), (70_001, 70_000), (9000, 4000), (18_000, 3000)]
SAMPLES += [(2**24 + 777, 9000), (10**7, 9000), (10**12, 2000), (3 * 2**61, 2000), (2**63, 9)]


@pytest.mark.parametrize(("population", "size"), SAMPLES)
def test_choice_without_replacement_is_fisher_yates(make, tune, population, size):
    rng = make(3, position=9)
    expected = fisher_yates(rng, population, size)
    assert asnumpy(rng.choice(population, size, replace=False)).tolist() == expected
    assert len(set(expected)) == size and rng.position == 10
    tune(max_narrow_length=0, swap_window=4096)
    assert asnumpy(rng.at(9).choice(population, size, replace=False)).tolist() == expected


@pytest.mark.parametrize("bad", [-0.25, np.nan])
@pytest.mark.parametrize("step", [1, -3])
def test_a_bad_weight_is_named_with_its_index(device, bad, step):
    p = np.zeros(5000, "f4")
    p[[0, 3071, 4000]] = 1, bad, -1
    memory = np.zeros(abs(step) * len(p), "f4")
    memory[::step] = p
    with pytest.raises(ValueError, match=rf"p\[3071\] is {bad}$"):
        Generator(1, device=device).choice(len(p), 3, p=to_device(memory, device)[::step])


def race(rng, p, size):
    with np.errstate(all="ignore"):
        times = on_host(rng).spawn(1)[0].standard_exponential(p.size) * 2.0**-80 / p
    return np.argsort(np.where(p > 0, times, np.inf), kind="stable")[:size]


# The method changes at 128 weights and at 256 (size + 16) on the CPU, and at 4,096 on a GPU.
RACES = [(1, 1), (7, 3), (128, 100), (129, 100), (1000, 1), (4096, 3000), (4097, 3000)]
RACES += [(10**5, 1), (100_001, 374), (100_001, 375), (10**5, 999), (150_001, 120_000)]


@pytest.mark.parametrize(("population", "size"), RACES)
@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_weighted_choice_without_replacement_is_a_race(make, device, population, size, dtype):
    rng, p = make(4, position=9), weights(population, dtype)
    expected = race(rng, p, size)
    assert_same(rng.choice(population, size, replace=False, p=to_device(p, device)), expected)
    assert rng.position == 10


@pytest.mark.parametrize("size", [1, 3])
def test_a_few_picks_of_many_miss_no_close_finish(make, device, size):
    """Where one weight leads, the winners' exponentials are large. Rising ones keep overtaking."""
    rng, steps = make(6), np.arange(5001)
    for p in (np.ones(steps.size), 1 / (1.0 + steps) ** 2, 1.01**steps, steps // 4990 * 1.0):
        p /= p.sum()
        held = to_device(p, device)
        for _ in range(100):
            expected = race(rng, p, size)
            assert_same(rng.choice(p.size, size, False, held), expected)


@pytest.mark.parametrize("size", [5, 300, 30_000, 90_000])
def test_a_race_of_unchecked_weights(device, size):
    """Their times may be zero, denormal or never, and tie in crowds."""
    source, rng = np.random.default_rng(0), Generator(4, device=device)
    every_scale = 2.0 ** source.uniform(-1074, 1023, 90_000)
    odd = source.choice([0, -1, np.nan, np.inf, 1e300, 1e295, 1, 5e-324], 90_000)
    for p in (every_scale, odd, np.sort(odd), np.zeros(90_000)):
        picks = rng.at(0).choice(p.size, size, False, to_device(p, device), check=False)
        assert_same(picks, race(rng, p, size))


@pytest.mark.parametrize(("replace", "weighted"), MODES[1:])
@pytest.mark.parametrize("size", [1000, 100_000])
def test_threads_do_not_matter(monkeypatch, replace, weighted, size):
    rng, p, results = Generator(4, device="cpu"), weights(1_100_000) if weighted else None, []
    for threads in "13":
        monkeypatch.setenv("HASHRAND_NUM_THREADS", threads)
        results.append(rng.at(0).choice(1_100_000, size, replace, p))
    assert_same(*results)


@pytest.mark.gpu
@pytest.mark.parametrize(("replace", "weighted"), MODES[1:])
@pytest.mark.parametrize("size", [100, 10**6, 4 * 10**6])
def test_gpu_equals_cpu(engine, replace, weighted, size):
    gpu, cpu = (Generator(4, engine=engine, device=device) for device in ("cuda", "cpu"))
    population = 5_000_011 if weighted else max(size, 3 * 10**6)
    p = weights(population) if weighted else None
    assert_same(gpu.choice(population, size, replace, p), cpu.choice(population, size, replace, p))


@pytest.mark.parametrize(("replace", "weighted"), MODES)
def test_pairs_have_the_exact_law(replace, weighted):
    rng, p = Generator(5, device="cpu"), np.array([0.1, 0.2, 0.3, 0.4] if weighted else [0.25] * 4)
    trials, counts = 6000, np.zeros((4, 4))
    for _ in range(trials):
        counts[tuple(rng.choice(4, 2, replace, p if weighted else None))] += 1
    pairs = list(
        itertools.product(range(4), repeat=2) if replace else itertools.permutations(range(4), 2)
    )
    expected = [trials * p[i] * p[j] / (1 if replace else 1 - p[i]) for i, j in pairs]
    assert stats.chisquare([counts[pair] for pair in pairs], expected).pvalue > 1e-4


def test_small_weights_count_after_a_large_one(make):
    """A running sum in float32 would stall at the first weight."""
    p = np.full(2**20 + 1, 2.0**-27, np.float32)
    p[0] = 1 - 2.0**-7
    picks = asnumpy(make(6).choice(p.size, 10**6, p=p))
    assert stats.binomtest(int(np.count_nonzero(picks)), picks.size, 2**-7).pvalue > 1e-4
    assert stats.kstest(picks[picks > 0] / 2**20, "uniform").pvalue > 1e-4


def test_a_zero_weight_loses_to_the_least_positive_one(make):
    assert asnumpy(make(7).choice(4, 2, False, [0, 5e-324, 0, 1])).tolist() == [3, 1]


@pytest.mark.parametrize(("replace", "weighted"), MODES)
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_arrays_are_taken_along_the_axis(make, device, replace, weighted, axis):
    items = np.arange(9 * 10 * 11, dtype="f4").reshape(9, 10, 11)
    p = weights(items.shape[axis]) if weighted else None
    for size in [(2, 3), (), 0, None]:
        indices = asnumpy(make(8).choice(items.shape[axis], size, replace, p))
        for a in (items, to_device(items, device)):
            assert_same(make(8).choice(a, size, replace, p, axis), items.take(indices, axis))


def test_scalars_and_objects_come_from_the_host(make):
    index = make(9).choice(3)
    assert type(index) is int and index == asnumpy(make(9).choice(3, 1))[0]
    assert make(9).choice(["a", "b", "c"]) == "abc"[index]
    assert make(9).choice([None, len, {}], 1).tolist() == [[None, len, {}][index]]
    assert make(9).choice([], 0).shape == make(9).choice(0, 0, replace=False).shape == (0,)


def test_memory_follows_the_sample():
    rng, p = Generator(10, device="cpu"), weights(10**5)
    tracemalloc.start()
    rng.choice(10**12, 10, replace=False)
    rng.choice(10**5, 10, replace=False, p=p)
    assert tracemalloc.get_traced_memory()[1] < 10**5
    rng.choice(10**5, 10**5, p=p)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * 10**6


@pytest.mark.parametrize("replace", [True, False])
def test_unchecked_bad_weights_stay_in_range(make, device, replace):
    for p in ([np.nan, -1, 0], [np.inf, 1e300, 7]):
        picks = asnumpy(make(11).choice(3, 3, replace, to_device(np.array(p), device), check=False))
        assert set(picks.tolist()) <= {0, 1, 2}


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"a": 0}, ValueError, "empty"),
        ({"a": -1}, ValueError, "a must"),
        ({"a": 2.5}, ValueError, "a must"),
        ({"a": 2**63 + 1}, ValueError, "a must"),
        ({"a": [1, 2], "axis": 1}, AxisError, "axis"),
        ({"size": 4, "replace": False}, ValueError, "population"),
        ({"size": -1}, ValueError, "size"),
        ({"size": 10**15}, MemoryError, "size"),
        ({"p": [1, 0, 0], "replace": False}, ValueError, "non-zero"),
        ({"p": [0.5, 0.5]}, ValueError, "2 weights"),
        ({"p": [[1, 0, 0]]}, ValueError, "1-dimensional"),
        ({"p": [1.5, -0.5, 0]}, ValueError, "negative"),
        ({"p": [1, np.nan, 0]}, ValueError, "NaN"),
        ({"p": [0.3, 0.3, 0.3]}, ValueError, "sum to 1"),
        ({"p": [2, 2, 1]}, ValueError, "sum to 1"),
        ({"p": [np.inf, 0, 0]}, ValueError, "sum to 1"),
    ],
)
def test_bad_input(device, options, error, cause):
    rng = Generator(12, device=device)
    with pytest.raises(error, match=cause):
        rng.choice(**{"a": 3, "size": 2, **options})
    assert rng.position == 0
