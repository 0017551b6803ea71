"""A seeded grid of layouts, dtypes, rows, parameters and sample fractions, beside the best peer.

It finds cliffs that the other suites' round shapes hide, and prints its worst cases first.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

import hashrand

from . import array_parameters, distributions, peers
from .harness import Call, Report, cpu_threads

LENGTHS = (1, 2, 3, 7, 16, 50, 64, 129, 1000, 4097, 10**5, 10**6)
# hashrand's method and arguments, and PyTorch's method that does the same in place.
FILLS = [
    ("random", (), "uniform_", ("float32", "float64", "float16")),
    ("standard_normal", (), "normal_", ("float32", "float64", "float16")),
    ("standard_exponential", (), "exponential_", ("float32", "float64")),
    ("integers", (0, 100), "random_", ("int64", "int32", "uint8")),
]
# Each parameter is log-uniform on its range, or uniform if that has integers or starts at 0.
REGIMES: list[tuple[str, tuple[tuple[Any, Any], ...]]] = [
    ("normal", ((0.0, 1.0), (1e-3, 1e3))),
    ("exponential", ((1e-3, 1e3),)),
    ("standard_gamma", ((1e-3, 1.0),)),
    ("standard_gamma", ((1.0, 1e4),)),
    ("beta", ((0.01, 100.0), (0.01, 100.0))),
    ("poisson", ((1e-3, 10.0),)),
    ("poisson", ((10.0, 1e8),)),
    ("binomial", ((1, 20), (0.0, 1.0))),
    ("binomial", ((1000, 10**6), (1e-4, 1.0))),
]


class Case(NamedTuple):
    work: str
    make: Callable[[], dict[str, Call | None]]  # which allocates
    floor: float = 0.8


def spelled(shape: tuple[int, ...]) -> str:
    return " x ".join(map(str, shape))


class Grid:
    """The cases for one device. Arrays are PyTorch's on the GPU and NumPy's on the CPU."""

    def __init__(self, on_gpu: bool) -> None:
        self.on_gpu, self.count = on_gpu, 2**25 if on_gpu else 2**19
        self.picker, self.numpy = np.random.default_rng(0), np.random.default_rng(1)
        self.torch, self.cupy = (peers.torch(), peers.cupy()) if on_gpu else (None, None)
        self.rng: Any = hashrand.Generator(
            1, device="cuda" if on_gpu else "cpu", like="torch" if on_gpu else None
        )
        self.real, self.peer = ("float32", "PyTorch") if on_gpu else ("float64", "NumPy")

    def pick(self, choices: Any) -> Any:
        return choices[self.picker.integers(len(choices))]

    def shape(self, axes: int) -> tuple[int, ...]:
        """Of about `count` elements."""
        while True:
            lengths = [self.pick(LENGTHS[1:]) for _ in range(axes - 1)]
            if 2 * prod(lengths) <= self.count:
                lengths.insert(self.picker.integers(axes), self.count // prod(lengths))
                return tuple(lengths)

    def turned(self, array: Any, order: Any) -> Any:
        return (array.permute if self.on_gpu else array.transpose)(tuple(map(int, order)))

    def spread(self, span: tuple[Any, Any], shape: tuple[int, ...]) -> Any:
        rng = self.rng.child(f"{span} {shape}")  # timed calls move `self.rng` by no fixed amount
        if isinstance(span[0], int):
            return rng.integers(*span, shape)
        if span[0] == 0:
            return rng.uniform(*span, shape, self.real)
        return 10 ** rng.uniform(*np.log10(span), shape, self.real)

    def layouts(self) -> Iterator[Case]:
        def calls(fill: Any, dtype: str, shape: Any, order: Any, step: int) -> dict[str, Any]:
            method, arguments, in_place, _ = fill
            stored = [shape[axis] for axis in order]
            memory = getattr(self.rng, method)(*arguments, (*stored[:-1], stored[-1] * step), dtype)
            out = self.turned(memory[..., ::step], np.argsort(order))
            ours = partial(getattr(self.rng, method), *arguments, out=out)
            if self.on_gpu:
                return {"hashrand": ours, "PyTorch": partial(getattr(out, in_place), *arguments)}
            options = {} if dtype == "float16" else {"dtype": dtype}
            draw = partial(getattr(self.numpy, method), *arguments, shape, **options)
            return {"hashrand": ours, "NumPy": lambda: np.copyto(out, draw())}

        for _ in range(24):
            fill, shape = self.pick(FILLS), self.shape(self.pick((2, 3, 4)))
            dtype, order = self.pick(fill[3]), self.picker.permutation(len(shape))
            step = self.pick((1, 1, 1, 2))
            layout = f"in memory as {''.join(map(str, order))}{', every other' * (step > 1)}"
            work = f"{fill[0]} {dtype} into {spelled(shape)}, {layout}"
            yield Case(work, partial(calls, fill, dtype, shape, order, step))

    def lazy_reads(self) -> Iterator[Case]:
        """PyTorch indexes a stored array, and NumPy draws as many values as are read."""

        def calls(kind: str, rows: int, length: int) -> dict[str, Any]:
            shape, key = {
                "columns": ((rows, 2 * length + 1), (slice(None), slice(1, length + 1))),
                "every third": ((rows, 3 * length), (slice(None), slice(None, None, 3))),
                "ids": ((2 * rows, length), self.rng.integers(2 * rows, size=rows)),
            }[kind]
            ours = partial(self.rng.lazy.standard_normal(shape, self.real).read, key)
            if not self.on_gpu:
                return {
                    "hashrand": ours,
                    "NumPy": partial(self.numpy.standard_normal, rows * length),
                }
            stored = self.rng.standard_normal(shape, self.real)
            return {"hashrand": ours, "PyTorch": lambda: stored[key].contiguous()}

        for kind in ("columns", "every third", "ids"):
            for length in (1, 3, 4, 50, 1000):
                rows = self.count // length
                work = f"lazy read by {kind}, {spelled((rows, length))}"
                yield Case(work, partial(calls, kind, rows, length), 0.8 if self.on_gpu else 1.0)

    def parameters(self) -> Iterator[Case]:
        def calls(method: str, spans: Any, shape: Any, form: str) -> dict[str, Any]:
            own = {"by row": (shape[0], 1), "by column": shape[1:], "transposed": shape[::-1]}
            arrays = [self.spread(span, own.get(form, shape)) for span in spans]
            arrays = [array.T for array in arrays] if form == "transposed" else arrays
            dtype = "int64" if method in ("poisson", "binomial") else self.real
            ours = partial(getattr(self.rng, method), *arrays, size=shape, dtype=dtype)
            if self.on_gpu:
                theirs = array_parameters.torch_call(method, [a.expand(shape) for a in arrays])
            else:
                theirs = partial(getattr(self.numpy, method), *arrays, size=shape)
            return {"hashrand": ours, self.peer: theirs}

        for method, spans in REGIMES:
            call = f"{method}({', '.join(f'{low:g} to {high:g}' for low, high in spans)})"
            for form in self.picker.permutation(["each", "by row", "by column", "transposed"])[:2]:
                shape = self.shape(2)
                work = f"{call}, {form}, {spelled(shape)}"
                yield Case(work, partial(calls, method, spans, shape, str(form)))

    def regimes(self) -> Iterator[Case]:
        def calls(method: str, numbers: tuple[Any, ...]) -> dict[str, Any]:
            dtype = "int64" if method in ("poisson", "binomial") else self.real
            ours = partial(getattr(self.rng, method), *numbers, size=self.count, dtype=dtype)
            if not self.on_gpu:
                theirs = partial(getattr(self.numpy, method), *numbers, size=self.count)
                return {"hashrand": ours, "NumPy": theirs}
            request = (method, numbers, dtype, self.count)
            rivals = {"PyTorch": distributions.torch_call(*request)}
            return {"hashrand": ours, **rivals, **distributions.cupy_calls(*request)}

        for method, spans in REGIMES[2:]:
            for end in (0, 1):
                numbers = tuple(
                    0.3 if span[1] == 1 and n else span[end] for n, span in enumerate(spans)
                )
                work = f"{method}({', '.join(f'{number:g}' for number in numbers)})"
                yield Case(work, partial(calls, method, numbers))

    def rows(self) -> Iterator[Case]:
        def calls(method: str, rows: int, length: int) -> dict[str, Any]:
            shares = self.spread((0.5, 3.0), (length,))
            if method == "dirichlet":
                ours = partial(self.rng.dirichlet, shares, rows, self.real)
                if self.on_gpu:
                    return {
                        "hashrand": ours,
                        "PyTorch": partial(
                            self.torch._sample_dirichlet, shares.expand(rows, length)
                        ),
                    }
                return {"hashrand": ours, "NumPy": partial(self.numpy.dirichlet, shares, rows)}
            shares /= shares.sum()
            ours = partial(self.rng.multinomial, 20, shares, rows)
            if not self.on_gpu:
                return {
                    "hashrand": ours,
                    "NumPy": partial(self.numpy.multinomial, 20, shares, rows),
                }
            law = self.torch.distributions.Multinomial(20, shares, validate_args=False)
            return {"hashrand": ours, "PyTorch": partial(law.sample, (rows,))}

        for method in ("dirichlet", "multinomial"):
            for length in LENGTHS:
                rows = max(1, self.count // max(length, 8) // self.pick((1, 1, 30)))
                work = f"{method}, {spelled((rows, length))}"
                # A row's sum or chain is defined as serial, which a few long rows cannot hide.
                is_serial = self.on_gpu and length > 10 * rows
                yield Case(work, partial(calls, method, rows, length), 0.02 if is_serial else 0.8)

    def samples(self) -> Iterator[Case]:
        def calls(population: int, size: int, replace: bool, weighted: bool) -> dict[str, Any]:
            p = self.spread((0.1, 10.0), (population,)) if weighted else None
            p = p / p.sum() if weighted else None
            ours = partial(self.rng.choice, population, size, replace, p)
            if not self.on_gpu:
                return {
                    "hashrand": ours,
                    "NumPy": partial(self.numpy.choice, population, size, replace, p),
                }
            if weighted:
                return {
                    "hashrand": ours,
                    "PyTorch": partial(self.torch.multinomial, p, size, replace),
                }
            return {
                "hashrand": ours,
                "PyTorch": partial(self.torch.randperm, population, device="cuda"),
                "CuPy": self.cupy and partial(self.cupy.random.choice, population, size, False),
            }

        for replace, weighted in ((False, False), (False, True), (True, True)):
            for fraction in (1e-4, 0.03, 0.3, 0.6, 1):
                population = int(self.count / self.picker.uniform(3, 30))
                size = max(1, int(fraction * population))
                how = f"{'with' if replace else 'without'} replacement{', weighted' * weighted}"
                floor = (
                    0.8 if replace else 0.7 if not self.on_gpu else 0.5 if fraction > 0.5 else 0.8
                )
                work = f"choice of {size} from {population}, {how}"
                yield Case(work, partial(calls, population, size, replace, weighted), floor)

    def shuffles(self) -> Iterator[Case]:
        def calls(shape: tuple[int, ...], axis: int) -> dict[str, Any]:
            x = self.rng.random(shape, self.real)
            ours = partial(self.rng.permuted, x, axis=axis)
            if not self.on_gpu:
                return {"hashrand": ours, "NumPy": partial(self.numpy.permuted, x, axis=axis)}
            return {
                "hashrand": ours,
                "PyTorch": lambda: x.gather(axis, self.torch.rand_like(x).argsort(axis)),
            }

        for _ in range(8):
            shape = self.shape(self.pick((2, 3)))
            axis = int(self.picker.integers(len(shape)))
            work = f"permuted of {spelled(shape)} along axis {axis}"
            yield Case(work, partial(calls, shape, axis), 0.8 if self.on_gpu else 0.7)

    def run(self, report: Report) -> None:
        parts = (self.layouts, self.lazy_reads, self.parameters, self.regimes, self.rows)
        cases = [case for part in (*parts, self.samples, self.shuffles) for case in part()]
        first = len(report.floors)
        for work, make, floor in cases:
            if report.wants(work):
                report.floor_against(work, report.compare(work, make(), "ms", quietly=True), floor)
        for goal in sorted(report.floors[first:], key=lambda goal: goal["ratio"]):
            print("  {ratio:7.3f} times {against} (floor {needed}): {work}".format(**goal))


def on_gpu(report: Report) -> None:
    if peers.torch():
        Grid(True).run(report)
        peers.free_memory()


def on_cpu(report: Report) -> None:
    with cpu_threads(1):
        Grid(False).run(report)
