"""How one student does arithmetic: what is rounded, where the slip falls, and what is written down."""

from collections import namedtuple
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

# `digits` is a number of decimals, "significant" for three such digits, "floats", or None for fractions.
# `depth` says what is rounded: what is "written", also what is "carried" on, or "everything".
Style = namedtuple(
    "Style",
    "digits mode depth padded blends backwards",
    defaults=[None, ROUND_HALF_UP, "written", False, False, False],
)


def rounded(value, digits, mode):
    if digits == "significant":
        return Context(3, mode).divide(value.numerator, value.denominator)
    return Context(60).divide(value.numerator, value.denominator).quantize(Decimal(10) ** -digits, mode)


def spoil(kind, value, rng):
    """The value after a slip of arithmetic or of reading."""
    sign = rng.choice([-1, 1])
    if kind == "N":
        return value + (sign if value > 1 else 1)
    if kind == "reward":
        return rng.choice([-value, value + sign, value + 2 * sign])
    text = str(rounded(Fraction(value), 2, ROUND_HALF_UP)).rstrip("0").rstrip(".")
    *_, i, j = [0, 0] + [i for i, letter in enumerate(text) if letter.isdigit()]
    letters = list(text)
    if text[i].isdigit():
        letters[i], letters[j] = letters[j], letters[i]
    transposed = Fraction("".join(letters))
    point = value * Fraction(10) ** sign
    return rng.choice([value + sign, value + Fraction(sign, 10), point, -value, transposed])


class Pencil:
    """Every chance to slip is listed in `chances`. The one whose index is `slip` is taken."""

    def __init__(self, style, slip=None, rng=None):
        self.style, self.slip, self.rng = style, slip, rng
        self.chances, self.answers, self.working, self.reasons = [], {}, {}, {}

    def slips(self, kind):
        self.chances.append(kind)
        return len(self.chances) - 1 == self.slip

    def text(self, value):
        if self.style.digits == "floats":
            return repr(float(value))
        value = Fraction(value)
        if self.style.digits:
            number = rounded(value, self.style.digits, self.style.mode)
            return f"{number if self.style.padded else number.normalize():f}"
        number = rounded(value, 10, ROUND_HALF_UP)
        return f"{number.normalize():f}" if Fraction(number) == value else str(value)

    def keep(self, value, kind=None):
        """An intermediate result, as the student goes on from it. One with a `kind` may be spoilt."""
        if kind and self.slips(kind):
            value = spoil(kind, value, self.rng)
        if self.style.digits == "floats":
            return float(value)
        return Fraction(self.text(value) if self.style.depth == "everything" else value)

    def show(self, moment, quantity, value):
        """Notes working that was not asked for."""
        if moment:
            self.working[moment, quantity] = self.text(value)
        return value

    def answer(self, moment, cell, value, **reasons):
        """Writes an answer, and returns what the student goes on from."""
        value = self.keep(value, "result")
        self.answers[moment, cell], self.reasons[moment, cell] = self.text(value), reasons
        return Fraction(self.text(value)) if self.style.depth == "carried" else value

    def choose(self, moment, quantity, action, actions):
        if self.slips("wrong action"):
            action = self.rng.choice([other for other in actions if other != action])
        self.answers[moment, quantity] = action
