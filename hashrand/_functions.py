"""The module-level functions, and the global generator behind them."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._backends import Allocator, cuda
from ._checks import Shape, ShapeLike, as_shape
from ._cursor import ENGINES, Cursor, SeedLike, Stream, key_and_sequence
from ._dtypes import FLOAT32, DType, as_dtype
from ._generator import Generator
from ._request import Distribution, Request, make_request
from ._samplers.continuous import NORMAL, RANDOM
from ._samplers.integers import BITS
from ._views import find_view, writable_view

# Each engine has one global position, which all devices share.
_cursors = {name: Cursor(Stream(engine, 0, 0), 0) for name, engine in ENGINES.items()}
_generators: dict[tuple[str, str | None], Generator] = {}
_is_seeded = False


def seed(seed: SeedLike | None = None) -> None:
    """Restarts the generator behind the module-level functions, as `Generator(seed)`."""
    global _is_seeded
    key, sequence = key_and_sequence(seed)
    for name, cursor in _cursors.items():
        cursor.move(0, Stream(ENGINES[name], key, sequence))
    _is_seeded = seed is not None


def _reseed_after_fork() -> None:
    if not _is_seeded:
        seed()


seed()
os.register_at_fork(after_in_child=_reseed_after_fork)


def generator_for(
    seed: SeedLike | None, engine: str, device: str | None, allocator: Allocator | None = None
) -> Generator:
    """A new generator if there is a seed, else the global one."""
    if seed is not None:
        return Generator(seed, engine=engine, device=device, allocator=allocator)
    if allocator is None:
        try:
            return _generators[engine, device]
        except (KeyError, TypeError):
            pass
    generator = Generator(0, engine=engine, device=device, allocator=allocator)
    generator._cursor = _cursors[engine]
    if allocator is None:
        _generators[engine, device] = generator
    return generator


def rand(
    shape: ShapeLike | None = None,
    dtype: DTypeLike | None = None,
    stream: Any = None,
    *,
    seed: SeedLike | None = None,
    engine: str = "philox",
    device: str | None = None,
    out: Any = None,
    allocator: Allocator | None = None,
) -> Any:
    """An array uniform on [0, 1): a GPUArray, or a NumPy array on the CPU.

    `dtype` is float32 unless `out` has another; 32-bit and 64-bit integer types give raw words.
    With `seed`, the result is the first draw of `Generator(seed)`.
    """
    return _draw(generator_for(seed, engine, device, allocator), False, shape, dtype, out, stream)


def randn(
    shape: ShapeLike | None = None,
    dtype: DTypeLike | None = None,
    stream: Any = None,
    *,
    seed: SeedLike | None = None,
    engine: str = "philox",
    device: str | None = None,
    out: Any = None,
    allocator: Allocator | None = None,
) -> Any:
    """An array of standard normals. The arguments are those of `rand`."""
    return _draw(generator_for(seed, engine, device, allocator), True, shape, dtype, out, stream)


def _draw(generator: Generator, normal: bool, shape: Any, dtype: Any, out: Any, stream: Any) -> Any:
    if shape is not None and not (type(shape) is int and shape >= 0):
        shape = as_shape("shape", shape)
    target = None if out is None else writable_view("out", out)
    if dtype is None:
        result_type = (target and target.element) or FLOAT32
    elif isinstance(dtype, int):
        raise TypeError("dtype must name a data type; pass the shape as one tuple, as rand((2, 3))")
    else:
        result_type = as_dtype(dtype)
    if target is not None:
        request = make_request(*_law(normal, result_type), shape, dtype, target)
        return generator._serve(request, stream, out, target)
    if shape is not None:
        return generator._serve(_request(normal, shape, result_type), stream)
    return generator._draw(*_law(normal, result_type), None, result_type.name, None, stream)


def _law(normal: bool, dtype: DType) -> tuple[Distribution, tuple[float, ...]]:
    return (NORMAL, (0.0, 1.0)) if normal else (RANDOM if dtype.kind == "f" else BITS, ())


@lru_cache(256)
def _request(normal: bool, shape: int | Shape, dtype: DType) -> Request:
    return make_request(*_law(normal, dtype), shape, dtype.name, None)


def permutation(
    x: Any,
    axis: int = 0,
    *,
    dtype: DTypeLike | None = None,
    stream: Any = None,
    seed: SeedLike | None = None,
    engine: str = "philox",
    device: str | None = None,
) -> Any:
    """`Generator.permutation` of the global generator, or of `Generator(seed)`."""
    return generator_for(seed, engine, device).permutation(x, axis, dtype=dtype, stream=stream)


def shuffle(
    x: Any,
    axis: int = 0,
    *,
    stream: Any = None,
    seed: SeedLike | None = None,
    engine: str = "philox",
) -> None:
    """`Generator.shuffle` of the global generator, or of `Generator(seed)`."""
    generator_for(seed, engine, None).shuffle(x, axis, stream=stream)


def asnumpy(array: Any) -> np.ndarray[Any, Any]:
    """An array of any library or device as a NumPy array. A GPU array is waited for and copied."""
    view = find_view("array", array)
    if view is None:
        return np.asarray(array)
    if not view.on_gpu:
        return view.to_numpy()
    return cuda.to_numpy(view)


def release_memory() -> int:
    """Gives the GPU memory of dropped arrays back to the driver, and returns its size in bytes."""
    return cuda.release_memory()
