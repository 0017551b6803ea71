"""The functions of a key, beside each framework's own."""

from functools import partial
from typing import Any

from . import peers
from .harness import Loop, Report, seconds

COUNT = 2**28


def in_pytorch(report: Report, torch: Any) -> None:
    import hashrand.torch as ht

    key = ht.key(1, device="cuda")
    for shape in ((2 * COUNT,), (1001, 77, 4097)):
        x = ht.normal(key, size=shape, dtype=torch.bfloat16).requires_grad_()
        ways = {"hashrand": partial(ht.dropout, key), "PyTorch": torch.nn.functional.dropout}
        calls = {
            library: lambda x=x, dropout=dropout: torch.autograd.grad(
                dropout(x, 0.1), x, x.detach()
            )
            for library, dropout in ways.items()
        }
        work = f"ht.dropout, forward and backward, {x.nbytes / 2**30:.2g} GiB of bfloat16"
        report.floor_against(work, report.compare(work, {**calls}, "us"), 1.3)
    for suffix, sizes in (("1000", [1000]), ("(37, 5)", [(37, 5)])):
        loops = {
            "hashrand": Loop("ht.normal(key, size=x)", sizes, ht=ht, key=key),
            "PyTorch": Loop("torch.randn(x, device='cuda')", sizes, torch=torch),
        }
        work = f"ht.normal(key, size={suffix})"
        report.floor_against(work, report.compare_in_turns(work, {**loops}), 0.7)


def in_jax(report: Report, jax: Any) -> None:
    import hashrand.jax as hj

    def ours(draw: Any, *arguments: Any, size: Any) -> Any:
        return partial(jax.jit(lambda key: draw(key, *arguments, size=size)), hj.key(1))

    def theirs(draw: Any, *arguments: Any, size: Any, kind: str | None = None) -> Any:
        compiled = jax.jit(lambda key: draw(key, *arguments, shape=size))
        return partial(compiled, jax.random.key(1, impl=kind))

    jax.config.update("jax_enable_x64", False)
    for shape in ((COUNT,), (5341, 50257)):
        calls = {
            "hashrand": ours(hj.normal, size=shape),
            "JAX": theirs(jax.random.normal, size=shape),
        }
        others = {
            f"JAX {kind}": theirs(jax.random.normal, size=shape, kind=kind)
            for kind in peers.jax_generators()
        }
        work = f"hj.normal under jit, {' x '.join(f'{n:,}' for n in shape)} float32"
        times = report.compare(work, calls | others, "us")
        report.floor_against(work, times, 3, "JAX")
        report.floor_against(work, times, 1, *others)
    draws = {"hashrand": (ours, hj.gamma), "JAX": (theirs, jax.random.gamma)}
    calls = {library: make(draw, 2.5, size=(2**26,)) for library, (make, draw) in draws.items()}
    work = "hj.gamma(2.5) under jit, 2^26 float32"
    report.floor_against(work, report.compare(work, calls, "us"), 20)


def on_gpu(report: Report) -> None:
    if torch := peers.torch():
        in_pytorch(report, torch)
        peers.free_memory()
    if jax := peers.jax():
        in_jax(report, jax)


def on_cpu(report: Report) -> None:
    if not (numba := peers.optional("numba")):
        return
    import hashrand.numba as hn

    count = 100_000

    @numba.njit
    def along_one_key(key: Any) -> float:
        total = 0.0
        for i in range(count):
            total += hn.normal(key, i, 0.0, 1.0)
        return total

    @numba.njit
    def strided(key: Any) -> float:
        total = 0.0
        for i in range(count):
            total += hn.normal(key, 1001 * i, 0.0, 1.0)
        return total

    @numba.njit
    def scattered(key: Any) -> float:
        total = 0.0
        for i in range(count):
            total += hn.normal(key, i * i, 0.0, 1.0)
        return total

    @numba.njit
    def by_child(key: Any) -> float:
        total = 0.0
        for particle in range(count):
            total += hn.normal(hn.child(key, particle), 0, 0.0, 1.0)
        return total

    for work, loop in (
        ("hn.normal in @njit", along_one_key),
        ("hn.normal in @njit, every 1001st", strided),
        ("hn.normal in @njit, scattered", scattered),
        ("hn.child, then hn.normal", by_child),
    ):
        if report.wants(work):
            each = seconds({work: partial(loop, hn.key(1))}, on_gpu=False)[work] / count
            report.record(work, "ns", {"hashrand": each * 1e9})
            if loop is not by_child:
                report.floor(work, "30 ns", 30e-9 / each, 1)
