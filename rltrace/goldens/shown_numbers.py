"""Whether a number in a golden stands for a value."""

import re
from collections.abc import Iterable
from fractions import Fraction

from rltrace.model.numbers import Notation, Number, size
from rltrace.model.quantities import Value

DECIMAL = r"-?[0-9]{1,400}(?:\.[0-9]{1,400})?(?:e[-+][0-9]{1,3})?"
NUMBER = rf"{DECIMAL}(?:/[1-9][0-9]{{0,400}})?"
Difference = tuple[int, str]  # the golden's line, and how it differs


def shows(text: str, value: Value, digits: int) -> bool:
    """To the decimals shown, with room for the last bits of a float."""
    if value is None or isinstance(value, tuple) or not re.fullmatch(NUMBER, text):
        return value is None and text == "undefined"
    numerator, _, denominator = text.partition("/")
    shown = Fraction(numerator) / int(denominator or 1)
    unit = Fraction(10) ** (int(numerator.partition("e")[2] or 0) - digits)
    last_bits = 1e-12 * (abs(value) + 1e-3) if isinstance(value, float) else 0
    return size(shown - Fraction(value)) <= unit / 2 + Fraction(last_bits)


def shows_in_order(texts: Iterable[str], values: Iterable[Number], digits: int) -> bool:
    """A line may leave some of the values out."""
    remaining = iter(values)
    return all(any(shows(text, value, digits) for value in remaining) for text in texts)


def differs(name: object, text: str, value: Value, digits: int) -> str:
    now = ", ".join(value) if isinstance(value, tuple) else Notation(digits).value(value).text
    return f"the golden shows {text} for {name}, and the run gives {now}"
