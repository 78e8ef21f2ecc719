"""The tables of a learner, and the counters that its schedules need."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from rltrace.model.events import Frame, ToFloats, Update
from rltrace.model.numbers import ZERO
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION

Rows = dict[str, dict[str, Any]]  # state → action → number, or None for `undefined`
CHOICES = "choices"


def counts_of(table: str) -> str:
    """The name of the hidden table that counts a table's updates."""
    return f"updates of {table}"


@dataclass
class Memory:
    tables: dict[str, Rows]
    steps: int = 0
    episodes: int = 0
    is_exact: bool = True

    @classmethod
    def at_start(cls, scenario: Scenario) -> "Memory":
        world, algorithm = scenario.world, scenario.algorithm

        def filled(value: object, by_action: bool = algorithm.family == "control") -> Rows:
            return {
                s: dict.fromkeys(world.legal[s] if by_action else [NO_ACTION], value) for s in world.states
            }

        starts = {"N": 0, "G": ZERO, "E": ZERO}
        tables = {name: filled(starts.get(name, scenario.default_value)) for name in algorithm.tables}
        for cell, value in scenario.init.items():
            if cell.state in world.legal:
                tables[cell.name][cell.state][cell.action] = value
        if scenario.alpha and "n" in scenario.alpha.counters and "N" not in tables:
            tables |= {counts_of(name): filled(0) for name in algorithm.learned_tables}
        if scenario.epsilon and "n" in scenario.epsilon.counters:
            tables[CHOICES] = filled(0, by_action=False)
        return cls(tables)

    def copy(self) -> "Memory":
        tables = {name: {s: dict(row) for s, row in rows.items()} for name, rows in self.tables.items()}
        return Memory(tables, self.steps, self.episodes, self.is_exact)

    def in_floats(self) -> "Memory":
        memory = self.copy()
        for row in (row for rows in memory.tables.values() for row in rows.values()):
            row.update({a: float(value) for a, value in row.items() if isinstance(value, Fraction)})
        memory.is_exact = False
        return memory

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
