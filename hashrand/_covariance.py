"""Factors a covariance matrix on the device that holds it, with cuda/hashrand/math/cholesky.h."""

from __future__ import annotations

import struct
import warnings

import numpy as np

from ._backends.base import Queue
from ._backends.cpu import HOST
from ._dtypes import DType
from ._views import View, contiguous_view
from ._walk import MAX_AXES

MAX_SIZE = 4096  # the work grows with the cube, and cannot be interrupted
_PADDING = 16
_INDEFINITE = 1


def factor(cov: View, tolerance: float, check_valid: str, queue: Queue, dtype: DType) -> View:
    """The padded factor and its verdict, as one vector."""
    assert cov.element is not None
    maker, size = queue if cov.on_gpu else HOST, cov.shape[0]
    count = size * -(-size // _PADDING) * _PADDING + 1
    work, result = maker.scratch(8 * size * (size + 3) + 8), maker.scratch(count * dtype.itemsize)
    strides = cov.strides + (0,) * (MAX_AXES - 2)
    job = struct.pack(f"<QII{MAX_AXES}q", cov.address, cov.element.storage, False, *strides)
    job += struct.pack("<QdQQ", size, tolerance, work.address, result.address)
    maker.factor(job, size, dtype)
    if check_valid != "ignore":
        verdict = maker.download(result.address + (count - 1) * dtype.itemsize, dtype.itemsize)
        if np.frombuffer(verdict, dtype.numpy)[0] == _INDEFINITE:
            message = "cov is not symmetric and positive semidefinite"
            if check_valid == "raise":
                raise ValueError(message)
            warnings.warn(message, RuntimeWarning, stacklevel=4)
    return contiguous_view(result, result.address, (count,), dtype, maker.on_gpu)
