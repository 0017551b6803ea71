"""Names the instances of the kernel templates in cuda/kernels."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from ..._cursor import Engine
from ..._dtypes import DType
from ..._request import Sampler

_TILED_ROWS = {
    "Dirichlet": ("fill_dirichlet_rows", range(9, 4097)),
    "MultivariateNormal": ("fill_normal_rows", range(17, 2**32)),
}


class Kernel(NamedTuple):
    name: str
    headers: tuple[str, ...]


def _instance(template: str, file: str, sampler: Sampler, *arguments: object) -> Kernel:
    name = f"hashrand::{template}<{', '.join(map(str, arguments))}>"
    return Kernel(name, ("hashrand/engines.h", sampler.header, f"kernels/{file}.cuh"))


def group_size(sampler: Sampler, dtype: DType) -> int:
    """The values in one vector of fill_blocks."""
    return 2 if dtype.itemsize == 8 else sampler.values_per_block


@cache
def fill_blocks(engine: Engine, sampler: Sampler, dtype: DType, carry: int) -> Kernel:
    arguments = (engine.cpp, sampler.cpp, dtype.cpp, carry)
    return _instance("fill_blocks", "fill_blocks", sampler, *arguments)


@cache
def fill_positions(engine: Engine, sampler: Sampler, dtype: DType) -> Kernel:
    arguments = (engine.cpp, sampler.cpp, dtype.cpp)
    return _instance("fill_positions", "fill_positions", sampler, *arguments)


@cache
def layout(axes: int, storages: tuple[int, ...]) -> str:
    """A `Layout` of cuda/kernels/layout.cuh. With 0 axes it suits any number, and any positions."""
    return f"hashrand::Layout<{', '.join(map(str, [axes, *storages]))}>"


ANY_LAYOUT = layout(0, ())


@cache
def fill_walk(
    engine: Engine, sampler: Sampler, dtype: DType, prepared: bool, layout: str = ANY_LAYOUT
) -> Kernel:
    template = "fill_walk" if prepared else "fill_broadcast"
    return _instance(template, "fill_walk", sampler, engine.cpp, sampler.cpp, dtype.cpp, layout)


@cache
def find_fault(sampler: Sampler, layout: str = ANY_LAYOUT) -> Kernel:
    return _instance("find_fault", "find_fault", sampler, sampler.cpp, layout)


@cache
def fill_rows(engine: Engine, sampler: Sampler, dtype: DType) -> Kernel:
    return _instance("fill_rows", "fill_rows", sampler, engine.cpp, sampler.cpp, dtype.cpp)


def fill_tiled_rows(engine: Engine, sampler: Sampler, dtype: DType, length: int) -> Kernel | None:
    """The sampler's own kernel for rows of that length, if it has one."""
    name = sampler.cpp.removeprefix("hashrand::").partition("<")[0]
    template, lengths = _TILED_ROWS.get(name, ("", range(0)))
    if length not in lengths:
        return None
    return _instance(template, template, sampler, engine.cpp, dtype.cpp)


@cache
def find_row_fault(sampler: Sampler) -> Kernel:
    return _instance("find_row_fault", "fill_rows", sampler, sampler.cpp)


def factor_matrix(dtype: DType) -> Kernel:
    return Kernel(f"hashrand::factor_matrix<{dtype.cpp}>", ("kernels/fill_rows.cuh",))
