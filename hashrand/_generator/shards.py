"""A DTensor as `out`: each rank computes its own part of the whole draw."""

from __future__ import annotations

from itertools import accumulate, product
from math import prod
from sys import modules
from typing import Any

from .._core.checks import as_shape
from .._core.dtypes import as_dtype
from .._core.laws import OUTLINES
from .._core.tensors import mark_written, refuse_lost_gradient
from .._lazy.recipe import Recipe, held
from .._native import Source, describe, writable_view
from .claim import Claim

_Runs = list[range]  # the indices that a rank holds along one axis, in its order


def draw_shard(source: Source, arguments: tuple[Any, ...]) -> bool:
    """Takes the arguments of `Source.draw`, and returns False unless `out` is a DTensor."""
    law, size, dtype, out, stream, check, *given = arguments
    is_sharded = isinstance(out, getattr(modules.get("torch.distributed.tensor"), "DTensor", ()))
    if not is_sharded:
        return False
    refuse_lost_gradient("out", out)
    whole, local, element = tuple(out.shape), out.detach().to_local(), as_dtype(out.dtype)
    if dtype is not None and as_dtype(dtype) is not element:
        raise TypeError(f"out has dtype {element.name}, but dtype is {as_dtype(dtype).name}")
    wanted = whole[:-1] if OUTLINES[law].has_rows else whole
    if size is not None and as_shape("size", size) != wanted:
        raise ValueError(f"size {as_shape('size', size)} does not match out, of shape {whole}")
    sampler, parameters, _, shape = describe(law, wanted, out.dtype, check, *given)
    if shape != whole:
        raise ValueError(f"out has shape {whole}, but its last axis must be {shape[-1]} long")
    blocks = [
        (key, writable_view("out", local[place], "a tensor"))
        for key, place in _blocks(out, tuple(local.shape))
    ]
    copies, placement = held(sampler, parameters, len(shape)), source.placement
    with Claim(source) as take:
        recipe = Recipe(take(prod(shape)), sampler, copies, element, shape, placement)
        for key, view in blocks:
            recipe.read(recipe.select(key), placement, view, stream)
    mark_written(out)
    return True


def _blocks(out: Any, local_shape: tuple[int, ...]) -> list[tuple[Any, Any]]:
    """Each as its slices of the whole, and of this rank's tensor."""
    mesh, axes = out.device_mesh, [[range(length)] for length in out.shape]
    coordinates = mesh.get_coordinate()
    for number, placement in enumerate(out.placements):
        if placement.is_replicate():
            continue
        if type(placement).__name__ not in ("Shard", "_StridedShard"):
            raise ValueError(f"out must be sharded or replicated, not {placement!r}")
        if coordinates is not None:
            runs, pieces = axes[placement.dim], getattr(placement, "split_factor", 1)
            ranks, rank = mesh.size(number), coordinates[number]
            axes[placement.dim] = [
                run
                for piece in range(pieces)
                for run in _chunk(_chunk(runs, pieces, piece), ranks, rank)
            ]
    if coordinates is None:  # this rank is not in the mesh
        return []
    lengths = tuple(sum(map(len, runs)) for runs in axes)
    if lengths != local_shape and not (0 in lengths and 0 in local_shape):
        raise ValueError(f"out's placements give this rank shape {lengths}, not {local_shape}")
    pairs = [
        [
            (slice(run.start, run.stop), slice(end - len(run), end))
            for run, end in zip(runs, accumulate(map(len, runs)), strict=True)
        ]
        for runs in axes
    ]
    return [(tuple(p[0] for p in block), tuple(p[1] for p in block)) for block in product(*pairs)]


def _chunk(runs: _Runs, count: int, number: int) -> _Runs:
    """As `torch.chunk`, whose last parts may be short or empty."""
    length = -(-sum(map(len, runs)) // count)
    start, kept = number * length, []
    for run in runs:
        kept.append(run[max(start, 0) : max(start + length, 0)])
        start -= len(run)
    return [run for run in kept if run]
