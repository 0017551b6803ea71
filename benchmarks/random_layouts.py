"""About 1 GiB of float32 normals in seeded layouts of permuted axes, beside a plain fill."""

from math import prod

import numpy as np

import hashrand

from . import peers
from .harness import Report, seconds
from .layouts import COUNT, beside_plain, permuted

LAYOUTS = 500
WORK = f"{LAYOUTS} random layouts"


def any_layout(picker: np.random.Generator) -> tuple[list[int], list[int]]:
    """Half of them have mostly odd lengths, which fit neither blocks nor sectors."""
    while True:
        axes = int(picker.integers(2, 7))
        longest = (3000, 3000, 500, 500, 120)[axes - 2]
        lengths = np.exp(picker.uniform(np.log(2), np.log(longest), axes - 1)).astype(int)
        shape = (lengths | picker.integers(2)).tolist()
        shape.insert(picker.integers(axes), COUNT // prod(shape))
        order = picker.permutation(axes).tolist()
        if min(shape) > 1 and prod(shape) >= 0.85 * COUNT and order != sorted(order):
            return shape, order


def on_gpu(report: Report) -> None:
    if not report.wants(WORK):
        return
    rng, picker = hashrand.Generator(1, device="cuda"), np.random.default_rng(0)
    memory = rng.random(COUNT, "float32")
    ratios = {}
    for _ in range(LAYOUTS):
        work, call, count = permuted(rng, memory, *any_layout(picker))
        times = seconds(beside_plain(rng, memory, call, count), on_gpu=True)
        ratios[work] = times["contiguous"] / times["hashrand"]
    shares = {"median": 0.5, "10th percentile": 0.1, "1st percentile": 0.01, "least": 0}
    values = {name: np.quantile([*ratios.values()], share) for name, share in shares.items()}
    report.record(WORK, "of a contiguous fill", values)
    for work in sorted(ratios, key=ratios.__getitem__)[:5]:
        report.floor(work, "contiguous", ratios[work], 0.8)
    peers.free_memory()
