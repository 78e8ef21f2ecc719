"""A frame's updates as lines of arithmetic, each under its rule."""

from collections.abc import Sequence
from functools import cached_property

from rltrace.model.events import EpisodeEnd, Frame, Transition, Update
from rltrace.model.method import Holds
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term
from rltrace.slides.blocks import Block, Equation, Equations, Role, sentence
from rltrace.slides.inks import Marks
from rltrace.slides.typeset import Typesetter
from rltrace.slides.view import View

MOST_FOLDED = 30  # updates that a page keeps for its reader to open
Group = Sequence[Update]


def groups_of(updates: Sequence[Update], scenario: Scenario) -> list[Group]:
    """Each learned cell's update, with the counts and sums that lead up to it. Traces have their own turn."""
    groups: list[list[Update]] = [[]]
    for update in updates:
        holds = scenario.holds(update.cell.name)
        if holds is Holds.ESTIMATE and groups[-1] and scenario.holds(groups[-1][-1].cell.name) is Holds.TRACE:
            groups.append([])
        groups[-1].append(update)
        if holds is Holds.ESTIMATE:
            groups.append([])
    trailing = groups.pop()
    return [*groups[:-1], groups[-1] + trailing] if groups else []


def marks_of(group: Group, scenario: Scenario) -> Marks:
    written = dict.fromkeys(update.cell for update in group)
    cells = (operand.cell for update in group if update.term for operand in update.term.walk())
    read = [cell for cell in cells if cell and cell.name in scenario.stored_tables and cell not in written]
    return Marks(written, dict.fromkeys(read))


class Working:
    def __init__(self, typesetter: Typesetter, frame: Frame, view: View) -> None:
        self.typesetter, self.frame, self.view = typesetter, frame, view
        self._delta: Term | None = None
        self._shown = set[str]()
        self._has_shown_a_return = False

    @cached_property
    def _last_step(self) -> int:
        """Its number, as the course counts."""
        step, end = self.frame.first(Transition), self.frame.first(EpisodeEnd)
        within_episode = step.turn if step else end.length if end else 0
        return within_episode if self.typesetter.course.counts_from_zero else self.frame.steps

    def _part_line(self, named: Term, marks: Marks) -> Equation:
        line = self.typesetter.part_line(named, marks)
        is_whole_return = named.role == "g" and named.find("gamma") and not named.find("next_return")
        if is_whole_return and not self._has_shown_a_return:
            self._has_shown_a_return = True
        elif named.role not in ("delta", "target"):
            return line
        assert named.cell
        return line._replace(
            rule=self.typesetter.formula(named.cell, named.children[0], "=", marks, self._last_step)
        )

    def _lines(self, group: Group) -> list[Equation]:
        typesetter, lines = self.typesetter, list[Equation]()
        marks, most = marks_of(group, typesetter.scenario), self.view.most(self.view.most_updates)
        self._shown = self._shown if self._delta else set()
        for update in group if most is None else group[-most:]:
            term = update.working
            delta = term.find("delta")
            # Traces and weights share one δ, whose working is shown once.
            if delta and delta.cell and delta != self._delta:
                self._delta, self._shown = delta, {line.text for line in lines}
            parts = [self._part_line(named, marks) for named in typesetter.named_parts(term)]
            lines += [line for line in parts if line.text not in self._shown]
            self._shown.update(line.text for line in parts)
            is_a_count = all(not operand.role or operand.cell == update.cell for operand in term.walk())
            if is_a_count or (term.find("probabilities") and not term.find("alpha")):
                lines.append(typesetter.line(update.cell, term, update.new, marks=marks))
            else:
                lines.append(
                    typesetter.ruled_line(update.cell, term, update.new, ":=", marks, self._last_step)
                )
        return lines

    def blocks(self, groups: Sequence[Group], stage: int) -> list[Block]:
        """A stage for each learned cell."""
        blocks: list[Block] = []
        for group in groups[: self.view.most(self.view.most_updates)]:
            lines = self._lines(group)
            joins = bool(blocks) and len(lines) < 3
            blocks.append(Block(Equations(lines), stage + len(blocks), (), joins, group, Role.WORKING))
        if not (rest := groups[len(blocks) :]):
            return blocks
        text = self.view.and_more(len(rest), "update")
        folded = (
            [line for group in rest[:MOST_FOLDED] for line in self._lines(group)]
            if self.view.can_unfold
            else []
        )
        return [*blocks, Block(sentence(text, "muted"), blocks[-1].stage, folded=folded)]
