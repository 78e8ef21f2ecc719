"""Whether the greedy policy of a table earns V* from the start."""

from typing import Any

import numpy as np

from rltrace.simulation.numbering import Numbering
from rltrace.simulation.structs import Routine
from rltrace.simulation.truth import Truth


class GreedyPolicy:
    """The states that a greedy policy reaches, and its actions there."""

    def __init__(self, index: Numbering, truth: Truth) -> None:
        self.index, self.has_value = index, truth.has_value
        self.reached, self.is_marked = (np.zeros(index.terminal + 1, np.uint32) for _ in range(2))
        self.is_greedy, self.count = np.zeros(len(truth.is_best), np.uint32), 0

    def never_loops_for_ever(self) -> bool:
        """With γ = 1, best actions earn V* only if they end, or come to rest where nothing more is owed."""
        for place in range(self.count):
            self.is_marked[self.reached[place]] = self.has_value[self.reached[place]]
        self._mark_what_leads_there(0)
        for place in range(self.count):
            self.is_marked[self.reached[place]] = not self.is_marked[self.reached[place]]
        return self._mark_what_leads_there(1) == self.count

    def _mark_what_leads_there(self, is_for_rest: int) -> int:
        """A pay counts as a marked state, unless this is for the way to rest, where the end does."""
        outcomes, marked, before = self.index.outcomes, 0, -1
        self.is_marked[self.index.terminal] = is_for_rest
        while marked != before:
            before, marked = marked, 0
            for place in range(self.count):
                s = self.reached[self.count - 1 - place]
                for a in self.index.actions(s):
                    for outcome in range(outcomes.first[a], outcomes.first[a + 1]):
                        pays = self.index.rewards[outcome] != 0 and not is_for_rest
                        if self.is_greedy[a] and (pays or self.is_marked[outcomes.items[outcome]]):
                            self.is_marked[s] = 1
                marked += self.is_marked[s]
        return marked


class Optimality:
    def __init__(self, index: Numbering, truth: Truth) -> None:
        self.index, self.is_known, self.shares_ties = index, truth.has_optimum, truth.scenario.ties.are_shared
        self.is_best, self.may_loop, self.policy = truth.is_best, truth.may_loop, GreedyPolicy(index, truth)
        check = GreedyPolicy.never_loops_for_ever if self.may_loop else None
        self.never_loops_for_ever = Routine(check, (self.policy,), "int64")
        self.reached_in = np.zeros(index.terminal + 1, np.int64)

    def _reach(self, s: int) -> None:
        """The terminal state's entry counts the searches."""
        if self.reached_in[s] != self.reached_in[self.index.terminal]:
            self.reached_in[s] = self.reached_in[self.index.terminal]
            self.policy.reached[self.policy.count] = s
            self.policy.count += 1

    def is_met_by(self, Q: Any) -> bool:
        """The policy may take only best actions in the states that it reaches."""
        if not self.is_known:
            return False
        index, outcomes, done = self.index, self.index.outcomes, 0
        self.reached_in[index.terminal] += 1
        self.policy.count = 0
        for start in index.starts.items:
            self._reach(start)
        while done < self.policy.count:
            s, done = self.policy.reached[done], done + 1
            best: Any = np.int64(index.first_action[s])
            for a in index.actions(s):
                best = a if Q[a] > Q[best] else best
            for a in index.actions(s):
                self.policy.is_greedy[a] = a == best or (self.shares_ties and Q[a] == Q[best])
                if self.policy.is_greedy[a]:
                    if not self.is_best[a]:
                        return False
                    for outcome in range(outcomes.first[a], outcomes.first[a + 1]):
                        self._reach(outcomes.items[outcome])
        return not self.may_loop or self.never_loops_for_ever(self.policy) != 0
