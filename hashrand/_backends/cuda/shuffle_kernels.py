"""Names the instances of the kernels that shuffle."""

from __future__ import annotations

from functools import cache

from ..._cursor import UNMASKED, Engine
from .kernels import Kernel

UNITS = {1: "hashrand::u8", 2: "hashrand::u16", 4: "hashrand::u32", 8: "hashrand::u64", 16: "uint4"}


def _instance(file: str, template: str, *arguments: str | bool) -> Kernel:
    spelled = ", ".join(str(a).lower() if isinstance(a, bool) else a for a in arguments)
    return Kernel(f"hashrand::{template}<{spelled}>", ("hashrand/engines.h", f"kernels/{file}.cuh"))


def _engine(engine: Engine) -> str:
    if engine.sort_mask == UNMASKED:
        return engine.cpp
    return f"hashrand::Masked<{engine.cpp}, {', '.join(f'{word:d}u' for word in engine.sort_mask)}>"


@cache
def sort_short(engine: Engine, itemsize: int, adjacent: bool) -> Kernel:
    return _instance("sort_short", "sort_short", _engine(engine), UNITS[itemsize], adjacent)


@cache
def sort_long(engine: Engine, item_size: int, out_size: int, adjacent: bool) -> tuple[Kernel, ...]:
    file, types = "sort_long", (_engine(engine), UNITS[item_size], UNITS[out_size])
    return (
        _instance(file, "deal", *types, True, adjacent),
        _instance(file, "deal", *types, False, adjacent),
        _instance(file, "sort_leaves", *types, adjacent),
        _instance(file, "sort_after_overflow", *types),
    )


@cache
def move(unit: int, index_size: int) -> Kernel:
    return _instance("move", "move", UNITS[unit], UNITS[index_size])


@cache
def reorder(unit: int) -> tuple[Kernel, Kernel]:
    return _instance("move", "cut_cycles", UNITS[unit]), _instance(
        "move", "follow_chains", UNITS[unit]
    )


@cache
def run_step(step: str) -> Kernel:
    return _instance("run_step", "run_step", f"hashrand::{step}")
