"""A scenario's world, with states and actions by number.

One more state, the last, stands for every terminal one, and has one action. An action's number is that of
its pair: the pairs of a state follow one another, in tie order.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rltrace.engine.chance import Categorical, Distributions
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION
from rltrace.simulation.chance import Categoricals


def indices(numbers: Iterable[int]) -> NDArray[np.uint32]:
    """They have no sign, so compiled code need not test whether they count from the end."""
    return np.fromiter(numbers, np.uint32)


def floats(numbers: Iterable[Any]) -> NDArray[np.float64]:
    """`undefined` becomes NaN."""
    return np.array(list(numbers), float)


def _numbered(
    distributions: Sequence[Categorical[Any]], number_of: Callable[[int, Any], int]
) -> Categoricals:
    return Categoricals(
        indices(accumulate((len(each.items) for each in distributions), initial=0)),
        floats(limit for each in distributions for limit in (*each.limits, 1)),
        indices(number_of(i, item) for i, each in enumerate(distributions) for item in each.items),
    )


class Numbering:
    """It is the index of an experiment's stores, and holds what never changes in a run."""

    def __init__(self, scenario: Scenario, chances: Distributions) -> None:
        world, self._scenario = scenario.world, scenario
        self._pairs = [*((s, a) for s in world.states for a in chances.ranked[s]), (world.end, NO_ACTION)]
        self._numbers = {pair: number for number, pair in enumerate(self._pairs)}
        self.terminal = len(world.states)
        counts = [*(len(world.legal[s]) for s in world.states), 1]
        self.first_action = indices(accumulate(counts, initial=0))

        outcomes = [chances.outcomes[pair] for pair in self._pairs[:-1]]
        self.outcomes = _numbered(outcomes, lambda _, outcome: self.state_number(outcome.next_state))
        self.rewards = floats(outcome.reward for each in outcomes for outcome in each.items)
        self.spreads = floats(outcome.spread for each in outcomes for outcome in each.items)
        has_starts = scenario.sample.amount or scenario.algorithm.controls
        self.starts = _numbered([chances.start] if has_starts else [], lambda _, s: self.state_number(s))
        # The rows of the fixed policy come first, and then those of the first episode's policy.
        rows = [
            policy[s] if policy is not None else Categorical(world.legal[s][:1], ())
            for policy in (chances.policy, chances.initial_policy)
            for s in world.states
        ]
        self.policies = _numbered(rows, lambda row, a: self._numbers[world.states[row % self.terminal], a])
        fixed = scenario.policy
        self.fixed_policy = floats([*(fixed[s][a] if fixed else 0 for s, a in self._pairs[:-1]), 1])

    def actions(self, s: int) -> range:
        return range(np.int64(self.first_action[s]), np.int64(self.first_action[s + 1]))

    def cell(self, where: Any) -> Any:
        return where[1] if isinstance(where, tuple) else where

    def state_number(self, s: str | None) -> int:
        return self._scenario.world.index.get(s or "", self.terminal)

    def number_of(self, s: str | None, a: str | None) -> int:
        """The number of a pair. Any that does not exist has that of the terminal state's."""
        return self._numbers.get((s or "", a or NO_ACTION), len(self._pairs) - 1)

    def cell_of(self, s: str, a: str) -> int:
        return self.number_of(s, a) if self._scenario.algorithm.controls else self.state_number(s)

    def cells(self) -> Sequence[tuple[str, str]]:
        """The state and the action of each cell of a table, and last the terminal state's."""
        world = self._scenario.world
        return (
            self._pairs
            if self._scenario.algorithm.controls
            else [(s, NO_ACTION) for s in (*world.states, world.end)]
        )
