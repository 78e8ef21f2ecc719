"""Pages on a whole terminal: a body that scrolls, and a footer."""

import _thread
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Event, Thread

from prompt_toolkit import ANSI, Application
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from rich.segment import Segment

from rltrace.cli.stepping.display import KEYS, Cancelled, Page
from rltrace.cli.streams import WIDEST
from rltrace.output.staging import staged_lines
from rltrace.output.terminal import as_text, content_lines, title_lines
from rltrace.output.terminal_tables import STYLES, Line
from rltrace.slides.blocks import Slide, sentence

_COMMANDS: dict[str, str] = {" ": "", Keys.Enter: "", Keys.Right: "", Keys.PageDown: ""}
_COMMANDS |= {Keys.Left: "b", Keys.Backspace: "b", Keys.PageUp: "b", Keys.Home: "g", Keys.End: "G"}
_FEWER_KEYS = ("space next · b back · ? help · q quit", "? help · q quit")
_SCROLLS: dict[str, int] = {Keys.Up: -1, "k": -1, Keys.Down: 1, "j": 1}
_END_OF_INPUT = Keys.ControlD


def _suspend(_: KeyPressEvent) -> None:
    """The screen's own thread must stop at once, or it would take the terminal again too early."""
    if hasattr(signal, "SIGTSTP"):
        run_in_terminal(lambda: signal.raise_signal(signal.SIGTSTP))


class ScreenDisplay:
    """The screen has a thread of its own, so that Ctrl-C is heard while a long run is worked out."""

    def __init__(self, colour: bool) -> None:
        self.colour, self.keys = colour, SimpleQueue[str]()
        self.page, self.prompt = Page(Slide("", []), 0, ""), ""
        self.is_waiting = False  # for a key
        self.scrolled = 0  # lines from where the page opens
        self._body: tuple[Page, tuple[int, int], list[Line], int] = (self.page, (0, 0), [], 0)
        bindings = KeyBindings()
        # The keys that prompt_toolkit's own bindings would otherwise take for editing are named.
        for key in (
            Keys.Any,
            Keys.BracketedPaste,
            *{*_COMMANDS, *_SCROLLS, Keys.ControlJ, Keys.Escape, _END_OF_INPUT},
        ):
            bindings.add(key, eager=True)(self._pass_on)
        bindings.add(Keys.ControlC, eager=True)(self._interrupt)
        bindings.add(Keys.ControlZ, eager=True)(_suspend)
        bindings.add(Keys.ControlL, eager=True)(lambda event: event.app.renderer.clear())
        window = Window(FormattedTextControl(self._screen), always_hide_cursor=True)
        self.application = Application[None](
            Layout(window),
            key_bindings=bindings,
            full_screen=True,
            terminal_size_polling_interval=0.1,
            max_render_postpone_time=None,
        )
        self.application.ttimeoutlen = 0.05  # seconds in which the rest of an arrow key may follow its escape

    def _pass_on(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        for each in event.data if key == Keys.BracketedPaste else [key]:
            self.keys.put(Keys.Enter if each in (Keys.ControlJ, "\r", "\n") else each)

    def _interrupt(self, _: KeyPressEvent) -> None:
        if not self.is_waiting:
            _thread.interrupt_main()
        self.keys.put(Keys.ControlC)

    def _screen(self) -> ANSI:
        (rows, columns), page = self.application.output.get_size(), self.page
        width, said = max(10, min(columns, WIDEST)), self.prompt or page.message
        message = content_lines(sentence(said, "strong"), width)[-max(1, rows // 3) :] if said else []
        title = title_lines(page.slide.title, width, page.slide.settings)[: rows // 6]
        height = max(1, rows - 1 - len(title) - len(message))
        if self._body[0] is not page or self._body[1] != (width, height):
            self._body = (page, (width, height), *staged_lines(page.slide, page.stage, width, height))
        _, _, body, opens_at = self._body
        top = max(0, min(opens_at + self.scrolled, len(body) - height))
        self.scrolled = top - opens_at
        more = ("↑" if top > 0 else "") + ("↓" if top + height < len(body) else "")
        place = f" {page.place} {f'{more} more ' * bool(more)}"
        keys = next((keys for keys in (KEYS, *_FEWER_KEYS) if len(place) + len(keys) < columns), "?")
        footer = [Segment(place, STYLES["place"]), Segment(f" {keys}", STYLES["muted"])]
        shown = [*title, *body[top : top + height], *[[]] * (height - len(body)), *message, footer]
        return ANSI(as_text(shown[:rows], self.colour).removesuffix("\n"))

    def show(self, page: Page) -> None:
        self.page, self.scrolled = page, 0

    def _key(self, prompt: str = "") -> str:
        while True:
            self.prompt = prompt
            if self.keys.empty():
                self.application.invalidate()
            self.is_waiting = True
            key, self.is_waiting = self.keys.get(), False
            if key in (_END_OF_INPUT, Keys.ControlC):
                raise EOFError if key == _END_OF_INPUT else KeyboardInterrupt
            if key not in _SCROLLS or (len(key) == 1 and prompt):
                return key
            self.scrolled += _SCROLLS[key]

    def command(self) -> str:
        key = self._key()
        if not (key.isascii() and key.isdigit()):
            return _COMMANDS.get(key, key if len(key) == 1 else "redraw")
        try:
            return self.ask("Go to (Enter goes, Esc cancels):", key) or "redraw"
        except Cancelled:
            return "redraw"

    def ask(self, question: str, typed: str = "") -> str:
        while (key := self._key(f"{question} {typed}_")) != Keys.Enter:
            if key == Keys.Escape:
                raise Cancelled
            typed = (
                typed[:-1] if key == Keys.Backspace else typed + key * (len(key) == 1 and key.isprintable())
            )
        return typed.strip()


@contextmanager
def whole_screen(colour: bool) -> Iterator[ScreenDisplay]:
    """The terminal is put back as it was, however the session ends."""
    display, has_started = ScreenDisplay(colour), Event()
    application = display.application

    def run() -> None:
        try:
            application.run(has_started.set, set_exception_handler=False, handle_sigint=False)
        except EOFError:
            pass
        finally:
            has_started.set()
            display.keys.put(_END_OF_INPUT)

    thread = Thread(target=run, daemon=True)
    thread.start()
    try:
        has_started.wait()
        yield display
    finally:
        has_started.wait()
        if application.loop and not application.is_done:
            application.loop.call_soon_threadsafe(application.exit)
        thread.join()
