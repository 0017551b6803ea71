"""Makes the states of an array of generators: from seeds, as children, or as a copy."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import _native
from .._core.checks import Shape, as_unsigned
from .._core.dtypes import INT32, UINT32, DType
from .._core.indices import integers
from .._core.origin import CHILD_DOMAIN, END, Origin
from .._native import MAX_PARAMETERS, View, host_view, open_queue
from .._runtime.placement import Placement
from .._runtime.transfer import to_numpy
from .states import WORDS, Ledger, States, counts_on_host, positions_in


def seeded(
    origin: Origin, placement: Placement, seeds: View | int, sequence: Any, position: Any
) -> States:
    """`origin` has the engine, and the sequence that a lone seed gave."""
    sequences, positions = integers("sequence", sequence), integers("position", position)
    if isinstance(sequences, View):
        as_unsigned("sequence", counts_on_host("sequence", sequences).max(initial=0), 32)
    else:
        as_unsigned("sequence", sequences, 32)
    shape = _joint_shape("seeds, sequence and position", (seeds, sequences, positions))
    states = _made(origin, placement, shape, None, False, (seeds, sequences))
    counts = counts_on_host("position", positions) if isinstance(positions, View) else positions
    states.advance("position", counts, None, True)
    return states


def children(origin: Origin, placement: Placement, indices: tuple[Any, ...]) -> States:
    numbers = _as_indices(indices)
    while len(numbers) > 1 and isinstance(numbers[0], int):
        origin, numbers = origin.derive(CHILD_DOMAIN, numbers[0]), numbers[1:]
    return _descend(None, origin, placement, numbers)


def children_of_each(parents: States, indices: tuple[Any, ...]) -> States:
    return _descend(parents, Origin(parents.engine, 0, 0), parents.placement, _as_indices(indices))


def placed(words: np.ndarray[Any, Any], engine: int, placement: Placement) -> States:
    """A copy of states that are on the host."""
    dtype = _dtype_for(placement)
    with open_queue(placement, None, None, (), words.shape, dtype) as queue:
        if not queue.on_gpu:
            to_numpy(queue.target)[...] = words.view(dtype.numpy)
        elif words.size:
            queue.move(queue.target, queue.resident(host_view(words)), None, 0)
        array = queue.result
    highest = END if words[..., 5].any() else int(positions_in(words).max(initial=0))
    return States(array, engine, placement, Ledger(highest))


def _dtype_for(placement: Placement) -> DType:
    return INT32 if placement.like == "torch" else UINT32  # PyTorch does little with uint32


def _as_indices(indices: tuple[Any, ...]) -> list[int | View]:
    numbers = [integers("index", index, takes_names=True) for index in indices]
    return [n if isinstance(n, View) else as_unsigned("index", n, 64) for n in numbers]


def _descend(
    parents: States | None, origin: Origin, placement: Placement, numbers: list[int | View]
) -> States:
    view = parents.view() if parents else None
    now, later = tuple(numbers[:MAX_PARAMETERS]), numbers[MAX_PARAMETERS:]
    shape = _joint_shape("the generators and indices" if view else "indices", now, view)
    states = _made(origin, placement, shape, view, True, now)
    return _descend(states, origin, placement, later) if later else states


def _made(
    origin: Origin,
    placement: Placement,
    shape: Shape,
    parents: View | None,
    are_indices: bool,
    numbers: tuple[int | View, ...],
) -> States:
    if not (parents or placement.resolved()).on_gpu:
        numbers = tuple(host_view(to_numpy(n)) if isinstance(n, View) else n for n in numbers)
    storage = _dtype_for(placement).storage
    array = _native.make_states(
        placement, (*shape, WORDS), storage, origin, parents, are_indices, *numbers
    )
    return States(array, origin.engine, placement)


def _joint_shape(what: str, numbers: tuple[int | View, ...], parents: View | None = None) -> Shape:
    shapes = [parents.shape[:-1]] if parents else []
    shapes += [number.shape for number in numbers if isinstance(number, View)]
    try:
        return shapes[0] if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(f"{what} of shapes {shapes} do not broadcast together") from None
