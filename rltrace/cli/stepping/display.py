"""What a session needs of the place where it is shown, and the simplest such place: lines in and out."""

import sys
from typing import NamedTuple, Protocol

from rltrace.cli.streams import read_line
from rltrace.output import terminal
from rltrace.slides.blocks import Slide, said

KEYS = "space next · b back · n p update · w why · ? help · q quit"


class Page(NamedTuple):
    slide: Slide
    stage: int
    place: str
    message: str = ""


class Cancelled(Exception):
    """A question was not answered."""


class Display(Protocol):
    def show(self, page: Page) -> None: ...

    def command(self) -> str:
        """A key's name or a number, and perhaps the answer to its first question."""

    def ask(self, question: str) -> str: ...


class LineDisplay:
    """For pipes and screen readers."""

    def __init__(self, width: int, colour: bool) -> None:
        self.width, self.colour = width, colour

    def _print(self, slide: Slide) -> None:
        sys.stdout.writelines(terminal.render([slide], self.width, self.colour))
        sys.stdout.flush()

    def show(self, page: Page) -> None:
        slide = page.slide.at(page.stage)
        footer = said(page.message, f"[{page.place}] {KEYS.replace('space', 'Enter')}")
        self._print(slide._replace(blocks=[*slide.blocks, *footer]))

    def command(self) -> str:
        line = read_line()
        print()
        return "q" if line is None else line

    def ask(self, question: str) -> str:
        self._print(Slide("", said(question)))
        if (line := read_line()) is None:
            raise Cancelled
        return line
