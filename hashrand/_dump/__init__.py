"""Writes the stream out, in constant memory."""

from __future__ import annotations

import io
import os
from contextlib import closing
from typing import IO

from .._checks import as_count, brief
from .._draw import Drawing
from .files import open_output, write_all
from .plan import Chunks, Dump


class Dumping(Drawing):
    def tofile(
        self,
        file: str | os.PathLike[str] | IO[bytes],
        nbytes: int,
        *,
        format: str = "raw",
        interleave: str | None = None,
        overwrite: bool = False,
    ) -> None:
        """Writes `nbytes` of the stream to a path or an open binary file, in constant memory.

        `format` is "raw" for what `bytes` gives, "float32" for what `random` gives, or "ascii" for
        Dieharder's text form, which has a line for every four bytes. Each word takes a position.

        `interleave` takes a word from each of N streams in turn: "seeds:N", "sequences:N" and
        "children:N" read theirs from this generator's position, and take one position a turn;
        "items:N" reads the generators that `reserve(N)` would give a kernel, and takes N.

        A path gets the whole dump or stays as it was, and is replaced only with `overwrite`.
        If writing to a path fails, the position stays too, so a retry writes the same data.
        """
        dump = Dump(self._device, as_count("nbytes", nbytes), format, interleave)
        if isinstance(file, str | os.PathLike):
            with (
                self._cursor.claim(dump.positions(self._cursor.position)) as start,
                open_output(file, dump.file_size, overwrite, "overwrite=True") as opened,
            ):
                _write(opened, dump.chunks(*start))
        elif isinstance(file, io.TextIOBase) or not hasattr(file, "write"):
            raise TypeError(f"file must be a path or a binary file, not {brief(file)}")
        else:
            file.write(b"")  # a closed or read-only file refuses before positions are taken
            _write(file, dump.take(self._cursor))


def _write(file: IO[bytes], chunks: Chunks) -> None:
    with closing(chunks):
        for chunk in chunks:
            write_all(file, chunk)
