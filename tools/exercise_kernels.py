"""Runs every kind of kernel on awkward sizes, for compute-sanitizer to watch.

Memory comes from exact allocations, since a pool's rounding would hide an overrun.
"""

import sys

import numpy as np
from pycuda import driver, gpuarray

import hashrand
from hashrand._backends.cuda import memory


def fills(rng: hashrand.Generator) -> None:
    for size, position in ((1, 0), (5, 3), (70_001, 0), (70_001, 1), (70_002, 2**34 - 7)):
        rng.at(position).standard_normal(size, np.float32)
        rng.at(position).standard_normal(size, np.float64)
        rng.at(position).integers(0, 16_000_000, size, np.int64)
        rng.at(position).integers(0, 100, size, np.uint8)
    rng.random(out=rng.random((300, 7), np.float32)[1:, ::2])
    rng.normal(gpuarray.to_gpu(np.ones(7)), [[1.0], [2.0]])


PARTS = [
    fills,
]


def main() -> None:
    memory.block_size = lambda nbytes: nbytes
    for engine in ("philox", "md5"):
        rng = hashrand.Generator(1, engine=engine, device="cuda")
        for part in PARTS:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(rng)
    driver.Context.synchronize()


if __name__ == "__main__":
    main()
