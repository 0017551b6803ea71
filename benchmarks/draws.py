"""Tokens from logits, dropout, stochastic rounding, shuffled ranges and Sobol points."""

import ctypes
from functools import partial
from typing import Any

import numpy as np

import hashrand

from . import peers
from .harness import Report, cpu_threads

COUNT = 2**28
# Lines, their length, the filters, and the floor against PyTorch.
PICKS: list[tuple[int, int, dict[str, Any], float | None]] = [
    (256, 128_256, {}, 8),
    (1, 128_256, {}, 3),
    (256, 128_256, {"top_k": 50, "top_p": 0.9}, 3),
    (256, 128_256, {"top_p": 0.9}, 20),
    (2**20, 8, {}, 3),
    (600, 50_257, {}, 8),
    (1, 262_144, {}, 3),
    (600, 50_257, {"top_k": 20, "top_p": 0.95}, 3),
    (600, 50_257, {"top_p": 0.8}, 20),
    (700_001, 13, {}, 3),
    (32, 151_936, {}, None),
    (8, 151_936, {"top_k": 50, "top_p": 0.9}, None),
    (8, 151_936, {"top_p": 0.9}, None),
    (40_000, 1000, {}, None),
]


def race(torch: Any, logits: Any, top_k: int = 0, top_p: float = 1) -> Any:
    """As servers pick: filters on sorted logits, then the chances divided by exponentials."""
    if top_k or top_p < 1:
        logits, order = logits.topk(top_k) if top_k else logits.sort(descending=True)
        chances = logits.softmax(-1, torch.float32)
        chances.masked_fill_(chances.cumsum(-1) - chances >= top_p, 0)
    else:
        chances, order = logits.softmax(-1, torch.float32), None
    picks = chances.div_(torch.empty_like(chances).exponential_()).argmax(-1, keepdim=True)
    return picks if order is None else order.gather(-1, picks)


def tokens(report: Report, torch: Any) -> None:
    for lines, length, filters, floor in PICKS:
        options = "".join(f", {name}={value}" for name, value in filters.items())
        dtype = "bfloat16" if length > 100 else "float32"
        work = f"categorical, {lines:,} x {length:,} {dtype}{options}"
        logits = hashrand.Generator(1, like="torch").normal(0, 3, (lines, length), dtype)
        rngs = hashrand.GeneratorArray(np.arange(lines), like="torch")
        theirs = partial(race, torch, logits, **filters)
        if length < 100:
            theirs = partial(torch.multinomial, logits.softmax(-1), 1)
        ours = partial(rngs.categorical, logits, **filters, check=False)
        calls = {"hashrand": ours, "PyTorch": theirs}
        if "top_p" in filters and "top_k" not in filters:
            calls["PyTorch, float32 sort"] = partial(race, torch, logits.float(), **filters)
        times = report.compare(work, {**calls}, "us")
        if floor:
            report.floor_against(work, times, floor)


def maps(report: Report, torch: Any) -> None:
    for name, source, target, position in (
        ("dropout", "bfloat16", "bfloat16", 0),
        ("dropout", "float16", "float16", 3),
        ("dropout", "float32", "float32", 0),
        ("round_stochastic", "float32", "bfloat16", 0),
        ("round_stochastic", "float32", "float16", 1),
    ):
        rng = hashrand.Generator(1, like="torch")
        x = rng.normal(size=4 * COUNT // getattr(torch, source).itemsize, dtype=source)
        out = torch.empty_like(x, dtype=getattr(torch, target))
        ours = partial(
            getattr(rng.at(position), name), x, 0.1 if name == "dropout" else None, out=out
        )
        half = torch.empty((x.nbytes + out.nbytes) // 2, dtype=torch.uint8, device="cuda")
        calls = {"hashrand": ours, "copy": partial(torch.empty_like(half).copy_, half)}
        if name == "dropout":
            calls["PyTorch"] = partial(torch.nn.functional.dropout, x, 0.1)
        work = f"{name}, 1 GiB of {source}" + f" to {target}" * (source != target)
        work += ", odd position" * bool(position)
        report.floor_against(work, report.compare(work, {**calls}, "us"), 0.9, "copy")


def orders(report: Report, torch: Any) -> None:
    for n in (COUNT, 150_000_001):
        out = torch.empty(n, dtype=torch.int32, device="cuda")
        calls = {
            "hashrand": partial(hashrand.Generator(1).shuffled_range(n).read, out=out),
            "PyTorch": partial(torch.randperm, n, out=out),
        }
        work = f"shuffled_range({n:,}), all as int32"
        report.floor_against(work, report.compare(work, {**calls}, "ms"), 12)


def curand_sobol(method: str, out: Any) -> Any:
    if not (generators := peers.curand_generators()):
        return None
    (library, _), *_ = generators.values()
    scrambled_sobol32, handle = 202, ctypes.c_void_p()
    peers.check_curand(library.curandCreateGenerator(ctypes.byref(handle), scrambled_sobol32))
    peers.check_curand(library.curandSetQuasiRandomGeneratorDimensions(handle, out.shape[1]))
    arguments = [handle, ctypes.c_void_p(out.data_ptr()), ctypes.c_size_t(out.numel())]
    if method == "random":
        return lambda: peers.check_curand(library.curandGenerateUniform(*arguments))
    arguments += [ctypes.c_float(0), ctypes.c_float(1)]
    return lambda: peers.check_curand(library.curandGenerateNormal(*arguments))


def from_the_start(sequence: Any, method: str, *arguments: Any, **options: Any) -> Any:
    return getattr(sequence.at(0), method)(*arguments, **options)


def points(report: Report, torch: Any) -> None:
    memory = torch.empty(COUNT, device="cuda")
    for d in (4, 37, 1024):
        out, sequence = memory[: COUNT // d * d].view(-1, d), hashrand.Generator(1).sobol(d)
        for method, against, floor in (("random", "cudaMemset", 0.9), ("normal", "cuRAND", 1)):
            calls = {
                "hashrand": partial(from_the_start, sequence, method, out=out),
                "cudaMemset": peers.memset(out.data_ptr(), out.nbytes),
                "cuRAND": curand_sobol(method, out),
            }
            work = f"sobol({d}).{method} float32"
            times = report.compare(work, calls, "GB/s", out.nbytes / 1e9)
            report.floor_against(work, times, floor, against)


def on_gpu(report: Report) -> None:
    if torch := peers.torch():
        for part in (tokens, maps, orders, points):
            part(report, torch)
            peers.free_memory()


def on_cpu(report: Report) -> None:
    rng, numpy_rng = hashrand.Generator(1, device="cpu"), np.random.default_rng(1)
    torch, qmc = peers.optional("torch"), peers.optional("scipy.stats.qmc")

    def compare(work: str, ours: Any, peer: str, theirs: Any, floor: float) -> None:
        times = report.compare(work, {"hashrand": ours, peer: theirs}, "ms")
        report.floor_against(work, times, floor)

    with cpu_threads(1):
        for shape in ((16, 128_256), (1, 50_257), (2000, 1000), (2**17, 8)) if torch else ():
            torch.set_num_threads(1)
            logits = rng.normal(0, 3, shape, "float32")
            theirs = partial(race, torch, torch.from_numpy(logits))
            work = "categorical, {:,} x {:,} float32".format(*shape)
            compare(work, partial(rng.categorical, logits), "PyTorch", theirs, 2)
        for d, n in ((1, 2**20), (5, 2**18), (300, 2**12)) if qmc else ():
            ours = partial(from_the_start, rng.sobol(d), "random", n)
            theirs = partial(lambda sobol, n: sobol.reset().random(n), qmc.Sobol(d, rng=1), n)
            compare(f"sobol({d}).random({n:,})", ours, "SciPy", theirs, 2)
        for n in (10**4, 2**20 + 1, 10**7):
            theirs = partial(numpy_rng.permutation, n)
            compare(f"shuffled_range({n:,}), all", rng.shuffled_range(n).read, "NumPy", theirs, 1)
