"""Marking everything that was handed in. Each submission comes out as marked or as unmarked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rltrace.coursework.answer_sheets import UnreadSheet
from rltrace.coursework.ownership import Ownership, Signed
from rltrace.coursework.submissions import Submission
from rltrace.coursework.worksheets import Keys
from rltrace.marking.marker import Marked, Marker
from rltrace.model.coursework import AnswerSheet, Unmarked
from rltrace.model.errors import InputError, Place, Problem, Source, listed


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
    if not claims and submission.extras:
        cause = f"this sheet is blank, and the answers may be in {listed(map(str, submission.extras), 3)}"
        conflicts.append(Problem(cause, whole))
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
    ownership, marked, unmarked, signed = Ownership(keys), list[Marked](), [], []
    for done, submission in enumerate(submissions):
        progress(done)
        typed_name = ""
        try:
            sheet = UnreadSheet.at(submission.path)
            typed_name = sheet.says("student")
            marked.append(_marked(submission, sheet, ownership, marker_of))
            signed.append(Signed(submission, marked[-1].sheet.owner.variant, typed_name))
        except InputError as error:
            unmarked.append(
                Unmarked(str(submission.path), ownership.of_unmarked(submission, typed_name), error)
            )
    for index, conflict in ownership.conflicts_among(signed):
        read = marked[index].sheet
        marked[index] = marked[index]._replace(sheet=read._replace(conflicts=[*read.conflicts, conflict]))
    return ClassMarks(marked, unmarked)
