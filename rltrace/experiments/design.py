"""One setting of an experiment: how long its runs are, when they are measured, and what is kept of each."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from rltrace.arrays import lock_step
from rltrace.arrays.layout import Layout
from rltrace.engine.agent import needs_policy
from rltrace.engine.chance import Draws, Odds, needs_model
from rltrace.engine.run import Run
from rltrace.experiments.measures import Measures
from rltrace.model import limits
from rltrace.model.episode import Ending, Sample
from rltrace.model.errors import InputError
from rltrace.model.events import EpisodeEnd, Transition
from rltrace.model.memory import Memory
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario

_FEWEST_LANES, _MOST_LANES = 16, 2000  # below the first, a plain loop is quicker
_NUMBERS_A_TASK = 8_000_000  # in its tables and its results
_MOST_OUTCOMES = 5_000_000
_EPISODES_OF_STEPS = 5000  # whose returns are kept, where the length is given in steps
_MOST_ENDLESS = 10


class Opening:
    """The forced episodes of a run, in floats."""

    def __init__(self, design: "Design", draws: Draws, scenario: Scenario) -> None:
        self.memory = design.blank_memory.copy()
        self.returns: list[float] = []
        self.lengths: list[int] = []
        self.first_moves: list[tuple[str, str]] = []
        self.cuts = 0
        for frame in Run(scenario, self.memory, draws, odds=design.odds) if scenario.episodes else ():
            for step in frame.all(Transition):
                if step.turn == 1:
                    self.returns.append(0.0)
                    self.lengths.append(0)
                    self.first_moves.append(step[:2])
                self.returns[-1] += float(step.reward)
                self.lengths[-1] += 1
            self.cuts += any(end.ending is Ending.LIMIT for end in frame.all(EpisodeEnd))
            self.memory.steps, self.memory.episodes = frame.steps, frame.episodes


class Design:
    def __init__(self, scenario: Scenario, runs: int, watched: Sequence[Cell] = ()) -> None:
        _check(scenario)
        self.is_bandit, self.is_batch = (scenario.algorithm.name == name for name in ("bandit", "batch-td"))
        if self.is_bandit:
            scenario = replace(scenario, sample=Sample("episodes", scenario.sample.amount))
        self.scenario, self.runs, self.watched = scenario, runs, watched
        self.unit, self.amount = scenario.sample
        self.odds = Odds(scenario)
        self.layout = Layout(scenario, self.odds)
        self.measures = Measures(self.layout, watched)
        self.blank_memory = Memory.at_start(scenario).in_floats()
        self.forced = sum(episode.times for episode in scenario.episodes)
        self.episodes = self.forced + (
            self.amount if self.unit == "episodes" else min(self.amount, _EPISODES_OF_STEPS)
        )

        # A look at a table costs as much as many steps, so large tables are looked at less often.
        looks = 1 if self.is_batch else min(100, max(10, 10 * self.amount // self.layout.size))
        self.checkpoints = np.unique(
            np.linspace(0, self.amount, looks + 1).round().astype(np.intp)[self.is_batch :]
        )
        self._forced_part = replace(scenario, sample=Sample())
        tosses = "coin" in scenario.algorithm.keys and scenario.episodes
        is_shared = not (self._forced_part.has_draws or tosses)
        self.shared_opening = Opening(self, self.draws(0), self._forced_part) if is_shared else None

        numbers = 3 * (self.episodes + self.layout.size) + len(self.checkpoints) * len(self.measures.names)
        self.most_runs = max(1, min(_MOST_LANES, _NUMBERS_A_TASK // numbers))
        self.is_lock_step = min(runs, self.most_runs) >= _FEWEST_LANES and self._suits_lock_step()
        # Runs are summed in groups that depend on nothing else, so the sums do not depend on the tasks.
        self.group = min(self.most_runs, 50 if self.is_lock_step else min(50, 1 + runs // 64))

    def _suits_lock_step(self) -> bool:
        world = self.scenario.world
        if self.scenario.algorithm.name not in lock_step.ALGORITHMS or not self.amount:
            return False
        if not all(map(lock_step.can_follow, filter(None, (self.scenario.alpha, self.scenario.epsilon)))):
            return False
        return max(map(len, world.transitions.values())) * self.layout.move_count <= _MOST_OUTCOMES

    def draws(self, run: int) -> Draws:
        return Draws.of(Random(self.scenario.seed << 32 | run).random)

    def opening(self, run: int, draws: Draws | None = None) -> Opening:
        return self.shared_opening or Opening(self, draws or self.draws(run), self._forced_part)

    def check_endless(self, cuts: int) -> None:
        """A few episodes that reach the limit are cut and counted. More would take for ever."""
        if cuts >= _MOST_ENDLESS and not self.scenario.max_steps and self.unit == "episodes":
            limit = f"the limit of {limits.EPISODE_STEPS:,} steps"
            cause = f"episodes do not end: {_MOST_ENDLESS} or more reached {limit}"
            mend = "Cut them off sooner with --set max_steps=100, or give the length in steps with --steps."
            raise InputError(cause, self.scenario.world.place, mend)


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
    if scenario.sample.amount and undecided is not None and not (scenario.epsilon or scenario.policy):
        raise needs_policy(scenario, undecided)
