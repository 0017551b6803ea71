"""Presents a lazy array to Dask, which is an optional dependency."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

import numpy as np

from .._backends.cpu import HOST
from .._checks import brief

if TYPE_CHECKING:
    from .lazy import LazyArray

_CURES = {"dask.array": "pip install 'hashrand[dask]'", "cupy": "install CuPy for your CUDA"}


def _needed(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"to_dask needs {module}: {_CURES[module]}") from error


class Chunks:
    """Never returns a GPUArray, of which Dask would silently make an array of objects."""

    def __init__(self, array: LazyArray, like: str) -> None:
        self._array, self._like = array, like
        self.shape, self.dtype, self.ndim = array.shape, array.dtype, array.ndim

    def __getitem__(self, key: Any) -> Any:
        selection = self._array._recipe.select(key)
        if self._like == "numpy":
            # On one thread: Dask runs a chunk on each core.
            return self._array._compute(HOST, selection)
        return self._array._read(
            selection, _needed("cupy").empty(selection.shape, self.dtype), None
        )


def to_dask(array: LazyArray, chunks: Any, like: str) -> Any:
    if not isinstance(like, str) or like not in ("numpy", "cupy"):
        raise ValueError(f"like must be 'numpy' or 'cupy', not {brief(like)}")
    dask_array = _needed("dask.array")
    library = np if like == "numpy" else _needed("cupy")
    chunks = dask_array.core.normalize_chunks(chunks, array.shape, dtype=array.dtype)
    return dask_array.from_array(
        Chunks(array, like),
        chunks,
        name="hashrand-" + importlib.import_module("dask.base").tokenize(array, chunks, like),
        asarray=False,
        fancy=False,
        meta=library.empty((0,) * array.ndim, array.dtype),
    )
