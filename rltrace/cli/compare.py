"""rltrace compare"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import typer

from rltrace.analysis.comparison import Comparison
from rltrace.cli.options import (
    File,
    Fractions,
    Output,
    Set,
    Steps,
    Vary,
    format_option,
    guard_inputs,
    settings_from,
    show_slides,
    step_range,
)
from rltrace.cli.streams import emit, width_for
from rltrace.model.errors import InputError
from rltrace.model.numbers import Notation
from rltrace.model.scenario import Scenario
from rltrace.output.formats import SLIDE_FORMATS, choose_format, medium_of
from rltrace.output.json_text import FORMAT, dumps, settings_data
from rltrace.reading.loader import load_variants, source_of
from rltrace.reading.settings import label_of, varied_settings
from rltrace.slides.comparison import Parting, SideBySide, policy_cause
from rltrace.slides.records import final_tables, number, row_data
from rltrace.slides.view import View

FORMATS = (*SLIDE_FORMATS, "json")


def _parting_data(parting: Parting, scenarios: Sequence[Scenario]) -> dict[str, Any]:
    moment, line = parting
    operands = {role: [number(term.value) for term in terms] for role, terms in line.differing_operands()}
    return {
        "at": str(moment),
        "quantity": str(line.quantity),
        "values": [row and row_data(row) for row in line.values],
        **(
            {"cause": policy_cause(line, scenarios)} if line.quantity.name == "pi" else {"operands": operands}
        ),
    }


def command(
    file: File,
    vary: Vary = None,
    detail: Annotated[
        Literal["full", "summary"] | None,
        typer.Option(help="Every step, or none. By default a long run is shortened."),
    ] = None,
    steps: Steps = None,
    fractions: Fractions = False,
    settings: Set = None,
    format_name: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Run several settings on the same experience, and show where they part.

    Example: rltrace compare sarsa-lecture --vary ties=first,random
    """
    name = choose_format(format_name, output, FORMATS)
    varied, scenarios = zip(
        *load_variants(source_of(file), settings_from(settings), varied_settings(vary or [])), strict=True
    )
    if len(scenarios) < 2:
        raise InputError("compare needs two or more settings", None, "For example: --vary alpha=0.1,0.5")
    guard_inputs(scenarios[0], output)
    detail = "summary" if name == "json" else detail
    view = View(
        Notation(scenarios[0].digits, fractions),
        detail,
        step_range(steps),
        width_for(name, output),
        medium=medium_of(name),
    )
    shown = SideBySide(Comparison(scenarios), list(map(label_of, varied)), view)
    if name != "json":
        show_slides(shown.slides(), name, scenarios[0].heading, output)
        return
    variants = [
        {"settings": settings_data(own), "algorithm": end.scenario.algorithm.name, "final": final_tables(end)}
        for own, end in zip(varied, shown.comparison.ends, strict=True)
    ]
    parting = shown.parting and _parting_data(shown.parting, scenarios)
    emit([dumps({"format": FORMAT, "variants": variants, "parting": parting}), "\n"], output)
