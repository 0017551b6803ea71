"""Picks the device for a call."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from .. import _native
from .._checks import brief
from .._errors import DeviceWarning
from .._views import View
from . import cuda
from .base import Allocator, Queue
from .cpu import HostQueue, thread_limit

__all__ = ["AUTOMATIC", "CPU", "Allocator", "Device", "as_device", "cuda", "open_queue", "resolve"]


class Device(NamedTuple):
    name: str | None  # None is decided at the first array
    on_gpu: bool = False
    gpu: int | None = None  # None is the current context's


AUTOMATIC, CPU, CUDA = Device(None), Device("cpu"), Device("cuda", True)


def as_device(spelling: Any, name: str = "device") -> Device:
    if spelling is None:
        return AUTOMATIC
    if type(spelling).__module__ == "torch":
        spelling = str(spelling)
    if not isinstance(spelling, str):
        raise TypeError(f"{name} must be a string or None, not {brief(spelling)}")
    match = re.fullmatch(r"cpu|cuda(?::([0-9]{1,4}))?", spelling.strip().lower())
    if match is None:
        raise ValueError(f"{name} must be 'cpu', 'cuda' or 'cuda:N', not {brief(spelling)}")
    return Device(match[0], match[0] != "cpu", None if match[1] is None else int(match[1]))


def resolve(device: Device) -> Device:
    """The device for a new array."""
    if device.name is not None:
        return device
    return _default(_native.environment(b"HASHRAND_DEVICE"))


@cache
def _default(setting: str | None) -> Device:
    if setting and setting.strip():
        return as_device(setting, "HASHRAND_DEVICE")
    obstacle = cuda.obstacle()
    if obstacle is None:
        return CUDA
    if obstacle.gpu_present:
        message = f"hashrand is using the CPU: {obstacle.reason}"
        warnings.warn(message, DeviceWarning, stacklevel=5)
    return CPU


def open_queue(device: Device, stream: Any, out: View | None, inputs: Sequence[View]) -> Queue:
    """`out`, the array to be written or shuffled, decides the device by itself."""
    if out is None:
        device = resolve(device)
    if device.on_gpu if out is None else out.on_gpu:
        return cuda.open_queue(device.gpu, stream, out, inputs)
    if stream is not None:
        raise ValueError("stream must be None when the result is on the CPU")
    if any(view.on_gpu for view in inputs):
        raise ValueError("an argument is on a GPU, but the result is on the CPU: move one of them")
    return HostQueue(thread_limit())
