"""Writes the tables and polynomials in cuda/hashrand/tables.

Everything is computed in mpmath, so the output is the same on every machine. These numbers decide
the stream's bits: add to them, never change them. `--check` compares instead of writing.
"""

from __future__ import annotations

import argparse
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import mpmath as mp

mp.mp.prec = 200
TABLES = Path(__file__).resolve().parents[1] / "cuda" / "hashrand" / "tables"
Function = Callable[[mp.mpf], mp.mpf]


def fit(function: Function, low: mp.mpf, high: mp.mpf, degree: int) -> list[mp.mpf]:
    """The polynomial through the Chebyshev nodes of [low, high], constant term first."""
    middle, half = (mp.mpf(low) + high) / 2, (mp.mpf(high) - low) / 2
    angles = [mp.pi * (2 * k + 1) / (2 * degree + 2) for k in range(degree + 1)]
    nodes = [middle + half * mp.cos(angle) for angle in angles]
    powers = mp.matrix([[node**k for k in range(degree + 1)] for node in nodes])
    return list(mp.lu_solve(powers, mp.matrix([function(node) for node in nodes])))


def literal(value: mp.mpf, precision: int) -> str:
    with mp.workprec(precision):
        mantissa, exponent = float(+mp.mpf(value)).hex().split("p")
    return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}"


def wrapped(items: Iterable[str], per_line: int) -> str:
    items = list(items)
    lines = (", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line))
    return ",\n".join(f"      {line}" for line in lines)


def header(include: str, body: str) -> str:
    return (
        "// Written by tools/make_tables.py.\n#pragma once\n\n"
        f'#include "../{include}"\n\nnamespace hashrand {{\n\n{body}\n}}  // namespace hashrand\n'
    )


def table(name: str, row: str, rows: list[str], per_line: int, members: str = "") -> str:
    return header(
        "math/table.h",
        f"struct {name} {{\n  using Row = {row};\n  static constexpr int size = {len(rows)};\n"
        f"{members}\n  static HASHRAND_FN const Row* rows() {{\n"
        f"    static const Row table[size] = {{\n{wrapped(rows, per_line)}}};\n"
        "    return table;\n  }\n};\n",
    )


def normal_quantile(area: mp.mpf) -> mp.mpf:
    """The z with P(|Z| > z) = area."""
    return mp.sqrt(2) * mp.erfinv(1 - area)


def cubic(function: Function, width: int, octave: int, piece: int) -> str:
    """Sixteenth `piece` of [2^octave, 2^(octave + 1)), in powers of the distance from its end."""
    spacing, length = mp.mpf(2) ** (octave - 23), mp.mpf(2) ** (octave - 4)
    last_float = (17 + piece) * length - spacing
    middle = max(spacing, 1) / 2  # of the integers that truncate to one float

    def value(t: mp.mpf) -> mp.mpf:
        return function((last_float + t * length + middle) / 2**width)

    if octave == width - 1 and piece == 15:  # the function nearly vanishes: keep that exact
        at_end = value(mp.mpf(0))
        terms = [at_end, *fit(lambda t: (value(t) - at_end) / t, -1, 0, 2)]
    else:
        terms = fit(value, -1, 0, 3)
    return "{" + ", ".join(literal(c / length**k, 24) + "f" for k, c in enumerate(terms)) + "}"


def cubics(name: str, function: Function, width: int) -> str:
    """function((m + 1/2) / 2^width) for an integer m >= 2^(width - 16), in float32's bit order."""
    octaves = sorted(range(width - 16, width), key=lambda octave: (octave + 127) % 16)
    rows = [cubic(function, width, octave, piece) for octave in octaves for piece in range(16)]
    return table(name, "Cubic", rows, 1, f"  static constexpr int width = {width};\n")


def log_anchors() -> str:
    """128 anchors, evenly spaced in bit pattern from about sqrt(1/2), one of them exactly 1."""
    step = 1 << 13
    first = 0x3FF00000 - 75 * step
    rows = []
    for k in range(128):
        (anchor,) = struct.unpack("<d", struct.pack("<II", 0, first + k * step))
        reciprocal = 1 / anchor
        rows.append(f"{{{literal(reciprocal, 53)}, {literal(-mp.log(reciprocal), 53)}}}")
    members = f"  static constexpr u32 first_high_word = {first - step // 2:#x};\n"
    return table("LogAnchors", "LogAnchor", rows, 1, members)


def polynomial(comment: str, kind: str, name: str, terms: list[mp.mpf]) -> str:
    if kind == "F32":
        declaration, digits = "const float", [literal(term, 24) + "f" for term in terms]
    else:
        declaration, digits = "HASHRAND_DOUBLE_TERMS", [literal(term, 53) for term in terms]
    return (
        f"// {comment}\nHASHRAND_FN {kind} {name}({kind} x) {{\n"
        f"  {declaration} terms[] = {{\n{wrapped(digits, 3)}}};\n"
        "  return polynomial(x, terms);\n}\n"
    )


def polynomials() -> str:
    def log_remainder(x: mp.mpf) -> mp.mpf:
        return (mp.log1p(x) - x) / x**2 if abs(x) > 1e-20 else mp.mpf(-0.5)

    def tail_gap(x: mp.mpf) -> mp.mpf:
        radius = 1 / (x + mp.mpf(5) / 32)
        return radius - normal_quantile(mp.exp(-(radius**2) / 2))

    quarter, reach = mp.pi / 4, mp.mpf(2) ** -8
    sine = fit(lambda x: mp.sin(quarter * mp.sqrt(x)) / mp.sqrt(x), 0, 1, 6)
    cosine = fit(lambda x: mp.cos(quarter * mp.sqrt(x)), 0, 1, 7)
    pairs = [literal(term, 53) for pair in zip(cosine, [*sine, 0], strict=True) for term in pair]
    entries = [
        polynomial(
            "(log(1 + x) - x) / x^2 for 1 + x in [sqrt(1/2), sqrt(2)].",
            "F32",
            "log_series",
            fit(log_remainder, mp.sqrt(0.5) - 1, mp.sqrt(2) - 1, 8),
        ),
        polynomial(
            "log(1 + x) / x for |x| <= 2^-8.",
            "F64",
            "log_series",
            [1, *fit(log_remainder, -reach, reach, 4)],
        ),
        polynomial(
            "r - z, where P(|Z| > z) = exp(-r^2 / 2) and x = 1 / r - 5 / 32, for r in [4.7, 11.6].",
            "F32",
            "normal_tail_gap",
            fit(tail_gap, 1 / mp.mpf(11.6) - 5 / 32, 1 / mp.mpf(4.7) - 5 / 32, 6),
        ),
        polynomial("sin(t pi / 4) / t for x = t^2 <= 1.", "F64", "sin_quarter_pi", sine),
        polynomial("cos(t pi / 4) for x = t^2 <= 1.", "F64", "cos_quarter_pi", cosine),
        "// The terms of those two in turn, the cosine's first, for the lanes of one register.\n"
        "alignas(16) inline constexpr double cos_and_sin_terms[] = {\n"
        f"{wrapped(pairs, 2)}}};\n",
    ]
    return header("math/real.h", "\n".join(entries))


def series() -> str:
    """The kernels of math/functions.h, in both precisions."""

    def atanh_rest(x: mp.mpf) -> mp.mpf:
        return 2 * (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1) / x

    def exp_rest(x: mp.mpf) -> mp.mpf:
        return (mp.expm1(x) - x) / x**2 if abs(x) > 1e-20 else mp.mpf(0.5)

    def sine(x: mp.mpf) -> mp.mpf:
        return mp.sin(mp.pi / 2 * mp.sqrt(x)) / mp.sqrt(x)

    def arctangent(x: mp.mpf) -> mp.mpf:
        return mp.atan(mp.sqrt(x)) / mp.sqrt(x)

    entries = [
        ("atanh_series", "2 (atanh(t) - t) / t^3 for x = t^2 <= 0.0295.", atanh_rest, 0, 0.0295),
        ("exp_series", "(exp(x) - 1 - x) / x^2 for |x| <= 0.347.", exp_rest, -0.347, 0.347),
        ("sine_series", "sin(t pi / 2) / t for x = t^2 <= 1.", sine, 0, 1),
        ("atan_series", "atan(t) / t for x = t^2 <= 1.", arctangent, 0, 1),
    ]
    degrees = [{"F64": 7}, {"F32": 4, "F64": 10}, {"F32": 4, "F64": 8}, {"F32": 8, "F64": 20}]
    functions = [
        polynomial(comment, kind, name, fit(function, low, high, degree))
        for (name, comment, function, low, high), kinds in zip(entries, degrees, strict=True)
        for kind, degree in kinds.items()
    ]
    return header("math/real.h", "\n".join(functions))


def stirling_errors() -> str:
    def error(x: mp.mpf) -> mp.mpf:
        return mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2

    rows = [literal(error(mp.mpf(x)), 53) for x in range(1, 129)]
    return table("StirlingErrors", "double", rows, 3)


def md5_sines() -> str:
    sines = (f"{int(abs(mp.sin(step + 1)) * 2**32):#010x}" for step in range(64))
    return header(
        "config.h",
        "// floor(2^32 |sin(step + 1)|)\nHASHRAND_FN u32 md5_sine(int step) {\n"
        f"  const u32 sines[64] = {{\n{wrapped(sines, 7)}}};\n  return sines[step];\n}}\n",
    )


FILES: dict[str, Callable[[], str]] = {
    "exponential_cubics.h": lambda: cubics("ExponentialCubics", lambda u: -mp.log(u), 32),
    "normal_cubics.h": lambda: cubics("NormalCubics", normal_quantile, 31),
    "log_anchors.h": log_anchors,
    "polynomials.h": polynomials,
    "series.h": series,
    "stirling_errors.h": stirling_errors,
    "md5_sines.h": md5_sines,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    for name, make in FILES.items():
        if not check:
            (TABLES / name).write_text(make())
        elif (TABLES / name).read_text() != make():
            sys.exit(f"{name} is not what this script writes")


if __name__ == "__main__":
    main()
