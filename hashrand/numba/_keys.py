"""Keys as tuples of six words, which compiled code keeps in registers."""

from __future__ import annotations

from typing import Any

import numpy as np
from numba.core import types
from numba.core.errors import TypingError
from numba.extending import overload, register_jitable

from .._core.checks import brief
from .._core.indices import index_of_name
from .._core.types import EngineName, IndexScalar, SeedLike
from .._generator import Generator, GeneratorArray
from .._keyed.functions import state_words
from ._native_calls import check_integer, check_key, child_of, engine_number

Key = tuple[np.uint32, ...] | np.ndarray[Any, Any]
_TOO_MANY = "child takes up to four indices: call it again for more"


def key(seed: SeedLike | Generator) -> Key:
    """The state of `Generator(seed)`, or a generator's own. In compiled code, `seed` is an integer.

    A key holds no engine: name it in each call.
    """
    words = state_words(seed)
    if words.ndim > 1:
        raise TypeError(f"seed must be one seed, not {brief(seed)}: use GeneratorArray.states")
    return tuple(words)


def child(
    key: Key,
    index: IndexScalar,
    second: IndexScalar | None = None,
    third: IndexScalar | None = None,
    fourth: IndexScalar | None = None,
    fifth: None = None,
    engine: EngineName = "philox",
) -> Key:
    """The key of `Generator.child`, by up to four indices. In `@njit` a name is a constant."""
    if fifth is not None:
        raise TypeError(_TOO_MANY)
    later = [each for each in (second, third, fourth) if each is not None]
    return tuple(state_words(generator_of(key, engine).child(index, *later)))


def generator_of(key: Any, engine: EngineName) -> Generator:
    words = np.array(key)
    if words.ndim != 1:
        raise ValueError(f"key must be one row of words, not of shape {words.shape}")
    rng: Generator = GeneratorArray.from_states(words, engine)[()]
    return rng


@register_jitable
def fields(key: Any) -> Any:
    """The key, the position, the sequence, and whether it is a sound state."""
    if len(key) != 6:
        return np.uint64(0), np.uint64(0), np.uint32(0), False
    return _joined(key[0], key[1]), _joined(key[2], key[3]), np.uint32(key[4]), key[5] == 0


@register_jitable
def _joined(low: Any, high: Any) -> Any:
    return np.uint64(np.uint32(low)) | np.uint64(np.uint32(high)) << np.uint64(32)


@register_jitable
def _started(key: Any, sequence: Any, mark: Any) -> Any:
    high, zero = np.uint32(key >> np.uint64(32)), np.uint32(0)
    return np.uint32(key), high, zero, zero, np.uint32(sequence), np.uint32(mark)


@overload(key)
def _compiled_key(seed: Any) -> Any:
    check_integer("seed", seed)

    def of_seed(seed: Any) -> Any:
        return _started(np.uint64(seed), 0, 0)

    return of_seed


def _is_missing(kind: Any) -> bool:
    return kind is None or isinstance(kind, (types.NoneType, types.Omitted))


def _step(index: Any, engine: int) -> Any:
    """A function of a key and an index of that type, which may be a name or missing."""
    if _is_missing(index):
        return register_jitable(lambda key, index: key)
    is_name = isinstance(index, types.StringLiteral)
    if not is_name and not isinstance(index, types.Integer):
        raise TypingError(f"index must be an integer or a constant name, not {index}")
    name = np.uint64(index_of_name(index.literal_value)) if is_name else None
    number = register_jitable((lambda index: name) if is_name else (lambda index: np.uint64(index)))

    def step(key: Any, index: Any) -> Any:
        own, _, sequence, _ = fields(key)
        found = child_of(own, sequence, engine, number(index))
        return _started(found[0], found[1], 0 if len(key) == 6 else 2)

    return register_jitable(step)


@overload(child, prefer_literal=True, strict=False)
def _compiled_child(
    key: Any,
    index: Any,
    second: Any = None,
    third: Any = None,
    fourth: Any = None,
    fifth: Any = None,
    engine: Any = "philox",
) -> Any:
    check_key(key)
    if not _is_missing(fifth):
        raise TypingError(_TOO_MANY)
    a, b, c, d = (_step(each, engine_number(engine)) for each in (index, second, third, fourth))
    return lambda key, index, second=None, third=None, fourth=None, fifth=None, engine="philox": d(
        c(b(a(key, index), second), third), fourth
    )
