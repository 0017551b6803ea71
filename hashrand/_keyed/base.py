"""What a framework supplies, and the arguments that all functions of a key share.

Dynamo traces this code with symbolic lengths, so its usual path is plain Python on shapes.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np

from .. import _native
from .._core import laws, parameters
from .._core.checks import Shape, brief
from .._core.dtypes import DTYPES, as_dtype
from .._core.indices import integers
from .._core.origin import ENGINES, as_engine
from .._ops.states import WORDS
from .._runtime.transfer import to_numpy

Tensor = TypeVar("Tensor")  # the framework's array
KINDS = {dtype.name: dtype.kind for dtype in DTYPES}
OUTLINES = {name: laws.OUTLINES[law] for name, law in laws.BY_NAME.items()}
_ENGINES = {name: number for number, name in enumerate(ENGINES)}

for _name, _law in laws.BY_NAME.items():
    _native.name_law(_name, _law)


class Framework(ABC, Generic[Tensor]):
    array_type: Any
    integer_types: tuple[type, ...] = (int,)
    dtype_names: dict[Any, str]  # by each spelling that is quick to look up

    @abstractmethod
    def _default_dtype(self, is_real: bool) -> str: ...

    @abstractmethod
    def _beside(self, key: Any, name: str, value: Any, takes: str) -> Any:
        """A number, or an array that `_run` takes with this key. `takes` is as for `on_host`."""

    @abstractmethod
    def _run(
        self, name: str, engine: int, key: Any, values: list[Any], shape: Shape, dtype: str
    ) -> Tensor:
        """Calls `run_keyed` of native/ops/keyed.h."""

    def _real(self, number: float) -> float:
        return float(number)

    def _generators(self, key: Any) -> Shape:
        if not isinstance(key, self.array_type):
            raise TypeError(f"key must be an array that key() or child() made, not {brief(key)}")
        if self.dtype_names.get(key.dtype) not in ("int32", "uint32"):
            raise TypeError(f"key must have dtype int32 or uint32, not {key.dtype}")
        shape = tuple(key.shape)
        if not shape or shape[-1] != WORDS:
            raise ValueError(f"key must have {WORDS} words on its last axis, not shape {shape}")
        return shape[:-1]

    def _dtype(self, spelling: Any, allowed: Any) -> str:
        """`allowed` holds names, with the default of the Generator first."""
        if spelling is None:
            name: str = next(iter(allowed))
            if name in ("float64", "int64"):
                own = self._default_dtype(name == "float64")
                return own if own in allowed else "float32"
            return name
        name = self.dtype_names.get(spelling) or as_dtype(spelling).name
        if name not in allowed:
            raise TypeError(f"dtype must be {' or '.join(allowed)}, not {name}")
        return name

    def _size(self, size: Any) -> Shape:
        lengths = []
        for length in size if isinstance(size, (tuple, list)) else (size,):
            if not isinstance(length, self.integer_types):
                if not hasattr(length, "__index__"):
                    raise TypeError(f"size must hold integers, not {brief(length)}")
                length = operator.index(length)
            if length < 0:
                raise ValueError(f"size must be non-negative, not {length}")
            lengths.append(length)
        return tuple(lengths)

    def _value(self, key: Any, name: str, value: Any, takes: str) -> Any:
        """`takes` is "real", "integer" or "index"."""
        if takes == "real" and isinstance(value, (int, float)):
            return self._real(value)
        if not isinstance(value, self.integer_types):
            value = self._beside(key, name, value, takes)
        if is_number(value):
            return value
        kind = KINDS.get(self.dtype_names.get(value.dtype, ""))
        if kind is None or (takes != "real" and kind == "f") or (takes == "index" and kind == "b"):
            wanted = "real numbers" if takes == "real" else "integers"
            raise TypeError(f"{name} must hold {wanted}, not {value.dtype}")
        return value


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) or not hasattr(value, "shape")


def engine_number(engine: Any) -> int:
    return _ENGINES[engine] if engine in ENGINES else as_engine(engine)


def on_host(name: str, value: Any, takes: str) -> Any:
    """A number or a NumPy array, from whatever a Generator would take."""
    if takes == "index":
        found: Any = integers(name, value, takes_names=True)
    else:
        found = (parameters.real if takes == "real" else parameters.integer)(name, value)
    return np.array(to_numpy(found)) if isinstance(found, _native.View) else found


def joint_shape(what: str, shapes: list[Shape]) -> Shape:
    joint: list[int] = []
    for shape in shapes:
        joint = [1] * (len(shape) - len(joint)) + joint
        for axis in range(-len(shape), 0):
            if joint[axis] == 1:
                joint[axis] = shape[axis]
            elif shape[axis] != 1 and shape[axis] != joint[axis]:
                raise ValueError(f"{what} of shapes {shapes} do not broadcast together")
    return tuple(joint)


def check_broadcast(name: str, shape: Shape, wanted: Shape) -> None:
    fits = len(shape) <= len(wanted)
    for own, length in zip(reversed(shape), reversed(wanted), strict=False):
        fits = fits and (own == 1 or own == length)
    if not fits:
        raise ValueError(f"{name} of shape {shape} does not broadcast to {wanted}")


def check_beginning(name: str, shape: Shape, generators: Shape) -> None:
    if shape[: len(generators)] != generators:
        raise ValueError(f"{name} {shape} must begin with the key's leading axes, {generators}")


def with_axes(value: Any, count: int) -> Any:
    """Arrays then line up from the left too, where a `vmap` puts its axis."""
    return (
        value if is_number(value) or value.ndim == count else value[(None,) * (count - value.ndim)]
    )
