"""Raw words, bytes and bounded integers."""

from __future__ import annotations

import builtins
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._backends.cpu import HOST
from .._checks import MAX_BYTES, ShapeLike, as_count, as_shape
from .._draw import Drawing
from .._dtypes import BOOL, INT32, INT64, INTEGERS, UINT32, UINT64, DType
from .._parameters import Parameter, integer
from .._request import SAMPLERS, Distribution, Sampler, make_request
from .._views import View

_NARROW_SPAN = 2**24


class _Bits(Distribution):
    def bind(
        self, dtype: DType, parameters: tuple[Parameter, ...]
    ) -> tuple[Sampler, tuple[Parameter, ...]]:
        return SAMPLERS["Bits32" if dtype.itemsize == 4 else "Bits64"], ()


class _Integers(Distribution):
    def bind(
        self, dtype: DType, parameters: tuple[Parameter, ...]
    ) -> tuple[Sampler, tuple[Parameter, ...]]:
        low, high, endpoint = parameters
        assert isinstance(endpoint, int)
        if high == 2**64 and not endpoint:
            high, endpoint = 2**64 - 1, 1
        if 2**64 in (low, high):
            raise ValueError(f"{'low' if low == 2**64 else 'high'} is out of bounds for the dtype")
        if isinstance(low, View) or isinstance(high, View):
            name = "Integers"
        else:
            name = "NarrowIntegers" if high - low + endpoint <= _NARROW_SPAN else "WideIntegers"
        return SAMPLERS[name], (low, high, endpoint, *dtype.limits)


BITS = _Bits("Bits32", (UINT32, UINT64, INT32, INT64))
BOUNDED = _Integers("Integers", (*INTEGERS, BOOL))


class IntegerSamplers(Drawing):
    def bits(
        self,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        out: Any = None,
        stream: Any = None,
    ) -> Any:
        """The engine's raw words: uint32 (the default) or uint64, or either read as signed."""
        return self._draw(BITS, (), size, dtype, out, stream)

    def bytes(self, length: int) -> builtins.bytes:
        """`length` random bytes, computed on the host. Takes one position for every four."""
        length = as_count("length", length)
        if length > MAX_BYTES:
            raise ValueError("length is too large: it must be under 2**63")
        words = self._fill(
            HOST, make_request(BITS, (), -(-length // 4), None, None), None, None, True
        )
        result: builtins.bytes = words.view(np.uint8)[:length].tobytes()
        return result

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: ShapeLike | None = None,
        dtype: DTypeLike | None = None,
        endpoint: bool = False,
        out: Any = None,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """Exactly uniform integers in [low, high), or in [low, high] with `endpoint`.

        With no `high`, the range is [0, low). The dtype is any integer type (int64 by default) or
        bool, and does not change the values.
        """
        if high is None:
            low, high = 0, low
        bounds = integer("low", low), integer("high", high)
        if bounds[0] == bounds[1] and size is not None and 0 in as_shape("size", size):
            endpoint = True  # nothing may be drawn from an empty range
        parameters = (*bounds, int(bool(endpoint)))
        return self._draw(BOUNDED, parameters, size, dtype, out, stream, check)
