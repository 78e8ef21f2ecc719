"""How an agent chooses by Q. Each rule is a file in `exploration/`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, MutableSequence, Sequence
from typing import Any, NamedTuple

from rltrace.model.numbers import Number
from rltrace.model.policy import Row, Ties
from rltrace.model.schedule import Schedule


class ExplorationRule(ABC):
    """`weigh` and `draw` are also compiled. They go by the places of a state's values, in tie order."""

    key: str  # It gives the schedule of the rule's parameter, and is the name of that quantity.
    title: str
    advice: str  # how a probability is worked out
    formula: str  # the same, as a worksheet gives it after "With the step's own ε,"
    convention: str = ""

    @abstractmethod
    def weigh(
        self, values: Sequence[Any], parameter: Any, shares_ties: bool, chances: MutableSequence[Any]
    ) -> None:
        """Writes each action's probability into `chances`."""

    @abstractmethod
    def draw(self, values: Sequence[Any], parameter: float, shares_ties: bool, u: float) -> int:
        """The place of the action that the uniform draw u picks."""

    @abstractmethod
    def glie(self, tends_to_zero: bool, has_infinite_sum: bool) -> tuple[bool | None, str]:
        """Whether such a schedule is greedy in the limit with infinite exploration, and why."""

    def misweighed(
        self, chances: Sequence[Number], is_greedy: Sequence[bool]
    ) -> Iterable[tuple[str, Sequence[Number]]]:
        """The mistakes that are made with these probabilities, each with what it gives."""
        return ()

    def probabilities(self, values: Row, parameter: Number, ties: Ties) -> Row:
        ranked = ties.order(list(values))
        chances = [parameter] * len(ranked)
        self.weigh([values[a] for a in ranked], parameter, ties.are_shared, chances)
        by_action = dict(zip(ranked, chances, strict=True))
        return {a: by_action[a] for a in values}


class Exploration(NamedTuple):
    rule: ExplorationRule
    schedule: Schedule
