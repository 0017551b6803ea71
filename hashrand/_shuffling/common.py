"""What the shuffling methods share."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from math import prod
from typing import Any

import numpy as np

from .._backends import Allocator
from .._backends.base import Queue
from .._backends.cpu import HostQueue
from .._backends.cpu_mover import HostMover
from .._checks import Shape, as_int
from .._draw import allocate
from .._views import View, c_strides, find_view, host_view
from .mover import Mover

AxisError = getattr(np, "exceptions", np).AxisError


@cache
def _gpu_mover() -> Any:
    from .._backends.cuda.mover import StreamMover

    return StreamMover


def mover_for(queue: Queue) -> Mover:
    return HostMover(queue) if isinstance(queue, HostQueue) else _gpu_mover()(queue)


def as_axis(axis: Any, dimensions: int) -> int:
    axis = as_int("axis", axis)
    if not -dimensions <= axis < dimensions:
        raise AxisError(axis, dimensions)
    return int(axis % dimensions)


def array_view(name: str, array: Any) -> View:
    return find_view(name, array) or host_view(np.asarray(array))


def new_array(
    queue: Queue, shape: Shape, dtype: np.dtype[Any], allocator: Allocator | None
) -> tuple[Any, View]:
    array, address = allocate(queue, shape, prod(shape), dtype, allocator)
    return array, View(
        array, address, shape, c_strides(shape, dtype.itemsize), dtype, None, queue.on_gpu
    )


def relaid(view: View, shape: Shape, strides: Shape | None = None) -> View:
    """Contiguous memory under another shape, in C order unless strides are given."""
    strides = strides or c_strides(shape, view.dtype.itemsize)
    if isinstance(view.owner, np.ndarray):
        flat = np.asarray(view.owner).reshape(-1)
        is_c_order = strides == c_strides(shape, view.dtype.itemsize)
        return host_view(
            flat.reshape(shape) if is_c_order else np.ndarray(shape, view.dtype, flat, 0, strides)
        )
    return replace(view, shape=shape, strides=strides)
