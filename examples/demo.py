"""Draws an array, and prints its device, a few values and the speed."""

import time

import hashrand

SHAPE, REPEATS = (8192, 8192), 10

x = hashrand.rand(SHAPE, seed=42)
device = "cuda" if hasattr(x, "__cuda_array_interface__") else "cpu"
print(f"hashrand.rand({SHAPE}, seed=42) on {device}: {type(x).__name__} of {x.dtype}")
print("first values:", hashrand.asnumpy(x[0, :4]))

start = time.perf_counter()
for _ in range(REPEATS):
    hashrand.rand(out=x)
hashrand.asnumpy(x[0, :1])  # waits for the GPU
rate = REPEATS * x.size / (time.perf_counter() - start)
print(f"speed: {rate / 1e9:.1f} billion values a second, {rate * x.itemsize / 1e9:.0f} GB/s")
