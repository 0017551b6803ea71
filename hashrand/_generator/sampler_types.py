"""The samplers, under the names that sampler_types.pyi types: eager, of an array, and lazy."""

from .samplers import Samplers

ArraySamplers = LazySamplers = Samplers

__all__ = ["ArraySamplers", "LazySamplers", "Samplers"]
