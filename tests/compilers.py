"""Builds C++ that includes the public header, as its users would."""

import ctypes
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

import hashrand

KERNELS = Path(__file__).parent / "kernels"
INCLUDE = f"-I{hashrand.get_include()}"


def run_compiler(compiler, *arguments):
    if shutil.which(compiler) is None:
        pytest.skip(f"{compiler} is not installed")
    command = [compiler, "-std=c++17", INCLUDE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def build(compiler, source, output, *flags):
    result = run_compiler(compiler, *flags, source, "-o", output)
    assert result.returncode == 0, result.stderr
    return output


def host_library(source, folder, *flags):
    """With contraction on and, where this processor has it, fma to contract into."""
    native = ["-march=native"] if platform.machine() == "x86_64" else []
    common = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-ffp-contract=fast", *native]
    return ctypes.CDLL(build("g++", source, folder / "host.so", *common, *flags, "-x", "c++"))


def pointer(array):
    return array.ctypes.data_as(ctypes.c_void_p)


def nvrtc_ptx(source, *flags):
    """As CuPy compiles it, but with no GPU."""
    nvrtc = pytest.importorskip("cuda.bindings.nvrtc")
    _, program = nvrtc.nvrtcCreateProgram(source.read_bytes(), b"user.cu", 0, [], [])
    options = [option.encode() for option in ("--std=c++17", "-arch=compute_90", INCLUDE, *flags)]
    (status,) = nvrtc.nvrtcCompileProgram(program, len(options), options)
    log = bytes(nvrtc.nvrtcGetProgramLogSize(program)[1])
    nvrtc.nvrtcGetProgramLog(program, log)
    assert not status and not log.strip(b"\0"), log.decode()
    ptx = bytes(nvrtc.nvrtcGetPTXSize(program)[1])
    nvrtc.nvrtcGetPTX(program, ptx)
    nvrtc.nvrtcDestroyProgram(program)
    return ptx.decode()
