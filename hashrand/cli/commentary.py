"""Text that accompanies the work, and whose loss must not cost the work."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from typing import IO, cast


class _Commentary(io.TextIOBase):
    def __init__(self, stream: IO[str], name: str) -> None:
        self._stream, self._name = stream, name

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            # The text stays in the stream's buffer, and would fail again at closing.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())
            message = f"hashrand: {self._name}: {error.strerror}; carrying on without it"
            print(message, file=sys.stderr)
        return len(text)

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()


@contextmanager
def commentary(stream: IO[str] | None, name: str) -> Iterator[IO[str]]:
    """A stream that reports its first failure and then drops its text. None is a closed one."""
    with ExitStack() as stack:
        if stream is None:
            stream = stack.enter_context(open(os.devnull, "w"))
        yield cast(IO[str], _Commentary(stream, name))


@contextmanager
def harmless_stderr() -> Iterator[None]:
    """Left alone, `print` takes a closed standard error to mean standard output."""
    with commentary(sys.stderr, "standard error") as stream, redirect_stderr(stream):
        yield
