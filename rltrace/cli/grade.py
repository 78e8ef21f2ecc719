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
from rltrace.model.coursework import folder_name
from rltrace.model.errors import InputError, Problem
from rltrace.output import markdown, marks_data
from rltrace.output.files import write_folder
from rltrace.output.formats import SLIDE_FORMATS, choose_format
from rltrace.reading.answer_sheets import Keys, UnreadSheet, sheet_files
from rltrace.reading.loader import load
from rltrace.reading.nodes import from_python
from rltrace.reading.values import keyword
from rltrace.slides.marks import class_slide, doubts, feedback_slide
from rltrace.teaching.expectations import written
from rltrace.teaching.marking import Marked, Marker
from rltrace.teaching.precision import holds
from rltrace.teaching.verdicts import CREDITED

FORMATS = (*SLIDE_FORMATS, "json", "csv", "gradescope")


def _marker(path: Path, settings: list[str] | None, credited: Collection[str], output: Path | None) -> Marker:
    scenario = load(path, settings_from(settings))
    guard_inputs(scenario, output)
    marker = Marker(scenario, credited)
    for claim in scenario.expect:
        if not holds(claim, right := marker.questions[claim[:2]]):
            tell(
                Problem(
                    f"expect has {claim.text}, but sheets are marked against {written(right)}", claim.place
                )
            )
    return marker


def _write_feedback(folder: Path, every: Sequence[Marked]) -> None:
    def name(marked: Marked) -> Path:
        file, owner, *_ = marked.sheet
        return Path(f"{folder_name(f'{owner.student} {Path(file).stem} {file}')}.md")

    write_folder(folder, ((name(marked), markdown.render([feedback_slide(marked)])) for marked in every))


def command(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A scenario, or a worksheet's folder.", autocompletion=scenario_names
        ),
    ],
    answers: Annotated[
        list[str], typer.Argument(metavar="ANSWERS...", help="Answer sheets, or folders of them.")
    ],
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
    name, keys, (files, others) = (
        choose_format(format_name, output, FORMATS),
        Keys(file),
        sheet_files(answers),
    )
    credited = [keyword(from_python(word, "--credit"), "verdict", CREDITED) for word in credit.split(",")]
    if name == "gradescope" and len(files) > 1:
        raise InputError("Gradescope's results are those of one sheet", None, "Give one answer sheet.")
    refuse_to_overwrite(output, [*files, *keys.paths.values()])
    marker_of = cache(lambda variant: _marker(keys.paths[variant], settings, credited, output))
    if not keys.is_worksheet:
        marker_of("")  # a fault in the scenario is not any sheet's
    every: list[Marked] = []
    unreadable: dict[str, InputError] = {}
    with progress_bar(len(files)) as update:
        for done, path in enumerate(files):
            update(done)
            try:
                sheet = UnreadSheet(path)
                marker = marker_of(variant := keys.variant_of(sheet))
                every.append(marker.mark(sheet.read(marker.scenario, variant)))
            except InputError as error:
                unreadable[str(path)] = error
    faults = [*unreadable.values(), *(problem for marked in every for problem in marked.sheet.problems)]
    for message in (
        *(f"{path}: passed over, as it is not YAML." for path in others),
        *doubts(every),
        *faults,
    ):
        tell(message)
    if feedback:
        _write_feedback(feedback, every)
    if name == "csv" and detail == "full":
        emit(marks_data.render_answers_csv(every), output)
    elif name in marks_data.RENDERERS:
        emit(marks_data.RENDERERS[name](every, unreadable), output)
    elif every:
        slides = [] if detail == "summary" else list(map(feedback_slide, every))
        slides += [class_slide(every, list(unreadable))] * (len(files) > 1 or not slides)
        show_slides(slides, name, "Marks", output)
    raise typer.Exit(2 if faults else 0)
