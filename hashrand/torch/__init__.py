"""Pure functions of a key, as PyTorch operators. They compile, export, vmap and differentiate.

A key is a generator's state as a tensor, with six words on its last axis. Each function gives what
that generator's next draw would, and leaves the key as it is: make a new one with `child`.
"""

from .._core.extras import require

require("torch", "PyTorch")

from . import _names
from ._names import *
from ._sampler import ShuffleSampler

__all__ = ["ShuffleSampler"]
__all__ += _names.__all__
