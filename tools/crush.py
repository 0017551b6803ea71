"""Runs a TestU01 battery on the stream or on a dump, and reports as `hashrand test` does."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from hashrand.cli import battery, run_reporting_errors

RESULT_COUNTS = {"SmallCrush": 15, "Crush": 144, "BigCrush": 160}
# TestU01 lists a p-value within WEAK of 0 or 1 as suspect; one within FAILED is a clear failure.
WEAK, FAILED = 1e-3, 1e-10


def build_driver(folder, *more):
    driver = Path(folder, "crush")
    source = Path(__file__).with_suffix(".c")
    # Linked statically, a test takes fewer steps for each word.
    libraries = [f"-l:libtestu01{part}.a" for part in ("", "probdist", "mylib")]
    if subprocess.run(["cc", "-O2", source, *more, "-o", driver, *libraries, "-lm"]).returncode:
        raise ValueError("the driver needs TestU01: Debian's libtestu01-0-dev, in non-free")
    return str(driver)


def assess(p):
    tail = min(p, 1 - p)
    return "FAILED" if tail < FAILED else "WEAK" if tail < WEAK else "PASSED"


class Output:
    """What the driver has printed."""

    def __init__(self):
        self.results, self.version, self.ended_early = [], None, False

    def read(self, line):
        if line.startswith("result\t"):
            _, test, p = line.split("\t")
            result = {"test": test.strip(), "p": float(p), "assessment": assess(float(p))}
            self.results.append(result)
            print("{test:<36}{p:<12.3g}{assessment}".format(**result), flush=True)
        elif match := re.search(r"Version:\s+TestU01 (\S+)", line):
            self.version = match[1]
        elif battery.EARLY_END in line:
            self.ended_early = True


def run(options):
    output = Output()

    def on_line(line):
        output.read(line)
        if match := re.fullmatch(r"(s[a-z]+_\w+) test:\s*", line):
            print(f"running {match[1]}", file=sys.stderr)

    with tempfile.TemporaryDirectory() as folder:
        driver = build_driver(folder)
        with battery.Session(options) as session:
            session.run([driver, options.battery], on_line)
            if output.ended_early:
                session.problems = [battery.EARLY_END]
            fields = {"battery": "TestU01", "version": output.version, "form": options.battery}
            return session.finish(output.results, RESULT_COUNTS[options.battery], **fields)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battery", choices=RESULT_COUNTS, default="Crush")
    battery.add_options(parser)
    sys.exit(run_reporting_errors(run, parser.parse_args()))
