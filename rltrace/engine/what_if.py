"""Paths through a run: the scenario's own, and those that a student plays from some step of it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from random import Random

from rltrace.engine.chance import Streams
from rltrace.engine.cursor import Cursor
from rltrace.engine.experience import Player, episodes_in
from rltrace.engine.run import Fork, Run
from rltrace.engine.timeline import ALL_STEPS, Selection
from rltrace.model.episode import Ending, Episode, Sample, Turn
from rltrace.model.events import Frame
from rltrace.model.method import Learns
from rltrace.model.quantities import END


class Path:
    """A played path leaves the scenario's own, its trunk, at the start of an episode."""

    def __init__(self, cursor: Cursor, trunk: Cursor | None = None, fork: int = 0) -> None:
        self.cursor, self.trunk = cursor, trunk
        self.fork = fork  # the index of the trunk's last frame that this path shares

    def so_far(self) -> Iterator[Frame]:
        if self.trunk is None:
            return self.cursor.so_far()
        return chain(self.trunk.so_far(self.fork), islice(self.cursor.so_far(), 1, None))

    def another_action(self, step: int, action: str, player: Player, random: Random) -> "Path":
        """At this step or the next. It ends with the first update that the action bears on."""
        base = _Base(self)
        *episodes, current = base.episodes
        turns = current.turns[: len(current.turns) - (base.steps + 1 - step)]
        if turns and self.cursor.scenario.algorithm.chooses_ahead:
            changed = Episode(current.start, turns, Ending.CUT, action)
        else:
            changed = Episode(current.start, [*turns, Turn(action)], Ending.CUT)
        return base.played([*episodes, changed], player, random)

    def another_outcome(self, outcome: Turn, player: Player, random: Random) -> "Path":
        base = _Base(self)
        *episodes, current = base.episodes
        turns = [*current.turns[:-1], outcome._replace(action=current.turns[-1].action)]
        return base.played([*episodes, Episode(current.start, turns, Ending.CUT)], player, random)

    def one_more_step(self, player: Player, random: Random) -> "Path":
        base = _Base(self)
        episodes = base.episodes
        last = episodes[-1] if episodes else None
        if (
            last
            and last.ending is Ending.CUT
            and last.turns[-1].next_state in self.cursor.scenario.world.legal
        ):
            longer = Episode(last.start, [*last.turns, Turn(last.next_action)], Ending.CUT)
            return base.played([*episodes[:-1], longer], player, random)
        return base.played([*episodes, Episode(None, [Turn()], Ending.CUT)], player, random)


class _Base:
    """Where a played path sets out from, and the experience between there and the current frame."""

    def __init__(self, path: Path) -> None:
        cursor, here = path.cursor, path.cursor.index
        self.trunk, self.steps = path.trunk or cursor, cursor.frame.steps
        frames, episode = [], cursor.frame.episodes
        while cursor.index and (path.trunk or cursor.frame.episodes == episode):
            frames.append(cursor.frame)
            cursor.go_to(cursor.index - 1)
        self.fork = path.fork if path.trunk else cursor.index
        self.shared = cursor.frame
        cursor.go_to(here)
        self.episodes = list(episodes_in(reversed(frames)))
        self.scenario = cursor.scenario

    def played(self, episodes: list[Episode], player: Player, random: Random) -> Path:
        last_step = self.shared.steps + sum(len(episode.turns) for episode in episodes)
        kept = {
            moment: cells
            for moment, cells in self.scenario.overwrites.items()
            if moment.number
            < {"step": last_step, "episode": self.shared.episodes + 1, "start": 1}.get(moment.kind, 0)
        }
        scenario = replace(
            self.scenario, sample=Sample(), leader=None, overwrites=kept, notes=(), errata=(), expect=()
        )
        for draw in (draw for draw in scenario.algorithm.draws if draw.impossible):
            still_possible = (scenario[draw.key] or [])[: (last_step - 1) * draw.per_step(scenario)]
            scenario = scenario.with_values({draw.key.attribute: still_possible})

        def run(script: list[Episode], asked: Player | None = None) -> Run:
            fork = Fork(self.trunk.scenario, self.shared.episodes, Streams.of(random.random))
            wanted = Selection(ALL_STEPS[self.shared.steps + 1 :], [self.shared.moment])
            return Run(replace(scenario, episodes=script), wanted, player=asked, fork=fork)

        # The player is asked once. From then on all is forced, so that it can be gone over again.
        frames = []
        for frame in run(episodes, player):
            frames += [frame] if frame.steps > self.shared.steps else []
            if frame.steps == last_step:
                break
        *earlier, last = episodes_in(frames)
        has_ended = last.turns[-1].next_state not in scenario.world.legal
        # An episode that has not ended stays open, and its run stops with its last step.
        script = [*earlier, last._replace(ending=Ending.TERMINAL if has_ended else Ending.CUT)]
        shows_result = has_ended and scenario.algorithm.learns is Learns.AT_THE_END

        def is_last(frame: Frame) -> bool:
            return (
                frame.moment == END
                if shows_result
                else frame.steps == last_step and frame.moment.kind == ("episode" if has_ended else "step")
            )

        cursor = Cursor(lambda: run(script), is_last, self.shared.moment)
        cursor.go_to_position(last_step)
        return Path(cursor, self.trunk, self.fork)
