"""A pseudorandom order of a range, computed where it is read."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any, SupportsIndex, overload

from .. import _native
from .._core.checks import brief
from .._core.dtypes import INT32, INT64, UINT32, UINT64, DType, as_dtype
from .._core.indices import integers, is_array, range_check
from .._core.origin import CHILD_DOMAIN, Origin, from_state, to_state
from .._core.types import Array, DTypeLike, IntegerArray, IntegerScalar, Out, OutArray, StreamLike
from .._core.views import apart_from, as_ndarray
from .._native import View, open_queue
from .._runtime.placement import ON_HOST, Placement, as_placement
from .turn import as_out

DOMAIN = 7
_DTYPES = (INT64, INT32, UINT32, UINT64)
_CHUNK = 1 << 14  # of an iteration


class ShuffledRange:
    """What `rng.shuffled_range(n)` returns: `range(n)` in a pseudorandom order, in no memory.

    It is indexed like a list, and by arrays of integers on any device. It iterates and pickles.

    >>> order = rng.shuffled_range(10**12)
    >>> order.index(order[5])
    5
    """

    __module__ = "hashrand"  # pickles name it

    def __init__(self, origin: Origin, length: int, placement: Placement) -> None:
        self._origin, self._length, self._placement = origin, length, placement
        self._keys = origin.derive(DOMAIN, origin.position).derive(CHILD_DOMAIN, length)

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, key: IntegerScalar) -> int: ...
    @overload
    def __getitem__(self, key: slice | IntegerArray) -> Array: ...
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) or is_array(key):
            return self.read(key)
        return self._one(self._place(key), False)

    def __iter__(self) -> Iterator[int]:
        return self._values(range(self._length))

    def __reversed__(self) -> Iterator[int]:
        return self._values(range(self._length)[::-1])

    def __contains__(self, value: object) -> bool:
        return isinstance(value, SupportsIndex) and 0 <= operator.index(value) < self._length

    @overload
    def read(
        self,
        key: slice | IntegerScalar | IntegerArray = ...,
        *,
        dtype: DTypeLike | None = None,
        out: None = None,
        stream: StreamLike | None = None,
    ) -> Array: ...
    @overload
    def read(
        self,
        key: slice | IntegerScalar | IntegerArray = ...,
        *,
        dtype: DTypeLike | None = None,
        out: Out,
        stream: StreamLike | None = None,
    ) -> Out: ...
    def read(
        self,
        key: Any = slice(None),
        *,
        dtype: DTypeLike | None = None,
        out: OutArray | None = None,
        stream: StreamLike | None = None,
    ) -> Any:
        """The values at `key`, by default all, as an array: int64, or int32, uint32 or uint64.

        >>> sorted(hashrand.asnumpy(rng.shuffled_range(5).read(dtype="int32")).tolist())
        [0, 1, 2, 3, 4]
        """
        element = None if dtype is None else as_dtype(dtype)
        if key is ... or isinstance(key, slice):
            places = range(self._length)[slice(None) if key is ... else key]
            return self._mapped(places, (len(places),), False, element, out, stream)
        if isinstance(key, tuple):
            raise IndexError("a shuffled range has one axis, so its index cannot be a tuple")
        if not is_array(key):
            return self._mapped(
                range(self._place(key), self._length), (), False, element, out, stream
            )
        view: Any = integers("index", key)
        return self._mapped(view, view.shape, False, element, out, stream)

    @overload
    def index(self, value: IntegerScalar) -> int: ...
    @overload
    def index(self, value: IntegerArray, *, stream: StreamLike | None = None) -> Array: ...
    def index(self, value: Any, *, stream: StreamLike | None = None) -> Any:
        """Where `value` is in the order. It may be an array.

        >>> order = rng.shuffled_range(1000)
        >>> hashrand.asnumpy(order.index(order[[3, 999]])).tolist()
        [3, 999]
        """
        if is_array(value):
            view: Any = integers("value", value)
            return self._mapped(view, view.shape, True, None, None, stream)
        if value not in self:
            raise ValueError(f"{brief(value)} is not in range({self._length})")
        return self._one(operator.index(value), True)

    def _place(self, key: Any) -> int:
        if not isinstance(key, SupportsIndex):
            raise TypeError(f"index must be an integer, a slice or an array, not {brief(key)}")
        if not -self._length <= (place := operator.index(key)) < self._length:
            raise IndexError(f"index {brief(place)} is out of range for length {self._length}")
        return place % self._length

    def _on_host(self, places: range, is_inverse: bool = False) -> list[int]:
        with open_queue(ON_HOST, None, None, (), (len(places),), INT64) as queue:
            start, step = places.start, places.step
            _native.apply_order(
                queue, self._keys, queue.target, self._length, is_inverse, None, start, step
            )
            values: list[int] = queue.result.tolist()
        return values

    def _one(self, number: int, is_inverse: bool) -> int:
        return self._on_host(range(number, number + 1), is_inverse)[0]

    def _values(self, places: range) -> Iterator[int]:
        for first in range(0, len(places), _CHUNK):
            yield from self._on_host(places[first : first + _CHUNK])

    def _mapped(
        self,
        numbers: range | View,
        shape: tuple[int, ...],
        is_inverse: bool,
        dtype: DType | None,
        out: Any,
        stream: Any,
    ) -> Any:
        length, target = self._length, as_out(out, shape, dtype, _DTYPES)
        element: Any = target.element if target else dtype or INT64
        if length > 1 << 8 * element.itemsize - (element.kind == "i"):
            raise ValueError(f"range({length}) overflows dtype {element.name}")
        if isinstance(numbers, View):
            listed, start, step = apart_from(target, numbers, False) if target else numbers, 0, 0
        else:
            listed, start, step = None, numbers.start, numbers.step if len(numbers) > 1 else 0
        inputs = [listed] if listed else []
        with open_queue(
            self._placement, stream, target, inputs, None if target else shape, element
        ) as queue:
            if 0 not in shape:
                if listed:
                    self._check(queue, listed, is_inverse)
                _native.apply_order(
                    queue,
                    self._keys,
                    target or queue.target,
                    length,
                    is_inverse,
                    listed,
                    start,
                    step,
                )
            return out if target else queue.result

    def _check(self, queue: _native.Queue, numbers: View, are_values: bool) -> None:
        least = 0 if are_values else -self._length
        if numbers.on_gpu:
            is_outside = queue.has_fault(*range_check(numbers, least, self._length))
        else:
            array = as_ndarray(numbers)
            is_outside = int(array.min()) < least or int(array.max()) >= self._length
        if is_outside and are_values:
            raise ValueError(f"a value is not in range({self._length})")
        if is_outside:
            raise IndexError(f"an index is out of range for length {self._length}")

    def __getstate__(self) -> dict[str, Any]:
        return {"state": to_state(self._origin), "length": self._length, **self._placement.stored()}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        placement = as_placement(stored["device"], stored.get("like"))
        ShuffledRange.__init__(self, from_state(stored["state"]), stored["length"], placement)

    def __repr__(self) -> str:
        return f"<ShuffledRange of {self._length}>"
