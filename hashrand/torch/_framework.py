"""The functions of a key, on tensors."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch

from .._core.checks import Shape
from .._core.dtypes import BFLOAT16, DTYPES
from .._core.indices import index_of_name
from .._core.types import DeviceLike, IntegerArray, SeedLike
from .._generator import Generator, GeneratorArray
from .._keyed.base import is_number, on_host
from .._keyed.functions import Functions, state_words
from . import _operators
from ._operators import TORCH_DTYPES


def _constant_index(name: str) -> int:
    return index_of_name(name)


# As torch.compiler.assume_constant_result marks it, without the seconds of importing Dynamo.
vars(_constant_index)["_dynamo_marked_constant"] = True


class Torch(Functions[torch.Tensor]):
    array_type = torch.Tensor
    integer_types = (int, torch.SymInt)

    def __init__(self) -> None:
        self.dtype_names = {dtype: name for name, dtype in TORCH_DTYPES.items()}
        self.dtype_names |= {name: name for name in TORCH_DTYPES}
        for dtype in DTYPES:  # the spellings that Dynamo can look up
            if dtype is not BFLOAT16:
                self.dtype_names |= dict.fromkeys(
                    (dtype.numpy.type, dtype.numpy.str[1:]), dtype.name
                )

    def key(
        self,
        seed: SeedLike | IntegerArray | Generator | GeneratorArray,
        *,
        device: DeviceLike | None = None,
    ) -> torch.Tensor:
        """The state of `Generator(seed)` as int32 words, or a copy of a generator's own.

        An array or a list of seeds gives a key for each. `device` is by default that of a tensor
        of seeds, or else PyTorch's default. A key holds no engine: name it in each call.
        """
        if isinstance(seed, torch.Tensor):
            seeds = seed if device is None else seed.to(device)
            blank = torch.zeros(6, dtype=torch.int32, device=seeds.device)
            return self._rekey("key", blank, "seed", (seeds,), "philox")
        if isinstance(seed, int) and 0 <= seed < 2**64:
            halves = [(half + 2**31) % 2**32 - 2**31 for half in (seed, seed // 2**32)]
            return torch.tensor([*halves, 0, 0, 0, 0], dtype=torch.int32, device=device)
        return torch.tensor(state_words(seed).view(np.int32), device=device)

    def _name(self, name: str) -> int:
        return _constant_index(name)

    def _real(self, number: float) -> float:
        return float(_operators.as_constant(number) if type(number) is float else number)

    def _default_dtype(self, is_real: bool) -> str:
        return self.dtype_names[torch.get_default_dtype()] if is_real else "int64"

    def _beside(self, key: Any, name: str, value: Any, takes: str) -> Any:
        if isinstance(value, torch.Tensor):
            if value.device == key.device:
                return value
            if value.ndim or not value.is_cpu:  # as elsewhere in PyTorch, that counts as a number
                raise ValueError(f"{name} is on {value.device}, but the key is on {key.device}")
            return value.to(key.device)
        if not torch.compiler.is_compiling():
            value = on_host(name, value, takes)
        elif isinstance(value, float) and takes == "integer" and value == int(value):
            return int(value)
        return (
            value
            if is_number(value) and not isinstance(value, (list, tuple))
            else (torch.as_tensor(np.asarray(value), device=key.device))
        )

    def _run(
        self, name: str, engine: int, key: Any, values: list[Any], shape: Shape, dtype: str
    ) -> torch.Tensor:
        if _operators.is_unwatched(key, values, may_need_gradient=False):
            return _operators.execute(name, engine, key, values, shape, TORCH_DTYPES[dtype])
        if not (key.is_cpu or key.is_cuda or key.is_meta):
            raise ValueError(f"key must be on the CPU or a CUDA GPU, not on {key.device}")
        arrays, *numbers = _operators.as_operands(values)
        return _operators.apply(
            name, key, arrays, engine, *numbers, list(shape), TORCH_DTYPES[dtype]
        )


framework = Torch()
