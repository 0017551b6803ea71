"""How to install the extras of setup.cfg. No index has hashrand, so a hint names their packages."""

import shlex
from importlib.util import find_spec

EXTRAS: dict[str, tuple[str, ...]] = {
    "gpu12": ("cuda-bindings>=12.8,<13", "nvidia-cuda-nvrtc-cu12>=12.1"),
    "gpu13": ("cuda-bindings>=13,<14", "nvidia-cuda-nvrtc>=13,<14"),
    "dask": ("dask[array]>=2024.1",),
}
EXTRAS["cuda12"] = (*EXTRAS["gpu12"], "pycuda>=2024.1")
EXTRAS["cuda13"] = (*EXTRAS["gpu13"], "pycuda>=2025.1.2")
INSTALL_CUPY = "`pip install cupy-cuda13x`, or under CUDA 12 `pip install cupy-cuda12x`"


def install_command(extra: str) -> str:
    return f"pip install {shlex.join(EXTRAS[extra])}"


def require(module: str, title: str) -> None:
    """For the subpackage that is named after a framework."""
    if find_spec(module) is None:
        raise ModuleNotFoundError(
            f"hashrand.{module} needs {title}, which is missing: pip install {module}", name=module
        )
