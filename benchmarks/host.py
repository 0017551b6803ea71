"""One value at a time, NumPy's samplers over hashrand's bits, and a reduction under Dask."""

import random
import time
import tracemalloc
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np

import hashrand

from . import peers
from .harness import Report

CALLS, VALUES = 500_000, 2**22
NORMALS, CHUNK = 10**10, 2**22


def call_random(source: random.Random) -> None:
    for _ in repeat(None, CALLS):
        source.random()


def call_gauss(source: random.Random) -> None:
    for _ in repeat(None, CALLS):
        source.gauss(0.0, 1.0)


def call_randrange(source: random.Random) -> None:
    for _ in repeat(None, CALLS):
        source.randrange(1000)


def compare_adapters(report: Report, device: str, *loops: Any) -> None:
    rng = hashrand.Generator(0, device=device)
    sources = {
        "hashrand": rng.to_random(),
        "hashrand, preloading": rng.to_random(preload=True),
        "standard library": random.Random(0),
    }
    for loop in loops:
        work = f"to_random().{loop.__name__.removeprefix('call_')}()"
        calls = {library: partial(loop, source) for library, source in sources.items()}
        times = report.compare(work, calls, "M calls/s", CALLS / 1e6)
        if loop is call_random:
            report.floor_against(work, times, 1 / 3, "standard library")


def compare_dask(report: Report) -> None:
    """Timed once, on Dask's threads: NumPy's run takes minutes on a small machine."""
    work, dask_array = "sum of 10^10 normals under Dask", peers.optional("dask.array")
    if dask_array is None or not report.wants(work):
        return
    arrays = {
        "hashrand": lambda size: hashrand.Generator(0).lazy.standard_normal(size).to_dask(CHUNK),
        "dask.array.random": partial(
            dask_array.random.default_rng(0).standard_normal, chunks=CHUNK
        ),
    }
    times = {}
    for library, make in arrays.items():
        make(NORMALS // 32).sum().compute()  # or the first library pays for starting Dask
        start = time.perf_counter()
        make(NORMALS).sum().compute()
        times[library] = time.perf_counter() - start
    report.record(work, "s", times)
    report.floor_against(work, times, 2.0)

    tracemalloc.start()  # in a run of its own, because tracing costs time
    arrays["hashrand"](NORMALS).sum().compute()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    report.record(f"{work}: peak of allocations", "MB", {"hashrand": peak / 1e6})


def on_gpu(report: Report) -> None:
    compare_adapters(report, "cuda", call_random)


def on_cpu(report: Report) -> None:
    compare_adapters(report, "cpu", call_random, call_gauss, call_randrange)
    sources = {"hashrand": hashrand.Generator(0).to_numpy(), "NumPy": np.random.default_rng(0)}
    for method in ("random", "standard_normal"):
        out = np.empty(VALUES)
        calls = {name: partial(getattr(rng, method), out=out) for name, rng in sources.items()}
        report.compare(f"to_numpy().{method}", calls, "M values/s", VALUES / 1e6)
    compare_dask(report)
