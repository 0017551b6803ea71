"""The tables that tools/make_tables.py wrote for the headers, as Triton's constants."""

from __future__ import annotations

import re

import numpy as np
import triton.language as tl

from .._core.paths import INCLUDE


def _floats(header: str, after: str) -> tuple[float, ...]:
    text = (INCLUDE / "hashrand" / "tables" / header).read_text()
    numbers = text.partition(after)[2].partition("};")[0]
    return tuple(map(float.fromhex, re.findall(r"(-?0x[\da-f.]+p[-+]\d+)f", numbers)))


LOG_SERIES = tl.constexpr(_floats("polynomials.h", "F32 log_series"))
NORMAL_TAIL_GAP = tl.constexpr(_floats("polynomials.h", "F32 normal_tail_gap"))

_CUBICS = np.array(_floats("normal_cubics.h", "table[size]"), np.float32)
CUBICS_ON_HOST = tl.constexpr(_CUBICS.ctypes.data)
# Triton has no constant arrays, so PTX declares this one and gives its address.
CUBICS_PTX = tl.constexpr(
    f"{{ .global .align 16 .b32 hashrand_cubics[{_CUBICS.size}] = "
    f"{{{', '.join(map(str, _CUBICS.view(np.uint32).tolist()))}}}; mov.u64 $0, hashrand_cubics; }}"
)
