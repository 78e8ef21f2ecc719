"""The value of any quantity at one moment of planning. Backups are worked out on demand."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from rltrace.engine.snapshot import Snapshot
from rltrace.methods import policy_evaluation, value_iteration
from rltrace.methods.policy_iteration import look_aheads
from rltrace.model.events import Frame, Plan, PlanKind, Update
from rltrace.model.numbers import ZERO, Number
from rltrace.model.policy import Row, tie_margin
from rltrace.model.quantities import Cell, Quantity, Value
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term, leaf
from rltrace.model.world import NO_ACTION
from rltrace.planning.backups import ByName, ExactState, TracedState, policy_in, read_by
from rltrace.planning.exact_model import Values
from rltrace.planning.solver import Solver


def _plain(value: Number) -> Number:
    return value if isinstance(value, Fraction) else float(value)


class PlanSnapshot(Snapshot):
    def __init__(self, scenario: Scenario, frame: Frame, solver: Solver) -> None:
        super().__init__(scenario, frame)
        self.solver, self.world = solver, scenario.world
        self.plan = frame.all(Plan)[0]
        self._rows: dict[str, Row] = {}

    def state_value(self, s: str) -> Number:
        if self.plan.overwritten and s in self.plan.overwritten:
            return self.plan.overwritten[s]
        return _plain(self.plan.after[self.world.index[s]])

    def before(self, cell: Cell) -> Number:
        return _plain(self.plan.before[self.world.index[cell.state]])

    def is_read_fresh(self, s: str, reader: str) -> bool:
        """Whether the backup of the state `reader` sees the V(s) that this frame writes."""
        index = self.world.index
        is_done_before = self.scenario.in_place and s in index and index[s] < index[reader]
        return self.plan.kind is not PlanKind.SWEEP or is_done_before

    def _read(self, s: str, reader: str) -> Number:
        """V(s), as the backup of the state `reader` saw it."""
        index, plan = self.world.index, self.plan
        if s not in index:
            return ZERO
        return _plain((plan.after if self.is_read_fresh(s, reader) else plan.before)[index[s]])

    def _traced(self, s: str, actions: Sequence[str]) -> tuple[TracedState, ByName, Term]:
        V = read_by(lambda s2: leaf("next_values", self._read(s2, s), Cell("V", s2)))
        return TracedState(self.world, s, actions), V, leaf("gamma", self.scenario.gamma)

    def look_ahead(self, s: str, a: str) -> Term:
        Q: Any = look_aheads(*self._traced(s, [a]))
        term: Term = Q.terms[a]
        return term

    @cached_property
    def _all_look_aheads(self) -> Sequence[Values]:
        return self.solver.look_aheads(self.plan.after)

    def row(self, table: str, s: str) -> Row:
        if table == "V":
            return {NO_ACTION: self.state_value(s)}
        if self.moment.kind == "end":
            return dict(zip(self.world.legal[s], self._all_look_aheads[self.world.index[s]], strict=False))
        if s not in self._rows:
            state = ExactState({a: self.world.outcomes(s, a) for a in self.world.legal[s]})
            Q: Any = look_aheads(state, read_by(lambda s2: self._read(s2, s)), self.scenario.gamma)
            self._rows[s] = Q
        return self._rows[s]

    @cached_property
    def _best_places(self) -> Sequence[Sequence[int]]:
        return self.solver.best(self.plan.after)

    def _tied(self, s: str) -> Sequence[str]:
        if self.plan.kind is not PlanKind.SWEEP and not isinstance(self.plan.after[0], Fraction):
            return [self.world.legal[s][place] for place in self._best_places[self.world.index[s]]]
        row = self.row("Q", s)
        top = max(row.values())
        lowest = top - tie_margin(self.scenario.gamma) * abs(top) if isinstance(top, float) else top
        return [a for a, value in row.items() if value >= lowest]

    @property
    def _claims_the_optimum(self) -> bool:
        """A number of sweeps that has not settled claims only the best for that many steps."""
        plan, scenario = self.plan, self.scenario
        if self.moment.kind != "end":
            return plan.kind is PlanKind.SOLUTION and plan.policy is None
        is_cut_short = scenario.sweeps is not None and scenario.sweeps == plan.unsettled_after
        return plan.improved is not None or (plan.policy is None and not is_cut_short)

    @cached_property
    def without_loops(self) -> dict[str, list[str]]:
        """The best actions of the states in which the tie rule alone might loop for ever and miss V."""
        if self.scenario.gamma < 1 or not self._claims_the_optimum:
            return {}
        states, legal, ties = self.world.states, self.world.legal, self.scenario.ties
        chosen = [[legal[s].index(a) for a in ties.among(self._tied(s))] for s in states]
        earning = self.solver.earning_actions(self.plan.after, chosen)
        is_one_policy = all(len(places) == 1 for places in chosen)
        if self.solver.why_floats and is_one_policy and not self.plan.unsettled_after:
            picks = self.solver.first_of([earning.get(state, places) for state, places in enumerate(chosen)])
            sure = self.solver.surely_earning(self.plan.after, picks)
            if sure != picks:
                earning = {state: [pick] for state, pick in enumerate(sure)}
        return {
            states[state]: [legal[states[state]][place] for place in places]
            for state, places in sorted(earning.items())
            if not set(places).issuperset(chosen[state])
        }

    def best(self, s: str) -> Sequence[str]:
        return self.without_loops.get(s) or self._tied(s)

    def policy(self, s: str) -> Row | None:
        return None if self.plan.policy is None else policy_in(self.world, self.plan.policy, s)

    def backup(self, s: str) -> Update:
        """For a solved system, the equation that the solution meets."""
        cell, π = Cell("V", s), self.policy(s)
        backup = self.plan.backup or (value_iteration if π is None else policy_evaluation).backup
        term = backup(*self._traced(s, [a for a in self.world.legal[s] if π is None or π[a]]), π)
        return Update(cell, self.before(cell), _plain(self.plan.after[self.world.index[s]]), term)

    def updates(self, states: Sequence[str] | None = None) -> list[Update]:
        if self.plan.kind is PlanKind.REST:
            return []
        return [self.backup(s) for s in (self.world.states if states is None else states)]

    def new_values(self) -> dict[Cell, Number]:
        states = () if self.plan.kind is PlanKind.REST else self.world.states
        return {Cell("V", s): _plain(value) for s, value in zip(states, self.plan.after, strict=False)}

    def working(self, quantity: Quantity) -> Term | None:
        name, s, a = quantity
        if s not in self.world.index:
            return None
        if name == "Q":
            return self.look_ahead(s, a)
        return self.backup(s).term if name == "V" and self.moment.kind != "start" else None

    def improved(self, s: str) -> str | None:
        picks = self.plan.improved
        return None if picks is None else self.world.legal[s][picks[self.world.index[s]]]

    def _own_value(self, quantity: Quantity) -> Value:
        name, s, a = quantity
        if name == "Q":
            return self.row("Q", s)[a]
        if (action := self.improved(s)) is None:
            raise self.no_meaning(quantity, "at 'iteration N' and 'end'")
        return (action,)
