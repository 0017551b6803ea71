"""Draws from arrays of generators: long rows, noise by id, and a server's small batch."""

from functools import partial
from typing import Any

import numpy as np

import hashrand

from . import peers
from .harness import Loop, Report, cpu_threads

COUNT = 2**28
# (generators, values each, position)
LONG_ROWS = [(4096, 65536, 0), (5341, 50257, 0), (2048, 131072, 3), (65536, 4096, 0)]
SHORTER_ROWS = [(COUNT // length, length, 0) for length in (1000, 257, 100, 16)]


def by_id(rng: Any, ids: Any, width: int, dtype: str) -> Any:
    return rng.child(ids, 12).normal(size=(len(ids), width), dtype=dtype)


def rows(report: Report) -> None:
    memory = hashrand.Generator(1, device="cuda").random(COUNT, "float32")
    for count, length, position in LONG_ROWS + SHORTER_ROWS:
        rngs = hashrand.GeneratorArray(np.arange(count), device="cuda", position=position)
        out = memory[: count * length].reshape(count, length)
        limit = peers.memset(out.ptr, out.nbytes)
        for method, floor in (("random", 0.9), ("standard_normal", 0.8)):
            work = f"{method} float32, {count:,} x {length:,}{', odd position' * bool(position)}"
            calls = {"hashrand": partial(getattr(rngs, method), out=out), "cudaMemset": limit}
            times = report.compare(work, calls, "GB/s", 4e-9 * out.size)
            if (count, length, position) in LONG_ROWS:
                report.floor_against(work, times, floor)


def small_batches(report: Report, torch: Any) -> None:
    for count, length in ((256, 16), (37, 100)):
        outs = [torch.empty(count, length, device="cuda")]
        own = hashrand.GeneratorArray(np.arange(count), like="torch")
        loops = {
            "hashrand": Loop("rngs.normal(out=x)", outs, rngs=own),
            "hashrand, GPUArray states": Loop(
                "rngs.normal(out=x)", outs, rngs=hashrand.GeneratorArray(np.arange(count))
            ),
            "PyTorch": Loop("x.normal_()", outs),
        }
        work = f"normal(out=tensor), {count} x {length}"
        report.floor_against(work, report.compare_in_turns(work, {**loops}), 1 / 1.5, "PyTorch")


def on_gpu(report: Report) -> None:
    rows(report)
    rng = hashrand.Generator(1, device="cuda")
    ids = rng.integers(10**12, size=2**24)
    work = "child(ids, step).normal, 2^24 x 3 float32"
    plain = partial(rng.normal, size=(len(ids), 3), dtype="float32")
    calls = {"hashrand": partial(by_id, rng, ids, 3, "float32"), "one generator": plain}
    if times := report.compare(work, {**calls}, "ms"):
        report.floor(work, "1 ms", 1e-3 / times["hashrand"], 1)
    rngs = hashrand.GeneratorArray(np.arange(4096), device="cuda")
    others = {
        "standard_gamma(2.5) float32": lambda g: g.standard_gamma(2.5, (4096, 4096), "float32"),
        "poisson(30)": lambda g: g.poisson(30, (4096, 4096)),
        "permuted along axis 1": partial(
            lambda x, g: g.permuted(x, axis=1), rng.random((4096, 4096), "float32")
        ),
    }
    for name, draw in others.items():
        calls = {"hashrand": partial(draw, rngs), "one generator": partial(draw, rng)}
        report.compare(f"{name}, 4,096 x 4,096", {**calls}, "ms")
    if peers.torch():
        small_batches(report, peers.torch())
    peers.free_memory()


def on_cpu(report: Report) -> None:
    rng, numpy_rng = hashrand.Generator(1, device="cpu"), np.random.default_rng(1)
    with cpu_threads(1):
        for count, dtype in ((2**20, "float64"), (2**20, "float32"), (30_000, "float64")):
            ids = rng.integers(10**12, size=count)
            work = f"child(ids, step).normal, {count:,} x 3 {dtype}"
            calls = {
                "hashrand": partial(by_id, rng, ids, 3, dtype),
                "NumPy": partial(numpy_rng.standard_normal, (count, 3), dtype),
            }
            report.floor_against(work, report.compare(work, {**calls}, "ms"), 1)
        rates, rngs = rng.uniform(1, 100, 2**18), rng.child(np.arange(2**18))
        calls = {
            "hashrand": partial(rngs.poisson, rates),
            "NumPy": partial(numpy_rng.poisson, rates),
        }
        report.compare("poisson(lam), one value each of 262,144", {**calls}, "ms")
