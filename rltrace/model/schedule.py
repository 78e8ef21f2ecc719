"""α, ε and τ as functions of the counters t, k and n."""

import math
import operator
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Decimal, InvalidOperation, Overflow, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

from rltrace.model import limits
from rltrace.model.errors import InputError, Place
from rltrace.model.numbers import Number, too_long

COUNTERS = ("t", "k", "n")


class Call(NamedTuple):
    function: str
    arguments: tuple["Expression", "Expression"] | tuple["Expression"]


class Listed(NamedTuple):
    """One value a step; the last repeats."""

    values: tuple[Fraction, ...]


Expression = Fraction | str | Call | Listed
Formula = Callable[[Any, Any, Any], Any]  # of t, k and n
Arithmetic = Mapping[str, Callable[..., Any]]


def _exact_power(base: Number, exponent: Number) -> Number:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        # 9^9^9 must overflow a float at once, not fill the memory with digits.
        if exponent.denominator == 1 and bits * abs(exponent) <= 4 * limits.EXACT_DIGITS:
            return base ** int(exponent)
        if base > 0 and 1 < exponent.denominator <= 100:
            root = Fraction(*(round(part ** (1 / exponent.denominator)) for part in base.as_integer_ratio()))
            if root**exponent.denominator == base:
                return _exact_power(root, Fraction(exponent.numerator))
    return math.pow(base, exponent)


def _last_repeats(values: list[Any]) -> Callable[[int], Any]:
    return lambda t: values[min(t, len(values)) - 1]


FLOATS: Arithmetic = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "min": min,
    "max": max,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "number": float,
    "list": _last_repeats,
}
EXACT: Arithmetic = {
    **FLOATS,
    "^": _exact_power,
    "sqrt": lambda x: _exact_power(x, Fraction(1, 2)),
    "exp": lambda x: math.exp(x) if x else Fraction(1),
    "log": lambda x: math.log(x) if x != 1 else Fraction(0),
    "number": Fraction,
}
DECIMALS: Arithmetic = {
    **FLOATS,
    "^": operator.pow,
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "log": Decimal.ln,
    "number": lambda value: Decimal(value.numerator) / value.denominator,
}


def compiled(expression: Expression, arithmetic: Arithmetic) -> Formula:
    number = arithmetic["number"]
    if isinstance(expression, Fraction):
        constant = number(expression)
        return lambda t, k, n: constant
    if isinstance(expression, str):
        position = COUNTERS.index(expression)
        return lambda *counters: number(counters[position])
    if isinstance(expression, Listed):
        at_step = arithmetic["list"]([number(value) for value in expression.values])
        return lambda t, k, n: at_step(t)
    function = arithmetic[expression.function]
    first, *others = (compiled(argument, arithmetic) for argument in expression.arguments)
    if not others:
        return lambda t, k, n: function(first(t, k, n))
    second = others[0]
    return lambda t, k, n: function(first(t, k, n), second(t, k, n))


def _in_decimals(formula: Formula, t: int, k: int, n: int, smallest: float) -> float:
    """A part such as the 2^t of 1/2^t may be too large for a float while the whole is not."""
    with localcontext(Emax=MAX_EMAX, Emin=MIN_EMIN) as context:
        context.traps[Overflow] = False
        value = formula(t, k, n)
    if math.isinf(float(value)):
        raise OverflowError
    return float(value) if value <= 0 else max(float(value), smallest)


def counters_in(expression: Expression) -> frozenset[str]:
    if isinstance(expression, Call):
        return frozenset().union(*map(counters_in, expression.arguments))
    if isinstance(expression, Listed):
        return frozenset("t")
    return frozenset(expression if isinstance(expression, str) else "")


class Range(NamedTuple):
    low: float
    high: float
    name: str
    demand: str
    advice: str


SHARE = Range(0, 1, "[0, 1]", "lie in [0, 1]", "min(1, …) and max(0, …) keep")
POSITIVE = Range(sys.float_info.min, sys.float_info.max, "every bound", "be above 0", "max(0.01, …) keeps")


@dataclass(frozen=True)
class Schedule:
    """A setting that may change as the run goes on."""

    symbol: str  # α, η, ε or τ
    text: str
    expression: Expression
    place: Place | None = None
    range: Range = SHARE

    @property
    def counters(self) -> frozenset[str]:
        return counters_in(self.expression)

    def formula(self, exact: bool) -> Callable[[int, int, int], Number]:
        """It is checked to lie in range. An exact formula gives a float where no short fraction exists."""
        unchecked = compiled(self.expression, EXACT if exact else FLOATS)
        exactly = compiled(self.expression, EXACT)
        in_decimals = compiled(self.expression, DECIMALS)
        low, high = self.range.low, self.range.high

        def checked(t: int, k: int, n: int) -> Number:
            try:
                try:
                    value: Number = unchecked(t, k, n)
                    if not low <= value <= high:
                        # Rounding alone can leave the range, as 0.3 − 0.1·3 does.
                        value = exactly(t, k, n)
                    if 0 <= value < low:
                        # 0.9^t stays above 0, though its float does not.
                        value = _in_decimals(in_decimals, t, k, n, low)
                except OverflowError:
                    value = _in_decimals(in_decimals, t, k, n, low)
                if not low <= value <= high:
                    raise self.error(t, f"is {float(value):.15g}")
            except ZeroDivisionError:
                raise self.error(t, "divides by zero") from None
            except OverflowError:
                raise self.error(t, "overflows: it is too large for a number") from None
            except (ValueError, InvalidOperation):
                raise self.error(t, "has no value") from None
            return value if exact and isinstance(value, Fraction) and not too_long(value) else float(value)

        if self.counters:
            return checked
        constant = checked(1, 1, 1)
        return lambda t, k, n: constant

    def error(self, step: int, fault: str) -> InputError:
        mend = f"{self.symbol} must {self.range.demand}."
        if self.counters:
            mend += f" The counters start at 1; {self.range.advice} a schedule in range."
        return InputError(f"at step {step}, {self.symbol} = {self.text} {fault}", self.place, mend)


SAMPLE_MEAN = Call("/", (Fraction(1), "n"))
