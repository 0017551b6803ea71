"""The cost of a small call, and of the first one."""

import os
import subprocess
import sys
import tempfile

import hashrand

from . import peers
from .harness import Report

FIRST_CALL = """
import ctypes, time
driver, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
assert not driver.cuInit(0) and not driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
import hashrand
start = time.perf_counter()
hashrand.rand(1000, device="cuda").get()
print(time.perf_counter() - start)
"""


def on_gpu(report: Report) -> None:
    torch, cupy = peers.torch(), peers.cupy()
    cupy_rng = cupy and cupy.random.default_rng(0)
    work = "rand(1000)"
    calls = {
        "hashrand": lambda: hashrand.rand(1000),
        "hashrand, pointer taken": lambda: hashrand.rand(1000).ptr,
        "PyTorch": torch and (lambda: torch.rand(1000, device="cuda")),
        "CuPy": cupy and (lambda: cupy_rng.random(1000, dtype="float32")),
        "JAX": peers.jax_call(lambda random, key: random.uniform(key, (1000,))),
    }
    report.floor_against(work, report.compare(work, calls, "us"), 1.0, "PyTorch")

    work = "first call"
    if report.wants(work):
        with tempfile.TemporaryDirectory() as cache:
            # The second variable turns off NVRTC's own cache.
            environment = {**os.environ, "HASHRAND_CACHE_DIR": cache, "CUDA_CACHE_DISABLE": "1"}
            command = [sys.executable, "-c", FIRST_CALL]
            cold, warm = (float(subprocess.check_output(command, env=environment)) for _ in "12")
        report.record(work, "s", {"empty cache": cold, "warm cache": warm})
        report.floor(work, "one second", 1 / cold, 1.0)
