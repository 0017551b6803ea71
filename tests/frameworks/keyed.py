"""What the tests of hashrand.torch and hashrand.jax share: a call of every function of a key."""

import numpy as np
from cases import CASES, ROW_CASES

from hashrand import Generator, GeneratorArray

# One for each method and dtype.
SAMPLERS = list({(case.method, case.dtype): case for case in CASES + ROW_CASES}.values())
ONE_EACH = list({case.method: case for case in SAMPLERS[::-1]}.values())
SEEDS = [3, 2**63 + 5, 11]
LOGITS = Generator(2, device="cpu").normal(size=(3, 300), dtype="f4")


def lone(engine="philox"):
    """At an odd position, just before block 2^32."""
    return Generator(42, engine=engine, device="cpu", sequence=7, position=2**34 - 13)


def several(engine="philox"):
    seeds = np.array(SEEDS, np.uint64)
    return GeneratorArray(seeds, engine=engine, device="cpu", position=[0, 5, 2**40 + 2])


def bound(module, key, **options):
    """A stand-in for the generator with that state, for one draw."""

    class Bound:
        def __getattr__(self, name):
            return lambda *args, **kwargs: getattr(module, name)(key, *args, **kwargs, **options)

    return Bound()


# Each takes three generators, and a function that makes an array the framework's.
WITH_ARRAYS = {
    "by row": lambda g, of: g.normal(of([[1.0], [2], [3]]), of([0.5, 4]), (3, 2), "float32"),
    "one each": lambda g, of: g.poisson(of([0.5, 30, 1e4]), dtype="int32"),
    "integers": lambda g, of: g.integers(of([1, 2, 3]), 50, dtype="int32"),
    "rows": lambda g, of: g.dirichlet(of([[1.0, 2], [3, 4], [5, 6]]), dtype="float32"),
    "counts": lambda g, of: g.multinomial(of([5, 50, 500]), of([0.25, 0.75]), dtype="int32"),
    "covariance": lambda g, of: g.multivariate_normal(
        of([1.0, 2]), of([[2.0, 0.5], [0.5, 1]]), (3, 4), dtype="float32"
    ),
    "permutation": lambda g, of: g.permutation(700, dtype="int32"),
    "categorical": lambda g, of: g.categorical(of(LOGITS), dtype="int32"),
    "filtered": lambda g, of: g.categorical(
        of(LOGITS), temperature=of([0.5, 1, 2]), top_k=of([0, 5, 40]), top_p=0.9, dtype="int32"
    ),
    "weights": lambda g, of: g.categorical(
        p=of(
            LOGITS.reshape(3, 30, 10) ** 2,
        ),
        axis=1,
        dtype="i4",
    ),
    "dropout": lambda g, of: g.dropout(of(LOGITS), 0.3),
    "round_stochastic": lambda g, of: g.round_stochastic(of(LOGITS), "float16"),
}


def narrow(values):
    array = np.asarray(values)
    return array.astype("f4" if array.dtype.kind == "f" else "i4")


# Each takes the module and a sound key.
REFUSED = [
    (lambda m, key: m.normal(42), TypeError, "key must be an array"),
    (lambda m, key: m.normal(key * 1.0), TypeError, "key must have dtype int32 or uint32"),
    (lambda m, key: m.normal(key[:4]), ValueError, "key must have 6 words"),
    (lambda m, key: m.normal(key[0]), ValueError, "key must have 6 words"),
    (lambda m, key: m.normal(key[None], size=(2, 3)), ValueError, "must begin with the key's"),
    (lambda m, key: m.normal(key, size=-1), ValueError, "size must be non-negative"),
    (lambda m, key: m.normal(key, size=2.5), TypeError, "size must hold integers"),
    (lambda m, key: m.normal(key, dtype="int32"), TypeError, "dtype must be"),
    (lambda m, key: m.normal(key, engine="sha"), ValueError, "engine must be"),
    (lambda m, key: m.normal(key, 0, -1.0), ValueError, "scale must be non-negative"),
    (lambda m, key: m.normal(key, key * 1.0, size=4), ValueError, "does not broadcast"),
    (lambda m, key: m.binomial(key, key * 1.0, 0.5), TypeError, "n must hold integers"),
    (lambda m, key: m.child(key, -1), ValueError, "index must be in"),
    (lambda m, key: m.child(key, key * 1.0), TypeError, "index must hold integers"),
    (lambda m, key: m.advance(key, "far"), TypeError, "n must be an integer"),
    (lambda m, key: m.dropout(key, key * 1.0, 1.5), ValueError, "p must be in"),
    (lambda m, key: m.dropout(key, key), TypeError, "x must have dtype"),
    (lambda m, key: m.categorical(key), TypeError, "either logits or p"),
    (lambda m, key: m.categorical(key, key * 1.0, top_p=0), ValueError, "top_p must be in"),
    (lambda m, key: m.permutation(key, key), TypeError, "x must be an integer"),
]
