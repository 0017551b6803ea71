"""The states of an array of generators, and taking their positions."""

from __future__ import annotations

import threading
from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._core.checks import Shape, brief
from .._core.dtypes import INT32, UINT32
from .._core.errors import RangeError
from .._core.indices import integers
from .._core.origin import END
from .._native import Law, StatesLayout, View, host_view, open_queue, writable_view
from .._runtime.placement import Placement
from .._runtime.transfer import to_numpy

WORDS = 6
SPENT = 1  # the last word of a state that is at 2^64 exactly


class Origins(NamedTuple):
    """What an Origin is to one generator. Each gives its share of one run of positions."""

    engine: int
    layout: StatesLayout


class Ledger:
    """What the host keeps for some states, and for all views of them."""

    __slots__ = ("highest", "is_exposed", "lock")

    def __init__(self, highest: int = 0) -> None:
        self.lock = threading.RLock()
        self.highest = highest  # no position is beyond it, as far as the host has seen
        self.is_exposed = False  # the user may have written them


class States:
    __slots__ = ("array", "engine", "ledger", "placement", "shape")

    def __init__(
        self, array: Any, engine: int, placement: Placement, ledger: Ledger | None = None
    ) -> None:
        self.array, self.engine, self.placement = array, engine, placement
        self.ledger = ledger or Ledger()
        self.shape: Shape = (
            tuple(array.shape)[:-1] if hasattr(array, "shape") else self.view().shape[:-1]
        )

    def view(self) -> View:
        """Read anew for each call: its library's current stream may have changed."""
        return states_view(self.array)

    def draw(
        self, law: Law, size: Any, dtype: Any, out: Any, stream: Any, check: bool, /, *given: object
    ) -> Any:
        with self.ledger.lock:
            view = self.view()
            take = partial(self.take, view)
            return _native.draw_each(
                self.placement, view, take, law, size, dtype, out, stream, check, *given
            )

    def take(self, view: View, total: int, may_wait: bool) -> Origins:
        """For work that then moves the states on, while it holds the lock."""
        each = total * WORDS // view.size
        layout = _native.describe_states(view, each)
        if (
            may_wait
            and self._is_in_doubt(view, each)
            and (view.on_gpu or not layout.can_all_take())
        ):
            refuse_overrun(view, each)
        self.ledger.highest += each
        view.mark_written()
        return Origins(self.engine, layout)

    def _is_in_doubt(self, view: View, most: int) -> bool:
        """A GPU's states are looked at only for a reason, since that waits."""
        return self.ledger.highest + most > END or (self.ledger.is_exposed and not view.on_gpu)

    def advance(self, name: str, n: Any, stream: Any, check: bool) -> None:
        counts = integers(name, n)
        with self.ledger.lock:
            view = self.view()
            if isinstance(counts, View):
                self._advance_each(view, name, counts, stream, check)
            elif not 0 <= counts <= END:
                kind = ValueError if counts < 0 else RangeError
                raise kind(f"{name} must be from 0 to 2**64, not {brief(counts)}")
            elif view.size and counts:
                with open_queue(self.placement, stream, None, (), None, None, view) as queue:
                    if counts == END and check:
                        refuse_overrun(view, END)
                    for part in (END // 2,) * 2 if counts == END else (counts,):
                        total = part * prod(self.shape)
                        queue.advance(
                            self.take(view, total, check and not queue.is_captured), None, None
                        )

    def _advance_each(self, view: View, name: str, counts: View, stream: Any, check: bool) -> None:
        if counts.on_gpu and not view.on_gpu:
            counts = host_view(to_numpy(counts))
        spread = broadcast(name, counts, view.shape[:-1])
        if not view.size:
            return
        with open_queue(self.placement, stream, None, (spread,), None, None, view) as queue:
            if check or not counts.on_gpu:
                numbers = counts_on_host(name, counts)
                most = int(numbers.max())
                if check and self._is_in_doubt(view, most):
                    refuse_overrun(view, numbers)
                self.ledger.highest += most
            view.mark_written()
            queue.advance(Origins(self.engine, _native.describe_states(view, 0)), None, spread)


class StatesTurn:
    """The Turn of an array of generators."""

    __slots__ = ("_owner", "placement", "states")

    def __init__(self, owner: States) -> None:
        self._owner, self.placement = owner, owner.placement
        self.states: Any = owner.view()

    def __enter__(self) -> StatesTurn:
        self._owner.ledger.lock.acquire()
        return self

    def take(self, count: int, may_wait: bool, /) -> Origins:
        return self._owner.take(self.states, count, may_wait)

    def __exit__(self, *error: object) -> None:
        self._owner.ledger.lock.release()


def states_view(array: Any) -> View:
    view = writable_view("states", array, "a NumPy or GPU array")
    if view.element is not UINT32 and view.element is not INT32:
        raise TypeError(f"states must have dtype uint32 or int32, not {view.dtype}")
    if view.shape[-1:] != (WORDS,):
        raise ValueError(f"states must have {WORDS} words on its last axis, not shape {view.shape}")
    if not view.is_aligned(4):
        raise ValueError("states is not aligned to the size of its elements")
    return view


def words_of(view: View) -> np.ndarray[Any, Any]:
    """A copy on the host."""
    return np.array(to_numpy(view), order="C").view(np.uint32)


def refuse_overrun(view: View, counts: Any) -> None:
    """Raises unless every generator has that many positions left."""
    words = words_of(view)
    shape, marks, positions = words.shape[:-1], words[..., 5], positions_in(words)
    but_one = np.uint64(counts - 1) if isinstance(counts, int) else (counts - 1).astype(np.uint64)
    lacks = ((marks != 0) | (but_one > ~positions)) & (counts > 0)
    for index in map(tuple, np.argwhere(lacks)[:1].tolist()):
        which = f"generator {list(index)}" if index else "the generator"
        if marks[index] > SPENT:
            raise RangeError(unsound(which, marks[index]))
        raise RangeError(
            f"taking {int(np.broadcast_to(but_one, shape)[index]) + 1} from position "
            f"{END if marks[index] else positions[index]} of {which} "
            "would pass the stream's end, 2**64"
        )


def positions_in(words: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    return np.ascontiguousarray(words[..., 2:4]).view("<u8")[..., 0]


def unsound(which: str, mark: int) -> str:
    return f"{which} has passed the stream's end, 2**64, or is no state: its last word is {mark}"


def broadcast(name: str, view: View, shape: Shape) -> View:
    extra = len(shape) - len(view.shape)
    if extra < 0 or any(
        own not in (1, n) for own, n in zip(view.shape, shape[extra:], strict=True)
    ):
        raise ValueError(f"{name} of shape {view.shape} does not broadcast to {shape}")
    strides = (stride * (n != 1) for n, stride in zip(view.shape, view.strides, strict=True))
    return view.relaid(shape, (0,) * extra + tuple(strides))


def counts_on_host(name: str, view: View) -> np.ndarray[Any, Any]:
    numbers = to_numpy(view)
    if numbers.min(initial=0) < 0:
        raise ValueError(f"{name} must be non-negative, not {numbers.min()}")
    return numbers
