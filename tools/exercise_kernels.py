"""Runs every kind of kernel on awkward sizes, for compute-sanitizer to watch.

Memory comes from exact allocations, since a pool's rounding would hide an overrun.
"""

import contextlib
import itertools
import sys
from unittest import mock

import numpy as np
from pycuda import driver, gpuarray

import hashrand
from hashrand._native import tune
from hashrand._ops import movers


def fills(rng: hashrand.Generator) -> None:
    for size, position in ((1, 0), (5, 3), (70_001, 0), (70_001, 1), (70_002, 2**34 - 7)):
        rng.at(position).standard_normal(size, np.float32)
        rng.at(position).standard_normal(size, np.float64)
        rng.at(position).integers(0, 16_000_000, size, np.int64)
        rng.at(position).integers(0, 100, size, np.uint8)
    rng.random(out=rng.random((300, 7), np.float32)[1:, ::2])
    rng.normal(gpuarray.to_gpu(np.ones(7)), [[1.0], [2.0]])


def transposes(rng: hashrand.Generator, columns: int) -> None:
    for dtype, rows in itertools.product((np.float16, np.float32, np.float64), (67, 1031)):
        rng.standard_normal(out=rng.random((columns, rows), dtype).transpose((1, 0)))
        rng.standard_normal(out=rng.random((3, 13, rows), dtype).transpose((0, 2, 1)))
        rng.standard_normal(out=rng.random((29, rows, 3), dtype).transpose((1, 0, 2)))
        rng.lazy.standard_normal((9, 1001), dtype)[:, 3:]


def tiles(rng: hashrand.Generator) -> None:
    before = tune("least_tiled", 0)
    ids = gpuarray.to_gpu(np.arange(-500, 501, dtype=np.int32))
    for dtype, position in itertools.product((np.float32, np.float64), (0, 1)):
        out = rng.random((67, 5, 131), dtype).transpose((2, 0, 1))
        rng.at(position).standard_normal(out=out)
        rng.at(position).lazy.standard_normal((501, 71), dtype)[:, 3:68]
        for length in (4, 7):
            rng.at(position).lazy.standard_normal((501, length), dtype)[ids]
    for kernel in (2, 3):
        tune("strided_kernel", kernel)
        transposes(rng, 5003)
    tune("strided_kernel", 0)
    tune("least_tiled", before)


def relays(rng: hashrand.Generator) -> None:
    settings = {"least_tiled": 0, "processors": 2, "strided_kernel": 0, "hashers": 0}
    settings["sews_seams"] = 1
    before = {name: tune(name, value) for name, value in settings.items()}
    for kernel, hashers in itertools.product((4, 5, 6), (256, 768)):
        tune("strided_kernel", kernel)
        tune("hashers", hashers)
        tune("sews_seams", 2 if hashers > 256 else 0)
        transposes(rng, 403)
        for in_memory, axes in (
            ((5, 5, 13, 43, 49), (1, 4, 2, 0, 3)),
            ((2, 23, 3, 43, 95), (2, 0, 4, 1, 3)),
            ((31, 15, 3, 243), (1, 3, 2, 0)),
            ((27, 2, 7, 405), (2, 1, 3, 0)),
            ((41, 3, 3, 25, 49), (4, 3, 1, 0, 2)),
            ((9, 117, 399), (0, 2, 1)),
        ):
            rng.standard_normal(out=rng.random(in_memory, np.float32).transpose(axes))
        transposes(rng.at(2**34 - 10**4), 403)
    for name, value in before.items():
        tune(name, value)


def shuffles(rng: hashrand.Generator) -> None:
    for size in (1, 777, 4609, 2**20 + 1):
        rng.permutation(size, dtype=np.int32)
    rng.permuted(rng.random((301, 33), np.float32), axis=1)
    rng.permuted(rng.random((4700, 3)), axis=0)
    rng.shuffle(rng.random((101, 7), np.float32)[::2])
    with mock.patch.object(movers, "SMALL_ARRAY", 0):
        rng.shuffle(rng.random((1001, 36), np.float32))
    rng.permuted(rng.random((3, 33, 101), np.float32), axis=1)
    rng.random((301, 70))[1:, ::3].get()
    for replace, count in itertools.product((True, False), (333, 1000, 5001)):
        for p in (None, np.full(count, 1 / count)):
            rng.choice(np.arange(float(count)), 333, replace, p)
    if rng.engine == "philox":  # overflowing buckets, tied keys and several rounds
        for mask in ((0, 2**32 - 1, 0, 0), (0xFFF00000, 0, 0, 1)):
            settings = {f"sort_mask_{word}": bits for word, bits in enumerate(mask)}
            before = {name: tune(name, n) for name, n in (settings | {"max_ways": 2}).items()}
            rng.at(0).permutation(17_000, dtype=np.int32)
            for name, value in before.items():
                tune(name, value)


def distributions(rng: hashrand.Generator) -> None:
    for size in (1, 33, 2**19 + 5):
        rng.standard_gamma(0.5, size, np.float32)
        rng.poisson(50, size, np.int16)
    shapes = rng.uniform(0.5, 3, 2**19 + 3, np.float32)
    rng.standard_gamma(shapes)
    rng.normal([[0], [1]], shapes)
    rng.binomial(gpuarray.to_gpu(np.arange(300)), [[0.1], [0.7]])
    rng.dirichlet(gpuarray.to_gpu(np.full(5, 0.3)), 301)
    rng.dirichlet(np.ones(37), 45)
    for refused in (rng.standard_gamma, rng.dirichlet):
        with contextlib.suppress(ValueError):
            refused(gpuarray.to_gpu(np.array([[1.0, 2.0], [3.0, -1.0]])))
    rng.multinomial([[3], [90]], np.full((7, 4), 0.25))
    for length in (1, 17, 70):
        rng.multivariate_normal(np.ones(length), gpuarray.to_gpu(np.eye(length) + 1), 301)


def long_rows(rng: hashrand.Generator) -> None:
    for length in (33, 257, 4101):
        chances = rng.dirichlet(gpuarray.to_gpu(np.full((2, length), [[0.1], [2.0]])))
        rng.multinomial([[1], [9999]], chances, check=length == 33)
        rng.multivariate_hypergeometric(rng.integers(1, 9, (2, length)), length)
    for pivot in (True, False):
        rng.multivariate_normal(np.ones(259), gpuarray.to_gpu(np.eye(259) + 1), pivot=pivot)


def lazy(rng: hashrand.Generator) -> None:
    ids = gpuarray.to_gpu(np.array([8, -9, 0], np.int8))
    rng.lazy.normal(np.arange(7.0), 1, (9, 7))[ids, ::-2]
    rng.lazy.dirichlet([1, 2, 3], (9, 5))[ids, 1::3]


def generator_arrays(rng: hashrand.Generator) -> None:
    rngs = rng.child(gpuarray.to_gpu(np.arange(37)), "noise").child(2).advance(np.arange(37))
    for length, dtype in itertools.product((1, 5, 255, 1001), (np.float32, np.float64)):
        rngs.standard_normal((37, length), dtype)
    rngs.poisson(np.arange(37.0))
    rngs.dirichlet(np.ones(40), (37, 2))
    rngs.permutation(5001)
    rngs.categorical(rng.random((37, 9001), np.float32))
    rngs.dropout(rng.random((37, 1001), np.float16))


def draws(rng: hashrand.Generator) -> None:
    for shape in ((301, 7), (9, 333), (2, 50_257)):
        logits = rng.normal(0, 3, shape, np.float16)
        for options in ({}, {"top_k": 5, "top_p": 0.9}, {"top_k": 3000}, {"top_p": 0.5}):
            rng.categorical(logits, **options)
            rng.categorical(logits, axis=0, **options)
    for size, position in ((5, 0), (70_001, 0), (70_003, 3)):
        x = rng.random(size, np.float32)
        rng.at(position).round_stochastic(x[1:], np.float16)
        rng.at(position).dropout(x, out=x)
        order = rng.shuffled_range(size)
        order.index(order[::-1])
    for d, count in ((1, 70_001), (37, 1001), (1001, 3)):
        rng.sobol(d).advance(13).normal(count, np.float32)
        rng.sobol(d).random(count)


PARTS = [
    generator_arrays,
    draws,
    fills,
    tiles,
    relays,
    shuffles,
    distributions,
    long_rows,
    lazy,
]


def main() -> None:
    tune("rounds_blocks_up", False)
    for engine in ("philox", "md5"):
        rng = hashrand.Generator(1, engine=engine, device="cuda")
        rng.random(1)  # makes the context that PyCUDA needs
        for part in PARTS:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(rng)
    driver.Context.synchronize()


if __name__ == "__main__":
    main()
