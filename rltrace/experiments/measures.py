"""What is read off a run's table at a checkpoint, for many tables at once."""

from collections.abc import Sequence

import numpy as np

from rltrace.arrays.choosing import Flags
from rltrace.arrays.layout import Layout
from rltrace.arrays.sparse import Floats
from rltrace.experiments.optimality import Optimality
from rltrace.model.policy import Policy, uniform
from rltrace.model.quantities import Cell
from rltrace.planning.exact_model import Values
from rltrace.planning.solver import NotFinite, Solver

DISTANCE, OPTIMAL = "distance", "optimal"


class Measures:
    """`names` are the columns of `of`. Those that need true values are left out where there are none."""

    def __init__(self, layout: Layout, watched: Sequence[Cell]) -> None:
        self.layout, self.watched, scenario = layout, watched, layout.scenario
        algorithm = scenario.algorithm
        is_control = algorithm.family == "control"
        self.solver = Solver(scenario.world, scenario, exact=False)
        optimum = self._solved(None) if is_control else None
        self.optimality = None if optimum is None else Optimality(layout, self.solver, optimum)
        seeks_optimum = is_control and (algorithm.off_policy or not scenario.policy)
        truth = optimum if seeks_optimum else self._solved(scenario.policy or uniform(scenario.world.legal))
        self.truth = None if truth is None else self._as_table(truth)
        self.truth_name = algorithm.main_table + ("*" if seeks_optimum else "^π" * scenario.world.has_actions)
        self.names = (
            [DISTANCE] * (self.truth is not None)
            + [OPTIMAL] * (optimum is not None)
            + list(map(str, watched))
        )

    def _solved(self, policy: Policy | None) -> Values | None:
        try:
            if policy:
                return self.solver.evaluate(policy)
            optimum = self.solver.optimum([0.0] * len(self.layout.states))[0]
            self.solver.refuse_fair_loops(optimum)
        except NotFinite:
            return None
        return optimum

    def _as_table(self, V: Values) -> Floats:
        layout, solver = self.layout, self.solver
        rows = solver.look_aheads(V) if layout.scenario.algorithm.family == "control" else [[v] for v in V]
        table = layout.blank.copy()
        table[layout.cells] = [
            q for row, columns in zip(rows, layout.columns, strict=True) for q in row[: len(columns)]
        ]
        return table

    @property
    def is_optimal(self) -> Flags:
        """For each cell of a table, whether its action is among the best."""
        assert self.optimality
        return self.optimality.is_best.ravel()

    def value(self, tables: Floats, cell: Cell) -> Floats | None:
        """None for a cell of another table than the learned one."""
        layout, scenario = self.layout, self.layout.scenario
        if cell.name == scenario.algorithm.main_table:
            return tables[:, layout.index[cell.state, cell.action]]
        if cell.name != "V":
            return None
        legal = scenario.world.legal[cell.state]
        rows = tables[:, [layout.index[cell.state, a] for a in legal]]
        if scenario.policy and not scenario.algorithm.off_policy:
            return np.asarray((rows * [float(scenario.policy[cell.state][a]) for a in legal]).sum(axis=1))
        return np.asarray(rows.max(axis=1))

    def true_value(self, cell: Cell) -> float | None:
        learned = cell._replace(name="Q") if cell.name in ("Q1", "Q2") else cell
        value = None if self.truth is None else self.value(self.truth[None], learned)
        return None if value is None else float(value[0])

    def of(self, tables: Floats, others: Floats) -> Floats:
        """Table × name. `others` has a column for each watched cell, for those of other tables."""
        columns: list[Floats | Flags] = []
        if self.truth is not None:
            gaps = tables.take(self.layout.cells, axis=1)
            gaps -= self.truth[self.layout.cells]
            if self.layout.scenario.default_value is None:
                columns.append(np.sqrt(np.nansum(gaps**2, axis=1) / (gaps == gaps).sum(axis=1)))
            else:
                columns.append(np.sqrt(np.square(gaps, out=gaps).mean(axis=1)))
        if self.optimality:
            columns.append(self.optimality.of_greedy_policies(tables))
        for index, cell in enumerate(self.watched):
            columns.append(others[:, index] if (value := self.value(tables, cell)) is None else value)
        return np.array(columns, float).reshape(len(columns), len(tables)).T
