"""One state, as a planner's backup sees it: on numbers, or on Terms to show the working."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from rltrace.model.events import Picks
from rltrace.model.numbers import ONE, ZERO, Number
from rltrace.model.policy import Policy, Row
from rltrace.model.quantities import Cell
from rltrace.model.terms import Term, largest, leaf, part, total
from rltrace.model.world import Outcome, World

Outcomes = Mapping[str, Sequence[Outcome]]  # by action


class ByName(dict[str, Any]):
    """V for a backup. A state that it lacks is worked out by `missing`, and is terminal by default."""

    missing: Callable[[str], Any] = staticmethod(lambda s: ZERO)

    def __missing__(self, s: str) -> Any:
        return self.missing(s)


def read_by(read: Callable[[str], Any]) -> ByName:
    V = ByName()
    V.missing = read
    return V


def policy_in(world: World, policy: Policy | Picks, s: str) -> Row:
    """The probability of each legal action."""
    if isinstance(policy, Mapping):
        return policy[s]
    return {a: ONE if place == policy[world.index[s]] else ZERO for place, a in enumerate(world.legal[s])}


class LookAheads(dict[str, Number]):
    def max(self) -> Number:
        return max(self.values())

    def average(self, π: Row) -> Number:
        return total(π[a] * Q for a, Q in self.items())


def _once_each(target: Callable[[Number, str], Any]) -> Callable[[Number, str], Any]:
    """Actions often share outcomes. Rewards go by their identity, as hashing a fraction is slow."""
    known: dict[tuple[int, str], Any] = {}

    def once(r: Number, s2: str) -> Any:
        if (id(r), s2) not in known:
            known[id(r), s2] = target(r, s2)
        return known[id(r), s2]

    return once


class ExactState(NamedTuple):
    outcomes: Outcomes

    def expected(self, target: Callable[[Number, str], Number]) -> LookAheads:
        once = _once_each(target)
        return LookAheads(
            {a: total(p * once(r, s2) for p, r, s2, _ in own) for a, own in self.outcomes.items()}
        )


class TracedLookAheads(NamedTuple):
    """A single look-ahead stands for itself. Each of several is a part, with a line if it has a name."""

    terms: Mapping[str, Term]
    name: Callable[[str], Cell | None]

    def _parts(self) -> dict[str, Term]:
        return {a: part("values", term, self.name(a)) for a, term in self.terms.items()}

    def max(self) -> Term:
        return largest((self._parts() if len(self.terms) > 1 else self.terms).values())

    def average(self, π: Row) -> Term:
        if len(self.terms) == 1:
            return self.max()
        return total(leaf("probabilities", π[a]) * Q for a, Q in self._parts().items())


class TracedState(NamedTuple):
    world: World
    state: str
    actions: Sequence[str]
    names_look_aheads: bool = True

    def expected(self, target: Callable[[Term, str], Term]) -> TracedLookAheads:
        once = _once_each(lambda r, s2: target(leaf("rewards", r), s2))

        def look_ahead(a: str) -> Any:
            return total(
                leaf("probabilities", p) * once(r, s2) for p, r, s2, _ in self.world.outcomes(self.state, a)
            )

        return TracedLookAheads(
            {a: look_ahead(a) for a in self.actions},
            lambda a: Cell("Q", self.state, a) if self.names_look_aheads else None,
        )
