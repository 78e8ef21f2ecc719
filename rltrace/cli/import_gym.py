"""rltrace import-gym"""

from typing import Annotated

import typer
import yaml

from rltrace.cli.options import Output
from rltrace.cli.streams import emit
from rltrace.model.errors import InputError, quoted
from rltrace.output.scenario_file import as_yaml
from rltrace.reading.imported import make_environment, world_from_gym
from rltrace.reading.settings import assignments


def _value(text: str) -> object:
    """Gymnasium wants true and 0.5 as what they are, so here YAML does retype."""
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError):
        raise InputError(
            f"--option cannot read {quoted(text)}", None, "Write it like false, 0.5 or [SF, FG]."
        ) from None


def command(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="A registered environment, such as FrozenLake-v1.")
    ],
    options: Annotated[
        list[str] | None,
        typer.Option("--option", metavar="KEY=VALUE", help="Passed to the environment. Repeatable."),
    ] = None,
    output: Output = None,
) -> None:
    """Print a Gymnasium environment that has a transition table as a world file.

    Example: rltrace import-gym FrozenLake-v1 --option map_name=8x8 -o lake.yaml
    """
    given = {key: _value(text) for key, text in assignments(options or [], "--option").items()}
    emit([as_yaml(world_from_gym(make_environment(name, given)))], output)
