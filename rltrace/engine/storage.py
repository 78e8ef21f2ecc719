"""The parts of a replay's stores. States and actions go by their names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from rltrace.engine.chance import Distributions
from rltrace.engine.journal import Journal
from rltrace.engine.traced import Traced
from rltrace.model.events import Update
from rltrace.model.memory import Memory, Rows, counts_of
from rltrace.model.method import Holds, Store
from rltrace.model.numbers import ZERO, Number
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.model.terms import ESTIMATE, Term, leaf, part
from rltrace.model.world import NO_ACTION, NO_STATE
from rltrace.stores.storage import Value, Values, Where

_ROLES: dict[Holds | None, str] = {Holds.SUM: "total", Holds.COUNT: "count", Holds.TRACE: "trace"}


class Table(Values):
    """While the run is traced, a cell that is read remembers its name, and a write records an update."""

    journal: Journal

    def __init__(self, storage: "ReplayStorage", store: Store) -> None:
        self.name, self.journal, self.ranked = store.name, storage.journal, storage.ranked
        self.rows: Rows = storage.memory.tables[store.name]
        self.role = _ROLES.get(store.holds, ESTIMATE)
        self.labels = list(store.labels)
        self.shows_last_write = store.holds in (Holds.SUM, Holds.COUNT)
        self.last_write: Term | None = None

    def _place(self, where: Where) -> tuple[str, str]:
        return (NO_STATE, self.labels[where]) if self.labels else (where, NO_ACTION)

    def number(self, where: Where) -> Any:
        s, a = where if type(where) is tuple else self._place(where)
        row = self.rows.get(s)
        return row[a] if row else 0

    def row(self, s: str) -> Sequence[Any]:
        row = self.rows[s]
        return [row[a] for a in self.ranked[s]] if self.journal.scenario.ties.ranking else list(row.values())

    def __getitem__(self, where: Where) -> Value:
        s, a = where if type(where) is tuple else self._place(where)
        row = self.rows.get(s)
        if not self.journal.is_tracing:
            return row[a] if row else 0
        cell, last = Cell(self.name, s, a), self.last_write
        # A mean shows the sum and the count with their working, so that a slip in those can be found.
        if last and row and last.cell == cell and last.value is row[a]:
            return Traced(last)
        return Traced(leaf(self.role, row[a] if row else ZERO, cell))

    def __setitem__(self, where: Where, value: Value) -> None:
        s, a = where if type(where) is tuple else self._place(where)
        row, new = self.rows[s], self.journal.checked(value)
        if self.journal.is_tracing:
            cell, term = Cell(self.name, s, a), value.term if isinstance(value, Traced) else None
            if term and self.shows_last_write:
                if self.last_write and self.last_write.cell == cell:
                    term = term.rewritten({self.last_write: leaf(self.role, row[a], cell)}.get)
                self.last_write = part(self.role, term, cell).worth(new)
            self.journal.events.append(Update(cell, row[a], new, term))
        row[a] = new


class List(list[Any]):
    def shorten(self, size: int) -> None:
        del self[size:]

    def size(self) -> int:
        return len(self)

    def items(self) -> Sequence[Any]:
        return self


class OutcomeCounts:
    def __init__(self, storage: "ReplayStorage") -> None:
        self.storage, self.journal = storage, storage.journal
        self.counts = defaultdict[str, Counter[tuple[Number, str]]](Counter)

    def count(self, s: str, r: Value, s2: str) -> None:
        self.counts[s][self.journal.plain(r), s2] += self.storage.repeats

    def states(self) -> Iterable[str]:
        return [s for s in self.storage.scenario.world.states if s in self.counts]

    def outcomes(self, s: str) -> Iterable[Any]:
        steps = self.counts[s].total()
        return [(Fraction(count, steps), *outcome) for outcome, count in self.counts[s].items()]

    def __getitem__(self, state_and_outcome: tuple[str, Any]) -> tuple[Value, Value, str]:
        _, (share, r, s2) = state_and_outcome
        return self.journal.operand("probabilities", share), self.journal.operand("rewards", r), s2


class ReplayStorage:
    """It is also the index of its stores."""

    def __init__(self, scenario: Scenario, memory: Memory, journal: Journal, chances: Distributions) -> None:
        self.scenario, self.memory, self.journal, self.ranked = scenario, memory, journal, chances.ranked
        self.index = self
        self.repeats = 1  # of the current episode, which are counted at once

    def built(self, store: Store) -> object:
        made = store.built_in(self)
        self.journal.stores[id(made)] = store.name
        return made

    def actions(self, s: str) -> Iterable[str]:
        return self.ranked[s]

    def cell(self, where: Where) -> Where:
        return where

    def table(self, store: Store) -> Table:
        table = Table(self, store)
        table.updates = self.update_counts(store)
        return table

    def update_counts(self, store: Store) -> Table | None:
        name = counts_of(store.name, self.scenario)
        return Table(self, Store(name)) if name in self.memory.tables else None

    def by_cell(self, kind: Callable[[], float]) -> Any:
        return defaultdict(kind)

    def rows_by_cell(self, rows: Mapping[Where, Sequence[Any]]) -> Any:
        return rows

    def list_of_cells(self, kind: Callable[[], float]) -> List:
        return List()

    list_of_steps = list_of_cells

    def outcome_counts(self) -> OutcomeCounts:
        return OutcomeCounts(self)
