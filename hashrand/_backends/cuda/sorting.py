"""Plans and launches the sorts of cuda/kernels/sort_short.cuh and sort_long.cuh."""

from __future__ import annotations

import struct
from functools import lru_cache
from math import isqrt
from typing import NamedTuple

from ..._shuffling.mover import Lines
from . import shuffle_kernels as kernels
from .queue import StreamQueue

THREADS = 512
BLOCK_CAPACITY = 9 * THREADS
LEAF_MEAN = 4096  # eight standard deviations below the capacity
MAX_WAYS = 256
MAX_NARROW_LENGTH = 2**32  # up to here an index has 32 bits
_TILE_BYTES = 64 * THREADS
_pack_long = struct.Struct("<7Q6I").pack


class Plan(NamedTuple):
    rounds: int
    upper_ways: int
    lower_ways: int
    upper_capacity: int


def _ceiling(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


@lru_cache(256)
def plan_for(length: int, max_ways: int) -> Plan:
    rounds = _ceiling(length, LEAF_MEAN * max_ways**2)
    leaves = _ceiling(length, LEAF_MEAN * rounds)
    if leaves <= max_ways and rounds == 1:
        return Plan(1, leaves, 1, 0)
    upper_ways = isqrt(leaves - 1) + 1
    mean = _ceiling(length, rounds * upper_ways)
    capacity = _ceiling(mean + 8 * isqrt(mean) + 8, 32) * 32
    return Plan(rounds, upper_ways, max(2, _ceiling(leaves, upper_ways)), capacity)


def sort_short(queue: StreamQueue, lines: Lines, out: int, itemsize: int, values: int = 0) -> None:
    blocks = _ceiling(lines.outer * lines.inner, BLOCK_CAPACITY // lines.length)
    kernel = kernels.sort_short(lines.stream.engine, itemsize, lines.inner == 1)
    queue.launch(kernel, blocks, THREADS, lines.pack() + struct.pack("<QQ", out, values))


def sort_long(queue: StreamQueue, lines: Lines, out: int, out_size: int) -> None:
    rounds, upper_ways, lower_ways, upper_capacity = plan = plan_for(lines.length, MAX_WAYS)
    item_size = 4 if lines.length <= MAX_NARROW_LENGTH else 8
    deal_first, deal_again, sort_leaves, sort_after_overflow = kernels.sort_long(
        lines.stream.engine, item_size, out_size, lines.inner == 1
    )
    count, tile = lines.outer * lines.inner, _TILE_BYTES // item_size
    batch = min(count, max(1, MAX_WAYS**2 // (upper_ways * lower_ways)))
    buckets, leaves = batch * upper_ways, batch * upper_ways * lower_ways

    # One block holds the overflow flag and the counts, then both sets of buckets.
    count_bytes = _ceiling(4 * (1 + rounds * (buckets + leaves)), 256) * 256
    upper_bytes = buckets * upper_capacity * item_size + _TILE_BYTES
    leaf_bytes = leaves * BLOCK_CAPACITY * item_size + _TILE_BYTES
    scratch = queue.scratch(count_bytes + upper_bytes + leaf_bytes)
    flag, packed = scratch.address, lines.pack()

    def argument(first_line: int, round_: int, tiles: int) -> bytes:
        leaf_counts = flag + 4 * (1 + rounds * buckets + round_ * leaves)
        upper = flag + count_bytes
        memory = (out, flag, flag + 4, leaf_counts, upper, upper + upper_bytes)
        return packed + _pack_long(first_line, *memory, rounds, round_, *plan[1:], tiles)

    line_tiles, bucket_tiles = _ceiling(lines.length, tile), _ceiling(upper_capacity, tile)
    for first in range(0, count, batch):
        here = min(batch, count - first)
        queue.zero(flag, count_bytes)
        for round_ in range(rounds):
            queue.launch(
                deal_first, here * line_tiles, THREADS, argument(first, round_, line_tiles)
            )
            later = argument(first, round_, bucket_tiles)
            if lower_ways > 1:
                queue.launch(deal_again, here * upper_ways * bucket_tiles, THREADS, later)
            queue.launch(sort_leaves, here * upper_ways * lower_ways, THREADS, later)
        queue.launch(sort_after_overflow, here, 1024, later)
