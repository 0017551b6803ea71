"""The samplers of cuda/hashrand/samplers that Triton has. docs/stream.md defines them."""

from __future__ import annotations

import triton
import triton.language as tl

from ._real import (
    as_bits,
    fma,
    from_bits,
    log,
    log_near_one,
    log_of_normal,
    normal_cubic,
    polynomial,
)
from ._tables import NORMAL_TAIL_GAP

_FIRST_PRIVATE = tl.constexpr(2**31)
_RARE = tl.constexpr(2**15)  # a distance below it is extended
_SIGN = tl.constexpr(-(2**31))


@triton.jit
def _word(key_pointer: tl.tensor, i: tl.constexpr) -> tl.tensor:
    tl.static_assert(
        key_pointer.dtype.element_ty.is_int32() or key_pointer.dtype.element_ty.is_uint32(),
        "key must have dtype int32 or uint32",
    )
    return tl.load(key_pointer + i).to(tl.uint32, bitcast=True)


@triton.jit
def _joined(low: tl.tensor, high: tl.tensor) -> tl.tensor:
    return low.to(tl.uint64) | high.to(tl.uint64) << 32


@triton.jit
def _block(key_pointer: tl.tensor, n: tl.tensor, domain: tl.constexpr) -> tl.tensor:
    key, low = _joined(_word(key_pointer, 0), _word(key_pointer, 1)), n.to(tl.uint32)
    sequence, own_domain = (
        tl.zeros_like(low) + _word(key_pointer, 4),
        tl.full(n.shape, domain, tl.uint32),
    )
    return tl.philox(key, low, (n >> 32).to(tl.uint32), sequence, own_domain, 10)


@triton.jit
def _words_at(key_pointer: tl.tensor, offsets: tl.tensor) -> tl.tensor:
    """Each offset's 32-bit word and position, and whether it has them."""
    tl.static_assert(offsets.dtype.is_int(), "offsets must be integers")
    start = _joined(_word(key_pointer, 2), _word(key_pointer, 3))
    positions = start + offsets.to(tl.uint64)
    a, b, c, d = _block(key_pointer, positions >> 2, 0)
    is_odd = positions & 1 != 0
    words = tl.where(positions & 2 != 0, tl.where(is_odd, d, c), tl.where(is_odd, b, a))
    return words, positions, (offsets >= 0) & (positions >= start) & (_word(key_pointer, 5) == 0)


@triton.jit
def _distances(words: tl.tensor) -> tl.tensor:
    return (words & 0x7FFFFFFF).to(tl.int32)


@triton.jit
def _has_rare(distances: tl.tensor) -> tl.tensor:
    return tl.min(tl.reshape(distances, (distances.numel,), can_reorder=True), 0) < _RARE


@triton.jit
def _extended(key_pointer: tl.tensor, positions: tl.tensor, distances: tl.tensor) -> tl.tensor:
    low, high, _, _ = _block(key_pointer, positions, _FIRST_PRIVATE)
    return fma((_joined(low, high) | 1).to(tl.float32), 2.0**-64, distances.to(tl.float32))


@triton.jit
def bits(key_pointer: tl.tensor, offsets: tl.tensor) -> tl.tensor:
    """The uint32 words of `Generator.bits`."""
    words, _, is_valid = _words_at(key_pointer, offsets)
    return tl.where(is_valid, words, 0xFFFFFFFF).to(tl.uint32)


@triton.jit
def random(key_pointer: tl.tensor, offsets: tl.tensor) -> tl.tensor:
    """The float32 values of `Generator.random`, in [0, 1)."""
    words, _, is_valid = _words_at(key_pointer, offsets)
    return tl.where(is_valid, (words >> 8).to(tl.float32) * 2.0**-24, float("nan"))


@triton.jit
def normal(key_pointer: tl.tensor, offsets: tl.tensor) -> tl.tensor:
    """The float32 values of `Generator.standard_normal`."""
    words, positions, is_valid = _words_at(key_pointer, offsets)
    areas = _distances(words)
    z = normal_cubic(areas)
    if _has_rare(areas):
        radius = tl.sqrt_rn(-2 * log_of_normal(_extended(key_pointer, positions, areas) * 2.0**-31))
        reciprocal = tl.div_rn(tl.full(radius.shape, 1, tl.float32), radius)
        z = tl.where(areas < _RARE, radius - polynomial(reciprocal - 0.15625, NORMAL_TAIL_GAP), z)
    signed = from_bits(as_bits(z) ^ (words.to(tl.int32, bitcast=True) & _SIGN))
    return tl.where(is_valid, signed + 0.0, float("nan"))


@triton.jit
def gumbel(key_pointer: tl.tensor, offsets: tl.tensor) -> tl.tensor:
    """The float32 values of `Generator.gumbel`, which are the noise of `categorical`."""
    words, positions, is_valid = _words_at(key_pointer, offsets)
    distances = _distances(words)
    area = fma(distances.to(tl.float32), 2.0**-32, 2.0**-33)
    if _has_rare(distances):
        area = tl.where(
            distances < _RARE, _extended(key_pointer, positions, distances) * 2.0**-32, area
        )
    is_upper = words >> 31 != 0
    below, above = tl.where(is_upper, 1 - area, area), tl.where(is_upper, area, 1 - area)
    return tl.where(is_valid, 0.0 - log(0.0 - log_near_one(above, 0.0 - below)), float("nan"))
