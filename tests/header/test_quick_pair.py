"""The arrangement of a float64 normal that compiled loops use gives the definition's bits."""

import ctypes

import numpy as np
import pytest
from compilers import KERNELS, host_library, pointer
from helpers import assert_same

from hashrand import _native


@pytest.mark.skipif(_native.instruction_set() == "portable", reason="needs AVX2")
def test_at_every_anchors_edge_and_where_rounding_carries(tmp_path):
    flags = ("-O2", "-ffp-contract=off", "-DHASHRAND_STRICT_FLAGS")
    library = host_library(KERNELS / "quick_pair.cpp", tmp_path, *flags)
    edges = (np.arange(256, 513)[:, None] << np.arange(3, 24)).ravel()
    highs = np.minimum(edges[:, None] + [-1, 0, 1], 2**32 - 1).ravel()
    lows = [0, 1, 2**10, 2**10 + 1, 2**31, 2**32 - 2**10 - 1, 2**32 - 2**10, 2**32 - 1]
    crafted = np.stack(np.meshgrid(lows, highs), -1).reshape(-1, 2)
    blocks = np.random.default_rng(1).integers(2**32, size=(2 * len(crafted), 4), dtype=np.uint32)
    blocks[: len(crafted), :2] = crafted
    blocks[::7, 2:] = [[0, 2**31]]
    found = np.full((len(blocks), 6), np.nan)
    library.pairs(pointer(blocks), ctypes.c_long(len(blocks)), pointer(found))
    is_taken = (blocks[:, 1] >= 2**12) & (blocks[:, 0] < 2**32 - 2**10)
    assert_same(np.isfinite(found).all(1), is_taken)
    stored, picked, defined = np.split(found[is_taken], 3, axis=1)
    assert_same(stored, defined)
    assert_same(picked, defined)
