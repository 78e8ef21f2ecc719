"""How a schedule behaves as its counter x grows, read off its form: about c·x^p·(log x)^q."""

import math
from fractions import Fraction
from typing import NamedTuple

from rltrace.model.numbers import ONE, ZERO, Number
from rltrace.model.schedule import EXACT, Expression, Listed, compiled, counters_in


class CannotTell(Exception):
    """Leading terms cancel, or the form is none that is known here."""


class Growth(NamedTuple):
    factor: Number  # 0 only for what is exactly 0 from some x on
    exponential: int = 0  # 1 grows faster than every power, and -1 shrinks faster
    power: Number = ZERO
    log_power: Number = ZERO

    @property
    def order(self) -> tuple[Number, Number, Number]:
        if not self.factor:
            return (-2, 0, 0)
        return (self.exponential, 0, 0) if self.exponential else (0, self.power, self.log_power)

    @property
    def tends_to_zero(self) -> bool:
        return self.order < (0, 0, 0)

    @property
    def is_unbounded(self) -> bool:
        return self.order > (0, 0, 0)

    @property
    def has_infinite_sum(self) -> bool:
        return self.order >= (0, -1, -1)

    def to_the(self, exponent: Number) -> "Growth":
        if not self.factor and exponent > 0:
            return self
        exponential = self.exponential * ((exponent > 0) - (exponent < 0))
        return Growth(
            EXACT["^"](self.factor, exponent), exponential, self.power * exponent, self.log_power * exponent
        )


def _sum(a: Growth, b: Growth) -> Growth:
    if a.order != b.order or not a.factor:
        return max(a, b, key=lambda growth: growth.order)
    # The factor of an exponential is known only by its sign.
    if a.factor * b.factor < 0 and (a.exponential or math.isclose(a.factor, -b.factor)):
        raise CannotTell
    return a._replace(factor=a.factor + b.factor)


def _product(a: Growth, b: Growth) -> Growth:
    if a.exponential * b.exponential < 0:
        raise CannotTell
    return Growth(
        a.factor * b.factor, a.exponential or b.exponential, a.power + b.power, a.log_power + b.log_power
    )


def _larger(a: Growth, b: Growth) -> Growth:
    if a.order == b.order:
        return max(a, b, key=lambda growth: growth.factor)
    lesser, leading = sorted((a, b), key=lambda growth: growth.order)
    return leading if leading.factor > 0 else lesser


def _negated(a: Growth) -> Growth:
    return a._replace(factor=-a.factor)


def _exp(a: Growth) -> Growth:
    if not a.is_unbounded:
        return Growth(ONE if a.tends_to_zero else math.exp(a.factor))
    if a.order <= (0, 0, 1):
        raise CannotTell
    return Growth(ONE, 1 if a.factor > 0 else -1)


def _log(a: Growth) -> Growth:
    if a.factor > 0 and not a.exponential and a.power:
        return Growth(a.power, log_power=ONE)
    if a.order != (0, 0, 0) or math.isclose(a.factor, 1):
        raise CannotTell
    return Growth(math.log(a.factor))


def _growth(expression: Expression) -> Growth:
    if isinstance(expression, Listed):
        return Growth(expression.values[-1])
    if isinstance(expression, str):
        return Growth(ONE, power=ONE)
    if isinstance(expression, Fraction) or not counters_in(expression):
        return Growth(compiled(expression, EXACT)(1, 1, 1))
    a, b = _growth(expression.arguments[0]), _growth(expression.arguments[-1])
    is_power = expression.function == "^" and not counters_in(expression.arguments[-1])
    return {
        "+": lambda: _sum(a, b),
        "-": lambda: _sum(a, _negated(b)),
        "*": lambda: _product(a, b),
        "/": lambda: _product(a, b.to_the(-ONE)),
        "^": lambda: a.to_the(b.factor) if is_power else _exp(_product(b, _log(a))),
        "max": lambda: _larger(a, b),
        "min": lambda: _negated(_larger(_negated(a), _negated(b))),
        "sqrt": lambda: a.to_the(ONE / 2),
        "exp": lambda: _exp(a),
        "log": lambda: _log(a),
    }[expression.function]()


def growth_of(expression: Expression) -> Growth:
    """Of an expression in one counter."""
    try:
        return _growth(expression)
    except (ArithmeticError, ValueError):
        raise CannotTell from None
