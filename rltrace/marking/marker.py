"""Marking answer sheets against a scenario."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from rltrace.engine.lookup import by_moment, snapshots_at, values_at
from rltrace.engine.snapshot import NoMeaning
from rltrace.exercises.questions import every_update
from rltrace.marking.sheet_verdicts import SheetVerdicts
from rltrace.mistakes.catalogue import Rival
from rltrace.mistakes.diagnosis import rivals_at
from rltrace.mistakes.verdicts import BLANK, VERDICTS, Verdict
from rltrace.model import limits
from rltrace.model.coursework import AnswerSheet
from rltrace.model.quantities import Ask, Claim, Value
from rltrace.model.scenario import Scenario


class Mark(NamedTuple):
    ask: Ask
    claim: Claim | None
    right: Value
    verdict: Verdict
    points: int = 0


class Marked(NamedTuple):
    sheet: AnswerSheet
    scenario: Scenario
    marks: Sequence[Mark]  # one for each question
    unasked: Sequence[Mark]  # other answers, which are judged and earn nothing
    meaningless: Sequence[Claim]  # about something that the run does not have

    @property
    def score(self) -> int:
        return sum(mark.points for mark in self.marks)

    @property
    def verdicts(self) -> dict[str, int]:
        """How many questions got each."""
        return {name: sum(mark.verdict.name == name for mark in self.marks) for name in VERDICTS}

    @property
    def mistakes(self) -> Counter[str]:
        """The likeliest one of each wrong answer."""
        return Counter(rival.mistake for mark in self.marks for rival in mark.verdict.mistakes[:1])


def class_mistakes(every: Iterable[Marked]) -> Counter[str]:
    return sum((marked.mistakes for marked in every), Counter[str]())


class Marker:
    def __init__(self, scenario: Scenario, credited: Collection[str]) -> None:
        self.scenario, self.credited = scenario, credited
        if scenario.expect:
            values = values_at(scenario, scenario.expect)
            self.questions = {claim.ask: values[claim.ask] for claim in scenario.expect}
        else:
            self.questions = every_update(scenario, limits.MARKED_QUESTIONS)
        self._rivals: dict[Ask, list[Rival]] = {}  # shared by all sheets

    def _other_values(self, asks: Iterable[Ask]) -> dict[Ask, Value]:
        grouped, values = by_moment(asks), {}
        for snapshot in snapshots_at(self.scenario, grouped):
            for quantity in grouped[snapshot.moment]:
                with suppress(NoMeaning):
                    values[snapshot.moment, quantity] = snapshot.value(quantity)
        return values

    def mark(self, sheet: AnswerSheet) -> Marked:
        claims = {claim.ask: claim for claim in sheet.claims}
        right = self.questions | self._other_values(ask for ask in claims if ask not in self.questions)
        judged = {ask: claims[ask] for ask in right if ask in claims}
        verdicts = SheetVerdicts(self.scenario, self.questions, judged, right, self._rivals_of).verdicts
        marks = [Mark(ask, claims.get(ask), right[ask], verdicts.get(ask, Verdict(BLANK))) for ask in right]
        asked = [mark._replace(points=int(mark.verdict.name in self.credited)) for mark in marks]
        count, meaningless = len(self.questions), [claim for ask, claim in claims.items() if ask not in right]
        return Marked(sheet, self.scenario, asked[:count], marks[count:], meaningless)

    def _rivals_of(self, asks: Sequence[Ask]) -> dict[Ask, list[Rival]]:
        self._rivals |= rivals_at(self.scenario, [ask for ask in asks if ask not in self._rivals])
        return {ask: self._rivals[ask] for ask in asks}
