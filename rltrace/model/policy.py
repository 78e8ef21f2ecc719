"""Greedy actions, the tie rule and ε-greedy probabilities."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rltrace.model.numbers import Number

Row = Mapping[str, Number]  # action → value, or action → probability
Policy = Mapping[str, Row]


class Ties(NamedTuple):
    rule: str = "random"  # random, first or ranked
    ranking: tuple[str, ...] = ()

    @property
    def are_shared(self) -> bool:
        return self.rule == "random"

    def order(self, actions: Sequence[str]) -> Sequence[str]:
        """Best liked first."""
        return sorted(actions, key=self.ranking.index) if self.ranking else actions

    def first_place(self, legal: Sequence[str], places: Iterable[int]) -> int:
        """Of some places among the legal actions, the one that wins the tie."""
        return legal.index(self.order([legal[place] for place in places])[0])

    def among(self, best: Sequence[str]) -> tuple[str, ...]:
        """The actions that the rule leaves of those that tie."""
        return tuple(best) if self.are_shared else (self.order(best)[0],)


def best_actions(values: Row) -> list[str]:
    top = max(values.values())
    return [action for action, value in values.items() if value == top]


def tie_margin(gamma: Number) -> float:
    """The relative gap that rounding in floats can open between two equal look-aheads.

    Each backup adds a little, and about 1/(1 − γ) of them count.
    """
    return 2e-14 / max(1 - float(gamma), 0.02)


def action_probability(epsilon: Any, legal: Any, is_greedy: Any, greedy: Any) -> Any:
    """Every legal action gets ε/|A(s)|, and the greedy ones share 1 − ε. Also runs on NumPy lanes."""
    return epsilon / legal + is_greedy * (1 - epsilon) / greedy


def epsilon_greedy(values: Row, epsilon: Number, ties: Ties) -> dict[str, Number]:
    greedy = ties.among(best_actions(values))
    return {a: action_probability(epsilon, len(values), a in greedy, len(greedy)) for a in values}


def uniform(legal: Mapping[str, Sequence[str]]) -> Policy:
    rows = {actions: dict.fromkeys(actions, Fraction(1, len(actions))) for actions in set(legal.values())}
    return {state: rows[actions] for state, actions in legal.items()}
