"""The element types that samplers read and write."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ._checks import brief


@dataclass(eq=False)
class DType:
    name: str
    storage: int  # its place in `Storage` of cuda/hashrand/walk.h
    kind: str  # as NumPy's: b, i, u or f
    itemsize: int
    cpp: str  # integers of one width share kernels

    @cached_property
    def numpy(self) -> np.dtype[Any]:
        if self.name != "bfloat16":
            return np.dtype(self.name)
        try:
            import ml_dtypes
        except ImportError:
            raise TypeError("dtype bfloat16 needs a package: pip install ml_dtypes") from None
        bfloat16: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
        return bfloat16

    @cached_property
    def limits(self) -> tuple[int, int]:
        """The least and the greatest value of an integer type."""
        bits = 1 if self.kind == "b" else 8 * self.itemsize
        least = -(1 << bits - 1) if self.kind == "i" else 0
        return least, least + (1 << bits) - 1


BOOL = DType("bool", 0, "b", 1, "bool")
INT8 = DType("int8", 1, "i", 1, "hashrand::u8")
UINT8 = DType("uint8", 2, "u", 1, "hashrand::u8")
INT16 = DType("int16", 3, "i", 2, "hashrand::u16")
UINT16 = DType("uint16", 4, "u", 2, "hashrand::u16")
INT32 = DType("int32", 5, "i", 4, "hashrand::u32")
UINT32 = DType("uint32", 6, "u", 4, "hashrand::u32")
INT64 = DType("int64", 7, "i", 8, "hashrand::u64")
UINT64 = DType("uint64", 8, "u", 8, "hashrand::u64")
FLOAT16 = DType("float16", 9, "f", 2, "hashrand::Half")
BFLOAT16 = DType("bfloat16", 10, "f", 2, "hashrand::BFloat16")
FLOAT32 = DType("float32", 11, "f", 4, "float")
FLOAT64 = DType("float64", 12, "f", 8, "double")

# The first of each group is its default.
INTEGERS = (INT64, INT32, INT16, INT8, UINT64, UINT32, UINT16, UINT8)
FLOATS = (FLOAT64, FLOAT32, FLOAT16, BFLOAT16)

_BY_NAME = {dtype.name: dtype for dtype in (BOOL, *INTEGERS, *FLOATS)}
_SPELLINGS: dict[object, DType] = {
    spelling: dtype
    for name, dtype in _BY_NAME.items()
    for spelling in ((name,) if dtype is BFLOAT16 else (name, dtype.numpy, dtype.numpy.type))
}


def from_numpy(dtype: np.dtype[Any]) -> DType | None:
    return _SPELLINGS.get(dtype) or (_BY_NAME.get(dtype.name) if dtype.isnative else None)


def as_dtype(spelling: Any) -> DType:
    try:
        return _SPELLINGS[spelling]
    except (KeyError, TypeError):
        pass
    if type(spelling).__module__ == "torch":
        found = _BY_NAME.get(str(spelling).removeprefix("torch."))
    else:
        try:
            spelling = np.dtype(spelling)
        except (TypeError, ValueError, SyntaxError):
            raise TypeError(f"dtype must name a data type, not {brief(spelling)}") from None
        found = from_numpy(spelling)
    if found is None:
        raise TypeError(f"dtype {spelling} is not supported")
    return found
