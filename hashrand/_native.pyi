from collections.abc import Callable, Sequence
from typing import Any, Protocol, final

import numpy as np
from typing_extensions import Self

# The extension is the lowest layer, so the types that it is given are described by their parts.
_Shape = tuple[int, ...]
_Origin = tuple[int, int, int, int]
_Origins = tuple[int, StatesLayout]
_Lines = tuple[_Origin | _Origins, int, int, int]

class _DType(Protocol):
    storage: int
    name: str
    kind: str
    @property
    def numpy(self) -> np.dtype[Any]: ...

ENGINES: tuple[Any, ...]  # their names
DTYPES: tuple[tuple[str, str, int, str], ...]  # name, kind, itemsize, C++ type
MAX_PARAMETERS: int
SAMPLERS: tuple[tuple[str, bool], ...]  # C++ type, whether it draws rows
PARAMETER_KINDS: tuple[str, ...]
RULES: tuple[str, ...]
FORKED: str
SMALL_WALK: int
SORT_CAPACITY: int
WordBuffer: type

def connect(
    *,
    range_error: type[Exception] = ...,
    device_error: type[Exception] = ...,
    origin: Callable[[int, int, int, int], _Origin] = ...,
    dtypes: Sequence[_DType] = ...,
    storages: dict[object, int] = ...,
    as_storage: Callable[[object], int] = ...,
    as_shape: Callable[[str, object], _Shape] = ...,
    as_index: Callable[[object], int | None] = ...,
    as_real: Callable[[str, object], _Parameter] = ...,
    as_count: Callable[[str, object], _Parameter] = ...,
    as_bound: Callable[[str, object], _Parameter] = ...,
    brief: Callable[[object], str] = ...,
    foreign_view: Callable[[str, object, bool], View | None] = ...,
    overlap: Callable[[View, View], bool] = ...,
    apart_from: Callable[[View, View, bool], View] = ...,
    mark_written: Callable[[object], None] = ...,
    refuse_tracing: Callable[[], None] = ...,
    started_threads: Callable[[], int] = ...,
    to_host: Callable[[View], np.ndarray[Any, Any]] = ...,
    start_gpu: Callable[[], None] = ...,
    compile: Callable[[tuple[Any, ...], int], tuple[tuple[bytes, bytes], ...]] = ...,
    stream_handle: Callable[[object], int] = ...,
    new_gpu_array: Callable[..., object] = ...,
    allocate_with: Callable[..., int] = ...,
    draw_shard: Callable[[Source, tuple[Any, ...]], bool] = ...,
) -> None: ...
def tune(name: str, value: int, /) -> int: ...
def use_simd(level: int, /) -> None: ...
def instruction_set() -> str: ...
def thread_limit() -> int: ...

@final
class View:
    owner: object
    address: int
    shape: _Shape
    strides: _Shape  # in bytes
    dtype: np.dtype[Any]
    element: _DType | None  # None if no sampler reads or writes it
    itemsize: int
    size: int
    on_gpu: bool
    read_only: bool
    is_contiguous: bool
    extent: tuple[int, int]
    def relaid(self, shape: _Shape, strides: _Shape | None = None, skip: int = 0, /) -> View: ...
    def queued_on(
        self, cuda_stream: int, owner: object, on_legacy_too: bool, must_be_held: bool, /
    ) -> Self: ...
    def is_aligned(self, size: int, /) -> bool: ...
    def meets(self, other: View, /) -> bool: ...
    def mark_written(self) -> None: ...

_Parameter = float | int | View

def new_view(
    owner: object,
    address: int,
    shape: _Shape,
    strides: _Shape | None,
    dtype: _DType | np.dtype[Any],
    on_gpu: bool,
    read_only: bool = False,
    /,
) -> View: ...
def host_view(array: np.ndarray[Any, Any], /) -> View: ...
def find_view(name: str, array: object, /) -> View | None: ...
def writable_view(name: str, array: object, expected: str, /) -> View: ...
def from_dlpack(name: str, capsule: object, read_only: bool, /) -> tuple[View, bool]: ...
def to_dlpack(view: View, gpu: int, versioned: bool, is_copy: bool, /) -> object: ...

@final
class Law: ...

def new_law(
    rule: int,
    size_name: str,
    parameters: tuple[tuple[str, int], ...],
    samplers: tuple[tuple[int, str | None], ...],
    /,
) -> Law: ...

@final
class Source:
    placement: Any
    def draw(
        self,
        law: Law,
        size: object,
        dtype: object,
        out: object,
        stream: object,
        check: bool,
        /,
        *parameters: object,
    ) -> Any: ...
    def take(self, count: int, /) -> Any: ...
    def give_back(self, origin: _Origin, count: int, /) -> None: ...
    def move(self, origin: _Origin, /) -> None: ...
    def placed(self, placement: object, /) -> Source: ...
    def child(self, *indices: object) -> Source | None: ...

def new_source(origin: _Origin, placement: object, /) -> Source: ...
def describe(
    law: Law, size: object, dtype: object, check: bool, /, *parameters: object
) -> tuple[str, tuple[_Parameter, ...], Any, _Shape]: ...
def block(origin: _Origin, domain: int, /) -> tuple[int, int, int, int]: ...
def reservation(origin: _Origin, size: int, /) -> bytes: ...
def pack_key(origin: _Origin, /) -> bytes: ...

@final
class StatesLayout:
    def can_all_take(self) -> bool: ...

def describe_states(states: View, each: int, /) -> StatesLayout: ...
def check_layout(name: str, shape: _Shape, states: View, out: View | None, /) -> None: ...
def make_states(
    placement: object,
    shape: _Shape,
    storage: int,
    origin: _Origin,
    parents: View | None,
    are_indices: bool,
    /,
    *numbers: int | View,
) -> Any: ...
def draw_each(
    placement: object,
    states: View,
    take: Callable[[int, bool], _Origins],
    law: Law,
    /,
    *as_for_a_source: object,
) -> Any: ...

@final
class Queue:
    on_gpu: bool
    is_captured: bool
    result: Any  # the new array, if one was asked for
    target: View  # its view
    def __enter__(self) -> Self: ...
    def __exit__(self, *error: object) -> None: ...
    def fill(
        self,
        sampler: str,
        parameters: tuple[_Parameter, ...],
        origin: _Origin,
        out: View,
        position_strides: _Shape = ...,
        gather: tuple[View, int, int] | None = None,
        checker: str = ...,
        checked: tuple[_Parameter, ...] = ...,
        /,
    ) -> bool | None: ...
    def has_fault(self, sampler: str, parameters: tuple[_Parameter, ...], /) -> bool: ...
    def choose(
        self,
        take: Callable[[int], _Origin],
        population: int,
        count: int,
        replace: bool,
        weights: View | None,
        check: bool,
        indices: View | None,
        /,
    ) -> None: ...
    def advance(self, origins: _Origins, out: View | None, counts: View | None, /) -> None: ...
    def argsort(self, lines: _Lines, out: View, /) -> None: ...
    def sort_values(self, lines: _Lines, out: View, values: View, /) -> None: ...
    def move(self, to: View, source: View, indices: View | None, axis: int, /) -> None: ...
    def reorder_rows(
        self, line: _Lines, address: int, stride: int, row_bytes: int, group_size: int = ..., /
    ) -> None: ...
    def scratch(self, shape: _Shape, dtype: _DType | np.dtype[Any], /) -> View: ...
    def resident(self, view: View, /) -> View: ...
    def download(self, to: View, address: int, /) -> None: ...
    def precede(self, cuda_stream: int, /) -> None: ...
    def interleave(
        self, origin: _Origin, keys: bytes | None, width: int, first_row: int, out: View, /
    ) -> None: ...

def open_queue(
    placement: object,
    stream: object,
    home: View | None,
    inputs: Sequence[View],
    shape: _Shape | None = None,
    dtype: _DType | np.dtype[Any] | None = None,
    states: View | None = None,
    /,
) -> Queue: ...
def lone_queue() -> Queue: ...
def pick(
    queue: Queue,
    origin: _Origin | _Origins,
    out: View,
    items: View,
    axis: int,
    holds_weights: bool,
    check: bool,
    /,
    *options: _Parameter,
) -> tuple[int, int] | None: ...
def map_elements(
    queue: Queue, origin: _Origin | _Origins, out: View, x: View, p: float, /
) -> None: ...
def apply_order(
    queue: Queue,
    keys: _Origin,
    out: View,
    length: int,
    is_inverse: bool,
    numbers: View | None,
    start: int,
    step: int,
    /,
) -> None: ...
def fill_sobol(
    queue: Queue, table: View, out: View, first: int, is_normal: bool, is_scrambled: bool, /
) -> None: ...
def name_law(name: str, law: Law, /) -> None: ...
def run_keyed(
    placement: object,
    name: str,
    engine: int,
    key: object,
    shape: Sequence[int],
    storage: int,
    /,
    *values: object,
) -> Any: ...
def xla_handler(on_gpu: bool, /) -> object: ...
def value_function(name: str, /) -> int: ...

@final
class Block:
    address: int
    def expose(self) -> None: ...

def allocate(nbytes: int, /) -> Block: ...
def release_memory() -> int: ...
def locate(name: str, address: int, /) -> int: ...
def context_of(address: int, /) -> tuple[int, int, bool]: ...
def drain(address: int, /) -> None: ...
def is_blocking(cuda_stream: int, /) -> bool: ...
def torch_stream(gpu: int, /) -> int: ...
def sample_kernels(in_full: bool, /) -> tuple[tuple[tuple[str, tuple[str, ...]], ...], ...]: ...

@final
class WordSource:
    position: int
    def seek(self, bit_generator: object, origin: _Origin, /) -> None: ...

def new_word_source() -> WordSource: ...
