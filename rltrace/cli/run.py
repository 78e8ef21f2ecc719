"""rltrace run"""

from typing import Annotated, Literal

import typer

from rltrace.cli.options import (
    File,
    Fractions,
    Output,
    Set,
    Steps,
    format_option,
    guard_inputs,
    settings_from,
    step_range,
)
from rltrace.cli.streams import emit, has_colour, width_for
from rltrace.model.errors import InputError
from rltrace.model.numbers import Notation
from rltrace.output.formats import RUN_FORMATS, choose_format, render_run
from rltrace.reading.loader import load
from rltrace.slides.view import View


def command(
    file: File,
    step: Annotated[bool, typer.Option("--step", help="Page through the run, forward and back.")] = False,
    quiz: Annotated[bool, typer.Option("--quiz", help="Ask for each new value before showing it.")] = False,
    ask: Annotated[
        bool,
        typer.Option(
            "--ask", help="A quiz that also asks for cells, probabilities, returns and greedy actions."
        ),
    ] = False,
    detail: Annotated[
        Literal["full", "lines", "summary"] | None,
        typer.Option(
            help="Everything; one line an update; or only the result. By default a long run is shortened."
        ),
    ] = None,
    steps: Steps = None,
    fractions: Fractions = False,
    as_printed: Annotated[
        bool, typer.Option("--as-printed", help="Follow the source's errata, not the rule.")
    ] = False,
    settings: Set = None,
    format_name: Annotated[str | None, format_option(RUN_FORMATS)] = None,
    output: Output = None,
) -> None:
    """Replay a scenario, and show every update with its arithmetic.

    Example: rltrace run sarsa-lecture.yaml --set alpha=0.5
    """
    name = choose_format(format_name, output, RUN_FORMATS)
    is_quiz = quiz or ask
    if (step or is_quiz) and (output or name not in ("rich", "plain") or (step and is_quiz)):
        mend = "Use one of --step and --quiz, without -o; the format is rich or plain."
        raise InputError("--step and --quiz each talk to you in the terminal", None, mend)
    scenario = load(file, settings_from(settings))
    guard_inputs(scenario, output)
    shown_steps = step_range(steps)
    view = View(
        Notation(scenario.digits, fractions),
        detail,
        shown_steps,
        width_for(name, output),
        as_printed=as_printed,
    )
    colour = has_colour(output) and name == "rich"
    if step:
        from rltrace.cli.stepping.session import step_through

        step_through(scenario, view, colour, wants_lines=name == "plain")
    elif is_quiz:
        from rltrace.cli.quiz import Quiz

        Quiz(scenario, view, colour, asks_more=ask).play()
    else:
        emit(render_run(scenario, view, name, colour), output)
