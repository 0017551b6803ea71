"""Check known answers on this machine's CPU and GPU."""

from __future__ import annotations

import argparse
import hashlib
import json
import struct
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .._core.origin import ENGINES
from .._core.types import EngineName
from .._generator import Generator
from .._generator.functions import asnumpy
from .._native import thread_limit
from .._runtime import gpu
from .._runtime.placement import as_device

ANSWERS = Path(__file__).with_name("known_answers.jsonl")
# An odd start whose draw crosses block 2^32, so that carries and edges are exercised.
SEED, SEQUENCE, POSITION, SIZE = 42, 7, 2**34 - 50_001, 100_003


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help="cpu, cuda or cuda:N (default: the CPU and a usable GPU)")


def run(options: argparse.Namespace) -> int:
    if options.device is not None:
        devices = [str(as_device(options.device, "--device").name)]
    else:
        obstacle = gpu.obstacle()
        devices = ["cpu"] if obstacle else ["cpu", "cuda"]
        if obstacle:
            print(f"cuda: not tested: {obstacle.reason}")
    failures = 0
    for device in devices:
        with ThreadPoolExecutor(thread_limit()) as pool:  # a GPU has many kernels to compile
            results = dict(pool.map(lambda check: (check[0], check[1]()), checks(device)))
        wrong = [label for label, passed in results.items() if not passed]
        for label in wrong:
            print(f"{device}: WRONG: {label}")
        print(f"{device}: {len(results) - len(wrong)} of {len(results)} known answers match")
        failures += len(wrong)
    return 1 if failures else 0


def checks(device: str) -> Iterator[tuple[str, Callable[[], bool]]]:
    yield "philox against C++26's std::philox4x32", partial(_matches_cpp_standard, device)
    yield "md5 against hashlib", partial(_matches_hashlib, device)
    has_bfloat = find_spec("ml_dtypes") is not None
    for answer in load_answers():
        if has_bfloat or "bfloat16" not in str(answer):
            for engine in ENGINES:
                label = " ".join([engine, *(str(answer[k]) for k in answer if k not in ENGINES)])
                yield label, partial(_matches_answer, answer, engine, device)


def load_answers() -> list[dict[str, Any]]:
    return [json.loads(line) for line in ANSWERS.read_text().splitlines()]


def digest(call: dict[str, Any], engine: EngineName, device: str) -> str:
    rng = Generator(SEED, engine=engine, device=device, sequence=SEQUENCE, position=POSITION)
    values = asnumpy(_perform(rng, call, device))
    return hashlib.sha256(values.tobytes()).hexdigest()[:16]


def _perform(owner: Any, call: dict[str, Any], device: str) -> Any:
    """An argument that is itself a call is drawn from seed 0. `then` is a call on the result."""

    def given(value: Any) -> Any:
        is_call = isinstance(value, dict)
        return _perform(Generator(0, device=device), value, device) if is_call else value

    options = {name: given(value) for name, value in call["options"].items()}
    result = getattr(owner, call["method"])(*map(given, call["arguments"]), **options)
    return _perform(result, call["then"], device) if "then" in call else result


def _matches_answer(answer: dict[str, Any], engine: EngineName, device: str) -> bool:
    return bool(digest(answer, engine, device) == answer[engine])


def _matches_cpp_standard(device: str) -> bool:
    return int(asnumpy(Generator(20111115, device=device).bits(10000))[-1]) == 1955073260


def _matches_hashlib(device: str) -> bool:
    words = asnumpy(Generator(SEED, engine="md5", device=device, sequence=SEQUENCE).bits(4000))
    fields = ((n % 256, n // 256, SEED, SEQUENCE) for n in range(1000))
    digests = (hashlib.md5(struct.pack("<IQQQ", *f), usedforsecurity=False) for f in fields)
    return words.tobytes() == b"".join(md5.digest() for md5 in digests)
