"""Calls of native/cpu/values.h from compiled code. They go by name, so a cached one stays good."""

from __future__ import annotations

import re
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.extending import intrinsic

from .. import _native
from .._core.origin import ENGINES
from .._ops.states import WORDS

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_PARAMETER = ir.LiteralStructType([_I64, _I32])  # of cuda/hashrand/parameter.h
_REAL, _NON_NEGATIVE = 0, 1  # its kinds; the next is negative
_INFINITY = _I64(0x7FF << 52)


def _symbol(name: str) -> str:
    return "hashrand_1_" + re.sub(r"\W", "_", name)


_SAMPLERS = [name for name, has_rows in _native.SAMPLERS if not has_rows]
for _name in ("child", "bare_normal", *_SAMPLERS):
    binding.add_symbol(_symbol(_name), _native.value_function(_name))


def _call(builder: Any, name: str, result: Any, arguments: list[Any]) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, _symbol(name))
    function.attributes.add("nounwind")
    return builder.call(function, arguments)


def constant(name: str, kind: Any) -> Any:
    """The value of an argument whose type says it."""
    if isinstance(kind, types.Omitted):
        return kind.value
    if isinstance(kind, types.Literal):
        return kind.literal_value
    if isinstance(kind, types.NoneType):
        return None
    if isinstance(kind, (types.NumberClass, types.DType)):
        return str(kind.dtype)
    if isinstance(kind, types.Type):
        raise TypingError(f"{name} must be a constant, not a {kind}")
    return kind


def engine_number(kind: Any) -> int:
    name = constant("engine", kind)
    if name not in ENGINES:
        raise TypingError(f"engine must be one of {', '.join(ENGINES)}, not {name!r}")
    return ENGINES.index(name)


def check_key(kind: Any) -> None:
    is_row = isinstance(kind, types.Array) and kind.ndim == 1
    is_tuple = isinstance(kind, types.UniTuple) and len(kind) == WORDS
    if not (is_row or is_tuple) or kind.dtype not in (types.int32, types.uint32):
        raise TypingError(f"key must be {WORDS} int32 or uint32 words in one row, not {kind}")


def check_integer(name: str, kind: Any) -> None:
    if not isinstance(kind, (types.Integer, types.Boolean)):
        raise TypingError(f"{name} must be an integer, not {kind}")


@intrinsic
def child_of(typing: Any, key: Any, sequence: Any, engine: Any, index: Any) -> Any:
    """The child's key and sequence."""
    pair = types.UniTuple(types.uint64, 2)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        found = _call(builder, "child", ir.LiteralStructType([_I64, _I64]), list(arguments))
        return context.make_tuple(builder, pair, [builder.extract_value(found, i) for i in (0, 1)])

    return pair(types.uint64, types.uint32, types.int32, types.uint64), generate


def _parameter(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.Float):
        bits = builder.bitcast(context.cast(builder, value, kind, types.float64), _I64)
        return cgutils.make_anonymous_struct(builder, [bits, _I32(_REAL)])
    is_signed = getattr(kind, "signed", False)
    bits = context.cast(builder, value, kind, types.int64 if is_signed else types.uint64)
    tag = _I32(_NON_NEGATIVE)
    if is_signed:
        tag = builder.add(tag, builder.zext(builder.icmp_signed("<", bits, _I64(0)), _I32))
    return cgutils.make_anonymous_struct(builder, [bits, tag])


def _as_type(builder: Any, bits: Any, kind: Any) -> Any:
    width = 32 if kind == ir.FloatType() else getattr(kind, "width", 64)
    return builder.bitcast(builder.trunc(bits, ir.IntType(width)), kind)


def _any_value(
    context: Any, builder: Any, sampler: str, kind: Any, start: list[Any], given: list[Any]
) -> Any:
    """`given` has each parameter and its type."""
    stored = cgutils.alloca_once(builder, _PARAMETER, _native.MAX_PARAMETERS)
    for i, pair in enumerate(given[: _native.MAX_PARAMETERS]):
        builder.store(_parameter(context, builder, *pair), builder.gep(stored, [_I32(i)]))
    return _as_type(builder, _call(builder, sampler, _I64, [*start, stored]), kind)


def _normal_value(
    context: Any, builder: Any, sampler: str, kind: Any, start: list[Any], given: list[Any]
) -> Any:
    """Ordinary parameters are applied here, where the compiler may know them."""
    bare = _call(builder, "bare_normal", ir.LiteralStructType([kind, kind]), start)
    reals = [context.cast(builder, x, types.unliteral(own), types.float64) for x, own in given]
    reals += [builder.extract_value(bare, i) for i in (0, 1)]
    # Only integers and vectors are beyond the reach of `fastmath`, which would change the value.
    loc, scale, standard, exists = (builder.bitcast(real, _I64) for real in reals)
    lane = ir.VectorType(kind, 1)
    signature = ir.FunctionType(lane, [lane] * 3)
    fma = cgutils.get_or_insert_function(builder.module, signature, "llvm.fma.v1f64")
    scaled = builder.call(fma, [builder.bitcast(word, lane) for word in (standard, scale, loc)])
    found = cgutils.alloca_once_value(builder, builder.bitcast(scaled, kind))
    is_unusual = cgutils.is_scalar_zero(builder, exists)
    for word in (builder.and_(loc, _I64(2**63 - 1)), scale):
        is_unusual = builder.or_(is_unusual, builder.icmp_unsigned(">=", word, _INFINITY))
    with builder.if_then(is_unusual, likely=False):
        builder.store(_any_value(context, builder, sampler, kind, start, given), found)
    return builder.load(found)


def value_of(sampler: str, dtype: str, last: tuple[int, ...]) -> Any:
    """A function of (key, sequence, engine, position, is_valid, given). `last` follow those."""
    result = types.boolean if dtype == "bool" else getattr(types, dtype)
    draw = _normal_value if sampler == "Normal<double>" else _any_value

    @intrinsic
    def value(
        typing: Any, key: Any, sequence: Any, engine: Any, position: Any, is_valid: Any, given: Any
    ) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            *start, is_valid, values = arguments
            pairs = list(zip(cgutils.unpack_tuple(builder, values, len(given)), given, strict=True))
            pairs += [(_I64(n), types.int64 if n < 0 else types.uint64) for n in last]
            kind = context.get_value_type(result)
            found = draw(context, builder, sampler, kind, start, pairs)
            return builder.select(is_valid, found, _as_type(builder, _I64(-1), kind))

        start = (types.uint64, types.uint32, types.int32, types.uint64)
        return result(*start, types.boolean, given), generate

    return value
