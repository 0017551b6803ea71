"""Permutations, row shuffles and samples."""

import ctypes
import shutil
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

import hashrand

from . import peers
from .harness import Call, Report, cpu_threads

# size, speed to reach as a multiple of PyTorch's
SIZES = {
    "2^10": (2**10, 1),
    "10^4": (10**4, 1),
    "2^20": (2**20, 1),
    "3 x 10^6": (3 * 10**6, 1),
    "2^24": (2**24, 4),
    "10^8": (10**8, 1),
    "2^28": (2**28, 4.5),
}
TINY_SHAPES = [(11, 1), (10, 3)]
LARGE_SHAPES = [(10000, 1000), (50000, 1200), (1200, 50000), (784, 60000), (60000, 784)]


@cache
def thrust() -> Any:
    if not shutil.which("nvcc"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(__file__).with_name("thrust_shuffle.cu"), f"{folder}/shuffle.so"
        flags = ["-O3", "-std=c++17", "-arch=native", "-shared", "-Xcompiler", "-fPIC"]
        subprocess.run(["nvcc", *flags, source, "-o", target], check=True)
        return ctypes.CDLL(target)


def thrust_call(rng: Any, size: int) -> Call | None:
    if not thrust():
        return None
    out, room = rng.bits(size), rng.bits(size + 2**20)
    sizes = ctypes.c_uint(size), ctypes.c_size_t(room.nbytes)

    def call() -> None:
        if thrust().shuffle(ctypes.c_void_p(out.ptr), ctypes.c_void_p(room.ptr), *sizes):
            raise RuntimeError("thrust::shuffle failed")

    return call


def scratch_bytes(call: Call) -> int:
    """What the pool holds after one call from empty, the result aside."""
    hashrand.release_memory()
    _result = call()
    return hashrand.release_memory()


def permutations(report: Report, rng: Any, torch: Any, cupy_rng: Any) -> None:
    for label, (size, needed) in SIZES.items():
        work = f"permutation of {label}, int32"
        if not report.wants(work):
            continue
        calls = {
            "hashrand": partial(rng.permutation, size, dtype=np.int32),
            "PyTorch": torch and partial(torch.randperm, size, device="cuda", dtype=torch.int32),
            "CuPy": cupy_rng and partial(cupy_rng.permutation, size),
            "JAX": peers.jax_call(lambda random, key, size=size: random.permutation(key, size)),
            "thrust::shuffle": thrust_call(rng, size) if needed > 1 else None,
        }
        times = report.compare(work, calls, "ms")
        report.floor_against(work, times, 1, "PyTorch", "CuPy", "JAX")
        if needed > 1:
            report.floor_against(work, times, needed, "PyTorch")
            report.floor_against(work, times, 1, "thrust::shuffle")
            each = scratch_bytes(calls["hashrand"]) / size
            report.record(f"{work}, scratch", "bytes an element", {"hashrand": each})
            report.floor(f"{work}, scratch", "10 bytes an element", 10 / each, 1)
        del calls
        peers.free_memory()


def rows(report: Report, rng: Any, torch: Any, cupy_rng: Any) -> None:
    for shape in TINY_SHAPES + LARGE_SHAPES:
        work = f"rows of {shape[0]} x {shape[1]}"
        if not report.wants(work):
            continue
        x = rng.random(shape, np.float32)
        tensor = torch and torch.rand(shape, device="cuda")
        in_place = {
            "hashrand": partial(rng.shuffle, x),
            "CuPy": cupy_rng and partial(cupy_rng.shuffle, peers.cupy().ones(shape, "f4")),
            "NumPy": partial(np.random.default_rng(0).shuffle, x.get()),
        }
        into_new = {
            "hashrand": partial(rng.permutation, x),
            "PyTorch": torch and (lambda t=tensor: t[torch.randperm(len(t), device="cuda")]),
            "one plain copy": torch and tensor.clone,
        }
        in_place_times = report.compare(f"{work}, in place", in_place, "ms")
        new_times = report.compare(f"{work}, new array", into_new, "ms")
        if shape in LARGE_SHAPES:
            report.floor_against(f"{work}, in place", in_place_times, 1.5, "CuPy")
            report.floor_against(f"{work}, new array", new_times, 1, "PyTorch")
            used = scratch_bytes(in_place["hashrand"])
            report.record(f"{work}, in place, scratch", "MiB", {"hashrand": used / 2**20})
            report.floor(f"{work}, scratch", "its limit", max(2**25, x.nbytes / 8) / used, 1)


def on_gpu(report: Report) -> None:
    rng, torch = hashrand.Generator(1, device="cuda"), peers.torch()
    cupy_rng = peers.cupy() and peers.cupy().random.RandomState(0)
    permutations(report, rng, torch, cupy_rng)
    rows(report, rng, torch, cupy_rng)

    work, x = "permuted, 10^6 rows of 32", rng.random((10**6, 32), np.float32)
    calls = {
        "hashrand": partial(rng.permuted, x, axis=1),
        "PyTorch": torch and (lambda: torch.rand(x.shape, device="cuda").argsort(1)),
    }
    report.floor_against(work, report.compare(work, calls, "ms"), 3)

    for population, size in ((7, 6), (12, 6), (12, 7)):
        work = f"choice of 10^{size} from 10^{population}, without replacement"
        call = partial(rng.choice, 10**population, 10**size, replace=False)
        if report.compare(work, {"hashrand": call}, "ms"):
            report.record(f"{work}, scratch", "MiB", {"hashrand": scratch_bytes(call) / 2**20})
    peers.free_memory()


def on_cpu(report: Report) -> None:
    work, size = "permutation of 2^24", 2**24
    calls = {
        "hashrand": partial(hashrand.Generator(1, device="cpu").permutation, size),
        "NumPy": partial(np.random.default_rng(1).permutation, size),
    }
    with cpu_threads(1):
        report.floor_against(work, report.compare(work, calls, "M values/s", size / 1e6), 2)
