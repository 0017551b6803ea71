"""The Generator and the global functions: the methods that users call, and taking positions."""

from .. import _native
from .._core.dynamo import hide_from_dynamo
from .array import GeneratorArray
from .generator import Generator, default_rng
from .lazy import LazySamplers
from .shards import draw_shard

__all__ = ["Generator", "GeneratorArray", "default_rng"]

hide_from_dynamo(LazySamplers)  # users call it, though hashrand does not export it
_native.connect(draw_shard=draw_shard)
