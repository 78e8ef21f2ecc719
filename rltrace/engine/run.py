"""A scenario, run: its frames in order, and what can be read at the latest one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rltrace.engine.chance import Draws, Odds
from rltrace.engine.exact_agent import ExactAgent
from rltrace.engine.narrator import Narrator
from rltrace.engine.script import Player
from rltrace.engine.snapshot import LearningSnapshot, Snapshot
from rltrace.model.episode import Ending, Episode, Sample, Turn
from rltrace.model.events import Choice, EpisodeEnd, Frame, Transition
from rltrace.model.memory import Memory
from rltrace.model.numbers import Number
from rltrace.model.quantities import END, START, Moment
from rltrace.model.scenario import Scenario

if TYPE_CHECKING:
    from rltrace.engine.planner import Planner


class Run:
    """Iterate once. Memory does not grow, as the tables are changed in place."""

    def __init__(
        self,
        scenario: Scenario,
        memory: Memory | None = None,
        draws: Draws | None = None,
        player: Player | None = None,
        odds: Odds | None = None,
    ) -> None:
        self.scenario = scenario
        self.memory = memory or (Memory({}) if scenario.algorithm.plans else Memory.at_start(scenario))
        self._may_skim = False
        self.worker: Planner | Narrator
        if scenario.algorithm.plans:
            from rltrace.engine import planner

            self.worker = planner.Planner(scenario)
            return
        script: Iterable[Episode] = scenario.episodes
        if (leader := scenario.leader) and not leader.algorithm.plans:
            script = experience(Run(leader)) if leader.has_draws else leader.episodes
            scenario = replace(scenario, sample=Sample())
        draws = draws or Draws.seeded(scenario.seed)
        self.worker = Narrator(scenario, self.memory, draws, odds or Odds(scenario), script, player)

    def __iter__(self) -> Iterator[Frame]:
        overwrites = self.scenario.overwrites
        for frame in self.frames_as_computed():
            if overwrites and frame.moment in overwrites:
                self.overwrite(frame)
            yield frame

    def frames_as_computed(self) -> Iterator[Frame]:
        """Each frame before the scenario's overwrites; the caller then calls `overwrite`."""
        yield self.worker.close(START)
        worker: Planner | ExactAgent = self.worker
        for frame in filter(None, self.scenario.algorithm.run(worker)):
            yield frame
            if self._may_skim and frame.moment.kind == "episode" and (quick := self._quicker_agent()):
                yield from filter(None, self.scenario.algorithm.run(worker := quick))
                break
        yield worker.close(END)

    def skim(self) -> None:
        """From here on only the end and a change to floats are wanted, so other frames may be left out."""
        # Batch TD carries more than its table from one episode to the next.
        self._may_skim = self.scenario.algorithm.name != "batch-td" and not self.scenario.overwrites

    def _quicker_agent(self) -> ExactAgent | None:
        """For the episodes that are still to be drawn."""
        if not isinstance(agent := self.worker, Narrator) or not agent.is_drawing:
            return None
        self.memory.steps, self.memory.episodes = agent.steps, agent.episode
        return ExactAgent(
            replace(agent.scenario, sample=agent.sample_left()), self.memory, agent.draws, agent.odds
        )

    def overwrite(self, frame: Frame) -> None:
        self.worker.overwrite(frame, self.scenario.overwrites.get(frame.moment, {}))

    def snapshot(self, frame: Frame, memory: Memory | None = None) -> Snapshot:
        """Of the latest frame, and good until the next; or of any frame, given the memory just after it."""
        if isinstance(self.worker, Narrator):
            return LearningSnapshot(self.scenario, frame, memory or self.memory, self._rewards_from)
        return self.worker.snapshot(frame)

    def finish(self) -> Snapshot:
        self.skim()
        for frame in self:
            last = frame
        return self.snapshot(last)

    def _rewards_from(self, moment: Moment) -> list[Number]:
        """The rewards from a step, or from an episode's first step, to the end of that episode."""
        rewards: list[Number] = []
        for frame in Run(self.scenario):
            position = frame.steps if moment.kind == "step" else frame.episodes
            if position >= moment.number:
                rewards += [transition.reward for transition in frame.all(Transition)]
                if frame.moment.kind == "episode":
                    break
        return rewards


def experience(frames: Iterable[Frame]) -> Iterator[Episode]:
    """What happened in these frames, as forced episodes. The last is cut short if the frames are."""
    start: str | None = None
    turns: list[Turn] = []
    next_action = None
    for frame in frames:
        for event in frame.events:
            if isinstance(event, Transition):
                start, next_action = start if turns else event.state, None
                turns.append(Turn(event.action, event.reward, event.next_state))
            elif isinstance(event, Choice):
                next_action = event.action
            elif isinstance(event, EpisodeEnd):
                yield Episode(start, turns, event.ending, event.next_action)
                turns = []
    if turns:
        yield Episode(start, turns, Ending.CUT, next_action)
