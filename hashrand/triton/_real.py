"""The float32 arithmetic of cuda/hashrand/math, step for step.

Triton may fuse a product with the sum that takes it. The one inexact product that a sum takes is
kept apart by an addition in PTX.
"""

from __future__ import annotations

import triton
import triton.language as tl

from ._tables import CUBICS_ON_HOST, CUBICS_PTX, LOG_SERIES

_IS_INTERPRETED = tl.constexpr(triton.knobs.runtime.interpret)
_LN2 = tl.constexpr(0.6931471805599453)
_ROOT_HALF = tl.constexpr(0x3F3504F3)


@triton.jit
def as_bits(x: tl.tensor) -> tl.tensor:
    return x.to(tl.int32, bitcast=True)


@triton.jit
def from_bits(bits: tl.tensor) -> tl.tensor:
    return bits.to(tl.float32, bitcast=True)


@triton.jit
def fma(a: tl.tensor, b: tl.tensor, c: tl.tensor) -> tl.tensor:
    b, c = tl.cast(b, tl.float32), tl.cast(c, tl.float32)
    if _IS_INTERPRETED:
        # The interpreter's rounds twice. A float64 sum that is rounded to odd narrows correctly.
        product, addend = a.to(tl.float64) * b.to(tl.float64), c.to(tl.float64)
        total = product + addend
        part = total - product
        lost = (product - (total - part)) + (addend - part)
        bits = total.to(tl.int64, bitcast=True)
        toward_zero = bits - ((lost != 0) & ((lost < 0) != (total < 0))).to(tl.int64)
        result = (toward_zero | (lost != 0).to(tl.int64)).to(tl.float64, bitcast=True)
    else:
        result = tl.fma(a, b, c)
    return result.to(tl.float32)


@triton.jit
def polynomial(x: tl.tensor, terms: tl.constexpr) -> tl.tensor:
    count: tl.constexpr = len(terms.value)
    total = tl.full(x.shape, terms.value[count - 1], tl.float32)
    for k in tl.static_range(count - 2, -1, -1):
        total = fma(total, x, terms.value[k])
    return total


@triton.jit
def _log_parts(x: tl.tensor) -> tl.tensor:
    exponent = (as_bits(x) - _ROOT_HALF) >> 23
    return exponent.to(tl.float32), from_bits(as_bits(x) - (exponent << 23)) - 1


@triton.jit
def log_of_normal(x: tl.tensor) -> tl.tensor:
    exponent, f = _log_parts(x)
    return fma(exponent, _LN2, fma(f * f, polynomial(f, LOG_SERIES), f))


@triton.jit
def _joined(exponent: tl.tensor, f: tl.tensor) -> tl.tensor:
    remainder = f * f * polynomial(f, LOG_SERIES)
    if _IS_INTERPRETED:
        total = f + remainder
    else:
        add: tl.constexpr = "add.rn.f32 $0, $1, $2;"
        total = tl.inline_asm_elementwise(add, "=f,f,f", [f, remainder], tl.float32, True, 1)
    return fma(exponent, _LN2, total)


@triton.jit
def log(x: tl.tensor) -> tl.tensor:
    exponent, f = _log_parts(x)
    return _joined(exponent, f)


@triton.jit
def log_near_one(x: tl.tensor, x_minus_one: tl.tensor) -> tl.tensor:
    exponent, f = _log_parts(x)
    return _joined(exponent, tl.where(exponent == 0, x_minus_one, f))


@triton.jit
def normal_cubic(m: tl.tensor) -> tl.tensor:
    if _IS_INTERPRETED:
        address = tl.full((), CUBICS_ON_HOST, tl.int64)
    else:
        address = tl.inline_asm_elementwise(CUBICS_PTX, "=l", [], tl.int64, is_pure=True, pack=1)
    x = (m & ~(m >> 24)).to(tl.float32)  # with its first dropped bit clear, m rounds down
    row = address.to(tl.pointer_type(tl.float32)) + 4 * (as_bits(x) >> 19 & 255)
    t = x - from_bits(as_bits(x) | 0x7FFFF)
    return fma(
        fma(fma(tl.load(row + 3), t, tl.load(row + 2)), t, tl.load(row + 1)), t, tl.load(row)
    )
