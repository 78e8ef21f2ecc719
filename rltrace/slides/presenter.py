"""A snapshot's slide: its draft, with errata, tables and notes in their places."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rltrace.engine.snapshot import LearningSnapshot, Snapshot
from rltrace.mistakes.errata import Erratum, as_printed, explain_errata
from rltrace.model.events import Frame, ToFloats
from rltrace.model.quantities import Moment
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import Block, Equations, Role, Sentence, Slide, Span, Table, Tables, said
from rltrace.slides.draft import Draft
from rltrace.slides.errata import errata_blocks, going_on, printed_sheet, source_lines
from rltrace.slides.learning import learning_draft
from rltrace.slides.opening import has_one_starting_value, legend, opening_blocks
from rltrace.slides.pictures import GridMap
from rltrace.slides.prose import prose_spans, titled
from rltrace.slides.spelling import spelled_slide
from rltrace.slides.tables import captioned
from rltrace.slides.typeset import Typesetter
from rltrace.slides.view import View


def floats_remark(frame: Frame) -> str:
    change = frame.first(ToFloats)
    since = "the start" if frame.moment.kind == "start" else frame.moment
    return f"From {since} on, the run is in floats, as {change.reason}." if change else ""


class Presenter:
    def __init__(self, scenario: Scenario, view: View) -> None:
        self.view = view
        self.errata: defaultdict[Moment, list[Erratum]] = defaultdict(list)
        for erratum in explain_errata(scenario):
            if erratum.is_wrong:
                self.errata[erratum.claim.moment].append(erratum)
        self.notes = {note.moment: note.why for note in scenario.notes}
        self.scenario = as_printed(scenario) if view.as_printed else scenario
        self.typesetter = Typesetter(scenario, view.notation)

    def has_remarks(self, moment: Moment) -> bool:
        return moment in self.notes or moment in self.errata

    def slide(self, snapshot: Snapshot) -> Slide | None:
        """None for a moment at which nothing happens."""
        moment, draft = snapshot.moment, self._draft(snapshot)
        if moment.kind == "start":
            slide = titled(self.scenario.heading, self._opening(snapshot, draft), moment)
        else:
            slide = Slide(draft.title, self._blocks(snapshot, draft), moment, draft.settings)
        return spelled_slide(slide, self.scenario) if slide.blocks else None

    def _opening(self, snapshot: Snapshot, draft: Draft) -> list[Block]:
        scenario, view = self.scenario, self.view
        if view.detail in ("lines", "summary"):
            return opening_blocks(scenario, view) + said(floats_remark(snapshot.frame), style="muted")
        start, value = "", scenario.default_value
        is_worth_a_table = not has_one_starting_value(scenario) or snapshot.moment in self.errata
        if draft.draw and not is_worth_a_table and (view.has_pictures or scenario.world.grid):
            how = "undefined" if value is None else f"at {view.notation.ratio(value).text}"
            start, draft = f"{scenario.algorithm.main_table} starts {how}.", draft._replace(draw=None)
        blocks = opening_blocks(scenario, view, start)
        has_board = any(block.role is Role.BOARD for block in blocks)
        own = [b._replace(role=Role.TEXT) if has_board else b for b in self._blocks(snapshot, draft)]
        return [*blocks, *legend(scenario, view), *own]

    def _blocks(self, snapshot: Snapshot, draft: Draft) -> list[Block]:
        moment, view, errata = snapshot.moment, self.view, self.errata.get(snapshot.moment, [])
        blocks = list(draft.story)
        stage = max((block.stage for block in (*draft.story, *draft.working)), default=0) + bool(
            draft.reveals
        )
        if errata and view.as_printed:
            blocks += [
                *self._as_printed(draft.working, errata, stage),
                *going_on(errata, view.notation, True, stage),
            ]
        else:
            blocks += draft.working or self._right_lines(snapshot, errata)
            if errata and draft.working:
                # The right result stands alone for a stage, before the source's is set beside it.
                draft, stage = draft._replace(earlier=[*draft.earlier, (stage, draft.sheet)]), stage + 1
            blocks += errata_blocks(errata, self.typesetter, stage)
        blocks += self._tables(draft, errata, stage)
        if errata and not view.as_printed:
            blocks += going_on(errata, view.notation, False, stage)
        blocks += [block._replace(stage=stage + block.stage) for block in draft.after]
        stage = max((block.stage for block in blocks), default=0)
        return (
            blocks
            + said(floats_remark(snapshot.frame), style="muted", stage=stage)
            + self.note(moment, stage)
        )

    def _right_lines(self, snapshot: Snapshot, errata: Sequence[Erratum]) -> list[Block]:
        """For a slide that has no working of its own to set beside the source's."""
        terms = {erratum.claim.quantity: snapshot.working(erratum.claim.quantity) for erratum in errata}
        lines = [self.typesetter.line(name, term, term.value, "=") for name, term in terms.items() if term]
        return [Block(Equations(lines))] if lines else []

    def note(self, moment: Moment, stage: int = 0) -> list[Block]:
        lines = self.notes.get(moment, "").splitlines()
        return [
            Block(Sentence([Span("" if i else "Note: ", "strong"), *prose_spans(line)]), stage)
            for i, line in enumerate(lines)
        ]

    def _draft(self, snapshot: Snapshot) -> Draft:
        if isinstance(snapshot, LearningSnapshot):
            return learning_draft(snapshot, self.view)
        from rltrace.engine.plan_snapshot import PlanSnapshot
        from rltrace.slides.planning import planning_draft

        assert isinstance(snapshot, PlanSnapshot)
        return planning_draft(snapshot, self.view)

    def _as_printed(self, working: Sequence[Block], errata: Sequence[Erratum], stage: int) -> list[Block]:
        """The source's lines, in place of the right ones for the same cells."""
        listed = {erratum.claim.quantity for erratum in errata}
        misplaced = any(rival.written_to for erratum in errata for rival in erratum.mistakes[:1])
        kept = [
            block
            for block in working
            if not (
                block.is_working and (misplaced or listed & {getattr(e, "cell", None) for e in block.reveals})
            )
        ]
        return [
            *kept,
            Block(
                Equations(source_lines(errata, self.typesetter)), stage, joins=bool(kept), role=Role.WORKING
            ),
        ]

    def _tables(self, draft: Draft, errata: Sequence[Erratum], stage: int) -> list[Block]:
        draw = draft.draw
        if draw is None or not (tables := draw(draft.sheet)):
            return []
        if printed := printed_sheet(draft.sheet, errata):
            right = draw(replace(draft.sheet, is_compared=True))
            tables = draw(printed) if self.view.as_printed else _beside(right, draw(printed))
        is_staged = self.view.is_staged
        earlier = [
            (start, Tables(draw(sheet))) for start, sheet in draft.earlier if is_staged and start < stage
        ]
        return [Block(Tables(tables), stage, earlier, reveals=draft.reveals, role=Role.BOARD)]


def _has_a_slip(table: Table) -> bool:
    drawn = table.picture.boxes if isinstance(table.picture, GridMap) else []
    return any(box.style == "slip" for boxes in (*table.rows, drawn) for box in boxes)


def _beside(right: Sequence[Table], printed: Sequence[Table]) -> list[Table]:
    """Of the source's tables, only those that differ are shown."""
    differing = list(filter(_has_a_slip, printed))
    corners = [table.header[:1] for table in differing]
    return [
        *(table for table in right if table.header[:1] not in corners),
        *(captioned(t._replace(caption=""), "By the rule") for t in right if t.header[:1] in corners),
        *(captioned(table._replace(caption=""), "On the slide") for table in differing),
    ]
