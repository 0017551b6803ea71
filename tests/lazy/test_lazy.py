"""A lazy array equals the whole draw wherever it is indexed."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from cases import CASES, COV, ROW_CASES
from helpers import assert_same, run_python, to_device
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from numpy.lib import NumpyVersion

from hashrand import DeviceError, Generator, LazyArray, asnumpy
from hashrand._core.indices import range_check
from hashrand._native import host_view, lone_queue
from hashrand._runtime import gpu

FIXTURES = Path(__file__).parents[1] / "fixtures"
SHAPE = (11, 6, 5)
LOC, SCALE = np.arange(11.0).reshape(11, 1, 1), np.arange(1, 31, dtype="f4").reshape(6, 5)
ROWS = np.array([10, 0, -1, 3, 3, -11])


def lazy_and_whole(make, *parameters, size=SHAPE):
    rng = make(5, position=2**33 - 99)
    whole = asnumpy(rng.at(rng.position).normal(*parameters, size=size))
    return rng.lazy.normal(*parameters, size=size), whole


@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_sampler(device, case):
    rng, eager = Generator(1, device=device, position=3), Generator(1, device="cpu", position=3)
    lazy, whole = case.draw(rng.lazy, SHAPE), case.draw(eager, SHAPE)
    assert (lazy.shape, lazy.dtype, lazy.ndim) == (whole.shape, whole.dtype, whole.ndim)
    assert rng.position == eager.position
    assert_same(np.asarray(lazy), whole)
    for key in [np.s_[2:9], np.s_[::-3, 4, 1::2], (ROWS, slice(1, 4))]:
        assert_same(pickle.loads(pickle.dumps(lazy))[key], whole[key])


@pytest.mark.parametrize("parameters", [(), (LOC, SCALE)], ids=["scalars", "arrays"])
@settings(max_examples=150)
@given(key=arrays.basic_indices(SHAPE, allow_newaxis=True))
def test_basic_indices(make, parameters, key):
    lazy, whole = lazy_and_whole(make, *parameters)
    assert_same(lazy[key], whole[key])


@pytest.mark.parametrize("parameters", [(), (LOC, 2), (1, SCALE)], ids=["scalars", "rows", "rest"])
@settings(max_examples=60)
@given(
    rows=arrays.arrays(
        st.sampled_from(["i1", "i4", "i8"]),
        arrays.array_shapes(max_dims=2, min_side=0),
        elements=st.integers(-11, 10),
    ),
    rest=arrays.basic_indices(SHAPE[1:], allow_newaxis=True),
)
def test_arrays_of_indices(make, device, parameters, rows, rest):
    lazy, whole = lazy_and_whole(make, *parameters)
    rest = rest if isinstance(rest, tuple) else (rest,)
    assert_same(lazy[(rows, *rest)], whole[(rows, *rest)])
    if rows.size:
        assert_same(lazy[(to_device(rows, device), *rest)], whole[(rows, *rest)])


@pytest.mark.parametrize("case", ROW_CASES, ids=str)
def test_every_sampler_of_rows(make, device, case):
    rng, eager = make(1, position=3), make(1, position=3)
    lazy, whole = case.draw(rng.lazy, (11, 4)), asnumpy(case.draw(eager, (11, 4)))
    assert (lazy.shape, rng.position) == (whole.shape, eager.position)
    assert_same(np.asarray(pickle.loads(pickle.dumps(lazy))), whole)
    for key in [np.s_[2:9], np.s_[::-3, 2], np.s_[..., 1], np.s_[3, 1, -1], np.s_[:, :0]]:
        assert_same(lazy[key], whole[key])
    assert_same(lazy[to_device(ROWS, device), 1:], whole[ROWS, 1:])
    assert_same(np.asarray(case.draw(make(1).lazy)), case.draw(make(1)))


@settings(max_examples=150)
@given(key=arrays.basic_indices(SHAPE, allow_newaxis=True), by_rows=st.booleans())
def test_parts_of_rows(key, by_rows):
    trials, chances = np.arange(66).reshape(11, 6), np.broadcast_to(0.2, (6, 5))
    lazy = Generator(2, device="cpu").lazy.multinomial(trials, chances)
    whole = Generator(2, device="cpu").multinomial(trials, chances)
    if by_rows and isinstance(key, tuple) and key and isinstance(key[0], int | slice):
        key = (ROWS, *key[1:])
    assert_same(lazy[key], whole[key])
    assert type(lazy[key]) is type(whole[key]) or not np.ndim(whole[key])


def test_rows_with_parameters_on_the_device_and_an_out(make, device):
    means, cov = np.arange(33.0).reshape(11, 3), np.array(COV)
    lazy = make(3).lazy.multivariate_normal(to_device(means, device), to_device(cov, device))
    whole = asnumpy(make(3).multivariate_normal(means, cov))
    out = to_device(np.zeros((6, 3)), device)
    assert_same(lazy.read(ROWS, out=out), whole[ROWS])
    lazy.read((ROWS, slice(1, None)), out=out[:, :2])
    assert_same(out, whole[ROWS][:, [1, 2, 2]])
    row = asnumpy(make(3).dirichlet([1, 2]))
    assert_same(make(3).lazy.dirichlet([1, 2])[[1, 0, -1]], row[[1, 0, -1]])


def test_spellings_of_indices(make, device):
    lazy, whole = lazy_and_whole(make, size=300)
    ids = np.arange(299, -1, -1)
    for key in [[3, -1], [], range(4), np.int8(7), np.array(7), ids.astype(">u2"), ids[::7]]:
        assert_same(lazy[key], whole[key])
    assert_same(lazy[to_device(ids.astype("u8"), device)[::3]], whole[ids[::3]])
    assert type(lazy[7]) is np.float64
    assert list(lazy) == list(whole) and len(lazy) == lazy.size == 300 and lazy.nbytes == 2400


def test_a_huge_array(make, device):
    rng = make(6)
    lazy = rng.lazy.normal(size=(2**32, 2**32), dtype=np.float32)
    assert rng.position == 2**64
    part = asnumpy(lazy[to_device(np.array([5, -1, 2**31]), device), :: -(2**31)])
    for row, values in zip([5, 2**32 - 1, 2**31], part, strict=True):
        positions = [row * 2**32 + column for column in (2**32 - 1, 2**31 - 1)]
        assert values.tolist() == [rng.at(p).normal(dtype=np.float32) for p in positions]
    assert_same(lazy[-1, -9:], rng.at(2**64 - 9).normal(size=9, dtype=np.float32))
    with pytest.raises(ValueError, match="too large"):
        np.asarray(lazy)
    with pytest.raises(ValueError, match="stream's end"):
        rng.lazy.random(1)


def test_no_size_gives_the_parameters_shape(make):
    for parameters in [(), (LOC, SCALE)]:
        lazy, whole = lazy_and_whole(make, *parameters, size=None)
        assert_same(np.asarray(lazy), whole)
        assert_same(lazy[...], whole)


def test_parameters_are_copied_and_stored_once(make, device):
    loc = to_device(LOC, device)
    lazy, whole = lazy_and_whole(make, loc, np.broadcast_to(2.0, SHAPE))
    loc.fill(0)
    assert_same(lazy[1::2], whole[1::2])
    assert [p.shape for p in lazy.__getstate__()["parameters"]] == [(11, 1, 1), (1, 1, 1)]


def test_read_fills_out(make, device):
    lazy, whole = lazy_and_whole(make)
    memory, expected = to_device(np.zeros((6, 12)), device), np.zeros((6, 12))
    view = memory[:, ::2]
    assert lazy.read((ROWS, ..., 2), out=view) is view
    expected[:, ::2] = whole[ROWS, ..., 2]
    assert_same(memory, expected)
    with pytest.raises(ValueError, match="shape of out"):
        lazy.read(0, out=view)
    with pytest.raises(TypeError, match="float64"):
        lazy.read(0, out=to_device(np.zeros((6, 5), "f4"), device))


@pytest.mark.gpu
def test_out_may_not_overlap_indices_on_the_gpu():
    ids = to_device(np.arange(4), "cuda")
    with pytest.raises(ValueError, match="overlaps"):
        Generator(1).lazy.integers(9, size=9).read(ids, out=ids)


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (11, "index 11 is out of bounds for axis 0 with size 11"),
        ((0, -7), "index -7 is out of bounds for axis 1 with size 6"),
        ([0, -12], "index -12 is out of bounds"),
        (([11], slice(0)), "index 11 is out of bounds"),
        (np.array([2**64 - 1], "u8"), "out of bounds"),
        ([2**70], "integer dtype"),
        ((0, 0, 0, 0), "too many"),
        ((..., 0, ...), "one ellipsis"),
        (1.0, "not 1.0"),
        ("a", "not 'a'"),
        (True, "not True"),
        (np.ones(11, bool), "integer dtype"),
        ([0.5], "integer dtype"),
        ((0, [6]), "index 6 is out of bounds for axis 1 with size 6"),
        (([0], ..., [[-6]]), "index -6 is out of bounds for axis 2 with size 5"),
        (([0, 1], [0, 1, 2]), r"shapes \[\(2,\), \(3,\)\] do not broadcast"),
        ((0, np.ones(6, bool)), r"mask.nonzero\(\)"),
        ((0, {1, 2}), "not a set"),
        ((None,) * 70, "dimensions"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_bad_indices(device, key, message):
    with pytest.raises(IndexError, match=message):
        Generator(1, device=device).lazy.random(SHAPE)[key]


@pytest.mark.parametrize(("index", "dtype"), [(11, "i4"), (-12, "i8"), (2**64 - 1, "u8")])
def test_a_bad_index_on_the_device_changes_nothing(device, index, dtype):
    ids = np.zeros(5000, dtype)
    ids[4321] = index
    out = to_device(np.full(5000, 7.0), device)
    with pytest.raises(IndexError, match="out of bounds for axis 0 with size 11"):
        Generator(1).lazy.random(11).read(to_device(ids, device), out=out)
    assert (asnumpy(out) == 7).all()


@given(length=st.integers(0, 4), index=st.integers(-6, 6))
@settings(max_examples=100)
def test_the_gpu_check_of_indices_has_the_right_bounds(length, index):
    assert lone_queue().has_fault(*range_check(host_view(np.array([index])), -length, length)) != (
        -length <= index < length
    )


def test_a_refused_draw_takes_no_positions():
    rng = Generator(1)
    for error, call in [
        (ValueError, lambda: rng.lazy.normal(0, -1, 5)),
        (ValueError, lambda: rng.lazy.normal(0, [1, -1])),
        (ValueError, lambda: rng.lazy.random(-1)),
        (TypeError, lambda: rng.lazy.random(5, out=np.empty(5))),
        (TypeError, lambda: rng.lazy.random(5, stream=0)),
        (TypeError, lambda: rng.lazy.bytes(5)),
        (ValueError, lambda: rng.lazy.dirichlet([1, -1], 5)),
        (ValueError, lambda: rng.lazy.multivariate_normal([0], [[-1]], 5, "raise")),
    ]:
        with pytest.raises(error):
            call()
    assert rng.position == 0
    assert np.isnan(np.asarray(rng.lazy.normal(0, [1, -1], check=False))).tolist() == [False, True]


def test_only_a_part_with_values_needs_the_gpu():
    run_python(
        """
        import pickle, sys, numpy, hashrand
        lazy = hashrand.Generator(1, device="cuda").lazy.normal([[1], [2]], 1, (2, 10**9))
        lazy = pickle.loads(pickle.dumps(lazy))
        assert lazy[:0, :0].shape == (0, 0) and lazy[[], 5:].shape == (0, 10**9 - 5)
        assert lazy[1, 5] == hashrand.Generator(1, position=10**9 + 5).normal(2, 1)
        assert not {"cuda", "pycuda"} & set(sys.modules)
        """
    )
    if gpu.obstacle():
        with pytest.raises(DeviceError):
            Generator(1, device="cuda").lazy.random(5)[:2]


def test_the_device_is_resolved_where_it_is_indexed(device, monkeypatch):
    lazy = copy.deepcopy(Generator(1).lazy.random(9))
    monkeypatch.setenv("HASHRAND_DEVICE", device)
    assert hasattr(lazy[2:], "__cuda_array_interface__") == (device == "cuda")


@pytest.mark.skipif(
    NumpyVersion(np.__version__) < "1.26.1", reason="cannot read the pickles of NumPy 2's arrays"
)
def test_a_stored_pickle_still_reads():
    lazy = pickle.loads((FIXTURES / "lazy_array_v1.pickle").read_bytes())
    rng = Generator(7, engine="md5", device="cpu", sequence=2, position=9)
    assert type(lazy) is LazyArray
    assert_same(lazy[:], rng.normal([1.0, 2.0, 3.0], 0.5, (4, 3), np.float32))
    rows = pickle.loads((FIXTURES / "lazy_rows_v1.pickle").read_bytes())
    assert_same(rows[:], rng.at(9).multivariate_normal([1.0, -2.0, 0.5], COV, 4))
    with pytest.raises(ValueError, match="version 2"):
        lazy.__setstate__({**lazy.__getstate__(), "version": 2})
    lazy.__setstate__({**lazy.__getstate__(), "sampler": "Later"})
    with pytest.raises(ValueError, match="no sampler 'Later'"):
        lazy[:]
