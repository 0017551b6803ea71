"""The path of a draw of rows, whose last axis holds values that depend on each other."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from ._backends import open_queue
from ._backends.base import Queue
from ._backends.cpu import HOST
from ._checks import Shape, as_shape
from ._draw import Drawing, allocate, apart_from
from ._dtypes import DType
from ._errors import fault_error
from ._parameters import Parameter
from ._request import Distribution, Request, broadcast
from ._views import View, c_strides, contiguous_view, writable_view
from ._walk import MAX_PARAMETERS, NO_ADDRESS, Gather, make_walk

# Works out a parameter from an array, on the queue if the array is on a GPU.
Derive = Callable[[Queue, DType], View]


class RowDrawing(Drawing):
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
    ) -> Any:
        """An array parameter's last axis runs along the row, and its others broadcast to `size`.

        `derived` is an array and the way to make one more parameter from it.
        """
        target = None if out is None else writable_view("out", out)
        element = distribution.result_type(dtype, target)
        sampler, parameters = distribution.bind(element, parameters)
        arrays = [p for p in parameters if isinstance(p, View)]
        shape = (*batch_shape(arrays, length, size, target), length)
        request = Request(sampler, element, parameters, None, shape, prod(shape))
        parameters = tuple(apart_from(target, p) if isinstance(p, View) else p for p in parameters)
        inputs = [*arrays, derived[0]] if derived else arrays
        queue = open_queue(self._device, stream, target, inputs)
        try:
            if derived:
                parameters += (derived[1](queue, element),)
            resident = [queue.resident(p) if isinstance(p, View) else p for p in parameters]
            if check:
                on_gpu = any(isinstance(p, View) and p.on_gpu for p in parameters)
                check_rows(queue if on_gpu else HOST, request, resident if on_gpu else parameters)
            if target is None:
                out, address = allocate(queue, shape, request.count, element.numpy, self._allocator)
                target = contiguous_view(out, address, shape, element, queue.on_gpu)
            if request.count:
                rows = pack_rows(shape, target, resident, bool(check))
                with self._cursor.claim(request.count) as (source, position):
                    queue.fill_rows(request, source.engine, source.address(position) + rows)
            return out
        finally:
            queue.close()


def batch_shape(arrays: list[View], length: int, size: Any, out: View | None) -> Shape:
    wanted = None if size is None else as_shape("size", size)
    if out is not None:
        if out.shape[-1:] != (length,):
            raise ValueError(f"out has shape {out.shape}, but its last axis must be {length} long")
        if wanted not in (None, out.shape[:-1]):
            raise ValueError(f"size {wanted} does not match the rows of out, {out.shape[:-1]}")
        if not out.on_gpu and not out.is_aligned(out.dtype.itemsize):
            raise ValueError("out is not aligned to the size of its elements")
        wanted = out.shape[:-1]
    return broadcast([array.shape[:-1] for array in arrays], wanted, out)


def check_rows(queue: Queue, request: Request, parameters: Sequence[Parameter]) -> None:
    batch = broadcast([p.shape[:-1] for p in parameters if isinstance(p, View)], None, None)
    if 0 not in batch:
        rows = NO_ADDRESS + pack_rows((*batch, request.shape[-1]), None, parameters)
        if fault := queue.find_row_fault(request, prod(batch), rows):
            raise fault_error(fault)


def pack_rows(
    shape: Shape,
    out: View | None,
    parameters: Sequence[Parameter],
    is_checked: bool = False,
    row_strides: Shape | None = None,
    gather: Gather | None = None,
) -> bytes:
    """All of a `RowWalk` of cuda/hashrand/row.h but its leading address.

    Rows take consecutive positions, unless `row_strides` and `gather` say where each starts.
    """

    def first_column(view: View) -> View:
        return replace(view, shape=view.shape[:-1], strides=view.strides[:-1])

    batch, length = shape[:-1], shape[-1]
    firsts = [first_column(p) if isinstance(p, View) else p for p in parameters]
    steps = [view.strides[-1] if isinstance(view, View) else 0 for view in (out, *parameters)]
    steps += [0] * (MAX_PARAMETERS - len(parameters))
    gather = gather and gather._replace(indices=first_column(gather.indices))
    row_strides = c_strides(batch, length) if row_strides is None else row_strides
    walk = make_walk(batch, out and first_column(out), firsts, row_strides, gather)
    return walk.packed + struct.pack(f"<QQ{len(steps)}q", length, is_checked, *steps)
