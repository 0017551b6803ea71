"""Lets PyCUDA's own operations run in the primary context, with no set-up by the user.

PyCUDA keeps a stack of contexts for each thread, and aborts the process if a thread ends with one
on it. A daemon thread may end with no chance to clean up, so it is left out.
"""

from __future__ import annotations

import atexit
import threading

from pycuda import driver as pycuda_driver

from .context import Context


class _Entry:
    """An entry on PyCUDA's stack that goes when its thread's locals do."""

    def __init__(self, gpu: int) -> None:
        self._context = pycuda_driver.Device(gpu).retain_primary_context()
        self._context.push()

    def __del__(self) -> None:
        # Unlike pop, this empties the stack even after a fork.
        self._context.detach()


class _ThreadState(threading.local):
    seen: Context | None = None
    entry: _Entry | None = None


_thread = _ThreadState()


def share_context(context: Context) -> None:
    if _thread.seen is context:
        return
    _thread.seen = context
    if threading.current_thread().daemon or pycuda_driver.Context.get_current() is not None:
        return
    if context.is_primary():
        _thread.entry = _Entry(context.gpu)


@atexit.register
def _leave_main_thread() -> None:
    _thread.entry = None
