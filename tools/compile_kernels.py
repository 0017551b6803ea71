"""Compiles the GPU kernels with NVRTC, which needs no GPU."""

import argparse
import itertools
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from hashrand import _dtypes
from hashrand._backends.cuda import kernels, shuffle_kernels
from hashrand._backends.cuda.compiler import compile_kernel
from hashrand._cursor import ENGINES
from hashrand._request import ROW_SAMPLERS, SAMPLERS, Sampler
from hashrand._shuffling.mover import STEPS

WIDTHS = (_dtypes.UINT64, _dtypes.UINT32, _dtypes.UINT16, _dtypes.UINT8, _dtypes.BOOL)
# Every variant of the templates is compiled for these, which have every kind of input and result.
CORE = ("continuous.h", "integers.h", "::Bernoulli", "::Poisson")
# Two axes, an array of int32, and constants for any other parameters.
LAYOUT = kernels.layout(2, (_dtypes.INT32.storage, *[-_dtypes.UINT64.storage] * 4))
Job = tuple[list[kernels.Kernel], int]


def float_types(sampler: Sampler) -> list[_dtypes.DType]:
    return [dtype for dtype in _dtypes.FLOATS if f"<{dtype.cpp}>" in sampler.cpp]


def fill_kernels(sampler: Sampler, in_full: bool) -> Iterator[kernels.Kernel]:
    """Each template under Philox; in full, also MD5, other widths and carries, and a layout."""
    dtypes = float_types(sampler) or (WIDTHS[1:2] if sampler.cpp.endswith("Bits32") else WIDTHS)
    first, philox = dtypes[0], ENGINES["philox"]
    engines = list(ENGINES.values()) if in_full else [philox]
    yield kernels.find_fault(sampler)
    for engine, prepared in itertools.product(engines, (True, False)):
        yield kernels.fill_walk(engine, sampler, first, prepared)
    if in_full:
        yield kernels.find_fault(sampler, LAYOUT)
        yield kernels.fill_walk(philox, sampler, first, False, LAYOUT)
    variants = [(engine, first) for engine in engines]
    for engine, dtype in variants + [(philox, dtype) for dtype in dtypes[1:] if in_full]:
        if sampler.values_per_block:
            carries = kernels.group_size(sampler, dtype) if in_full and engine is philox else 1
            for carry in range(carries):
                yield kernels.fill_blocks(engine, sampler, dtype, carry)
        else:
            yield kernels.fill_positions(engine, sampler, dtype)


def shuffle_groups() -> Iterator[list[kernels.Kernel]]:
    philox, md5 = ENGINES.values()
    short = [(philox, size, True) for size in (1, 2, 4, 8)] + [(philox, 4, False), (md5, 4, True)]
    yield [shuffle_kernels.sort_short(*variant) for variant in short]
    for variant in ((philox, 4, 4, True), (philox, 8, 8, False), (md5, 4, 8, True)):
        yield list(shuffle_kernels.sort_long(*variant))
    for unit in shuffle_kernels.UNITS:
        moves = [shuffle_kernels.move(unit, index_size) for index_size in (4, 8)]
        yield [*moves, *shuffle_kernels.reorder(unit)]
    yield [shuffle_kernels.run_step(step) for step in STEPS]


def groups(in_full: bool) -> Iterator[list[kernels.Kernel]]:
    """Kernels that share their headers, which then are parsed once."""
    for sampler in SAMPLERS.values():
        is_core = sampler.header.endswith(CORE) or sampler.cpp.endswith(CORE)
        yield list(fill_kernels(sampler, in_full or is_core))
    for sampler in ROW_SAMPLERS.values():
        dtypes = float_types(sampler) or WIDTHS[: 4 if in_full else 1]
        pairs = itertools.product(ENGINES.values(), dtypes)
        fills = [kernels.fill_rows(engine, sampler, dtype) for engine, dtype in pairs]
        yield [kernels.find_row_fault(sampler), *fills]
        tiled = (kernels.fill_tiled_rows(e, sampler, dtypes[0], 64) for e in ENGINES.values())
        yield [kernel for kernel in tiled if kernel]
    yield [kernels.factor_matrix(dtype) for dtype in _dtypes.FLOATS[:2]]
    yield from shuffle_groups()


def seconds_to_compile(job: Job) -> float:
    (first, *others), architecture = job
    start = time.process_time()
    compile_kernel(first, architecture, others)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--architectures", type=int, nargs="+", default=[75, 90])
    parser.add_argument("--only", default="", help="a part of the kernels' names")
    parser.add_argument("--all", action="store_true", help="every variant for every sampler")
    parser.add_argument("--singly", action="store_true", help="a kernel at a time, as a draw does")
    options = parser.parse_args()
    chosen = [[k for k in group if options.only in k.name] for group in groups(options.all)]
    if options.singly:
        chosen = [[kernel] for group in chosen for kernel in group]
    jobs = [(group, arch) for group in chosen if group for arch in options.architectures]
    if not jobs:
        parser.error("no kernel has that in its name")
    with ProcessPoolExecutor() as pool:
        seconds = list(pool.map(seconds_to_compile, jobs))
    count = sum(len(group) for group, _ in jobs)
    print(f"compiled {count} kernels in {sum(seconds):.0f} s of processor time")
    if options.singly:
        slowest, ((kernel,), architecture) = max(zip(seconds, jobs, strict=True))
        print(f"slowest: {slowest:.2f} s, {kernel.name} for sm_{architecture}")


if __name__ == "__main__":
    main()
