"""What each key of step mode does."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path as FilePath
from random import Random

from rltrace.cli.stepping.display import Cancelled, Display, LineDisplay, Page
from rltrace.cli.stepping.pages import Pages
from rltrace.cli.stepping.player import AskedPlayer
from rltrace.engine.cursor import Cursor
from rltrace.engine.experience import episodes_in
from rltrace.engine.positions import past_the_end, position, unit_of
from rltrace.engine.run import Run
from rltrace.engine.what_if import Path
from rltrace.model.errors import InputError, quoted
from rltrace.model.events import Choice, Frame, Transition, Update
from rltrace.model.scenario import Scenario
from rltrace.output.files import write_new
from rltrace.output.scenario_file import as_yaml, with_episodes
from rltrace.parsing.nodes import typed
from rltrace.reading.quantities import QuantityReader
from rltrace.slides.blocks import Block, Equation, Equations, Slide, Span
from rltrace.slides.history import history_slide
from rltrace.slides.presenter import Presenter
from rltrace.slides.spelling import spelled_slide
from rltrace.slides.view import View

_HELP = {
    "space Enter →": "forward",
    "b ←": "back",
    "n p": "the next or the previous update",
    "g G": "the start or the end",
    "12 Enter": "step 12",
    "↑ ↓": "scroll",
    "w": "why: the updates that made a cell's value",
    "a": "what if another action had been chosen?",
    "o": "what if another outcome had followed?",
    "c": "play on from here, a step at a time",
    "r": "return to the scenario's own path",
    "s": "save the steps up to here as a scenario",
    "q": "quit",
}
_WORDS = {"next": "n", "previous": "p", "back": "b", "why": "w", "help": "?", "h": "?", "quit": "q", "Q": "q"}
_UPDATES_A_SLIDE = 40


class Session:
    def __init__(self, scenario: Scenario, view: View) -> None:
        self.view = view._replace(
            is_staged=True,
            most_updates=_UPDATES_A_SLIDE,
            detail=view.detail if view.detail == "full" else None,
        )
        presenter = Presenter(scenario, self.view)
        self.scenario, self.random = presenter.scenario, Random(scenario.seed)
        first, last = view.steps or (0, None)

        def is_last(frame: Frame) -> bool:
            return last is not None and position(frame, scenario) >= last

        self.pages = self.own = Pages(Path(Cursor(lambda: Run(self.scenario), is_last)), presenter)
        if not self.pages.jump(first):
            raise past_the_end(first, self.pages.cursor.last_position or 0)
        self.pages.stage = 0
        self.answer = ""  # given on the command's own line

    def play(self, display: Display) -> None:
        self.display, self.player = display, AskedPlayer(self.scenario, self._ask)
        result: Slide | str = ""
        while True:
            is_aside = isinstance(result, Slide)
            display.show(self._page(result))
            word, _, self.answer = display.command().strip().partition(" ")
            if (key := _WORDS.get(word, word)) == "q":
                return
            try:
                result = "" if is_aside and key in ("", "b") else self._do(key)
            except Cancelled:
                result = ""
            except InputError as error:
                cause, place, mend = error.problems[0]
                named = f"{place}: " if place and key == "s" else ""
                result = f"Not done: {named}{cause}. {mend}".strip()

    def _page(self, result: Slide | str) -> Page:
        if isinstance(result, Slide):
            return Page(result, 0, self.pages.place, "Enter goes back to the slide.")
        return Page(self.pages.slide, self.pages.stage, self.pages.place, result)

    def _ask(self, question: str) -> str:
        answer, self.answer = self.answer.strip(), ""
        return answer or self.display.ask(question)

    def _do(self, key: str) -> Slide | str:
        pages, is_played = self.pages, self.pages is not self.own
        if key.isascii() and key.isdigit() and len(key) < 12:
            return "" if pages.jump(int(key)) else f"There is no {unit_of(self.scenario)} {key} on this path."
        moves = {"": pages.forward, "n": pages.next_update, "G": pages.to_end}
        moves |= {"b": pages.back, "p": pages.previous_update, "g": pages.to_start}
        if key in moves:
            hint = " r returns to the scenario's path." if is_played else ""
            at_end = "This is the end." + ("" if self.scenario.algorithm.plans else " c plays on.")
            return "" if moves[key]() else ("This is the start." if key in "bp" and key else at_end) + hint
        others: dict[str, Callable[[], Slide | str]] = {
            "?": _help,
            "w": self._why,
            "a": self._another_action,
            "o": self._another_outcome,
            "c": self._play_on,
            "r": self._return,
            "s": self._save,
            "redraw": str,
        }
        if key in ("a", "o", "c", "s") and self.scenario.algorithm.plans:
            return "Planning makes no choices and draws nothing. Try other settings with --set."
        return others[key]() if key in others else f"{quoted(key)} is no command. ? lists them."

    def _why(self) -> Slide:
        cursor, algorithm = self.pages.cursor, self.scenario.algorithm
        # Until this slide shows its updates, the tables are those of the frame before.
        shown = [
            block for block in self.pages.slide.blocks if block.is_working and block.stage <= self.pages.stage
        ]
        here, is_ahead = cursor.index, not shown and self.pages.stage < self.pages.slide.last_stage
        updates = [item for block in shown for item in block.reveals if isinstance(item, Update)]
        usual = [update.cell for update in updates if update.cell.name in self.scenario.learned_tables][-1:]
        reader = QuantityReader(self.scenario)
        reader.known = {
            name: shape
            for name, shape in reader.known.items()
            if name in self.scenario.tables or (name == "Q" and algorithm.plans)
        }
        hint = f"Enter for {usual[0]}" if usual else f"as {reader.form(algorithm.main_table)}"
        text = self._ask(self.scenario.symbols.in_sentence(f"Which cell ({hint})?"))
        if not text and not usual:
            raise Cancelled
        text = text if "(" in text[1:] or not text else f"{algorithm.main_table}({text})"
        cell = reader.quantity(text, typed(text).place) if text else usual[0]
        if cell.state not in self.scenario.world.legal and not self.scenario.is_labelled(cell.name):
            raise InputError(f"{cell.state} is terminal, so it is always worth 0")
        cursor.go_to(here - is_ahead)
        try:
            typesetter = self.pages.presenter.typesetter
            slide = history_slide(
                cell, self.pages.path.so_far(), cursor.run.snapshot, cursor.snapshot(), typesetter
            )
            return spelled_slide(slide, self.scenario)
        finally:
            cursor.go_to(here)

    def _step(self) -> Transition:
        if (transition := self.pages.cursor.frame.first(Transition)) is None:
            raise InputError("this slide has no step", None, "Go to one first, or play on from here with c.")
        return transition

    def _another_action(self) -> str:
        step, pages = self._step(), self.pages
        shown = [item for block in pages.slide.at(pages.stage).blocks for item in block.reveals]
        choices = [(c.for_step, c.state, c.action) for c in shown if isinstance(c, Choice)]
        number, state, taken = choices[-1] if choices else (pages.cursor.frame.steps, step.state, step.action)
        if len(self.scenario.world.legal[state]) == 1:
            raise InputError(f"there is no other action in {state}", None, "o tries another outcome.")
        action = self.player.another_action(state, taken)
        return self._follow(pages.path.another_action(number, action, self.player, self.random))

    def _another_outcome(self) -> str:
        step = self._step()
        outcome = self.player.another_outcome(step.state, step.action)
        return self._follow(self.pages.path.another_outcome(outcome, self.player, self.random))

    def _play_on(self) -> str:
        if self.pages.stage < self.pages.slide.last_stage:  # what is asked is about where this step ends
            self.pages.stage = self.pages.slide.last_stage
            self.display.show(self._page(""))
        return self._follow(self.pages.path.one_more_step(self.player, self.random))

    def _follow(self, path: Path) -> str:
        self.pages = Pages(path, Presenter(path.cursor.scenario, self.view._replace(as_printed=False)))
        self.pages.stage = self.pages.slide.last_stage
        return "c plays on, r returns to the scenario's path, s saves this one."

    def _return(self) -> str:
        was_played, self.pages = self.pages is not self.own, self.own
        return "Back on the scenario's path." if was_played else "This is the scenario's own path."

    def _save(self) -> str:
        if not (name := self._ask("Save as (a new file):")):
            raise Cancelled
        path = FilePath(os.path.expanduser(name if FilePath(name).suffix else f"{name}.yaml"))
        episodes = episodes_in(self.pages.path.so_far())
        write_new(path, as_yaml(with_episodes(self.pages.cursor.scenario, episodes)))
        return f"Saved. Replay it with: rltrace run {path}"


def _help() -> Slide:
    rows = [Equation([Span(keys, "strong")], "", [Span(meaning)]) for keys, meaning in _HELP.items()]
    return Slide("Keys", [Block(Equations(rows))])


def step_through(scenario: Scenario, view: View, colour: bool, wants_lines: bool) -> None:
    session = Session(scenario, view)
    has_terminal = os.isatty(0) and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if wants_lines or not has_terminal:
        session.play(LineDisplay(view.width, colour))
        return
    from rltrace.cli.stepping.screen import whole_screen

    with whole_screen(colour) as display, suppress(EOFError):
        session.play(display)
