"""Writes the samplers of hashrand.torch, hashrand.jax and hashrand.numba from the Generator's.

Each keeps its method's parameters, summary and checks, takes a key first, and has `engine` in place
of the parameters in DROPPED. `--check` compares instead of writing.
"""

import argparse
import ast
import copy
import re
import subprocess
import sys
import textwrap

from make_stubs import PACKAGE, definition, methods, parameters

HEADER = "# Written by tools/make_keyed.py from the methods in _generator/samplers/. Do not edit.\n"
# Without a check of arrays, or with one definition of the values, these choose nothing.
DROPPED = {"self", "out", "stream", "check", "method", "check_valid"}
ENGINE = {"engine": ': EngineName = "philox"'}
INDENTED = {"initial_indent": "    ", "subsequent_indent": "    "}
OTHERS = ["key", "child", "advance", "permutation", "categorical", "dropout", "round_stochastic"]


def names_in(node):
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def parts(method):
    """Its statements before the draw, its law's name, and the law's arguments."""
    *statements, last = copy.deepcopy(method.body[1:])
    law, _, _, _, _, _, *given = last.value.args
    arguments = ["False" if names_in(each) & DROPPED else ast.unparse(each) for each in given]
    kept = [ast.unparse(each) for each in statements if not names_in(each) & DROPPED]
    return "\n".join(kept).splitlines(), law.attr.lower(), arguments


def function(method, declared, result, body, indent):
    summary = ast.get_docstring(method).partition("\n\n")[0]
    text = definition(method.name, declared, result, summary)
    text += "".join(f"        {line}\n" for line in body).replace("'", '"')
    return text if indent else re.sub(r"(?m)^    ", "", text)


def kept_parameters(method, *dropped):
    return {k: v for k, v in parameters(method).items() if k not in {*DROPPED, *dropped}}


def of_a_framework(method):
    statements, law, arguments = parts(method)
    declared = {"self": "", "key": ": Tensor"} | kept_parameters(method) | {"*": ""} | ENGINE
    call = ", ".join([f'"{law}"', "key", "size", "dtype", "engine", *arguments])
    body = [*statements, f"return self._draw({call})"]
    if len(body[-1]) > 92:
        body[-1:] = ["return self._draw(", *textwrap.wrap(call, 92, **INDENTED), ")"]
    return function(method, declared, "Tensor", body, indent=True)


def of_numba(method):
    _, law, arguments = parts(method)
    own = kept_parameters(method, "size", "*")
    scalars = {k: re.sub(r"\b(Real|Integer)Like\b", r"\1Scalar", v) for k, v in own.items()}
    given = ", ".join(arguments) + "," * (len(arguments) == 1)
    body = [f'return value("{law}", key, i, dtype, engine, ({given}))']
    declared = {"key": ": Key", "i": ": int"} | scalars | ENGINE
    return "@compilable\n" + function(method, declared, "Any", body, indent=False)


def module(imports, body):
    """`imports` are {module: names}, of which it keeps those that are used."""
    used = names_in(ast.parse(body))
    lines = [
        f"from {source} import {', '.join(sorted(set(names.split()) & used))}\n"
        for source, names in imports.items()
        if set(names.split()) & used
    ]
    text = f"{HEADER}from __future__ import annotations\n{''.join(lines)}\n# fmt: off\n{body}"
    sort = ["check", "--select=I,RUF022", "--fix", "--quiet", "--stdin-filename=hashrand/a/b.py"]
    command = [sys.executable, "-m", "ruff", *sort, "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def listed(names):
    return "__all__ = [\n" + "".join(f'    "{name}",\n' for name in sorted(names)) + "]\n\n"


def files():
    every = list(methods())
    types = " ".join(re.findall(r"^(\w+)(?::| =)", (PACKAGE / "_core/types.py").read_text(), re.M))
    common = {"numbers": "Real", "typing": "Any", ".._core.checks": "brief", ".._core.types": types}
    body = "class Samplers(Drawing[Tensor]):\n" + "\n".join(map(of_a_framework, every))
    yield "_keyed/samplers.py", module(common | {".base": "Tensor", ".drawing": "Drawing"}, body)

    names = sorted([method.name for method in every] + OTHERS)
    body = listed(names) + "".join(f"{name} = framework.{name}\n" for name in names)
    for package in ("torch", "jax"):
        yield f"{package}/_names.py", module({"._framework": "framework"}, body)

    scalar = [method for method in every if ast.unparse(method.returns) != "Array"]
    body = listed(method.name for method in scalar) + "\n".join(map(of_numba, scalar))
    own = {"._keys": "Key", "._values": "compilable value"}
    yield "numba/_samplers.py", module(common | own, body)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    for name, text in files():
        if not check:
            (PACKAGE / name).write_text(text)
        elif (PACKAGE / name).read_text() != text:
            sys.exit(f"{name} is not what this script writes")


if __name__ == "__main__":
    main()
