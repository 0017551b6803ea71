"""Kicks that follow a particle's id, so that they do not depend on which machine holds it."""

import numpy as np

import hashrand

PARTICLES, STEPS = 10**12, 1000

kicks = hashrand.Generator(42).lazy.normal(size=(PARTICLES, STEPS, 3), dtype=np.float32)
print(f"{kicks}: {kicks.nbytes / 1e15:.0f} PB, none of it stored")


def final_places(ids: list[int]) -> np.ndarray:
    return sum(hashrand.asnumpy(kicks[ids, step]) for step in range(STEPS))


here, there = final_places([7, 999_999_999_999, 31]), final_places([5, 7])
print("particle 7 ends at", here[0], "| in another batch too:", (here[0] == there[1]).all())
