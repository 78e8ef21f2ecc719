"""The Python API."""

import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rltrace.engine.lookup import Lookup
from rltrace.model.errors import InputError
from rltrace.model.numbers import Notation
from rltrace.model.quantities import Claim, Value
from rltrace.model.scenario import Scenario
from rltrace.output.formats import RUN_FORMATS, choose_format, render_run
from rltrace.parsing.nodes import typed
from rltrace.reading import loader
from rltrace.reading.imported import world_from_arrays, world_from_gym
from rltrace.reading.loader import Origin
from rltrace.reading.quantities import QuantityReader, read_moment
from rltrace.slides.records import Records
from rltrace.slides.view import Medium, View

if TYPE_CHECKING:
    from rltrace.simulation.results import Simulation

__all__ = ["InputError", "Replay", "load", "replay", "simulate", "world_from_arrays", "world_from_gym"]


def _origin(scenario: Scenario | Origin) -> Origin:
    return scenario.document if isinstance(scenario, Scenario) else scenario


def _settings(settings: Mapping[str, object]) -> dict[str, object]:
    return {"lambda" if key == "lambda_" else key: value for key, value in settings.items()}


def load(scenario: Scenario | Origin, /, **settings: object) -> Scenario:
    """From a path, a bundled name or a dict. Keywords change keys, as --set does; None removes one."""
    if isinstance(scenario, Scenario) and not settings:
        return scenario
    return loader.load(_origin(scenario), _settings(settings))


class Replay:
    """A run. Printed, it gives its slides, and in a notebook it draws them."""

    def __init__(self, scenario: Scenario, view: View) -> None:
        self.scenario, self._view = scenario, view
        records = Records(scenario, view._replace(detail="summary", steps=None))
        list(records)
        ending = records.ending()
        self._lookup = Lookup(records.scenario, records.end)
        self.final: dict[str, Any] = ending["final"]
        self.errata: list[dict[str, Any]] = ending["errata"]

    @cached_property
    def updates(self) -> list[dict[str, Any]]:
        """Every write to a Q or V cell, as in the JSON output."""
        return list(Records(self.scenario, self._view._replace(detail=None)))

    def value(self, quantity: str, at: str = "end") -> Value:
        """Such as value("Q(b,right)", at="step 3"). A Fraction while the run is exact."""
        asked = QuantityReader(self.scenario).quantity(quantity, typed(quantity).place)
        scenario = self._lookup.scenario
        claim = Claim(read_moment(typed(at)), asked, None)
        if (printed := scenario.overwrites.get(claim.moment, {}).get(asked)) is not None:
            return printed
        return self._lookup.value(claim)

    def render(self, format: str = "plain") -> str:
        """In any format of `rltrace run`."""
        return "".join(render_run(self.scenario, self._view, choose_format(format, None, RUN_FORMATS)))

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        from rltrace.output.html import fragment
        from rltrace.slides.deck import slides_of

        return fragment(slides_of(self.scenario, self._view._replace(medium=Medium.PAGE)))


def replay(
    scenario: Scenario | Origin,
    /,
    *,
    detail: str | None = None,
    fractions: bool = False,
    as_printed: bool = False,
    **settings: object,
) -> Replay:
    """Runs a scenario, or whatever `load` takes."""
    if detail not in (None, "full", "lines", "summary"):
        raise InputError(f"unknown detail {detail!r}", None, "It is one of full, lines, summary.")
    loaded = load(scenario, **settings)
    return Replay(loaded, View(Notation(loaded.digits, fractions), detail, as_printed=as_printed))


def simulate(
    scenario: Scenario | Origin,
    /,
    runs: int | None = None,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    vary: Mapping[str, Sequence[object]] | None = None,
    watch: str | Sequence[str] = (),
    cores: int | None = None,
    **settings: object,
) -> "list[Simulation]":
    """A result for each combination of the varied settings, with its curves and tables as arrays."""
    from rltrace.parsing.rows import varied_values
    from rltrace.reading.experiments import read_experiment
    from rltrace.simulation import results, workers

    varied = {
        key: varied_values(values) if isinstance(values, str) else values
        for key, values in (vary or {}).items()
    }
    cells = [watch] if isinstance(watch, str) else watch
    variants, runs, _ = read_experiment(
        _origin(scenario), _settings(settings), varied, runs, episodes, steps, cells
    )
    reporter = workers.Reporter(compiling=lambda message: print(message, file=sys.stderr))
    return results.simulate(variants, runs, cores or workers.available_cores(), reporter)
