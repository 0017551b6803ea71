"""Generators inside a user's kernel, beside cuRAND's device API. Needs nvcc and cuRAND's headers.

A thread makes one generator. cuRAND's are set up in a pool, one subsequence a thread, which is
timed apart and then counted in; its Philox is also made on the stack, as hashrand's are.
"""

import importlib.util
import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import hashrand

from .harness import Call, Report

ITEMS, THREADS = 2**20, 256
SAMPLES, POINTS = 128, 8192  # an item
TABLE, PI = f"table of {ITEMS} x {SAMPLES} words", f"pi from {ITEMS} x {POINTS} points"
OURS = {
    "hashrand": "PhiloxRng",
    "hashrand MD5": "Md5Rng",
    "hashrand xorshift64*": "Xorshift64Star",
    "hashrand xorshift1024*": "Xorshift1024Star",
    "hashrand xorshift128": "Xorshift128",
}
POOLED = {"cuRAND Philox": ("CurandPhilox", 64), "cuRAND XORWOW": ("CurandXorwow", 48)}
ON_STACK = "cuRAND Philox on the stack"


def include_options() -> list[str]:
    """A toolkit that came from pip keeps cuRAND's headers in the package `nvidia`."""
    package = importlib.util.find_spec("nvidia")
    roots = package.submodule_search_locations if package else []
    headers = [path for root in roots for path in Path(root).glob("*/include/curand_kernel.h")]
    last_resorts = [f"-Xcompiler=-idirafter{path.parent}" for path in headers]
    return [f"-I{hashrand.get_include()}", *last_resorts]


def on_gpu(report: Report) -> None:
    if not (report.wants(TABLE) or report.wants(PI)):
        return
    from pycuda import driver, gpuarray
    from pycuda.compiler import SourceModule

    out = hashrand.Generator(0, device="cuda").bits((SAMPLES, ITEMS), np.uint64)
    source = Path(__file__).with_suffix(".cu").read_text()
    try:
        module = SourceModule(source, no_extern_c=True, options=include_options())
    except (driver.CompileError, OSError) as error:
        print(f"  skipped, for nvcc failed: {error}")
        return

    def launch(kernel: str, *arguments: Any) -> Call:
        shape = {"grid": (ITEMS // THREADS, 1), "block": (THREADS, 1, 1)}
        return partial(module.get_function(kernel), *arguments, **shape)

    firsts = {}  # each library's kernel suffix and first argument
    for library, name in OURS.items():
        rng = hashrand.Generator(1, engine="md5" if name == "Md5Rng" else "philox")
        firsts[library] = name, rng.reserve(ITEMS)
    firsts[ON_STACK] = "CurandPhiloxOnStack", np.uint64(1)
    set_ups = {}
    for library, (name, state_bytes) in POOLED.items():
        pool = gpuarray.empty(ITEMS * state_bytes, np.uint8)
        firsts[library] = name, pool
        set_ups[library] = launch(f"set_up_{name}", np.uint64(1), pool)
        set_ups[library]()

    for work, kernel, count, unit, amount in [
        (TABLE, "table", SAMPLES, "GB/s", out.nbytes / 1e9),
        (PI, "pi", POINTS, "G points/s", ITEMS * POINTS / 1e9),
    ]:
        calls = {
            library: launch(f"{kernel}_{name}", first, np.int32(count), out)
            for library, (name, first) in firsts.items()
        }
        if kernel == "pi":
            for library, call in calls.items():
                call()
                check_pi(library, int(out[0].get().sum()))
        for library, set_up in set_ups.items():
            calls[f"{library} with set-up"] = partial(run_both, set_up, calls[library])
        times = report.compare(work, calls, unit, amount)
        report.floor_against(work, times, 1.0, "cuRAND Philox", ON_STACK)
    report.compare(f"set-up of {ITEMS} states", set_ups, "ms")
    pools = {library: state_bytes for library, (_, state_bytes) in POOLED.items()}
    ours = module.get_function("pi_PhiloxRng").local_size_bytes
    report.record("state in memory", "bytes a thread", {"hashrand": ours, **pools})


def run_both(first: Call, second: Call) -> None:
    first()
    second()


def check_pi(library: str, hits: int) -> None:
    """A kernel that is quick because it is wrong must not be reported."""
    points, share = ITEMS * POINTS, math.pi / 4
    if abs(hits / points - share) > 6 * math.sqrt(share * (1 - share) / points):
        raise RuntimeError(f"{library} estimates pi as {4 * hits / points}")
