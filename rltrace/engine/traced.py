"""The numbers that a method holds in a replay. They act as numbers do, and remember their working."""

import operator
from collections.abc import Callable
from typing import Any

from rltrace.model.numbers import Number
from rltrace.model.terms import Term


def _arithmetic(operation: Callable[[Any, Any], Any], is_reflected: bool = False) -> Any:
    def method(self: "Traced", other: Any) -> Any:
        own, other = self.term, other.term if isinstance(other, Traced) else other
        result = operation(other, own) if is_reflected else operation(own, other)
        return Traced(result) if type(result) is Term else result

    return method


def _comparison(operation: Callable[[Any, Any], bool]) -> Any:
    return lambda self, other: operation(plain(self), plain(other))


class Traced:
    __slots__ = ("term",)

    def __init__(self, term: Term) -> None:
        self.term: Any = term

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, is_reflected=True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, is_reflected=True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, is_reflected=True)
    __truediv__, __rtruediv__ = (
        _arithmetic(operator.truediv),
        _arithmetic(operator.truediv, is_reflected=True),
    )
    __pow__ = _arithmetic(operator.pow)
    __eq__, __lt__, __le__ = map(_comparison, (operator.eq, operator.lt, operator.le))
    __ne__, __gt__, __ge__ = map(_comparison, (operator.ne, operator.gt, operator.ge))

    def __bool__(self) -> bool:
        return bool(plain(self))


def plain(value: Any) -> Any:
    if not isinstance(value, Traced):
        return value
    term = value.term
    return term.value if type(term) is Term else term


class Parameter(Traced):
    """A number such as γ, which a method holds while the run goes over to floats or stops being traced."""

    def __init__(self, role: str, number: Number, journal: Any) -> None:
        self.role, self.number, self.journal = role, number, journal

    @property
    def term(self) -> Term | Number:
        return Term("leaf", (), self.role, self.number) if self.journal.is_tracing else self.number
