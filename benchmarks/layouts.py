"""1 GiB of float32 normals in other layouts, and as parts of a lazy array, beside a plain fill."""

from collections.abc import Iterator
from functools import partial
from math import prod
from typing import Any

import numpy as np

import hashrand

from . import peers
from .harness import Call, Report

COUNT = 2**28
# A result's shape, and its axes from the slowest in memory to the fastest.
PERMUTED = [
    ((16384, 16384), (1, 0)),
    ((10007, 26821), (1, 0)),
    ((50257, 4096), (1, 0)),
    ((301, 890_001), (1, 0)),
    ((131, 2_049_123), (1, 0)),
    ((8_947_847, 30), (1, 0)),
    ((COUNT // 3, 3), (1, 0)),
    ((3, COUNT // 3), (1, 0)),
    ((COUNT // 16, 16), (1, 0)),
    ((16, COUNT // 16), (1, 0)),
    ((1783, 3, 224, 224), (0, 2, 3, 1)),
    ((1337, 64, 56, 56), (0, 2, 3, 1)),
    ((2674, 2048, 7, 7), (0, 2, 3, 1)),
    ((645, 645, 645), (2, 1, 0)),
    ((512, 32, 256, 64), (0, 2, 1, 3)),
    ((101, 130, 75, 270), (2, 0, 3, 1)),
    ((9000, 9900, 3), (1, 0, 2)),
    ((12830, 634, 33), (0, 2, 1)),
    ((1783, 224, 224, 3), (3, 2, 1, 0)),
    ((23, 416_825, 28), (2, 1, 0)),
    ((3001, 55, 55, 27), (0, 3, 1, 2)),
    ((47, 49, 51, 45, 43), (3, 0, 2, 4, 1)),
    ((4_067_203, 66), (1, 0)),
    ((128, 195, 345, 31), (1, 0, 3, 2)),
    ((4, 671_088, 2, 50), (1, 0, 3, 2)),
    ((3, 76608, 16, 73), (1, 3, 2, 0)),
    ((2, 62, 2255, 15, 64), (4, 0, 1, 3, 2)),
    ((29, 846, 405, 27), (3, 1, 0, 2)),
    # Each is hard in its own way, and the last few are among the slowest of some 16,000 layouts.
    ((17, 611, 29, 33, 27), (0, 4, 1, 3, 2)),
    ((6027, 219, 7, 29), (0, 3, 2, 1)),
    ((297, 233, 7, 7, 71), (2, 4, 1, 3, 0)),
    ((207, 5975, 7, 31), (1, 3, 2, 0)),
    ((8970, 3, 95, 3, 35), (0, 4, 1, 3, 2)),
    ((111, 11, 25, 33, 9, 29), (1, 5, 3, 2, 4, 0)),
    ((63, 327_760, 13), (0, 2, 1)),
    ((71, 69, 27, 15, 3, 45), (5, 0, 3, 1, 2, 4)),
    ((109, 13, 13, 69, 3, 70), (1, 3, 5, 2, 4, 0)),
    ((11010, 387, 63), (0, 2, 1)),
    ((5, 12099, 493, 9), (3, 1, 0, 2)),
]
# A lazy array's row length, and the columns read.
BLOCKS = [(32768, 8192, 16384), (128, 64, 128), (1001, 3, 67), (1000, 1, 101), (50257, 1000, 7283)]
BLOCKS += [(1001, 1, 302), (4099, 5, 1306)]
# A row's length, the dtype of the ids, the lazy array's position, and the floor.
BY_ID = [(4, "int64", 0, 0.45), (4, "int32", 0, 0.45), (4, "int64", 1, 0.45)]
BY_ID += [(3, "int64", 0, None), (768, "int64", 0, 0.45)]


def permuted(rng: Any, memory: Any, shape: Any, order: Any) -> tuple[str, Call, int]:
    """The work's name, its call and its values."""
    out = memory[: prod(shape)].reshape(tuple(shape[a] for a in order))
    out = out.transpose(tuple(map(int, np.argsort(order))))
    work = f"out of {' x '.join(map(str, shape))}, in memory as {''.join(map(str, order))}"
    return work, partial(rng.at(0).standard_normal, out=out), out.size


def beside_plain(rng: Any, memory: Any, call: Call, count: int) -> dict[str, Any]:
    plain = partial(rng.at(0).standard_normal, out=memory[: count // 4 * 4])
    return {"hashrand": call, "contiguous": plain}


def cases(rng: Any, memory: Any) -> Iterator[tuple[str, Call, int, float | None]]:
    """As `permuted`, with a floor."""

    def dense(*shape: int) -> Any:
        return memory[: prod(shape)].reshape(shape)

    for shape, order in PERMUTED:
        yield *permuted(rng, memory, shape, order), 0.8
    for length, start, stop in BLOCKS:
        out = dense(COUNT // (stop - start), stop - start)
        lazy = rng.at(0).lazy.standard_normal((len(out), length), "float32")
        key = (slice(None), slice(start, stop))
        yield f"columns {start}:{stop} of {length}", partial(lazy.read, key, out=out), out.size, 0.8
    for length, dtype, position, floor in BY_ID:
        out, lazy = dense(COUNT // length, length), rng.at(position).lazy
        ids = rng.integers(10**9, size=len(out), dtype=dtype)
        read = partial(lazy.standard_normal((10**9, length), "float32").read, ids, out=out)
        work = f"rows of {length} by {dtype} id" + f", from position {position}" * bool(position)
        yield work, read, out.size, floor


def on_gpu(report: Report) -> None:
    rng = hashrand.Generator(1, device="cuda")
    memory = rng.random(COUNT, "float32")
    for work, call, count, floor in cases(rng, memory):
        times = report.compare(work, beside_plain(rng, memory, call, count), "GB/s", 4e-9 * count)
        if floor:
            report.floor_against(work, times, floor)
    peers.free_memory()
