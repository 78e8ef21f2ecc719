"""Counted outcomes in an experiment, and the values of the model that they imply."""

from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np

from rltrace.planning import linear
from rltrace.planning.implied_model import implied_values
from rltrace.simulation.numbering import Numbering, indices

if TYPE_CHECKING:
    from rltrace.simulation.storage import ArrayStorage

_LONGEST_WAY = 1e9  # steps


class OutcomeCounts:
    """Outcomes with the same next state count as one, with their mean reward. That gives the same values."""

    def __init__(self, storage: "ArrayStorage") -> None:
        self._storage = storage
        self.first, self.next_states, self._states = storage.once(
            "successors", lambda: _successors(storage.index)
        )
        self.counts, self.rewards = (storage.zeros(len(self.next_states), float) for _ in range(2))
        self.steps, self.left = storage.by_cell(float), storage.list_of_cells(int)
        self.solution = np.zeros(storage.index.terminal + 1)
        self.solve = storage.callback(lambda *_: self._solve())

    def count(self, s: int, r: float, s2: int) -> None:
        if not self.steps[s]:
            self.left.append(s)
        self.steps[s] += 1
        outcome = np.int64(self.first[s])
        for other in self.outcomes(s):
            outcome += self.next_states[other] < s2
        self.counts[outcome] += 1
        self.rewards[outcome] += r

    def states(self) -> Any:
        return self.left.items()

    def outcomes(self, s: int) -> range:
        return range(np.int64(self.first[s]), np.int64(self.first[s + 1]))

    def __getitem__(self, state_and_outcome: tuple[int, int]) -> tuple[float, float, int]:
        s, outcome = state_and_outcome
        count = self.counts[outcome]
        return count / self.steps[s], self.rewards[outcome] / max(count, 1.0), self.next_states[outcome]

    def _solve(self) -> float:
        scenario, V = self._storage.scenario, self._storage.tables["V"]
        steps = np.maximum(self.steps[: len(V)], 1)
        shares = float(scenario.gamma) * self.counts / steps[self._states]
        M = linear.matrix(shares, self._states, self.next_states, len(V), len(V))
        solve = linear.solver_for(M)
        # With γ = 1 a loop may never be left, and the values there need the rules of a replay.
        ways = solve(M, np.ones(len(V))) if scenario.gamma == 1 else np.zeros(1)
        if ways is not None and np.abs(ways).max() < _LONGEST_WAY:
            rewards = np.bincount(self._states, self.rewards, len(V)) / steps
            if (solution := solve(M, np.where(self.steps[: len(V)], rewards, V))) is not None:
                self.solution[:] = solution
                return 0
        names, seen = [*scenario.world.states, scenario.world.end], dict[str, dict[Any, int]]()
        for i in np.flatnonzero(self.counts):
            outcome = float(self.rewards[i] / self.counts[i]), names[self.next_states[i]]
            seen.setdefault(names[self._states[i]], {})[outcome] = int(self.counts[i])
        values = dict(zip(scenario.world.states, V.tolist(), strict=False))
        self.solution[:-1] = list((values | implied_values(seen, values, scenario, exact=False)).values())
        return 0


def _successors(index: Numbering) -> tuple[Any, Any, Any]:
    """Where each state's distinct next states begin; those next states, in order; and whose each is."""
    first = index.outcomes.first[index.first_action[:-1]]
    own = [np.unique(index.outcomes.items[first[s] : first[s + 1]]) for s in range(index.terminal)]
    counts = list(map(len, own))
    return indices(accumulate(counts, initial=0)), np.concatenate(own), np.repeat(np.arange(len(own)), counts)
