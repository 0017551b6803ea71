"""`shuffle`, `permutation` of an array, and `permuted`."""

import array
import collections
import itertools

import numpy as np
import pytest
from helpers import AxisError, assert_same, to_device
from hypothesis import given
from hypothesis import strategies as st
from shuffling import expected_order

from hashrand import Generator, asnumpy

DTYPES = ["u1", "f2", "f4", "i8", "c16", "S3", [("a", "i4"), ("b", "f8")]]
VIEWS = {
    "whole": lambda a: a,
    "stepped": lambda a: a[::2],
    "cropped": lambda a: a[1:, 1:],
    "reversed": lambda a: a[::-1, ::-1],
    "transposed": lambda a: a.T,
}


def distinct(shape, dtype="f4"):
    dtype = np.dtype(dtype)
    data = np.random.default_rng(0).bytes(int(np.prod(shape)) * dtype.itemsize)
    return np.frombuffer(data, dtype).reshape(shape).copy()


def check_shuffle(rng, device, host, pick, axis):
    memory = to_device(host, device)
    order = expected_order(rng, pick(host).shape[axis])
    pick(host)[...] = pick(host).take(order, axis)
    assert_same(rng.at(rng.position).permutation(pick(memory), axis), pick(host))
    start = rng.position
    assert rng.shuffle(pick(memory), axis) is None
    assert_same(memory, host)
    assert rng.position == start + order.size


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@given(
    shape=st.lists(st.sampled_from([2, 3, 4, 11, 70]), min_size=2, max_size=3),
    view=st.sampled_from(sorted(VIEWS)),
    axis=st.integers(-2, 1),
)
def test_shuffle_is_take_of_the_permutation(device, dtype, shape, view, axis):
    check_shuffle(
        Generator(1, device=device, position=5), device, distinct(shape, dtype), VIEWS[view], axis
    )


@pytest.mark.parametrize("shape", [(11, 1), (10, 3), (1,), (0, 4), (4, 0), (100_001,), (5003, 7)])
def test_shapes(make, device, shape):
    check_shuffle(make(2), device, distinct(shape), VIEWS["whole"], 0)


@pytest.mark.parametrize("rows", [1, 2, 7, 8, 9, 16, 17, 1001, 9001])
@pytest.mark.parametrize(("width", "dtype"), [(301, "u1"), (64, "f4")])
def test_wide_rows_follow_cycles(device, monkeypatch, rows, width, dtype):
    for seed in range(6):
        if device == "cuda":
            monkeypatch.setattr("hashrand._ops.movers.SMALL_ARRAY", 0)
            monkeypatch.setattr("hashrand._ops.movers.EIGHTH_LIMIT", seed % 2 << 40)
        pick = [lambda a: a, lambda a: a[::-1], lambda a: a[:, 1:]][seed % 3]
        check_shuffle(
            Generator(seed, device=device), device, distinct((rows, width + 4), dtype), pick, 0
        )


@pytest.mark.gpu
@pytest.mark.parametrize("shape", [(10_000, 1000), (1201, 60_000)])
def test_large_matrices(shape):
    check_shuffle(Generator(3, device="cuda"), "cuda", distinct(shape), VIEWS["whole"], 0)


def test_features_and_labels_stay_together(make, device):
    rng, labels = make(4), list(range(101))
    features = to_device(np.arange(101.0)[:, None] * np.ones(3), device)
    rng.at(9).shuffle(features)
    rng.at(9).shuffle(labels)
    assert asnumpy(features)[:, 2].tolist() == labels != sorted(labels)


@pytest.mark.parametrize(
    "wrap",
    [
        list,
        collections.deque,
        bytearray,
        lambda items: array.array("i", items),
        lambda items: np.array(items, object),
        lambda items: np.array(items, "m8[s]"),
        lambda items: np.array(items, ">i4"),
        lambda items: np.array([[item] * 50 for item in items], object),
        pytest.param(
            lambda items: np.array([str(item) * 20 for item in items], "T"),
            marks=pytest.mark.skipif(np.__version__[0] == "1", reason="NumPy 2's strings"),
        ),
        lambda items: np.ma.masked_less(items, 20),
        lambda items: np.ma.masked_less(items, 20).harden_mask(),
    ],
)
def test_host_containers(wrap):
    rng, items = Generator(5, device="cuda:99"), wrap(list(range(40)))
    expected = wrap(expected_order(rng, 40).tolist())
    if isinstance(items, np.ndarray):
        assert rng.at(0).permutation(items).tolist() == expected.tolist()
    rng.shuffle(items)
    assert repr(items) == repr(expected)


@pytest.mark.parametrize(
    ("shape", "axis"),
    [
        ((1000, 32), 1),
        ((1000, 32), 0),
        ((5, 7, 9), 1),
        ((70, 2, 3), 1),
        ((2, 3, 4700), 1),
        ((2, 64, 67), 1),
        ((2, 65, 67), 1),
        ((1025, 17), 0),
        ((5000, 1), 1),
        ((3, 4608), -1),
        ((3, 4609), 1),
        ((2, 40_000, 3), 1),
        ((6, 0), 0),
        ((30, 40), None),
        ((300, 40), None),
    ],
)
@pytest.mark.parametrize("dtype", ["u1", "f8", "c16", "S3"])
def test_permuted_sorts_each_line_by_its_keys(make, device, shape, axis, dtype):
    rng, host = make(6, position=2**32 - 77), distinct(shape, dtype)
    start = rng.position
    if axis is None:
        expected = host.ravel()[expected_order(rng, host.size)].reshape(shape)
    else:
        expected = np.take_along_axis(host, expected_order(rng, shape, axis), axis)
    x = to_device(host, device)
    assert_same(rng.permuted(x, axis=axis), expected)
    assert rng.position == start + host.size
    assert_same(x, host)
    assert rng.at(start).permuted(x, axis=axis, out=x) is x
    assert_same(x, expected)


@pytest.mark.parametrize("axis", [0, 1, None])
def test_permuted_moves_objects(axis):
    numbers, rng = np.arange(600).reshape(20, 30).T, Generator(6, device="cpu")
    expected, objects = rng.at(0).permuted(numbers, axis).tolist(), numbers.astype(object)
    assert rng.at(0).permuted(objects, axis).tolist() == expected
    assert rng.at(0).permuted(objects, axis, objects).tolist() == expected


@pytest.mark.parametrize("dtype", ["i2", "f4", object])
@pytest.mark.parametrize("shape", [(32_768, 2), (32_769, 2), (33_000, 11)], ids=str)
@pytest.mark.parametrize("axis", [0, None])
def test_permuted_of_long_lines_between_any_layouts(shape, axis, dtype):
    rng = Generator(6, device="cpu")
    numbers = np.arange(2 * np.prod(shape)).astype(dtype)
    layouts = [
        lambda a: a[: a.size // 2].reshape(shape),
        lambda a: a[5 : a.size // 2 + 5].reshape(shape),
        lambda a: a[a.size // 2 :].reshape(shape),
        lambda a: a[::-2].reshape(shape),
    ]
    order = expected_order(rng, shape, 0) if axis == 0 else expected_order(rng, numbers.size // 2)
    for source, target in itertools.product(layouts, repeat=2):
        memory, expected = numbers.copy(), numbers.copy()
        target(expected)[...] = np.take_along_axis(source(numbers), order, axis).reshape(shape)
        rng.at(0).permuted(source(memory), axis, out=target(memory))
        assert np.array_equal(memory, expected)


def test_permuted_of_one_long_line_repeated():
    rng, shape = Generator(6, device="cpu"), (3, 40_000)
    expected = expected_order(rng, shape, 1)
    assert_same(rng.permuted(np.broadcast_to(np.arange(40_000), shape), 1), expected)


@pytest.mark.parametrize(
    ("shape", "axis"), [((3, 150_000), 0), ((1000, 500), 1), ((300_000, 2), 0)]
)
def test_permuted_on_several_threads(monkeypatch, shape, axis):
    monkeypatch.setenv("HASHRAND_NUM_THREADS", "3")
    rng = Generator(6, device="cpu")
    expected = expected_order(rng, shape, axis)
    assert_same(rng.permuted(np.indices(shape)[axis], axis), expected)


@pytest.mark.parametrize("axis", [0, 1, None])
def test_permuted_with_strided_and_overlapping_arrays(make, device, axis):
    for source, target in [
        (lambda a: a[:-1], lambda a: a[1:]),
        (lambda a: a[:, ::2], lambda a: a[:, 1::2]),
        (lambda a: a.T, lambda a: a[::-1]),
    ]:
        host = distinct((30, 30))
        memory = to_device(host, device)
        target(host)[...] = make(7).permuted(source(host).copy(), axis)
        make(7).permuted(source(memory), axis, out=target(memory))
        assert_same(memory, host)


@pytest.mark.parametrize("method", ["shuffle", "permuted"])
def test_a_view_of_some_fields_moves_whole_records(method):
    records, rng = distinct(50, [("x", "i4"), ("y", "i4")]), Generator(8)
    expected, view = records[expected_order(rng, 50)], records[["x"]]
    rng.shuffle(view) if method == "shuffle" else rng.permuted(view, out=view)
    assert_same(records, expected)


def test_permuted_takes_a_list_into_any_out(make, device):
    out = to_device(np.zeros(4), device)
    assert_same(make(8).permuted([0, 1, 2, 3], out=out), asnumpy(make(8).permutation(4)) * 1.0)


@pytest.mark.parametrize(
    ("method", "arguments", "error", "cause"),
    [
        ("shuffle", (np.array(1),), TypeError, "0-dimensional"),
        ("shuffle", ((1, 2),), TypeError, "mutable sequence"),
        ("shuffle", (np.frombuffer(bytes(24)),), ValueError, "read-only"),
        ("shuffle", (np.ndarray((3, 3), "u1", bytearray(9), 0, (1, 1)),), ValueError, "overlaps"),
        ("shuffle", (np.zeros(3), 1), AxisError, "axis 1"),
        ("shuffle", (np.zeros(3), 0.0), TypeError, "axis"),
        ("shuffle", ([[1], [2]], 1), NotImplementedError, "axis"),
        ("permuted", (5,), TypeError, "0-dimensional"),
        ("permuted", (np.zeros(3), 0, np.ma.zeros(3)), TypeError, "masked"),
        ("permuted", (np.zeros(3), -2), AxisError, "axis -2"),
        ("permuted", (np.zeros(3), 0, np.zeros(4)), ValueError, "shape"),
        ("permuted", (np.zeros(3), 0, np.zeros(3, int)), TypeError, "dtype"),
        ("permuted", (np.zeros(3), 0, [0, 0, 0]), TypeError, "out"),
    ],
)
def test_bad_input(method, arguments, error, cause):
    rng = Generator(9)
    with pytest.raises(error, match=cause):
        getattr(rng, method)(*arguments)
    assert rng.position == 0


@pytest.mark.parametrize("shape", [(9001, 3), (9001, 500)])
@pytest.mark.parametrize("call", ["shuffle", "permuted"])
def test_running_out_of_scratch_changes_nothing(device, monkeypatch, tune, shape, call):
    rng, host = Generator(10, device=device), distinct(shape)
    x = to_device(host, device)

    for allowed in range(99):
        with monkeypatch.context() as patch:
            tune(allocations_left=allowed)
            patch.setattr(np, "empty", failing_after(allowed, np.empty))
            try:
                rng.shuffle(x) if call == "shuffle" else rng.permuted(x, 0, x)
                break
            except MemoryError:
                pass
        assert_same(x, host)
        assert rng.position == 0
    assert allowed >= 2 and rng.position > 0


@pytest.mark.parametrize("in_place", [False, True])
def test_running_out_of_scratch_on_long_lines_changes_nothing(tune, in_place):
    rng, x = Generator(10, device="cpu"), distinct((33_000, 11))
    out = x if in_place else np.zeros_like(x)
    before = out.copy()
    tune(allocations_left=0)
    with pytest.raises(MemoryError):
        rng.permuted(x, 0, out)
    assert_same(out, before)
    assert rng.position == 0


def failing_after(allowed, allocate):
    left = iter(range(allowed))

    def failing(*arguments):
        if next(left, None) is None:
            raise MemoryError
        return allocate(*arguments)

    return failing
