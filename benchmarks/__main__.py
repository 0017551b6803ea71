"""Times hashrand through its public API beside the peers that are installed, and writes JSON."""

import argparse
import importlib
from pathlib import Path

from hashrand._runtime import gpu

from . import peers
from .harness import Report

# A suite is a module with `on_gpu(report)`, `on_cpu(report)` or both.
SUITES = [
    "sweep",
    "fills",
    "layouts",
    "random_layouts",
    "generator_arrays",
    "draws",
    "frameworks",
    "calls",
    "host_calls",
    "shuffles",
    "choice",
    "dump",
    "distributions",
    "array_parameters",
    "rows",
    "first_calls",
    "in_kernel",
    "host",
]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=SUITES)
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: both")
    parser.add_argument("--only", default="", help="a regular expression for the work to time")
    parser.add_argument("--output", type=Path, default=Path("build/benchmark.json"))
    options = parser.parse_args()

    parts = ["on_gpu", "on_cpu"]
    if options.device:
        parts = ["on_cpu" if options.device == "cpu" else "on_gpu"]
    if "on_gpu" in parts and (obstacle := gpu.obstacle()):
        if options.device:
            parser.error(f"no usable GPU: {obstacle.reason}")
        print(f"Timing the CPU alone: {obstacle.reason}")
        parts.remove("on_gpu")

    report = Report(peers.describe_machine("on_gpu" in parts), options.only)
    for part in parts:
        for name in options.suites:
            run = getattr(importlib.import_module(f"benchmarks.{name}"), part, None)
            if run:
                report.begin(name, "cuda" if part == "on_gpu" else "cpu")
                run(report)
                report.save(options.output)
    report.print_floors()
    print(f"Wrote {options.output}")


main()
