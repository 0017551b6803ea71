"""Writes hashrand/_generator/sampler_types.pyi from the annotated methods in samplers/.

A sampler's result depends on its arguments, which takes three overloads to say, two more
for a GeneratorArray and one for its lazy form. They follow from the method: a parameter that is
`RealLike` or `IntegerLike` may be a scalar, and the return type names the scalar if there is one.
`--check` compares instead of writing.
"""

from __future__ import annotations

import argparse
import ast
import re
import sys
import textwrap
from collections.abc import Iterator
from functools import partial
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1] / "hashrand"
STUB = PACKAGE / "_generator" / "sampler_types.pyi"
WIDTH = 100
INDENT = " " * 8

HEADER = """\
# Written by tools/make_stubs.py from the methods in samplers/. Do not edit.
# A scalar is also a valid array parameter, so overloads overlap: the first that fits is meant.
# mypy: disable-error-code="overload-overlap"
# pyright: reportOverlappingOverload=false, reportInvalidTypeVarUse=false

from typing import overload

from .._core.types import (
{names})
from .._lazy.array import LazyArray
from .samplers.base import Drawing

# fmt: off
"""


def methods() -> Iterator[ast.FunctionDef]:
    for path in sorted((STUB.parent / "samplers").glob("*.py")):
        for family in ast.parse(path.read_text()).body:
            if isinstance(family, ast.ClassDef) and family.name.endswith("Samplers"):
                for node in family.body:
                    if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
                        yield node


def parameters(method: ast.FunctionDef) -> dict[str, str]:
    """By name, what follows the name in the signature."""

    def declared(argument: ast.arg, default: ast.expr | None) -> str:
        text = f": {ast.unparse(argument.annotation)}" if argument.annotation else ""
        return f"{text} = {ast.unparse(default)}".replace("'", '"') if default else text

    given = method.args
    defaults = [None] * (len(given.args) - len(given.defaults)) + given.defaults
    found = {a.arg: declared(a, d) for a, d in zip(given.args, defaults, strict=True)}
    if given.kwonlyargs:
        found["*"] = ""
    keywords = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    return found | {a.arg: declared(a, d) for a, d in keywords}


def definition(name: str, declared: dict[str, str], result: str, doc: str = "") -> str:
    """Many parameters to a line: one to a line would make the stub three times as long."""
    words = [f"{key}{rest}," for key, rest in declared.items()]
    words[-1] = f"{words[-1][:-1]}) -> {result}:" + ("" if doc else " ...")
    lines = [f"    def {name}({words[0]}"]
    for word in words[1:]:
        if len(lines[-1]) + 1 + len(word) <= WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(INDENT + word)
    if doc:
        lines.append(textwrap.indent(f'"""{doc}\n"""' if "\n" in doc else f'"""{doc}"""', INDENT))
    return "\n".join(lines) + "\n"


def eager(method: ast.FunctionDef, of_array: bool = False) -> str:
    assert method.returns, f"{method.name} has no return type"
    scalar, _, _ = ast.unparse(method.returns).rpartition(" | ")
    new = parameters(method) | {"out": ": None = None"}
    forms = []
    if scalar and not of_array:
        alone = {k: re.sub(r"\b(Real|Integer)Like\b", r"\1Scalar", v) for k, v in new.items()}
        alone["size"] = ": None = None"
        if scalar == "bool":  # an integer dtype makes it 0 or 1
            forms += [(alone | {"dtype": ": None = None"}, "bool"), (alone, "int")]
        else:
            forms.append((alone, scalar))
    # Coming last, the form with `out` never uses its default, which lets it be positional too.
    forms += [(new, "Array"), (new | {"out": ": Out = ..."}, "Out")]
    doc = ast.get_docstring(method) or ""
    docs = [doc.partition("\n")[0] if of_array else doc] + [""] * (len(forms) - 1)
    return "".join(
        "    @overload\n" + definition(method.name, declared, result, doc)
        for (declared, result), doc in zip(forms, docs, strict=True)
    )


def lazy(method: ast.FunctionDef) -> str:
    declared = parameters(method) | {"out": ": None = None", "stream": ": None = None"}
    summary = (ast.get_docstring(method) or "").partition("\n")[0]
    return definition(method.name, declared, "LazyArray", summary)


def stub() -> str:
    kinds = {
        "Samplers": eager,
        "ArraySamplers": partial(eager, of_array=True),
        "LazySamplers": lazy,
    }
    body = "\n".join(
        f"class {name}(Drawing):\n" + "\n".join(map(write, methods()))
        for name, write in kinds.items()
    )
    types = (PACKAGE / "_core" / "types.py").read_text()
    offered = set(re.findall(r"^(?:class )?([A-Z]\w+)(?::| =|\()", types, re.MULTILINE))
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    names = "".join(f"    {name},\n" for name in sorted(offered & used, key=str.lower))
    return HEADER.format(names=names) + body


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        STUB.write_text(stub())
    elif STUB.read_text() != stub():
        sys.exit(f"{STUB.name} is not what this script writes")


if __name__ == "__main__":
    main()
