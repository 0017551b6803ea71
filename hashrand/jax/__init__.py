"""Pure functions of a key, for JAX's `jit`, `vmap`, `scan`, `grad` and `shard_map`.

A key is a generator's state as an array, with six words on its last axis. Each function gives what
that generator's next draw would, and leaves the key as it is: make a new one with `child`.
"""

from .._core.extras import require

require("jax", "JAX")

import jax

if jax.__version_info__ < (0, 10):
    raise ImportError("hashrand.jax needs a newer JAX, and so Python 3.11: pip install 'jax>=0.10'")

from ._names import *
from ._names import __all__ as __all__
