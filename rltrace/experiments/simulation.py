"""Many runs of each setting, and their curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rltrace.arrays.sparse import Floats, Indices
from rltrace.experiments.batch import Moments, columns_of, late_episodes
from rltrace.experiments.design import Design
from rltrace.experiments.measures import DISTANCE, OPTIMAL
from rltrace.experiments.workers import Progress, tallies, tasks_of
from rltrace.model.experiment import Variant
from rltrace.model.scenario import Scenario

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


@dataclass(frozen=True)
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

    @property
    def returns(self) -> Floats:
        """The mean undiscounted return of each episode."""
        return self.curves["return"].mean


def _simulation(
    design: Design, settings: Mapping[str, object], moments: Moments, steps: int, cuts: int
) -> Simulation:
    columns, measures, world = columns_of(design), design.measures, design.scenario.world
    mean = np.where(moments.count > 0, moments.mean, np.nan)
    sd = np.where(moments.count > 0, np.sqrt(moments.squares / np.maximum(moments.count - 1, 1)), np.nan)
    margin = _Z_95 * sd / np.sqrt(np.maximum(moments.count, 1))
    episode = "pull" if design.is_bandit else "episode"

    def curve(title: str, unit: str, x: Indices, part: slice, true_value: float | None = None) -> Curve:
        return Curve(
            title, unit, x, mean[part][: len(x)], sd[part][: len(x)], margin[part][: len(x)], true_value
        )

    # Of runs whose length is in steps, only the episodes that all of them finish.
    episodes = np.arange(1, 1 + (moments.count[columns["returns"]] == design.runs).sum())
    titles = (
        {"return": "Reward", "pulls": "Share of optimal pulls"}
        if design.is_bandit
        else {"return": "Return", "length": "Episode length"}
    )
    curves, late = {}, {}
    for index, (name, title) in enumerate(titles.items()):
        curves[name] = curve(title, episode, episodes, columns["lengths" if index else "returns"])
        first = columns["late"].start + index
        span = late_episodes(design) if design.unit == "episodes" else 0
        late[name] = curve(title, episode, np.array([span]), slice(first, first + 1))

    titles = {
        DISTANCE: f"Distance from {measures.truth_name} (RMS)",
        OPTIMAL: "Share of runs with an optimal greedy policy",
    }
    unit, x = (
        (episode, design.checkpoints + design.forced)
        if design.unit == "episodes"
        else ("drawn step", design.checkpoints)
    )
    true_values = {str(cell): measures.true_value(cell) for cell in design.watched}
    for index, name in enumerate(measures.names):
        part = slice(columns["measured"].start + index, columns["measured"].stop, len(measures.names))
        curves[name] = curve(titles.get(name, name), unit, x, part, true_values.get(name))

    def table(values: Floats) -> Floats:
        if design.scenario.algorithm.family != "control":
            return values[columns["final"]]
        cells, column = (
            np.full((len(world.states), len(world.actions)), np.nan),
            {a: i for i, a in enumerate(world.actions)},
        )
        rows, actions = zip(*((world.index[s], column[a]) for s, a in design.layout.names), strict=True)
        cells[rows, actions] = values[columns["final"]]
        return cells

    return Simulation(
        design.scenario, settings, design.runs, steps, cuts, curves, late, table(mean), table(sd)
    )


def simulate(
    variants: Sequence[Variant], runs: int, cores: int, progress: Progress = lambda _: None
) -> list[Simulation]:
    with np.errstate(all="ignore"):
        designs = [Design(variant.scenario, runs, variant.watched) for variant in variants]
        tasks = tasks_of(designs, cores)
        totals: dict[int, Moments] = {}
        steps, cuts = [0] * len(designs), [0] * len(designs)
        for tally, (index, _) in zip(tallies(designs, tasks, cores, progress), tasks, strict=True):
            for group in tally.groups:
                if totals.setdefault(index, group) is not group:
                    totals[index].add(group)
            steps[index] += tally.steps
            cuts[index] += tally.cuts
            designs[index].check_endless(cuts[index])
        return [
            _simulation(design, variant.settings, totals[index], steps[index], cuts[index])
            for index, (design, variant) in enumerate(zip(designs, variants, strict=True))
        ]
