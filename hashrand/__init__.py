"""Counter-based random numbers at memory speed, with the same bits on every GPU and CPU."""

from ._errors import DeviceError, DeviceWarning
from ._functions import asnumpy, rand, randn, release_memory, seed
from ._generator import Generator, default_rng
from ._paths import get_include
from ._version import __version__

__all__ = [
    "DeviceError",
    "DeviceWarning",
    "Generator",
    "__version__",
    "asnumpy",
    "default_rng",
    "get_include",
    "rand",
    "randn",
    "release_memory",
    "seed",
]
