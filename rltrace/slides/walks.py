"""Steps at which nothing is learned, several to a slide."""

from collections.abc import Iterator
from typing import NamedTuple

from rltrace.engine.snapshot import LearningSnapshot, probabilities_of
from rltrace.model.events import Choice, Transition
from rltrace.model.numbers import Number
from rltrace.model.quantities import Moment
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import Box, Slide, Table, board
from rltrace.slides.steps import LONGEST_TRAIL, exploration_text
from rltrace.slides.tiles import plain_map
from rltrace.slides.view import View
from rltrace.slides.worlds import Highlights, world_table

_STEPS_A_SLIDE = 10


class _Step(NamedTuple):
    number: int
    episode: int
    transition: Transition
    chance: Number | None  # of its action
    exploration: str


class Walk:
    def __init__(self, scenario: Scenario, view: View) -> None:
        self.scenario, self.view = scenario, view
        self.steps: list[_Step] = []

    def add(self, snapshot: LearningSnapshot, step: Transition) -> Iterator[Slide]:
        if len(self.steps) == _STEPS_A_SLIDE:
            yield from self.flush()
        frame, choice = snapshot.frame, snapshot.frame.first(Choice)
        policy = choice and probabilities_of(choice, self.scenario)
        exploration = (
            "" if snapshot.follows_initial_policy else exploration_text(snapshot, self.view.notation)
        )
        self.steps.append(
            _Step(frame.steps, frame.episodes, step, policy[step.action] if policy else None, exploration)
        )

    def drop_if_told_by(self, trail: int) -> None:
        """The slide at the end of a short episode lists its steps, and these have nothing to add to that."""
        if len(self.steps) == trail <= LONGEST_TRAIL and all(step.chance is None for step in self.steps):
            self.steps = []

    def _table(self) -> Table:
        notation, steps = self.view.notation, self.steps
        rewards = [Box(notation.value(step.transition.reward).text) for step in steps]
        reached = [Box(step.transition.next_state, "words") for step in steps]
        columns = {
            "step": [Box(str(step.number)) for step in steps],
            "episode": [Box(str(step.episode)) for step in steps if steps[0].episode != steps[-1].episode],
            "s": [Box(step.transition.state, "words") for step in steps],
            "a": [Box(step.transition.action, "words") for step in steps],
            "π(a|s)": [
                Box("" if step.chance is None else notation.ratio(step.chance).text) for step in steps
            ],
        } | self.scenario.symbols.course.outcome_columns(rewards, reached)
        kept = {title: boxes for title, boxes in columns.items() if any(box.text for box in boxes)}
        return Table(list(kept), list(zip(*kept.values(), strict=True)))

    def _picture(self) -> list[Table]:
        world, taken = self.scenario.world, [step.transition for step in self.steps]
        if not self.view.has_pictures:
            return []
        if world.grid:
            own = [step.transition for step in self.steps if step.episode == self.steps[-1].episode]
            return [plain_map(world, self.view, path=[own[0].state, *(step.next_state for step in own)])]
        marks = Highlights(taken=taken, agent=taken[-1].next_state)
        return world_table(self.scenario, self.view, [], self.steps[-1].number, marks)

    def flush(self) -> Iterator[Slide]:
        if not self.steps:
            return
        first, last = self.steps[0], self.steps[-1]
        place = f"Step {first.number}" if first is last else f"Steps {first.number} to {last.number}"
        what = f"episodes {first.episode} to {last.episode}"
        if first.episode == last.episode:
            what = (
                f"episode {first.episode} goes from {first.transition.state} to {last.transition.next_state}"
            )
        settings = (
            first.exploration if all(step.exploration == first.exploration for step in self.steps) else ""
        )
        yield Slide(
            f"{place}: {what}",
            board([*self._picture(), self._table()]),
            Moment("step", first.number),
            settings,
        )
        self.steps = []
