"""A snapshot's slide: its draft, with errata, tables and notes in their places."""

from collections import defaultdict
from collections.abc import Sequence

from rltrace.engine.snapshot import LearningSnapshot, Snapshot
from rltrace.mistakes.errata import Erratum, as_printed, explain_errata
from rltrace.model.events import Frame, ToFloats
from rltrace.model.quantities import Moment
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import Block, Equations, Sentence, Slide, Span, Table, Tables, View, said
from rltrace.slides.draft import Draft
from rltrace.slides.errata import errata_blocks, going_on, printed_sheet, source_lines
from rltrace.slides.learning import learning_draft
from rltrace.slides.opening import opening_blocks
from rltrace.slides.tables import captioned
from rltrace.slides.typeset import Typesetter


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
        moment, view = snapshot.moment, self.view
        draft, errata = self._draft(snapshot), self.errata.get(moment, [])
        blocks = opening_blocks(self.scenario, view.detail == "full") if moment.kind == "start" else []
        if moment.kind == "start" and view.detail in ("lines", "summary"):
            return Slide(
                self.scenario.heading, blocks + said(floats_remark(snapshot.frame), style="muted"), moment
            )
        blocks += draft.story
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
        blocks += said(floats_remark(snapshot.frame), style="muted", stage=stage) + self.note(moment, stage)
        return Slide(draft.title or self.scenario.heading, blocks, moment) if blocks else None

    def _right_lines(self, snapshot: Snapshot, errata: Sequence[Erratum]) -> list[Block]:
        """For a slide that has no working of its own to set beside the source's."""
        terms = {erratum.claim.quantity: snapshot.working(erratum.claim.quantity) for erratum in errata}
        lines = [self.typesetter.line(name, term, term.value, "=") for name, term in terms.items() if term]
        return [Block(Equations(lines))] if lines else []

    def note(self, moment: Moment, stage: int = 0) -> list[Block]:
        lines = self.notes.get(moment, "").splitlines()
        return [
            Block(Sentence([Span("" if i else "Note: ", "strong"), Span(line)]), stage)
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
            Block(Equations(source_lines(errata, self.typesetter)), stage, joins=bool(kept), is_working=True),
        ]

    def _tables(self, draft: Draft, errata: Sequence[Erratum], stage: int) -> list[Block]:
        draw = draft.draw
        if draw is None or not (tables := draw(draft.sheet)):
            return []
        if printed := printed_sheet(draft.sheet, errata):
            tables = draw(printed) if self.view.as_printed else _beside(tables, draw(printed))
        is_staged = self.view.is_staged and stage > 0
        earlier = [
            (start, Tables(draw(sheet))) for start, sheet in draft.earlier if is_staged and start < stage
        ]
        return [Block(Tables(tables), stage, earlier, reveals=draft.reveals)]


def _beside(right: Sequence[Table], printed: Sequence[Table]) -> list[Table]:
    """Of the source's tables, only those that differ are shown."""
    differing = [table for table in printed if any(box.style == "slip" for row in table.rows for box in row)]
    corners = {table.header[0] for table in differing}
    return [
        *(table for table in right if table.header[0] not in corners),
        *(
            captioned(table._replace(caption=""), "By the rule")
            for table in right
            if table.header[0] in corners
        ),
        *(captioned(table._replace(caption=""), "On the slide") for table in differing),
    ]
