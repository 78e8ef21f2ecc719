"""A scenario's tables and lotteries as arrays.

A table is place × state. An action's place is its rank among the state's legal ones, best liked first,
and unused places hold −∞. One more state, the last, stands for every terminal one.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from rltrace.arrays.sparse import Floats, Indices
from rltrace.engine.chance import Lottery, Odds
from rltrace.model.memory import Rows
from rltrace.model.policy import Policy
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION


class Lotteries:
    """Many lotteries, padded to one length. A prize is at `its rank × their number + its lottery`."""

    def __init__(self, lotteries: Mapping[int, Lottery[Any]], count: int, blank: Any) -> None:
        depth = max((len(prizes) for _, prizes in lotteries.values()), default=1)
        self.count = count
        self.limits = np.full((depth - 1, count), 2.0)
        self.prizes = [blank] * (depth * count)
        for index, (limits, prizes) in lotteries.items():
            if limits:
                self.limits[: len(limits), index] = limits
            self.prizes[index : index + len(prizes) * count : count] = prizes
        self._counter = np.min_scalar_type(depth)

    def draw(self, which: Indices, u: Floats) -> Indices:
        if not len(self.limits):
            return which
        passed = (self.limits.take(which, axis=1, mode="clip") <= u).view(np.uint8)
        won: Indices = np.multiply(np.add.reduce(passed, dtype=self._counter), self.count, dtype=np.intp)
        won += which
        return won


class Layout:
    def __init__(self, scenario: Scenario, odds: Odds) -> None:
        self.scenario, self.odds, self.world = scenario, odds, scenario.world
        self.states = self.world.states
        self.ended = len(self.states)
        self.width = self.ended + 1
        is_control = scenario.algorithm.family == "control"
        self.columns: list[Sequence[str]] = [
            odds.ranked[s] if is_control else [NO_ACTION] for s in self.states
        ]
        self.places = max(map(len, self.columns))
        self.size = self.places * self.width
        self.counts = np.array([*map(len, self.columns), self.places])
        self.is_used = np.arange(self.places)[:, None] < self.counts
        self.blank: Floats = np.where(self.is_used, 0.0, -np.inf).ravel()
        # The cells, in the order of a learner's own rows.
        self.names = [
            (s, a) for s in self.states for a in (self.world.legal[s] if is_control else [NO_ACTION])
        ]
        self.index = {
            (s, a): place * self.width + state
            for state, s in enumerate(self.states)
            for place, a in enumerate(self.columns[state])
        }
        self.cells: Indices = np.array([self.index[name] for name in self.names])

    def table(self, rows: Rows | Policy, blank: Floats | None = None) -> Floats:
        """`undefined` becomes NaN."""
        table = (self.blank if blank is None else blank).copy()
        table[self.cells] = np.array([value for s in self.states for value in rows[s].values()], float)
        return table

    def state_index(self, s: str) -> int:
        return self.world.index.get(s, self.ended)

    @cached_property
    def moves(self) -> dict[int, tuple[str, str]]:
        """Every state and legal action, by `place × width + state`. For control these are the cells."""
        ranked = self.odds.ranked
        return {
            place * self.width + i: (s, a)
            for i, s in enumerate(self.states)
            for place, a in enumerate(ranked[s])
        }

    @cached_property
    def move_count(self) -> int:
        return self.width * max(map(len, self.world.legal.values()))

    @cached_property
    def outcomes(self) -> tuple[Lotteries, Floats, Floats, Indices]:
        """By move, with each prize's reward, its spread and its next state. From the end, the first start."""
        first_start = self.odds.start[1][0]
        lotteries = {index: self.odds.outcomes[pair] for index, pair in self.moves.items()}
        drawn = Lotteries(lotteries, self.move_count, (0.0, 0.0, first_start, 0))
        rewards, spreads, next_states, _ = zip(*drawn.prizes, strict=True)
        return drawn, np.array(rewards), np.array(spreads), np.array(list(map(self.state_index, next_states)))

    @cached_property
    def target_policy(self) -> Floats:
        assert self.scenario.policy
        return self.table(self.scenario.policy, np.zeros(self.size)).reshape(self.places, -1)

    @cached_property
    def fixed_policy(self) -> tuple[Lotteries, Indices]:
        """By state, with each prize's place."""
        lotteries = {}
        for state, s in enumerate(self.states):
            limits, actions = (
                self.odds.policy[s] if self.odds.policy is not None else ([], self.odds.ranked[s])
            )
            lotteries[state] = (limits, [self.odds.ranked[s].index(a) for a in actions])
        drawn = Lotteries(lotteries, self.width, 0)
        return drawn, np.array(drawn.prizes)
