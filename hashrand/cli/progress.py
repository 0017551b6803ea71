"""A one-line progress bar on standard error, drawn only on a terminal."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable

_BAR_WIDTH = 24
_USUAL_COLUMNS = 80
_INTERVAL = 0.1


class Progress:
    def __init__(
        self, total: int | None, describe: Callable[[int, float], str], show: bool
    ) -> None:
        """`describe` words the amount done, given the seconds so far."""
        self._total, self._describe = total, describe
        self._show = show and sys.stderr.isatty()
        self._started = time.monotonic()
        self._drawn_at: float | None = None

    def update(self, done: int) -> None:
        now = time.monotonic()
        if not self._show or (self._drawn_at is not None and now - self._drawn_at < _INTERVAL):
            return
        self._drawn_at = now
        line = self._describe(done, now - self._started)
        if self._total:
            share = min(done / self._total, 1)
            line = f"[{'#' * int(share * _BAR_WIDTH):<{_BAR_WIDTH}}] {share:4.0%}  {line}"
        print(f"\r{line[: _columns() - 1]}\x1b[K", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        """Wipes the bar, until the next update."""
        if self._drawn_at is not None:
            self._drawn_at = None
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_COLUMNS
    except OSError:  # the terminal has gone
        return _USUAL_COLUMNS


def format_duration(seconds: float) -> str:
    minutes, whole = divmod(round(seconds), 60)
    return f"{minutes} min {whole:02} s" if minutes else f"{whole} s"
