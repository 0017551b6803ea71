"""What holds for every sampler, dtype, engine and device."""

import numpy as np
import pytest
from cases import CASES, PINNED, without_digests
from helpers import assert_same, portable_code, to_device
from hypothesis import given
from hypothesis import strategies as st

from hashrand import Generator, asnumpy
from hashrand.cli import selftest

every_case = pytest.mark.parametrize("case", CASES, ids=str)
# Layouts do not depend on the engine, so the core alone tries them under both.
PAIRS = [(case, engine) for case in CASES for engine in ("philox", "md5")[: 1 + case.core]]
every_pair = pytest.mark.parametrize(("case", "engine"), PAIRS, ids=str)
with_parameters = pytest.mark.parametrize(
    ("case", "engine"), [pair for pair in PAIRS if pair[0].arguments], ids=str
)
# Near the start, the carries of 32-bit block counters, and the end.
positions = st.builds(
    lambda base, offset: base + offset,
    st.sampled_from([0, 2**33 - 300, 2**34 - 300, 2**42 - 300, 2**64 - 4000]),
    st.integers(0, 600),
)


def sentinel(shape, dtype):
    return np.full(shape, 77).astype(dtype)


@every_case
@given(
    seed=st.integers(0, 2**64 - 1), start=positions, sizes=st.lists(st.integers(0, 700), max_size=3)
)
def test_cuts_do_not_matter(make, case, seed, start, sizes):
    sizes = [7, 13, *sizes]
    whole, cut = make(seed, position=start), make(seed, position=start)
    pieces = [asnumpy(case.draw(cut, size)) for size in sizes]
    assert_same(np.concatenate(pieces), case.draw(whole, sum(sizes)))
    assert whole.position == cut.position == start + sum(sizes)


@every_pair
def test_scalars_are_the_array_values(make, case):
    rng = make(3)
    scalars = [case.draw(rng) for _ in range(9)]
    assert {type(value) for value in scalars} <= {bool, int, float}
    assert scalars == asnumpy(case.draw(make(3), 9)).tolist()


@every_pair
def test_shapes(make, case):
    flat = asnumpy(case.draw(make(4), 24))
    assert flat.dtype.name == case.dtype
    for shape in [(2, 3, 4), (24, 1), (1, 0), (0,), ()]:
        rng, count = make(4), int(np.prod(shape))
        assert_same(case.draw(rng, shape), flat[:count].reshape(shape))
        assert rng.position == count


@every_pair
def test_cells_around_out_are_untouched(make, device, case):
    for offset, size, position in [(1, 1, 0), (2, 3, 1), (3, 5, 6), (4, 1029, 3)]:
        expected = asnumpy(case.draw(make(5, position=position), size))
        framed = sentinel(size + 8, expected.dtype)
        memory = to_device(framed, device)
        out = memory[offset : offset + size]
        assert case.draw(make(5, position=position), out=out) is out
        framed[offset : offset + size] = expected
        assert_same(memory, framed)


@every_pair
def test_strided_out_is_filled_in_logical_order(make, device, case):
    for pick in [lambda a: a[::2], lambda a: a[:, 1:], lambda a: a.T, lambda a: a[::-1, ::-3]]:
        shape = pick(np.empty((6, 50))).shape
        expected = asnumpy(case.draw(make(6, position=3), shape))
        framed = sentinel((6, 50), expected.dtype)
        memory = to_device(framed, device)
        case.draw(make(6, position=3), out=pick(memory))
        pick(framed)[...] = expected
        assert_same(memory, framed)


@with_parameters
def test_a_scalar_equals_a_constant_array(make, device, case):
    expected = case.draw(make(7, position=1), (5, 301))
    shapes = [(5, 1), (301,), (), (5, 301)]
    for place in (np.asarray, lambda array: to_device(array, device)):
        arrays = [place(np.full(s, a)) for s, a in zip(shapes, case.arguments, strict=False)]
        with_arrays = case._replace(arguments=tuple(arrays))
        assert_same(with_arrays.draw(make(7, position=1), (5, 301)), expected)


@every_case
def test_simd_equals_portable_code(engine, case):
    rng = Generator(8, engine=engine, device="cpu", position=2**34 - 9999)
    size = 2**20 if case.core else 2**16
    expected = case.draw(rng.at(rng.position), size)
    with portable_code():
        assert_same(case.draw(rng, size), expected)


@every_case
def test_threads_do_not_matter(case, monkeypatch):
    for size in (40_961, 2**22 if case.core else 2**18):
        results = []
        for threads in ("1", "3"):
            monkeypatch.setenv("HASHRAND_NUM_THREADS", threads)
            results.append(case.draw(Generator(9, device="cpu", position=1), size))
        assert_same(*results)


@pytest.mark.gpu
@every_case
def test_gpu_equals_cpu(engine, case):
    size = 2**28 + 3 if case.core else 2**23 + 3
    start = 2**34 - size // 8 * 4
    on_gpu, on_cpu = (
        case.draw(Generator(10, engine=engine, device=device, position=start), size)
        for device in ("cuda", "cpu")
    )
    assert_same(on_gpu, on_cpu)


def test_known_answers_pin_every_call():
    pinned = list(map(without_digests, selftest.load_answers()))
    assert [call for call in PINNED if call not in pinned] == [], "run tools/pin_known_answers.py"


@pytest.mark.parametrize("part", range(8))
def test_known_answers_hold(device, part):
    checks = list(selftest.checks(device))[part::8]
    assert [label for label, passes in checks if not passes()] == []
