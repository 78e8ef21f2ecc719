"""The record of a replay. While it is tracing, operands are Traced and writes are events."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from rltrace.engine.traced import Parameter, Traced, plain
from rltrace.model import limits
from rltrace.model.events import Event
from rltrace.model.numbers import ZERO, Number, subscripted, too_long
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.model.terms import ESTIMATE, Term, largest, leaf, part, total
from rltrace.stores.storage import Value, Values, Where
from rltrace.stores.trajectory import discounted_sum

LONGEST_SUM = 20  # A longer return is shown as worked out from the next one.


def return_name(turn: int) -> Cell:
    return Cell(subscripted("g", turn))


class Journal:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.is_exact, self.is_tracing = scenario, True, True
        self.events: list[Event] = []
        self.why_floats = ""  # once a number has stopped being a short fraction
        self.has_overflowed = False
        self.needs_attention = False  # for either reason
        self.gamma = Parameter("gamma", scenario.gamma, self)
        self.parameters = {"gamma": self.gamma}
        self.stores: dict[int, str] = {}  # the name of each, by its identity

    def operand(self, role: str, number: Number) -> Value:
        return Traced(leaf(role, number)) if self.is_tracing else number

    def plain(self, value: Value) -> Any:
        return plain(value)

    def checked(self, value: Value, why_float: str = limits.TOO_LONG) -> Any:
        if isinstance(value, Traced):
            value = plain(value)
        if type(value) is Fraction:
            if not too_long(value):
                return value
            value, why_float = float(value), limits.TOO_LONG
        if type(value) is float:
            if self.is_exact:
                self.why_floats, self.needs_attention = self.why_floats or why_float, True
            if not math.isfinite(value):
                self.has_overflowed = self.needs_attention = True
        return value

    def named(self, name: str, value: Value) -> Value:
        number = self.checked(value)
        if not (self.is_tracing and isinstance(value, Traced)):
            return number
        role = "delta" if name == "δ" else name
        return Traced(part(role, value.term, None if name == "target" else Cell(name)).worth(number))

    def read(self, store: Values, where: Where, value: Value) -> Value:
        if not self.is_tracing:
            return value
        cell = Cell(self.stores[id(store)], *(where if type(where) is tuple else (where,)))
        return Traced(
            part(ESTIMATE, value.term, cell) if type(value) is Traced else leaf(ESTIMATE, ZERO, cell)
        )

    def change(self, new: Value, old: Value) -> Value:
        if not self.is_tracing:
            return new - old
        change = (new - old).term
        match new.term:
            case Term("+", (first, Term("*", (*factors, error)))) if first.cell == old.term.cell:
                return Traced(Term("*", (*factors, part("delta", error, Cell("δ")))).worth(change.value))
        return Traced(change)

    def _row(self, store: Values, s: str) -> dict[str, Term]:
        reads = {a: store[s, a].term for a in self.scenario.world.legal[s]}
        return {
            a: Term(t.kind, t.children, "values", t.number, t.cell).worth(t.value) for a, t in reads.items()
        }

    def largest(self, store: Values, s: str) -> Value:
        has_ended = s not in self.scenario.world.legal
        if not self.is_tracing:
            return 0 if has_ended else max(store.row(s))
        name = Cell(f"max {self.stores[id(store)]}", s, "·")
        if has_ended:
            return Traced(leaf(ESTIMATE, ZERO, name))
        return Traced(part(ESTIMATE, largest(self._row(store, s).values()), name))

    def average(self, store: Values, s: str, chances: Sequence[Number]) -> Value:
        """The products are added in tie order, and shown in the table's order."""
        value = total(p * q for p, q in zip(chances, store.row(s), strict=True)) if chances else 0
        if not self.is_tracing:
            return value
        name = Cell(f"Σ π·{self.stores[id(store)]}", s, "·")
        if not chances:
            return Traced(leaf(ESTIMATE, ZERO, name))
        π = dict(zip(self.scenario.ties.order(self.scenario.world.legal[s]), chances, strict=True))
        products = (leaf("probabilities", π[a]) * q for a, q in self._row(store, s).items())
        return Traced(part(ESTIMATE, total(products), name).worth(value))

    def return_from(self, t: int, rewards: Sequence[Number], returns: Sequence[Number]) -> Value:
        if not self.is_tracing:
            return returns[t]
        if len(rewards) - t <= LONGEST_SUM:
            working = discounted_sum(rewards, t, self.gamma, self).term
        else:
            later = leaf("next_return", returns[t + 1], return_name(t + 2))
            working = leaf("reward", rewards[t]) + self.gamma.term * later
        return Traced(part("g", working, return_name(t + 1)).worth(returns[t]))
