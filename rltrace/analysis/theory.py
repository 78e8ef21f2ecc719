"""What theory says about a run: the true values, and how its table stands to them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rltrace.algorithms.registry import ALGORITHMS
from rltrace.algorithms.rules import expectation, largest, look_ahead, td_error
from rltrace.engine.run import Run
from rltrace.engine.snapshot import Snapshot
from rltrace.model.events import Read, Transition, Worked
from rltrace.model.numbers import ZERO, Number, size
from rltrace.model.policy import Policy, Row, Ties
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION
from rltrace.planning.solver import NotFinite


class Distance(NamedTuple):
    largest: Number
    where: Cell
    root_mean_square: float


def true_values(scenario: Scenario, policy: Policy | None) -> Snapshot:
    """Of a policy, or the optimal ones with all their ties."""
    algorithm = ALGORITHMS["policy-evaluation" if policy else "value-iteration"]
    planning = Scenario(scenario.world, algorithm, scenario.gamma, policy=policy, ties=Ties(), first_sweeps=0)
    return Run(replace(planning, places=scenario.places)).finish()


class Analysis:
    """`optimal` and `of_policy` are None without a model, or where `problems` says why."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.world, algorithm = scenario, scenario.world, scenario.algorithm
        run, tried = Run(scenario), set[tuple[str, str]]()
        for frame in run:
            tried.update(step[:2] for step in frame.all(Transition))
        self.end = run.snapshot(frame)
        pairs = [(s, a) for s in self.world.states for a in self.world.legal[s]]
        self.never_tried = [] if algorithm.plans else [pair for pair in pairs if pair not in tried]
        self.table = algorithm.main_table
        self.cells = (
            [Cell("Q", *pair) for pair in pairs]
            if self.table == "Q"
            else [Cell("V", s) for s in self.world.states]
        )
        self.policy = self._final_policy()
        self.problems: list[str] = []
        self.optimal = self._solved(None)
        self.of_policy = self._solved(self.policy) if self.policy else None
        self.seeks_optimum = algorithm.off_policy or algorithm.name in ("value-iteration", "policy-iteration")
        is_target_fixed = algorithm.name == "expected-sarsa" and scenario.policy and scenario.epsilon
        self.is_off_policy = algorithm.off_policy or bool(is_target_fixed)

    def _final_policy(self) -> Policy | None:
        """The fixed policy; else the one that the next step would follow; else the greedy one."""
        policy = {}
        for s, legal in self.world.legal.items():
            row = self.scenario.policy[s] if self.scenario.policy else self.end.policy(s)
            if row is None and len(legal) > 1 and self.scenario.algorithm.family == "prediction":
                return None
            taken = legal if row or len(legal) == 1 else self.end.greedy(s)
            policy[s] = row or {a: Fraction(a in taken, len(taken)) for a in legal}
        return policy

    def _solved(self, policy: Policy | None) -> Snapshot | None:
        try:
            return true_values(self.scenario, policy) if self.world.transitions else None
        except NotFinite as error:
            self.problems.append(error.problems[0].cause)
            return None

    @property
    def aim(self) -> Snapshot | None:
        """The values at which the expected update is zero."""
        return self.optimal if self.seeks_optimum else self.of_policy

    def _number(self, tables: Snapshot, cell: Cell) -> Number | None:
        return tables.row(cell.name, cell.state).get(cell.action)

    def distance(self, truth: Snapshot) -> Distance | None:
        gaps = {
            cell: size(learned - (self._number(truth, cell) or ZERO))
            for cell in self.cells
            if (learned := self._number(self.end, cell)) is not None
        }
        if not gaps:
            return None
        where = max(gaps, key=gaps.__getitem__)
        return Distance(gaps[where], where, math.hypot(*map(float, gaps.values())) / math.sqrt(len(gaps)))

    def expected_errors(self, tables: Snapshot) -> Iterator[tuple[Cell, Worked]]:
        """The TD error that each cell can expect. Its update is α times that, so both are 0 together."""
        if not self.world.transitions or not (self.seeks_optimum or self.policy):
            return

        def weighed(s: str, values: Row) -> Number:
            if self.seeks_optimum or not self.policy:
                return max(values.values())
            mean: Number = expectation([self.policy[s][a] for a in values], list(values.values()))
            return mean

        @cache
        def V(s: str) -> Number | None:
            if s not in self.world.legal:
                return ZERO
            return weighed(s, tables.row("Q", s)) if self.table == "Q" else tables.row("V", s)[NO_ACTION]

        for cell in self.cells:
            own = self._number(tables, cell)
            if own is not None and (target := self._target(cell, V)):
                yield cell, Worked(td_error(target.value, own), td_error, (target, Read(cell, own)))

    def _target(self, cell: Cell, V: Callable[[str], Number | None]) -> Worked | None:
        s, gamma = cell.state, self.scenario.gamma
        weights = {} if self.seeks_optimum or not self.policy else self.policy[s]
        actions = (
            [cell.action] if self.table == "Q" else [a for a in self.world.legal[s] if weights.get(a, 1)]
        )
        look_aheads = []
        for action in actions:
            outcomes = self.world.outcomes(s, action)
            chances, rewards = [o.probability for o in outcomes], [o.reward for o in outcomes]
            if None in (values := [V(o.next_state) for o in outcomes]):
                return None
            operands = (chances, rewards, gamma, values)
            look_aheads.append(Worked(look_ahead(*operands), look_ahead, operands))
        numbers, shares = [Q.value for Q in look_aheads], [weights.get(a) for a in actions]
        if len(actions) == 1:
            return look_aheads[0]
        if weights:
            return Worked(expectation(shares, numbers), expectation, (shares, look_aheads))
        return Worked(largest(numbers), largest, (look_aheads,))
