"""Philox words, and float32 uniforms, normals and Gumbels, inside `@triton.jit`.

Each takes a pointer to a key's six words, which are contiguous, and offsets. It gives those
elements of the next draw of the generator with that state. An offset that is negative or past the
stream's end gives NaN, or a word with every bit set.
"""

from .._core.extras import require

require("triton", "Triton")

from ._draws import bits, gumbel, normal, random

__all__ = ["bits", "gumbel", "normal", "random"]
