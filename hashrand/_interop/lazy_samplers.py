"""`rng.lazy`: the Generator's sampling methods, stopped short of computing."""

from __future__ import annotations

from dataclasses import replace
from math import prod
from typing import Any

from .._backends import CUDA, Device, open_queue
from .._backends.cpu import HOST
from .._cursor import Cursor
from .._draw import resident_parameters
from .._parameters import Parameter
from .._request import ROW_SAMPLERS, SAMPLERS, Distribution, Request, make_request
from .._rows import Derive, batch_shape, check_rows
from .._samplers import Samplers
from .._samplers.rows import RowSamplers
from .._views import View
from .lazy import LazyArray
from .recipe import Recipe, as_parameters, plain

_NAMES = {sampler: name for name, sampler in (SAMPLERS | ROW_SAMPLERS).items()}


class LazySamplers(Samplers, RowSamplers):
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
        _refuse(out, stream)
        request = make_request(distribution, parameters, size, dtype, None)
        held = tuple(plain(parameter, len(request.shape)) for parameter in request.parameters)
        if not request.prepared:
            resident_parameters(HOST, replace(request, parameters=as_parameters(held)), None, check)
        return self._take(request, held)

    def _draw_rows(
        self,
        distribution: Distribution,
        parameters: tuple[Parameter, ...],
        length: int,
        size: Any,
        dtype: Any,
        out: Any,
        stream: Any,
        check: bool,
        derived: tuple[View, Derive] | None = None,
    ) -> LazyArray:
        _refuse(out, stream)
        element = distribution.result_type(dtype, None)
        sampler, parameters = distribution.bind(element, parameters)
        arrays = [p for p in parameters if isinstance(p, View)]
        shape = (*batch_shape(arrays, length, size, None), length)
        held = tuple(plain(p, len(shape), has_rows=True) for p in parameters)
        if derived:
            source, derive = derived
            queue = open_queue(CUDA, None, source, ()) if source.on_gpu else HOST
            try:
                held += (plain(derive(queue, element), len(shape), has_rows=True),)
            finally:
                queue.close()
        request = Request(sampler, element, as_parameters(held), None, shape, prod(shape))
        if check:
            check_rows(HOST, request, request.parameters)
        return self._take(request, held)

    def _take(self, request: Request, held: tuple[Any, ...]) -> LazyArray:
        _ = request.dtype.numpy  # bfloat16 may lack its package
        name, address = _NAMES[request.sampler], self._cursor.take(request.count)
        return LazyArray(Recipe(*address, name, held, request.dtype, request.shape, self._device))

    def bytes(self, length: int) -> Any:
        raise TypeError("bytes has no lazy form: use lazy.bits")


def _refuse(out: Any, stream: Any) -> None:
    if out is not None or stream is not None:
        raise TypeError("a lazy draw takes no out or stream: give them to the result's read()")
