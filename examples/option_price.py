"""Prices a European call by Monte Carlo in a PyCUDA kernel, and checks it against Black-Scholes.

With --checkpoint it may be stopped and started again, and ends with the very same price.
"""

import argparse
import json
import math
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pycuda.autoprimaryctx  # noqa: F401
from pycuda import gpuarray
from pycuda.compiler import SourceModule

import hashrand

SPOT, STRIKE, RATE, VOLATILITY, YEARS = 100.0, 105.0, 0.03, 0.2, 1.0
PATHS, STEPS, THREADS = 2**20, 64, 256
DISCOUNT = math.exp(-RATE * YEARS)


def black_scholes() -> float:
    spread, cdf = VOLATILITY * math.sqrt(YEARS), NormalDist().cdf
    d = math.log(SPOT / (STRIKE * DISCOUNT)) / spread
    return SPOT * cdf(d + spread / 2) - STRIKE * DISCOUNT * cdf(d - spread / 2)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--batches", type=int, default=16, help=f"of {PATHS} paths, in all")
parser.add_argument("--checkpoint", type=Path)
options = parser.parse_args()
if options.batches < 1:
    parser.error("--batches must be at least 1")

source = Path(__file__).with_suffix(".cu").read_text()
kernel = SourceModule(source, include_dirs=[hashrand.get_include()]).get_function("payoffs")
step = YEARS / STEPS
terms = np.array([SPOT, STRIKE, (RATE - VOLATILITY**2 / 2) * step, VOLATILITY * math.sqrt(step)])
payoffs = gpuarray.empty(PATHS, np.float64)

rng, total, squares = hashrand.Generator(2024), 0.0, 0.0
if options.checkpoint and options.checkpoint.exists():
    rng.state, total, squares = json.loads(options.checkpoint.read_text())
    print(f"resuming after {rng.position} paths")

while rng.position < options.batches * PATHS:
    shape = {"grid": (PATHS // THREADS, 1), "block": (THREADS, 1, 1)}
    kernel(rng.reserve(PATHS), np.int32(STEPS), *terms, payoffs, **shape)
    batch = DISCOUNT * payoffs.get()
    total, squares = total + batch.sum(), squares + (batch * batch).sum()
    if options.checkpoint:
        part = options.checkpoint.with_name(options.checkpoint.name + ".part")
        part.write_text(json.dumps([rng.state, total, squares]))
        part.replace(options.checkpoint)

price, exact = float(total / rng.position), black_scholes()
error = math.sqrt((squares / rng.position - price**2) / rng.position)
print(f"Monte Carlo {price!r} +- {error:.4f} from {rng.position} paths; Black-Scholes {exact:.4f}")
if abs(price - exact) > 5 * error:
    raise SystemExit("the two prices are more than five standard errors apart")
