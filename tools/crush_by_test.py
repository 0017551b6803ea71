"""Runs a TestU01 battery test by test, on several cores, and resumes from its report.

Test number t reads the stream from position (t - 1) * 2**40, so no two share a word and their
order does not matter. The report is rewritten whole after each test, and its seconds are the
processor's.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from crush import RESULT_COUNTS, Output, build_driver

from hashrand import Generator, __version__, get_include
from hashrand._core.origin import ENGINES
from hashrand._ops.dump.files import open_output
from hashrand.cli import battery, run_reporting_errors

TEST_COUNTS = {"SmallCrush": 10, "Crush": 96, "BigCrush": 106}
WORDS_APART = 2**40
FROM_THE_START = {"position": "0", "interleave": None, "device": "cpu"}


def build_stream(folder, engine):
    source, built = Path(__file__).with_name("crush_stream.cpp"), Path(folder, "stream.o")
    flags = ["-std=c++17", "-O3", "-march=native", "-Wno-psabi", f"-DENGINE={engine.capitalize()}"]
    subprocess.run(["c++", *flags, "-I", get_include(), "-c", source, "-o", built], check=True)
    return built


def run_test(number, driver, form, rng):
    position, output = (number - 1) * WORDS_APART, Output()
    start = f"{rng.state['key']} {rng.state['sequence']} {position // 4}"
    ran = subprocess.run([driver, form, str(number)], input=start, capture_output=True, text=True)
    for line in ran.stdout.splitlines():
        output.read(line)
    if ran.returncode or not output.results:
        raise ValueError(f"test {number} ended with status {ran.returncode}: {ran.stderr}")

    def numbers(label):
        return map(int, re.search(rf"^{label}\t(.*)", ran.stdout, re.MULTILINE)[1].split())

    (offset, word), (taken, seconds) = numbers("word"), numbers("taken")
    if word != rng.at(position + offset).bits():
        raise ValueError(f"test {number} read other words than the library gives")
    test = {"number": number, "position": str(position), "bytes_fed": 4 * taken, "seconds": seconds}
    return test, output


def open_report(options):
    report = {
        "hashrand": __version__,
        "stream": {"engine": options.engine, "seed": str(options.seed), **FROM_THE_START},
        "seconds": 0,
        "bytes_fed": 0,
        "passed": False,
        "problems": [],
        "battery": "TestU01",
        "version": None,
        "form": options.battery,
        "tests": [],
        "results": [],
    }
    if not options.json.exists():
        return report
    earlier = json.loads(options.json.read_text())
    if not isinstance(earlier, dict) or earlier.keys() != report.keys():
        raise ValueError(f"{options.json} is not the report of a run test by test")
    for field in ("stream", "form"):
        if earlier[field] != report[field]:
            raise ValueError(f"{options.json} is of another run: its {field} is {earlier[field]}")
    return earlier


def save(report, path):
    tests, results, form = report["tests"], report["results"], report["form"]
    for rows in (tests, results):
        rows.sort(key=lambda row: row["number"])
    problems = []
    if len(tests) < TEST_COUNTS[form]:
        problems = [f"{len(tests)} of {TEST_COUNTS[form]} tests have run"]
    elif len(results) != RESULT_COUNTS[form]:
        problems = [f"{len(results)} results came instead of {RESULT_COUNTS[form]}"]
    report["problems"] = problems
    report["passed"] = not problems and all(row["assessment"] != "FAILED" for row in results)
    for total in ("seconds", "bytes_fed"):
        report[total] = sum(test[total] for test in tests)
    with open_output(path, 0, overwrite=True, permission="") as file:
        file.write(battery.to_json(report).encode())


def run(options):
    if options.jobs < 1 or (options.limit or 0) < 0:
        raise ValueError("--jobs must be at least 1, and --limit at least 0")
    rng = Generator(options.seed, engine=options.engine, device="cpu")
    report = open_report(options)
    save(report, options.json)
    done = {test["number"] for test in report["tests"]}
    left = [number for number in range(1, TEST_COUNTS[options.battery] + 1) if number not in done]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        driver = build_driver(folder, build_stream(folder, options.engine))
        runs = [
            pool.submit(run_test, number, driver, options.battery, rng)
            for number in left[: options.limit]
        ]
        try:
            for finished in as_completed(runs):
                test, output = finished.result()
                report["tests"].append(test)
                report["results"] += [{"number": test["number"], **row} for row in output.results]
                report["version"] = output.version
                save(report, options.json)
        finally:
            pool.shutdown(cancel_futures=True)
    print(battery.summary(report))
    return 0 if report["passed"] else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battery", choices=TEST_COUNTS, default="BigCrush")
    parser.add_argument("--engine", choices=ENGINES, type=str.lower, default="philox")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--json", type=Path, required=True, help="the report; resumed if it exists")
    parser.add_argument("--jobs", type=int, default=1, help="tests to run at a time")
    parser.add_argument("--limit", type=int, help="stop after this many more tests")
    sys.exit(run_reporting_errors(run, parser.parse_args()))
