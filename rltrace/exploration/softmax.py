"""Softmax, or Boltzmann exploration: π(a|s) is proportional to exp(Q(s,a)/τ)."""

import math
from collections.abc import MutableSequence, Sequence
from typing import Any

from rltrace.model.exploration import Exploration, ExplorationRule
from rltrace.model.keys import Key
from rltrace.model.policy import first_best
from rltrace.model.schedule import POSITIVE
from rltrace.parsing.schedules import read_schedule


class Softmax(ExplorationRule):
    key, title = "temperature", "softmax"
    formula = "π(a|s) is exp(Q(s,a)/τ), over the sum of that for all actions in s."
    advice = convention = f"In softmax, {formula}"

    def _weight(self, value: Any, largest: Any, τ: Any) -> float:
        """Taking the largest value from each changes no probability, and keeps exp from overflowing."""
        return math.exp((value - largest) / τ)

    def _largest_and_total(self, values: Sequence[Any], τ: Any) -> tuple[Any, float]:
        largest, total = values[first_best(values, False)[0]], 0.0
        for value in values:
            total += self._weight(value, largest, τ)
        return largest, total

    def weigh(self, values: Sequence[Any], τ: Any, shares_ties: bool, chances: MutableSequence[Any]) -> None:
        largest, total = self._largest_and_total(values, τ)
        for place in range(len(values)):
            chances[place] = self._weight(values[place], largest, τ) / total

    def draw(self, values: Sequence[Any], τ: float, shares_ties: bool, u: float) -> int:
        largest, total = self._largest_and_total(values, τ)
        so_far = 0.0
        for place in range(len(values) - 1):
            so_far += self._weight(values[place], largest, τ)
            if u * total < so_far:
                return place
        return len(values) - 1

    def glie(self, tends_to_zero: bool, has_infinite_sum: bool) -> tuple[bool | None, str]:
        if not tends_to_zero:
            return False, "the policy never becomes greedy"
        return None, "the policy becomes greedy; whether it explores for ever depends on the gaps in Q"


TEMPERATURE = Key(
    "temperature",
    "row",
    "The τ of softmax exploration, above 0: arithmetic over t, k and n, or one value a step.",
    read=lambda node: Exploration(Softmax(), read_schedule(node, "τ", POSITIVE)),
    stored_as="exploration",
    applies_to=lambda method: method.controls,
)
