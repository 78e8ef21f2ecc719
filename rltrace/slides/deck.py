"""A whole run as slides, at the detail asked for."""

from collections.abc import Iterator, Sequence

from rltrace.engine.positions import as_range, is_fixed_point, is_within, past_the_end, position, unit_of
from rltrace.engine.run import Run
from rltrace.engine.snapshot import LearningSnapshot, Snapshot
from rltrace.engine.timeline import Selection
from rltrace.model.events import Frame, ToFloats, Update
from rltrace.model.method import Learns
from rltrace.model.quantities import END, START
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import GLUE, Block, Equation, Equations, Slide, Table, Tables, said
from rltrace.slides.errata import errata_blocks, source_lines, stated
from rltrace.slides.presenter import Presenter, floats_remark
from rltrace.slides.spelling import spelled, spelled_slide
from rltrace.slides.typeset import labelled
from rltrace.slides.view import View

FIRST_STEPS, FIRST_SWEEPS = 30, 10  # of a long run
_LINES_A_SLIDE = 12


def slides_of(scenario: Scenario, view: View) -> Iterator[Slide]:
    shown: dict[str, object] = {}
    learned = tuple(f"{name}(" for name in (*scenario.learned_tables, scenario.algorithm.main_table))
    for slide in _slides(scenario, view):
        # A result has all that was learned, and a slide that is built up keeps its tables in view.
        shortened = _without_repeats(slide, shown, learned if slide.moment == END else ())
        yield slide if view.is_staged and slide.moment != END else shortened


def _without_repeats(slide: Slide, shown: dict[str, object], kept: tuple[str, ...]) -> Slide:
    """A table that marks nothing, and is as it was when last shown, is left out."""

    def is_wanted(table: Table) -> bool:
        boxes = [box for row in table.rows for box in row]
        if table.picture or table.is_map or table.caption or not any(box.cell for box in boxes):
            return True
        title, texts = str(table.header), [box.text for box in boxes]
        is_new, shown[title] = shown.get(title) != texts, texts
        return is_new or any(box.mark != "{}" or box.cell.startswith(kept) for box in boxes)

    blocks = []
    for block in slide.blocks:
        if not isinstance(block.content, Tables):
            blocks.append(block)
        elif tables := list(filter(is_wanted, block.content.tables)):
            blocks.append(block._replace(content=Tables(tables)))
    return slide._replace(blocks=blocks)


def _slides(scenario: Scenario, view: View) -> Iterator[Slide]:
    presenter = Presenter(scenario, view)
    first = FIRST_SWEEPS if scenario.algorithm.plans else FIRST_STEPS
    is_shortened = view.detail is None and view.steps is None
    last, for_the_end = 0, list[Block]()
    steps = range(0) if view.detail == "summary" else as_range((1, first) if is_shortened else view.steps)
    run = Run(presenter.scenario, Selection(steps, {*presenter.notes, *presenter.errata}))
    gathered = _Lines(presenter) if view.detail == "lines" else _Slides(presenter)
    for frame in run:
        last = max(last, frame.steps)
        if frame.moment == START:
            yield from filter(None, [] if view.is_excerpt else [presenter.slide(run.snapshot(frame))])
        elif frame.moment != END:
            last = position(frame, scenario)
            is_kept = presenter.has_remarks(frame.moment) or is_fixed_point(frame, scenario)
            is_late = is_shortened and last > first and not is_kept
            if view.detail == "summary" or is_late or not is_within(view.steps, last):
                if ToFloats in map(type, frame.events):
                    for_the_end += said(floats_remark(frame), style="muted")
                if view.detail == "summary" and frame.moment in presenter.errata:
                    for_the_end += _errata_in_brief(presenter, frame)
            else:
                yield from gathered.add(run.snapshot(frame))
    if view.detail == "lines" and is_within(view.steps, last) and frame.all(Update):
        yield from gathered.add(run.snapshot(frame))
    yield from gathered.flush()
    if view.steps and view.steps[0] > last:
        raise past_the_end(view.steps[0], last)
    if is_shortened and last > first:
        for_the_end[:0] = said(_what_is_left_out(scenario, view, first, last), style="muted")
    has_result = is_within(view.steps, last) and not (view.is_excerpt and view.detail != "summary")
    if has_result and (result := presenter.slide(run.snapshot(frame))):
        yield result._replace(blocks=[*spelled(for_the_end, scenario), *result.blocks])


def _what_is_left_out(scenario: Scenario, view: View, first: int, last: int) -> str:
    unit = f"{unit_of(scenario).title()}s"
    return f"{unit} {first + 1} to {last:,} are left out." + view.hint(
        f" See some with --steps{GLUE}{first + 1}:{min(last, 2 * first)}, "
        f"or all with --detail{GLUE}lines or --detail{GLUE}full."
    )


class _Slides:
    """A slide a moment. In an export, the steps at which a method only waits share slides."""

    def __init__(self, presenter: Presenter) -> None:
        scenario, view = presenter.scenario, presenter.view
        self.presenter, self.walk = presenter, None
        is_one_step = view.steps is not None and view.steps[0] == view.steps[1]
        if scenario.algorithm.learns is not Learns.AT_EACH_STEP and not (view.is_terminal or is_one_step):
            from rltrace.slides.walks import Walk

            self.walk = Walk(scenario, view)

    def add(self, snapshot: Snapshot) -> Iterator[Slide]:
        presenter, scenario = self.presenter, self.presenter.scenario
        has_remarks = snapshot.moment in presenter.errata or floats_remark(snapshot.frame)
        if self.walk and isinstance(snapshot, LearningSnapshot) and snapshot.transition and not has_remarks:
            yield from (
                spelled_slide(slide, scenario) for slide in self.walk.add(snapshot, snapshot.transition)
            )
            if note := presenter.note(snapshot.moment):
                yield from self.flush(note)
        elif slide := presenter.slide(snapshot):
            if self.walk and snapshot.moment.kind == "episode" and scenario.algorithm.averages_returns:
                self.walk.drop_if_told_by(len(snapshot.frame.trail))
            yield from self.flush()
            yield slide

    def flush(self, note: Sequence[Block] = ()) -> Iterator[Slide]:
        for slide in self.walk.flush() if self.walk else ():
            yield spelled_slide(slide._replace(blocks=[*slide.blocks, *note]), self.presenter.scenario)


def _errata_in_brief(presenter: Presenter, frame: Frame) -> list[Block]:
    errata, notation = presenter.errata[frame.moment], presenter.view.notation
    printed = ", ".join(f"{erratum.claim.quantity}={erratum.claim.text}" for erratum in errata)
    right = ", ".join(stated(erratum.claim.quantity, erratum.right, notation) for erratum in errata)
    verdict = (
        "the run goes on from that, as printed" if presenter.view.as_printed else f"by the rule, {right}"
    )
    return said(f"At {frame.moment} the slide has {printed}; {verdict}.", style="slip")


class _Lines:
    """--detail lines: one line an update, gathered into slides without titles."""

    def __init__(self, presenter: Presenter) -> None:
        self.presenter = presenter
        self.rows: list[Equation] = []

    def add(self, snapshot: Snapshot) -> Iterator[Slide]:
        presenter, moment = self.presenter, snapshot.moment
        typesetter, errata = presenter.typesetter, presenter.errata.get(moment, [])
        lines = [
            typesetter.brief_line(update.cell, update.working, update.new) for update in snapshot.updates()
        ]
        remarks = said(floats_remark(snapshot.frame), style="muted")
        if errata and presenter.view.as_printed:
            lines += source_lines(errata, typesetter)
            remarks += said("As printed: the run goes on from the slide's slip.", style="slip")
        else:
            remarks += errata_blocks(errata, typesetter, 0)
        for line in lines:
            self.rows.append(labelled(moment, line))
            if len(self.rows) == _LINES_A_SLIDE:
                yield from self.flush()
        if remarks:
            yield from self.flush()
            yield Slide("", spelled(remarks, presenter.scenario))

    def flush(self) -> Iterator[Slide]:
        if self.rows:
            yield Slide("", spelled([Block(Equations(self.rows), joins=True)], self.presenter.scenario))
        self.rows = []
