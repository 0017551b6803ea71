"""The samplers' arguments: likeness to NumPy, invalid and extreme parameters, and edge cases."""

import inspect
import itertools

import numpy as np
import pytest
from cases import CASES, ROW_CASES
from helpers import assert_rate, assert_same, to_device
from numpy.lib import NumpyVersion

from hashrand import Generator, asnumpy

NUMPY = np.random.default_rng(0)
NOT_SAMPLERS = {"bit_generator", "bytes", "spawn", "choice", "permutation", "permuted", "shuffle"}
NUMPY_SAMPLERS = sorted({name for name in dir(NUMPY) if name[0] != "_"} - NOT_SAMPLERS)
# One call of each method, in its default dtype.
CALLS = {
    case.method: case
    for case in reversed(CASES + ROW_CASES)
    if case.dtype in ("float64", "int64") and case.method != "bits"
}
ELEMENTWISE = [c for c in CALLS.values() if c in CASES and c.arguments and not c.core]
nan, inf = float("nan"), float("inf")


@pytest.fixture
def rng(device):
    return Generator(1, device=device)


def parameter_names(case):
    return list(inspect.signature(getattr(Generator, case.method)).parameters)[1:]


@pytest.mark.parametrize("name", NUMPY_SAMPLERS)
def test_signatures_start_as_numpy_s(name):
    try:
        theirs = inspect.signature(getattr(NUMPY, name)).parameters.values()
    except ValueError:
        pytest.skip("this NumPy does not expose signatures")
    ours = list(inspect.signature(getattr(Generator(0), name)).parameters.values())
    for mine, other in zip(ours[: len(theirs)], theirs, strict=True):
        assert (mine.name, mine.kind) == (other.name, other.kind)
        assert mine.default == other.default or mine.name == "dtype"


@pytest.mark.parametrize("name", NUMPY_SAMPLERS)
def test_shapes_and_types_are_numpy_s(name):
    case = CALLS[name]
    if name == "dirichlet" and NumpyVersion(np.__version__) < "1.26.0":  # it refuses an alpha of 0
        case = case._replace(arguments=([0.5, 2.0, 7.5],))
    variants = [(case.arguments, size) for size in (None, (), 0, 3, (2, 3))]
    if case.arguments and case in CASES:
        first, *rest = case.arguments
        variants += [(([first] * 3, *rest), size) for size in (None, (2, 3))]
        variants += [((np.full((2, 1), first), *([a] * 3 for a in rest)), None)]
    for arguments, size in variants:
        ours, theirs = (
            getattr(rng, name)(*arguments, size=size) for rng in (Generator(0, device="cpu"), NUMPY)
        )
        assert np.shape(ours) == np.shape(theirs)
        assert np.asarray(ours).dtype == np.asarray(theirs).dtype
        assert isinstance(ours, np.ndarray) == isinstance(theirs, np.ndarray)


def refusal(rng, method, arguments, **options):
    try:
        getattr(rng, method)(*arguments, **options)
    except (ValueError, TypeError, OverflowError) as error:
        return error
    return None


@pytest.mark.parametrize("case", [c for c in ELEMENTWISE if c.method in NUMPY_SAMPLERS], ids=str)
def test_the_domain_and_the_errors_are_numpy_s(case):
    rng = Generator(0, device="cpu")
    calls = [(case.arguments, size) for size in (-1, 2.5, "a")]
    calls.append((([case.arguments[0]] * 3, *case.arguments[1:]), 2))
    # An older NumPy's zipf never returns for a large exponent.
    large = 100 if case.method == "zipf" and NumpyVersion(np.__version__) < "2.2.0" else 10**6
    for place, given in enumerate(case.arguments):
        for value in (-1, 0, 1, 2, large, *((0.5,) if isinstance(given, float) else ()), 1j):
            calls.append(((*case.arguments[:place], value, *case.arguments[place + 1 :]), 2))
    for arguments, size in calls:
        ours, theirs = (refusal(r, case.method, arguments, size=size) for r in (rng, NUMPY))
        assert isinstance(ours, type(theirs)), (arguments, size, ours, theirs)


@pytest.mark.parametrize("case", ELEMENTWISE, ids=str)
def test_a_bad_element_is_named_or_marked(rng, device, case):
    for place, (name, given) in enumerate(zip(parameter_names(case), case.arguments, strict=False)):
        bad = nan if isinstance(given, float) else -1
        array = to_device(np.array([given, bad, given]), device)
        for value in (bad, array):
            arguments = (*case.arguments[:place], value, *case.arguments[place + 1 :])
            with pytest.raises(ValueError, match=rf"\b{name}\b"):
                case._replace(arguments=arguments).draw(rng, 3)
            assert rng.position == 0
        values = asnumpy(case._replace(arguments=arguments).draw(rng.at(0), check=False))
        assert_same(values[::2], asnumpy(case.draw(rng.at(0), 3))[::2])
        assert np.isnan(values[1]) if case.dtype == "float64" else values[1] == -1


REALS = [0.0, 5e-324, 1e-300, 1e-44, 1e-30, 1e-13, 0.5, 1 - 1e-13, 1.0, 1 + 2**-52, 30.0]
REALS += [1e18, 1e30, 3e38, 1e300, 1.7e308, inf, -0.0, -1.0, -1e17, -3e38, -1.7e308, -inf]
COUNTS = [0, 1, 17, 1000, 10**15, 2**63 - 1]


@pytest.mark.parametrize("case", ELEMENTWISE, ids=str)
def test_whatever_is_accepted_gives_numbers_on_both_devices(rng, case):
    """Every mix of extreme parameters, of which the check passes only some."""
    axes = [REALS if isinstance(given, float) else COUNTS for given in case.arguments]
    mixes, host = list(itertools.product(*axes)), Generator(1, device="cpu")
    mixes = mixes[:: 1 + len(mixes) // 4000 | 1]
    for dtype in ("float64", "float32") if case.dtype == "float64" else ("int64",):
        valid = [mix for mix in mixes if not refusal(host, case.method, mix, size=0, dtype=dtype)]
        extreme = case._replace(arguments=tuple(map(list, zip(*valid, strict=True))), dtype=dtype)
        values = asnumpy(extreme.draw(rng.at(0), (200, len(valid))))
        wrong = (np.isnan(values) if "float" in dtype else values < 0).any(axis=0)
        assert list(itertools.compress(valid, wrong)) == []
        assert_same(values, extreme.draw(host.at(0), values.shape))


@pytest.mark.parametrize(
    ("method", "arguments", "value"),
    [
        ("gamma", (0.0,), 0),
        ("gamma", (2.0, 0.0), 0),
        ("weibull", (0.0,), 0),
        ("laplace", (3.0, 0.0), 3),
        ("lognormal", (0.0, 0.0), 1),
        ("poisson", (0.0,), 0),
        ("binomial", (0, 0.5), 0),
        ("binomial", (2**63 - 1, 1.0), 2**63 - 1),
        ("binomial", (10**9, 0.0), 0),
        ("hypergeometric", (0, 0, 0), 0),
        ("hypergeometric", (40, 60, 100), 40),
        ("hypergeometric", (40, 0, 25), 25),
        ("negative_binomial", (3.0, 1.0), 0),
        ("geometric", (1.0,), 1),
        ("logseries", (0.0,), 1),
        ("zipf", (1e4,), 1),
        ("bernoulli", (0.0,), False),
        ("bernoulli", (1.0,), True),
    ],
)
def test_laws_with_one_value(method, arguments, value):
    assert (getattr(Generator(1, device="cpu"), method)(*arguments, size=9999) == value).all()


@pytest.mark.parametrize(
    ("method", "fitting", "too_large"),
    [
        ("poisson", (100.0,), (200.0,)),
        ("binomial", (255, 0.9), (256, 0.9)),
        ("hypergeometric", (255, 900, 1000), (256, 900, 1000)),
        ("negative_binomial", (5.0, 0.6), (5.0, 0.1)),
        ("geometric", (0.2,), (0.1,)),
        ("logseries", (0.8,), (0.9,)),
        ("zipf", (10.0,), (3.0,)),
    ],
)
def test_a_narrow_dtype_keeps_the_values_or_is_refused(method, fitting, too_large):
    rng = Generator(1, device="cpu")
    narrow, wide = (getattr(rng.at(0), method)(*fitting, 9999, t) for t in ("uint8", "int64"))
    assert (narrow == wide).all()
    with pytest.raises(ValueError, match="dtype"):
        getattr(rng, method)(*too_large, 1, "uint8")


def test_tiny_shapes_give_both_ends(rng):
    for dtype in ("float32", "float64"):
        values = asnumpy(rng.beta(1e-4, 1e-4, 10**5, dtype))
        assert_rate((values < 0.01).sum(), values.size, 0.4998)
        assert_rate((values > 0.99).sum(), values.size, 0.4998)


@pytest.mark.parametrize("lam", [10**10, 9 * 10**18])
def test_a_huge_rate_is_the_variance(rng, lam):
    offsets = asnumpy(rng.poisson(lam, 10**6)) - lam
    assert abs(np.mean(offsets.astype(float) ** 2) / lam - 1) < 5 * np.sqrt(2e-6)


@pytest.mark.gpu
@pytest.mark.parametrize("most", [30, 1e4, 9e18])
def test_a_gpu_s_estimates_change_no_poisson_count(most):
    means = np.geomspace(10, most, 2**11)
    found = [Generator(3, device=d).poisson(means, (2**13, 2**11)) for d in ("cuda", "cpu")]
    assert_same(*found)


def test_huge_counts_keep_their_low_bits(rng):
    zipf = asnumpy(rng.zipf(1.01, 10**6))
    others = rng.poisson(9e18, 10**5), rng.binomial(2**63 - 1, 0.4, 10**5)
    for values in (zipf[zipf > 2**54], *map(asnumpy, others)):
        for bit in range(12):
            assert_rate((values >> bit & 1).sum(), values.size, 0.5)


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "bfloat16"])
@pytest.mark.parametrize("bounds", [(8.0, 9.0), (0.1, 0.103), (-inf, -40.1), (-1.99, 1.99)])
def test_truncated_normals_stay_in_bounds_after_rounding(rng, bounds, dtype):
    values = asnumpy(rng.truncated_normal(*bounds, size=10**5, dtype=dtype)).astype(float)
    assert bounds[0] <= values.min() < values.max() <= bounds[1]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_half_truncated_normals_are_rounded_from_float32(rng, dtype):
    single = asnumpy(rng.at(0).truncated_normal(-1, 2, size=9999, dtype="float32"))
    half = asnumpy(rng.truncated_normal(-1, 2, size=9999, dtype=dtype))
    assert_same(half, single.astype(half.dtype))
