"""A DataLoader's sampler on `shuffled_range`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sized
from typing import Any

import torch

from .._core.checks import as_count, as_unsigned, brief
from .._core.types import SeedLike
from .._generator import Generator

STATE_VERSION = 1
_CHUNK = 1 << 14


class ShuffleSampler(torch.utils.data.Sampler[int]):
    """Each epoch's `Generator(seed).child(epoch).shuffled_range(n)`, dealt to the ranks in turn.

    `n` is a length below 2^63, or a dataset. `rank` and `world_size` are by default those of the
    process group, if there is one. No index is repeated as padding, so some ranks may get one more
    than others; `drop_last` leaves those out. It needs no memory, and resumes in mid-epoch.
    """

    def __init__(
        self,
        n: int | Sized,
        seed: SeedLike,
        *,
        rank: int | None = None,
        world_size: int | None = None,
        drop_last: bool = False,
    ) -> None:
        if seed is None:
            raise TypeError("seed must be given, since every rank needs the same one")
        group = torch.distributed
        is_grouped = group.is_available() and group.is_initialized()
        if world_size is None:
            world_size = group.get_world_size() if is_grouped else 1
        if rank is None:
            if world_size != 1 and not is_grouped:
                raise ValueError("rank must be given with world_size, or a process group started")
            rank = group.get_rank() if world_size != 1 else 0
        is_dataset = isinstance(n, Sized) and getattr(n, "ndim", 1) > 0
        self.n = as_unsigned("n", len(n) if is_dataset else n, 63)  # type: ignore[arg-type]
        self.rank, self.world_size = as_count("rank", rank), as_count("world_size", world_size)
        if self.rank >= self.world_size:
            raise ValueError(f"rank must be below world_size, {self.world_size}, not {self.rank}")
        self.drop_last, self.epoch = bool(drop_last), 0
        self._rng = Generator(seed, device="cpu")
        self._restart(0)

    def _restart(self, start: int) -> None:
        # Places in the epoch's order: where this pass begins, and where the next one will.
        self._start = self._next_start = start
        self._given, self._has_ended = 0, False

    def set_epoch(self, epoch: int) -> None:
        """Chooses the order. The epoch of a state that was just loaded keeps its place."""
        number = as_unsigned("epoch", epoch, 64)
        self._restart(self._next_start if number == self.epoch else 0)
        self.epoch = number

    def _places(self, start: int) -> range:
        end = self.n - (self.n - start) % self.world_size * self.drop_last
        return range(start + self.rank, end, self.world_size)

    def __len__(self) -> int:
        return len(self._places(self._next_start if self._has_ended else self._start))

    def __iter__(self) -> Iterator[int]:
        self._restart(self._next_start)
        self._next_start = 0
        order, places = (
            self._rng.child(self.epoch).shuffled_range(self.n),
            self._places(self._start),
        )
        for first in range(0, len(places), _CHUNK):
            part = places[first : first + _CHUNK]
            for index in order[part.start : part.stop : part.step].tolist():
                self._given += 1
                yield index
        self._has_ended = True

    def state_dict(self, consumed: int | None = None) -> dict[str, Any]:
        """Where all ranks stand, if each has come as far as this one. Any rank's will do for all.

        A DataLoader with workers reads ahead. Then say how many indices of this pass this rank has
        really `consumed`.
        """
        count = self._given if consumed is None else as_count("consumed", consumed)
        if count > self._given:
            raise ValueError(f"consumed is {count}, but only {self._given} indices were given out")
        has_ended = self._has_ended and consumed is None
        done = self.n if has_ended else min(self._start + count * self.world_size, self.n)
        return {**self._identity(), "epoch": self.epoch, "done": done}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """The next pass deals out the rest of that epoch, whatever the world size was then."""
        for field in (*self._identity(), "epoch", "done"):
            if field not in state:
                raise ValueError(f"state lacks {field!r}")
        for field, own in self._identity().items():
            if state[field] != own:
                found = brief(state[field])
                raise ValueError(f"state has {field} {found}, but this sampler has {brief(own)}")
        done = as_count("state['done']", state["done"])
        if done > self.n:
            raise ValueError(f"state['done'] must be at most n, {self.n}, not {done}")
        self.epoch = as_unsigned("state['epoch']", state["epoch"], 64)
        self._restart(done)

    def _identity(self) -> dict[str, Any]:
        seed = f"{self._rng.key}:{self._rng.sequence}"
        return {"version": STATE_VERSION, "n": self.n, "seed": seed}
