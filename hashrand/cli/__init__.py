"""The `hashrand` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from .._errors import DeviceError
from .._version import __version__
from . import info, selftest

COMMANDS = {
    "info": info,
    "selftest": selftest,
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("hashrand", description="Counter-based random numbers.")
    parser.add_argument("--version", action="version", version=f"hashrand {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        summary = (module.__doc__ or "").partition("\n")[0]
        module.configure(subparsers.add_parser(name, help=summary, description=module.__doc__))
    options = parser.parse_args(arguments)
    try:
        return int(COMMANDS[options.command].run(options))
    except (DeviceError, MemoryError, ValueError) as error:
        print(f"hashrand: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("hashrand: interrupted", file=sys.stderr)
        return 130
