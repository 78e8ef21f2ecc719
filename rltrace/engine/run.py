"""A scenario, run: its frames in order, and what can be read at the latest one."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from greenlet import getcurrent, greenlet

from rltrace.engine.agent import ReplayAgent
from rltrace.engine.chance import Distributions, Streams
from rltrace.engine.experience import Experience, Player, episodes_in
from rltrace.engine.journal import Journal
from rltrace.engine.snapshot import LearningSnapshot, Snapshot
from rltrace.engine.storage import ReplayStorage
from rltrace.engine.timeline import ALL_STEPS, Selection, Timeline
from rltrace.model.episode import Episode, Sample
from rltrace.model.events import Frame, Transition
from rltrace.model.memory import Memory
from rltrace.model.numbers import Number
from rltrace.model.quantities import END, START, Moment
from rltrace.model.scenario import Scenario

if TYPE_CHECKING:
    from rltrace.engine.planner import Planner

EVERY_FRAME, ONLY_THE_END = Selection(ALL_STEPS), Selection()


class Fork(NamedTuple):
    """A run goes as the trunk does for some episodes, and then by its own episodes and this stream."""

    trunk: Scenario
    episodes: int
    streams: Streams


def _hand_out(frame: Frame) -> None:
    """Pauses the method until the next frame is asked for."""
    asker = getcurrent().parent
    assert asker is not None
    asker.switch(frame)


def _handed_out_by(method: Callable[[], None]) -> Iterator[Frame]:
    """A method is a plain loop that yields nothing, so it runs as a coroutine on a stack of its own."""
    coroutine = greenlet(method)
    while True:
        coroutine.parent = getcurrent()
        frame = coroutine.switch()
        if coroutine.dead:
            return
        yield frame


def _episodes_of(scenario: Scenario) -> tuple[Iterable[Episode], Sample]:
    leader = scenario.leader
    if leader is None or leader.algorithm.plans:
        return scenario.episodes, scenario.sample
    return episodes_in(Run(leader)) if leader.has_draws else leader.episodes, Sample()


class Run:
    """Iterate once. Frames that are not wanted are worked out on plain numbers, and left out."""

    def __init__(
        self,
        scenario: Scenario,
        wanted: Selection = EVERY_FRAME,
        *,
        memory: Memory | None = None,
        streams: Streams | None = None,
        chances: Distributions | None = None,
        player: Player | None = None,
        fork: Fork | None = None,
    ) -> None:
        self.scenario = scenario
        self.memory = memory or (Memory({}) if scenario.algorithm.plans else Memory.at_start(scenario))
        self.actor: Planner | ReplayAgent
        if scenario.algorithm.plans:
            from rltrace.engine import planner

            self.actor = planner.Planner(scenario, _hand_out)
            return
        chances = chances or Distributions(scenario)
        storage = ReplayStorage(scenario, self.memory, Journal(scenario), chances)
        experience = Experience(scenario, chances, streams or Streams.seeded(scenario.seed))
        if not all(moment in wanted.moments for moment in scenario.overwrites):
            wanted = wanted._replace(moments={*wanted.moments, *scenario.overwrites})
        timeline = Timeline(storage, experience, wanted, _hand_out)

        def episodes() -> Iterator[Episode]:
            if fork:
                coming = timeline.planned(*_episodes_of(fork.trunk))
                while timeline.episodes < fork.episodes:
                    yield next(coming)
                experience.streams = fork.streams
            experience.player = player
            yield from timeline.planned(*_episodes_of(scenario))

        timeline.coming = episodes()
        self.actor = ReplayAgent(timeline)

    def __iter__(self) -> Iterator[Frame]:
        overwrites = self.scenario.overwrites
        for frame in self.frames_as_computed():
            if overwrites and frame.moment in overwrites:
                self.overwrite(frame)
            yield frame

    def frames_as_computed(self) -> Iterator[Frame]:
        """Each frame before the scenario's overwrites; the caller then calls `overwrite`."""
        actor, method = self.actor, self.scenario.algorithm.run
        framer = actor.timeline if isinstance(actor, ReplayAgent) else actor
        yield framer.frame(START)
        yield from _handed_out_by(lambda: method(actor, *actor.arguments()))
        yield framer.frame(END)

    def overwrite(self, frame: Frame) -> None:
        self.actor.overwrite(frame, self.scenario.overwrites.get(frame.moment, {}))

    def snapshot(self, frame: Frame, memory: Memory | None = None) -> Snapshot:
        """Of the latest frame, and good until the next; or of any frame, given the memory just after it."""
        if isinstance(self.actor, ReplayAgent):
            return LearningSnapshot(self.scenario, frame, memory or self.memory, self._rewards_from)
        return self.actor.snapshot(frame)

    def finish(self) -> Snapshot:
        for frame in self:
            last = frame
        return self.snapshot(last)

    def _rewards_from(self, moment: Moment) -> list[Number]:
        """The rewards from a step, or from an episode's first step, to the end of that episode."""
        rewards: list[Number] = []
        first = moment.number if moment.kind == "step" else 0
        for frame in Run(self.scenario, Selection(ALL_STEPS[first:])):
            position = frame.steps if moment.kind == "step" else frame.episodes
            if position >= moment.number:
                rewards += [transition.reward for transition in frame.all(Transition)]
                if frame.moment.kind == "episode":
                    break
        return rewards
