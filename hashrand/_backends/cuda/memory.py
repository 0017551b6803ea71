"""A pool of GPU memory that never hands out a block while work on it may be pending."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from ..._views import LEGACY_STREAM
from .driver import call, cu
from .streams import Ordering

T = TypeVar("T")
_PAGE = 2 << 20  # the driver's own granularity for large blocks
_IDLE_SHARE = 8  # of the GPU's memory, above which idle blocks go before a new one is made


@lru_cache(1024)
def block_size(nbytes: int) -> int:
    if nbytes > _PAGE:
        return -(-nbytes // _PAGE) * _PAGE
    return 1 << (nbytes - 1 | 511).bit_length()


class Block:
    """Returns to its pool when dropped. That makes no CUDA call, so any thread may do it."""

    __slots__ = ("_bin", "address", "is_private")

    def __init__(self, address: int, bin_: list[tuple[int, bool]], is_private: bool) -> None:
        self.address = address
        self._bin = bin_
        # True while only hashrand has used it, and only on the legacy stream.
        self.is_private = is_private

    def __del__(self) -> None:
        self._bin.append((self.address, self.is_private))


class Pool:
    """Lists are only appended to and popped, which is atomic, so there is no lock."""

    def __init__(self, ordering: Ordering, device_bytes: int) -> None:
        self._ordering = ordering
        self._device_bytes = device_bytes
        self._bins: defaultdict[int, list[tuple[int, bool]]] = defaultdict(list)

    def allocate(self, nbytes: int, stream: int) -> Block:
        """A block that is safe to write on `stream`."""
        size = block_size(nbytes)
        if size > self._device_bytes:
            raise MemoryError(f"{nbytes} bytes are more than the GPU has")
        bin_ = self._bins[size]
        on_legacy = stream == LEGACY_STREAM
        try:
            address, was_private = bin_.pop()
        except IndexError:
            if self.idle_bytes() > self._device_bytes // _IDLE_SHARE:
                self.release()
            return Block(int(self.retrying(call, cu.cuMemAlloc, size)), bin_, on_legacy)
        block = Block(address, bin_, False)
        if not was_private:
            # Its last user may have given the pointer to any library, on any stream.
            self._ordering.wait_for_all(stream)
        elif not on_legacy:
            self._ordering.wait(stream, LEGACY_STREAM)
        block.is_private = on_legacy
        return block

    def retrying(self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls again with the pool emptied if the GPU is out of memory."""
        try:
            return function(*arguments)
        except MemoryError:
            self.release()
            return function(*arguments)

    def idle_bytes(self) -> int:
        return sum(size * len(bin_) for size, bin_ in list(self._bins.items()))

    def release(self) -> int:
        idle = []
        for size, bin_ in list(self._bins.items()):
            try:
                while True:
                    idle.append((bin_.pop()[0], size))
            except IndexError:
                pass
        call(cu.cuCtxSynchronize)
        self._ordering.drop_finished()
        for address, _ in idle:
            call(cu.cuMemFree, address)
        return sum(size for _, size in idle)
