"""Marking everything that was handed in. Each submission comes out as marked or as unmarked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rltrace.marking.marker import Marked, Marker
from rltrace.model.coursework import AnswerSheet, Unmarked
from rltrace.model.errors import InputError, Place, Problem, Source
from rltrace.reading.answer_sheets import UnreadSheet
from rltrace.reading.ownership import Ownership, shared_sheets
from rltrace.reading.submissions import Submission
from rltrace.reading.worksheets import Keys


class ClassMarks(NamedTuple):
    marked: Sequence[Marked]
    unmarked: Sequence[Unmarked]

    @property
    def faults(self) -> list[Problem]:
        of_lines = [problem for each in self.marked for problem in each.sheet.faults]
        return [*(problem for each in self.unmarked for problem in each.error.problems), *of_lines]


def _marked(
    submission: Submission, sheet: UnreadSheet, ownership: Ownership, marker_of: Callable[[str], Marker]
) -> Marked:
    owner, conflicts = ownership.of_sheet(submission, sheet)
    marker, whole = marker_of(owner.variant), Place(Source(sheet.name))
    claims, problems = sheet.read(marker.scenario, marker.questions)
    if not claims and not submission.is_named_as_a_sheet:
        raise InputError("there is no answer in this file", whole, "Hand in answers.yaml, filled in.")
    if submission.is_named_as_a_handout:
        conflicts.append(
            Problem("this is named as a handout, not as an answer sheet", whole, "Check whose work it is.")
        )
    return marker.mark(AnswerSheet(sheet.name, owner, claims, problems, conflicts))


def mark_class(
    keys: Keys,
    submissions: Sequence[Submission],
    marker_of: Callable[[str], Marker],
    progress: Callable[[float], None],
) -> ClassMarks:
    ownership, marked, unmarked, signed = Ownership(keys), [], [], []
    for done, submission in enumerate(submissions):
        progress(done)
        owner = ownership.of_unmarked(submission)
        try:
            sheet = UnreadSheet.at(submission.path)
            owner = owner._replace(student=owner.student or sheet.says("student"))
            marked.append(_marked(submission, sheet, ownership, marker_of))
            signed.append((submission, marked[-1].sheet, sheet.says("student")))
        except InputError as error:
            unmarked.append(Unmarked(str(submission.path), owner, error))
    shared = shared_sheets(keys, signed)
    for index, each in enumerate(marked):
        if conflict := shared.get(each.sheet.file):
            marked[index] = each._replace(
                sheet=each.sheet._replace(conflicts=[*each.sheet.conflicts, conflict])
            )
    return ClassMarks(marked, unmarked)
