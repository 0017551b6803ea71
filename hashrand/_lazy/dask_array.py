"""Presents a lazy array to Dask, which is an optional dependency."""

from __future__ import annotations

import importlib
from typing import Any, Protocol

import numpy as np

from .._core.checks import Shape, brief
from .._core.extras import INSTALL_CUPY, install_command
from .._runtime.placement import CUDA, Placement
from .recipe import Recipe

_CURES = {"dask.array": install_command("dask"), "cupy": INSTALL_CUPY}


def _needed(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"to_dask needs {module}: {_CURES[module]}") from error


class Lazy(Protocol):
    """A LazyArray, which pickles its recipe and gives Dask its token."""

    _recipe: Recipe

    @property
    def shape(self) -> Shape: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def ndim(self) -> int: ...


class Chunks:
    """Never returns a GPUArray, of which Dask would silently make an array of objects."""

    def __init__(self, array: Lazy, like: str) -> None:
        self._array, self._like = array, like
        self.shape, self.dtype, self.ndim = array.shape, array.dtype, array.ndim

    def __getitem__(self, key: Any) -> Any:
        recipe = self._array._recipe
        if self._like == "numpy":
            return recipe.read_on_one_thread(recipe.select(key))  # Dask runs a chunk on each core
        device = recipe.placement.device
        placement = Placement(device if device.on_gpu else CUDA, "cupy")
        return recipe.read(recipe.select(key), placement, None, None)


def to_dask(array: Lazy, chunks: Any, like: str) -> Any:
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
