"""The one path of every draw: check, allocate, take positions, launch."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from ._backends import Allocator, Device, cuda, open_queue, resolve
from ._backends.base import Queue
from ._backends.cpu import HOST
from ._checks import MAX_BYTES, Shape
from ._cursor import Cursor
from ._errors import fault_error
from ._parameters import Parameter
from ._request import Distribution, Request, make_request
from ._views import View, contiguous_view, host_view, writable_view
from ._walk import make_walk


class Drawing:
    """What the families of samplers need of a Generator."""

    _cursor: Cursor
    _device: Device
    _allocator: Allocator | None

    def _draw(
        self,
        distribution: Distribution,
        parameters: tuple[Parameter, ...],
        size: Any,
        dtype: Any,
        out: Any,
        stream: Any,
        check: bool = True,
    ) -> Any:
        target = None if out is None else writable_view("out", out)
        request = make_request(distribution, parameters, size, dtype, target)
        if size is None and out is None and request.prepared is not None:
            return self._fill(HOST, request, None, None, check).item()
        return self._serve(request, stream, out, target, check)

    def _serve(
        self,
        request: Request,
        stream: Any,
        out: Any = None,
        target: View | None = None,
        check: bool = True,
    ) -> Any:
        if out is None and request.prepared is not None:
            _, on_gpu, gpu = resolve(self._device)
            if on_gpu and stream is None and self._allocator is None:
                result = cuda.small_draw()(request, self._cursor, gpu)
                if result is not None:
                    return result
        inputs = () if request.prepared else [p for p in request.parameters if isinstance(p, View)]
        queue = open_queue(self._device, stream, target, inputs)
        try:
            return self._fill(queue, request, out, target, check)
        finally:
            queue.close()

    def _fill(
        self, queue: Queue, request: Request, out: Any, target: View | None, check: bool
    ) -> Any:
        shape, count, dtype = request.shape, request.count, request.dtype
        parameters = () if request.prepared else resident_parameters(queue, request, target, check)
        if target is None:
            out, address = allocate(queue, shape, count, dtype.numpy, self._allocator)
        else:
            address = target.address
        if not count:
            return out
        if request.prepared and (target is None or target.is_contiguous):
            with self._cursor.claim(count) as (stream, position):
                queue.fill(request, stream, position, address)
        else:
            target = target or contiguous_view(out, address, shape, dtype, queue.on_gpu)
            walk = make_walk(shape, target, parameters)
            with self._cursor.claim(count) as (stream, position):
                queue.fill_walk(request, stream, position, walk)
        return out


def allocate(
    queue: Queue, shape: Shape, count: int, dtype: np.dtype[Any], allocator: Allocator | None
) -> tuple[Any, int]:
    """A new array and its address."""
    if (count or prod(filter(None, shape))) * dtype.itemsize > MAX_BYTES:
        raise ValueError(f"size {shape} is too large: an array must be under 2**63 bytes")
    try:
        return queue.empty(shape, count, dtype, allocator)
    except MemoryError as error:
        raise MemoryError(f"no room for a result of size {shape}: {error}") from None


def resident_parameters(
    queue: Queue, request: Request, out: View | None, check: bool
) -> tuple[Parameter, ...]:
    """Checks array parameters where they are, and puts them where the queue can read them."""
    arrays = [p for p in request.parameters if isinstance(p, View)]
    parameters = tuple(
        queue.resident(apart_from(out, p, in_place=True)) if isinstance(p, View) else p
        for p in request.parameters
    )
    if check:
        on_gpu = any(array.on_gpu for array in arrays)
        checker, checked = (queue, parameters) if on_gpu else (HOST, request.parameters)
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
        if 0 not in shape:
            fault = checker.find_fault(request, shape, checked)
            if fault:
                raise fault_error(fault)
    return parameters


def apart_from(out: View | None, parameter: View, in_place: bool = False) -> View:
    """A view that writing `out` leaves whole. `in_place` lets an element overwrite its own."""
    if out is None or not out.overlaps(parameter):
        return parameter
    layouts = [(v.address, v.shape, v.strides, v.dtype.itemsize) for v in (out, parameter)]
    if in_place and layouts[0] == layouts[1]:
        return parameter
    if parameter.on_gpu:
        excuse = " without being the same view of that memory" if in_place else ""
        raise ValueError(f"out overlaps a parameter{excuse}")
    return host_view(parameter.to_numpy().copy())
