"""What a run of any test battery takes, and the report that it leaves."""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import IO, Any

from .._ops.dump import ascii_form
from .._ops.dump.files import open_output, open_stream, write_all
from .._ops.dump.plan import CACHED_WORDS, Chunks
from .._version import __version__
from . import source
from .commentary import commentary
from .pipes import feed
from .progress import format_duration
from .sizes import format_size

EARLY_END = "the input ended before the battery did"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--file", help="test a raw or ascii dump instead of the stream")
    parser.add_argument("--json", metavar="FILE", help="write the report here")
    parser.add_argument("--log", metavar="FILE", help="write the battery's own output here")
    parser.add_argument("--force", action="store_true", help="replace those files if they exist")
    source.add_options(parser)


class DumpFile:
    """Goes through a pipe, since Dieharder would rewind a file that is too short."""

    def __init__(self, options: argparse.Namespace) -> None:
        if given := [name for name in source.OPTIONS if getattr(options, name) is not None]:
            raise ValueError(f"--{given[0]} chooses a stream, so it cannot go with --file")
        self._path = Path(options.file)
        if self._path.exists() and not self._path.is_file():
            raise ValueError(f"--file must be a regular file, and {self._path} is not")
        with self._path.open("rb") as file:
            self._header_length = ascii_form.header_length(file.read(4096))

    def chunks(self) -> Chunks:
        with self._path.open("rb") as file:
            if self._header_length:
                file.seek(self._header_length)
                yield from (words.view("u1").data for words in ascii_form.decode(file))
            else:
                while data := file.read(4 * CACHED_WORDS):
                    yield memoryview(data)

    def describe(self) -> dict[str, str | None]:
        return {"file": self._path.name}


class Session(ExitStack):
    """Opens the outputs first, so that a bad name does not cost a long run.

    Nor does a failure to print or to log while it is open.
    """

    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__()
        named = [name for name in (options.file, options.json, options.log) if name is not None]
        if len(set(map(os.path.realpath, named))) < len(named):
            raise ValueError("--file, --json and --log must name different files")
        self._input = (
            source.Source(options, threads=1) if options.file is None else DumpFile(options)
        )
        self._json: IO[bytes] | None = None
        self._log: IO[str] | None = None
        with ExitStack() as files:
            self._json_output = files.enter_context(ExitStack())
            if options.json is not None:
                output = open_output(options.json, 0, options.force, "--force")
                self._json = self._json_output.enter_context(output)
            if options.log is not None:
                log = files.enter_context(_open_log(options.log, options.force))
                self._log = files.enter_context(commentary(log, options.log))
            stdout = files.enter_context(commentary(sys.stdout, "standard output"))
            files.enter_context(redirect_stdout(stdout))
            self.push(files.pop_all())
        if isinstance(self._input, source.Source):
            self._input.announce_seed()
        self.problems: list[str] = []
        self._bytes_fed = 0
        self._started = time.monotonic()

    def run(self, command: Sequence[str], on_line: Callable[[str], None]) -> None:
        """Feeds a program the input from its start."""

        def log_and_pass(line: str) -> None:
            if self._log:
                self._log.write(line)
            on_line(line)

        status, bytes_fed = feed(command, self._input.chunks(), log_and_pass)
        self._bytes_fed += bytes_fed
        if status and not self.problems:
            self.problems.append(f"the battery ended with status {status}")

    def finish(self, results: list[dict[str, Any]], expected_count: int, **fields: Any) -> int:
        """Writes the report, prints its summary and returns the exit status."""
        problems = list(dict.fromkeys(self.problems))
        if len(results) != expected_count:
            problems.append(f"{len(results)} results came instead of {expected_count}")
        passed = not problems and all(result["assessment"] != "FAILED" for result in results)
        report = {
            "hashrand": __version__,
            "stream": self._input.describe(),
            "seconds": round(time.monotonic() - self._started),
            "bytes_fed": self._bytes_fed,
            "passed": passed,
            "problems": problems,
            **fields,
            "results": results,
        }
        try:
            with self._json_output:  # leaving it puts the file in place
                if self._json:
                    write_all(self._json, memoryview(to_json(report).encode()))
        finally:
            print(summary(report))
        return 0 if passed else 1


def _open_log(name: str, force: bool) -> IO[str]:
    """Written in place, so that it can be followed and outlives an interrupted run."""
    if stream := open_stream(name):
        return io.TextIOWrapper(stream)
    if os.path.isfile(name) and not force:
        raise ValueError(f"{name} exists; pass --force to replace it")
    return open(name, "w")


def to_json(report: dict[str, Any]) -> str:
    """With a line for each result."""

    def spell(value: Any) -> str:
        if not (isinstance(value, list) and value and isinstance(value[0], dict)):
            return json.dumps(value)
        return "[\n" + ",\n".join(f"  {json.dumps(row)}" for row in value) + "\n ]"

    return (
        "{\n" + ",\n".join(f' "{key}": {spell(value)}' for key, value in report.items()) + "\n}\n"
    )


def summary(report: dict[str, Any]) -> str:
    tally = Counter(result["assessment"] for result in report["results"])
    verdict = "PASSED" if report["passed"] else "FAILED" if tally["FAILED"] else "INCOMPLETE"
    headline = (
        f"{verdict}: {tally['PASSED']} passed, {tally['WEAK']} weak, {tally['FAILED']} failed "
        f"({report['battery']} {report['form']}, {format_size(report['bytes_fed'])} "
        f"in {format_duration(report['seconds'])})"
    )
    return "\n".join([headline, *(f"  {problem}" for problem in report["problems"])])
