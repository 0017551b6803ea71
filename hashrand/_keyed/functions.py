"""The functions of a key that are not samplers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core.checks import as_axis, brief
from .._core.dtypes import FLOATS
from .._core.indices import index_of_name
from .._core.origin import END, key_and_sequence
from .._core.types import DTypeLike, EngineName, IndexLike, IntegerLike, RealLike
from .._generator import Generator, GeneratorArray
from .._native import MAX_PARAMETERS
from .._ops import categorical
from .._ops.states import SPENT, WORDS, words_of
from .base import (
    OUTLINES,
    Tensor,
    check_beginning,
    check_broadcast,
    engine_number,
    is_number,
    joint_shape,
    with_axes,
)
from .samplers import Samplers

_FLOATS = tuple(dtype.name for dtype in FLOATS)
_INDEX_SIZES = {dtype.name: dtype.itemsize for dtype in categorical.SIGNED}


def state_words(seed: Any) -> Any:
    """The states of a generator, an array of them, or a seed or seeds on the host."""
    if isinstance(seed, GeneratorArray):
        return words_of(seed._source.view())
    if isinstance(seed, Generator):
        key, sequence, position = seed.key, seed.sequence, seed.position
    elif isinstance(seed, Sequence) or getattr(seed, "ndim", 0) > 0:
        return state_words(GeneratorArray(seed, device="cpu"))
    else:
        (key, sequence), position = key_and_sequence(seed), 0
    low, mark = position % END, SPENT * (position == END)
    return np.array([key % 2**32, key >> 32, low % 2**32, low >> 32, sequence, mark], np.uint32)


class Functions(Samplers[Tensor]):
    def child(
        self, key: Tensor, index: IndexLike, *indices: IndexLike, engine: EngineName = "philox"
    ) -> Tensor:
        """The key of `Generator.child`. Indices are integers, names or arrays, and may be traced.

        Arrays broadcast with the key's leading axes.
        """
        given = (index, *indices)
        for first in range(0, len(given), MAX_PARAMETERS):
            key = self._rekey("child", key, "index", given[first : first + MAX_PARAMETERS], engine)
        return key

    def advance(self, key: Tensor, n: IntegerLike) -> Tensor:
        """The key `n` positions on, as after a draw of `n` values. `n` may be a traced array."""
        if isinstance(n, str):
            raise TypeError(f"n must be an integer or an array of them, not {brief(n)}")
        return self._rekey("advance", key, "n", (n,), "philox")

    def _rekey(self, function: str, key: Any, name: str, given: Any, engine: Any) -> Tensor:
        shapes, values = [self._generators(key)], []
        for each in given:
            value = self._name(each) if isinstance(each, str) else each
            value = self._value(key, name, value, "index")
            if not is_number(value):
                shapes.append(tuple(value.shape))
            elif not 0 <= value < END:
                raise ValueError(f"{name} must be in [0, 2**64), not {brief(value)}")
            values.append(value)
        shape = joint_shape(f"the key and {name}", shapes)
        values = [with_axes(value, len(shape)) for value in values]
        key, dtype = with_axes(key, len(shape) + 1), self.dtype_names[key.dtype]
        return self._run(function, engine_number(engine), key, values, (*shape, WORDS), dtype)

    def _name(self, name: str) -> int:
        return index_of_name(name)

    def permutation(
        self, key: Tensor, x: int, *, dtype: DTypeLike | None = None, engine: EngineName = "philox"
    ) -> Tensor:
        """An exactly uniform order of `range(x)`, on an axis after the key's leading ones."""
        generators = self._generators(key)
        if isinstance(x, (tuple, list)) or getattr(x, "ndim", 0) > 0:
            raise TypeError(f"x must be an integer, not {brief(x)}: index an array by the result")
        (length,) = self._size(x)
        element = self._dtype(dtype, OUTLINES["order"].samplers)
        shape = (*generators, length)
        return self._run("order", engine_number(engine), key, [length], shape, element)

    def categorical(
        self,
        key: Tensor,
        logits: Tensor | None = None,
        *,
        p: Tensor | None = None,
        axis: int = -1,
        temperature: RealLike = 1.0,
        top_k: IntegerLike | None = None,
        top_p: RealLike | None = None,
        min_p: RealLike | None = None,
        dtype: DTypeLike | None = None,
        engine: EngineName = "philox",
    ) -> Tensor:
        """An index from each line of `logits`, or of the weights `p`, as `Generator.categorical`.

        A line with a NaN, nothing to pick or a bad option gives -1.
        """
        generators, name = self._generators(key), categorical.name_of_items(logits, p)
        items = self._floats(key, name, logits if p is None else p, _FLOATS)
        whole = tuple(items.shape)
        if not whole:
            raise ValueError(f"{name} must have an axis to pick along")
        axis = as_axis(axis, len(whole))
        check_beginning(f"the shape of {name}", whole, generators)
        categorical.check_axis(axis, len(generators))
        shape, options = whole[:axis] + whole[axis + 1 :], []
        for option, given in categorical.with_defaults(temperature, top_k, top_p, min_p):
            value = self._parameter(key, option, given, "count" if option == "top_k" else "real")
            if is_number(value):
                categorical.check_option(option, value)
            else:
                check_broadcast(option, tuple(value.shape), shape)
            options.append(with_axes(value, len(shape)))
        element = self._dtype(dtype, _INDEX_SIZES)
        categorical.check_length(name, whole[axis], _INDEX_SIZES[element], options[2])
        values = [items, axis - len(whole), int(p is not None), *options]
        return self._run("categorical", engine_number(engine), key, values, shape, element)

    def dropout(
        self, key: Tensor, x: Tensor, p: float = 0.5, *, engine: EngineName = "philox"
    ) -> Tensor:
        """`x` / (1 - `p`) where `bernoulli(key, 1 - p, x.shape)` is true, and 0 elsewhere.

        `p` is a number. No mask is kept: the backward pass hashes it again.
        """
        generators = self._generators(key)
        source, chance = self._floats(key, "x", x, _FLOATS), self._value(key, "p", p, "real")
        if not is_number(chance):
            raise TypeError("p must be a number, not an array or a traced value")
        if not 0 <= chance <= 1:
            raise ValueError(f"p must be in [0, 1], not {chance}")
        shape, dtype = tuple(source.shape), self.dtype_names[source.dtype]
        check_beginning("x's shape", shape, generators)
        return self._run("dropout", engine_number(engine), key, [source, chance], shape, dtype)

    def round_stochastic(
        self, key: Tensor, x: Tensor, dtype: DTypeLike, *, engine: EngineName = "philox"
    ) -> Tensor:
        """float32 `x` rounded to bfloat16 or float16, up or down so as to keep its mean."""
        generators, source = self._generators(key), self._floats(key, "x", x, ("float32",))
        shape, element = tuple(source.shape), self._dtype(dtype, ("bfloat16", "float16"))
        check_beginning("x's shape", shape, generators)
        return self._run("round_stochastic", engine_number(engine), key, [source], shape, element)

    def _floats(self, key: Any, name: str, value: Any, allowed: tuple[str, ...]) -> Any:
        array = self._value(key, name, value, "real")
        if is_number(array):
            raise TypeError(f"{name} must be an array, not {brief(value)}")
        if self.dtype_names[array.dtype] not in allowed:
            raise TypeError(f"{name} must have dtype {' or '.join(allowed)}, not {array.dtype}")
        return array
