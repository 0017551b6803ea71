"""A sampler's call, from its law's outline."""

from __future__ import annotations

from typing import Any

from .._core.checks import Shape, brief
from .base import (
    OUTLINES,
    Framework,
    Tensor,
    check_beginning,
    check_broadcast,
    engine_number,
    is_number,
    joint_shape,
    with_axes,
)

_REALS = ("real", "reals_along_row", "covariance")
_ALONG_ROW = ("reals_along_row", "counts_along_row")
# Only these pass gradients on.
DIFFERENTIABLE = ("normal", "uniform", "dropout")


class Drawing(Framework[Tensor]):
    def _draw(self, law: str, key: Any, size: Any, dtype: Any, engine: Any, *given: Any) -> Tensor:
        generators = self._generators(key)
        takes, samplers, has_rows = OUTLINES[law]
        values, has_arrays = list(given), has_rows
        if law == "integers" and isinstance(given[1], int) and given[1] == 2**64 and not given[2]:
            values[1:] = 2**64 - 1, True
        for i, (name, kind) in enumerate(takes):
            if kind == "flag":
                values[i] = int(bool(values[i]))
            elif type(values[i]) is not float or kind != "real":
                values[i] = self._parameter(key, name, values[i], kind)
                has_arrays = has_arrays or not is_number(values[i])
        shape = None if size is None else self._size(size)
        row: Shape = ()
        if has_arrays:
            shape, row = _line_up(takes, values, shape, generators)
        shape = generators if shape is None else shape
        check_beginning("size" if size is not None else "the parameters' shape", shape, generators)
        element = self._dtype(dtype, samplers)
        return self._run(law, engine_number(engine), key, values, shape + row, element)

    def _parameter(self, key: Any, name: str, value: Any, kind: str) -> Any:
        found = self._value(key, name, value, "real" if kind in _REALS else "integer")
        if isinstance(found, int) and not -(2**63) <= found < 2**64:
            raise ValueError(f"{name} is out of bounds for every integer dtype: {brief(found)}")
        return found


def _line_up(
    takes: tuple[tuple[str, str], ...], values: list[Any], size: Shape | None, generators: Shape
) -> tuple[Shape, Shape]:
    """Gives the arrays among `values` their axes. Returns the draw's shape, and a row's."""
    shapes: dict[int, Shape] = {}
    row: Shape = ()
    for i, (name, kind) in enumerate(takes):
        shape = () if is_number(values[i]) else tuple(values[i].shape)
        if kind == "covariance":
            if shape != row + row:
                raise ValueError(f"{name} must have shape {row + row}, to match mean")
        elif kind in _ALONG_ROW:
            if not shape or shape[-1] == 0:
                raise ValueError(f"{name} must be an array whose last axis is not empty")
            shapes[i], row = shape[:-1], shape[-1:]
        else:
            shapes[i] = shape
    if size is None:
        size = joint_shape("parameters", list(shapes.values())) or generators
    for i, shape in shapes.items():
        name, kind = takes[i]
        check_broadcast(name, shape, size)
        values[i] = with_axes(values[i], len(size) + (kind in _ALONG_ROW))
    return size, row
