"""Scalar samplers for `@njit` functions on the CPU, under `prange` and `cache=True` too.

`normal(key, i, loc, scale)` is element `i` of the next draw of the generator with that state. A
key is what `key` or `child` gave, or a row of a GeneratorArray's `states`.
"""

from .._core.extras import require

require("numba", "Numba")

from . import _samplers
from ._keys import child, key
from ._samplers import *

__all__ = ["child", "key"]
__all__ += _samplers.__all__
