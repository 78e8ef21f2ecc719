"""When a number that somebody wrote stands for a value."""

import math
from fractions import Fraction

from rltrace.model.numbers import Number, as_fraction, decimal_places, equal, leading_place
from rltrace.model.quantities import Claim, Value

_FLOAT_NOISE = 1e-6  # relative; enough for a few steps in single precision
_NOISE_AROUND_ZERO = 1e-12
_HALF = Fraction(1, 2) + Fraction(1, 10**6)  # A run in floats may have just missed a half.


def number_in(value: Value) -> Number | None:
    """None for actions, and for `undefined`."""
    return None if isinstance(value, tuple) else value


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


def is_unrounded(given: Value, value: Value) -> bool:
    """Whether it is the value itself, as a calculator or a program would print it."""
    if not (pair := _numbers(given, value)):
        return is_same(given, value)
    return math.isclose(*pair, rel_tol=_FLOAT_NOISE, abs_tol=_NOISE_AROUND_ZERO)


def is_rounded_to(decimals: int, given: Number, value: Number) -> bool:
    """A half may go either way."""
    (a, b), (c, d) = as_fraction(given).as_integer_ratio(), as_fraction(value).as_integer_ratio()
    up, down = 10 ** max(decimals, 0), 10 ** max(-decimals, 0)
    is_that_short = a * up % (b * down) == 0
    return bool(
        is_that_short and abs(a * d - c * b) * up * _HALF.denominator <= b * d * down * _HALF.numerator
    )


def is_right(given: Value, value: Value, digits: int) -> bool:
    """As a student is judged: the value, or it rounded to three or more significant digits or to `digits`."""
    if is_unrounded(given, value):
        return True
    if not (pair := _numbers(given, value)) or not math.isclose(*pair, rel_tol=0.01, abs_tol=10.0**-digits):
        return False
    three_digits = 2 - leading_place(pair[1])
    more_digits = range(three_digits, (decimal_places(as_fraction(pair[0])) or 0) + 1)
    return any(is_rounded_to(decimals, *pair) for decimals in (digits, three_digits, *more_digits))
