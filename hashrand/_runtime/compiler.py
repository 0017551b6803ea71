"""Compiles each kernel by itself with NVRTC, through a disk cache. It needs no GPU."""

from __future__ import annotations

import contextlib
import hashlib
import os
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from cuda.bindings import nvrtc

from .._core.errors import DeviceError
from .._core.extras import install_command
from .._core.paths import INCLUDE, cache_folder

# Without -default-device, NVRTC 13.0 and older take a generic lambda for a host function.
_OPTIONS = ("--std=c++17", "--fmad=false", "-default-device", "-DHASHRAND_STRICT_FLAGS")
_SOURCE = b"using namespace hashrand;"
_OLDEST_ARCHITECTURE = 70  # for __grid_constant__


class Kernel(NamedTuple):
    """As native/gpu/kernels.cpp spells it."""

    name: str
    headers: tuple[str, ...]


class Binary(NamedTuple):
    symbol: bytes
    image: bytes


def _call(function: Any, *arguments: Any) -> Any:
    status, *results = function(*arguments)
    if status:
        raise DeviceError(f"NVRTC failed: {status.name}")
    return results[0] if len(results) == 1 else results


@cache
def nvrtc_version() -> tuple[int, int]:
    major, minor = _call(nvrtc.nvrtcVersion)
    return major, minor


def _read(program: Any, get_size: Any, get: Any) -> bytes:
    buffer = bytes(int(_call(get_size, program)))
    _call(get, program, buffer)
    return buffer


def why_too_old(architecture: int) -> str | None:
    gpu = f"the GPU's compute capability {architecture / 10:.1f}"
    if architecture < _OLDEST_ARCHITECTURE:
        return f"{gpu} is below {_OLDEST_ARCHITECTURE / 10:.1f}; set HASHRAND_DEVICE=cpu"
    if architecture < min(_call(nvrtc.nvrtcGetSupportedArchs)):
        cure = install_command("gpu12")
        return f"{gpu} is too old for NVRTC {nvrtc_version()[0]}; {cure}"
    return None


def compile_kernel(kernel: Kernel, architecture: int, others: Sequence[Kernel] = ()) -> Binary:
    """Machine code, or PTX for a GPU that is newer than NVRTC. It holds the `others` too."""
    if reason := why_too_old(architecture):
        raise DeviceError(reason)
    known = _call(nvrtc.nvrtcGetSupportedArchs)
    is_known = architecture in known
    older = max(arch for arch in known if arch <= architecture)
    headers = dict.fromkeys(header for each in (kernel, *others) for header in each.headers)
    options = [
        *_OPTIONS,
        f"--gpu-architecture={'sm' if is_known else 'compute'}_{older}",
        # NVRTC would look for a relative path in the working directory first.
        *(f"--pre-include={INCLUDE / header}" for header in headers),
    ]
    program = _call(nvrtc.nvrtcCreateProgram, _SOURCE, b"hashrand.cu", 0, [], [])
    try:
        for each in (kernel, *others):
            _call(nvrtc.nvrtcAddNameExpression, program, each.name.encode())
        (status,) = nvrtc.nvrtcCompileProgram(program, len(options), [*map(os.fsencode, options)])
        if status:
            log = _read(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
            raise DeviceError(f"{kernel.name} did not compile:\n{log.decode(errors='replace')}")
        symbol = _call(nvrtc.nvrtcGetLoweredName, program, kernel.name.encode())
        if is_known:
            return Binary(symbol, _read(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN))
        return Binary(symbol, _read(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX))
    finally:
        nvrtc.nvrtcDestroyProgram(program)


@cache
def _sources_digest() -> bytes:
    digest = hashlib.sha256()
    for path in sorted(INCLUDE.rglob("*.*h")):
        digest.update(path.read_bytes())
    return digest.digest()


def cached_binary(kernel: Kernel, architecture: int) -> Binary:
    """A cache file is a checksum, the symbol, a zero byte and the image."""
    identity = repr((kernel, architecture, nvrtc_version(), _OPTIONS)).encode() + _sources_digest()
    folder = cache_folder()
    path = folder and folder / f"{hashlib.sha256(identity).hexdigest()[:40]}.kernel"
    if path:
        with contextlib.suppress(OSError):
            stored = path.read_bytes()
            if stored[:32] == hashlib.sha256(identity + stored[32:]).digest():
                symbol, _, image = stored[32:].partition(b"\0")
                return Binary(symbol, image)
    binary = compile_kernel(kernel, architecture)
    if path:
        body = b"\0".join(binary)
        with contextlib.suppress(OSError):  # a cache that cannot be written only costs time
            _replace(path, hashlib.sha256(identity + body).digest() + body)
    return binary


def cached_binaries(kernels: Sequence[Kernel], architecture: int) -> tuple[Binary, ...]:
    """The first is compiled on this thread, and the others beside it."""
    jobs: list[Callable[[], Binary]] = [partial(cached_binary, k, architecture) for k in kernels]
    with ThreadPoolExecutor() as threads:
        with contextlib.suppress(RuntimeError):  # it starts none once the main thread has ended
            jobs[1:] = [threads.submit(job).result for job in jobs[1:]]
        return tuple(job() for job in jobs)


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not a tempfile, whose mode would ignore the umask and keep a shared cache from other users.
    temporary = path.with_suffix(f".{secrets.token_hex(8)}.part")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
