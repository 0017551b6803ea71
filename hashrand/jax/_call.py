"""One call of the native handler, and its derivatives."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.custom_derivatives import SymbolicZero

from .. import _native
from .._core.checks import Shape
from .._core.dtypes import as_dtype
from .._keyed.drawing import DIFFERENTIABLE

_TARGET = "hashrand_keyed_1"
jax.ffi.register_ffi_target(_TARGET, _native.xla_handler(False), platform="cpu")
jax.ffi.register_ffi_target(_TARGET, _native.xla_handler(True), platform="CUDA")

_Word = tuple[str, int]  # a letter and a number, as native/ops/xla.h reads them


@dataclass(frozen=True)
class Call:
    name: str
    engine: int
    words: tuple[_Word, ...]
    shape: Shape
    dtype: str

    def __call__(self, key: Any, *arrays: Any) -> Any:
        return _compiled(self)(key, *arrays)

    def plain(self, key: Any, *arrays: Any) -> Any:
        text = " ".join([self.name, str(self.engine), *(f"{k} {n}" for k, n in self.words)])
        result = jax.ShapeDtypeStruct(self.shape, self.dtype)
        call = jax.ffi.ffi_call(_TARGET, result, vmap_method="expand_dims")
        return _varying(call(key, *arrays, call=text), _mesh_axes(key))

    def with_tangent(self, primals: Any, tangents: Any) -> tuple[Any, Any]:
        key, result = primals[0], self(*primals)
        given = [None if isinstance(tangent, SymbolicZero) else tangent for tangent in tangents[1:]]
        if all(tangent is None for tangent in given):
            return result, jax.custom_derivatives.zero_from_primal(result)
        if self.name not in DIFFERENTIABLE:
            raise ValueError(
                f"an argument of {self.name} needs a gradient, which only normal, uniform and "
                "dropout pass on: use jax.lax.stop_gradient"
            )
        # With a checkpoint, the backward pass hashes again and keeps only the key.
        return result, jax.checkpoint(self._tangent)(key, given)

    def _tangent(self, key: Any, tangents: list[Any]) -> Any:
        wide = "float64" if self.dtype == "float64" else "float32"
        if self.name == "dropout":
            p = float(np.uint64(self.words[1][1]).view(np.float64))
            is_kept = replace(self, name="bernoulli", words=(_word(1 - p),), dtype="bool")(key)
            factor = np.array(1 / (1 - p) if p < 1 else 0, wide)
            return jnp.where(is_kept, tangents[0].astype(wide) * factor, 0).astype(self.dtype)
        if self.name == "uniform":
            u = replace(self, name="random", words=(), dtype=wide)(key)
            slopes = [1 - u, u]
        else:
            z = replace(self, words=(_word(0.0), _word(1.0)), dtype=wide)(key)
            slopes = [jnp.ones_like(z), z]
        of_arrays = [s for s, (kind, _) in zip(slopes, self.words, strict=True) if kind in "aw"]
        terms = [s * t for s, t in zip(of_arrays, tangents, strict=True) if t is not None]
        return sum(terms[1:], terms[0]).astype(self.dtype)


@lru_cache(1024)
def _compiled(call: Call) -> Any:
    function = jax.custom_jvp(partial(Call.plain, call))
    function.defjvp(call.with_tangent, symbolic_zeros=True)

    def alike(*arrays: Any) -> Any:
        axes = frozenset().union(*map(_mesh_axes, arrays))
        return function(*(_varying(array, axes) for array in arrays))

    alike.__name__ = f"hashrand_{call.name}"
    return jax.jit(alike)


def _mesh_axes(array: Any) -> Any:
    """Those along which it varies, under `shard_map`."""
    return jax.typeof(array).manual_axis_type.varying


def _varying(array: Any, axes: Any) -> Any:
    return jax.lax.pcast(array, tuple(axes - _mesh_axes(array)), to="varying")


def _word(number: float) -> _Word:
    if isinstance(number, float):
        return "f", int(np.float64(number).view(np.uint64))
    return "i" if number < 0 else "u", number % 2**64


def call_of(
    name: str, engine: int, values: list[Any], shape: Shape, dtype: str
) -> tuple[Call, Any]:
    words, arrays = [], []
    for value in values:
        if isinstance(value, np.ndarray) and value.itemsize == 8:  # JAX might narrow it
            words.append(("w", as_dtype(value.dtype).storage))
            arrays.append(np.ascontiguousarray(value[..., None]).view(np.uint32))
        elif hasattr(value, "shape"):
            words.append(("a", 0))
            arrays.append(value)
        else:
            words.append(_word(value))
    return Call(name, engine, tuple(words), shape, dtype), arrays
