"""The CPU backend."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from .. import _native
from .._checks import Shape, brief
from .._cursor import Engine, Stream
from .._dtypes import DType
from .._parameters import Parameter
from .._request import Request
from .._views import View
from .._walk import NO_ADDRESS, Walk, make_walk
from .base import Allocator

MAX_THREADS = 1024
_VALUES_PER_THREAD = 1 << 17  # fewer do not repay starting a thread

INSTRUCTION_SETS = ("portable", "avx2", "avx512")


def limit_instruction_set(name: str) -> None:
    if name not in INSTRUCTION_SETS:
        choices = ", ".join(INSTRUCTION_SETS)
        raise ValueError(f"HASHRAND_SIMD must be one of {choices}, not {brief(name)}")
    _native.use_simd(INSTRUCTION_SETS.index(name))


limit_instruction_set(os.environ.get("HASHRAND_SIMD", "").strip() or INSTRUCTION_SETS[-1])


def thread_limit() -> int:
    text = (_native.environment(b"HASHRAND_NUM_THREADS") or "").strip()
    if not text:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_THREADS):
        raise ValueError(f"HASHRAND_NUM_THREADS must be from 1 to {MAX_THREADS}, not {brief(text)}")
    return int(text)


class HostMemory:
    """Aligned for any vector load."""

    def __init__(self, nbytes: int) -> None:
        self._array = np.empty(nbytes + 63, np.uint8)
        self.address: int = self._array.ctypes.data + 63 & -64


class HostQueue:
    on_gpu = False

    def __init__(self, thread_limit: int) -> None:
        self._thread_limit = thread_limit

    def threads_for(self, count: int) -> int:
        return min(self._thread_limit, count // _VALUES_PER_THREAD or 1)

    def empty(
        self, shape: Shape, count: int, dtype: np.dtype[Any], allocator: Allocator | None
    ) -> tuple[Any, int]:
        array = np.empty(shape, dtype)
        return array, array.ctypes.data

    def resident(self, view: View) -> View:
        return view

    def find_fault(
        self, request: Request, shape: Shape, parameters: Sequence[Parameter]
    ) -> str | None:
        walk = NO_ADDRESS + make_walk(shape, None, parameters).packed
        return _native.find_fault(request.sampler.number, self.threads_for(prod(shape)), walk)

    def fill(self, request: Request, stream: Stream, position: int, out: int) -> None:
        assert request.prepared is not None
        _native.fill(
            request.sampler.number,
            request.prepared,
            stream.engine.number,
            self.threads_for(request.count),
            stream.address(position),
            out,
            request.dtype.storage,
            request.count,
        )

    def fill_walk(self, request: Request, stream: Stream, position: int, walk: Walk) -> None:
        threads = self.threads_for(request.count)
        engine, packed = stream.engine.number, stream.address(position) + walk.packed
        _native.fill_walk(request.sampler.number, request.prepared, engine, threads, packed)

    def find_row_fault(self, request: Request, count: int, rows: bytes) -> str | None:
        return _native.find_row_fault(request.sampler.number, rows)

    def fill_rows(self, request: Request, engine: Engine, rows: bytes) -> None:
        threads = self.threads_for(request.count)
        _native.fill_rows(request.sampler.number, engine.number, threads, rows)

    def factor(self, job: bytes, size: int, dtype: DType) -> None:
        _native.factor(job, dtype.itemsize == 8)

    def scratch(self, nbytes: int) -> HostMemory:
        return HostMemory(nbytes)

    def download(self, address: int, nbytes: int) -> np.ndarray[Any, np.dtype[np.uint8]]:
        return np.frombuffer(ctypes.string_at(address, nbytes), np.uint8)

    def close(self) -> None:
        pass


# For scalars and checks.
HOST = HostQueue(1)
