"""rltrace import-gym"""

from typing import Annotated

import typer
import yaml

from rltrace.cli.options import Output
from rltrace.cli.streams import emit
from rltrace.model.errors import InputError, quoted
from rltrace.output.scenario_file import as_yaml
from rltrace.parsing.values import as_number
from rltrace.reading.environments import make_environment
from rltrace.reading.imported import world_from_gym
from rltrace.reading.settings import assignments


def _with_numbers(value: object) -> object:
    """YAML leaves 1/3, 1e-3 and None as text."""
    if isinstance(value, list):
        return list(map(_with_numbers, value))
    if isinstance(value, str) and (number := as_number(value)) is not None:
        return float(number)
    return None if value == "None" else value


def _value(text: str) -> object:
    """Gymnasium wants true and 0.5 as what they are, so here YAML does retype."""
    is_tuple = text.startswith("(") and text.endswith(")")
    try:
        return _with_numbers(yaml.safe_load(f"[{text[1:-1]}]" if is_tuple else text))
    except (yaml.YAMLError, ValueError, RecursionError):
        raise InputError(
            f"--option cannot read {quoted(text)}", None, "Write it like false, 1/3, (1, -1, 0) or [SF, FG]."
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
