"""Runs side by side: a table of their steps, the place where they part, and their results."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rltrace.analysis.comparison import Compared, Comparison, lines_of
from rltrace.engine.positions import is_within, position, unit_of
from rltrace.engine.snapshot import Snapshot
from rltrace.model.errors import listed
from rltrace.model.events import Choice, Transition, Update
from rltrace.model.numbers import equal
from rltrace.model.quantities import Moment, Quantity
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import WRITTEN, Block, Box, Equations, Sentence, Slide, Table, Tables, board, said
from rltrace.slides.deck import FIRST_STEPS
from rltrace.slides.errata import stated
from rltrace.slides.maps import whole_maps
from rltrace.slides.opening import settings
from rltrace.slides.prose import titled
from rltrace.slides.results import GreedyPath, greedy_path, with_greedy
from rltrace.slides.spelling import spelled_slide
from rltrace.slides.steps import trail_text
from rltrace.slides.tables import TableView, captioned
from rltrace.slides.typeset import Typesetter, quantity_spans
from rltrace.slides.view import View

_MOST_ROWS = 4 * FIRST_STEPS
_ROLES = {
    "old": "the old value",
    "alpha": "the step size",
    "gamma": "the discount",
    "next_value": "the next value",
}
_ROLES |= {"next_values": "a next value", "reward": "the reward", "rewards": "a reward", "g": "the return"}
_ROLES |= {"trace": "the trace", "probabilities": "a probability", "total": "the sum", "count": "the count"}
_ROLES |= {"estimate": "a weight", "feature": "a feature", "values": "a value", "current": "the old value"}


class Parting(NamedTuple):
    moment: Moment
    line: Compared


class SideBySide:
    """Goes through a comparison once, and keeps the rows to show and the first difference."""

    def __init__(self, comparison: Comparison, labels: Sequence[str], view: View) -> None:
        self.comparison, self.labels, self.view = comparison, labels, view
        self.typesetter = Typesetter(comparison.scenarios[0], view.notation)
        self.rows: list[list[Box]] = []
        self.parting: Parting | None = None
        self.is_shortened = False
        for snapshots in comparison:
            lead = next(filter(None, snapshots))
            is_wanted = view.detail != "summary" and is_within(
                view.steps, position(lead.frame, lead.scenario)
            )
            has_room = view.detail == "full" or len(self.rows) < _MOST_ROWS
            self.is_shortened |= is_wanted and not has_room
            lines = lines_of(snapshots) if (is_wanted and has_room) or not self.parting else []
            if not self.parting and (first := next((line for line in lines if line.differs), None)):
                self.parting = Parting(lead.moment, first)
            if is_wanted and has_room:
                self._add_rows(lead.moment, snapshots, lines)

    def _add_rows(
        self, moment: Moment, snapshots: Sequence[Snapshot | None], lines: Sequence[Compared]
    ) -> None:
        notation, rows = self.view.notation, []
        steps = [snapshot.frame.first(Transition) if snapshot else None for snapshot in snapshots]
        if any(steps):
            rows.append(
                [
                    Box("step", "words"),
                    *(Box(trail_text([step], self.typesetter) if step else "-", "muted") for step in steps),
                ]
            )
        for line in lines[: self.view.most(_MOST_ROWS)]:
            show = notation.ratio if line.quantity.name == "pi" else notation.value
            texts = [
                ", ".join(show(value).text for value in row.values()) if row else "-" for row in line.values
            ]
            boxes = [
                Box(text, WRITTEN, "*{}") if line.differs and text != "-" else Box(text) for text in texts
            ]
            rows.append([Box(Sentence(quantity_spans(line.quantity)).text, "words"), *boxes])
        self.rows += [[Box(str(moment) * (index == 0)), *row] for index, row in enumerate(rows)]

    def slides(self) -> Iterator[Slide]:
        return (spelled_slide(slide, self.comparison.scenarios[0]) for slide in self._slides())

    def _slides(self) -> Iterator[Slide]:
        comparison, first = self.comparison, self.comparison.scenarios[0]
        shared = (
            "Every run is given the same experience"
            + (", which the first one draws" if first.has_draws else "")
            + "."
        )
        opening = said(
            *(f"{label}: {settings(s)}" for label, s in zip(self.labels, comparison.scenarios, strict=True))
        )
        opening += said(
            shared
            if comparison.shares_experience
            else ""
            if first.algorithm.plans
            else "Each run has its own experience."
        )
        yield titled(f"{first.heading}, compared", opening)
        if self.rows:
            legend = f"{'Orange' if self.view.has_pictures else '*'} marks a difference."
            if any(row[1].text.startswith("π") for row in self.rows):
                legend += f" π lists the legal actions in the order {', '.join(first.world.actions[:12])}."
            rest = (
                "Later rows are left out." + self.view.hint(" See them with --steps A:B or --detail full.")
                if self.is_shortened
                else ""
            )
            table = Block(Tables([Table(["", "", *self.labels], self.rows)]))
            unit = unit_of(first)
            yield Slide(f"{unit.title()} by {unit}", [table, *said(legend, rest, style="muted")])
        yield self._parting_slide()
        paths = [greedy_path(end) for end in comparison.ends]
        tables = [table for each in map(self._result, self.labels, comparison.ends, paths) for table in each]
        yield Slide("Results", [*board(tables), *self._policies(paths)])

    def _result(self, label: str, end: Snapshot, path: GreedyPath) -> list[Table]:
        sheet, scenario = TableView(end, self.view), end.scenario
        main, *labelled = sheet.tables([scenario.algorithm.main_table, *scenario.labelled_tables], True)
        if scenario.world.grid:
            greedy, caption = end.greedy if scenario.has_action_values else None, "V"
            caption = "largest Q" if scenario.algorithm.controls else caption
            main = whole_maps(sheet, greedy, caption, path.states)[0]
        elif scenario.has_action_values:
            main = with_greedy(main, end)
        return [captioned(table, label) for table in (main, *labelled)]

    def _policies(self, paths: Sequence[GreedyPath]) -> list[Block]:
        ends = self.comparison.ends
        states = ends[0].scenario.world.states
        if not all(end.scenario.has_action_values and end.scenario.world.states == states for end in ends):
            return []
        differing = [s for s in states if len({frozenset(end.greedy(s)) for end in ends}) > 1]
        where = f" in {listed(differing, 8)}" if any(differing) else ""
        labelled = zip(self.labels, paths, strict=True)
        verdict = f"The greedy policies {f'differ{where}' if differing else 'are the same'}."
        return said(verdict, *(f"{label}: {path.remark}" for label, path in labelled if path.remark))

    def _parting_slide(self) -> Slide:
        if self.parting is None:
            return Slide(
                "They never part",
                said("Every update, and every choice that all make in the same step, is the same."),
            )
        moment, line = self.parting
        blocks = self._about_policy(line) if line.quantity.name == "pi" else self._about_update(line)
        return Slide(f"They first part at {moment}", blocks)

    def _about_policy(self, line: Compared) -> list[Block]:
        notation, rows = self.view.notation, list(filter(None, line.values))
        action = next(
            (a for a in rows[0] if not all(equal(row.get(a, -1), rows[0][a]) for row in rows)),
            next(iter(rows[0])),
        )
        chances = " against ".join(notation.ratio(row[action]).text if action in row else "-" for row in rows)
        name = Sentence(quantity_spans(line.quantity._replace(action=action))).text
        return said(f"{name} is {chances}.", style="strong") + said(
            f"What differs is {policy_cause(line, self.comparison.scenarios)}."
        )

    def _about_update(self, line: Compared) -> list[Block]:
        blocks: list[Block] = []
        typesetters = [Typesetter(scenario, self.view.notation) for scenario in self.comparison.scenarios]
        for label, update, typesetter in zip(self.labels, line.events, typesetters, strict=True):
            if not isinstance(update, Update):
                missing = "further update" if line.occurrence > 1 else "update"
                blocks += said(f"{label}: no {missing} of {line.quantity} here.", style="strong")
                continue
            rows = typesetter.lines(update.cell, update.working, update.new)
            blocks += [*said(f"{label}:", style="strong"), Block(Equations(rows), joins=True)]
        for role, terms in line.differing_operands():
            names = [
                term.cell or Quantity(Sentence(t.symbols(term)).text)
                for term, t in zip(terms, typesetters, strict=True)
            ]
            values = " against ".join(
                stated(name, term.value, self.view.notation) for name, term in zip(names, terms, strict=True)
            )
            blocks += said(f"The operand that differs is {_ROLES.get(role, role)}: {values}.", style="slip")
        return blocks


def policy_cause(line: Compared, scenarios: Sequence[Scenario]) -> str:
    first, *others = (event for event in line.events if isinstance(event, Choice))
    if first.values is None or any(other.values is None for other in others):
        return "the policy"
    symbols = dict.fromkeys(each.exploration.schedule.symbol for each in scenarios if each.exploration)
    if len(symbols) > 1:
        return "the way to explore"
    if any(other.parameter != first.parameter for other in others):
        return next(iter(symbols))
    return "the Q row" if any(other.values != first.values for other in others) else "the tie rule"
