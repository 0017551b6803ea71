"""The calls that the contract suite makes and the known answers pin: a row for each sampler."""

from typing import NamedTuple

from hashrand.cli.selftest import SIZE

FLOATS = ("float64", "float32", "float16", "bfloat16")
INTEGERS = ("int64", "uint64", "int32", "uint32", "int16", "uint16", "int8", "uint8")


class Case(NamedTuple):
    method: str
    arguments: tuple
    dtype: str
    core: bool = True  # the core gets larger samples, and every test under both engines

    def draw(self, rng, size=None, **options):
        return getattr(rng, self.method)(*self.arguments, size=size, dtype=self.dtype, **options)

    def __str__(self):
        return "-".join(map(str, [self.method, *self.arguments, self.dtype]))


def rows(method, arguments, dtypes, **options):
    return [Case(method, arguments, dtype, **options) for dtype in dtypes]


def continuous(method, *calls):
    return [Case(method, call, dtype, core=False) for call in calls for dtype in FLOATS[:2]]


def discrete(method, *calls, dtype="int64"):
    return [Case(method, call, dtype, core=False) for call in calls]


CASES = [
    *rows("bits", (), ("uint32", "uint64")),
    *rows("random", (), FLOATS),
    *rows("uniform", (-2.5, 7.1), FLOATS),
    *rows("normal", (0.3, 1.7), FLOATS),
    *rows("standard_normal", (), FLOATS[:2]),
    *rows("exponential", (0.7,), FLOATS),
    *rows("standard_exponential", (), FLOATS[:2]),
    *rows("integers", (3, 103), INTEGERS),
    *rows("integers", (0, 2), ("bool",)),
    *rows("integers", (-5, 16_000_000), ("int32",)),  # the most retries of 32-bit words
    *rows("integers", (0, 3 * 2**30), ("uint32", "int64")),
    *rows("integers", (1, 2**63 + 2**61), ("uint64",)),  # a retry for three values in eight
    *continuous("standard_gamma", (2.5,)),
    *continuous("standard_gamma", (1.0,)),
    *continuous("gamma", (0.3, 1.7)),
    *continuous("chisquare", (3.5,)),
    *continuous("beta", (0.4, 2.5)),
    *continuous("f", (5.0, 1.5)),
    *discrete("poisson", (3.5,), (50.0,), (1e12,)),
    *discrete("poisson", (20.0,), dtype="uint8"),
    *discrete("binomial", (30, 0.9), (100, 0.3), (10**17, 0.6)),
    *discrete("binomial", (1000, 0.3), dtype="int16"),
    *discrete("hypergeometric", (700, 300, 200)),
    *discrete("hypergeometric", (5, 9, 11), dtype="int32"),
    *discrete("negative_binomial", (2.5, 0.2)),
    *continuous("noncentral_chisquare", (0.5, 30.0), (4.0, 2.0)),
    *continuous("noncentral_f", (3.0, 7.0, 2.0)),
    *continuous("laplace", (0.3, 1.7)),
    *continuous("logistic", (0.3, 1.7)),
    *continuous("gumbel", (0.3, 1.7)),
    *continuous("standard_cauchy", ()),
    *continuous("rayleigh", (1.7,)),
    *continuous("pareto", (0.7,)),
    *continuous("power", (0.05,)),
    *continuous("weibull", (1.7,)),
    *continuous("triangular", (-1.0, 0.3, 4.0)),
    *continuous("lognormal", (0.3, 1.7)),
    *continuous("standard_t", (0.2,)),
    *continuous("wald", (1.7, 0.6)),
    *continuous("vonmises", (2.0, 1.7)),
    *rows("truncated_normal", (-1.0, 4.0, 0.3, 1.7), FLOATS, core=False),
    *continuous("truncated_normal", (8.0, 9.0)),
    *discrete("bernoulli", (0.3,), dtype="bool"),
    *discrete("bernoulli", (0.3,)),
    *discrete("geometric", (0.2,)),
    *discrete("geometric", (0.2,), dtype="uint16"),
    *discrete("logseries", (0.9,)),
    *discrete("zipf", (1.1,)),
]

COV = [[4.0, 1.2, -0.4], [1.2, 1.0, 0.3], [-0.4, 0.3, 2.5]]
ROW_CASES = [
    *continuous("dirichlet", ([0.5, 2.0, 0.0, 7.5],), ([0.01, 0.3, 0.002],)),
    *continuous("multivariate_normal", ([1.0, -2.0, 0.5], COV)),
    *discrete("multinomial", (200, [0.02, 0.5, 0.0, 0.18, 0.3])),
    *discrete("multinomial", (9, [0.25, 0.75]), dtype="uint8"),
    *discrete("multivariate_hypergeometric", ([60, 0, 7, 200, 33], 120)),
    *discrete("multivariate_hypergeometric", ([6, 9], 7), dtype="int16"),
]


def call(method, *arguments, **options):
    """As a line of known_answers.jsonl has it."""
    return {"method": method, "arguments": list(arguments), "options": options}


def without_digests(answer):
    return {field: value for field, value in answer.items() if field not in ("philox", "md5")}


def spread(*shape, dtype="float32"):
    return call("normal", 0, 3, size=list(shape), dtype=dtype)


PINNED = [
    *(call(c.method, *c.arguments, size=SIZE, dtype=c.dtype) for c in CASES + ROW_CASES),
    # With pivots, this covariance's variables would go in another order.
    *(
        call("multivariate_normal", [1.0, -2.0, 0.5], COV, size=SIZE, dtype=dtype, pivot=False)
        for dtype in FLOATS[:2]
    ),
    call("gumbel", size=SIZE, dtype="float32"),
    call("categorical", spread(5001, 19)),
    call("categorical", spread(5, 50_257, dtype="bfloat16"), temperature=0.7),
    call("categorical", spread(101, 3001, dtype="float16"), top_k=50, top_p=0.9),
    call("categorical", spread(101, 3001), temperature=1.5, top_p=0.6, min_p=0.01),
    call("categorical", p=call("exponential", size=[301, 333]), axis=0, top_k=100),
    *(call("dropout", spread(SIZE, dtype=dtype), 0.1) for dtype in FLOATS),
    call("round_stochastic", spread(SIZE), "bfloat16"),
    call("round_stochastic", call("lognormal", 0, 9, size=SIZE, dtype="float32"), "float16"),
    *(call("shuffled_range", n) | {"then": call("read")} for n in (5, 300, SIZE)),
    *(
        call("shuffled_range", n) | {"then": call(way, call("integers", n, size=1001))}
        for n in (10**10, 2**63 - 1)
        for way in ("read", "index")
    ),
    *(
        call("sobol", 37, scramble=scramble) | {"then": call(way, 3001, dtype)}
        for scramble in (True, False)
        for way in ("random", "normal")
        for dtype in FLOATS[:2]
    ),
    call("sobol", 21_201) | {"then": call("random", 5)},
]
