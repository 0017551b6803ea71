"""`choice`. Its steps are in cuda/hashrand/shuffle/choice_steps.h."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._backends import CPU, open_queue
from .._backends.base import Queue
from .._checks import MAX_BYTES, ShapeLike, as_shape, brief
from .._cursor import SPAWN_DOMAIN, Stream
from .._draw import Drawing
from .._dtypes import FLOAT64, INT64, UINT64, DType
from .._parameters import Parameter, real
from .._request import Distribution, make_request
from .._samplers.continuous import EXPONENTIAL
from .._samplers.integers import BOUNDED
from .._views import View
from .._walk import make_walk
from .common import array_view, as_axis, mover_for, new_array, relaid
from .mover import Mover

_FAN, _ONE, _NEGATIVE, _NOT_A_NUMBER = 32, 2**62, 1, 2
# How far from 1 the weights may sum, by their size in bytes: about the square root of epsilon.
_TOLERANCES = {2: 2**-5, 4: 2**-11.5}
_TOLERANCE = 2**-26


class Choice(Drawing):
    def choice(
        self,
        a: Any,
        size: ShapeLike | None = None,
        replace: bool = True,
        p: ArrayLike | None = None,
        axis: int = 0,
        shuffle: bool = True,
        *,
        stream: Any = None,
        check: bool = True,
    ) -> Any:
        """A sample from range(a), or from the array `a` along `axis`, with probabilities `p`.

        Without replacement the sample is always in random order, whatever `shuffle` says, and the
        call takes one position. `a` and `p` may be on the GPU, and stay there.
        """
        items, population, axis = _population(a, axis)
        shape = () if size is None else as_shape("size", size)
        count = prod(shape)
        weights = None if p is None else _weights(p, population)
        if count and not population:
            raise ValueError("a is empty, so no sample can be taken")
        if count > population and not replace:
            raise ValueError(
                f"size {count} is more than the population, {population}, and replace is False"
            )
        gpu_inputs = [view for view in (items, weights) if view and view.on_gpu]
        is_numeric = items is None or (items.dtype.kind in "biufcV" and not items.dtype.hasobject)
        on_host = not is_numeric or (size is None and not gpu_inputs)
        home = items if items and items.on_gpu else None
        stream = None if on_host and size is None else stream
        queue = open_queue(CPU if on_host else self._device, stream, home, gpu_inputs)
        try:
            picker = _Picker(queue, mover_for(queue), population, count)
            if weights is not None:
                weights = queue.resident(weights)
                picker.sum_weights(weights, check, bool(replace))
            if items is None:
                result, to = new_array(queue, shape, INT64.numpy, self._allocator)
                indices = to
            else:
                before, after = items.shape[:axis], items.shape[axis + 1 :]
                dtype = items.numpy_dtype
                result, to = new_array(queue, before + shape + after, dtype, self._allocator)
                indices = picker.words(count or 1)
            with self._cursor.claim(count if replace else 1) as (source, position):
                if to.size:
                    indices = _flat(indices, count)
                    if replace:
                        picker.with_replacement(source, position, indices)
                    else:
                        picker.without_replacement(
                            source.derive(SPAWN_DOMAIN, position), weights, indices
                        )
                    if items is not None:
                        flat = relaid(to, (*before, count, *after))
                        picker.mover.take(flat, queue.resident(items), indices, axis)
        finally:
            queue.close()
        if size is None and on_host and not result.shape:
            return result.item() if items is None else result[()]
        return result


def _flat(indices: View, count: int) -> View:
    return replace(relaid(indices, (count,)), element=INT64)


def _population(a: Any, axis: Any) -> tuple[View | None, int, int]:
    """The items unless they are a range, their number, and the axis."""
    items = None if isinstance(a, int | np.integer) else array_view("a", a)
    if items is not None and items.shape:
        axis = as_axis(axis, len(items.shape))
        return items, items.shape[axis], axis
    if items is not None:
        if items.on_gpu or items.dtype.kind not in "iu":
            raise ValueError(f"a must be a sequence or an integer on the host, not {brief(a)}")
        a = items.to_numpy().item()
    if not 0 <= a <= MAX_BYTES + 1:
        raise ValueError(f"a must be from 0 to 2**63, not {brief(a)}")
    return None, int(a), 0


def _weights(p: Any, population: int) -> View:
    weights = real("p", p)
    if not isinstance(weights, View) or len(weights.shape) != 1:
        raise ValueError("p must be 1-dimensional")
    if weights.shape[0] != population:
        raise ValueError(f"p has {weights.shape[0]} weights for a population of {population}")
    return weights


@dataclass
class _Picker:
    """Writes `count` indices below `population`."""

    queue: Queue
    mover: Mover
    population: int
    count: int
    cumulative: View | None = None

    def words(self, count: int) -> View:
        return self.mover.scratch((count,), INT64.numpy)

    def sum_weights(self, weights: View, check: bool, with_replacement: bool) -> None:
        if not self.population or not (check or with_replacement):
            return
        # (count, items, groups) for each level of the tree, from the weights up.
        levels: list[tuple[int, int, int]] = []
        tallies, count = [], self.population
        while not levels or count > 1:
            groups = -(-count // _FAN)
            tallies.append(self.words(3 * groups))
            levels.append((count, tallies[-2].address if levels else 0, tallies[-1].address))
            self.mover.run("SumGroups", groups, *_fields(weights), *levels[-1], 0)
            count = groups
        if check:
            self._check(weights, tallies[-1], with_replacement)
        if with_replacement:
            self.cumulative = self.words(self.population)
            for level in reversed(levels):
                fields = (*_fields(weights), *level, self.cumulative.address)
                self.mover.run("AccumulateGroups", -(-level[0] // _FAN), *fields)

    def _check(self, weights: View, tally: View, with_replacement: bool) -> None:
        counts = self.queue.download(tally.address, 8 * tally.size)
        total, positives, faults = counts.view(np.uint64).tolist()
        if faults & _NOT_A_NUMBER:
            raise ValueError("p contains NaN")
        if faults & _NEGATIVE:
            raise ValueError("p contains a negative weight")
        is_float = weights.element is not None and weights.element.kind == "f"
        tolerance = _TOLERANCES.get(weights.dtype.itemsize, _TOLERANCE) if is_float else 0
        if abs(total / _ONE - 1) > tolerance:
            found = "2 or more" if total >= 2 * _ONE else total / _ONE
            raise ValueError(f"p must sum to 1, not {found}")
        if positives < self.count and not with_replacement:
            raise ValueError(f"p has {positives} non-zero weights, fewer than size {self.count}")

    def with_replacement(self, stream: Stream, position: int, out: View) -> None:
        sums = self.cumulative
        if sums is None:
            self._fill(BOUNDED, (0, self.population, 0), stream, position, out)
            return
        last = sums.address + 8 * (self.population - 1)
        total = View(sums.owner, last, (), (), UINT64.numpy, UINT64, sums.on_gpu)
        self._fill(BOUNDED, (0, total, 0), stream, position, out, UINT64)
        self.mover.run("FindShares", self.count, self.population, sums.address, out.address)

    def without_replacement(self, stream: Stream, weights: View | None, out: View) -> None:
        if weights is None:
            self._swap(stream, out)
        else:
            self._race(stream, weights, out)

    def _swap(self, stream: Stream, out: View) -> None:
        targets, heads, links = (self.words(self.count) for _ in range(3))
        fields = (self.count, targets.address, heads.address, links.address, out.address)
        self.mover.run("StartSwaps", self.count, *fields)
        self._fill(BOUNDED, (links, self.population, 0), stream, 0, targets)
        self.mover.run("ListSwaps", self.count, *fields)
        self.mover.run("TraceSwaps", self.count, *fields)

    def _race(self, stream: Stream, weights: View, out: View) -> None:
        count, run = self.population, 1
        arrivals, spare = self.words(2 * count), self.words(2 * count)
        exponentials = replace(spare, shape=(count,))
        self._fill(EXPONENTIAL, (1.0,), stream, 0, exponentials, FLOAT64)
        self.mover.run("TimeArrivals", count, *_fields(weights), spare.address, arrivals.address)
        while run < count:
            kept = min(2 * run, self.count)
            self.mover.run(
                "MergeArrivals", count, count, run, kept, arrivals.address, spare.address
            )
            pairs, rest = divmod(count, 2 * run)
            count, run, arrivals, spare = pairs * kept + min(rest, kept), kept, spare, arrivals
        self.mover.run("ListArrivals", self.count, arrivals.address, out.address)

    def _fill(
        self,
        distribution: Distribution,
        parameters: tuple[Parameter, ...],
        stream: Stream,
        position: int,
        out: View,
        dtype: DType = INT64,
    ) -> None:
        out = replace(out, element=dtype)
        request = make_request(distribution, parameters, None, None, out)
        if request.prepared:
            self.queue.fill(request, stream, position, out.address)
        else:
            walk = make_walk(out.shape, out, request.parameters)
            self.queue.fill_walk(request, stream, position, walk)


def _fields(weights: View) -> tuple[int, int, int]:
    assert weights.element is not None
    return weights.address, weights.element.storage, weights.strides[0]
