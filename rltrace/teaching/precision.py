"""When a number that somebody wrote stands for a value."""

import math

from rltrace.model.numbers import Number, equal, rounded, to_significant
from rltrace.model.quantities import Claim, Value

_MOST_SIGNIFICANT = 17


def _numbers(given: Value, value: Value) -> tuple[Number, Number] | None:
    if given is None or value is None or isinstance(given, tuple) or isinstance(value, tuple):
        return None
    return given, value


def is_same(given: Value, value: Value) -> bool:
    if isinstance(given, tuple) and isinstance(value, tuple):
        return set(given) == set(value)
    pair = _numbers(given, value)
    return equal(*pair) if pair else given == value


def holds(claim: Claim, value: Value) -> bool:
    """As `expect` judges: exactly, or within half a unit of the last digit after a ~."""
    if claim.margin is None or not (pair := _numbers(claim.value, value)):
        return is_same(claim.value, value)
    nearest = min(max(pair[1], pair[0] - claim.margin), pair[0] + claim.margin)
    return equal(nearest, pair[1])


def is_right(given: Value, value: Value, digits: int) -> bool:
    """As a student is judged: the value, or it rounded to three or more significant digits or to `digits`."""
    if is_same(given, value):
        return True
    if not (pair := _numbers(given, value)):
        return False
    given, value = pair
    if given == rounded(value, digits):
        return True
    is_near = math.isclose(given, value, rel_tol=0.01)
    return is_near and any(given == to_significant(value, k) for k in range(3, _MOST_SIGNIFICANT + 1))


def is_two_digits(given: Value, value: Value) -> bool:
    pair = _numbers(given, value)
    return pair is not None and pair[0] == to_significant(pair[1], 2)
