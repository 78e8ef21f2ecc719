"""Many runs of each setting, and their curves."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rltrace.model.experiment import Variant
from rltrace.model.scenario import Scenario
from rltrace.planning.linear import Floats
from rltrace.simulation.design import MOST_ENDLESS, Design
from rltrace.simulation.moments import Tally, late_episodes
from rltrace.simulation.workers import Reporter, Workers

_Z_95 = 1.959963984540054


class Curve(NamedTuple):
    """A mean over runs, along episodes or steps."""

    title: str
    unit: str  # episode, step or pull
    x: NDArray[Any]
    mean: Floats
    sd: Floats  # between runs
    margin: Floats  # mean ± margin is the 95% band
    true_value: float | None = None


@dataclass(frozen=True, repr=False)
class Simulation:
    """The runs of one setting."""

    scenario: Scenario
    settings: Mapping[str, object]
    runs: int
    steps: int  # over all runs
    cut_episodes: int
    curves: Mapping[str, Curve]
    late: Mapping[str, Curve]  # one point each: a run's own mean over its last episodes
    mean: Floats  # of the final Q as state × action, or of V; NaN where there is no value
    sd: Floats

    def __repr__(self) -> str:
        settings = "".join(f", {key}={value}" for key, value in self.settings.items() if key != "algorithm")
        size = f"{self.runs:,} runs, {self.steps:,} steps; curves {', '.join(self.curves)}"
        return f"<Simulation of {self.scenario.algorithm.name}{settings}: {size}>"

    @property
    def returns(self) -> Floats:
        """The mean undiscounted return of each episode."""
        return self.curves["return"].mean


def _curve(tally: Tally, name: str, title: str, unit: str, x: NDArray[Any], first: int = 0) -> Curve:
    moments, part = tally.moments[name], slice(first, first + len(x))
    count = moments.count[part]
    mean = np.where(count > 0, moments.mean[part], np.nan)
    sd = np.where(count > 0, np.sqrt(moments.squares[part] / np.maximum(count - 1, 1)), np.nan)
    return Curve(title, unit, x, mean, sd, _Z_95 * sd / np.sqrt(np.maximum(count, 1)))


def _table(design: Design, values: Floats) -> Floats:
    world = design.scenario.world
    if not design.scenario.algorithm.controls:
        return values
    table = np.full((len(world.states), len(world.actions)), np.nan)
    columns = {a: column for column, a in enumerate(world.actions)}
    for (s, a), value in zip(design.index.cells(), values, strict=False):
        table[world.index[s], columns[a]] = value
    return table


def _simulation(design: Design, settings: Mapping[str, object], tally: Tally) -> Simulation:
    is_bandit, truth = design.scenario.algorithm.is_bandit, design.truth
    episode = "pull" if is_bandit else "episode"
    titles = {"return": "Return", "length": "Episode length"}
    if is_bandit:
        titles = {"return": "Reward", "pulls": "Share of optimal pulls"}
    # Of runs whose length is in steps, only the episodes that all of them finish are shown.
    episodes = np.arange(1, 1 + (tally.moments["returns"].count == design.runs).sum())
    span = np.array([late_episodes(design) if design.unit == "episodes" else 0])
    curves, late = {}, {}
    for index, (name, title) in enumerate(titles.items()):
        curves[name] = _curve(tally, "lengths" if index else "returns", title, episode, episodes)
        late[name] = _curve(tally, "late", title, episode, span, index)

    unit, x = episode, design.checkpoints + design.forced
    if design.unit == "steps":
        unit, x = "drawn step", design.checkpoints
    if truth.is_known:
        curves["distance"] = _curve(tally, "distance", f"Distance from {truth.name} (RMS)", unit, x)
    if truth.has_optimum:
        curves["optimal"] = _curve(tally, "optimal", "Share of runs with an optimal greedy policy", unit, x)
    for cell in design.watched:
        curve = _curve(tally, str(cell), str(cell), unit, x)
        curves[str(cell)] = curve._replace(true_value=design.true_value(cell))
    final = _curve(tally, "final", "", "", np.arange(design.cell_count))
    mean, sd = _table(design, final.mean), _table(design, final.sd)
    return Simulation(design.scenario, settings, design.runs, tally.steps, tally.cuts, curves, late, mean, sd)


def simulate(variants: Sequence[Variant], runs: int, cores: int, reporter: Reporter) -> list[Simulation]:
    with np.errstate(all="ignore"):
        designs = [Design(variant.scenario, runs, variant.watched) for variant in variants]
        totals: dict[int, Tally] = {}
        with closing(Workers(designs, cores, reporter).tallies()) as tallies:
            for index, tally in tallies:
                if totals.setdefault(index, tally) is not tally:
                    totals[index].add(tally)
                if designs[index].limits_cuts and totals[index].cuts >= MOST_ENDLESS:
                    raise designs[index].endless()
        return [_simulation(designs[i], variant.settings, totals[i]) for i, variant in enumerate(variants)]
