"""How much of a run is shown, and where."""

from enum import Enum, auto
from typing import NamedTuple

from rltrace.model.numbers import Notation


class Medium(Enum):
    TERMINAL = auto()
    TEXT = auto()  # a document without pictures
    PAPER = auto()
    PAGE = auto()


class View(NamedTuple):
    notation: Notation = Notation()
    detail: str | None = None  # full, lines or summary; None is full, with long things shortened
    steps: tuple[int, int | None] | None = None
    width: int = 80
    is_staged: bool = False
    as_printed: bool = False
    most_updates: int = 12  # on one slide, unless the detail is full
    medium: Medium = Medium.TERMINAL
    is_excerpt: bool = False  # The steps asked for come without the first slide and the result.
    is_quiz: bool = False

    def most(self, usual: int) -> int | None:
        return None if self.detail == "full" else usual

    @property
    def is_terminal(self) -> bool:
        return self.medium is Medium.TERMINAL

    @property
    def has_pictures(self) -> bool:
        return self.medium in (Medium.PAPER, Medium.PAGE)

    @property
    def can_unfold(self) -> bool:
        return self.medium is Medium.PAGE

    def hint(self, text: str) -> str:
        """Advice about flags is for whoever typed the command, and not for the readers of an export."""
        return text if self.is_terminal else ""

    def and_more(self, count: int, noun: str) -> str:
        return f"… and {count:,} more {noun}{'s' * (count > 1)}{self.hint(', which --detail full shows')}."
