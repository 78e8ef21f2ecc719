"""Marks as JSON, as CSV and as Gradescope's results.json."""

from collections.abc import Iterator, Mapping, Sequence

from rltrace.model.errors import InputError, Problem
from rltrace.output import terminal
from rltrace.output.records import FORMAT, Record, dumps, json_value
from rltrace.output.spreadsheet import csv_lines
from rltrace.slides.marks import mark_blocks, question_name
from rltrace.teaching.marking import Mark, Marked, class_mistakes
from rltrace.teaching.verdicts import ROUNDED, VERDICTS

Unreadable = Mapping[str, InputError]  # by file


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


def _heading(marked: Marked) -> Record:
    file, owner, *_ = marked.sheet
    return {"file": file, "student": owner.student or None, "variant": owner.variant or None}


def _score(marked: Marked) -> Record:
    return _heading(marked) | {"score": marked.score, "max_score": len(marked.marks)}


def render_json(every: Sequence[Marked], unreadable: Unreadable) -> Iterator[str]:
    sheets = [
        _score(marked)
        | {"answers": [*map(_answer, marked.marks)], "unasked": [*map(_answer, marked.unasked)]}
        | {"errors": [*map(str, marked.sheet.problems)]}
        for marked in every
    ]
    mistakes = dict(class_mistakes(every).most_common())
    errors = [{"file": file, "error": str(error)} for file, error in unreadable.items()]
    yield dumps({"format": FORMAT, "sheets": sheets, "mistakes": mistakes, "unreadable": errors}) + "\n"


def _in_brief(problems: Sequence[Problem]) -> str:
    return "; ".join(str(problem).partition("\n")[0] for problem in problems)


def render_csv(every: Sequence[Marked], unreadable: Unreadable) -> Iterator[str]:
    """One row a sheet. One that cannot be read has no score, which is not a score of 0."""
    header = ("file", "student", "variant", "score", "max_score", *VERDICTS, "mistakes", "error")
    rows = [
        _score(marked)
        | marked.verdicts
        | {"mistakes": " ".join(marked.mistakes), "error": _in_brief(marked.sheet.problems)}
        for marked in every
    ]
    rows += [{"file": file, "error": _in_brief(error.problems)} for file, error in unreadable.items()]
    return csv_lines(header, ([row.get(column) for column in header] for row in rows))


def render_answers_csv(every: Sequence[Marked]) -> Iterator[str]:
    header = (
        "file",
        "student",
        "variant",
        "at",
        "quantity",
        "given",
        "right",
        "verdict",
        "score",
        "mistakes",
    )
    rows = (
        _heading(marked) | _answer(mark) | {"score": mark.points} for marked in every for mark in marked.marks
    )
    return csv_lines(
        header,
        ([" ".join(v) if isinstance(v := row[column], list) else v for column in header] for row in rows),
    )


def render_gradescope(every: Sequence[Marked], unreadable: Unreadable) -> Iterator[str]:
    """Of one sheet."""
    tests = [
        {
            "name": question_name(mark),
            "score": mark.points,
            "max_score": 1,
            "status": "passed" if mark.points else "failed",
            "output": terminal.as_text(terminal.block_lines(mark_blocks(mark, marked), 100)),
        }
        for marked in every
        for mark in marked.marks
    ]
    as_text = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    output = "\n".join(
        map(str, (*unreadable.values(), *(p for marked in every for p in marked.sheet.problems)))
    )
    yield (
        dumps({"score": sum(marked.score for marked in every), "output": output, **as_text, "tests": tests})
        + "\n"
    )


RENDERERS = {"json": render_json, "csv": render_csv, "gradescope": render_gradescope}
