"""A replay's steps and episodes: when each begins and ends, which are traced, and the frame of each."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from rltrace.engine.experience import DRAWN, Experience, too_many_steps
from rltrace.engine.journal import Journal
from rltrace.engine.storage import ReplayStorage
from rltrace.model import limits
from rltrace.model.episode import Ending, Episode, Sample
from rltrace.model.errors import InputError
from rltrace.model.events import EpisodeEnd, Frame, ToFloats, Transition, Update
from rltrace.model.method import Learns
from rltrace.model.quantities import Cell, Moment

ALL_STEPS = range(limits.STEPS * 2)


class Selection(NamedTuple):
    """The frames that are wanted. The start, the end and a change to floats always come."""

    steps: range = range(0)  # with the ends of episodes that fall among them
    moments: Collection[tuple[str, int]] = ()


class Timeline:
    def __init__(
        self,
        storage: ReplayStorage,
        experience: Experience,
        wanted: Selection,
        emit: Callable[[Frame], object],
    ) -> None:
        self.storage, self.experience, self.wanted, self.emit = storage, experience, wanted, emit
        self.scenario, self.legal = storage.scenario, storage.scenario.world.legal
        self.journal: Journal = storage.journal
        self.coming: Iterator[Episode] = iter(())
        self.steps = self.episodes = 0  # begun so far
        self.last_step = 0  # at which the current episode is cut off
        self.final_step = math.inf  # at which the sample is complete
        self.state: str | None = None  # None between episodes
        self.is_in_step = False
        self.next_action: str | None = None
        self.trail: list[Transition] = []

    def planned(self, script: Iterable[Episode], sample: Sample) -> Iterator[Episode]:
        self.final_step = math.inf
        for episode in script:
            left = episode.times
            while left:
                self.storage.repeats = self._repeats(episode, left) if left > 1 else 1
                left -= self.storage.repeats
                yield episode
        self.storage.repeats = 1
        self.final_step = self.steps + sample.amount if sample.unit == "steps" else math.inf
        for _ in range(sample.amount):
            if self.steps < self.final_step:
                yield DRAWN
            else:
                break

    def _repeats(self, episode: Episode, left: int) -> int:
        """A method that only counts until the end can take many repeats at once, if none of them is shown."""
        if self.scenario.algorithm.learns is not Learns.AT_THE_END or episode.has_draws:
            return 1
        steps, moments = self.wanted
        shown_steps = [number for kind, number in moments if kind == "step"]
        shown_steps += steps[max(0, self.steps + 1 - steps.start) :][:1]
        before = [(step - 1 - self.steps) // len(episode.turns) for step in shown_steps]
        before += [number - 1 - self.episodes for kind, number in moments if kind == "episode"]
        return max(1, min([left, *(count for count in before if count >= 0)]))

    def _trace_next_step(self) -> None:
        step = self.steps + 1
        self.journal.is_tracing = step in self.wanted.steps or ("step", step) in self.wanted.moments

    def _trace_end_of_episode(self) -> None:
        wanted = self.wanted
        self.journal.is_tracing = self.steps in wanted.steps or ("episode", self.episodes) in wanted.moments

    def next_episode(self) -> bool:
        if self.is_in_step:
            self._close("step", self.steps)
            self._trace_end_of_episode()
        if self.state is not None:
            self._end_episode(self.state)
        if (episode := next(self.coming, None)) is None:
            self.journal.is_tracing = True
            return False
        self.episodes += 1
        self.last_step = self.steps + len(episode.turns)
        if episode.ending is Ending.OPEN:
            longest = self.steps + self.scenario.longest_drawn_episode
            self.last_step = max(self.last_step, int(min(longest, limits.STEPS + 1, self.final_step)))
        self.trail, self.next_action = [], None
        self._trace_next_step()
        self.state = self.experience.start(episode)
        return True

    def goes_on(self, s: str) -> bool:
        if self.is_in_step:
            self._close("step", self.steps)
        if s in self.legal and self.steps < self.last_step:
            self._trace_next_step()
            return True
        self._trace_end_of_episode()
        return False

    def _end_episode(self, s: str) -> None:
        experience, scenario = self.experience, self.scenario
        if experience.episode.ending is Ending.OPEN:
            if self.steps > limits.STEPS:
                raise too_many_steps(scenario)
            if s in self.legal and not scenario.max_steps and self.steps != self.final_step:
                cause = (
                    f"episode {self.episodes} has not ended after {limits.EPISODE_STEPS:,} steps, the limit"
                )
                mend = "Add a line such as 'max_steps: 100' to cut long episodes off."
                raise InputError(cause, experience.episode.place or scenario.places.get("sample"), mend)
        experience.check_ending(s)
        if self.journal.is_tracing:
            forced = experience.episode.next_action if s in self.legal else None
            end = EpisodeEnd(experience.ending(s), self.next_action or forced, experience.turns_done)
            self.journal.events.append(end)
        self._close("episode", self.episodes)
        self.steps += (self.storage.repeats - 1) * experience.turns_done
        self.episodes += self.storage.repeats - 1
        self.state = None

    def _close(self, kind: str, number: int) -> None:
        self.is_in_step = False
        if self.journal.is_tracing or self.journal.needs_attention:
            self.emit(self.frame(Moment(kind, number)))

    def frame(self, moment: Moment) -> Frame:
        journal = self.journal
        if journal.has_overflowed:
            cause, place = f"a value overflows at step {self.steps}", self.scenario.places.get("alpha")
            raise InputError(cause, place, "The run diverges. Try a smaller α.")
        if journal.needs_attention:
            self.go_on_in_floats()
        events, journal.events = journal.events, []
        return Frame(moment, events, self.steps, self.episodes, self.trail)

    def go_on_in_floats(self) -> None:
        journal, memory = self.journal, self.storage.memory
        journal.is_exact = memory.is_exact = journal.needs_attention = False
        journal.events.append(ToFloats(journal.why_floats))
        for parameter in journal.parameters.values():
            parameter.number = float(parameter.number)
        for name, rows in memory.tables.items():
            for s, row in rows.items():
                for a, value in row.items():
                    if type(value) is Fraction:
                        row[a] = float(value)
                        journal.events.append(Update(Cell(name, s, a), value, row[a]))
