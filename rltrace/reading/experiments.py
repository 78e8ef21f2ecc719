"""An experiment, from a scenario's key `experiment` and from what the caller gives in its place."""

from collections.abc import Mapping, Sequence

from rltrace.model import limits
from rltrace.model.errors import InputError
from rltrace.model.experiment import Experiment, Variant
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.parsing.fields import key_name
from rltrace.parsing.nodes import Entries, Node, from_python
from rltrace.parsing.rows import Row
from rltrace.parsing.values import keyword
from rltrace.reading.defaults import CURVES, read_defaults
from rltrace.reading.loader import Origin, load_variants, source_of
from rltrace.reading.quantities import QuantityReader
from rltrace.reading.settings import Settings

USUAL_RUNS = 100


def _watched(nodes: Sequence[Node], scenario: Scenario) -> list[Cell]:
    reader = QuantityReader(scenario)
    reader.known = {name: reader.known[name] for name in (*scenario.tables, "V")}
    rows = [Row(node) for node in nodes]
    cells = [reader.quantity(text, row.place) for row in rows for text in row.items]
    if ended := [cell for cell in cells if cell.state in (*scenario.world.terminal, scenario.world.end)]:
        raise InputError(f"{ended[0]} is always 0, as {ended[0].state} is terminal", rows[0].place)
    return list(dict.fromkeys(cells))


def read_experiment(
    origin: Origin,
    settings: Settings,
    vary: Mapping[str, Sequence[object]],
    runs: int | None = None,
    episodes: int | None = None,
    steps: int | None = None,
    watch: Sequence[str] = (),
    curves: Sequence[str] = (),
) -> Experiment:
    if episodes is not None and steps is not None:
        raise InputError("the length is given twice", None, "Give either --episodes or --steps.")
    source = source_of(origin)
    entries = source.document.entries if isinstance(source.document, Entries) else []
    defaults = read_defaults(
        next((node for key, node in entries if key_name(key.text) == "experiment"), None)
    )
    runs = defaults.runs or USUAL_RUNS if runs is None else runs
    if runs < 1:
        raise InputError("--runs must be 1 or more")
    limits.within(runs, limits.RUNS, "runs")

    given = {key_name(key) for key in settings}
    vary = vary or {key: values for key, values in defaults.vary.items() if key_name(key) not in given}
    length = {
        unit: amount for unit, amount in (("episodes", episodes), ("steps", steps)) if amount is not None
    }
    if not length and not any(key_name(key).partition(".")[0] == "sample" for key in (*settings, *vary)):
        length = defaults.length
    settings = {**settings, **{f"sample.{unit}": str(amount) for unit, amount in length.items()}}
    cells = [from_python(text, "--watch") for text in watch] or defaults.watch
    variants = [
        Variant(varied, scenario, _watched(cells, scenario))
        for varied, scenario in load_variants(source, settings, vary)
    ]
    asked = [keyword(from_python(name, "--curve"), "curve", CURVES) for name in curves]
    return Experiment(variants, runs, asked or defaults.curves)
