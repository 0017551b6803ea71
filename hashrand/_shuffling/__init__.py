"""Permutations, shuffles and samples."""
