"""Counter-based random numbers at memory speed, with the same bits on every GPU and CPU."""

from . import _compat
from ._adapters.bit_generator import BitGenerator
from ._adapters.python_random import Random
from ._core.dynamo import hide_from_dynamo as _hide_from_dynamo
from ._core.errors import DeviceError, DeviceWarning
from ._core.paths import get_include
from ._core.types import Array
from ._generator import Generator, GeneratorArray, default_rng
from ._generator.functions import asnumpy, permutation, rand, randn, release_memory, seed, shuffle
from ._lazy.array import LazyArray
from ._ops.shuffled_range import ShuffledRange
from ._ops.sobol import Sobol
from ._runtime.transfer import _to_gpu_array
from ._version import __version__

__all__ = [
    "Array",
    "BitGenerator",
    "DeviceError",
    "DeviceWarning",
    "Generator",
    "GeneratorArray",
    "LazyArray",
    "Random",
    "ShuffledRange",
    "Sobol",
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

_compat.add_old_modules()
_compat.publish(_to_gpu_array)
for _name in __all__:
    _compat.publish(globals()[_name])
    _hide_from_dynamo(globals()[_name])
