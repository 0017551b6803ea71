"""`permutation(n)` is the stable argsort of the keys, and is uniform."""

import math
import os

import numpy as np
import pytest
from helpers import AxisError, assert_same, portable_code, reference_block, to_device
from scipy import stats
from scipy.sparse import csgraph, csr_array
from shuffling import expected_order, masked_keys

import hashrand
from hashrand import Generator, asnumpy

ALL = 2**32 - 1
# Both sides of each change of algorithm: on the GPU at 4608 and 2^20, on the CPU at 2^15.
SIZES = [0, 1, 2, 3, 33, 511, 513, 4096, 4097, 4608, 4609, 8193, 2**15, 2**15 + 1, 300_007]
SIZES += [2**20, 2**20 + 1]
MASKS = {
    "one bucket": (0, ALL, ALL, ALL),
    "crowded leaves": (0xFC00FFFF, ALL, ALL, ALL),
    "shared 64-bit prefixes": (0xFFFF0000, 0, ALL, ALL),
    "the last word decides": (0xFFFC0000, 0, 0, 0xFF),
    "equal keys": (0, 0, 0, 0),
}


@pytest.mark.parametrize("size", SIZES)
def test_it_is_the_argsort_of_the_keys(make, size):
    rng = make(2**64 - 5, sequence=3, position=2**32 - size // 2)
    start, expected = rng.position, expected_order(rng, size)
    assert_same(rng.permutation(size), expected)
    assert rng.position == start + size
    for dtype in (np.int32, np.uint32):
        assert_same(rng.at(start).permutation(size, dtype=dtype), expected.astype(dtype))


@pytest.mark.parametrize("mask", MASKS)
@pytest.mark.parametrize("size", [2**16 - 1, 2**16])
def test_a_bucket_at_the_limit_of_short_counts(tune, size, mask):
    rng, mask = Generator(1, device="cpu"), MASKS[mask]
    tune(**masked_keys(mask))
    assert_same(rng.at(0).permutation(size), expected_order(rng, size, mask=mask))


@pytest.mark.parametrize("mask", MASKS)
def test_crowded_and_tied_keys(device, tune, mask):
    rng, mask = Generator(1, device=device), MASKS[mask]
    tune(**masked_keys(mask))
    for size in (5, 4608, 4609, 70_001, 2**20 + 77):
        assert_same(rng.at(0).permutation(size), expected_order(rng, size, mask=mask))
    for shape, axis in (((300, 33), 1), ((33, 300), 0), ((5001, 3), 0)):
        x = np.indices(shape)[axis]
        assert_same(
            rng.at(0).permuted(to_device(x, device), axis), expected_order(rng, shape, axis, mask)
        )


def test_threads_and_simd_do_not_matter(engine, monkeypatch):
    rng = Generator(1, engine=engine, device="cpu")
    monkeypatch.setenv("HASHRAND_NUM_THREADS", "3")
    expected = rng.at(0).permutation(10**6)
    monkeypatch.setenv("HASHRAND_NUM_THREADS", "1")
    with portable_code():
        assert_same(rng.permutation(10**6), expected)


@pytest.mark.gpu
@pytest.mark.parametrize("size", [2**24, 3 * 2**25 + 1, 2**28, 2**28 + 1])
def test_gpu_equals_cpu(engine, size):
    gpu, cpu = (Generator(2, engine=engine, device=device) for device in ("cuda", "cpu"))
    assert_same(gpu.permutation(size, dtype=np.int32), cpu.permutation(size, dtype=np.int32))


@pytest.mark.gpu
@pytest.mark.skipif(os.sysconf("SC_PHYS_PAGES") * 4096 < 2**36, reason="needs 64 GiB of memory")
def test_past_2_to_the_32():
    size, step = 2**32 + 5, 2**27
    try:
        on_gpu = Generator(2, device="cuda").permutation(size)
    except MemoryError:
        pytest.skip("needs 40 GB on the GPU")
    on_cpu = Generator(2, device="cpu").permutation(size)
    for start in range(0, size, step):
        assert np.array_equal(on_gpu[start : start + step].get(), on_cpu[start : start + step])
    del on_gpu
    hashrand.release_memory()
    assert on_cpu.max() == size - 1
    for window in (on_cpu[:999], on_cpu[-999:]):
        keys = [reference_block("philox", 2, index, 0, 2) for index in window.tolist()]
        assert keys == sorted(set(keys))


@pytest.mark.gpu
@pytest.mark.parametrize("mask", [(ALL,) * 4, MASKS["shared 64-bit prefixes"], MASKS["one bucket"]])
def test_rounds_and_wide_indices_at_a_small_size(tune, mask):
    tune(max_ways=4, max_narrow_length=0, **masked_keys(mask))
    rng = Generator(1, device="cuda")
    assert_same(rng.at(0).permutation(200_003), expected_order(rng, 200_003, mask=mask))
    x = to_device(np.indices((7, 20_000))[1], "cuda")
    assert_same(rng.at(0).permuted(x, 1), expected_order(rng, x.shape, mask=mask))


@pytest.mark.parametrize("size", range(2, 7))
def test_every_order_is_equally_likely(make, device, size):
    rows = to_device(np.tile(np.arange(size), (60_000, 1)), device)
    orders = asnumpy(make(3).permuted(rows, axis=1))
    # The rows are what separate calls would give.
    assert_same(orders[59_999], make(3, position=59_999 * size).permutation(size))
    _, counts = np.unique(orders @ size ** np.arange(size), return_counts=True)
    assert counts.size == math.factorial(size)
    assert stats.chisquare(counts).pvalue > 1e-4


def test_ascents_show_no_ties(make):
    size = 2**25
    order = asnumpy(make(4).permutation(size, dtype=np.int32))
    ascents = np.count_nonzero(order[1:] > order[:-1])
    assert abs(ascents - (size - 1) / 2) < 5 * math.sqrt((size + 1) / 12)


def test_fixed_points_cycles_and_parity(make):
    size, trials, rng = 40_000, 300, make(5)
    fixed, cycles = [], []
    for _ in range(trials):
        order = asnumpy(rng.permutation(size))
        fixed.append(np.count_nonzero(order == np.arange(size)))
        graph = csr_array((np.ones(size), order, np.arange(size + 1)))
        cycles.append(csgraph.connected_components(graph, connection="strong")[0])
    shares = 1 / np.arange(1, size + 1)
    assert abs(np.mean(fixed) - 1) < 5 / math.sqrt(trials)
    assert abs(np.mean(cycles) - shares.sum()) < 5 * math.sqrt((shares - shares**2).sum() / trials)
    assert abs(np.mean(np.array(cycles) % 2) - 0.5) < 5 * 0.5 / math.sqrt(trials)


@pytest.mark.parametrize(
    ("arguments", "options", "error", "cause"),
    [
        ((-1,), {}, ValueError, "x"),
        ((2.5,), {}, AxisError, "dimension 0"),
        ((5, 1), {}, AxisError, "axis 1"),
        ((5,), {"dtype": np.int16}, TypeError, "dtype"),
        ((2**31 + 1,), {"dtype": np.int32}, ValueError, "too large for dtype"),
        ((10**15,), {}, MemoryError, "size"),
        ((10**30,), {}, ValueError, "too large"),
        (([1, 2],), {"dtype": int}, TypeError, "dtype"),
    ],
)
def test_bad_input(make, arguments, options, error, cause):
    rng = make(6)
    with pytest.raises(error, match=cause):
        rng.permutation(*arguments, **options)
    assert rng.position == 0


def test_the_global_functions(make, engine, device):
    rng, items = make(7), list(range(50))
    hashrand.seed(7)
    assert_same(hashrand.permutation(9, engine=engine, device=device), rng.permutation(9))
    hashrand.shuffle(items, engine=engine)
    assert items == asnumpy(rng.permutation(50)).tolist()
