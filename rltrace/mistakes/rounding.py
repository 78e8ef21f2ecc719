"""How far honest rounding can take an answer from its value.

Somebody may round, or cut off, every number of a piece of working to two decimals. A number's slack is the
most that this can move it. Working whose numbers are all that short has no slack at all.
"""

import math
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from rltrace.model.numbers import ONE, Number, decimals_of, leading_place
from rltrace.model.quantities import Cell
from rltrace.model.terms import Term, leaf

_LAST_BITS = 1e-7  # in units of the last digit, so that the float 0.29 counts as 29 hundredths
_GIVEN_FACTORS = ("alpha", "gamma", "lambda", "feature")


class _Rough(NamedTuple):
    value: float
    slack: float


def _cut_off(magnitude: float, decimals: int) -> float:
    return math.floor(magnitude * 10.0**decimals + _LAST_BITS) / 10.0**decimals


def _rounded(magnitude: float, decimals: int) -> float:
    return _cut_off(magnitude + 0.5 / 10.0**decimals, decimals)


def _written_down(number: _Rough) -> _Rough:
    """With the slack of one more rounding. Three significant digits count, since a sheet allows them."""
    magnitude = abs(number.value)
    least, most = abs(magnitude - number.slack), magnitude + number.slack
    decimals = min(2, 2 - leading_place(magnitude)) if magnitude >= 10 else 2
    low = min(_cut_off(least, 2), _rounded(least, decimals))
    high = max(_rounded(most, 2), _rounded(most, decimals))
    slack = max(number.slack, magnitude - low, high - magnitude)
    return _Rough(number.value, slack if slack > 1e-12 * magnitude else 0.0)


def _given_factor(value: float) -> _Rough:
    """Nobody takes α = 0.004 for 0, or γ = 0.999 for 1, and a large δ would multiply that slack."""
    gap = min(abs(value), abs(1 - value))
    if not gap or math.isclose(gap, _rounded(gap, 1 - leading_place(gap))):
        return _Rough(value, 0.0)
    return _Rough(value, min(_written_down(_Rough(value, 0.0)).slack, 10.0 ** leading_place(gap)))


def _product(a: _Rough, b: _Rough) -> _Rough:
    slack = abs(a.value) * b.slack + abs(b.value) * a.slack + a.slack * b.slack
    return _written_down(_Rough(a.value * b.value, slack))


def _rough(term: Term, cells: Mapping[Cell, float]) -> _Rough:
    if term.role in _GIVEN_FACTORS:
        return _given_factor(float(term.value))
    if term.kind == "leaf":
        return _written_down(_Rough(float(term.number), cells.get(term.cell, 0.0) if term.cell else 0.0))
    parts = [_rough(child, cells) for child in term.children]
    if term.kind == "*":
        return reduce(_product, parts)
    value, slack = float(term.value), sum(part.slack for part in parts)
    if term.kind == "/":
        slack /= abs(parts[1].value)
    elif term.kind == "^":
        slack = (parts[0].value + parts[0].slack) ** parts[1].value - value
    elif term.kind == "max":
        slack = max(part.value + part.slack - value for part in parts)
    return _written_down(_Rough(value, max(slack, 0.0)))


def _other_form(term: Term) -> Term | None:
    """Q + α·(target − Q) is also worked as (1 − α)·Q + α·target, and a mean as such an update."""
    if term.kind == "/" and (g := (total := term.children[0]).find("g")):
        count = term.children[1].value
        old = leaf("", (total.value - g.value) / (count - 1) if count > 1 else g.value)
        alpha, target = leaf("alpha", ONE / count), g
    elif term.kind == "+" and (parts := term.children[-1].children) and len(parts) == 2:
        old, (alpha, delta) = term.children[0], parts
        if alpha.role != "alpha" or delta.kind != "-":
            return None
        target = delta.children[0]
    else:
        return None
    return leaf("alpha", 1 - alpha.value) * old + alpha * target


def slack_of(term: Term, cells: Mapping[Cell, float]) -> float:
    """`cells` has the slack of those that were themselves rounded, or worked out with rounding."""
    forms = filter(None, (term, _other_form(term)))
    return max(_rough(form, cells).slack for form in forms)


def slack_at_the_end(value: Number, digits: int) -> float:
    """Of rounding or cutting off the value alone, in any way that is allowed and leaves a digit."""
    magnitude, first = abs(float(value)), leading_place(value)
    cut = _cut_off(magnitude, max(2, -first))
    roundings = [
        _rounded(magnitude, 2) or magnitude,
        _rounded(magnitude, digits),
        _rounded(magnitude, 2 - first),
    ]
    return max(abs(each - magnitude) for each in (cut, *roundings))


def slack_of_what_is_written(given: Number) -> float:
    """How far it may be from the number that it was rounded or cut off from. 0.5 may stand for 0.50."""
    decimals = decimals_of(given)
    has_three_digits = decimals <= 2 - leading_place(given)
    return max(10.0 ** -max(decimals, 2), 10.0 ** (leading_place(given) - 2) / 2 if has_three_digits else 0.0)


def slack_of_two_digits(value: Number) -> float:
    magnitude = abs(float(value))
    return abs(_rounded(magnitude, 1 - leading_place(value)) - magnitude)


def is_within(slack: float, given: Number, value: Number) -> bool:
    return abs(float(given - value)) <= slack * (1 + 1e-6)
