"""The other libraries. Each accessor gives None where its library is missing."""

import ctypes
import importlib
import os
import platform
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

import hashrand
from hashrand.cli import info

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@cache
def optional(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except (ImportError, OSError):
        return None


def torch() -> Any:
    module = optional("torch")
    return module if module and module.cuda.is_available() else None


def cupy() -> Any:
    return optional("cupy")


def jax() -> Any:
    module = optional("jax")
    return module if module and module.default_backend() == "gpu" else None


def jax_call(draw: Callable[[Any, Any], Any], x64: bool = False) -> Callable[[], Any] | None:
    """`draw(jax.random, key)`, compiled."""
    module = jax()
    if module is None:
        return None

    @cache
    def compiled() -> Any:
        module.config.update("jax_enable_x64", x64)
        key = module.random.key(0)
        return module.jit(lambda key: draw(module.random, key)).lower(key).compile(), key

    return lambda: compiled()[0](compiled()[1])


def jax_generators() -> list[str]:
    """Those beside its default, as far as this version has them."""
    present = []
    for name in ("rbg", "unsafe_rbg", "threefry4x32", "philox2x32", "philox4x32"):
        with suppress(ValueError):
            jax().random.key(0, impl=name)
            present.append(name)
    return present


def memset(address: int, size: int) -> Callable[[], Any]:
    """The limit on writing that many bytes."""
    from hashrand._runtime.driver import call, cu

    return partial(call, cu.cuMemsetD8Async, address, 0x5A, size, 0)


@cache
def curand_generators() -> dict[str, tuple[Any, ctypes.c_void_p]]:
    """cuRAND's host API, in its fastest ordering."""
    try:
        from cuda.pathfinder import load_nvidia_dynamic_lib

        library = ctypes.CDLL(load_nvidia_dynamic_lib("curand").abs_path)
    except (ImportError, OSError, RuntimeError):
        return {}
    dynamic_ordering, generators = 104, {}
    for name, kind in (("cuRAND XORWOW", 101), ("cuRAND Philox", 161)):
        handle = ctypes.c_void_p()
        check_curand(library.curandCreateGenerator(ctypes.byref(handle), kind))
        check_curand(library.curandSetGeneratorOrdering(handle, dynamic_ordering))
        generators[name] = library, handle
    return generators


def check_curand(status: int) -> None:
    if status:
        raise RuntimeError(f"cuRAND failed with status {status}")


def wait(result: Any = None) -> None:
    """Waits for the GPU. JAX may not even have launched its work yet."""
    from hashrand._runtime.driver import call, cu

    if hasattr(result, "block_until_ready"):
        result.block_until_ready()
    call(cu.cuCtxSynchronize)


def free_memory() -> None:
    hashrand.release_memory()
    if torch():
        torch().cuda.empty_cache()
    if cupy():
        cupy().get_default_memory_pool().free_all_blocks()


def describe_machine(with_gpu: bool) -> dict[str, str]:
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    rows = info.report()
    machine = {"cpu": f"{model[1] if model else platform.processor()} ({rows['cpu']})"}
    machine |= {"hashrand": hashrand.__version__, "numpy": np.__version__}
    if with_gpu:
        hashrand.rand(1, seed=0, device="cuda")  # makes the context
        machine |= {"gpu": rows["cuda:0"], "driver": rows["driver"], "pycuda": rows["pycuda"]}
        machine |= {m.__name__: m.__version__ for m in (torch(), cupy(), jax()) if m}
    return machine
