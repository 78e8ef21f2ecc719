"""rltrace grade"""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import typer

from rltrace.cli.options import (
    Output,
    Set,
    format_option,
    guard_inputs,
    scenario_names,
    settings_from,
    show_slides,
)
from rltrace.cli.progress import progress_bar
from rltrace.cli.streams import emit, refuse_to_overwrite, tell
from rltrace.coursework.submissions import Submission, submissions_in
from rltrace.coursework.worksheets import Keys
from rltrace.marking.class_marks import ClassMarks, mark_class
from rltrace.marking.marker import Marker
from rltrace.mistakes.expectations import written
from rltrace.mistakes.precision import holds
from rltrace.mistakes.verdicts import CREDITED
from rltrace.model.coursework import folder_name
from rltrace.model.errors import InputError, Place, Problem, Source
from rltrace.output import gradescope, markdown, marks_data
from rltrace.output.files import write_folder
from rltrace.output.formats import SLIDE_FORMATS, choose_format
from rltrace.parsing.nodes import from_python
from rltrace.parsing.values import keyword
from rltrace.reading.loader import load
from rltrace.slides.marks import class_slide, doubts, feedback_slide, unmarked_slide

FORMATS = (*SLIDE_FORMATS, "json", "csv", "gradescope")
_BYTE_ORDER_MARK = "\ufeff"


def _marker(path: Path, settings: list[str] | None, credited: Collection[str], output: Path | None) -> Marker:
    scenario = load(path, settings_from(settings))
    guard_inputs(scenario, output)
    marker = Marker(scenario, credited)
    for claim in scenario.expect:
        if not holds(claim, right := marker.questions[claim.ask]):
            tell(
                Problem(
                    f"expect has {claim.text}, but sheets are marked against {written(right)}", claim.place
                )
            )
    return marker


def _handed_in(
    answers: Sequence[str], keys: Keys, output: Path | None, feedback: Path | None
) -> list[Submission]:
    def is_ours(path: Path) -> bool:
        """What an earlier marking wrote here is no submission either."""
        is_marks = (
            output and path.resolve() == output.resolve() and output.suffix not in (".yaml", ".yml", ".txt")
        )
        is_feedback = feedback and path.resolve().parent == feedback.resolve() and path.suffix == ".md"
        return keys.is_own_file(path) or bool(is_marks or is_feedback)

    submissions, extras = submissions_in(answers, is_ours)
    refuse_to_overwrite(output, [*(each.path for each in submissions), *extras, *keys.paths.values()])
    for path in extras:
        tell(f"{path}: passed over, as it came with an answer sheet.")
    return submissions


def _write_feedback(folder: Path, marks: ClassMarks) -> None:
    slides = [(each.sheet.file, each.sheet.owner, feedback_slide(each)) for each in marks.marked]
    slides += [(each.file, each.owner, unmarked_slide(each)) for each in marks.unmarked]
    write_folder(
        folder,
        (
            (Path(f"{folder_name(f'{owner.student} {Path(file).stem} {file}')}.md"), markdown.render([slide]))
            for file, owner, slide in slides
        ),
    )


def _show(marks: ClassMarks, name: str, detail: str | None, output: Path | None) -> None:
    if name == "gradescope":
        emit(gradescope.render(marks), output)
    elif name == "json":
        emit(marks_data.render_json(marks), output)
    elif name == "csv":
        lines = marks_data.render_answers_csv(marks) if detail == "full" else marks_data.render_csv(marks)
        # Excel reads a file as UTF-8 only after this mark.
        emit([_BYTE_ORDER_MARK, *lines] if output else lines, output)
    else:
        slides = [] if detail == "summary" else list(map(feedback_slide, marks.marked))
        if len(slides) != 1 or marks.unmarked:
            slides.append(class_slide(marks))
        show_slides(slides, name, "Marks", output)


def command(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A scenario, or a worksheet's folder.", autocompletion=scenario_names
        ),
    ],
    answers: Annotated[
        list[str] | None, typer.Argument(metavar="ANSWERS...", help="Answer sheets, or folders of them.")
    ] = None,
    credit: Annotated[
        str, typer.Option(metavar="VERDICTS", help="The verdicts that earn a mark.")
    ] = ",".join(CREDITED),
    detail: Annotated[
        Literal["full", "summary"] | None,
        typer.Option(help="summary shows only the class. full gives CSV a row for each answer."),
    ] = None,
    feedback: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write each sheet's feedback to a file of its own."),
    ] = None,
    settings: Set = None,
    format_name: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Mark answer sheets. An error is carried forward, and each wrong answer names its mistake.

    Example: rltrace grade homework handed-in/ -o marks.csv
    """
    name = choose_format(format_name, output, FORMATS)
    credited = [keyword(from_python(word, "--credit"), "verdict", CREDITED) for word in credit.split(",")]
    try:
        keys = Keys(file)
        marker_of = cache(lambda variant: _marker(keys.paths[variant], settings, credited, output))
        if not keys.is_worksheet:
            marker_of("")  # A fault in the scenario is not any sheet's.
    except InputError:
        if name == "gradescope":
            refuse_to_overwrite(output, map(Path, [file, *(answers or ())]))
            emit(gradescope.render_failure(), output)
        raise
    submissions = _handed_in(answers or [], keys, output, feedback)
    if not submissions and name != "gradescope":
        place = Place(Source(", ".join(answers))) if answers else None
        raise InputError(
            "there is no answer sheet here", place, "Name the sheets, or a folder of them, after FILE."
        )
    with progress_bar(len(submissions)) as progress:
        marks = mark_class(keys, submissions, marker_of, progress)
    faults = [*marks.faults, *(gradescope.faults(marks) if name == "gradescope" else ())]
    for message in (*doubts(marks, len(keys.paths)), *faults):
        tell(message)
    if feedback:
        _write_feedback(feedback, marks)
    _show(marks, name, detail, output)
    raise typer.Exit(2 if faults else 0)
