"""Judging one answer, for the quiz and for marking."""

from collections.abc import Sequence
from typing import NamedTuple

from rltrace.mistakes.catalogue import Rival, fitting
from rltrace.mistakes.precision import is_right, is_rounded_to, is_unrounded, number_in
from rltrace.mistakes.rounding import is_within, slack_at_the_end, slack_of_two_digits
from rltrace.model.numbers import Number, decimals_of, leading_place, size
from rltrace.model.quantities import Ask, Claim, Value

VERDICTS = RIGHT, ROUNDED, CARRIED, WRONG, BLANK = "right", "rounded", "carried", "wrong", "blank"
CREDITED = (RIGHT, ROUNDED, CARRIED)


class Verdict(NamedTuple):
    name: str
    mistakes: tuple[Rival, ...] = ()
    is_unclear: bool = False  # It may be the value rounded, and it may be a mistake.
    is_coarse: bool = False  # It is only as close as two significant digits are.
    same_slip_as: Ask | None = None  # the answer that paid for the slip

    @property
    def earns_mark(self) -> bool:
        return self.name in CREDITED


def judge(claim: Claim, right: Value, rivals: Sequence[Rival], digits: int, slack: float = 0.0) -> Verdict:
    """Of actions, any of the right ones will do. `slack` is that of rounding along the way."""
    if is_right(claim.value, right, digits) or (
        isinstance(claim.value, tuple) and isinstance(right, tuple) and set(claim.value) <= set(right)
    ):
        return Verdict(RIGHT)
    mistakes, given, value = tuple(fitting(rivals, claim, digits)), number_in(claim.value), number_in(right)
    # Rounding that leaves no significant digit is no answer.
    if not given or value is None:
        return Verdict(WRONG, mistakes)
    slack = max(slack, slack_at_the_end(value, digits))
    if is_within(slack, given, value):
        exact = tuple(fitting((rival for rival in rivals if _gives(rival, given, digits)), claim, digits))
        return Verdict(WRONG, exact, _looks_rounded(given, value)) if exact else Verdict(ROUNDED)
    if not is_within(slack_of_two_digits(value), given, value):
        return Verdict(WRONG, mistakes)
    gaps = [size(number - value) for rival in rivals if (number := number_in(rival.value)) is not None]
    if mistakes or any(slack < gap <= size(given - value) for gap in gaps):
        return Verdict(WRONG, mistakes, is_rounded_to(1 - leading_place(value), given, value), is_coarse=True)
    return Verdict(ROUNDED, is_coarse=True)


def _gives(rival: Rival, given: Number, digits: int) -> bool:
    """Whether the mistake gives this very number, as far as decimals are shown."""
    number = number_in(rival.value)
    return number is not None and (
        is_unrounded(given, number) or is_rounded_to(max(digits, 3), given, number)
    )


def _looks_rounded(given: Number, value: Number) -> bool:
    return decimals_of(given) <= 2 or size(given - value) < 10 ** -decimals_of(given)
