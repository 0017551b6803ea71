"""Counter-based random numbers at memory speed, with the same bits on every GPU and CPU."""

from ._errors import DeviceError, DeviceWarning
from ._functions import asnumpy, permutation, rand, randn, release_memory, seed, shuffle
from ._generator import Generator, default_rng
from ._interop import BitGenerator, LazyArray, Random
from ._paths import get_include
from ._version import __version__

__all__ = [
    "BitGenerator",
    "DeviceError",
    "DeviceWarning",
    "Generator",
    "LazyArray",
    "Random",
    "__version__",
    "asnumpy",
    "default_rng",
    "get_include",
    "permutation",
    "rand",
    "randn",
    "release_memory",
    "seed",
    "shuffle",
]
