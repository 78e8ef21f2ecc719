"""How far the tables of a student who rounds may be from those of the run that follows their answers."""

import math
from collections.abc import Collection, Mapping

from rltrace.engine.snapshot import LearningSnapshot, Snapshot
from rltrace.mistakes.precision import is_unrounded
from rltrace.mistakes.rounding import is_within, slack_of, slack_of_two_digits, slack_of_what_is_written
from rltrace.model.events import Update
from rltrace.model.method import Holds
from rltrace.model.numbers import Number, decimals_of
from rltrace.model.quantities import Cell, Quantity
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term

_HUNDREDTH = 0.01
_MOST_UPDATES = 2000  # Nobody works more by hand, and following them all would be slow.


def most_slack(value: Number) -> float:
    """The worst case of many roundings would cover real slips, and their errors mostly cancel."""
    return 3 * _HUNDREDTH + 0.005 * abs(float(value))


class Drift:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.updates_seen = scenario, 0
        self.cells: dict[Cell, float] = {}  # the slack of each

    def _is_count(self, cell: Cell) -> bool:
        return self.scenario.holds(cell.name) is Holds.COUNT

    def observe(self, snapshot: Snapshot, answered: Collection[Quantity]) -> None:
        """Each update that is not written down hands its slack on to its cell."""
        if isinstance(snapshot, LearningSnapshot):
            updates = snapshot.frame.all(Update)
        else:
            states = [s for s in self.scenario.world.states if Cell("V", s) not in answered]
            updates = snapshot.updates(states[: max(0, _MOST_UPDATES - self.updates_seen)])
        last_writes = {update.cell: update for update in updates}
        for update in updates:
            cell, self.updates_seen = update.cell, self.updates_seen + 1
            if update.term is None:
                self.cells.pop(cell, None)
            elif not self._is_count(cell) and not (cell in answered and update is last_writes[cell]):
                is_followed = self.updates_seen <= _MOST_UPDATES
                slack = self.of_working(cell, update.working, {}) if is_followed else math.inf
                self.cells[cell] = min(slack, most_slack(update.new))

    def of_working(self, quantity: Quantity, term: Term, numbers: Mapping[Quantity, Number]) -> float:
        """`numbers` are the student's own at this moment, which the term may use."""
        cells = self.cells
        if numbers.keys() - {quantity}:
            read = {part.cell for part in term.walk() if part.cell}
            cells = {cell: self.cells.get(cell, 0.0) for cell in read}
            for cell in read & numbers.keys() - {quantity}:
                cells[cell] = max(cells[cell], slack_of_what_is_written(numbers[cell]))
        # A mean may have been worked out from the one before, which its term does not read.
        return slack_of(term, cells) + (self.cells.get(quantity, 0.0) if term.kind == "/" else 0.0)

    def of_lookup(self, quantity: Quantity, value: Number) -> float:
        """For a number that this moment did not work out."""
        if quantity.name == "pi":
            return 2 * _HUNDREDTH * float(value) if decimals_of(value) > 2 else 0.0
        if quantity.name == "V" and quantity not in self.cells:
            actions = self.scenario.world.legal.get(quantity.state, ())
            return max((self.cells.get(Cell("Q", quantity.state, a), 0.0) for a in actions), default=0.0)
        return self.cells.get(quantity, 0.0)

    def write_down(self, cell: Cell, given: Number, value: Number, snapshot: Snapshot) -> None:
        """The run goes on from the answer, though the student may have kept more digits than they wrote."""
        algorithm = self.scenario.algorithm
        if not self.scenario.is_stored(cell) or self._is_count(cell):
            return
        slack = 0.0 if is_unrounded(given, value) else slack_of_what_is_written(given)
        if is_within(slack_of_two_digits(value), given, value):
            slack = max(slack, abs(float(given - value)))
        self.cells[cell] = slack
        if slack and algorithm.averages_returns and cell.name == algorithm.main_table:
            count = snapshot.row(algorithm.table_of(Holds.COUNT), cell.state)[cell.action]
            self.cells[cell._replace(name=algorithm.table_of(Holds.SUM))] = slack * float(count)
