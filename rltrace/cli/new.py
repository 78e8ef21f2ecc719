"""rltrace new"""

from pathlib import Path
from typing import Annotated

import typer

from rltrace.cli.options import scenario_names
from rltrace.model.errors import printable
from rltrace.output.files import write_new
from rltrace.output.scenario_file import as_yaml
from rltrace.parsing.text import read_text
from rltrace.reading.files import BUNDLED, find_scenario
from rltrace.reading.loader import load

_TEMPLATE = Path(__file__).with_name("template.yaml")
_ADVICE = "# After a change, expect and errata need new numbers: 'rltrace check' shows what they are.\n"


def command(
    path: Annotated[Path, typer.Argument(help="The file to make. It is never overwritten.")],
    origin: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="NAME", help="Start from this scenario.", autocompletion=scenario_names
        ),
    ] = None,
) -> None:
    """Start a scenario from a commented file, or from a copy of another.

    Example: rltrace new my.yaml --from sarsa-lecture
    """
    if origin is None:
        text = read_text(_TEMPLATE)
    else:
        source = find_scenario(origin)
        document = load(source).document
        # A copy of somebody's own file takes its world along, as the world file may be left behind.
        text = _ADVICE + (read_text(source) if source.parent == BUNDLED else as_yaml(document))
    write_new(path, text)
    print(printable(f"Wrote {path}. Replay it with: rltrace run {path}"))
