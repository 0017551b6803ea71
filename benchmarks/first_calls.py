"""How long the first call of a new shape compiles, with nothing in the kernel cache."""

import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np

import hashrand

from . import peers
from .harness import Report


def even(rng: Any, *shape: int) -> Any:
    """Equal chances, on the GPU."""
    return rng.at(0).uniform(1 / shape[-1], 1 / shape[-1], shape)


def transposed(rng: Any, rows: int, columns: int) -> Any:
    return rng.normal(out=rng.at(0).random((columns, rows), "float32").transpose((1, 0)))


def five_axes(rng: Any, n: int) -> Any:
    out = rng.at(0).random((n + 2, n + 4, n + 8, n, n + 6), "float32")
    return rng.normal(out=out.transpose((1, 4, 2, 0, 3)))


def slow_layout(rng: Any, n: int) -> Any:
    out = rng.at(0).random((n, 31, 7, 207), "float32")
    return rng.normal(out=out.transpose((3, 0, 2, 1)))


def lazy(rng: Any, length: int) -> Any:
    return rng.lazy.normal(size=(10**6, length), dtype="float32")


def correlated(rng: Any, size: int) -> Any:
    return rng.multivariate_normal(np.zeros(size), rng.normal(np.eye(size), 0), 100)


# A call, the arguments that the program has used, and the new ones. Inputs are drawn from
# position 0, where they need no new kernel.
CASES: dict[str, tuple[Any, tuple[Any, ...], tuple[Any, ...]]] = {
    "a transposed out": (transposed, (3, 3), (5003, 7001)),
    "a transposed out of few rows": (transposed, (3, 3), (131, 10**6)),
    "a transposed out of few columns": (transposed, (3, 3), (10**7, 30)),
    "a transposed out of odd lengths": (transposed, (3, 3), (10007, 26821)),
    "an out of five permuted axes": (five_axes, (2,), (43,)),
    "an out with rival cuts": (slow_layout, (1,), (5975,)),
    "columns of a lazy array": (lambda rng, n: lazy(rng, 1001)[:n, 3:104], (3,), (10**6,)),
    "rows by id": (lambda rng, n: lazy(rng, 4)[rng.at(0).integers(99, size=n)], (3,), (10**6,)),
    "gamma of an array": (lambda rng, n: rng.gamma(even(rng, n, 1), size=(n, n)), (3,), (2000,)),
    "binomial of an array": (lambda rng, n: rng.binomial(50, even(rng, n, n)), (3,), (2000,)),
    "dirichlet of 100": (lambda rng, n: rng.dirichlet(even(rng, n), 10**4), (3,), (100,)),
    "dirichlet of a long row": (lambda rng, n: rng.dirichlet(even(rng, n)), (3,), (10**5,)),
    "multinomial of a long row": (lambda rng, n: rng.multinomial(9, even(rng, n)), (3,), (10**5,)),
    "multivariate_normal of 512": (correlated, (3,), (512,)),
    "a long permutation": (lambda rng, n: rng.permutation(n), (3,), (10**7,)),
    "a large choice by weight": (
        lambda rng, n: rng.choice(n, n // 2, False, even(rng, n)),
        (4,),
        (10**6,),
    ),
}


def compiling_seconds(work: str) -> float:
    call, used, new = CASES[work]
    rng = hashrand.Generator(1, device="cuda")

    def seconds(arguments: tuple[Any, ...]) -> float:
        start = time.perf_counter()
        call(rng, *arguments)
        peers.wait()
        return time.perf_counter() - start

    with tempfile.TemporaryDirectory() as cache:
        os.environ["HASHRAND_CACHE_DIR"] = cache
        seconds(used)
        return seconds(new) - seconds(new)


def on_gpu(report: Report) -> None:
    for work in filter(report.wants, CASES):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:  # which has loaded no kernel
            taken = process.submit(compiling_seconds, work).result()
        report.record(work, "s", {"hashrand": taken})
        report.floor(work, "1 s", 1 / max(taken, 1e-3), 1)
