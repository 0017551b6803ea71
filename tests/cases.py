"""The calls that the contract suite makes and the known answers pin: a row for each sampler."""

from typing import NamedTuple

FLOATS = ("float64", "float32", "float16", "bfloat16")
INTEGERS = ("int64", "uint64", "int32", "uint32", "int16", "uint16", "int8", "uint8")


class Case(NamedTuple):
    method: str
    arguments: tuple
    dtype: str
    fixed_cost: bool = True

    def draw(self, rng, size=None, **options):
        return getattr(rng, self.method)(*self.arguments, size=size, dtype=self.dtype, **options)

    def __str__(self):
        return "-".join(map(str, [self.method, *self.arguments, self.dtype]))


def rows(method, arguments, dtypes, **options):
    return [Case(method, arguments, dtype, **options) for dtype in dtypes]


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
]
