"""hashrand.numba against the array API."""

import itertools
import platform

import numpy as np
import pytest
from cases import CASES
from helpers import assert_same, run_python
from keyed import lone, several

from hashrand import Generator

numba = pytest.importorskip("numba")
hn = pytest.importorskip("hashrand.numba")

# Every sampler, in its first dtype and its last in turn. Numba lacks the 16-bit floats.
_USABLE = [case for case in CASES if "float16" not in case.dtype]
_BY_METHOD = {case.method: [c for c in _USABLE if c.method == case.method] for case in _USABLE}
SAMPLERS = [cases[-(number % 2)] for number, cases in enumerate(_BY_METHOD.values())]


def test_it_has_every_scalar_sampler():
    assert {case.method for case in SAMPLERS} | {"key", "child"} == set(hn.__all__)


@pytest.mark.parametrize("case", SAMPLERS, ids=str)
def test_element_i_of_the_next_draw(case):
    sampler, (_, arguments, dtype, _) = getattr(hn, case.method), case
    spelled = ", ".join([*map(str, arguments), f"dtype=np.{dtype}"])  # Numba cannot unpack
    one = numba.njit(eval(f"lambda key, i: sampler(key, i, {spelled})", {**locals(), "np": np}))
    key, wanted = hn.key(lone()), case.draw(lone(), 300)
    assert [one(key, i) for i in range(300)] == wanted.tolist()
    assert str(one.nopython_signatures[0].return_type) == dtype
    assert sampler(key, 77, *arguments, dtype=dtype) == wanted[77]


def test_a_normal_does_not_depend_on_the_calls_before_it():
    @numba.njit
    def draws(keys, rows, places):
        out = np.empty(len(rows))
        for n, row in enumerate(rows):
            key, i = keys[row % len(keys)], places[n]
            out[n] = hn.normal(key, i) if row < len(keys) else hn.normal(key, i, engine="md5")
        return out

    length = 50_000  # enough for some rare words
    starts = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (0, 0, 2**33 - 777), (0, 0, 2**64 - length)]
    rngs = [
        Generator(seed, engine=engine, device="cpu", sequence=sequence, position=position)
        for engine in ("philox", "md5")
        for seed, sequence, position in starts
    ]
    keys = np.array([hn.key(rng) for rng in rngs[: len(starts)]])
    wanted = np.array([rng.normal(size=length) for rng in rngs])
    chooser = np.random.default_rng(1)
    rows = np.repeat(chooser.integers(len(rngs), size=3000), chooser.integers(1, 90, 3000))
    places = np.cumsum(chooser.choice([1, 0, -1, 40], len(rows), p=[0.97, 0.01, 0.01, 0.01]))
    for row, place in ((rows, places % length), np.indices(wanted.shape).reshape(2, -1)):
        assert_same(draws(keys, row, place), wanted[row, place])
    # Runs in equal steps, some of which read a neighbour too.
    for neighbours in ([0], [0, 1]):
        lengths = chooser.integers(1, 90, 3000)
        steps = np.repeat(chooser.choice([1, 2, 3, 4, 1001, -1, -2, -7], 3000), lengths)
        place = (np.cumsum(steps)[:, None] + neighbours).ravel() % length
        row = np.repeat(np.arange(3000) // 7 % len(rngs), lengths * len(neighbours))
        assert_same(draws(keys, row, place), wanted[row, place])


def test_a_fifth_index_is_not_taken_for_the_engine():
    five = numba.njit(lambda key: hn.child(key, 1, 2, 3, 4, "md5"))
    for call, error in ((five, numba.TypingError), (five.py_func, TypeError)):
        with pytest.raises(error, match="up to four indices"):
            call(hn.key(1))


def test_keys_are_states():
    @numba.njit
    def draws(seed, rows):
        key = hn.child(hn.key(seed), 4, "noise", np.uint64(2**64 - 1), engine="md5")
        return hn.normal(key, 2, engine="md5"), hn.integers(rows[1], 3, 1000)

    rng = Generator(9, engine="md5").child(4, "noise", 2**64 - 1)
    wanted = rng.advance(2).normal(), several()[1].advance(3).integers(1000)
    assert draws(9, several().states) == draws.py_func(9, several().states) == wanted


@pytest.mark.skipif(platform.machine() != "x86_64", reason="sets x86's control register")
@pytest.mark.parametrize("fastmath", [False, True])
def test_the_callers_floating_point_mode_does_not_matter(fastmath):
    result = run_python(f"""
        import ctypes, numba, numpy as np, hashrand, hashrand.numba as hn
        libm, mode = ctypes.CDLL("libm.so.6"), (ctypes.c_uint32 * 8)()

        @numba.njit(fastmath={fastmath})
        def fill(key, out):
            for i in range(out.size):
                out[i] = hn.normal(key, i, 1e-310, 1e-311 if i % 2 else 1.0)

        scales, out = np.tile([1.0, 1e-311], 50), np.empty(100)
        expected = hashrand.Generator(1, device="cpu").normal(1e-310, scales).tobytes()
        fill(hn.key(1), out)
        libm.fegetenv(mode)
        usual = mode[7]
        for bits in (0x8000, 0x40, 0x2000, 0x4000, 0x6000):  # two flushes, and three roundings
            mode[7] = usual | bits
            libm.fesetenv(mode)
            fill(hn.key(1), out)
            print(out.tobytes() == expected)
    """)
    assert result.stdout.split() == ["True"] * 5


def test_langevin_dynamics_at_any_thread_count_and_from_the_cache(tmp_path):
    (tmp_path / "langevin.py").write_text("""
import numba, hashrand.numba as hn

@numba.njit(parallel=True, cache=True)
def run(key, ids, x, steps):
    for n in numba.prange(len(ids)):
        for step in range(steps):
            own = hn.child(key, ids[n], step)
            for axis in range(3):
                x[n, axis] = 0.875 * x[n, axis] + hn.normal(own, axis, 0.0, 0.3)
""")
    code = f"""
        import sys; sys.path.insert(0, {str(tmp_path)!r})
        import numba, numpy as np, hashrand, hashrand.numba as hn, langevin

        rng, ids = hashrand.Generator(42, device="cpu"), np.arange(1001) ** 4
        wanted = np.ones((len(ids), 3))
        for step in range(20):
            wanted = 0.875 * wanted + rng.child(ids, step).normal(0, 0.3, wanted.shape)
        for threads in (1, 2, 5):
            numba.set_num_threads(threads)
            x = np.ones_like(wanted)
            langevin.run(hn.key(42), ids, x, 20)
            assert np.array_equal(x, wanted)
        print(len(langevin.run.stats.cache_hits))
    """
    assert [run_python(code, NUMBA_NUM_THREADS="5").stdout for _ in range(2)] == ["0\n", "1\n"]


@pytest.mark.parametrize("fastmath", [False, True])
def test_a_normal_takes_the_parameters_that_the_generator_takes(fastmath):
    one = numba.njit(fastmath=fastmath)(lambda key, loc, scale: hn.normal(key, 5, loc, scale))
    edges = [0.0, -0.0, 5e-324, -5e-324, 1.5, -1.5, 1.7e308, -1.7e308, np.inf, -np.inf, np.nan]
    others = [(-3, 2), (np.uint64(2**64 - 1), True), (np.float32(0.1), 7), (0, -1)]
    for loc, scale in [*itertools.product(edges, edges), *others]:
        found = one(hn.key(1), loc, scale)
        if np.isfinite([float(loc), scale]).all() and scale >= 0:
            assert found.hex() == Generator(1, position=5).normal(loc, scale).hex()
        else:
            assert np.isnan(found)


@pytest.mark.parametrize("processor", [{}, {"NUMBA_CPU_NAME": "generic"}], ids=["own", "generic"])
def test_fastmath_changes_no_normal(processor):
    code = """
        import numba, numpy as np, hashrand, hashrand.numba as hn

        @numba.njit(fastmath=True)
        def fill(key, out):
            for i in range(out.shape[1]):
                out[0, i], out[1, i] = hn.normal(key, i, 0.1, 0.3), hn.normal(key, i, -0.0, 0.0)

        out, rng = np.empty((2, 1000)), hashrand.Generator(1, device="cpu")
        fill(hn.key(1), out)
        for row, parameters in zip(out, [(0.1, 0.3), (-0.0, 0.0)]):
            assert row.tobytes() == rng.at(0).normal(*parameters, 1000).tobytes()
    """
    run_python(code, **processor)


def test_invalid_values_give_nan_or_every_bit():
    both = numba.njit(lambda key, i, x: (hn.gamma(key, i, x), hn.poisson(key, i, x)))
    key, last = hn.key(1), hn.key(Generator(1, position=2**64 - 1))
    for call in (
        (key, 0, -1.0),
        (key, 0, np.nan),
        (key, 0, np.inf),
        (key, -1, 2.0),
        (last, 1, 2.0),
    ):
        real, count = both(*call)
        assert np.isnan(real) and count == -1
    assert both(last, 0, 2.0)[0] == Generator(1, position=2**64 - 1).gamma(2)
    assert np.isnan(both(np.zeros(4, np.uint32), 0, 2.0)[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda key: hn.normal(42, 0), "key must be 6 int32 or uint32 words"),
        (lambda key: hn.normal(np.zeros(6), 0), "key must be 6 int32 or uint32 words"),
        (lambda key: hn.normal(key, 0.5), "i must be an integer"),
        (lambda key: hn.normal(key, 0, np.zeros(3)), "loc must be a number"),
        (lambda key: hn.binomial(key, 0, 2.5, 0.5), "n must be an integer"),
        (lambda key: hn.normal(key, 0, dtype=np.int32), "dtype must be float64 or float32"),
        (lambda key: hn.normal(key, 0, engine="sha"), "engine must be one of"),
        (lambda key: hn.child(key, 0.5), "index must be an integer"),
    ],
)
def test_bad_types_are_named_when_compiled(call, message):
    with pytest.raises(numba.TypingError, match=message):
        numba.njit(call)(hn.key(1))
