"""The multivariate samplers: the contract, their laws, and the covariance factor."""

import itertools
import warnings
from functools import partial

import numpy as np
import pytest
from cases import COV, ROW_CASES
from helpers import assert_same, portable_code, to_device
from laws import fit, hypergeometric
from scipy import stats
from test_laws import COUNT

from hashrand import Generator, asnumpy

every_case = pytest.mark.parametrize("case", ROW_CASES, ids=str)
both_widths = pytest.mark.parametrize("dtype", ["float64", "float32"])
LEVEL = 1e-5


@pytest.fixture
def rng(device):
    return Generator(1, device=device)


def length_of(case):
    return next(len(argument) for argument in case.arguments if isinstance(argument, list))


@every_case
def test_cuts_do_not_matter(make, case):
    whole, cut = make(2, position=2**33 - 41), make(2, position=2**33 - 41)
    pieces = [asnumpy(case.draw(cut, size)) for size in (7, 0, 13, None, (2, 300))]
    joined = np.concatenate([piece.reshape(-1, length_of(case)) for piece in pieces])
    assert_same(joined, case.draw(whole, 621))
    assert whole.position == cut.position == 2**33 - 41 + 621 * length_of(case)
    assert joined.dtype == case.dtype


@every_case
def test_strided_out_is_filled_and_nothing_else(rng, device, case):
    length = length_of(case)
    expected = asnumpy(case.draw(rng.at(3), 9))
    for pick in [lambda a: a[1:10, 2 : 2 + length], lambda a: a[2 * length : 0 : -2, 1:10].T]:
        framed = np.full((12, 12), 77, case.dtype)
        memory = to_device(framed, device)
        out = pick(memory)
        assert case.draw(rng.at(3), out=out) is out
        pick(framed)[...] = expected
        assert_same(memory, framed)


@every_case
def test_parameters_may_be_strided_device_arrays(rng, device, case):
    def spread(argument):
        if np.ndim(argument) == 0:
            return to_device(np.full(50, argument), device)
        return to_device(np.repeat(argument, 2, axis=0), device)[::2]

    on_device = case._replace(arguments=tuple(map(spread, case.arguments)))
    expected = case.draw(rng.at(0), (3, 50))
    for check in (True, False):
        assert_same(on_device.draw(rng.at(0), (3, 50), check=check), expected)


@every_case
def test_the_cpu_s_choices_do_not_matter(engine, case, monkeypatch):
    rng = Generator(8, engine=engine, device="cpu")
    monkeypatch.setenv("HASHRAND_NUM_THREADS", "3")
    expected = case.draw(rng.at(5), 2**17)
    monkeypatch.setenv("HASHRAND_NUM_THREADS", "1")
    with portable_code():
        assert_same(case.draw(rng.at(5), 2**15), expected[: 2**15])
    assert_same(case.draw(rng.at(5), 2**17), expected)


@pytest.mark.gpu
@every_case
def test_gpu_equals_cpu(engine, case):
    generators = (Generator(3, engine=engine, device=device) for device in ("cuda", "cpu"))
    assert_same(*(case.draw(rng.at(2**34 - 999), 2**20 + 1) for rng in generators))


def test_rows_broadcast(rng):
    pvals, n = np.array([[0.2, 0.8], [1.0, 0.0], [0.5, 0.5]]), np.array([[4], [1000]])
    counts = asnumpy(rng.multinomial(n, pvals))
    for i, j in np.ndindex(2, 3):
        assert_same(counts[i, j], rng.at(6 * i + 2 * j).multinomial(n[i, 0], pvals[j]))


@both_widths
@pytest.mark.parametrize("alpha", [[0.5, 2.0, 7.5], [0.01, 0.3, 0.002], [1e-4, 1e-4], [1.0] * 20])
def test_dirichlet_has_beta_margins(rng, alpha, dtype):
    rows = asnumpy(rng.dirichlet(alpha, 1000, dtype))
    np.testing.assert_allclose(rows.sum(axis=1, dtype=float), 1, 4 * np.finfo(dtype).eps)

    def margin(j, size):
        shares = asnumpy(rng.dirichlet(alpha, size, dtype))[:, j]
        return np.minimum(shares, shares.dtype.type(0.999))  # nearer 1, the sum's rounding shows

    for j in (0, -1):
        law = stats.beta(alpha[j], sum(alpha) - alpha[j])
        cdf = lambda x, law=law: np.where(x < 0.9989, law.cdf(x), 1)  # noqa: E731
        assert fit(partial(margin, j), cdf, COUNT // len(alpha)) > LEVEL


@pytest.mark.parametrize(
    ("method", "arguments", "law"),
    [
        ("multinomial", (6, [0.1, 0.45, 0.25, 0.2]), stats.multinomial(6, [0.1, 0.45, 0.25, 0.2])),
        (
            "multivariate_hypergeometric",
            ([5, 2, 9, 4], 6),
            stats.multivariate_hypergeom([5, 2, 9, 4], 6),
        ),
    ],
)
def test_joint_law_of_counts(rng, method, arguments, law):
    outcomes = np.array([row for row in itertools.product(range(7), repeat=4) if sum(row) == 6])
    expected, code = law.pmf(outcomes) * 2**20, 7 ** np.arange(4)
    rows = asnumpy(getattr(rng, method)(*arguments, 2**20))
    observed = np.bincount(rows @ code, minlength=7**4)[outcomes @ code]
    assert observed[expected > 0].sum() == 2**20
    assert stats.chisquare(observed[expected > 0], expected[expected > 0]).pvalue > LEVEL


@pytest.mark.parametrize("j", [1, 2])
def test_margins_of_large_counts(rng, j):
    pvals, colors = [0.7, 1e-9, 0.3 - 1e-9], [10**14, 10**9, 3 * 10**14]
    calls = [
        (partial(rng.multinomial, 10**12, pvals), stats.binom(10**12, pvals[j]).cdf),
        (
            partial(rng.multivariate_hypergeometric, colors, 10**8),
            hypergeometric(colors[j], sum(colors) - colors[j], 10**8),
        ),
    ]
    for draw, cdf in calls:
        assert fit(lambda size, draw=draw: asnumpy(draw(size))[:, j], cdf, COUNT // 4) > LEVEL


def test_float32_chances_may_round_past_one(rng):
    pvals = np.float32([0.6, 0.4, 0])
    assert pvals.sum(dtype=float) > 1 + 1e-12
    assert not asnumpy(rng.multinomial(10**9, pvals, 100))[:, 2].any()


@both_widths
def test_multivariate_normal_law(rng, dtype):
    mean, weights = np.array([1.0, -2.0, 0.5]), np.array([0.3, -1.1, 0.8])
    law = stats.norm(mean @ weights, np.sqrt(weights @ COV @ weights))

    def projection(size):
        return asnumpy(rng.multivariate_normal(mean, COV, size, dtype=dtype)) @ weights

    assert fit(projection, law.cdf, COUNT) > LEVEL


@both_widths
def test_a_unit_covariance_gives_the_standard_normals(rng, dtype):
    expected = rng.at(3).standard_normal((40, 37), dtype)
    assert_same(rng.at(3).multivariate_normal(np.zeros(37), np.eye(37), 40, dtype=dtype), expected)


@pytest.mark.parametrize(("size", "rank"), [(1, 1), (2, 1), (17, 17), (70, 9), (150, 150), (3, 0)])
def test_the_factor_gives_back_the_covariance(rng, device, size, rank):
    """In any units, and with the same bits wherever the matrix is."""
    units = 10.0 ** np.linspace(-30, 30, size)
    root = np.random.default_rng(size).normal(size=(rank, size))
    cov, mean, count = root.T @ root * np.outer(units, units), np.zeros(size), 3 * size
    rows = asnumpy(rng.at(0).multivariate_normal(mean, to_device(cov, device), count, "raise"))
    factor = np.linalg.lstsq(asnumpy(rng.standard_normal((count, size))), rows / units, None)[0]
    np.testing.assert_allclose(factor.T @ factor, root.T @ root, atol=1e-10)
    assert np.linalg.matrix_rank(factor, 1e-9) == rank
    assert_same(rows, Generator(1, device="cpu").multivariate_normal(mean, cov, count))


@both_widths
@pytest.mark.parametrize(
    "cov", [[[1, 2], [2, 1]], [[1, 0.5], [0, 1]], [[-1, 0], [0, 1]], [[0, 1], [1, 0]]]
)
def test_check_valid(rng, device, cov, dtype):
    draw = partial(rng.multivariate_normal, [0, 0], to_device(cov, device), 5, dtype=dtype)
    with pytest.raises(ValueError, match="cov is not"):
        draw(check_valid="raise")
    assert rng.position == 0
    with pytest.warns(RuntimeWarning, match="cov is not") as caught:
        draw()
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert np.isfinite(asnumpy(draw(check_valid="ignore"))).all()
        draw(check_valid="raise", tol=10)


BAD_VALUES = [
    ("alpha", "dirichlet", [1.0, -1.0]),
    ("alpha", "dirichlet", [1.0, np.nan]),
    ("alpha", "dirichlet", [0.0, 0.0]),
    ("n", "multinomial", -1, [0.5, 0.5]),
    ("pvals", "multinomial", 5, [0.5, np.nan]),
    ("pvals", "multinomial", 5, [0.6, 0.5, 0.0]),
    ("colors", "multivariate_hypergeometric", [3, -1], 1),
    ("colors", "multivariate_hypergeometric", [2**62, 2**62], 1),
    ("nsample", "multivariate_hypergeometric", [3, 1], 5),
    ("mean", "multivariate_normal", [0.0, np.inf], np.eye(2)),
    ("cov", "multivariate_normal", [0.0, 0.0], [[1.0, np.nan], [0.0, 1.0]]),
]


@pytest.mark.parametrize("row", BAD_VALUES, ids=str)
def test_bad_values(rng, device, row):
    name, method, *arguments = row
    draw = partial(getattr(rng, method), *(to_device(a, device) for a in arguments), 3)
    with pytest.raises(ValueError, match=f"^{name}"):
        draw()
    assert rng.position == 0
    unchecked = asnumpy(draw(check=False))
    assert (np.isnan(unchecked) if unchecked.dtype == float else unchecked == -1).all()


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("alpha", lambda rng: rng.dirichlet(1.0)),
        ("alpha", lambda rng: rng.dirichlet([])),
        ("out", lambda rng: rng.dirichlet([1, 2], out=np.empty((4, 3)))),
        ("size", lambda rng: rng.dirichlet([1, 2], 5, out=np.empty((4, 2)))),
        ("size", lambda rng: rng.multinomial([1, 2], [0.5, 0.5], 3)),
        ("n ", lambda rng: rng.multinomial(256, [0.5, 0.5], dtype="uint8")),
        ("method", lambda rng: rng.multivariate_hypergeometric([1], 1, method="other")),
        ("cov", lambda rng: rng.multivariate_normal([0, 0], np.eye(3))),
        ("tol", lambda rng: rng.multivariate_normal([0], [[1]], tol=np.nan)),
        ("check_valid", lambda rng: rng.multivariate_normal([0], [[1]], check_valid=None)),
        ("4096", lambda rng: rng.multivariate_normal([0] * 4097, np.broadcast_to(0, (4097, 4097)))),
    ],
)
def test_bad_shapes_and_options(name, call):
    rng = Generator(1, device="cpu")
    with pytest.raises(ValueError, match=name):
        call(rng)
    assert rng.position == 0


def test_out_may_be_a_host_parameter():
    rng, alpha = Generator(1, device="cpu"), np.full((5, 3), 0.7)
    expected = rng.at(0).dirichlet(alpha)
    assert_same(rng.dirichlet(alpha, out=alpha), expected)


def test_rounding_in_cov_is_not_amplified(rng):
    t = np.linspace(0, 10, 50)
    rounded = np.exp(-2 * (t[:, None] - t) ** 2).round(3)
    values = asnumpy(rng.multivariate_normal(np.zeros(50), rounded, 10**5, check_valid="ignore"))
    assert abs(np.cov(values.T) - rounded).max() < 0.03

    noisy = [[1e-20, 1e-9, 1e-9], [1e-9, 1, 0], [1e-9, 0, 1]]
    values = asnumpy(rng.multivariate_normal(np.zeros(3), noisy, 10**5))
    assert abs(np.cov(values.T) - noisy).max() < 0.03


def test_a_rounded_softmax_never_picks_its_masked_last_class(rng):
    weights = np.random.default_rng(0).random((200, 9)) * ([1] * 8 + [0])
    pvals = (weights / weights.sum(1, keepdims=True)).astype("f2")
    counts = asnumpy(rng.multinomial(10**5, pvals))
    assert not counts[:, -1].any() and (counts.sum(1) == 10**5).all()


@pytest.mark.gpu
@both_widths
@pytest.mark.parametrize("length", [8, 9, 16, 17, 32, 33, 64, 65, 131, 4096, 4097])
def test_long_rows_are_the_same_on_the_gpu(engine, dtype, length):
    """With a bad row, a strided `out` and a lazy gather."""
    vectors = np.tile(np.arange(length) // 3 + 0.5, (67, 1))
    vectors[5, -1] = np.nan
    vectors[6] = 1e-3  # a Dirichlet row that is kept in logarithms
    calls = [("dirichlet", ())]
    if length < 999:
        cov = np.eye(length) + np.outer(np.arange(length), np.arange(length))
        calls.append(("multivariate_normal", (cov,)))
    for method, more in calls:
        results = []
        for device in ("cuda", "cpu"):
            rng = Generator(1, engine=engine, device=device, position=3)
            memory = to_device(np.zeros((67, 2 * length), dtype), device)
            getattr(rng, method)(vectors, *more, out=memory[:, ::2], check=False)
            lazy = getattr(rng.lazy, method)(vectors[0], *more, size=10**9, dtype=dtype)
            results.append((memory, lazy[[7, 10**8, 2]]))
        for on_gpu, on_cpu in zip(*results, strict=True):
            assert_same(on_gpu, on_cpu)
        assert np.isnan(results[1][0][:, ::2]).sum() == length


@pytest.mark.parametrize(("dtype", "excess"), [("f4", 2e-5), ("f4", 3e-4), ("f2", 0.02)])
def test_chances_that_sum_a_little_past_one_are_scaled(rng, dtype, excess):
    pvals = (np.array([0.5, 0.3, 0.2, 0]) * (1 + excess)).astype(dtype)
    counts = asnumpy(rng.multinomial(10**14, pvals))
    np.testing.assert_allclose(counts / 10**14, pvals.astype(float) / pvals.sum(dtype=float), 2e-6)
    with pytest.raises(ValueError, match="sum to at most 1"):
        rng.multinomial(5, pvals * pvals.dtype.type(1.04))
