"""The working behind a number, as a tree.

Running a method on terms in place of numbers records its arithmetic, so the line on the screen is the
method's own formula. A mistake is a change to that tree.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, TypeVar

from rltrace.model.numbers import ZERO, Number
from rltrace.model.quantities import Cell

Summand = TypeVar("Summand")
ESTIMATE = "estimate"  # the role of a value that was read, until its place in an update is known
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
    role: str = ""  # what the operand is to its formula, such as `reward`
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

    def worth(self, value: Number) -> "Term":
        """For a new term, whose value the run has already worked out."""
        self._value = value
        return self

    def joined(self, kind: str, other: "Term | Number") -> "Term":
        right = other if isinstance(other, Term) else leaf("", other)
        chains = kind == self.kind and kind in ("+", "*", "max")
        term = Term(kind, (*self.children, right) if chains else (self, right))
        return term.worth(_OPERATIONS[kind](self.value, right.value))

    def __add__(self, other: "Term | Number") -> "Term":
        return self.joined("+", other)

    def __radd__(self, other: Number) -> "Term":
        """A sum that starts from 0 does not show it."""
        return self if type(other) is int and not other else leaf("", other) + self

    def __sub__(self, other: "Term | Number") -> "Term":
        return self.joined("-", other)

    def __rsub__(self, other: Number) -> "Term":
        return leaf("", other) - self

    def __mul__(self, other: "Term | Number") -> "Term":
        return self.joined("*", other)

    def __rmul__(self, other: Number) -> "Term":
        return leaf("", other) * self

    def __truediv__(self, other: "Term | Number") -> "Term":
        return self.joined("/", other)

    def __rtruediv__(self, other: Number) -> "Term":
        return leaf("", other) / self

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
        children = None
        for index, child in enumerate(self.children):
            new = child.rewritten(change) if child.children else change(child) or child
            if new is not child:
                children = children or list(self.children)
                children[index] = new
        return Term(self.kind, tuple(children), self.role, self.number, self.cell) if children else self


def leaf(role: str, number: Number, cell: Cell | None = None) -> Term:
    return Term("leaf", (), role, number, cell)


def part(role: str, working: Term, name: Cell | None = None) -> Term:
    """An operand that was itself worked out. One with a name gets a line of its own."""
    return Term("part", (working,), role, cell=name).worth(working.value)


def total(terms: Iterable[Summand]) -> Summand:
    """Also for numbers, in place of sum(), whose rounding of floats differs between Python versions."""
    return reduce(operator.add, terms)


def largest(terms: Iterable[Term]) -> Term:
    return reduce(lambda left, right: left.joined("max", right), terms)


def with_roles(term: Term, role: str = "old") -> Term:
    """The estimates in an update are named by their places in it.

    What an estimate is taken from is the `target`, unless α is in it. An estimate within a target, or one
    that γ discounts, is the `next_value`. Any other is the `old` value, or the `current` one within a δ that
    has a line of its own.
    """
    if term.role == ESTIMATE:
        return Term(term.kind, term.children, role, term.number, term.cell).worth(term.value)
    children = term.children
    if not children:
        return term
    is_error = term.kind == "-" and children[1].role == ESTIMATE
    if is_error and children[0].role != "target" and not children[0].find("alpha"):
        children = (part("target", children[0]), children[1])
    is_ahead = term.role == "target" or (term.kind == "*" and children[0].role == "gamma")
    inner = "next_value" if is_ahead else "current" if term.role == "delta" else role
    named = tuple([with_roles(child, inner) for child in children])
    return Term(term.kind, named, term.role, term.number, term.cell).worth(term.value)
