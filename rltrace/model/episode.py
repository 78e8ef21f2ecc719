"""Forced experience. None stands for `?`: left to chance."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from rltrace.model.errors import Place
from rltrace.model.numbers import Number


class Ending(Enum):
    TERMINAL = "it reached a terminal state"
    CUT = "the trace stops"
    LIMIT = "max_steps, the end of the sample or its own key `ending` cut it off"
    OPEN = "the rest is drawn"


class Turn(NamedTuple):
    action: str | None = None
    reward: Number | None = None
    next_state: str | None = None
    item: int = 0  # where the action stands among the episode's items


class Episode(NamedTuple):
    start: str | None = None
    turns: Sequence[Turn] = ()
    ending: Ending = Ending.OPEN
    next_action: str | None = None  # chosen in the last state, and not taken
    times: int = 1
    place: Place | None = None
    items: Sequence[str] = ()  # as typed

    def place_of(self, item: int) -> Place | None:
        return self.place.item(self.items, item) if self.place else None

    @property
    def has_draws(self) -> bool:
        return self.ending is Ending.OPEN or "?" in self.items or any(None in turn for turn in self.turns)


class Sample(NamedTuple):
    unit: str = "episodes"  # or steps
    amount: int = 0
