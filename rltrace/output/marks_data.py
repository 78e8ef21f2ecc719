"""Marks as JSON and as CSV."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from rltrace.marking.class_marks import ClassMarks
from rltrace.marking.marker import Mark, Marked, class_mistakes
from rltrace.mistakes.verdicts import ROUNDED, VERDICTS
from rltrace.model.coursework import Owner
from rltrace.model.errors import Problem
from rltrace.output.json_text import FORMAT, dumps
from rltrace.output.spreadsheet import csv_lines
from rltrace.slides.records import Record, json_value

_HEADING = ("file", "student", "variant")


def _answer(mark: Mark) -> Record:
    return {
        "at": str(mark.ask[0]),
        "quantity": str(mark.ask[1]),
        "given": json_value(mark.claim.value) if mark.claim else None,
        "right": json_value(mark.right),
        "verdict": mark.verdict.name,
        "mistakes": [rival.mistake for rival in mark.verdict.mistakes],
        **({"or": ROUNDED} if mark.verdict.is_unclear else {}),
    }


def _heading(file: str, owner: Owner) -> Record:
    return {"file": file, "student": owner.student or None, "variant": owner.variant or None}


def _score(marked: Marked) -> Record:
    return _heading(marked.sheet.file, marked.sheet.owner) | {
        "score": marked.score,
        "max_score": len(marked.marks),
    }


def render_json(marks: ClassMarks) -> Iterator[str]:
    sheets = [
        _score(marked)
        | {"answers": [*map(_answer, marked.marks)], "unasked": [*map(_answer, marked.unasked)]}
        | {"errors": [*map(str, marked.sheet.faults)]}
        for marked in marks.marked
    ]
    mistakes = dict(class_mistakes(marks.marked).most_common())
    errors = [_heading(file, owner) | {"error": str(error)} for file, owner, error in marks.unmarked]
    yield dumps({"format": FORMAT, "sheets": sheets, "mistakes": mistakes, "unreadable": errors}) + "\n"


def _in_brief(problems: Sequence[Problem]) -> str:
    return "; ".join(str(problem).partition("\n")[0] for problem in problems)


def _csv(header: Sequence[str], rows: Iterable[Record], marks: ClassMarks) -> Iterator[str]:
    """What cannot be marked has a row with no score, which is not a score of 0."""
    unmarked = (
        _heading(file, owner) | {"error": _in_brief(error.problems)} for file, owner, error in marks.unmarked
    )
    return csv_lines(header, ([row.get(column) for column in header] for row in chain(rows, unmarked)))


def render_csv(marks: ClassMarks) -> Iterator[str]:
    """One row a sheet."""
    rows = (
        _score(marked)
        | marked.verdicts
        | {"mistakes": " ".join(marked.mistakes), "error": _in_brief(marked.sheet.faults)}
        for marked in marks.marked
    )
    return _csv((*_HEADING, "score", "max_score", *VERDICTS, "mistakes", "error"), rows, marks)


def render_answers_csv(marks: ClassMarks) -> Iterator[str]:
    """One row an answer."""
    rows = (
        _heading(marked.sheet.file, marked.sheet.owner)
        | {
            name: " ".join(value) if isinstance(value, list) else value
            for name, value in _answer(mark).items()
        }
        | {"score": mark.points, "error": _in_brief(marked.sheet.faults)}
        for marked in marks.marked
        for mark in marked.marks
    )
    return _csv(
        (*_HEADING, "at", "quantity", "given", "right", "verdict", "score", "mistakes", "error"), rows, marks
    )
