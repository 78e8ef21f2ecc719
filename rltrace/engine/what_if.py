"""Paths through a run: the scenario's own, and those that a student plays from some step of it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from random import Random

from rltrace.engine.chance import Draws
from rltrace.engine.cursor import Cursor
from rltrace.engine.run import Run, experience
from rltrace.engine.script import Player
from rltrace.model.episode import Ending, Episode, Sample, Turn
from rltrace.model.events import Frame
from rltrace.model.quantities import END


class Path:
    """A played path starts from the tables at the start of an episode, so a long run is not run again."""

    def __init__(self, cursor: Cursor, trunk: Cursor | None = None, fork: int = 0) -> None:
        self.cursor = cursor
        self.trunk, self.fork = (
            trunk,
            fork,
        )  # the scenario's own path, and its last frame that this one shares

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
        # Batch TD needs every episode, and a played path keeps the start that it has.
        is_from_start = path.trunk is not None or cursor.scenario.algorithm.name == "batch-td"
        frames, episode = [], cursor.frame.episodes
        while cursor.index and (is_from_start or cursor.frame.episodes == episode):
            frames.append(cursor.frame)
            cursor.go_to(cursor.index - 1)
        self.fork = path.fork if path.trunk else cursor.index
        self.memory = replace(cursor.memory.copy(), steps=cursor.frame.steps, episodes=cursor.frame.episodes)
        cursor.go_to(here)
        self.episodes = list(experience(reversed(frames)))
        self.scenario = cursor.scenario

    def played(self, episodes: list[Episode], player: Player, random: Random) -> Path:
        last_step = self.memory.steps + sum(len(episode.turns) for episode in episodes)
        kept = {
            moment: cells
            for moment, cells in self.scenario.overwrites.items()
            if moment.kind == "step" and moment.number < last_step
        }
        scenario = replace(
            self.scenario, sample=Sample(), leader=None, overwrites=kept, notes=(), errata=(), expect=()
        )

        def run(script: list[Episode], asked: Player | None = None) -> Run:
            coin = Draws.seeded(scenario.seed, self.memory.steps).coin
            draws = Draws.of(random.random)._replace(coin=coin)
            return Run(replace(scenario, episodes=script), self.memory.copy(), draws, asked)

        # The player is asked once. From then on all is forced, so that it can be gone over again.
        frames = []
        for frame in run(episodes, player):
            frames.append(frame)
            if frame.steps == last_step:
                break
        *earlier, last = experience(frames)
        has_ended = last.turns[-1].next_state not in scenario.world.legal
        # An episode that has not ended stays open, and its run stops with its last step.
        script = [*earlier, last._replace(ending=Ending.TERMINAL if has_ended else Ending.CUT)]
        shows_result = has_ended and scenario.algorithm.name == "batch-td"

        def is_last(frame: Frame) -> bool:
            return (
                frame.moment == END
                if shows_result
                else frame.steps == last_step and frame.moment.kind == ("episode" if has_ended else "step")
            )

        cursor = Cursor(lambda: run(script), is_last)
        cursor.go_to_position(last_step)
        return Path(cursor, self.trunk, self.fork)
