"""Slips that go on showing at later moments, in a cell that the student was not asked to write down."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from rltrace.marking.carrying import Expected
from rltrace.marking.shared_slips import slope_in
from rltrace.mistakes.catalogue import Rival
from rltrace.mistakes.precision import number_in
from rltrace.mistakes.rounding import is_within, slack_of_what_is_written
from rltrace.model.memory import counts_of
from rltrace.model.numbers import Number, rounded
from rltrace.model.quantities import Ask, Cell, Moment
from rltrace.model.scenario import Overwrites, Scenario
from rltrace.model.schedule import SAMPLE_MEAN
from rltrace.model.terms import Term, leaf

_ONE_MORE_ROUNDING = 0.04  # The wrong count may give a step size that has to be rounded, as 1/3 does.


class HiddenSlip(NamedTuple):
    payer: Ask  # the answer that lost its mark for it
    cells: Overwrites


def _with_alpha(term: Term, alpha: Number) -> Number:
    return term.rewritten(lambda part: leaf(part.role, alpha) if part.role == "alpha" else None).value


def _miscount(cell: Cell, given: Number, expected: Expected, scenario: Scenario) -> dict[Cell, Number]:
    """The count, one too high or too low, that gives this answer."""
    if (term := expected.term) is None:
        return {}
    counts = cell._replace(name=counts_of(cell.name, scenario))
    slack = expected.slack + slack_of_what_is_written(given)
    if term.kind == "/" and (sum_cell := term.children[0].cell):
        total, count = (part.value for part in term.children)
        for n in (count - 1, count + 1):
            if n > 0 and is_within(slack + _ONE_MORE_ROUNDING, given, total / n):
                return {counts: n, sum_cell: total}
    elif scenario.alpha and scenario.alpha.expression == SAMPLE_MEAN and (alpha := term.find("alpha")):
        for visits in (round(1 / alpha.value) - 1, round(1 / alpha.value) + 1):
            if visits > 0 and is_within(
                slack + _ONE_MORE_ROUNDING, given, _with_alpha(term, Fraction(1, visits))
            ):
                return {counts: visits}
    return {}


def _own_trace(given: Number, term: Term | None) -> dict[Cell, Number]:
    """The trace that gives this answer."""
    if not (term and (trace := term.find("trace")) and trace.cell and (slope := slope_in(term, trace))):
        return {}
    return {trace.cell: trace.value + rounded((given - term.value) / slope, 6)}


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
            and (number := number_in(rival.value)) is not None
        }
        if cell in written:
            yield HiddenSlip(ask, {moment: written})
