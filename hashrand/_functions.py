"""The module-level functions, and the global generator behind them."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._backends import Allocator, cuda
from ._checks import ShapeLike, as_shape
from ._cursor import ENGINES, Cursor, SeedLike, Stream, key_and_sequence
from ._dtypes import as_dtype
from ._generator import Generator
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
    shape, dtype = _shape_and_dtype(shape, dtype, out)
    distribution = RANDOM if as_dtype(dtype).kind == "f" else BITS
    generator = generator_for(seed, engine, device, allocator)
    return generator._draw(distribution, (), shape, dtype, out, stream)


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
    shape, dtype = _shape_and_dtype(shape, dtype, out)
    generator = generator_for(seed, engine, device, allocator)
    return generator._draw(NORMAL, (0.0, 1.0), shape, dtype, out, stream)


def _shape_and_dtype(shape: Any, dtype: Any, out: Any) -> tuple[Any, Any]:
    if dtype is None:
        view = None if out is None else writable_view("out", out)
        dtype = view.element.name if view and view.element else "float32"
    elif isinstance(dtype, int):
        raise TypeError("dtype must name a data type; pass the shape as one tuple, as rand((2, 3))")
    if shape is not None and not (type(shape) is int and shape >= 0):
        shape = as_shape("shape", shape)
    return shape, dtype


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
