"""Plain Python objects, laid out in memory as compiled code reads them.

An object becomes a row of 64-bit words: its public attributes, in the order in which they were set.
"""

import ctypes
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Compiled code can call such a function. It may be Python's, for work that is rare or needs a library.
Callback = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 3)


class Routine(NamedTuple):
    """A function that is compiled on its own, for arguments like these. That keeps each compilation short.

    None stands for one that this experiment never calls.
    """

    function: Callable[..., Any] | None
    arguments: tuple[Any, ...]
    result: str = "void"

    def __call__(self, *arguments: Any) -> Any:
        return self.function and self.function(*arguments)


class Shape(NamedTuple):
    """All that the compiler needs to know of a value. Values of one shape share their machine code."""

    kind: str  # a number's dtype; or array, tuple, object or function. A function's first part is its result.
    parts: tuple[tuple[str, "Shape"], ...] = ()
    owner: type | None = None

    @property
    def words(self) -> int:
        return (
            sum(part.words for _, part in self.parts) if self.kind == "tuple" else 1 + (self.kind == "array")
        )


def _function(result: str, arguments: list[Shape]) -> Shape:
    return Shape(
        "function", tuple((str(index), part) for index, part in enumerate([Shape(result), *arguments]))
    )


class Memory:
    """It keeps alive all that it has laid out."""

    def __init__(self, address_of: Callable[[Any, Shape], int]) -> None:
        self.address_of = address_of  # a function's machine code
        self.objects: dict[int, tuple[object, Shape, NDArray[np.uint64]]] = {}

    def laid_out(self, value: Any) -> tuple[Shape, list[int]]:
        if isinstance(value, np.ndarray):
            assert value.ndim == 1 and value.flags.c_contiguous
            return Shape("array", (("item", Shape(value.dtype.name)),)), [value.ctypes.data, len(value)]
        if isinstance(value, float | Fraction):
            return Shape("float64"), [int(np.float64(value).view(np.uint64))]
        if isinstance(value, int | np.uint64):
            return Shape("int64" if isinstance(value, int) else "uint64"), [int(value) % 2**64]
        if isinstance(value, Callback):
            return _function("float64", [Shape("int64")] * 3), [ctypes.c_size_t.from_buffer(value).value]
        if isinstance(value, Routine):
            shape = _function(value.result, [self.laid_out(argument)[0] for argument in value.arguments])
            return shape, [self.address_of(value.function, shape) if value.function else 0]
        if isinstance(value, tuple):
            parts, words = self._in_a_row({str(index): item for index, item in enumerate(value)})
            return Shape("tuple", parts), words
        shape, address = self.add(value)
        return shape, [address]

    def _in_a_row(self, values: dict[str, Any]) -> tuple[tuple[tuple[str, Shape], ...], list[int]]:
        laid_out = {name: self.laid_out(value) for name, value in values.items() if name[0] != "_"}
        parts = tuple((name, shape) for name, (shape, _) in laid_out.items())
        return parts, [word for _, words in laid_out.values() for word in words]

    def add(self, value: object) -> tuple[Shape, int]:
        """The object's shape and address."""
        if id(value) not in self.objects:
            parts, words = self._in_a_row(vars(value))
            # The spare words keep the rows of two threads off one line of the processor's cache.
            row = np.array(words + [0] * 8, np.uint64)
            self.objects[id(value)] = value, Shape("object", parts, type(value)), row
        _, shape, row = self.objects[id(value)]
        return shape, row.ctypes.data
