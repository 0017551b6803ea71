"""Small new arrays on the default stream, where Python's overhead is most of the time.

It does what a StreamQueue would, with everything that two such calls share worked out once.
"""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from ... import _frameworks, _native
from ..._cursor import Cursor
from ..._request import Request
from ..._views import LEGACY_STREAM
from . import context as contexts
from . import kernels
from .array import DeviceArray, array_fields
from .driver import check
from .pycuda_context import share_context
from .queue import SMALL_FILL, block_launch, pack_fill

_MAX_PLANS = 256


class _Plan(NamedTuple):
    context: contexts.Context
    functions: dict[int, int]  # by engine
    fields: dict[str, Any]
    nbytes: int
    blocks: int
    threads: int
    rounds: int


_plans: dict[tuple[Any, ...], _Plan] = {}
os.register_at_fork(after_in_child=_plans.clear)


def draw(request: Request, cursor: Cursor, gpu: int | None) -> DeviceArray | None:
    """None, with nothing done, if the call must take the general path."""
    sampler, count = request.sampler, request.count
    if not (sampler.values_per_block and 0 < count <= SMALL_FILL):
        return None
    key = (_native.context_id(), gpu, sampler.number, request.dtype, request.shape)
    plan = _plans.get(key) or _make_plan(key, request, gpu)
    if plan is None or _native.is_capturing(LEGACY_STREAM) or _frameworks.is_capturing():
        return None
    context, functions, fields, nbytes, blocks, threads, rounds = plan
    share_context(context)
    block = context.pool.allocate(nbytes, LEGACY_STREAM)
    array = DeviceArray.__new__(DeviceArray)
    array.__dict__ = fields.copy()
    array._block_of_pool = block
    stream, position = cursor.take(count)
    function = functions.get(stream.engine.number)
    if function is None:
        kernel = kernels.fill_blocks(stream.engine, sampler, request.dtype, 0)
        try:
            function = functions[stream.engine.number] = context.function(kernel)
        except Exception:
            cursor.give_back(stream, position, count)
            raise
    assert request.prepared is not None
    argument = stream.address(position) + pack_fill(block.address, count, rounds) + request.prepared
    status = _native.launch(function, blocks, threads, 0, LEGACY_STREAM, argument)
    if status:
        check(status)
    return array


def _make_plan(key: tuple[Any, ...], request: Request, gpu: int | None) -> _Plan | None:
    context = contexts.current()
    if context is None or gpu not in (None, context.gpu):
        return None
    if len(_plans) >= _MAX_PLANS:
        _plans.clear()
    fields = array_fields(request.shape, request.count, request.dtype.numpy)
    plan = _plans[key] = _Plan(context, {}, fields, fields["nbytes"], *block_launch(request))
    return plan
