"""A whole run as slides, at the detail asked for."""

from collections.abc import Iterator

from rltrace.engine.positions import as_range, is_fixed_point, is_within, past_the_end, position, unit_of
from rltrace.engine.run import Run
from rltrace.engine.snapshot import Snapshot
from rltrace.engine.timeline import Selection
from rltrace.model.events import Frame, ToFloats, Update
from rltrace.model.quantities import END, START
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import GLUE, Block, Equation, Equations, Slide, View, said
from rltrace.slides.errata import errata_blocks, source_lines, stated
from rltrace.slides.presenter import Presenter, floats_remark
from rltrace.slides.typeset import labelled

FIRST_STEPS, FIRST_SWEEPS = 30, 10  # of a long run
_LINES_A_SLIDE = 12


def slides_of(scenario: Scenario, view: View) -> Iterator[Slide]:
    presenter = Presenter(scenario, view)
    first = FIRST_SWEEPS if scenario.algorithm.plans else FIRST_STEPS
    is_shortened = view.detail is None and view.steps is None
    last, for_the_end = 0, list[Block]()
    steps = range(0) if view.detail == "summary" else as_range((1, first) if is_shortened else view.steps)
    run = Run(presenter.scenario, Selection(steps, {*presenter.notes, *presenter.errata}))
    lines = _Lines(presenter)
    for frame in run:
        last = max(last, frame.steps)
        if frame.moment == START:
            yield from filter(None, [presenter.slide(run.snapshot(frame))])
        elif frame.moment != END:
            last = position(frame, scenario)
            is_kept = presenter.has_remarks(frame.moment) or is_fixed_point(frame, scenario)
            is_late = is_shortened and last > first and not is_kept
            if view.detail == "summary" or is_late or not is_within(view.steps, last):
                if ToFloats in map(type, frame.events):
                    for_the_end += said(floats_remark(frame), style="muted")
                if view.detail == "summary" and frame.moment in presenter.errata:
                    for_the_end += _errata_in_brief(presenter, frame)
            elif view.detail == "lines":
                yield from lines.add(run.snapshot(frame))
            else:
                yield from filter(None, [presenter.slide(run.snapshot(frame))])
    if view.detail == "lines" and is_within(view.steps, last) and frame.all(Update):
        yield from lines.add(run.snapshot(frame))
    yield from lines.flush()
    if view.steps and view.steps[0] > last:
        raise past_the_end(view.steps[0], last)
    if is_shortened and last > first:
        for_the_end[:0] = said(_how_to_see_the_rest(scenario, first, last), style="muted")
    if is_within(view.steps, last) and (result := presenter.slide(run.snapshot(frame))):
        yield result._replace(blocks=[*for_the_end, *result.blocks])


def _how_to_see_the_rest(scenario: Scenario, first: int, last: int) -> str:
    unit = f"{unit_of(scenario).title()}s"
    return (
        f"{unit} {first + 1} to {last:,} are left out. "
        f"See some with --steps{GLUE}{first + 1}:{min(last, 2 * first)}, "
        f"or all with --detail{GLUE}lines or --detail{GLUE}full."
    )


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
        lines = [typesetter.line(update.cell, update.working, update.new) for update in snapshot.updates()]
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
            yield Slide("", remarks)

    def flush(self) -> Iterator[Slide]:
        if self.rows:
            yield Slide("", [Block(Equations(self.rows), joins=True)])
        self.rows = []
