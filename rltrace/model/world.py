"""States, legal actions and, if known, where actions lead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from rltrace.model.errors import Place
from rltrace.model.numbers import ZERO, Number

NO_ACTION = ""  # the one action of a reward process, and the one column of a V table
NO_STATE = ""  # the one state of a bandit that names none
END_STATE = "END"


class Outcome(NamedTuple):
    probability: Fraction
    reward: Number  # the mean, if there is a spread
    next_state: str
    spread: Fraction = ZERO


Transitions = Mapping[tuple[str, str], Sequence[Outcome]]


class Grid(NamedTuple):
    """How a world is drawn as a map."""

    marks: list[list[str]]
    names: list[list[str | None]]  # None for a wall or a cliff
    row_labels: list[str]
    column_labels: list[str]
    arrows: dict[str, str]
    rules: str  # what is paid for what
    wind: Sequence[int] = ()  # by column, upward


@dataclass(frozen=True, eq=False)
class World:
    """The states and actions, with their outcomes where these are known."""

    states: tuple[str, ...]  # in table order, without the terminal ones
    terminal: tuple[str, ...]
    actions: tuple[str, ...]
    legal: Mapping[str, tuple[str, ...]]
    start: Mapping[str, Fraction] = field(default_factory=dict)
    transitions: Transitions = field(default_factory=dict)
    grid: Grid | None = None
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # x to the right, y upward
    about: str = ""
    place: Place | None = None

    @property
    def has_actions(self) -> bool:
        return self.actions != (NO_ACTION,)

    @property
    def has_states(self) -> bool:
        return self.states != (NO_STATE,)

    @property
    def end(self) -> str:
        """Where an episode is once it has stopped after a reward."""
        return END_STATE if END_STATE in self.terminal or not self.terminal else self.terminal[0]

    @cached_property
    def index(self) -> dict[str, int]:
        return {state: position for position, state in enumerate(self.states)}

    def outcomes(self, state: str, action: str) -> tuple[Outcome, ...]:
        """The distinct outcomes: those that repeat add up, and impossible ones go."""
        if (state, action) not in self._outcomes:
            self._outcomes[state, action] = self._added_up(state, action)
        return self._outcomes[state, action]

    @cached_property
    def _outcomes(self) -> dict[tuple[str, str], tuple[Outcome, ...]]:
        return {}

    def _added_up(self, state: str, action: str) -> tuple[Outcome, ...]:
        total: dict[tuple[Number, str, Fraction], Fraction] = {}
        for probability, reward, next_state, spread in self.transitions[state, action]:
            key = (reward, next_state, spread)
            total[key] = total[key] + probability if key in total else probability
        return tuple(Outcome(probability, *result) for result, probability in total.items() if probability)

    def expected_reward(self, state: str, action: str) -> Number:
        return sum((o.probability * o.reward for o in self.transitions[state, action]), ZERO)
