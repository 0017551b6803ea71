"""One method of timing for every library, and the report that collects the results."""

import json
import os
import re
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from . import peers

Call = Callable[[], Any]
METHOD = (
    "After warm-up calls, wall-clock time around a batch of calls and one wait for the device. "
    "A batch lasts about 5 ms, or is one call if that takes longer. The libraries take turns, in "
    "an order that rotates. Median of 7 batches, or of 3 if a call takes over 0.1 s. Small calls: "
    "31 batches of about 0.3 ms each, or 1.5 ms on the GPU."
)
PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6}


def seconds(calls: dict[str, Call], on_gpu: bool) -> dict[str, float]:
    """The time of one call of each. They take turns, since a GPU's clock follows its load."""

    def batch(call: Call, count: int) -> float:
        start = time.perf_counter()
        for _ in range(count - 1):
            call()
        result = call()
        if on_gpu:
            peers.wait(result)
        return (time.perf_counter() - start) / count

    once = {library: [batch(call, 1) for _ in range(2)][1] for library, call in calls.items()}
    batches: dict[str, list[float]] = {library: [] for library in calls}
    order = deque(calls)
    for turn in range(7):
        for library in order:
            if turn < 3 or once[library] <= 0.1:
                batches[library].append(batch(calls[library], max(1, round(0.005 / once[library]))))
        order.rotate()
    return {library: statistics.median(times) for library, times in batches.items()}


class Loop:
    """`for <variables> in items: <expression>`, going round the items from batch to batch.

    It is compiled from text because a lambda's frame would be a tenth of the shortest calls.
    """

    def __init__(
        self, expression: str, items: Sequence[Any], variables: str = "x", **names: Any
    ) -> None:
        body = f"    for {variables} in items:\n        result = {expression}\n    return result"
        exec(f"def run(items):\n{body}", names)
        self.length, self._run, self._items = len(items), names["run"], cycle(items)

    def seconds(self, calls: int, on_gpu: bool) -> float:
        """The time of one call, from a batch of them."""
        items = list(islice(self._items, calls))
        start = time.perf_counter()
        result = self._run(items)
        if on_gpu:
            peers.wait(result)
        return (time.perf_counter() - start) / calls


def seconds_in_turns(loops: dict[str, Loop], on_gpu: bool) -> dict[str, float]:
    """The time of one call of each. Short batches in turn share any drift in the machine."""
    # Most batches escape preemption. The GPU's are longer, to outweigh the wait at their end.
    duration, calls = 1.5e-3 if on_gpu else 3e-4, {}
    for library, loop in loops.items():
        loop.seconds(loop.length, on_gpu)  # compiles, and fills the allocator's pool
        once = min(loop.seconds(20, on_gpu) for _ in range(3))
        calls[library] = max(3, round(duration / once))
    turns = [{k: loop.seconds(calls[k], on_gpu) for k, loop in loops.items()} for _ in range(31)]
    return {library: statistics.median(turn[library] for turn in turns) for library in loops}


@contextmanager
def cpu_threads(count: int) -> Iterator[None]:
    before = os.environ.get("HASHRAND_NUM_THREADS", "")
    os.environ["HASHRAND_NUM_THREADS"] = str(count)
    try:
        yield
    finally:
        os.environ["HASHRAND_NUM_THREADS"] = before


def with_threads(count: int, call: Call) -> None:
    with cpu_threads(count):
        call()


class Report:
    """Results are {suite, device, work, unit, values: {library: number}}."""

    def __init__(self, machine: dict[str, str], only: str = "") -> None:
        self.machine = machine
        self.results: list[dict[str, Any]] = []
        self.floors: list[dict[str, Any]] = []
        self._only = re.compile(only)
        self._place: dict[str, str] = {}

    def begin(self, suite: str, device: str) -> None:
        self._place = {"suite": suite, "device": device}
        print(f"\n{suite} on {device}")

    def wants(self, work: str) -> bool:
        return bool(self._only.search(work))

    def record(self, work: str, unit: str, values: dict[str, float], quietly: bool = False) -> None:
        values = {library: float(f"{value:.4g}") for library, value in values.items()}
        self.results.append({**self._place, "work": work, "unit": unit, "values": values})
        cells = ", ".join(f"{library} {value:g}" for library, value in values.items())
        if not quietly:
            print(f"  {work} [{unit}]: {cells}", flush=True)

    def compare(
        self,
        work: str,
        calls: dict[str, Call | None],
        unit: str,
        amount: float | None = None,
        quietly: bool = False,
    ) -> dict[str, float]:
        """Times each library's call, and returns the seconds. None marks an absent library.

        The record is `amount` a second, or without an amount the time in `unit` (s, ms or us).
        """
        if not self.wants(work):
            return {}
        on_gpu = self._place["device"] == "cuda"
        times = seconds({library: call for library, call in calls.items() if call}, on_gpu)
        if amount is None:
            values = {k: t * PER_SECOND[unit] for k, t in times.items()}
        else:
            values = {k: amount / t for k, t in times.items()}
        self.record(work, unit, values, quietly)
        return times

    def compare_in_turns(self, work: str, loops: dict[str, Loop | None]) -> dict[str, float]:
        """`compare` for calls so short that noise would decide it. The record is in us."""
        if not self.wants(work):
            return {}
        present = {library: loop for library, loop in loops.items() if loop}
        times = seconds_in_turns(present, self._place["device"] == "cuda")
        self.record(work, "us", {k: t * PER_SECOND["us"] for k, t in times.items()})
        return times

    def floor(self, work: str, against: str, ratio: float, needed: float) -> None:
        """A goal: hashrand's speed is at least `needed` times that of `against`."""
        entry = {"work": work, "against": against, "ratio": round(ratio, 3), "needed": needed}
        self.floors.append({**self._place, **entry, "met": ratio >= needed})

    def floor_against(
        self, work: str, times: dict[str, float], needed: float, *rivals: str
    ) -> None:
        """The same against the fastest of `rivals` that was timed, by default any other library."""
        present = [name for name in rivals or times if name in times and name != "hashrand"]
        if present and "hashrand" in times:
            fastest = min(present, key=times.__getitem__)
            self.floor(work, fastest, times[fastest] / times["hashrand"], needed)

    def print_floors(self) -> None:
        line = "missed: {work} on {device}: {ratio} times {against}, not {needed}"
        print("", *(line.format(**floor) for floor in self.floors if not floor["met"]), sep="\n")

    def save(self, path: Path) -> None:
        """One result a line, so that a diff is readable."""
        lists = {"results": self.results, "floors": self.floors}
        fields = [f'"machine": {json.dumps(self.machine)}', f'"method": {json.dumps(METHOD)}']
        fields += [
            f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]"
            for name, rows in lists.items()
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("{\n" + ",\n".join(fields) + "\n}\n")
