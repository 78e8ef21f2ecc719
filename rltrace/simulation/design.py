"""One setting of an experiment: how long its runs are, when they are measured, and what is kept of each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random
from typing import Any

import numpy as np

from rltrace.engine.chance import Distributions, Streams, needs_model, needs_policy
from rltrace.engine.experience import episodes_in, with_draws_of
from rltrace.engine.run import ONLY_THE_END, Run
from rltrace.model import limits
from rltrace.model.episode import Sample
from rltrace.model.errors import InputError
from rltrace.model.memory import CHOICES, Memory
from rltrace.model.method import Learns
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.planning.linear import Floats
from rltrace.simulation.numbering import Numbering, floats, indices
from rltrace.simulation.truth import Truth

MOST_ENDLESS = 10
_EPISODES_OF_STEPS = 5000  # whose returns are kept, where the length is given in steps
_GROUPS = 48
_NUMBERS_A_GROUP = 500_000
_LARGEST_VALUE = 1e100  # Its square must still be a float.


def _one_after_another(widths: Mapping[str, int]) -> dict[str, slice]:
    return {
        name: slice(*ends)
        for name, ends in zip(widths, pairwise(accumulate(widths.values(), initial=0)), strict=True)
    }


class Design:
    def __init__(self, scenario: Scenario, runs: int, watched: Sequence[Cell] = ()) -> None:
        _check(scenario)
        if scenario.algorithm.is_bandit:
            scenario = replace(scenario, sample=Sample("episodes", scenario.sample.amount))
        self.scenario, self.runs, (self.unit, self.amount) = scenario, runs, scenario.sample
        self.chances = Distributions(scenario)
        self.index = Numbering(scenario, self.chances)
        self.truth, self.cell_count = Truth(scenario, self.index), len(self.index.cells()) - 1
        self.shared: dict[object, Any] = {}
        self._lay_out_tables()
        self.watched = {cell: self._cells_behind(cell) for cell in watched}
        self.watched_cells = indices(place for places in self.watched.values() for place in places)

        self.forced_part = replace(scenario, sample=Sample())
        if scenario.episodes and not self.forced_part.has_draws:
            # A replay refuses what cannot happen.
            Run(self.forced_part, ONLY_THE_END, chances=self.chances).finish()
        self.forced = sum(episode.times for episode in scenario.episodes)
        self.episodes = self.forced + (
            self.amount if self.unit == "episodes" else min(self.amount, _EPISODES_OF_STEPS)
        )
        forced_lengths = (len(episode.turns) for episode in scenario.episodes)
        self.longest_episode = max([scenario.longest_drawn_episode, *forced_lengths])
        self.limits_cuts = not scenario.max_steps and self.unit == "episodes"

        # A look at a table costs as much as many steps, so large tables are looked at less often.
        looks = min(100, max(10, 10 * self.amount // self.cell_count))
        self.checkpoints = np.array(sorted({*np.linspace(0, self.amount, looks + 1).round().astype(int)}))
        if scenario.algorithm.learns is Learns.AT_THE_END:
            self.checkpoints = self.checkpoints[-1:]
        measured = len(self.checkpoints) * (2 + len(self.watched_cells))
        # For a bandit, `lengths` says whether each pull was optimal.
        widths = {
            "returns": self.episodes,
            "lengths": self.episodes,
            "measured": measured,
            "final": self.cell_count,
        }
        self.columns, self.width = _one_after_another(widths), sum(widths.values())
        # Runs are summed in groups that depend on nothing else, so the sums do not depend on the cores.
        self.group = max(1, min(-(-runs // _GROUPS), _NUMBERS_A_GROUP // self.width))

    def _lay_out_tables(self) -> None:
        """All tables stand in one array. A table that is worked out from others gets room there too."""
        scenario, index, tables = self.scenario, self.index, Memory.at_start(self.scenario).tables
        numbers = {scenario.algorithm.main_table: [0] * (self.cell_count + 1)}
        for name, rows in tables.items():
            if scenario.is_labelled(name) or name == CHOICES:
                numbers[name] = [value for row in rows.values() for value in row.values()]
            else:
                numbers[name] = [*(rows[s][a] for s, a in index.cells()[:-1]), 0]
        self.parts = _one_after_another({name: len(own) for name, own in numbers.items()})
        self.starting_cells = floats(value for own in numbers.values() for value in own)

    def _cells_behind(self, cell: Cell) -> list[int]:
        """Their places in the one array. In control, V(s) has all of the state's Q behind it."""
        name, s, a = cell
        if name not in self.parts:
            return [self.parts["Q"].start + self.index.number_of(s, b) for b in self.scenario.world.legal[s]]
        is_labelled = self.scenario.is_labelled(name)
        place = list(self.scenario.stores[name].labels).index(a) if is_labelled else self.index.cell_of(s, a)
        return [self.parts[name].start + place]

    def watched_value(self, cell: Cell, behind: Floats) -> Any:
        """The last axis of `behind` has the cells behind it."""
        scenario = self.scenario
        if cell.name not in self.parts and scenario.policy and not scenario.algorithm.seeks_optimum:
            return behind @ floats(scenario.policy[cell.state][a] for a in scenario.world.legal[cell.state])
        return behind.max(axis=-1)

    def true_value(self, cell: Cell) -> float | None:
        scenario, main = self.scenario, self.scenario.algorithm.main_table
        estimates = cell.name in (main, "V", *scenario.learned_tables) and not scenario.is_labelled(cell.name)
        if not (estimates and self.truth.is_known):
            return None
        start = self.parts.get(cell.name, self.parts[main]).start
        return float(self.watched_value(cell, self.truth.table[np.array(self.watched[cell]) - start]))

    def scenario_of(self, run: int) -> Scenario:
        """Where forced episodes leave something to chance, a replay settles it for each run."""
        streams = Streams.of(Random(self.scenario.seed << 32 | run).random)
        frames = list(Run(self.forced_part, streams=streams, chances=self.chances))
        return replace(with_draws_of(frames, self.scenario), episodes=list(episodes_in(frames)))

    def overflow(self, values: Floats) -> InputError | None:
        is_undefined = np.isnan(values) & (self.scenario.default_value is None)
        if ((np.abs(values) < _LARGEST_VALUE) | is_undefined).all():
            return None
        return InputError(
            "a value overflows", self.scenario.places.get("alpha"), "The runs diverge. Try a smaller α."
        )

    def endless(self) -> InputError:
        """A few episodes that reach the limit are cut and counted. More would take for ever."""
        cause = (
            f"episodes do not end: {MOST_ENDLESS} or more reached the limit of {limits.EPISODE_STEPS:,} steps"
        )
        mend = "Cut them off sooner with --set max_steps=100, or give the length in steps with --steps."
        return InputError(cause, self.scenario.world.place, mend)


def _check(scenario: Scenario) -> None:
    world, place = scenario.world, scenario.places.get("algorithm")
    if scenario.algorithm.plans:
        cause = f"{scenario.algorithm.name} draws nothing, so all of its runs are the same"
        raise InputError(cause, place, "Use 'rltrace run', or simulate a learning algorithm.")
    if not world.transitions:
        raise needs_model(world)
    if not scenario.episodes and not scenario.sample.amount:
        raise InputError("the runs have no length", place, "Give --episodes N or --steps N.")
    undecided = next((s for s in world.states if len(world.legal[s]) > 1), None)
    if scenario.sample.amount and undecided is not None and not (scenario.exploration or scenario.policy):
        raise needs_policy(scenario, undecided)
