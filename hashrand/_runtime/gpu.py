"""Whether a GPU can be used, and if not, why."""

from __future__ import annotations

import ctypes
import glob
from functools import partial
from typing import Any, NamedTuple

from .. import _native
from .._core.errors import DeviceError
from .._core.extras import install_command

_NO_DEVICE, _NOT_INITIALISED, _STUB_LIBRARY = 100, 3, 34
_COMPUTE_MAJOR, _COMPUTE_MINOR = 75, 76


class Obstacle(NamedTuple):
    reason: str  # with its cure
    gpu_present: bool = True


def driver_version() -> int:
    """As 13000 for CUDA 13.0."""
    version = ctypes.c_int()
    ctypes.CDLL("libcuda.so.1").cuDriverGetVersion(ctypes.byref(version))
    return version.value


def newest_architecture() -> int:
    """Of the visible GPUs, as 90 for compute capability 9.0."""
    driver, answer = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()

    def ask(function: Any, *arguments: int) -> int:
        function(ctypes.byref(answer), *arguments)
        return answer.value

    gpus = [ask(driver.cuDeviceGet, number) for number in range(ask(driver.cuDeviceGetCount))]
    read = partial(ask, driver.cuDeviceGetAttribute)
    return max(10 * read(_COMPUTE_MAJOR, gpu) + read(_COMPUTE_MINOR, gpu) for gpu in gpus)


def obstacle(need_pycuda: bool = True) -> Obstacle | None:
    """Why no GPU can be used, if none can."""
    try:
        status = ctypes.CDLL("libcuda.so.1").cuInit(0)
    except OSError:
        status = _STUB_LIBRARY
    if status == _NOT_INITIALISED:
        raise DeviceError(_native.FORKED)
    if status == _STUB_LIBRARY:
        present = bool(glob.glob("/dev/nvidia[0-9]*"))
        return Obstacle("NVIDIA's driver (libcuda.so.1) was not found; install it", present)
    if status == _NO_DEVICE:
        return Obstacle("the driver sees no GPU; check CUDA_VISIBLE_DEVICES", False)
    if status:
        return Obstacle(f"the driver failed to start (error {status}); check nvidia-smi")
    major = driver_version() // 1000
    if major < 12:
        return Obstacle(f"the driver supports only CUDA {major}; update it")
    series = min(major, 13)
    cure = install_command(f"gpu{series}")  # PyCUDA would not build without the toolkit
    try:
        from .compiler import nvrtc_version, why_too_old

        if nvrtc_version()[0] > major:
            return Obstacle(f"NVRTC is newer than the driver's CUDA {major}; {cure}")
    except Exception as error:  # the bindings raise several kinds for a missing library
        return Obstacle(f"cuda-bindings or NVRTC cannot be loaded ({_first_line(error)}); {cure}")
    if reason := why_too_old(newest_architecture()):
        return Obstacle(reason)
    if need_pycuda:
        try:
            import pycuda.gpuarray  # noqa: F401
        except (ImportError, OSError) as error:
            return Obstacle(
                f"PyCUDA cannot be imported ({_first_line(error)}). like='torch' and like='cupy' "
                "do without it. To get it, `conda install -c conda-forge pycuda`, or with the "
                f"toolkit's nvcc on the PATH: {install_command(f'cuda{series}')}"
            )
    return None


def require(need_pycuda: bool) -> None:
    found = obstacle(need_pycuda)
    if found is not None:
        raise DeviceError(f"the GPU cannot be used: {found.reason}")


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:120]
