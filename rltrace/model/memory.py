"""The tables of a learner, and the counters that its schedules need."""

from dataclasses import dataclass
from typing import Any

from rltrace.model.events import Frame, ToFloats, Update
from rltrace.model.method import Axes, Holds
from rltrace.model.numbers import ZERO
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION, NO_STATE

Rows = dict[str, dict[str, Any]]  # state → action → number, or None for `undefined`
CHOICES = "choices"
_STARTS: dict[Holds | None, object] = {Holds.COUNT: 0, Holds.SUM: ZERO, Holds.TRACE: ZERO}
_STEPPED = (Holds.ESTIMATE, Holds.DERIVED)


def counts_of(table: str, scenario: Scenario) -> str:
    """The table that counts a table's updates. It is a hidden one, unless the method counts visits itself."""
    return scenario.algorithm.table_of(Holds.COUNT) or f"updates of {table}"


@dataclass
class Memory:
    """The tables of a run, as they stand."""

    tables: dict[str, Rows]
    is_exact: bool = True

    @classmethod
    def at_start(cls, scenario: Scenario) -> "Memory":
        world = scenario.world

        def filled(value: object, axes: Axes) -> Rows:
            by_action = axes is Axes.PAIR
            return {
                s: dict.fromkeys(world.legal[s] if by_action else [NO_ACTION], value) for s in world.states
            }

        tables: dict[str, Rows] = {}
        counts_updates = scenario.alpha and "n" in scenario.alpha.counters
        for name in scenario.tables:
            store = scenario.stores[name]
            if store.axes is Axes.LABEL:
                tables[name] = {NO_STATE: dict(store.labels)}
            elif store.holds is not Holds.DERIVED:
                tables[name] = filled(_STARTS.get(store.holds, scenario.default_value), store.axes)
            if counts_updates and store.axes is not Axes.LABEL and store.holds in _STEPPED:
                tables.setdefault(counts_of(name, scenario), filled(0, store.axes))
        for cell, value in scenario.init.items():
            if scenario.is_stored(cell):
                tables[cell.name][cell.state][cell.action] = value
        if scenario.exploration and "n" in scenario.exploration.schedule.counters:
            tables[CHOICES] = filled(0, Axes.STATE)
        return cls(tables)

    def copy(self) -> "Memory":
        tables = {name: {s: dict(row) for s, row in rows.items()} for name, rows in self.tables.items()}
        return Memory(tables, self.is_exact)

    def apply(self, frame: Frame) -> None:
        for event in frame.events:
            if type(event) is Update:
                table, state, action = event.cell
                self.tables[table][state][action] = event.new
            elif type(event) is ToFloats:
                self.is_exact = False

    def undo(self, frame: Frame) -> None:
        for event in reversed(frame.events):
            if type(event) is Update:
                table, state, action = event.cell
                self.tables[table][state][action] = event.old
            elif type(event) is ToFloats:
                self.is_exact = True
