"""The results of an experiment as JSON and CSV."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from rltrace.output.json_text import FORMAT, dumps, settings_data
from rltrace.output.spreadsheet import csv_lines
from rltrace.planning.linear import Floats
from rltrace.simulation.results import Curve, Simulation
from rltrace.slides.records import Record, by_state


def _numbers(values: Floats) -> list[Any]:
    return [value + 0.0 if math.isfinite(value) else None for value in values.tolist()]


def _table(result: Simulation, values: Floats) -> Record:
    world, name = result.scenario.world, result.scenario.algorithm.main_table
    if name == "V":
        return {name: dict(zip(world.states, _numbers(values), strict=True))}

    def row(s: str) -> Record:
        cells = dict(zip(world.actions, _numbers(values[world.index[s]]), strict=True))
        return {action: cells[action] for action in world.legal[s]}

    return {name: by_state(world, row)}


def _curve(curve: Curve) -> Record:
    numbers = {"mean": curve.mean, "sd": curve.sd, "margin": curve.margin}
    return {
        "unit": curve.unit,
        "x": curve.x.tolist(),
        **{k: _numbers(v) for k, v in numbers.items()},
        "true": curve.true_value,
    }


def render_json(results: Sequence[Simulation]) -> Iterator[str]:
    variants = [
        {
            "settings": settings_data(result.settings),
            "runs": result.runs,
            "steps": result.steps,
            "cut_episodes": result.cut_episodes,
            "returns": _numbers(result.returns),
            "mean": _table(result, result.mean),
            "sd": _table(result, result.sd),
            "curves": {name: _curve(curve) for name, curve in result.curves.items()},
        }
        for result in results
    ]
    yield dumps({"format": FORMAT, "variants": variants}) + "\n"


def render_csv(results: Sequence[Simulation]) -> Iterator[str]:
    varied = dict.fromkeys(key for result in results for key in result.settings)

    def rows() -> Iterator[list[object]]:
        for result in results:
            settings = (dict.fromkeys(varied, "") | settings_data(result.settings)).values()
            for name, curve in result.curves.items():
                columns = (curve.mean, curve.mean - curve.margin, curve.mean + curve.margin, curve.sd)
                for point in zip(curve.x.tolist(), *map(_numbers, columns), strict=True):
                    yield [*settings, name, curve.unit, *point, curve.true_value]

    return csv_lines([*varied, "curve", "unit", "x", "mean", "low", "high", "sd", "true"], rows())
