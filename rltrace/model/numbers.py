"""Exact fractions, the floats that take over from them, and how both are written."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from rltrace.model import limits

Number = Fraction | float
ZERO, ONE = Fraction(0), Fraction(1)
FLOAT_TOLERANCE = 1e-9
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TOO_LONG: int = 10**limits.EXACT_DIGITS
_LONGEST_READABLE_DENOMINATOR = 10**9


def too_long(value: Fraction) -> bool:
    numerator, denominator = value.as_integer_ratio()
    return denominator >= _TOO_LONG or abs(numerator) >= _TOO_LONG


def size(value: Number) -> Number:
    """abs(), which a type checker cannot follow through a union."""
    return value if value >= 0 else -value


def equal(a: Number, b: Number) -> bool:
    """Exactly equal, or as close as floats can be trusted."""
    if isinstance(a, float) or isinstance(b, float):
        return size(a - b) <= FLOAT_TOLERANCE * max(1, size(b))
    return a == b


def as_fraction(value: Number) -> Fraction:
    # By its shortest decimal form, so that the float 0.105 rounds as 0.105 does.
    if isinstance(value, float):
        return Fraction(*Decimal(repr(float(value))).as_integer_ratio())
    return value if type(value) is Fraction else Fraction(value)


def rounded(value: Number, decimals: int) -> Fraction:
    """Half away from zero, as people round by hand."""
    numerator, denominator = as_fraction(value).as_integer_ratio()
    up, down = 10 ** max(decimals, 0), 10 ** max(-decimals, 0)
    units = (2 * abs(numerator) * up + denominator * down) // (2 * denominator * down)
    return Fraction(units * down if numerator >= 0 else -units * down, up)


def leading_place(value: Number) -> int:
    """The power of ten of the first significant digit."""
    return math.floor(math.log10(abs(float(value)) or 1))


def to_significant(value: Number, digits: int) -> Fraction:
    return rounded(value, digits - 1 - leading_place(value))


def decimal_places(value: Fraction) -> int | None:
    """How many decimals write the value in full, if any number of them does."""
    rest, places = value.denominator, 0
    while (factor := math.gcd(rest, 10)) > 1:
        rest, places = rest // factor, places + 1
    return places if rest == 1 else None


def decimals_of(value: Number) -> float:
    """Infinitely many for a fraction such as 1/3."""
    places = decimal_places(as_fraction(value))
    return math.inf if places is None else places


def _decimal(value: Fraction, places: int) -> str:
    digits = str(abs(value.numerator) * 10**places // value.denominator).rjust(places + 1, "0")
    return ("-" if value.numerator < 0 else "") + (
        f"{digits[:-places]}.{digits[-places:]}" if places else digits
    )


def in_full(value: Number) -> str:
    """Text that reads back as the same number."""
    if isinstance(value, float):
        return repr(float(value) + 0.0)
    places = decimal_places(value)
    return str(value) if places is None else _decimal(value, places)


class Shown(NamedTuple):
    text: str
    is_exact: bool = True

    @property
    def sign(self) -> str:
        return "=" if self.is_exact else "≈"

    @property
    def in_words(self) -> str:
        return self.text if self.is_exact else f"about {self.text}"


class Notation(NamedTuple):
    digits: int = 4
    fractions: bool = False

    def value(self, value: Number | None) -> Shown:
        if value is None:
            return Shown("undefined")
        if isinstance(value, float):
            if abs(value) >= 1e15:
                return Shown(f"{value:.{self.digits}e}", is_exact=False)
        elif self.fractions:
            return Shown(str(value))
        exact = as_fraction(value)
        places = decimal_places(exact)
        if places is not None and places <= self.digits:
            return Shown(_decimal(exact, places))
        return Shown(_decimal(rounded(exact, self.digits), self.digits), is_exact=False)

    def ratio(self, value: Number) -> Shown:
        """A probability or a parameter: never rounded while a readable exact form exists."""
        if isinstance(value, float) or self.fractions or value.denominator > _LONGEST_READABLE_DENOMINATOR:
            return self.value(value)
        return Shown(in_full(value))

    def equation(self, name: object, value: Number | None) -> str:
        shown = self.value(value)
        return f"{name} {shown.sign} {shown.text}"


def subscripted(symbol: str, number: int) -> str:
    return symbol + str(number).translate(_SUBSCRIPTS)
