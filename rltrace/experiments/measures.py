"""What is read off a run's table at a checkpoint, for many tables at once."""

from collections.abc import Sequence

import numpy as np

from rltrace.arrays.choosing import Flags
from rltrace.arrays.layout import Layout
from rltrace.arrays.sparse import Floats
from rltrace.engine.solver import NotFinite, Solver
from rltrace.model.numbers import FLOAT_TOLERANCE
from rltrace.model.policy import Policy, uniform
from rltrace.model.quantities import Cell

DISTANCE, OPTIMAL = "distance", "optimal"


class Measures:
    """`names` are the columns of `of`. Those that need true values are left out where there are none."""

    def __init__(self, layout: Layout, watched: Sequence[Cell]) -> None:
        self.layout, self.watched, scenario = layout, watched, layout.scenario
        algorithm = scenario.algorithm
        is_control = algorithm.family == "control"
        self.solver = Solver(scenario.world, scenario, exact=False)
        self.optimum = self._solved(None) if is_control else None
        seeks_optimum = is_control and (algorithm.off_policy or not scenario.policy)
        self.truth = (
            self.optimum if seeks_optimum else self._solved(scenario.policy or uniform(scenario.world.legal))
        )
        self.truth_name = algorithm.main_table + ("*" if seeks_optimum else "^π" * scenario.world.has_actions)
        self.names = (
            [DISTANCE] * (self.truth is not None)
            + [OPTIMAL] * (self.optimum is not None)
            + list(map(str, watched))
        )
        if self.optimum is not None:
            self._map_optimal_paths(self.optimum.reshape(layout.places, -1))

    def _solved(self, policy: Policy | None) -> Floats | None:
        layout, solver = self.layout, self.solver
        try:
            V = solver.evaluate(policy) if policy else solver.optimum([0.0] * len(layout.states))[0]
        except NotFinite:
            return None
        rows = solver.look_aheads(V) if layout.scenario.algorithm.family == "control" else [[v] for v in V]
        table = layout.blank.copy()
        table[layout.cells] = [
            q for row, columns in zip(rows, layout.columns, strict=True) for q in row[: len(columns)]
        ]
        return table

    def _map_optimal_paths(self, optimum: Floats) -> None:
        """The states that optimal actions reach from a start, and the steps between them."""
        layout, top = self.layout, optimum.max(axis=0)
        is_optimal = optimum >= top - FLOAT_TOLERANCE * np.maximum(1, np.abs(top))
        self.is_optimal = is_optimal.ravel()
        reached = {layout.state_index(s): rank for rank, s in enumerate(layout.odds.start[1])}
        self.start_count, edges, frontier = len(reached), [], list(reached)
        for state in frontier:
            for place in is_optimal[:, state].nonzero()[0].tolist():
                for outcome in layout.world.transitions[layout.states[state], layout.columns[state][place]]:
                    if (following := layout.state_index(outcome.next_state)) != layout.ended:
                        frontier += [following] * (following not in reached)
                        edges.append((reached.setdefault(following, len(reached)), place, reached[state]))
        self.on_path = np.array(frontier)
        self.is_poor = ~is_optimal[:, self.on_path]
        targets, self.edge_places, self.edge_sources = np.array(sorted(set(edges)), np.intp).reshape(-1, 3).T
        self.targets, self.first_edges = np.unique(targets, return_index=True)

    def _is_optimal(self, tables: Floats) -> Flags:
        """Whether the greedy policy, followed from a start, takes only optimal actions."""
        rows = tables.reshape(len(tables), self.layout.places, -1).take(self.on_path, axis=2)
        is_greedy = rows == rows.max(axis=1, keepdims=True)
        if not self.layout.scenario.ties.are_shared:
            is_greedy &= is_greedy.cumsum(axis=1) == 1
        errs = (is_greedy & self.is_poor).any(axis=1)
        verdict: Flags = ~errs.any(axis=1)
        # The others are optimal only if the policy never comes to a state in which it errs.
        open_ = (~verdict & ~errs[:, : self.start_count].any(axis=1)).nonzero()[0]
        reached = np.tile(np.arange(len(self.on_path)) < self.start_count, (len(open_), 1))
        taken = is_greedy[open_][:, self.edge_places, self.edge_sources]
        while len(open_):
            further = reached.copy()
            if len(self.targets):
                further[:, self.targets] |= np.logical_or.reduceat(
                    taken & reached[:, self.edge_sources], self.first_edges, axis=1
                )
            has_grown = (further != reached).any(axis=1)
            verdict[open_[~has_grown]] = True
            goes_on = has_grown & ~(further & errs[open_]).any(axis=1)
            open_, reached, taken = open_[goes_on], further[goes_on], taken[goes_on]
        return verdict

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
        if self.optimum is not None:
            columns.append(self._is_optimal(tables))
        for index, cell in enumerate(self.watched):
            columns.append(others[:, index] if (value := self.value(tables, cell)) is None else value)
        return np.array(columns, float).reshape(len(columns), len(tables)).T
