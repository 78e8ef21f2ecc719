"""The working behind a number, as a tree.

Calling a rule on terms in place of numbers records its arithmetic, so the line on the screen is the
rule itself. A mistake is a change to that tree.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Any

from rltrace.model.events import Operand, Read, RowRead, Rule, Update, Worked
from rltrace.model.numbers import ZERO, Number
from rltrace.model.quantities import Cell

_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "max": max,
}


@dataclass(unsafe_hash=True, slots=True)
class Term:
    """Never changed, so a rewritten tree shares its other branches, and what was worked out about them."""

    kind: str  # an operation; `leaf` for an operand; `part` for an operand that was itself worked out
    children: tuple["Term", ...] = ()
    role: str = ""  # the rule's name for the operand
    number: Number = ZERO
    cell: Cell | None = None

    _value: Number | None = field(default=None, init=False, compare=False, repr=False)
    _below: list["Term"] | None = field(default=None, init=False, compare=False, repr=False)

    @property
    def value(self) -> Number:
        if self.kind == "leaf":
            return self.number
        if self._value is None:
            values = [child.value for child in self.children]
            self._value = values[0] if self.kind == "part" else reduce(_OPERATIONS[self.kind], values)
        return self._value

    def joined(self, kind: str, other: "Term | int") -> "Term":
        right = other if isinstance(other, Term) else leaf("", Fraction(other))
        chains = kind == self.kind and kind in ("+", "*", "max")
        return Term(kind, (*self.children, right) if chains else (self, right))

    def __add__(self, other: "Term | int") -> "Term":
        return self.joined("+", other)

    def __sub__(self, other: "Term | int") -> "Term":
        return self.joined("-", other)

    def __mul__(self, other: "Term | int") -> "Term":
        return self.joined("*", other)

    def __truediv__(self, other: "Term | int") -> "Term":
        return self.joined("/", other)

    def __pow__(self, exponent: int) -> "Term":
        return self if exponent == 1 else self.joined("^", exponent)

    def walk(self) -> list["Term"]:
        """Every term in the tree, each after those that it is made of."""
        if self._below is None:
            self._below = [term for child in self.children for term in child.walk()]
        return [*self._below, self]

    def find(self, *roles: str) -> "Term | None":
        for term in self.walk():
            if term.role in roles:
                return term
        return None

    def rewritten(self, change: Callable[["Term"], "Term | None"]) -> "Term":
        """`change` gives a term's replacement, or None to look inside it."""
        if (changed := change(self)) is not None:
            return changed
        children = tuple([child.rewritten(change) for child in self.children])
        is_same = all(map(operator.is_, children, self.children))
        return self if is_same else Term(self.kind, children, self.role, self.number, self.cell)


def leaf(role: str, number: Number, cell: Cell | None = None) -> Term:
    return Term("leaf", (), role, number, cell)


def roles_of(rule: Rule) -> tuple[str, ...]:
    return rule.__code__.co_varnames[: rule.__code__.co_argcount]


def _symbol(role: str, operand: Operand) -> Term | list[Term]:
    if isinstance(operand, Worked):
        return Term("part", (_applied(operand.rule, operand.operands),), role, cell=operand.name)
    if isinstance(operand, Read):
        return leaf(role, operand.value, operand.cell)
    if isinstance(operand, RowRead):
        return [leaf(role, v, Cell(operand.table, operand.state, a)) for a, v in operand.values.items()]
    if isinstance(operand, list):
        return [term for item in operand if isinstance(term := _symbol(role, item), Term)]
    return leaf(role, operand)


def _applied(rule: Rule, operands: tuple[Operand, ...]) -> Term:
    term: Term = rule(*map(_symbol, roles_of(rule), operands))
    return term


def working(record: Update | Worked) -> Term:
    assert record.rule is not None, "bookkeeping has no working"
    return _applied(record.rule, record.operands)
