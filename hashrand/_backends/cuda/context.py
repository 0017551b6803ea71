"""What hashrand keeps for each CUDA context, and which context a call uses."""

from __future__ import annotations

import os
import threading

from ... import _native
from ..._errors import DeviceError
from . import FORKED
from .compiler import cached_binary
from .driver import architecture, call, cu, device_attribute
from .kernels import Kernel
from .memory import Pool
from .streams import Ordering

_ATTRIBUTES = [
    cu.CUpointer_attribute.CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
    cu.CUpointer_attribute.CU_POINTER_ATTRIBUTE_CONTEXT,
    cu.CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
]


class Context:
    """Made while its CUDA context is current."""

    def __init__(self) -> None:
        self.id = _native.context_id()
        self.handle = int(call(cu.cuCtxGetCurrent))
        self.gpu = int(call(cu.cuCtxGetDevice))
        self.architecture = architecture(self.gpu)
        self.processors = device_attribute(self.gpu, "MULTIPROCESSOR_COUNT")
        self.ordering = Ordering(self.handle)
        self.pool = Pool(self.ordering, int(call(cu.cuDeviceTotalMem, self.gpu)))
        self._functions: dict[Kernel, int] = {}

    def function(self, kernel: Kernel) -> int:
        function = self._functions.get(kernel)
        if function is None:
            binary = cached_binary(kernel, self.architecture)
            module = self.pool.retrying(call, cu.cuModuleLoadData, binary.image)
            function = int(call(cu.cuModuleGetFunction, module, binary.symbol))
            self._functions[kernel] = function
        return function

    def is_primary(self) -> bool:
        status, _, active = cu.cuDevicePrimaryCtxGetState(self.gpu)
        return not status and bool(active) and _primary(self.gpu) == self.handle


_contexts: dict[int | None, Context] = {}
_primaries: dict[int, int] = {}
_lock = threading.Lock()
_forked = False


def _after_fork() -> None:
    global _forked
    _forked = True


os.register_at_fork(after_in_child=_after_fork)


def current() -> Context | None:
    if _forked:
        raise DeviceError(FORKED)
    key = _native.context_id()
    context = _contexts.get(key)
    if context is None and key is not None:
        with _lock:
            context = _contexts[key] = _contexts.get(key) or Context()
    return context


def _primary(gpu: int) -> int:
    count = call(cu.cuDeviceGetCount)
    if gpu >= count:
        raise ValueError(f"device cuda:{gpu} does not exist: there are {count} GPUs")
    # Retained for good, and again if someone has reset it.
    if gpu not in _primaries or not cu.cuDevicePrimaryCtxGetState(gpu)[2]:
        _primaries[gpu] = int(call(cu.cuDevicePrimaryCtxRetain, gpu))
    return _primaries[gpu]


def locate(name: str, address: int) -> tuple[int, int]:
    """The GPU of a pointer, and its context's handle or 0 if it belongs to none."""
    current()
    kind, handle, gpu = call(cu.cuPointerGetAttributes, len(_ATTRIBUTES), _ATTRIBUTES, address)
    if not int(kind):
        raise ValueError(f"{name} is not in GPU memory; was it freed, or its context destroyed?")
    return int(gpu), int(handle)


def enter(gpu: int | None, handle: int = 0) -> tuple[Context, bool]:
    """Makes a context current, and says whether `leave` must restore the caller's.

    A thread that had none keeps the new one, as it would with CUDA's runtime.
    """
    own = current()
    if own is not None and (handle == own.handle if handle else gpu is None or gpu == own.gpu):
        return own, False
    borrowed = own is not None or (handle != 0 and handle != _primary(gpu or 0))
    call(cu.cuCtxPushCurrent if borrowed else cu.cuCtxSetCurrent, handle or _primary(gpu or 0))
    entered = current()
    assert entered is not None
    return entered, borrowed


def leave() -> None:
    call(cu.cuCtxPopCurrent)


def release_memory() -> int:
    """Empties the pools of the current context and of the primary ones."""
    own = current()
    released = 0
    for context in list(_contexts.values()):
        if context is own or context.is_primary():
            entered, borrowed = enter(context.gpu, context.handle)
            try:
                released += entered.pool.release()
            finally:
                if borrowed:
                    leave()
    return released
