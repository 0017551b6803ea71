"""Rows that a block of threads shares, and matrices factored by panels, against the CPU."""

import warnings

import numpy as np
import pytest
from helpers import assert_same, run_python, to_device

from hashrand import Generator, asnumpy

pytestmark = pytest.mark.gpu
both_widths = pytest.mark.parametrize("dtype", ["f8", "f4"])
# (threads to a row, length): 0 leaves the choice to the plan. Lengths are around whole tiles.
TEAMS = [(0, 32), (0, 257), (0, 4097), (0, 50_001), (32, 1), (32, 2), (32, 513), (96, 1537)]


def assert_as_on_the_cpu(method, arguments, shape, dtype, engine="philox", check=True):
    """Into every second column, backward, from a position whose low word carries in the draw."""
    results = []
    for device in ("cuda", "cpu"):
        rng = Generator(5, engine=engine, device=device, position=2**32 - 77)
        memory = to_device(np.full((shape[0], 2 * shape[1] + 1), 7, dtype), device)
        given = [to_device(argument, device) for argument in arguments]
        getattr(rng, method)(*given, out=memory[:, -2::-2], check=check)
        results.append(memory)
    assert_same(*results)
    return results[1][:, -2::-2]


def weights(length):
    """Rows whose sums are exact, round, tie, and pass many powers of two."""
    rng = np.random.default_rng(length)
    rows = [
        np.ones(length),
        rng.random(length),
        np.exp(9 * rng.normal(size=length)),
        np.exp(np.linspace(0, -200, length)),
        np.exp(np.linspace(-200, 0, length)),
        rng.random(length) * (np.arange(length) % 97 == 0),
        np.where(np.arange(length) == 0, 1, 3 * 2.0**-54),
    ]
    return np.array([row / row.sum() for row in rows])


@both_widths
@pytest.mark.parametrize(("threads", "length"), [*TEAMS, (0, 17), (0, 255), (0, 256), (32, 300)])
def test_dirichlet(tune, engine, dtype, threads, length):
    tune(row_threads=threads)
    shapes = np.clip(weights(length) * length, 1e-20, None)
    late = np.full((2, length), [[0.01], [0.0]])
    late[:, -1] = 1  # the only alpha that keeps the row out of logarithms
    alpha = np.concatenate([shapes, np.minimum(shapes, 0.9), late]).astype(dtype)
    assert_as_on_the_cpu("dirichlet", [alpha], alpha.shape, dtype, engine)


@pytest.mark.parametrize("kind", ["f8", "f4"])
@pytest.mark.parametrize(("threads", "length"), TEAMS)
def test_multinomial(tune, engine, kind, threads, length):
    tune(row_threads=threads)
    trials = np.repeat([0, 1, 40, length, 30 * length, 2**63 - 1], 8)
    pvals = np.tile(np.concatenate([weights(length), weights(length)[:1] / 2]), (6, 1)).astype(kind)
    counts = assert_as_on_the_cpu("multinomial", [trials, pvals], pvals.shape, "i8", engine)
    assert_same(counts.sum(1), trials)


@pytest.mark.parametrize(("threads", "length"), TEAMS)
def test_multivariate_hypergeometric(tune, engine, threads, length):
    tune(row_threads=threads)
    colors = np.concatenate([weights(length) * total for total in (3 * length, 9e14)]).astype("i8")
    for share in (0, 1e-3, 0.4, 0.999, 1):
        sample = (colors.sum(1) * share).astype("i8")
        arguments = [colors, sample]
        assert_as_on_the_cpu("multivariate_hypergeometric", arguments, colors.shape, "i8", engine)


def test_narrow_counts_and_parameters():
    pvals, colors = weights(700)[:2].astype("f2"), np.ones((2, 700), "u1")
    assert_as_on_the_cpu("multinomial", [255, pvals], pvals.shape, "u1")
    assert_as_on_the_cpu("multivariate_hypergeometric", [colors, 300], colors.shape, "i2")
    assert_as_on_the_cpu("dirichlet", [colors], colors.shape, "f4")


def test_more_rows_than_blocks(tune):
    tune(row_threads=32)
    pvals = np.random.default_rng(0).dirichlet([1, 1, 1], 100_000)
    assert_as_on_the_cpu("multinomial", [9, pvals], pvals.shape, "i8")


def test_counts_may_not_replace_their_colors():
    colors = np.arange(3000).reshape(3, 1000)
    rng, memory = Generator(1, device="cuda"), to_device(colors, "cuda")
    with pytest.raises(ValueError, match="out overlaps a parameter"):
        rng.multivariate_hypergeometric(memory, 9999, out=memory)
    assert_same(memory, colors)


@pytest.mark.parametrize("length", [40, 300, 9000])
@pytest.mark.parametrize(
    ("method", "column", "value"),
    [
        ("dirichlet", -1, np.nan),
        ("dirichlet", slice(None), 0),
        ("multinomial", -1, 2),
        ("multinomial", -2, -1e-9),
        ("multinomial", 0, 0.5),
        ("multivariate_hypergeometric", -1, -1),
        ("multivariate_hypergeometric", slice(None), 2**62),
        ("multivariate_hypergeometric", 7, 10**15),
        ("multivariate_hypergeometric", slice(1, None), 0),
    ],
)
def test_the_first_bad_row_is_named(method, column, value, length):
    is_count = method == "multivariate_hypergeometric"
    vectors = np.full((5, length), 1 if is_count else 1 / length)
    vectors[2::2, column] = value
    arguments = {"dirichlet": [vectors], "multinomial": [9, vectors]}.get(method, [vectors, 9])
    messages = []
    for device in ("cuda", "cpu"):
        with pytest.raises(ValueError) as caught:
            getattr(Generator(1, device=device), method)(*(to_device(a, device) for a in arguments))
        messages.append(str(caught.value))
    assert messages[0] == messages[1]
    dtype = "f8" if method == "dirichlet" else "i8"
    assert_as_on_the_cpu(method, arguments, vectors.shape, dtype, check=False)


def test_a_bad_mean_in_a_long_row():
    mean = np.zeros((3, 300))
    mean[1:, -1] = np.inf
    with pytest.raises(ValueError, match=r"mean\[1, 299\] is inf"):
        Generator(1, device="cuda").multivariate_normal(to_device(mean, "cuda"), np.eye(300))


def covariances(size):
    rng = np.random.default_rng(size)
    root = rng.normal(size=(size + 3, size)) * 10.0 ** rng.uniform(-5, 5, size)
    full, steps = root.T @ root, np.arange(size)
    last = (steps == size - 1) & (steps[:, None] == size - 1)
    return {
        "full": full,
        "tied": np.eye(size) + 0.5,
        "diagonal": np.diag(steps % 3 + 1.0),
        "of a whole panel's rank": root[:32].T @ root[:32],
        "of half the rank": root[: size // 2].T @ root[: size // 2],
        "zero": 0 * full,
        "rounded": np.exp(-(((steps[:, None] - steps) / 5) ** 2)).round(3),
        "lopsided": full + np.triu(full, size - 1),
        "singular at the end": np.where(last, 0, full),
        "out of range": np.where(last, np.inf, full),
    }


@both_widths
@pytest.mark.parametrize("pivot", [True, False])
@pytest.mark.parametrize("size", [1, 15, 16, 17, 31, 32, 33, 129, 257])
def test_a_factor_by_panels(tune, size, pivot, dtype):
    tune(max_plain_factor=0)

    def outcome(device, cov, check):
        draw = Generator(3, device=device).multivariate_normal
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                given = np.zeros(size), to_device(cov, device).T
                result = asnumpy(draw(*given, 3, dtype=dtype, pivot=pivot, check=check)).tobytes()
            except ValueError as error:
                result = str(error)
        return result, [str(warning.message) for warning in caught]

    for name, cov in covariances(size).items():
        for check in (True, False):
            assert outcome("cuda", cov, check) == outcome("cpu", cov, check), name


def test_a_mean_on_the_host_may_have_any_strides_beside_a_cov_on_the_gpu():
    # Only a process that has yet to load the factor's kernel plans the draw so early.
    run_python("""
        import numpy as np
        from hashrand import Generator, asnumpy

        gpu, cpu = Generator(1, device="cuda"), Generator(1, device="cpu")
        mean = np.arange(3.0 * 2**13).reshape(*[2] * 13, 3).transpose(*range(12, -1, -1), 13)
        found = gpu.multivariate_normal(mean, gpu.child(0).normal(np.eye(3), 0))
        assert np.array_equal(asnumpy(found), cpu.multivariate_normal(mean.copy(), np.eye(3)))
    """)


def test_a_factor_with_more_variables_than_threads():
    root = np.random.default_rng(0).normal(size=(70, 2100))
    cov = root.T @ root
    assert_as_on_the_cpu("multivariate_normal", [np.zeros(2100), cov], (2, 2100), "f8")
