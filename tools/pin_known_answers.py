"""Adds known answers for the calls of tests/cases.py that have none. It never changes one."""

import json
import sys
from pathlib import Path

from hashrand._core.origin import ENGINES
from hashrand.cli import selftest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from cases import PINNED, without_digests


def main() -> None:
    pinned = list(map(without_digests, selftest.load_answers()))
    with selftest.ANSWERS.open("a") as file:
        for call in PINNED:
            if call not in pinned:
                digests = {engine: selftest.digest(call, engine, "cpu") for engine in ENGINES}
                print(json.dumps(call | digests), file=file)


if __name__ == "__main__":
    main()
