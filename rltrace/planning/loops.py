"""With γ = 1, which states end, which loop for free, and which have no finite value."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from rltrace.model.events import Picks
from rltrace.model.policy import Policy
from rltrace.model.world import World

ENDED = -1  # the index of every terminal state


def _reaching(sources: Sequence[list[int]], goals: Iterable[int]) -> set[int]:
    """The states from which a goal can be reached."""
    found = set(goals)
    frontier = list(found)
    for state in frontier:
        for source in sources[state]:
            if source not in found:
                found.add(source)
                frontier.append(source)
    return found


class Loops:
    """States go by their index, and actions by their place among the legal ones."""

    def __init__(self, world: World) -> None:
        self.world = world
        index = world.index
        outcomes = [[world.transitions[s, a] for a in world.legal[s]] for s in world.states]
        self.successors = [
            [[index.get(o.next_state, ENDED) for o in action] for action in state] for state in outcomes
        ]
        self.pays = [[any(o.reward for o in action) for action in state] for state in outcomes]

    def _taken(self, policy: Policy | Picks) -> list[Sequence[int]]:
        if not isinstance(policy, Mapping):
            return [(pick,) for pick in policy]
        legal = self.world.legal
        return [[i for i, a in enumerate(legal[s]) if policy[s][a]] for s in self.world.states]

    def _sources_under(self, taken: Sequence[Sequence[int]]) -> list[list[int]]:
        sources: list[list[int]] = [[] for _ in range(len(taken) + 1)]
        for state, actions in enumerate(taken):
            for action in actions:
                for successor in self.successors[state][action]:
                    sources[successor].append(state)
        return sources

    def never_leaving(self, policy: Policy, states: Collection[int]) -> list[int]:
        """Those of the states from which the policy reaches neither another state nor an end."""
        outside = {ENDED, *range(len(self.successors))}.difference(states)
        return sorted(set(states) - _reaching(self._sources_under(self._taken(policy)), outside))

    def under(self, policy: Policy | Picks) -> tuple[set[int], list[int]]:
        """The states that are paid nothing ever again, and those that are paid for ever."""
        taken, states = self._taken(policy), range(len(self.successors))
        sources = self._sources_under(taken)
        if len(_reaching(sources, [ENDED])) > len(states):
            return set(), []
        paying = [state for state in states if any(self.pays[state][action] for action in taken[state])]
        worthless = set(states) - _reaching(sources, paying)
        finite = _reaching(sources, [ENDED, *worthless])
        return worthless, [state for state in states if state not in finite]

    @cached_property
    def sources(self) -> list[list[tuple[int, int]]]:
        """For each state, the states and actions that may lead to it."""
        sources: list[list[tuple[int, int]]] = [[] for _ in range(len(self.successors) + 1)]
        for state, actions in enumerate(self.successors):
            for action, successors in enumerate(actions):
                for successor in successors:
                    sources[successor].append((state, action))
        return sources

    def staying(
        self, actions: Mapping[int, Collection[int]], exits: Collection[int] = ()
    ) -> dict[int, set[int]]:
        """Of the actions given for some states, those that can stay among them until one of `exits`."""
        kept = {state: set(own) for state, own in actions.items() if own}
        outside = [s for s in (ENDED, *range(len(self.successors))) if s not in kept and s not in exits]
        for left in outside:
            for state, action in self.sources[left]:
                if state in kept:
                    kept[state].discard(action)
                    if not kept[state]:
                        del kept[state]
                        outside.append(state)
        return kept

    def free_actions(self, state: int) -> list[int]:
        return [action for action, pays in enumerate(self.pays[state]) if not pays]

    @cached_property
    def free_stays(self) -> dict[int, int]:
        """For each state that can go on for ever without pay, an action that does."""
        free = {state: self.free_actions(state) for state in range(len(self.pays))}
        return {state: min(actions) for state, actions in self.staying(free, [ENDED]).items()}

    def way_out(self) -> Picks:
        """A policy that stays for free where it can, and elsewhere heads for the nearest end."""
        picks = dict(self.free_stays)
        frontier = [ENDED, *picks]
        closer = set(frontier)
        for reached in frontier:
            for state, _ in self.sources[reached]:
                if state not in picks:
                    picks[state] = max(
                        range(len(self.successors[state])), key=lambda a: self._chance(state, a, closer)
                    )
                    closer.add(state)
                    frontier.append(state)
        return [picks.get(state, 0) for state in range(len(self.successors))]

    def _chance(self, state: int, action: int, goals: set[int]) -> float:
        name = self.world.states[state]
        outcomes = self.world.transitions[name, self.world.legal[name][action]]
        pairs = zip(outcomes, self.successors[state][action], strict=True)
        return sum(float(outcome.probability) for outcome, successor in pairs if successor in goals)
