"""Compiles every GPU kernel with NVRTC, which needs no GPU."""

import argparse
import itertools
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from hashrand import _dtypes
from hashrand._backends.cuda import kernels
from hashrand._backends.cuda.compiler import compile_kernel
from hashrand._cursor import ENGINES
from hashrand._request import SAMPLERS, Sampler

WIDTHS = (_dtypes.UINT64, _dtypes.UINT32, _dtypes.UINT16, _dtypes.UINT8, _dtypes.BOOL)


def fill_kernels(sampler: Sampler) -> Iterator[kernels.Kernel]:
    """Each template for each engine; the other result widths and carries under Philox alone."""
    floats = [dtype for dtype in _dtypes.FLOATS if f"<{dtype.cpp}>" in sampler.cpp]
    first, *narrower = floats or (WIDTHS[1:2] if sampler.cpp.endswith("Bits32") else WIDTHS)
    philox = ENGINES["philox"]
    yield kernels.find_fault(sampler)
    for engine, prepared in itertools.product(ENGINES.values(), (True, False)):
        yield kernels.fill_walk(engine, sampler, first, prepared)
    if sampler.values_per_block:
        for engine in ENGINES.values():
            yield kernels.fill_blocks(engine, sampler, first, 0)
        for dtype in (first, *narrower):
            for carry in range(kernels.group_size(sampler, dtype)):
                yield kernels.fill_blocks(philox, sampler, dtype, carry)


def seconds_to_compile(job: tuple[kernels.Kernel, int]) -> float:
    start = time.process_time()
    compile_kernel(*job)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--architectures", type=int, nargs="+", default=[75, 90])
    parser.add_argument("--only", default="", help="a part of the kernels' names")
    options = parser.parse_args()
    every = dict.fromkeys(k for sampler in SAMPLERS.values() for k in fill_kernels(sampler))
    jobs = [(k, arch) for k in every if options.only in k.name for arch in options.architectures]
    with ProcessPoolExecutor() as pool:
        seconds = list(pool.map(seconds_to_compile, jobs))
    slowest, (kernel, architecture) = max(zip(seconds, jobs, strict=True))
    print(f"compiled {len(jobs)} kernels in {sum(seconds):.0f} s of processor time")
    print(f"slowest: {slowest:.2f} s, {kernel.name} for sm_{architecture}")


if __name__ == "__main__":
    main()
