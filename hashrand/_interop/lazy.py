"""A draw that is computed only where it is indexed."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from .._backends import CPU, as_device, open_queue
from .._backends.base import Queue
from .._backends.cpu import HOST
from .._checks import Shape, brief
from .._cursor import from_state, to_state
from .._draw import allocate
from .._dtypes import as_dtype
from .._request import SAMPLERS, Request
from .._views import View, contiguous_view, writable_view
from .._walk import Gather
from .recipe import Recipe
from .selection import Selection, out_of_range

PICKLE_VERSION = 1


class LazyArray:
    """What `rng.lazy.<sampler>(...)` returns: a virtual array that holds only plain data.

    Indexing computes just the values asked for, which equal that part of the whole draw. An index
    holds integers, slices, `...` and None, and may start with an array of integers on any device.
    """

    __module__ = "hashrand"  # pickles name it

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe

    @property
    def shape(self) -> Shape:
        return self._recipe.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._recipe.dtype.numpy

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def device(self) -> str | None:
        """The generator's device as it was given. It is resolved where the array is indexed."""
        return self._recipe.device.name

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a 0-d lazy array has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return map(self.read, range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        return self.read(key)

    def read(self, key: Any = ..., *, out: Any = None, stream: Any = None) -> Any:
        """`self[key]`, with the `out` and `stream` of a sampler.

        Without `out`, one element is a NumPy scalar and no elements are an empty NumPy array.
        """
        selection = self._recipe.select(key)
        if out is not None and selection.columns is not None:
            raise ValueError("out must take whole rows of a multivariate distribution")
        return self._read(selection, out, stream)

    def _read(self, selection: Selection, out: Any, stream: Any) -> Any:
        target = None if out is None else writable_view("out", out)
        inputs = [] if selection.rows is None else [selection.rows]
        is_tiny = selection.is_one_element or 0 in selection.shape
        if out is None and is_tiny and not any(rows.on_gpu and rows.size for rows in inputs):
            return self._compute(HOST, selection)[()]
        queue = open_queue(self._recipe.device, stream, target, inputs)
        try:
            return self._compute(queue, selection, out, target)
        finally:
            queue.close()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        if copy is False:
            raise ValueError("a lazy array cannot become a NumPy array without being computed")
        queue = open_queue(CPU, None, None, ())
        return np.asarray(self._compute(queue, self._recipe.select(...)), dtype)

    def to_dask(self, chunks: Any = "auto", like: str = "numpy") -> Any:
        """A Dask array of the same values, whatever the chunks and the workers.

        Its chunks are NumPy arrays made on the workers' CPUs, or with `like="cupy"` CuPy arrays
        made on their GPUs.
        """
        from .dask_array import to_dask

        return to_dask(self, chunks, like)

    def _compute(
        self, queue: Queue, selection: Selection, out: Any = None, target: View | None = None
    ) -> Any:
        recipe, shape, count = self._recipe, selection.shape, prod(selection.shape)
        if target is not None:
            recipe.distribution.result_type(None, target)
            if target.shape != shape:
                raise ValueError(f"the shape of out must be {shape}, not {target.shape}")
        gather = None if selection.rows is None else self._gather(queue, selection, target)
        if target is None:
            out, address = allocate(queue, shape, count, self.dtype, None)
            target = contiguous_view(out, address, shape, recipe.dtype, queue.on_gpu)
        if count:
            recipe.fill(queue, selection, gather, target)
        return selection.finish(out)

    def _gather(self, queue: Queue, selection: Selection, target: View | None) -> Gather:
        rows, length = selection.rows, self.shape[0]
        assert rows is not None
        if rows.size and not rows.on_gpu:
            for index in (int(rows.to_numpy().min()), int(rows.to_numpy().max())):
                if not -length <= index < length:
                    raise out_of_range(f"index {index}", 0, length)
        elif rows.size and _any_outside(queue, rows, length):
            raise out_of_range("an index on the GPU", 0, length)
        if target is not None and target.overlaps(rows):
            raise ValueError("out overlaps the array of indices")
        rows = queue.resident(rows)
        after = len(selection.shape) - len(rows.shape)
        rows = replace(rows, shape=rows.shape + (1,) * after, strides=rows.strides + (0,) * after)
        return Gather(rows, length, prod(self.shape[1:]))

    def __dask_tokenize__(self) -> str:
        def describe(array: np.ndarray[Any, Any]) -> list[object]:
            return [array.dtype.name, array.shape, hashlib.sha256(array.tobytes()).hexdigest()]

        text = json.dumps(self.__getstate__(), default=describe, sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:32]

    def __getstate__(self) -> dict[str, Any]:
        recipe = self._recipe
        return {
            "version": PICKLE_VERSION,
            "state": to_state(recipe.stream, recipe.position),
            "sampler": recipe.sampler,
            "parameters": recipe.parameters,
            "dtype": recipe.dtype.name,
            "shape": recipe.shape,
            "device": self.device,
        }

    def __setstate__(self, stored: dict[str, Any]) -> None:
        if stored.get("version") != PICKLE_VERSION:
            raise ValueError(
                f"the lazy array has version {brief(stored.get('version'))}, "
                f"and this hashrand reads version {PICKLE_VERSION}"
            )
        self._recipe = Recipe(
            *from_state(stored["state"]),
            stored["sampler"],
            stored["parameters"],
            as_dtype(stored["dtype"]),
            stored["shape"],
            as_device(stored["device"]),
        )

    def __repr__(self) -> str:
        return (
            f"LazyArray({self._recipe.sampler}, shape={self.shape}, dtype={self.dtype.name}, "
            f"device={self.device!r})"
        )


def _any_outside(queue: Queue, indices: View, length: int) -> bool:
    """An index is in range just if `integers` would take it as `low`, for a dtype of that range."""
    parameters = (indices, length - 1, 1, -length, length - 1)
    request = Request(SAMPLERS["Integers"], as_dtype("int64"), parameters, None, (), 0)
    return queue.find_fault(request, indices.shape, parameters) is not None
