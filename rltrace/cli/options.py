"""The arguments and flags that commands share."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rltrace.model.errors import InputError, quoted

if TYPE_CHECKING:
    from rltrace.model.scenario import Scenario
    from rltrace.slides.blocks import Slide


def scenario_names(incomplete: str) -> list[str]:
    """For the shell: the bundled scenarios, and the YAML files and folders that are near."""
    from rltrace.reading.files import YAML_ENDINGS, bundled_scenarios

    folder = incomplete[: incomplete.rfind("/") + 1]
    near = sorted(Path(folder).glob("[!.]*"))
    names = [
        folder + p.name + ("/" if p.is_dir() else "") for p in near if p.is_dir() or p.suffix in YAML_ENDINGS
    ]
    return [
        name for name in (*(path.stem for path in bundled_scenarios()), *names) if name.startswith(incomplete)
    ]


File = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="A scenario file, or the name of a bundled one.", autocompletion=scenario_names
    ),
]
Set = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a key; dots reach inside, as in sample.episodes=50. Repeatable.",
    ),
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        "--vary",
        metavar="KEY=A,B",
        help="Try several values of a key. Repeatable: every combination is tried.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="Write to this file. Its ending chooses the format, unless --format does."
    ),
]
Fractions = Annotated[bool, typer.Option("--fractions", help="Show values as fractions.")]


Steps = Annotated[
    str | None, typer.Option(metavar="A:B", help="Show only these steps, sweeps or iterations.")
]


def step_range(text: str | None) -> tuple[int, int | None] | None:
    if text is None:
        return None
    if match := re.fullmatch(r"([0-9]{0,12})(:([0-9]{0,12}))?", text.strip()):
        first = int(match[1] or 1)
        last = first if not match[2] else int(match[3]) if match[3] else None
        if text.strip() and first >= 1 and (last is None or first <= last):
            return first, last
    raise InputError(
        f"--steps takes A:B, not {quoted(text)}", None, "Steps count from 1: write 2:5, 2:, :5 or 3."
    )


def format_option(formats: Iterable[str]) -> object:
    return typer.Option("--format", metavar="NAME", help=f"One of {', '.join(formats)}.")


def settings_from(options: list[str] | None) -> dict[str, str]:
    from rltrace.reading.settings import assignments

    return assignments(options or [], "--set")


def guard_inputs(scenario: "Scenario", *outputs: Path | None) -> None:
    from rltrace.cli.streams import refuse_to_overwrite

    places = filter(None, (*scenario.places.values(), scenario.world.place))
    inputs = {Path(place.source.name) for place in places if place.source.is_file}
    for output in outputs:
        refuse_to_overwrite(output, inputs)


def show_slides(slides: Iterable["Slide"], name: str, title: str, output: Path | None) -> None:
    from rltrace.cli.streams import emit, has_colour, width_for
    from rltrace.output.formats import render_slides

    emit(render_slides(slides, name, title, width_for(name, output), has_colour(output)), output)
