"""Slips that go on showing at later moments, in a cell that the student was not asked to write down."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from rltrace.engine.lookup import Ask
from rltrace.marking.carrying import Expected
from rltrace.marking.shared_slips import slope_in
from rltrace.model.memory import counts_of
from rltrace.model.numbers import Number
from rltrace.model.quantities import Cell, Moment
from rltrace.model.scenario import Overwrites, Scenario
from rltrace.model.schedule import SAMPLE_MEAN
from rltrace.model.terms import Term, leaf
from rltrace.teaching.mistakes import Rival
from rltrace.teaching.precision import as_number
from rltrace.teaching.rounding import is_within


class HiddenSlip(NamedTuple):
    payer: Ask  # the answer that lost its mark for it
    cells: Overwrites


def _with(term: Term, role: str, number: Number) -> Number:
    return term.rewritten(lambda part: leaf(role, number) if part.role == role else None).value


def _miscount(cell: Cell, given: Number, expected: Expected, scenario: Scenario) -> dict[Cell, Number]:
    """The count, one too high or too low, that gives this answer."""
    term, counts = (
        expected.term,
        cell._replace(name="N" if "N" in scenario.algorithm.tables else counts_of(cell.name)),
    )
    if term and term.kind == "/" and (total := term.children[0]).cell and (count := term.children[1]).cell:
        tried = {n: total.value / n for n in (count.value - 1, count.value + 1) if n > 0}
        kept = {total.cell: total.value}
    elif (
        term and scenario.alpha and scenario.alpha.expression == SAMPLE_MEAN and (alpha := term.find("alpha"))
    ):
        visits = round(1 / alpha.value)
        tried, kept = {n: _with(term, "alpha", Fraction(1, n)) for n in (visits - 1, visits + 1) if n > 0}, {}
    else:
        return {}
    slack = expected.slack + 0.05
    return next(({counts: n, **kept} for n, value in tried.items() if is_within(slack, given, value)), {})


def _own_trace(given: Number, term: Term | None) -> dict[Cell, Number]:
    """The trace that gives this answer."""
    if term and (trace := term.find("trace")) and trace.cell and (slope := slope_in(term, trace)):
        return {
            trace.cell: trace.value + Fraction(float(given - term.value) / slope).limit_denominator(10**4)
        }
    return {}


def wrong_counts_and_traces(
    departed: Mapping[Ask, tuple[Number, Expected]], wrong: Sequence[Ask], scenario: Scenario
) -> Iterator[HiddenSlip]:
    """Of the answers that `departed` from what was expected, the `wrong` ones have lost their mark."""
    last_wrong = {quantity: moment for moment, quantity in wrong}
    traces = defaultdict[Moment, dict[Cell, Number]](dict)
    for (moment, cell), (given, expected) in departed.items():
        if last_wrong.get(cell, moment) != moment:
            traces[moment] |= _own_trace(given, expected.term)
            if counts := _miscount(cell, given, expected, scenario):
                yield HiddenSlip((moment, cell), {moment: counts})
    payers = {ask[0]: ask for ask in reversed(wrong)}
    yield from (HiddenSlip(payers[m], {m: cells}) for m, cells in traces.items() if cells and m in payers)


def misplaced_updates(
    left_alone: Sequence[Ask], rivals_of: Callable[[Ask], Sequence[Rival]]
) -> Iterator[HiddenSlip]:
    """A cell that is blank or unchanged may have had its update written to the next pair."""
    for ask in left_alone:
        moment, cell = ask
        written = {
            rival.written_to or cell: number
            for rival in rivals_of(ask)
            if rival.mistake == "wrong-cell"
            and rival.written_to != cell
            and (number := as_number(rival.value)) is not None
        }
        if cell in written:
            yield HiddenSlip(ask, {moment: written})
