"""`rng.lazy`: the Generator's sampling methods, stopped short of computing."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from .._backends import Device
from .._backends.cpu import HOST
from .._cursor import Cursor
from .._draw import resident_parameters
from .._parameters import Parameter
from .._request import SAMPLERS, Distribution, make_request
from .._samplers import Samplers
from .._views import host_view
from .lazy import LazyArray
from .recipe import Recipe, plain

_NAMES = {sampler: name for name, sampler in SAMPLERS.items()}


class LazySamplers(Samplers):
    """Each sampler checks its arguments, takes its positions and returns a LazyArray."""

    def __init__(self, cursor: Cursor, device: Device) -> None:
        self._cursor, self._device = cursor, device

    def _draw(
        self,
        distribution: Distribution,
        parameters: tuple[Parameter, ...],
        size: Any,
        dtype: Any,
        out: Any,
        stream: Any,
        check: bool = True,
    ) -> LazyArray:
        if out is not None or stream is not None:
            raise TypeError("a lazy draw takes no out or stream: give them to the result's read()")
        request = make_request(distribution, parameters, size, dtype, None)
        held = tuple(plain(parameter, len(request.shape)) for parameter in request.parameters)
        if not request.prepared:
            views = tuple(host_view(p) if isinstance(p, np.ndarray) else p for p in held)
            resident_parameters(HOST, replace(request, parameters=views), None, check)
        _ = request.dtype.numpy  # bfloat16 may lack its package
        name, address = _NAMES[request.sampler], self._cursor.take(request.count)
        return LazyArray(Recipe(*address, name, held, request.dtype, request.shape, self._device))

    def bytes(self, length: int) -> Any:
        raise TypeError("bytes has no lazy form: use lazy.bits")
