"""Tables that record each read and write as an event, and watch the size of their fractions."""

import math
from collections.abc import Sequence
from fractions import Fraction

from rltrace.algorithms.rules import (
    along_trace,
    discounted_sum,
    expectation,
    faded,
    largest,
    one_more,
    return_from_next,
    toward,
)
from rltrace.algorithms.tables import Table, Traces
from rltrace.model import limits
from rltrace.model.events import Event, Operand, Read, RowRead, Rule, Update, Worked
from rltrace.model.memory import Rows
from rltrace.model.numbers import ONE, ZERO, Number, too_long
from rltrace.model.policy import Row
from rltrace.model.quantities import Cell
from rltrace.model.world import NO_ACTION

TOO_LONG = f"a fraction would pass {limits.EXACT_DIGITS} digits"
LONGEST_SUM = 20  # a longer return is worked out from the next one
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RECORDS = (Read, Worked)


def subscripted(symbol: str, number: int) -> str:
    return symbol + str(number).translate(_SUBSCRIPTS)


def return_name(turn: int) -> Cell:
    return Cell(subscripted("g", turn))


def _number(operand: Operand) -> Operand:
    if type(operand) in _RECORDS:
        return operand.value
    return [_number(item) for item in operand] if type(operand) is list else operand


class Journal:
    def __init__(self, is_exact: bool) -> None:
        self.events: list[Event] = []
        self.is_exact = is_exact
        self.needs_floats = ""  # why, once a number has stopped being a short fraction
        self.has_overflowed = False
        self.has_news = False  # of either kind

    def kept(self, value: Number, why_float: str = TOO_LONG) -> Number:
        """The value, as a float if it is too long a fraction."""
        if type(value) is Fraction:
            if not too_long(value):
                return value
            value, why_float = float(value), TOO_LONG
        if type(value) is float:
            if self.is_exact:
                self.needs_floats, self.has_news = self.needs_floats or why_float, True
            if not math.isfinite(value):
                self.has_overflowed = self.has_news = True
        return value

    def work(self, name: Cell | None, rule: Rule, *operands: Operand) -> Worked:
        return Worked(self.kept(rule(*map(_number, operands))), rule, operands, name)

    def returns(self, rewards: list[Number], gamma: Number) -> Sequence[Worked]:
        """Each return is shown as its whole sum while that is short, which has the same value."""
        returns: list[Worked] = []
        later = Read(Cell(""), ZERO)
        for t in reversed(range(len(rewards))):
            name = return_name(t + 1)
            g = self.work(name, return_from_next, rewards[t], gamma, later)
            is_short = len(rewards) - t <= LONGEST_SUM
            returns.append(Worked(g.value, discounted_sum, (rewards[t:], gamma), name) if is_short else g)
            later = Read(name, g.value)
        return returns[::-1]


class WatchedTable(Table):
    """Its writes are watched, and not recorded."""

    zero = 0  # goes with fractions and floats alike

    def __init__(self, name: str, rows: Rows, journal: Journal) -> None:
        super().__init__(name, rows)
        self.journal = journal

    def move(self, s: str, a: str, alpha: Number, target: Rule, *operands: Operand) -> None:
        row = self.rows[s]
        row[a] = self.journal.kept(toward(row[a], alpha, target(*operands)))

    def assign(self, s: str, a: str, rule: Rule, *operands: Operand) -> Operand:
        self.rows[s][a] = value = self.journal.kept(rule(*operands))
        return value


class RecordedTable(WatchedTable):
    def read(self, s: str, a: str = NO_ACTION) -> Read:
        row = self.rows.get(s)
        return Read(Cell(self.name, s, a), row[a] if row else ZERO)

    def solved(self, s: str, value: Number) -> Read:
        return Read(Cell(self.name, s), value)

    def best(self, s: str) -> Operand:
        name = Cell(f"max {self.name}", s, "·")
        if s not in self.rows:
            return Read(name, ZERO)
        return Worked(super().best(s), largest, (RowRead(self.name, s, dict(self.rows[s])),), name)

    def expected(self, s: str, policy: Row) -> Operand:
        name = Cell(f"Σ π·{self.name}", s, "·")
        if s not in self.rows:
            return Read(name, ZERO)
        row = RowRead(self.name, s, dict(self.rows[s]))
        operands = ([policy[a] for a in row.values], row)
        return Worked(super().expected(s, policy), expectation, operands, name)

    def move(self, s: str, a: str, alpha: Number, target: Rule, *operands: Operand) -> None:
        row, cell, journal = self.rows[s], Cell(self.name, s, a), self.journal
        old, aim = row[a], target(*map(_number, operands))
        row[a] = new = journal.kept(toward(old, alpha, aim))
        worked = (Read(cell, old), alpha, Worked(aim, target, operands))
        journal.events.append(Update(cell, old, new, toward, worked))

    def assign(self, s: str, a: str, rule: Rule, *operands: Operand) -> Worked:
        cell = Cell(self.name, s, a)
        worked = self.journal.work(cell, rule, *operands)
        self.journal.events.append(Update(cell, self.rows[s][a], worked.value, rule, operands))
        self.rows[s][a] = worked.value
        return worked

    def overwrite(self, s: str, a: str, value: Number) -> None:
        self.journal.events.append(Update(Cell(self.name, s, a), self.rows[s][a], value))
        self.rows[s][a] = value


class RecordedTraces(Traces):
    table: RecordedTable
    eligibility: RecordedTable

    def clear(self) -> None:
        for s, a in self.visited:
            self.eligibility.overwrite(s, a, ZERO)
        self.visited.clear()

    def visit(self, s: str, a: str, gamma: Number, lambda_: Number) -> None:
        E = self.eligibility
        for cell in list(self.visited):
            if not E.assign(*cell, faded, gamma, lambda_, E.read(*cell)).value:
                del self.visited[cell]
        if self.replacing:
            E.overwrite(s, a, ONE)
        else:
            E.assign(s, a, one_more, E.read(s, a))
        self.visited[s, a] = (self.table.rows[s], E.rows[s], a)

    def credit(self, alpha: Number, delta: Operand) -> None:
        for cell in self.visited:
            trace = self.eligibility.read(*cell)
            self.table.assign(*cell, along_trace, self.table.read(*cell), alpha, delta, trace)
