"""Devices, the kernel compiler and the arrays that results are.

Nothing of CUDA or PyCUDA is imported until a call needs it.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from .. import _native
from . import cpu, cuda_streams, gpu, transfer


def _compile(
    kernels: tuple[tuple[str, tuple[str, ...]], ...], architecture: int
) -> tuple[tuple[bytes, bytes], ...]:
    from .compiler import Kernel, cached_binaries

    return cached_binaries([Kernel(*kernel) for kernel in kernels], architecture)


def _first_gpu_array(*description: Any) -> object:
    gpu.require(need_pycuda=True)
    from .gpuarray import allocate_with, new_array

    _native.connect(new_gpu_array=new_array, allocate_with=allocate_with)
    return new_array(*description)


cpu.limit_instruction_set_as_asked()
_native.connect(
    start_gpu=partial(gpu.require, need_pycuda=False),
    compile=_compile,
    stream_handle=cuda_streams.stream_handle,
    to_host=transfer.to_numpy,
    new_gpu_array=_first_gpu_array,
)
