"""The tables that most methods have, and what follows for one table from another."""

from collections.abc import Callable, Mapping

from rltrace.model.method import Axes, Holds, Store
from rltrace.model.numbers import Number
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario

ACTION_VALUES, STATE_VALUES = Store("Q", Axes.PAIR), Store("V", Axes.STATE)


def implied_cells(
    scenario: Scenario, written: Mapping[Cell, Number], value_of: Callable[[Cell], Number]
) -> dict[Cell, Number]:
    """The mean of estimates that were written, and the sum that a mean of returns stands for."""
    method, learned, implied = scenario.algorithm, scenario.learned_tables, {}
    mean, sums, counts = map(method.table_of, (Holds.MEAN, Holds.SUM, Holds.COUNT))
    for (name, s, a), value in written.items():
        if name in learned and mean:
            implied[Cell(mean, s, a)] = sum(value_of(Cell(each, s, a)) for each in learned) / len(learned)
        elif name in learned and sums and not scenario.alpha and Cell(sums, s, a) not in written:
            implied[Cell(sums, s, a)] = value * value_of(Cell(counts, s, a))
    return implied
