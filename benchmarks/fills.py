"""Large fills from the fixed-cost samplers."""

import ctypes
from functools import partial
from typing import Any

import numpy as np

import hashrand

from . import peers
from .harness import Call, Report, with_threads

GIB = 1 << 30
# work, method, dtype, share of cudaMemset to reach
GPU_ROWS = [
    ("bits", "bits", "uint32", 0.97),
    ("uniform float32", "random", "float32", 0.97),
    ("uniform float64", "random", "float64", 0.97),
    ("integers below 1000, int32", "integers", "int32", 0.90),
    ("normal float32", "standard_normal", "float32", 0.88),
    ("normal float64", "standard_normal", "float64", 0.62),
    ("exponential float32", "standard_exponential", "float32", 0.88),
]


def own_call(rng: Any, method: str, **options: Any) -> Call:
    return partial(getattr(rng, method), *([1000] if method == "integers" else []), **options)


def curand_calls(method: str, out: Any) -> dict[str, Call]:
    wide = out.dtype == np.float64
    name = {"bits": "", "random": "Uniform", "standard_normal": "Normal"}.get(method)
    if name is None:
        return {}
    real = ctypes.c_double if wide else ctypes.c_float
    arguments = [ctypes.c_void_p(out.ptr), ctypes.c_size_t(out.size)]
    arguments += [real(0), real(1)] if name == "Normal" else []

    def generate(library: Any, handle: Any) -> None:
        function = getattr(library, f"curandGenerate{name}{'Double' if wide else ''}")
        peers.check_curand(function(handle, *arguments))

    return {name: partial(generate, *pair) for name, pair in peers.curand_generators().items()}


def torch_call(method: str, out: Any) -> Call | None:
    torch = peers.torch()
    if not torch:
        return None
    tensor = torch.as_tensor(out.view(np.int32) if method == "bits" else out, device="cuda")
    return {
        "bits": tensor.random_,  # 31 bits a word: the closest that it offers at full speed
        "random": tensor.uniform_,
        "integers": partial(tensor.random_, 0, 1000),
        "standard_normal": tensor.normal_,
        "standard_exponential": tensor.exponential_,
    }[method]


def cupy_calls(method: str, out: Any) -> dict[str, Call]:
    """CuPy's two interfaces. They allocate from its pool, which costs microseconds."""
    cupy = peers.cupy()
    if not cupy:
        return {}
    new, old, shape = cupy.random.default_rng(0), cupy.random.RandomState(0), out.size
    names = {"random": "random_sample", "integers": "randint", "bits": "randint"}
    bounds = {"integers": (0, 1000), "bits": (0, 2**32)}.get(method, ())
    new_method = getattr(new, "integers" if bounds else method)
    return {
        "CuPy": partial(new_method, *bounds, size=shape, dtype=out.dtype),
        "CuPy RandomState": partial(
            getattr(old, names.get(method, method)), *bounds, size=shape, dtype=out.dtype
        ),
    }


def jax_call(method: str, out: Any) -> Call | None:
    names = {"random": "uniform", "integers": "randint"}
    name = names.get(method, method.removeprefix("standard_"))
    bounds = (0, 1000) if method == "integers" else ()
    return peers.jax_call(
        lambda random, key: getattr(random, name)(key, out.shape, *bounds, dtype=out.dtype),
        x64=out.itemsize == 8,
    )


def on_gpu(report: Report) -> None:
    from pycuda import curandom

    rng = hashrand.Generator(1, device="cuda")
    spare = rng.bits(GIB // 4 + 4)
    memory = spare[:-4]
    memset = peers.memset(memory.ptr, GIB)
    xorwow = curandom.XORWOWRandomNumberGenerator()
    pycuda_fills = {"bits": xorwow.fill_uniform, "random": xorwow.fill_uniform}
    pycuda_fills["standard_normal"] = xorwow.fill_normal
    compare = partial(report.compare, unit="GB/s", amount=GIB / 1e9)

    for work, method, dtype, share in GPU_ROWS:
        if not report.wants(work):
            continue
        out = memory.view(dtype)
        rivals = {
            **curand_calls(method, out),
            "PyTorch": torch_call(method, out),
            **cupy_calls(method, out),
            "JAX": jax_call(method, out),
            "pycuda.curandom": method in pycuda_fills and partial(pycuda_fills[method], out),
        }
        ours = own_call(rng, method, out=out)
        times = compare(work, {"cudaMemset": memset, "hashrand": ours, **rivals})
        report.floor_against(work, times, share, "cudaMemset")
        report.floor_against(work, times, 1.0, *rivals)

        shifted = spare.view(dtype)[1 : out.size + 1]
        variants = {
            "aligned": ours,
            "odd position": own_call(rng.at(1), method, out=out),
            "pointer off alignment": own_call(rng, method, out=shifted),
            "allocating": own_call(rng, method, size=out.size, dtype=dtype),
        }
        times = compare(f"{work}, variants", variants)
        for variant, needed in zip(list(times)[1:], (0.85, 0.85, 0.95), strict=False):
            report.floor(f"{work}, {variant}", "aligned", times["aligned"] / times[variant], needed)
        peers.free_memory()

    md5 = hashrand.Generator(1, engine="md5", device="cuda")
    work, ours = "MD5 uniform float32", own_call(md5, "random", out=memory.view("float32"))
    times = compare(work, {"cudaMemset": memset, "hashrand": ours})
    report.floor_against(work, times, 0.38)


def on_cpu(report: Report) -> None:
    count = 1 << 24
    rng, numpy_rng = hashrand.Generator(1, device="cpu"), np.random.default_rng(1)

    for name, method in (("uniform", "random"), ("normal", "standard_normal")):
        for dtype, needed in (("float32", 3.0), ("float64", 2.0)):
            work, out = f"{name} {dtype}", np.ones(count, dtype)
            ours = own_call(rng, method, out=out)
            calls = {
                "hashrand": partial(with_threads, 1, ours),
                "hashrand, two threads": partial(with_threads, 2, ours),
                "NumPy": own_call(numpy_rng, method, out=out, dtype=dtype),
            }
            if times := report.compare(work, calls, "M values/s", count / 1e6):
                report.floor_against(work, times, needed, "NumPy")
                gain = times["hashrand"] / times["hashrand, two threads"]
                report.floor(f"{work}, two threads", "one thread", gain, 1.7)
