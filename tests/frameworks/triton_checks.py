"""The checks of test_triton.py. Its argument is a device, or "none" to compile and run nothing."""

import hashlib
import sys

import numpy as np
import pytest
import torch
import triton
import triton.language as tl

import hashrand.torch as ht
import hashrand.triton as htl
from hashrand import Generator, GeneratorArray
from hashrand.cli import selftest

DEVICE = sys.argv[1]
BLOCK = 1024 if DEVICE == "cuda" else 32768  # the interpreter is slow for each program
METHODS = {"bits": "bits", "random": "random", "normal": "standard_normal", "gumbel": "gumbel"}


@triton.jit
def gather(key, offsets, out, count, draw: tl.constexpr, block: tl.constexpr):
    places = tl.program_id(0) * block + tl.arange(0, block)
    own = tl.load(offsets + places, places < count, 0)
    tl.store(out + places, draw(key, own), places < count)


def draw(name, rng, offsets):
    offsets = torch.as_tensor(offsets, device=DEVICE)
    dtype = torch.uint32 if name == "bits" else torch.float32
    out, key = torch.empty(len(offsets), dtype=dtype, device=DEVICE), ht.key(rng, device=DEVICE)
    gather[(triton.cdiv(len(out), BLOCK),)](key, offsets, out, len(out), getattr(htl, name), BLOCK)
    return out.cpu().numpy()


def known_answers():
    rng = Generator(selftest.SEED, sequence=selftest.SEQUENCE, position=selftest.POSITION)
    for name, method in METHODS.items():
        values = draw(name, rng, np.arange(selftest.SIZE, dtype=np.int32))
        call = [method, [], {"size": selftest.SIZE, "dtype": values.dtype.name}]
        (answer,) = (a for a in selftest.load_answers() if list(a.values())[:3] == call)
        assert hashlib.sha256(values.tobytes()).hexdigest()[:16] == answer["philox"], name


def far_tails():
    rng = Generator(5, device="cpu", position=3)
    words = rng.at(3).bits(2**26)
    offsets = np.flatnonzero(words & 0x7FFFFFFF < 2**16)  # half of them are extended
    assert len(offsets) > 1500 and (words[offsets] & 0x7FFFFFFF).min() < 200
    for name in ("normal", "gumbel"):
        wanted = getattr(rng.at(3).lazy, METHODS[name])(size=2**26, dtype="f4")[offsets]
        assert draw(name, rng, offsets).tobytes() == wanted.tobytes(), name


def offsets_outside_the_stream():
    rng = Generator(5, position=2**64 - 2)
    for name in METHODS:
        values = draw(name, rng, [1, 2, -1])
        is_invalid = values == 2**32 - 1 if name == "bits" else np.isnan(values)
        assert is_invalid.tolist() == [False, True, True]


@triton.jit
def pick(keys, logits, tokens, length, block: tl.constexpr):
    row, columns = tl.program_id(0), tl.arange(0, block)
    scores = tl.load(logits + row * length + columns, columns < length, -float("inf"))
    noise = htl.gumbel(keys + 6 * row, columns)
    tl.store(tokens + row, tl.argmax(scores.to(tl.float64) + noise.to(tl.float64), 0))


def tokens():
    rows, length = 256 if DEVICE == "cuda" else 12, 3001
    logits = ht.normal(ht.key(1, device=DEVICE), 0, 2, (rows, length), torch.float16)
    rngs = GeneratorArray(np.arange(rows), device=DEVICE, position=np.arange(rows), like="torch")
    found = torch.empty(rows, dtype=torch.int64, device=DEVICE)
    pick[(rows,)](rngs.states, logits, found, length, 4096)
    assert torch.equal(found, rngs.categorical(logits))


def a_bad_key():
    words = torch.zeros(6, dtype=torch.int64, device=DEVICE)
    with pytest.raises(triton.TritonError) as refusal:
        gather[(1,)](words, words, words, 6, htl.bits, 8)
    assert "key must have dtype int32 or uint32" in str(refusal.getrepr())


def compiles_for_a_gpu():
    target = triton.backends.compiler.GPUTarget("cuda", 90, 32)
    for name in METHODS:
        types = {"key": "*i32", "offsets": "*i64", "out": "*fp32", "count": "i32"}
        constants = {"draw": getattr(htl, name), "block": 128}
        types |= dict.fromkeys(constants, "constexpr")
        ptx = triton.compile(triton.compiler.ASTSource(gather, types, constants), target).asm["ptx"]
        assert "approx" not in ptx and "div.full" not in ptx


if __name__ == "__main__":
    checks = (known_answers, far_tails, offsets_outside_the_stream, tokens, a_bad_key)
    for check in (compiles_for_a_gpu,) if DEVICE == "none" else checks:
        check()
