"""Compiling a method with Numba, together with every method and function that it reaches."""

import hashlib
import inspect
import math
import operator
import re
from functools import cache
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import imputils, registry
from numba.core.typing.templates import AttributeTemplate

from rltrace.simulation.structs import Shape

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "forceinline": True}
_INLINED = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_OPERATORS = {"__getitem__": operator.getitem, "__setitem__": operator.setitem}
_WORD = ir.IntType(64)


class Object(types.Type):  # type: ignore[misc]
    """The address of an object's words."""

    def __init__(self, shape: Shape) -> None:
        assert shape.owner
        self.shape, self.parts = shape, dict(shape.parts)
        super().__init__(f"{shape.owner.__name__}_{hashlib.sha256(repr(shape).encode()).hexdigest()[:16]}")


@extending.register_model(Object)
class _ObjectModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, own_type: Object) -> None:
        super().__init__(manager, own_type, _WORD.as_pointer())


class Borrowed(types.Array):  # type: ignore[misc]
    """An array that Python keeps alive. Counting references to it would take longer than a step does."""

    def __init__(self, dtype: Any, layout: str = "C") -> None:
        super().__init__(dtype, 1, layout, name=f"borrowed({dtype}, {layout})")

    def copy(self, dtype: Any = None, layout: str | None = None, **_: Any) -> "Borrowed":
        """It gives the type of a slice."""
        return Borrowed(dtype or self.dtype, layout or self.layout)


@extending.register_model(Borrowed)
class _BorrowedModel(extending.models.ArrayModel):  # type: ignore[misc]
    def traverse(self, builder: Any) -> list[Any]:
        return []


@cache
def _type_of(shape: Shape) -> Any:
    parts = [_type_of(part) for _, part in shape.parts]
    if shape.kind == "function":
        return types.ExternalFunctionPointer(parts[0](*parts[1:]), get_pointer=id)
    if shape.kind == "array":
        return Borrowed(parts[0])
    if shape.kind == "tuple":
        return types.Tuple(parts)
    if shape.owner:
        _register_class(shape.owner)
    return Object(shape) if shape.owner else getattr(types, shape.kind)


@extending.infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = Object

    def generic_resolve(self, owner: Object, name: str) -> Any:
        if name in owner.parts:
            return _type_of(owner.parts[name])
        return (
            None
            if " of " in name
            else self.context.resolve_getattr(owner, _full_name(owner.shape.owner, name))
        )


def _full_name(owner: type | None, name: str) -> str:
    """Numba would take two classes' methods of one name for the same."""
    return f"{name} of {owner}"


def _place(builder: Any, address: Any, shape: Shape, name: str) -> Any:
    names = [own for own, _ in shape.parts]
    return builder.gep(address, [_WORD(sum(part.words for _, part in shape.parts[: names.index(name)]))])


def _load(context: Any, builder: Any, place: Any, shape: Shape) -> Any:
    own_type = _type_of(shape)
    if shape.kind == "tuple":
        items = [_load(context, builder, _place(builder, place, shape, n), part) for n, part in shape.parts]
        return context.make_tuple(builder, own_type, items)
    if shape.kind != "array":
        return builder.load(builder.bitcast(place, context.get_value_type(own_type).as_pointer()))
    array = context.make_array(own_type)(context, builder)
    data = builder.load(builder.bitcast(place, array.data.type.as_pointer()))
    length, size = builder.load(builder.gep(place, [_WORD(1)])), _WORD(own_type.dtype.bitwidth // 8)
    context.populate_array(array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


@imputils.lower_getattr_generic(Object)  # type: ignore[untyped-decorator]
def _get_attribute(context: Any, builder: Any, owner: Object, address: Any, name: str) -> Any:
    return _load(context, builder, _place(builder, address, owner.shape, name), owner.parts[name])


@imputils.lower_setattr_generic(Object)  # type: ignore[untyped-decorator]
def _set_attribute(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (owner, given), (address, value) = signature.args, arguments
    value = context.cast(builder, value, given, _type_of(owner.parts[name]))
    builder.store(
        value, builder.bitcast(_place(builder, address, owner.shape, name), value.type.as_pointer())
    )


@cache
def _register_function(function: FunctionType) -> None:
    extending.register_jitable(**_INLINED)(function)
    _register_callees(function)


def _register_callees(function: FunctionType) -> None:
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if inspect.isfunction(callee) and callee.__module__.startswith("rltrace."):
            _register_function(callee)


@cache
def _register_class(owner: type) -> None:
    for name, function in inspect.getmembers(owner, inspect.isfunction):
        if name in _OPERATORS or not name.startswith("__"):
            _register_method(owner, name, function)


def _register_method(owner: type, name: str, function: FunctionType) -> None:
    def chosen(first: Any, *others: Any) -> FunctionType | None:
        return function if isinstance(first, Object) and first.shape.owner is owner else None

    chosen.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    if name in _OPERATORS:
        extending.overload(_OPERATORS[name], jit_options=_INLINED)(chosen)
    else:
        extending.overload_method(Object, _full_name(owner, name), jit_options=_INLINED)(chosen)
    _register_callees(function)


def compiled(function: FunctionType, shape: Shape) -> Any:
    _register_callees(function)
    return numba.cfunc(_type_of(shape).sig, **_OPTIONS)(function)


def object_code(kernel: Any) -> bytes:
    _, _, (code, _) = kernel._library.serialize_using_object_code()
    return bytes(code)


def calls_numba(kernel: Any) -> bool:
    """Code does so if it allocates, or may raise an error."""
    called = re.findall(r'^declare [^@]*@"?([\w.]+)', kernel.inspect_llvm(), re.MULTILINE)
    return not all(name.startswith("llvm.") or hasattr(math, name) for name in called)


def offer_numbas_functions() -> None:
    registry.cpu_target.target_context.refresh()
