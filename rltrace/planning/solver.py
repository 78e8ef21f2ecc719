"""Sweeps, evaluation and the optimum of a world: in fractions while they stay short, then with SciPy."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Protocol, TypeVar

from rltrace.methods.planner import Backup
from rltrace.model import limits
from rltrace.model.errors import InputError, listed
from rltrace.model.events import Picks
from rltrace.model.numbers import Number, equal, size
from rltrace.model.policy import Policy
from rltrace.model.scenario import Scenario
from rltrace.model.world import World
from rltrace.planning.exact_model import ExactModel, TooLong, Values
from rltrace.planning.loops import Loops
from rltrace.planning.tied_loops import Actions, earning_actions

Answer = TypeVar("Answer")
_MOST_MISSED = 1e-7  # as a share of the largest value


class Model(Protocol):
    def vector(self, values: Values) -> Values: ...

    def look_aheads(self, V: Values) -> Sequence[Values]:
        """For each state, Q of its legal actions, and perhaps padding."""

    def sweep(self, V: Values, backup: Backup, policy: Policy | None, in_place: bool) -> Values: ...

    def change(self, before: Values, after: Values) -> Number: ...

    def evaluate(self, policy: Policy | Picks, worthless: Collection[int]) -> Values: ...

    def best(self, V: Values) -> Sequence[Sequence[int]]:
        """For each state, the places of the actions that tie for the largest look-ahead."""

    def warmed_up(self, V: Values) -> Values | None:
        """A better guess at the optimal values, or None if sweeps do not find one."""

    def improve(self, V: Values, current: Picks | None) -> Picks:
        """Keep an action that is among the best, else take the first best. -1 is no current action."""


class NotFinite(InputError):
    """With γ = 1, a state is paid for ever."""


class Solver:
    def __init__(self, world: World, scenario: Scenario, exact: bool = True) -> None:
        self.world, self.scenario = world, scenario
        self.why_floats = ""
        self.model: Model
        if len(world.states) > limits.EXACT_PLANNING_STATES:
            self._use_floats(f"there are more than {limits.EXACT_PLANNING_STATES} states")
        elif exact:
            self.model = ExactModel(world, scenario.gamma, scenario.ties)
        else:
            self._use_floats("the run is in floats")

    def _use_floats(self, why: str) -> None:
        from rltrace.planning.sparse_model import SparseModel

        self.model, self.why_floats = SparseModel(self.world, self.scenario.gamma, self.scenario.ties), why

    def _attempt(self, work: Callable[[], Answer]) -> Answer:
        try:
            return work()
        except TooLong:
            self._use_floats(limits.TOO_LONG)
            return work()

    @cached_property
    def loops(self) -> Loops:
        return Loops(self.world)

    def as_numbers(self, V: Values) -> list[Number]:
        return list(map(float, V)) if self.why_floats else list(V)

    def sweep(self, V: Values, backup: Backup, policy: Policy | None, in_place: bool = False) -> Values:
        return self._attempt(lambda: self.model.sweep(self.model.vector(V), backup, policy, in_place))

    def change(self, before: Values, after: Values) -> Number:
        return self.model.change(self.model.vector(before), self.model.vector(after))

    def look_aheads(self, V: Values) -> Sequence[Values]:
        return self.model.look_aheads(self.model.vector(V))

    def evaluate(self, policy: Policy | Picks, whose: str = "this policy") -> Values:
        worthless, endless = self.loops.under(policy) if self.scenario.gamma == 1 else (set(), [])
        if endless:
            names = [self.world.states[state] for state in endless]
            raise NotFinite(
                f"with γ = 1, V({names[0]}) has no finite value: {whose} never leaves "
                f"{listed(names, 6)}, and the rewards there never stop",
                self.scenario.places.get("gamma"),
                "Use a gamma below 1, or give those states a way to a terminal state that the policy takes."
                + (
                    " initial_policy sets the first policy."
                    if self.scenario.algorithm.improves_policy
                    else ""
                ),
            )
        return self._attempt(lambda: self.model.evaluate(policy, worthless))

    def picks_of(self, policy: Policy | Picks) -> Picks:
        """With -1 where the policy is not sure of its action."""
        if not isinstance(policy, Mapping):
            return policy
        chances = ([policy[s][a] for a in self.world.legal[s]] for s in self.world.states)
        return [row.index(1) if 1 in row else -1 for row in chances]

    def best(self, V: Values) -> Sequence[Sequence[int]]:
        return self.model.best(self.model.vector(V))

    def earning_actions(self, V: Values, chosen: Actions) -> dict[int, list[int]]:
        """With γ = 1, other best actions for the states in which `chosen` may loop and earn less than V."""
        zeros = [state for state, value in enumerate(V) if not value]
        return earning_actions(self.loops, self.best(V), chosen, zeros)

    def first_of(self, actions: Actions) -> Picks:
        """In each state, the one that wins a tie."""
        pairs = zip(self.world.states, actions, strict=True)
        return [self.scenario.ties.first_place(self.world.legal[s], places) for s, places in pairs]

    def surely_earning(self, optimum: Values, picks: Picks) -> Picks:
        """In floats, best actions can take so long to end that the gaps hidden by rounding add up."""
        try:
            missed = self.change(optimum, self.evaluate(picks))
            if missed <= _MOST_MISSED * max(map(size, optimum)):
                return picks
        except InputError:
            pass
        return self.optimum(optimum)[1]

    def improve(self, V: Values, current: Picks | None) -> Picks:
        return self.model.improve(self.model.vector(V), current)

    def optimum(self, V: Values) -> tuple[Values, Picks]:
        """V*, by policy iteration from the guess V, and a policy that earns it."""
        picks = self._first_policy(V)
        tried = set()
        # Rounding could bring a policy back; in fractions only the last one repeats.
        while (key := hash(tuple(picks))) not in tried:
            tried.add(key)
            V, earning = self.evaluate(picks, "the best policy"), picks
            picks = self.improve(V, picks)
        return V, earning

    def _first_policy(self, V: Values) -> Picks:
        if self.scenario.gamma == 1:
            # From here no step of improvement can get caught in a loop that pays 0.
            return self.loops.way_out()
        warm = self.model.warmed_up(self.model.vector(V))
        return self.loops.way_out() if warm is None else self.improve(warm, None)

    def refuse_fair_loops(self, optimum: Values) -> None:
        """With γ = 1, a loop whose rewards average 0 has no total, yet it beats a value below 0."""
        if self.scenario.gamma < 1:
            return
        losing = {state: best for state, best in enumerate(self.best(optimum)) if optimum[state] < 0}
        if staying := self.loops.staying(losing):
            names = [self.world.states[state] for state in staying]
            raise NotFinite(
                f"with γ = 1, V({names[0]}) has no optimal value: it costs to end, and a policy can stay in "
                f"{listed(names, 6)} for ever, on rewards that average 0 and never add up to a total",
                self.scenario.places.get("gamma"),
                "Use a gamma below 1, or ask value-iteration for a number of sweeps.",
            )

    def sweeps_lead_to(self, optimum: Values, V: Values) -> bool:
        """Whether that is sure. With γ = 1, a loop of best actions may keep a value that it is given."""
        if self.scenario.gamma < 1 or not self.loops.staying(dict(enumerate(self.best(optimum)))):
            return True
        is_below = all(own <= true or equal(own, true) for own, true in zip(V, optimum, strict=True))
        return is_below and all(V[state] >= 0 for state in self.loops.free_stays if not optimum[state])
