"""Pages on a whole terminal: a body that scrolls, and a footer."""

import os
import sys

from rich.segment import Segment

from rltrace.cli.stepping.display import KEYS, Cancelled, Page
from rltrace.cli.stepping.keyboard import ESCAPE, RESIZED, Keyboard
from rltrace.cli.streams import WIDEST
from rltrace.output.staging import staged_lines
from rltrace.output.terminal import as_text, content_lines, title_lines
from rltrace.output.terminal_tables import STYLES, Line
from rltrace.slides.blocks import Slide, sentence

_COMMANDS = {" ": "", "enter": "", "right": "", "page down": "", "left": "b", "erase": "b", "page up": "b"}
_COMMANDS |= {"home": "g", "end": "G", ESCAPE: "redraw", "other": "redraw", "\f": "redraw"}
_FEWER_KEYS = ("space next · b back · ? help · q quit", "? help · q quit")
_SCROLLS = {"up": -1, "k": -1, "down": 1, "j": 1}


class ScreenDisplay:
    def __init__(self, keyboard: Keyboard, colour: bool) -> None:
        self.keyboard, self.colour = keyboard, colour
        self.page = Page(Slide("", []), 0, "")
        self.top: int | None = None  # the first line shown, once the reader has scrolled

    def show(self, page: Page) -> None:
        self.page, self.top = page, None

    def _draw(self, prompt: str = "") -> None:
        if self.keyboard.keys:
            return  # the next key is already here
        columns, rows = os.get_terminal_size(sys.stdout.fileno())
        columns, rows = columns or 80, rows or 24
        width, said = max(10, min(columns, WIDEST)), prompt or self.page.message
        message = content_lines(sentence(said, "strong"), width)[-max(1, rows // 3) :] if said else []
        title = title_lines(self.page.slide.title, width)[: rows // 6]
        height = max(1, rows - 1 - len(title) - len(message))
        body, newest = staged_lines(self.page.slide, self.page.stage, width, height)
        top = min(newest.start, newest.stop - height) if self.top is None else self.top
        self.top = top = max(0, min(top, len(body) - height))
        more = ("↑" if top > 0 else "") + ("↓" if top + height < len(body) else "")
        place = f" {self.page.place} {f'{more} more ' * bool(more)}"
        keys = next((keys for keys in (KEYS, *_FEWER_KEYS) if len(place) + len(keys) < columns), "?")
        footer = [Segment(place, STYLES["place"]), Segment(f" {keys}", STYLES["muted"])]
        shown: list[Line] = [
            *title,
            *body[top : top + height],
            *[[]] * (height - len(body)),
            *message,
            footer,
        ]
        lines = as_text(
            [Segment.adjust_line_length(line, columns, pad=False) for line in shown[:rows]], self.colour
        )
        sys.stdout.write("\x1b[H\x1b[K" + lines.removesuffix("\n").replace("\n", "\r\n\x1b[K"))
        sys.stdout.flush()

    def _key(self, prompt: str = "") -> str:
        while True:
            self._draw(prompt)
            key = self.keyboard.key()
            if key in _SCROLLS and (len(key) > 1 or not prompt):
                self.top = (self.top or 0) + _SCROLLS[key]
            elif key == RESIZED:
                self.top = None
            else:
                return key

    def command(self) -> str:
        key = self._key()
        if not (key.isascii() and key.isdigit()):
            return _COMMANDS.get(key, key)
        try:
            return self.ask("Go to (Enter goes, Esc cancels):", key) or "redraw"
        except Cancelled:
            return "redraw"

    def ask(self, question: str, typed: str = "") -> str:
        while (key := self._key(f"{question} {typed}_")) != "enter":
            if key == ESCAPE:
                raise Cancelled
            typed = typed[:-1] if key == "erase" else typed + key * (len(key) == 1 and key.isprintable())
        return typed.strip()
