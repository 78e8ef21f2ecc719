"""What theory says about a run: the true values, and how its table stands to them."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rltrace.engine.agent import ReplayAgent
from rltrace.engine.run import ONLY_THE_END, Run
from rltrace.engine.snapshot import Snapshot
from rltrace.methods import policy_evaluation, value_iteration
from rltrace.model.numbers import ZERO, Number, size
from rltrace.model.policy import Policy, Ties
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term, leaf, part, total
from rltrace.planning.backups import TracedState, read_by
from rltrace.planning.solver import NotFinite


class _Undefined(Exception):
    """A next state has no value yet."""


class Distance(NamedTuple):
    largest: Number
    where: Cell
    root_mean_square: float


def true_values(scenario: Scenario, policy: Policy | None) -> Snapshot:
    """Of a policy, or the optimal ones with all their ties."""
    algorithm = (policy_evaluation if policy else value_iteration).METHOD
    planning = Scenario(scenario.world, algorithm, scenario.gamma, policy=policy, ties=Ties(), first_sweeps=0)
    return Run(replace(planning, places=scenario.places)).finish()


class Analysis:
    """`optimal` and `of_policy` are None without a model, or where `problems` says why."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.world, algorithm = scenario, scenario.world, scenario.algorithm
        run = Run(scenario, ONLY_THE_END)
        self.end = run.finish()
        tried = run.actor.tried if isinstance(run.actor, ReplayAgent) else set()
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
        self.seeks_optimum = algorithm.seeks_optimum
        self.is_off_policy = algorithm.seeks_optimum or bool(scenario.policy and scenario.exploration)

    def _final_policy(self) -> Policy | None:
        """The fixed policy; else the one that the next step would follow; else the greedy one."""
        policy = {}
        for s, legal in self.world.legal.items():
            row = self.scenario.policy[s] if self.scenario.policy else self.end.policy(s)
            if (
                row is None
                and len(legal) > 1
                and (self.scenario.algorithm.predicts or not self.end.greedy(s))
            ):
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

    def expected_errors(self, tables: Snapshot) -> Iterator[tuple[Cell, Term]]:
        """The TD error that each cell can expect. Its update is α times that, so both are 0 together."""
        if not self.world.transitions or not (self.seeks_optimum or self.policy):
            return
        policy = None if self.seeks_optimum else self.policy
        backup = (policy_evaluation if policy else value_iteration).backup

        @cache
        def next_value(s: str) -> Term:
            if s not in self.world.legal:
                return leaf("next_values", ZERO)
            row = tables.row(self.table, s)
            if None in row.values():
                raise _Undefined
            return leaf(
                "next_values",
                total(policy[s][a] * row[a] for a in row)
                if policy and self.table == "Q"
                else max(row.values()),
            )

        V, γ = read_by(next_value), leaf("gamma", self.scenario.gamma)
        for cell in self.cells:
            s, π = cell.state, policy and policy[cell.state]
            actions = (
                [cell.action] if self.table == "Q" else [a for a in self.world.legal[s] if not π or π[a]]
            )
            if (own := self._number(tables, cell)) is not None:
                with suppress(_Undefined):
                    target = backup(TracedState(self.world, s, actions, names_look_aheads=False), V, γ, π)
                    yield cell, part("target", target) - leaf("current", own, cell)
