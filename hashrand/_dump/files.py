"""Output files that appear whole or not at all."""

from __future__ import annotations

import errno
import io
import os
import secrets
import select
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO


def write_all(file: IO[bytes], data: memoryview) -> None:
    if not isinstance(file, io.RawIOBase):
        file.write(data)
        return
    while data:
        written = file.write(data)
        if written is None:  # a non-blocking pipe is full
            select.select([], [file], [])
        else:
            data = data[written:]


@contextmanager
def open_output(
    path: str | os.PathLike[str], size: int | None, overwrite: bool, permission: str
) -> Iterator[IO[bytes]]:
    """Opens `path` for `size` bytes, or without end. `permission` spells `overwrite` for errors."""
    name = os.fspath(path)
    try:
        mode = os.stat(name).st_mode
    except FileNotFoundError:
        mode = 0
    if not name:
        raise ValueError("the file's name is empty")
    if stat.S_ISDIR(mode) or not os.path.basename(name):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), name)
    exists = FileExistsError(errno.EEXIST, f"File exists; pass {permission} to replace it", name)
    if (stat.S_ISREG(mode) or stat.S_ISBLK(mode)) and not overwrite:
        raise exists
    if mode and not stat.S_ISREG(mode):
        with _errors_naming(name), open(name, "wb", buffering=0) as device:
            yield device
        return
    if size is None:
        raise ValueError(f"a dump without end would fill the disk: give {name} a size with --bytes")
    final = os.path.realpath(name)
    folder = os.path.dirname(final)
    partial = os.path.join(folder, f"hashrand-{secrets.token_hex(6)}.partial")
    with _errors_naming(name, folder, partial):
        total, _, free = shutil.disk_usage(folder)
        if total and size > free:  # some file systems report no size
            raise OSError(errno.ENOSPC, f"No space for {size:,} bytes; {free:,} are free")
        try:
            with open(partial, "xb", buffering=0) as file:
                if mode:
                    os.chmod(partial, stat.S_IMODE(mode))
                yield file
            if not overwrite and os.path.exists(final):
                raise exists
            os.replace(partial, final)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(partial)


@contextmanager
def _errors_naming(name: str, *aliases: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno is not None and error.filename in (None, *aliases):
            error.filename = name
        raise
