"""Row i of a GeneratorArray's draw is what the lone Generator gives."""

import numpy as np
import pytest
from cases import CASES, ROW_CASES
from helpers import assert_same, portable_code, to_device

from hashrand import Generator, GeneratorArray, _native, asnumpy

SEEDS = np.array([0, 42, 2**64 - 1, 2**40 + 3, 7, 42], np.uint64)
SEQUENCES = np.array([0, 0, 5, 2**32 - 1, 1, 0], np.uint32)
# Odd ones, and some just before block 2^32 of a sampler with 4, 2 or 1 values a block.
POSITIONS = np.array([0, 1, 2**34 - 5, 2**33 - 2, 2**32 - 7, 2**63 + 3], np.uint64)


def both(engine, device):
    """An array of generators, and the same ones alone on the CPU."""
    options = {"sequence": SEQUENCES, "position": POSITIONS}
    alone = [
        Generator(seed, engine=engine, device="cpu", sequence=sequence, position=position)
        for seed, sequence, position in zip(SEEDS, SEQUENCES, POSITIONS, strict=True)
    ]
    return GeneratorArray(SEEDS, engine=engine, device=device, **options), alone


def assert_moved_alike(rngs, alone):
    assert [rng.state for rng in rngs] == [rng.state for rng in alone]


def check_draws(case, engine, device, sizes):
    rngs, alone = both(engine, device)
    for size in sizes:
        drawn = case.draw(rngs, (len(alone), *size))
        assert_same(drawn, np.stack([case.draw(rng, size) for rng in alone]))
    assert_moved_alike(rngs, alone)


@pytest.mark.parametrize("case", CASES + ROW_CASES, ids=str)
def test_every_sampler(case, device):
    check_draws(case, "philox", device, [(3,), (), (2, 7), (0,), (70,), (300,), (1,), (2500,)])


@pytest.mark.parametrize("case", CASES[::7] + ROW_CASES[::3], ids=str)
def test_md5(case, device):
    check_draws(case, "md5", device, [(3,), (), (300,)])


@pytest.mark.gpu
def test_rare_words_are_mended_in_a_warps_last_rounds():
    """Only a draw this large gives a warp all the rounds that it can have."""
    rngs, alone = both("philox", "cuda")
    length = 2**24 + 5
    drawn = asnumpy(rngs.normal(size=(len(alone), length), dtype="float32"))
    for row, rng in zip(drawn, alone, strict=True):
        assert_same(row, rng.normal(size=length, dtype="float32"))


@pytest.mark.parametrize("instruction_set", ["portable", "avx2"])
def test_other_instruction_sets(instruction_set, engine):
    with portable_code(instruction_set):
        for case in CASES[::3] + ROW_CASES:
            check_draws(case, engine, "cpu", [(3,), (), (70,)])


@pytest.mark.parametrize(
    ("method", "arguments", "dtype"),
    [
        ("normal", (1, 2), "float32"),
        ("normal", (1, 2), "float64"),
        ("random", (), "float16"),
        ("integers", (-5, 16_000_000), "int64"),
        ("integers", (0, 100), "uint8"),
    ],
)
def test_any_length_at_any_alignment(device, method, arguments, dtype):
    rngs, alone = both("philox", device)
    for length in (*range(1, 10), 31, 63, 64, 65, 255, 256, 257, 509, 1024, 4099, 70_001):
        for skipped in (0, 1, 3):
            host = np.ones(len(alone) * length + 8, dtype)
            memory, inner = to_device(host, device), slice(skipped, skipped + len(alone) * length)
            getattr(rngs, method)(*arguments, out=memory[inner].reshape(-1, length))
            rows = [getattr(rng, method)(*arguments, length, dtype) for rng in alone]
            host[inner] = np.concatenate(rows)
            assert_same(memory, host)


@pytest.mark.parametrize("length", [1, 3, 200, _native.SMALL_WALK // 6 + 1])
@pytest.mark.parametrize("method", ["normal", "gamma", "binomial", "integers"])
def test_array_parameters_and_a_strided_out(device, method, length):
    rngs, alone = both("philox", device)
    dtype = "float64" if method in ("normal", "gamma") else "int64"
    first = np.arange(1, 1 + 6 * length).reshape(6, length) % 50
    second = np.linspace(0.1, 0.9, 6)[:, None] if method != "integers" else np.full((6, 1), 99)
    out = to_device(np.zeros((length, 6), dtype), device).transpose((1, 0))
    draw = getattr(rngs, method)
    for result in (draw(to_device(first, device), second), draw(first, second, out=out)):
        rows = [getattr(rng, method)(first[i], second[i]) for i, rng in enumerate(alone)]
        assert_same(result, np.stack(rows))
    draw(first[0, 0], second[0, 0], out=out)
    rows = [getattr(rng, method)(first[0, 0], second[0, 0], length) for rng in alone]
    assert_same(out, np.stack(rows))
    assert_moved_alike(rngs, alone)


@pytest.mark.parametrize("length", [12, 100, 700])
def test_long_multivariate_rows(device, length):
    rngs, alone = both("philox", device)
    shares = np.random.default_rng(0).dirichlet(np.ones(length), (6, 1))
    cov = np.eye(min(length, 100)) + 0.5
    for draw in (
        lambda rng, p, size: rng.dirichlet(p * length, size),
        lambda rng, p, size: rng.multinomial(50, p, size),
        lambda rng, p, size: rng.multivariate_normal(p[..., :100], cov, size),
    ):
        rows = [draw(rng, shares[i], 5) for i, rng in enumerate(alone)]
        assert_same(draw(rngs, shares, (6, 5)), np.stack(rows))


@pytest.mark.parametrize("n", [0, 1, 5, 1000, _native.SORT_CAPACITY + 1, 40_000])
def test_permutation(engine, device, n):
    rngs, alone = both(engine, device)
    for dtype in ("int64", "int32"):
        rows = [rng.permutation(n, dtype=dtype) for rng in alone]
        assert_same(rngs.permutation(n, dtype=dtype), np.stack(rows))
    assert_moved_alike(rngs, alone)


@pytest.mark.parametrize("axis", [None, 1, -1])
@pytest.mark.parametrize("shape", [(4, 9), (3, 5000), (33_000, 2)], ids=str)
def test_permuted(device, shape, axis):
    rngs, alone = both("philox", device)
    x = np.arange(6 * np.prod(shape), dtype=np.float32).reshape(6, *shape)
    own_axis = 0 if axis == 1 else axis
    turned = to_device(x.transpose(2, 1, 0), device).transpose((2, 1, 0))
    same = to_device(x, device)
    for source, out in ((x, None), (turned, None), (same, same), (x, turned)):
        rows = [rng.permuted(x[i], own_axis) for i, rng in enumerate(alone)]
        assert_same(rngs.permuted(source, axis, out), np.stack(rows))
    assert_moved_alike(rngs, alone)


@pytest.mark.parametrize("method", ["normal", "standard_gamma", "dirichlet"])
def test_a_row_depends_on_nothing_else_in_the_batch(make, method):
    def draw(ids):
        parameter = [1.5, 2] if method == "dirichlet" else 1.5
        return asnumpy(getattr(make(5).child(ids, 9), method)(parameter, size=(len(ids), 3)))

    ids = np.random.default_rng(1).integers(2**62, size=150_000)  # enough for several threads
    whole, order = draw(ids), np.random.default_rng(2).permutation(len(ids))
    for picked in (order, order[:1], order[:1000], np.repeat(order[:3], 2)):
        assert_same(draw(ids[picked]), whole[picked])


def test_generators_with_several_axes_or_none(device):
    rngs = GeneratorArray(np.arange(6).reshape(2, 3), device=device, position=[0, 1, 2])
    drawn = asnumpy(rngs.normal(size=(2, 3, 4)))
    for i, j in np.ndindex(2, 3):
        assert_same(drawn[i, j], Generator(3 * i + j, device="cpu", position=j).normal(size=4))
    assert rngs.random().shape == (2, 3) and rngs.dirichlet([1, 2]).shape == (2, 3, 2)
    for seed in (9, 2**70, np.random.SeedSequence(3)):
        one, lone = GeneratorArray(seed, device=device, sequence=2), Generator(seed, sequence=2)
        assert_same(one.random(), np.array(lone.random()))
        assert_same(one.random(500), lone.random(500))
        assert one.shape == () and one[()].state == lone.state
    empty = GeneratorArray(np.zeros((0, 2), int), device=device)
    assert empty.child(3).advance(5).normal(size=(0, 2, 3)).shape == (0, 2, 3)
    assert empty.permutation(4).shape == (0, 2, 4)
