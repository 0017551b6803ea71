"""Arrays in an index, on any axes, pick what NumPy picks from the whole draw."""

import array
import collections
import itertools

import numpy as np
import pytest
from cases import COV
from helpers import assert_same, to_device
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from hashrand import Generator, asnumpy
from hashrand._lazy import gather

SHAPE = (5, 4, 6, 3)


def ramp(*shape):
    return np.arange(1.0, np.prod(shape) + 1).reshape(shape)


DRAWS = {
    "numbers": lambda rng: rng.normal(size=SHAPE, dtype="f4"),
    "arrays": lambda rng: rng.normal(ramp(5, 1, 6, 1), ramp(4, 1, 3)),
    "whole array": lambda rng: rng.poisson(ramp(*SHAPE)),
    "rows": lambda rng: rng.multivariate_normal(ramp(4, 1, 3), COV, SHAPE[:-1]),
    "rows of counts": lambda rng: rng.multinomial(ramp(5, 1, 6), ramp(4, 1, 3) / 40, dtype="u1"),
}


@st.composite
def keys(draw, shape):
    together = arrays.mutually_broadcastable_shapes(
        num_shapes=len(shape), max_dims=2, min_side=draw(st.sampled_from([1] * 7 + [0])), max_side=3
    )
    entries = []
    for length, own in zip(shape, draw(together).input_shapes, strict=True):
        places = st.integers(-length, length - 1)
        many = arrays.arrays(st.sampled_from(["i1", "i8"]), own, elements=places, fill=st.nothing())
        entries.append(draw(st.one_of(many, st.slices(length), places)))
    start = draw(st.integers(0, len(entries)))
    if draw(st.booleans()):
        entries[start : start + draw(st.integers(0, 2))] = [...]
    elif draw(st.booleans()):
        del entries[start:]
    for _ in range(draw(st.integers(0, 2))):
        entries.insert(draw(st.integers(0, len(entries))), None)
    return tuple(entries)


def moved(key, device):
    return tuple(to_device(e, device) if isinstance(e, np.ndarray) and e.size else e for e in key)


@pytest.mark.parametrize("name", DRAWS)
@settings(max_examples=250)
@given(key=keys(SHAPE), moves=st.booleans())
def test_any_index_equals_numpys(device, name, key, moves):
    lazy = DRAWS[name](Generator(5, device=device, position=2**33 - 99).lazy)
    whole = DRAWS[name](Generator(5, device="cpu", position=2**33 - 99))
    assert_same(lazy[moved(key, device) if moves else key], whole[key])


@pytest.mark.parametrize("name", DRAWS)
def test_where_the_arrays_axes_go(name):
    lazy, whole = DRAWS[name](Generator(5, device="cpu").lazy), DRAWS[name](Generator(5))
    whole = asnumpy(whole)
    kinds = [slice(None, None, -2), 1, [2, 0], [[1], [-1], [0]]]
    for key in itertools.product(kinds, repeat=4):
        for spacer in ((), (None,), (...,)):
            spaced = key[:2] + spacer + key[2:]
            assert_same(lazy[spaced], whole[spaced])


@pytest.mark.parametrize("name", DRAWS)
def test_read_fills_a_strided_out(device, name):
    lazy, whole = (DRAWS[name](Generator(5, device=device).lazy), DRAWS[name](Generator(5)))
    key = ([[4], [0]], slice(None), 2, [2, 0, -1])
    expected = np.zeros((2, 3, 8), lazy.dtype)
    memory = to_device(expected, device)
    lazy.read(key, out=memory[:, :, ::2])
    expected[:, :, ::2] = asnumpy(whole)[key]
    assert_same(memory, expected)


class Convertible:
    def __array__(self, dtype=None, copy=None):
        return np.array([3, 1])


def series(values, **options):
    return pytest.importorskip("pandas").Series(values, index=[9, 7][: len(values)], **options)


@pytest.mark.parametrize(
    "spell",
    [
        series,
        lambda values: series(values, dtype="category"),
        lambda values: pytest.importorskip("pandas").Index(values),
        lambda values: pytest.importorskip("torch").tensor(values),
        lambda values: pytest.importorskip("jax.numpy").array(values),
        lambda values: array.array("H", values),
        lambda values: memoryview(bytes(values)),
        lambda values: np.ma.array(values, ">i4"),
        collections.deque,
        lambda values: Convertible(),
    ],
)
def test_anything_like_an_array_is_an_index(spell):
    lazy, whole = (Generator(1, device="cpu").lazy.random((4, 4)), Generator(1).random((4, 4)))
    ids, whole = spell([3, 1]), asnumpy(whole)
    assert_same(lazy[ids], whole[[3, 1]])
    assert_same(lazy[2, ids], whole[2, [3, 1]])
    assert_same(lazy[ids, ids], whole[[3, 1], [3, 1]])


def test_a_missing_value_or_a_ragged_list_is_refused():
    lazy = Generator(1).lazy.random(9)
    with pytest.raises(ValueError, match="index is no rectangular array"):
        lazy[[[1], [2, 3]]]
    with pytest.raises(IndexError, match="integer dtype"):
        lazy[series([1, None], dtype="Int64")]


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_ids_may_reach_both_ends_of_their_dtype(device, dtype):
    rng, limits, rows = Generator(4, device=device), np.iinfo(dtype), 2**40
    ids = [max(limits.min, -rows), 1, min(limits.max, rows - 1)]
    for lazy in (rng.lazy.normal(size=(rows, 3)), rng.lazy.dirichlet([1, 2, 3], rows)):
        expected = np.stack([asnumpy(lazy[row]) for row in ids])
        assert_same(lazy[to_device(np.array(ids, dtype), device)], expected)


@pytest.mark.parametrize(
    ("shape", "start"), [((2**32, 2**32), 0), ((2**62, 4), 0), ((3, 2**62), 2**62)]
)
def test_arrays_reach_every_position_of_the_stream(make, device, shape, start):
    rng = make(6, position=start)
    lazy = rng.lazy.bits(shape, np.uint64)
    places = [0, 1, 2**63 - 1, 2**63, 2**63 + 1, 2**63 + 3, lazy.size - 1]
    expected = [rng.at(start + place).bits(dtype=np.uint64) for place in places]
    i, j = np.array([divmod(place, shape[1]) for place in places]).T
    for key in [(i, j), (i - shape[0], j.astype("u8"))]:
        assert asnumpy(lazy[moved(key, device)]).tolist() == expected
    assert asnumpy(lazy[moved((-1, j), device)])[-1] == expected[-1]


def test_parts_of_rows_of_a_huge_array(make):
    rng = make(6)
    lazy = rng.lazy.dirichlet([1, 2, 3, 4], (2**31, 2**31))
    i, j, k = [2**30, -1, 0], [0, -1, 5], [0, 3, -2]
    rows = [asnumpy(rng.at(start).dirichlet([1, 2, 3, 4])) for start in (2**63, 2**64 - 4, 20)]
    assert_same(lazy[i, j], np.array(rows))
    assert_same(lazy[i, j, k], np.array(rows)[[0, 1, 2], k])


def test_a_bad_index_on_a_later_axis_changes_nothing(device):
    lazy, out = Generator(1).lazy.dirichlet([1, 2, 3], 9), to_device(np.full(2, 7.0), device)
    for key in [(0, np.array([0, 3])), (np.array([0, 1]), np.array([-4, 0]))]:
        with pytest.raises(IndexError, match="out of bounds for axis 1 with size 3"):
            lazy.read(moved(key, device), out=out)
    assert (asnumpy(out) == 7).all()


@pytest.mark.gpu
def test_one_array_stays_on_the_gpu(monkeypatch):
    monkeypatch.delattr(gather, "to_numpy")
    ids = np.array([[3, -1], [0, 2]])
    for draw, key in [
        (DRAWS["numbers"], (2, ids)),
        (DRAWS["numbers"], (..., ids // 2)),
        (DRAWS["rows"], (1, slice(None), ids, 0)),
    ]:
        lazy, whole = draw(Generator(1, device="cuda").lazy), draw(Generator(1, device="cpu"))
        assert_same(lazy[moved(key, "cuda")], whole[key])
