"""Making, indexing, storing and misusing the states of a GeneratorArray."""

import copy
import hashlib
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import ROOT, assert_same, to_device

from hashrand import Generator, GeneratorArray, asnumpy

END = 2**64
FIXTURES = ROOT / "tests" / "fixtures"


def words(rngs):
    return np.array(asnumpy(rngs.states))


def test_the_words_of_a_state(device):
    rngs = GeneratorArray([3 << 32 | 4, -1], device=device, sequence=[7, 8], position=5 << 32 | 6)
    assert words(rngs).tolist() == [[4, 3, 6, 5, 7, 0], [2**32 - 1, 2**32 - 1, 6, 5, 8, 0]]
    assert rngs.states.nbytes == 24 * rngs.size


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "u4", "i8", "u8", ">i8", "O"])
def test_seeds_and_ids_of_any_integer_dtype(device, dtype):
    numbers = np.array([0, 5, 127, -1]).astype(dtype)
    sources = [numbers, numbers.tolist()]
    sources += [to_device(numbers, device)] if numbers.dtype.isnative and dtype != "O" else []
    for given in sources:
        assert [rng.key for rng in GeneratorArray(given, device=device)] == [
            int(n) % END for n in numbers
        ]
        for rng in (Generator(1, device=device), Generator(1, device="cpu")):
            alone = [rng.child(int(n) % END).state for n in numbers]
            assert [child.state for child in rng.child(given)] == alone


def test_indices_broadcast_and_go_deeper(make, engine, device):
    rng, rows, columns = make(1, position=77), np.array([[3], [9]]), [0, 2**63 + 1, 4]
    step = to_device(np.array(6), device)
    made = rng.child("a", 1, rows, "b", columns, step, 8, 9, rows)
    parents = GeneratorArray([[11], [12]], engine=engine, device=device, position=5)
    of_each = parents.child(columns, "b")
    assert made.shape == of_each.shape == (2, 3) and made.engine == engine
    for i, j in np.ndindex(2, 3):
        row = rows[i, 0]
        assert made[i, j].state == rng.child("a", 1, row, "b", columns[j], 6, 8, 9, row).state
        assert of_each[i, j].state == parents[i, 0].child(columns[j], "b").state


def test_a_name_is_its_blake2b():
    rng, names = Generator(1, device="cpu"), ["layer1.weight", "", "é"]
    for name, child in zip(names, rng.child(names), strict=True):
        index = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), "little")
        assert rng.child(name).state == child.state == rng.child(index).state
    assert type(rng.child(np.array(3), np.int8(2))) is Generator


def test_a_full_index_copies_and_a_slice_shares(device):
    rngs = GeneratorArray(np.arange(12).reshape(3, 4), device=device)
    lone = rngs[-1, np.int64(1)]
    assert (type(lone), lone.key, lone.device) == (Generator, 9, device)
    lone.random(5)
    rngs[[0, 2]].random()
    assert not words(rngs)[..., 2].any()
    assert_same(rngs[1:, ::2].random(), GeneratorArray([[4, 6], [8, 10]]).random())
    rngs[0].advance(2)
    rngs[..., 3].advance([10, 20, 30])
    assert words(rngs)[..., 2].tolist() == [[2, 2, 2, 12], [1, 0, 1, 20], [1, 0, 1, 30]]
    assert_same(rngs[np.array([True, False, True]), 1:].states, words(rngs)[::2, 1:])
    for key in (3, (0, 0, 0), 1.5):
        with pytest.raises(IndexError):
            rngs[key]


@pytest.mark.parametrize("dtype", ["i4", "u4"])
def test_from_states_shares_any_layout(engine, device, dtype):
    first = GeneratorArray([[1, 2], [3, 4], [5, 6]], engine=engine, device="cpu", position=3)
    stored = to_device(words(first).view(dtype).transpose(2, 1, 0), device)
    rngs = GeneratorArray.from_states(stored.transpose((2, 1, 0)), engine)
    for draw in (
        lambda g: g.normal(size=(3, 2, 5)),
        lambda g: g.poisson(4.0),
        lambda g: g.permutation(7),
        lambda g: g.child(1).random(),
    ):
        assert_same(draw(rngs), draw(first))
    assert_same(asnumpy(stored).T.view("u4"), first.states)


def test_an_overwritten_row_takes_effect():
    rngs = GeneratorArray([1, 2], device="cpu")
    rngs.random()
    rngs.states[1] = GeneratorArray(99, device="cpu").states
    assert rngs.random().tolist() == [Generator(1).at(1).random(), Generator(99).random()]


@pytest.mark.parametrize(
    "twin_of", [copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_copies_go_their_own_way(engine, device, twin_of):
    rngs = GeneratorArray([[1, 2]], engine=engine, device=device).advance([3, 2**40])
    twin = twin_of(rngs)
    assert (twin.shape, twin.engine, twin.device) == ((1, 2), engine, device)
    assert_same(twin.random(), rngs.random())


def stored_generators():
    """What the fixtures hold."""
    options = {"sequence": [0, 9], "position": [5, 2**40 + 1]}
    return GeneratorArray([42, END - 1], engine="md5", device="cpu", **options)


def test_stored_states_and_pickles_open(device, tmp_path):
    np.save(tmp_path / "now.npy", copy.copy(stored_generators()).states)
    expected = stored_generators().normal(size=(2, 3))
    for path in (FIXTURES / "states_v1.npy", tmp_path / "now.npy"):
        rngs = GeneratorArray.from_states(to_device(np.load(path), device), "md5")
        np.save(tmp_path / "again.npy", copy.copy(rngs).states)
        assert_same(np.load(tmp_path / "again.npy"), np.load(path))
        assert_same(rngs.normal(size=(2, 3)), expected)
    opened = pickle.loads((FIXTURES / "generator_array_v1.pickle").read_bytes())
    assert_same(opened.normal(size=(2, 3)), expected)
    with pytest.raises(ValueError, match="version 2"):
        opened.__setstate__({**opened.__getstate__(), "version": 2})


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"seeds": [1.0, 2.0]}, TypeError, "seeds must hold integers"),
        ({"seeds": np.ones(2)}, TypeError, "seeds must hold integers, not float64"),
        ({"seeds": np.ones(2, bool)}, TypeError, "not bool"),
        ({"seeds": ["1"]}, TypeError, "seeds must hold integers"),
        ({"seeds": 1.5}, TypeError, "seed must be an integer"),
        ({"seeds": [END]}, ValueError, "64 bits"),
        ({"seeds": [[1], [2, 3]]}, ValueError, "rectangular"),
        ({"seeds": np.ma.array([1], mask=True)}, TypeError, "masked"),
        ({"sequence": [0, 2**32]}, ValueError, "sequence must be in"),
        ({"sequence": [0, -1]}, ValueError, "sequence must be non-negative"),
        ({"position": [0, -1]}, ValueError, "position must be non-negative"),
        ({"position": END + 1}, OverflowError, r"position must be from 0 to 2\*\*64"),
        ({"position": [1, 2, 3]}, ValueError, "do not broadcast"),
        ({"engine": "mt"}, ValueError, "engine must be"),
    ],
)
def test_bad_construction(device, options, error, words):
    with pytest.raises(error, match=words):
        GeneratorArray(**{"seeds": [1, 2], **options}, device=device)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda g: g.normal(size=3), ValueError, r"size \(3,\) must begin with .* \(2,\)"),
        (lambda g: g.normal(size=()), ValueError, "must begin with"),
        (lambda g: g.normal(np.zeros((1, 4))), ValueError, "parameters' shape"),
        (lambda g: g.normal(out=np.zeros((3, 2))), ValueError, "out's shape"),
        (lambda g: g.dirichlet([1, 2], out=np.zeros(2)), ValueError, "must begin with"),
        (lambda g: g.poisson([1, -1]), ValueError, r"lam\[1\]"),
        (lambda g: g.bits(out=g.states), ValueError, "out overlaps the generators' states"),
        (lambda g: g.permuted(np.zeros((3, 2))), ValueError, "x's shape"),
        (lambda g: g.permuted(np.zeros((2, 3)), 0), ValueError, "across the generators"),
        (lambda g: g.permuted([1, 2]), TypeError, "nothing to shuffle"),
        (lambda g: g.permutation([1, 2]), TypeError, "permuted takes an array"),
        (lambda g: g.permutation(-1), ValueError, "x must be non-negative"),
        (lambda g: g.child([1.5, 2]), TypeError, "index must hold integers"),
        (lambda g: g.child([1, 2, 3]), ValueError, "do not broadcast"),
        (lambda g: g.child([1, 2], -1), ValueError, "index must be in"),
        (lambda g: g.advance(-1), ValueError, "n must be from 0"),
        (lambda g: g.advance([1, -1]), ValueError, "n must be non-negative"),
        (lambda g: g.advance([1, 2, 3]), ValueError, "does not broadcast"),
        (lambda g: g.advance(1.0), TypeError, "n must be an integer"),
        (lambda g: g.advance(END), OverflowError, "would pass"),
        (lambda g: g.advance([1, 6]), OverflowError, r"taking 6 .* generator \[1\]"),
        (lambda g: g.normal(size=(2, 6)), OverflowError, f"from position {END - 5} of generator"),
        (lambda g: g.permutation(6), OverflowError, "would pass"),
        (lambda g: g.permuted(np.zeros((2, 6))), OverflowError, "would pass"),
    ],
)
def test_a_refused_call_moves_nothing(device, call, error, message):
    rngs = GeneratorArray([1, 2], device=device, position=[0, END - 5])
    before = words(rngs)
    with pytest.raises(error, match=message):
        call(rngs)
    assert_same(rngs.states, before)


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("states", "error", "message"),
    [
        (np.zeros((2, 6), "i8"), TypeError, "uint32 or int32, not int64"),
        (np.zeros((2, 6), "f4"), TypeError, "uint32 or int32"),
        (np.zeros((2, 6), ">u4"), TypeError, "uint32 or int32"),
        (np.zeros((6, 2), "u4"), ValueError, "6 words"),
        (np.zeros((), "u4"), ValueError, "6 words"),
        ([[0] * 6], TypeError, "states must be a NumPy or GPU array"),
        (read_only(np.zeros((2, 6), "u4")), ValueError, "read-only"),
        (np.ndarray((2, 6), "u4", bytearray(48), 0, (4, 4)), ValueError, "overlaps itself"),
        (np.ndarray((2, 6), "u4", bytearray(49), 1), ValueError, "not aligned"),
    ],
)
def test_bad_states(states, error, message):
    with pytest.raises(error, match=message):
        GeneratorArray.from_states(states)


@pytest.mark.gpu
def test_states_and_out_must_share_a_device():
    for own, other in (("cpu", "cuda"), ("cuda", "cpu")):
        rngs = GeneratorArray([1, 2], device=own)
        with pytest.raises(ValueError, match="the generators' states are on the"):
            rngs.random(out=to_device(np.zeros(2), other))
        assert not words(rngs)[:, 2].any()


def test_the_stream_can_be_used_to_its_end(device):
    rngs = GeneratorArray([1, 2], device=device, position=[0, END - 5])
    assert_same(rngs.random((2, 5))[1], Generator(2, position=END - 5).random(5))
    assert words(rngs)[1, 2:].tolist() == [0, 0, 0, 1] and rngs[1].position == END
    assert GeneratorArray(2, device=device, position=END)[()].position == END
    with pytest.raises(OverflowError, match="would pass"):
        rngs.random()


@pytest.mark.parametrize(
    ("draw", "spoilt"),
    [
        (lambda g, size: g.normal(size=size, check=False), np.nan),
        (lambda g, size: g.normal(size=(*size, 100), dtype="f2", check=False), np.nan),
        (lambda g, size: g.poisson(3.0, size, "i2", check=False), -1),
        (lambda g, size: g.dirichlet([1, 2], size, "f4", check=False), np.nan),
        (lambda g, size: g.permutation(size[-1], check=False), -1),
    ],
)
def test_unchecked_a_state_never_wraps(device, draw, spoilt):
    rngs = GeneratorArray([1, 2, 3], device=device, position=[0, END - 5, 0])
    drawn = asnumpy(draw(rngs, (3, 6)))
    assert_same(drawn[::2], draw(GeneratorArray([1, 3], device="cpu"), (2, 6)))
    assert_same(drawn[1], np.full_like(drawn[1], spoilt))
    assert words(rngs)[1, 2:].tolist() == [2**32 - 5, 2**32 - 1, 0, 2]
    for use in (lambda: rngs[1], rngs.random):
        with pytest.raises(OverflowError, match=r"generator \[1\] has passed the stream's end"):
            use()


def test_threads_never_get_the_same_positions(device):
    rngs = GeneratorArray([1, 2], device=device)
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(lambda _: asnumpy(rngs.bits((2, 20_000), "u8")), range(24)))
    whole = GeneratorArray([1, 2], device="cpu").bits((2, 24 * 20_000), "u8")
    assert_same(np.sort(np.hstack(parts)), np.sort(whole))
