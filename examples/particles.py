"""Kicks that follow a particle's id, so that a run can be reordered, split and extended."""

import numpy as np

import hashrand

rng = hashrand.Generator(42)


def walk(ids: list[int], steps: range, start: np.ndarray | None = None) -> np.ndarray:
    places = np.zeros((len(ids), 3), np.float32) if start is None else start
    for step in steps:
        kicks = rng.child(ids, step).normal(size=places.shape, dtype=np.float32)
        places = places + hashrand.asnumpy(kicks)
    return places


here = walk([7, 999_999_999_999, 31], range(1000))
there = walk([5, 7], range(1000))
resumed = walk([7], range(600, 1000), start=walk([7], range(600)))
print("particle 7 ends at", here[0])
print("in another batch too:", (here[0] == there[1]).all())
print("and after a pause:", (here[0] == resumed[0]).all())
