"""Policies, greedy actions and the tie rule."""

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
        """In tie order: the action that wins a tie comes first."""
        return sorted(actions, key=self.ranking.index) if self.ranking else actions

    def first_place(self, legal: Sequence[str], places: Iterable[int]) -> int:
        """Of some places among the legal actions, the one that wins the tie."""
        return legal.index(self.order([legal[place] for place in places])[0])

    def among(self, best: Sequence[str]) -> tuple[str, ...]:
        """The actions that the rule leaves of those that tie."""
        return tuple(best) if self.are_shared else tuple(self.order(best)[:1])


def best_actions(values: Row) -> list[str]:
    top = max(values.values())
    return [action for action, value in values.items() if value == top]


def tie_margin(gamma: Number) -> float:
    """The relative gap that rounding in floats can open between two equal look-aheads.

    Each backup adds a little, and about 1/(1 − γ) of them count.
    """
    return 2e-14 / max(1 - float(gamma), 0.02)


def first_best(values: Sequence[Any], shares_ties: bool) -> tuple[int, int]:
    """Of values in tie order, the place of the first largest, and how many the tie rule leaves."""
    first, top, count = 0, values[0], 1
    for place in range(1, len(values)):
        value = values[place]
        count = 1 if value > top else count + (value == top)
        if value > top:
            first, top = place, value
    return first, count if shares_ties else 1


def tied_place(values: Sequence[Any], first: int, rank: int) -> int:
    """Of the places that tie with the first best, the one with this rank from 0, or else the last."""
    found = first
    for place in range(first + 1, len(values)):
        if rank > 0 and values[place] == values[first]:
            found, rank = place, rank - 1
    return found


def uniform(legal: Mapping[str, Sequence[str]]) -> Policy:
    rows = {actions: dict.fromkeys(actions, Fraction(1, len(actions))) for actions in set(legal.values())}
    return {state: rows[actions] for state, actions in legal.items()}
