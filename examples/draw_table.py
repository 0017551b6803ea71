"""A size x samples table of 64-bit draws from each of the five generators, in a CuPy kernel."""

from pathlib import Path

import cupy
import numpy as np

import hashrand

SIZE, SAMPLES = 10_000, 100
GENERATORS = ["PhiloxRng", "Md5Rng", "Xorshift64Star", "Xorshift1024Star", "Xorshift128"]

kernels = {name: f"draw_table<hashrand::{name}>" for name in GENERATORS}
module = cupy.RawModule(
    code=Path(__file__).with_suffix(".cu").read_text(),
    options=("--std=c++17", f"-I{hashrand.get_include()}"),
    name_expressions=list(kernels.values()),
)


def draw_table(name: str, threads: int) -> cupy.ndarray:
    rng = hashrand.Generator(7, engine="md5" if name == "Md5Rng" else "philox")
    out = cupy.empty((SAMPLES, SIZE), np.uint64)
    arguments = (rng.reserve(SIZE), np.int32(SAMPLES), out)
    module.get_function(kernels[name])((-(-SIZE // threads),), (threads,), arguments)
    return out.T


for name in GENERATORS:
    table = draw_table(name, threads=256)
    same = bool((table == draw_table(name, threads=37)).all())
    mean = float((table / 2.0**64).mean())
    print(f"{name:16} {table.shape} mean {mean:.4f}, the same in another launch shape: {same}")
