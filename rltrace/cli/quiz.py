"""rltrace run --quiz"""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from rltrace.cli.streams import read_line
from rltrace.engine.positions import is_within, past_the_end, position
from rltrace.engine.run import Run
from rltrace.engine.snapshot import Snapshot
from rltrace.exercises.questions import Question, questions_about
from rltrace.mistakes.catalogue import CATALOGUE, Rival
from rltrace.mistakes.precision import is_right
from rltrace.mistakes.rounding import slack_of
from rltrace.mistakes.verdicts import RIGHT, WRONG, Verdict, judge
from rltrace.model.errors import InputError, printable, quoted
from rltrace.model.quantities import END, START, Claim, Quantity
from rltrace.model.scenario import Scenario
from rltrace.output.terminal import as_text, block_lines, title_lines
from rltrace.parsing.nodes import typed
from rltrace.parsing.rows import Row
from rltrace.parsing.values import final_answer, lone_number, tidy
from rltrace.reading.quantities import QuantityReader
from rltrace.slides.blocks import Block, Role, Slide, Tables, said
from rltrace.slides.errata import stated
from rltrace.slides.feedback import diagnosis, hints, prompt
from rltrace.slides.presenter import Presenter
from rltrace.slides.spelling import spelled
from rltrace.slides.view import View

_UPDATES_A_SLIDE = 200


class _Quit(Exception):
    pass


def _praise(verdict: Verdict) -> str:
    if verdict.name == RIGHT:
        return "Right."
    return "Right, to two digits." if verdict.is_coarse else "Right, but rounded."


class Quiz:
    def __init__(self, scenario: Scenario, view: View, colour: bool, asks_more: bool) -> None:
        detail = view.detail if view.detail == "full" else None
        self.view = view._replace(is_staged=True, is_quiz=True, most_updates=_UPDATES_A_SLIDE, detail=detail)
        self.presenter = Presenter(scenario, self.view)
        self.scenario, self.colour, self.asks_more = self.presenter.scenario, colour, asks_more
        # On a pipe the answers are written beforehand, one for each question.
        self.allows_retries = os.isatty(0)
        self.asked = self.score = 0
        self.mistakes = Counter[str]()

    def play(self) -> None:
        try:
            with suppress(_Quit):
                self._go_through()
        except KeyboardInterrupt:
            self._sum_up()
            raise
        self._sum_up()

    def _go_through(self) -> None:
        run, last, steps = Run(self.scenario), 0, self.view.steps
        for frame in run:
            last = last if frame.moment == END else position(frame, self.scenario)
            if steps and steps[1] is not None and last > steps[1]:
                return
            if frame.moment == END and steps and steps[0] > last:
                raise past_the_end(steps[0], last)
            snapshot = run.snapshot(frame)
            if (frame.moment == START or is_within(steps, last)) and (
                slide := self.presenter.slide(snapshot)
            ):
                self._present(slide, snapshot)
            if frame.moment == START:
                self._print(
                    said("Answer like 0.105, 21/200 or 0,105. ? gives a hint, and q quits.", style="muted")
                )

    def _print(self, blocks: Sequence[Block], has_gap: bool = True) -> None:
        if blocks:
            sys.stdout.write(
                ("\n" if has_gap else "")
                + as_text(block_lines(spelled(blocks, self.scenario), self.view.width), self.colour)
            )

    def _present(self, slide: Slide, snapshot: Snapshot) -> None:
        sys.stdout.write(
            ("\n" if slide.moment != START else "")
            + as_text(title_lines(slide.title, self.view.width, slide.settings), self.colour)
        )
        first_update = min((block.stage for block in slide.blocks if block.is_working), default=0)
        before = [
            block._replace(content=block.at(min(first_update, block.stage) - 1) or block.earlier[0][1])
            for block in slide.blocks
            if isinstance(block.content, Tables) and block.earlier
        ]
        held: list[Block] = []
        has_begun = False
        for block in slide.blocks:
            if questions := list(questions_about(block.reveals, snapshot, self.asks_more)):
                self._print([*(b for b in held if b.role is not Role.FORMULA), *before], has_begun)
                held, before, has_begun = [b for b in held if b.role is Role.FORMULA], [], True
                for question in questions:
                    self._ask(question, snapshot)
            held.append(block)
        self._print(held, has_begun)

    def _ask(self, question: Question, snapshot: Snapshot) -> None:
        typesetter = self.presenter.typesetter
        waiting, is_first_try = hints(question, typesetter), True
        print()
        while True:
            claim = self._read(question, snapshot)
            verdict = None if claim is None else self._judge(question, claim)
            if claim and verdict and verdict.is_unclear:
                self._print(
                    said(f"{claim.text} could be the value rounded, or a slip. Give more digits."), False
                )
                claim = self._read(question, snapshot)
                verdict = None if claim is None else self._judge(question, claim)
            if verdict and verdict.earns_mark:
                self.asked, self.score = self.asked + is_first_try, self.score + is_first_try
                self._print(said(_praise(verdict), style="good"), False)
                return
            if claim and verdict:
                self.asked, is_first_try = self.asked + is_first_try, False
                self.mistakes.update(rival.mistake for rival in verdict.mistakes[:1])
                told = (
                    diagnosis(claim, verdict, typesetter)
                    if verdict.mistakes or question.kind not in ("cell", "greedy")
                    else []
                )
                self._print(
                    [*said("Not right.", style="slip"), *(block._replace(joins=True) for block in told)],
                    False,
                )
            if not waiting or (verdict and not self.allows_retries):
                self.asked += is_first_try
                self._print(said(f"The answer: {self._answer(question)}."), False)
                return
            self._print(waiting.pop(0), False)

    def _answer(self, question: Question) -> str:
        if question.kind == "cell":
            return str(question.quantity)
        name = Quantity("g") if question.kind == "return" else question.quantity
        return stated(name, question.right, self.view.notation)

    def _read(self, question: Question, snapshot: Snapshot) -> Claim | None:
        """None asks for a hint. What cannot be an answer is asked again."""
        while True:
            line = read_line(printable(f" {self.scenario.symbols.in_sentence(prompt(question))} "))
            text = tidy(line or "")
            is_name = text in self.scenario.world.actions and question.kind == "greedy"
            if line is None or (text.casefold() in ("q", "quit") and not is_name):
                raise _Quit
            if text.casefold() in ("?", "h", "hint") and not is_name:
                return None
            try:
                return self._claim(question, Claim(snapshot.moment, question.quantity, None, text))
            except InputError as error:
                cause, _, mend = error.problems[0]
                self._print(said(f"Not counted: {cause}. {mend}"), False)

    def _claim(self, question: Question, claim: Claim) -> Claim:
        text, state = claim.text, question.quantity.state
        if question.kind == "cell":
            text = (
                text
                if text[:1].isalpha() and "(" in text
                else f"{self.scenario.symbols.of_table(question.quantity.name)}({text})"
            )
            return claim._replace(quantity=QuantityReader(self.scenario).quantity(text, typed(text).place))
        if question.kind == "greedy":
            row, legal = Row(typed(text or "nothing")), self.scenario.world.legal[state]
            return claim._replace(value=tuple(row.known(i, "action", legal, state) for i in range(len(row))))
        if (value := lone_number(final_answer(text))) is None:
            raise InputError(f"{quoted(text)} is not a number", None, "Write it like 0.105 or 21/200.")
        return claim._replace(value=value)

    def _judge(self, question: Question, claim: Claim) -> Verdict:
        if question.kind != "cell":
            slack = slack_of(question.term, {}) if question.term else 0.0
            rivals = [] if is_right(claim.value, question.right, self.scenario.digits) else question.rivals()
            return judge(claim, question.right, rivals, self.scenario.digits, slack)
        if claim.quantity == question.quantity:
            return Verdict(RIGHT)
        used = question.term.find("next_value") if question.term else None
        is_next = (
            used
            and used.cell
            and used.cell.state == claim.quantity.state
            and used.cell.action in ("·", claim.quantity.action)
        )
        return Verdict(WRONG, (Rival("wrong-cell", None),) if is_next else ())

    def _sum_up(self) -> None:
        sys.stdout.write(
            "\n" + as_text(title_lines(f"Score: {self.score} of {self.asked}", self.view.width), self.colour)
        )
        repeated = [
            f"{count} times you answered {CATALOGUE[mistake]}. [{mistake}]"
            for mistake, count in self.mistakes.most_common()
            if count > 1
        ]
        self._print(said(*repeated), False)
