"""One slip that shows in several answers: a δ that traces share out, or a reward in several returns.

Each comes to the same as one step's reward being off by some amount. The amount is worked out from one wrong
answer, and the others are held against it.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rltrace.marking.carrying import Expected
from rltrace.mistakes.rounding import slack_of_what_is_written
from rltrace.model.events import Frame, Update
from rltrace.model.numbers import Number
from rltrace.model.quantities import Ask, Cell
from rltrace.model.terms import Term, leaf

Slopes = dict[int, float]  # for a step, what an answer gains if that step's reward is 1 higher
_LONGEST_RETURN = 200  # steps
_ANCHORS = 3  # Wrong answers that are tried as the source of a slip, at each step.


class _Error(NamedTuple):
    ask: Ask
    size: float
    slack: float
    slope: float


def slope_in(term: Term, part: Term) -> float:
    """Working is linear in each of its targets, returns, traces and old values."""
    raised = leaf(part.role, part.value + 1)
    return float(term.rewritten(lambda each: raised if each == part else None).value - term.value)


def _steps_of(source: Term, frame: Frame) -> range:
    """Those whose rewards a target or a return adds up."""
    count = sum(part.role in ("reward", "rewards") for part in source.walk())
    count = _LONGEST_RETURN if source.find("next_return") else count
    if source.role == "g" and source.cell:
        turn = int(unicodedata.normalize("NFKC", source.cell.name[1:]))
        first = frame.steps - len(frame.trail) + turn
        return range(first, min(first + count, frame.steps + 1))
    if source.role == "g" and frame.moment.kind == "step":
        return range(frame.steps, frame.steps + count)
    return range(frame.steps - count + 1, frame.steps + 1)


def _slopes(term: Term, frame: Frame, gamma: float, earlier: Mapping[Cell, Slopes]) -> Slopes:
    """`earlier` has those of the cells that this moment has already written."""
    slopes = defaultdict[int, float](float)
    if source := term.find("g") or term.find("target"):
        slope = slope_in(term, source)
        for power, step in enumerate(_steps_of(source, frame)):
            slopes[step] += slope * gamma**power
    for cell, part in {part.cell: part for part in term.walk() if part.kind == "leaf"}.items():
        if cell and earlier.get(cell):
            slope = slope_in(term, part)
            for step, own in earlier[cell].items():
                slopes[step] += slope * own
    return slopes


def _slopes_of_answer(ask: Ask, expected: Expected, gamma: float) -> Slopes:
    assert expected.term
    quantity, earlier = ask[1], dict[Cell, Slopes]()
    updates = [u for u in expected.frame.all(Update) if u.term and u.cell.arguments == quantity.arguments]
    last = {update.cell: update for update in updates}
    for update in updates:
        if update is not last[update.cell]:
            earlier[update.cell] = _slopes(update.working, expected.frame, gamma, earlier)
    return _slopes(expected.term, expected.frame, gamma, earlier)


def _agreeing(errors: list[_Error]) -> Iterator[list[_Error]]:
    """Groups of two or more that one amount explains. The steepest slope tells that amount best."""
    errors = sorted(errors, key=lambda error: -abs(error.slope))
    for anchor in errors[:_ANCHORS]:
        group = [
            error
            for error in errors
            if abs(error.size - anchor.size * (share := error.slope / anchor.slope))
            <= error.slack + anchor.slack * abs(share)
        ]
        if len(group) > 1:
            yield group


def shared_slips(wrong: Mapping[Ask, tuple[Number, Expected]], gamma: float) -> dict[Ask, Ask]:
    """For each wrong answer that needs no slip of its own, the one that pays for it."""
    by_step = defaultdict[int, list[_Error]](list)
    for ask, (given, expected) in wrong.items():
        if expected.term and len(wrong) > 1:
            slack = expected.slack + slack_of_what_is_written(given)
            for step, slope in _slopes_of_answer(ask, expected, gamma).items():
                if slope:
                    by_step[step].append(_Error(ask, float(given - expected.term.value), slack, slope))
    order = {ask: position for position, ask in enumerate(wrong)}
    payers: dict[Ask, Ask] = {}
    explained: set[Ask] = set()
    for group in sorted(
        (group for errors in by_step.values() for group in _agreeing(errors)), key=len, reverse=True
    ):
        if len(asks := [error.ask for error in group if error.ask not in explained]) > 1:
            earliest = min(asks, key=order.__getitem__)[0]
            payer = next(ask for ask in asks if ask[0] == earliest)
            payers |= {ask: payer for ask in asks if ask != payer}
            explained.update(asks)
    return payers
