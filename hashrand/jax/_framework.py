"""The functions of a key, on JAX's arrays."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .. import _native
from .._core import laws
from .._core.checks import Shape
from .._core.dtypes import DTYPES
from .._core.types import IntegerArray, SeedLike
from .._generator import Generator, GeneratorArray
from .._keyed.base import is_number, on_host
from .._keyed.functions import Functions, state_words
from ._call import call_of

_REKEYING = ("key", "child", "advance")


class Jax(Functions[jax.Array]):
    array_type = (jax.Array, np.ndarray)

    def __init__(self) -> None:
        self.dtype_names = {dtype.numpy: dtype.name for dtype in DTYPES}

    def key(
        self, seed: SeedLike | IntegerArray | Generator | GeneratorArray, *, device: Any = None
    ) -> jax.Array:
        """The state of `Generator(seed)` as uint32 words, or a copy of a generator's own.

        An array or a list of seeds, which may be traced, gives a key for each. `device` is one of
        JAX's, a sharding or a platform's name. A key holds no engine: name it in each call.
        """
        if isinstance(seed, jax.Array):
            key = self._rekey("key", jnp.zeros(6, jnp.uint32), "seed", (seed,), "philox")
        else:
            key = jnp.asarray(state_words(seed))
        if isinstance(device, str):
            platform, _, number = device.strip().lower().partition(":")
            device = jax.local_devices(backend=platform)[int(number or 0)]
        return key if device is None else jax.device_put(key, device)

    def _default_dtype(self, is_real: bool) -> str:
        return str(jax.dtypes.canonicalize_dtype(float if is_real else int))

    def _beside(self, key: Any, name: str, value: Any, takes: str) -> Any:
        return value if isinstance(value, jax.Array) else on_host(name, value, takes)

    def _floats(self, key: Any, name: str, value: Any, allowed: tuple[str, ...]) -> Any:
        array = super()._floats(key, name, value, allowed)
        return jnp.asarray(array) if name == "x" else array  # the result has the dtype of x

    def _run(
        self, name: str, engine: int, key: Any, values: list[Any], shape: Shape, dtype: str
    ) -> jax.Array:
        if jax.dtypes.canonicalize_dtype(dtype) != dtype:
            raise TypeError(f"dtype {dtype} needs JAX's 64-bit mode: set jax_enable_x64")
        if name in _REKEYING:  # a constant would be compiled in, anew for each step
            blank = (1,) * (len(shape) - 1)
            values = [np.full(blank, v, np.uint64) if is_number(v) else v for v in values]
        elif name in laws.BY_NAME and all(map(is_number, values)):
            _check_numbers(name, values, dtype)
        call, arrays = call_of(name, engine, values, tuple(map(int, shape)), dtype)
        return call(key, *arrays)


def _check_numbers(name: str, values: list[Any], dtype: str) -> None:
    """Now, since an error in a compiled program is hard to trace."""
    if name != "order":
        _native.describe(laws.BY_NAME[name], (), dtype, True, *values)
    elif dtype.endswith("32") and values[0] > np.iinfo(dtype).max + 1:
        raise ValueError(f"x is too large for dtype {dtype}: {values[0]}")


framework = Jax()
