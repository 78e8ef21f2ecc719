"""ε-greedy: any action with probability ε, and otherwise a greedy one (Sutton and Barto, section 2.2)."""

from collections.abc import Iterator, MutableSequence, Sequence
from typing import Any

from rltrace.model.exploration import Exploration, ExplorationRule
from rltrace.model.keys import Key
from rltrace.model.numbers import Number
from rltrace.model.policy import first_best, tied_place
from rltrace.parsing.schedules import read_schedule


class EpsilonGreedy(ExplorationRule):
    key, title = "epsilon", "ε-greedy"
    advice = "Every legal action gets ε/|A(s)|, and the greedy ones share 1 − ε on top."
    formula = "each of m actions gets ε/m, and the greedy ones share 1 − ε too."

    def weigh(self, values: Sequence[Any], ε: Any, shares_ties: bool, chances: MutableSequence[Any]) -> None:
        first, greedy = first_best(values, shares_ties)
        for place in range(len(values)):
            chances[place] = ε / len(values)
            if place == first or (shares_ties and values[place] == values[first]):
                chances[place] += (1 - ε) / greedy

    def draw(self, values: Sequence[Any], ε: float, shares_ties: bool, u: float) -> int:
        """One draw decides both whether to explore and which action it is."""
        if u < ε:
            return min(int(u / ε * len(values)), len(values) - 1)
        first, greedy = first_best(values, shares_ties)
        return first if greedy == 1 else tied_place(values, first, int((u - ε) / (1 - ε) * greedy))

    def glie(self, tends_to_zero: bool, has_infinite_sum: bool) -> tuple[bool, str]:
        if not tends_to_zero:
            return False, "the policy never becomes greedy"
        if not has_infinite_sum:
            return False, "Σε is finite: exploring may stop for good"
        return True, "ε → 0 and Σε = ∞"

    def misweighed(
        self, chances: Sequence[Number], is_greedy: Sequence[bool]
    ) -> Iterator[tuple[str, Sequence[Number]]]:
        ε, greedy = min(chances) * len(chances), sum(is_greedy)
        if 0 < greedy < len(chances):
            yield (
                "greedy-share",
                [(1 - ε) / greedy if own else ε / (len(chances) - greedy) for own in is_greedy],
            )


EPSILON = Key(
    "epsilon",
    "row",
    "The chance of exploring: arithmetic over t, k and n, or one value a step.",
    read=lambda node: Exploration(EpsilonGreedy(), read_schedule(node, "ε")),
    stored_as="exploration",
    applies_to=lambda method: method.controls,
)
