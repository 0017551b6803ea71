"""One value of a law, in Python and in compiled code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba.core import types
from numba.core.errors import TypingError
from numba.extending import overload, register_jitable

from .._core import laws
from .._core.checks import as_count
from .._keyed.base import KINDS, OUTLINES
from ._keys import fields, generator_of
from ._native_calls import check_integer, check_key, constant, engine_number, value_of

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compilable(function: _Function) -> _Function:
    """As `register_jitable`, but constants among the arguments stay constants."""
    overload(function, prefer_literal=True, strict=False)(lambda *args, **kwargs: function)
    return function


def value(law: str, key: Any, i: Any, dtype: Any, engine: Any, given: tuple[Any, ...]) -> Any:
    if law == "integers" and given[1] is None:
        given = (0, given[0], given[2])
    source = generator_of(key, engine).advance(as_count("i", i))._source
    return source.draw(laws.BY_NAME[law], None, dtype, None, None, True, *given)


@overload(value, prefer_literal=True, strict=False)
def _compiled_value(law: Any, key: Any, i: Any, dtype: Any, engine: Any, given: Any) -> Any:
    check_key(key)
    check_integer("i", i)
    name, number = constant("law", law), engine_number(engine)
    takes, samplers, _ = OUTLINES[name]
    allowed = [each for each in samplers if not each.endswith("float16")]  # Numba lacks those
    element = constant("dtype", dtype) or allowed[0]
    if element not in allowed:
        raise TypingError(f"dtype must be {' or '.join(allowed)}, not {element}")
    lacks_high = name == "integers" and isinstance(given[1], types.NoneType)
    for (parameter, kind), found in zip(takes, given, strict=True):
        is_real = kind == "real" and isinstance(found, types.Float)
        if not is_real and not (lacks_high and parameter == "high"):
            if kind == "real" and not isinstance(found, (types.Integer, types.Boolean)):
                raise TypingError(f"{parameter} must be a number, not {found}")
            check_integer(parameter, found)
    ordered = register_jitable((lambda g: (0, g[0], g[2])) if lacks_high else (lambda g: g))
    draw = value_of(str(samplers[element]), element, _limits(name, element))

    def compiled(law: Any, key: Any, i: Any, dtype: Any, engine: Any, given: Any) -> Any:
        own, start, sequence, is_sound = fields(key)
        position = start + np.uint64(i)
        is_valid = is_sound & (i >= 0) & (position >= start)
        return draw(own, sequence, number, position, is_valid, ordered(given))

    return compiled


def _limits(law: str, dtype: str) -> tuple[int, ...]:
    """What native/ops/law.cpp adds to the parameters of a law of integers."""
    if KINDS[dtype] == "f":
        return ()
    least, most = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return (int(least), int(most)) if law == "integers" else (int(most),)
