"""Measures the transforms' worst errors: all 2^32 words in float32, a sample in float64."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from transforms import float32_errors, float64_ulps, spread_words

CHUNK, SAMPLE = 2**18, 10**6


def main() -> None:
    for law in ("normal", "exponential"):
        chunk = np.arange(CHUNK, dtype=np.uint32)
        errors = [float32_errors(law, chunk + np.uint32(first)) for first in range(0, 2**32, CHUNK)]
        # The sliver again, with further bits of every magnitude.
        errors += [
            float32_errors(law, chunk[: 2**16], more) for more in spread_words(500, 0).tolist()
        ]
        ulps, absolute = np.max(errors, axis=0)
        print(
            f"{law} float32: {ulps:.2f} ulp from 1/8 up, {absolute:.2g} absolute below", flush=True
        )
        print(f"{law} float64: {float64_ulps(law, spread_words(SAMPLE, 1)):.2f} ulp", flush=True)


if __name__ == "__main__":
    main()
