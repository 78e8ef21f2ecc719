"""The true values that an experiment's tables are measured against."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from rltrace.model.policy import Policy, uniform
from rltrace.model.scenario import Scenario
from rltrace.planning.exact_model import Values
from rltrace.planning.solver import NotFinite, Solver
from rltrace.simulation.numbering import Numbering, floats, indices


class Truth:
    """`table` has a number for each cell, and holds NaN if there are no true values."""

    def __init__(self, scenario: Scenario, index: Numbering) -> None:
        self.scenario, self.index, world, method = scenario, index, scenario.world, scenario.algorithm
        self.solver = Solver(world, scenario, exact=False)
        optimum = self._solved(None) if method.controls else None
        seeks_optimum = method.controls and (method.seeks_optimum or not scenario.policy)
        values = optimum if seeks_optimum else self._solved(scenario.policy or uniform(world.legal))
        self.name = method.main_table + ("*" if seeks_optimum else "^π" if world.has_actions else "")
        self.is_known, self.has_optimum = values is not None, optimum is not None
        self.table = np.full(len(index.cells()), np.nan)
        if values is not None and method.controls:
            self.table[self._pairs([range(len(world.legal[s])) for s in world.states])] = [
                q
                for s, row in zip(world.states, self.solver.look_aheads(values), strict=True)
                for q in row[: len(world.legal[s])]
            ]
        elif values is not None:
            self.table[:-1] = floats(values)

        best = [] if optimum is None else self.solver.best(optimum)
        self.is_best = np.zeros(len(index.cells()), np.uint32)
        self.is_best[self._pairs(best)] = 1
        self.has_value = indices(value != 0 for value in (() if optimum is None else optimum))
        self.may_loop = bool(
            best and scenario.gamma == 1 and self.solver.loops.staying(dict(enumerate(best)))
        )

    def _pairs(self, places: Sequence[Sequence[int]]) -> list[int]:
        """The numbers of the actions that have these places among each state's legal ones."""
        world = self.scenario.world
        return [
            self.index.number_of(s, world.legal[s][i])
            for s, own in zip(world.states, places, strict=False)
            for i in own
        ]

    def _solved(self, policy: Policy | None) -> Values | None:
        with suppress(NotFinite):
            if policy:
                return self.solver.evaluate(policy)
            optimum = self.solver.optimum([0.0] * self.index.terminal)[0]
            self.solver.refuse_fair_loops(optimum)
            return optimum
        return None
