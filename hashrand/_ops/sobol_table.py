"""The direction numbers and keys of a Sobol sequence, as cuda/hashrand/draws/sobol.h takes them."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .._core.origin import Origin
from .._native import host_view, lone_queue

MOST_DIMENSIONS = 21_201
DIGITS, KEY_WORDS = 32, 8
NDArray = np.ndarray[Any, Any]


@cache
def _joe_and_kuo() -> tuple[NDArray, NDArray]:
    """Each dimension's primitive polynomial, and its first odd numbers m."""
    with np.load(Path(__file__).with_name("data") / "joe_kuo.npz") as stored:
        return stored["polynomials"], stored["initial"]


def _directions(dimensions: int) -> NDArray:
    """By Bratley and Fox's recurrence (1988), with the digits of each number in reverse."""
    polynomials, initial = (part[..., :dimensions] for part in _joe_and_kuo())
    degrees = np.frexp(polynomials)[1] - 1
    numbers = np.zeros((DIGITS, dimensions), np.uint32)
    for k, row in enumerate(initial):
        for bit in range(k + 1):
            numbers[k] |= (row >> np.uint32(bit) & np.uint32(1)) << np.uint32(k - bit)
    numbers[:, 0] = 1 << np.arange(DIGITS, dtype=np.uint32)
    for degree in map(int, np.unique(degrees[1:])):
        columns = slice(*np.searchsorted(degrees, (degree, degree + 1)))
        part, back = numbers[:, columns], np.arange(degree, dtype=np.uint32)[:, None]
        is_used = polynomials[columns] >> back & np.uint32(1)  # of rows k - degree and on
        for k in range(degree, DIGITS):
            earlier = np.bitwise_xor.reduce(part[k - degree : k] * is_used)
            part[k] = earlier ^ part[k - degree] << np.uint32(degree)
    return numbers


def make_table(dimensions: int, keys: Origin) -> NDArray:
    words = np.empty((dimensions, KEY_WORDS), np.uint32)
    with lone_queue() as queue:
        queue.fill("Bits32", (), keys, host_view(words))
    return np.ascontiguousarray(np.vstack([_directions(dimensions), words.T]))
