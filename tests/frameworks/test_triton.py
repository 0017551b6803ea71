"""hashrand.triton. Triton chooses its interpreter, which runs on the CPU, when it is imported."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("triton")


def check(device):
    command = [sys.executable, Path(__file__).with_name("triton_checks.py"), device]
    environment = {**os.environ, "TRITON_INTERPRET": str(int(device == "cpu"))}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


def test_the_values_and_the_tokens_are_the_generators(device):
    done = check(device)
    assert done.returncode == 0, done.stderr


def test_it_compiles_for_a_gpu_with_exact_arithmetic():
    done = check("none")
    assert done.returncode == 0, done.stderr
