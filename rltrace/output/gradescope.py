"""Gradescope's results.json. Students may hand in again, so at once it shows only whether they were read."""

from collections.abc import Iterator, Sequence

from rltrace.marking.class_marks import ClassMarks
from rltrace.marking.marker import Mark, Marked
from rltrace.model.errors import Problem
from rltrace.output import terminal
from rltrace.output.json_text import dumps
from rltrace.slides.marks import mark_blocks, question_name
from rltrace.slides.records import Record

_NOT_MARKED, _NO_REASON = "Your answers could not be marked.", "Please tell your lecturer."


def faults(marks: ClassMarks) -> list[Problem]:
    """A result is that of one sheet."""
    if len(marks.marked) > 1:
        return [Problem(f"{len(marks.marked)} answer sheets were handed in", None, "Hand in only one.")]
    if not marks.marked and not marks.unmarked:
        return [Problem("no answer sheet was handed in", None, "Hand in answers.yaml, filled in.")]
    return []


def _test(mark: Mark, marked: Marked) -> Record:
    return {
        "name": marked.scenario.symbols.in_sentence(question_name(mark)),
        "score": mark.points,
        "max_score": 1,
        "status": "passed" if mark.points else "failed",
        "output": terminal.as_text(terminal.block_lines(mark_blocks(mark, marked), 100)),
        "visibility": "after_published",
    }


def _shown_at_once(marks: ClassMarks, is_marked: bool) -> str:
    """A message about any file but the student's own could quote the key."""
    own = {*(each.sheet.file for each in marks.marked), *(each.file for each in marks.unmarked)}
    about_sheets = [p for p in marks.faults if any(map(p.is_in, own))]
    told = [str(problem) for problem in (*faults(marks), *about_sheets)]
    if not is_marked:
        return "\n\n".join([_NOT_MARKED, *(told or [_NO_REASON])])
    read = "Your sheet was read, apart from what is listed here." if told else "Your sheet was read."
    return "\n\n".join([f"{read} Marks and feedback appear once they are published.", *told])


def _results(output: str, sheets: Sequence[Marked]) -> Iterator[str]:
    results = {
        "score": sum(marked.score for marked in sheets),
        "output": output,
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "stdout_visibility": "hidden",
        "tests": [_test(mark, marked) for marked in sheets for mark in marked.marks],
    }
    yield dumps(results) + "\n"


def render(marks: ClassMarks) -> Iterator[str]:
    sheets = marks.marked if len(marks.marked) == 1 else []
    return _results(_shown_at_once(marks, is_marked=bool(sheets)), sheets)


def render_failure() -> Iterator[str]:
    """For a key that cannot be read."""
    return _results(f"{_NOT_MARKED} {_NO_REASON}", [])
