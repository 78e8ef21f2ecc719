"""What is written down of each run: its episodes, and its table at the checkpoints."""

import math

import numpy as np

from rltrace.model import limits
from rltrace.planning.linear import Floats
from rltrace.simulation.design import MOST_ENDLESS, Design
from rltrace.simulation.numbering import indices
from rltrace.simulation.optimality import Optimality
from rltrace.simulation.storage import ArrayStorage
from rltrace.simulation.structs import Routine
from rltrace.stores.storage import Values

_NEVER = 2**62


class Measures:
    """What is read off the table at a checkpoint."""

    def __init__(self, design: Design, storage: ArrayStorage, table: Values, rows: Floats) -> None:
        self.table, self.optimality, self.rows = table, Optimality(design.index, design.truth), rows
        self.cells, self.numbers = storage.cells, storage.tables[design.scenario.algorithm.main_table]
        self.true_values, self.watched = design.truth.table, design.watched_cells
        self.is_derived = design.scenario.algorithm.main_table not in design.scenario.stored_tables

    def write(self, place: int) -> None:
        """It writes the distance, whether the greedy policy is optimal, and the watched cells."""
        squares, known, numbers, true_values = 0.0, 0, self.numbers, self.true_values
        for cell in range(len(numbers) - 1 if self.is_derived else 0):
            numbers[cell] = self.table.number(cell)
        for cell in range(len(numbers) - 1):
            if numbers[cell] == numbers[cell]:
                squares += (numbers[cell] - true_values[cell]) * (numbers[cell] - true_values[cell])
                known += 1
        self.rows[place] = math.sqrt(squares / known) if known else math.nan
        self.rows[place + 1] = self.optimality.is_met_by(numbers)
        for i in range(len(self.watched)):
            self.rows[place + 2 + i] = self.cells[self.watched[i]]


class Observer:
    """`rows` has a row for each run, in the design's columns. NaN is what a run does not have."""

    def __init__(self, design: Design, storage: ArrayStorage, table: Values, runs: int) -> None:
        self.rows, self.width = np.full(runs * design.width, np.nan), design.width
        self.measures, self.is_best = Measures(design, storage, table, self.rows), design.truth.is_best
        self.measure = Routine(Measures.write, (self.measures, 0))
        self.episodes, self.is_bandit = design.episodes, design.scenario.algorithm.is_bandit
        self.first_measure = design.columns["measured"].start
        self.first_final = design.columns["final"].start
        self.checkpoints = indices(design.checkpoints)
        self.amount, self.counts_steps = design.amount, design.unit == "steps"
        self.totals = np.zeros(3, np.int64)  # steps, episodes cut off, and checkpoints passed
        self.most_cuts = MOST_ENDLESS if design.limits_cuts else _NEVER
        self.refuse_cuts = storage.refusal(lambda _: design.overflow(storage.cells) or design.endless())

        self.row = self.steps = self.looks = 0
        self.origin = -1  # the steps or the episodes that came before the drawn ones
        self.final_step, self.due_step = limits.STEPS + 1, _NEVER

    def count_episode(self, episode: int, earned: float, length: int, action: int, is_cut_off: bool) -> None:
        if episode <= self.episodes:
            self.rows[self.row + episode - 1] = earned
            second = self.is_best[action] if self.is_bandit else length
            self.rows[self.row + self.episodes + episode - 1] = second
        self.totals[1] += is_cut_off
        if is_cut_off and self.totals[1] >= self.most_cuts:
            self.refuse_cuts(0, 0, 0)

    def wants_episode(self, steps: int, episodes: int) -> bool:
        """It is asked before each episode that would be drawn."""
        count = steps if self.counts_steps else episodes
        if self.origin < 0:
            self.origin = count
            if self.counts_steps:
                self.final_step = min(self.final_step, steps + self.amount)
        if self.looks < len(self.checkpoints) - 1 and count - self.origin >= self.checkpoints[self.looks]:
            self.look()
        return count - self.origin < self.amount

    def look(self) -> None:
        self.measure(
            self.measures, self.row + self.first_measure + self.looks * (2 + len(self.measures.watched))
        )
        self.looks += 1
        self.totals[2] += 1
        # The last look comes after whatever is learned at the very end.
        is_due = self.counts_steps and self.looks < len(self.checkpoints) - 1
        self.due_step = self.origin + self.checkpoints[self.looks] if is_due else _NEVER

    def finish(self) -> None:
        self.looks = len(self.checkpoints) - 1
        self.look()
        for cell in range(len(self.measures.numbers) - 1):
            self.rows[self.row + self.first_final + cell] = self.measures.numbers[cell]
        self.totals[0] += self.steps
