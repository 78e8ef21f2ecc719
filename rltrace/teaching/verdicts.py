"""Judging one answer, for the quiz and for marking."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rltrace.model.quantities import Claim, Value
from rltrace.teaching.mistakes import Rival, fitting
from rltrace.teaching.precision import is_right, is_same, is_two_digits

VERDICTS = RIGHT, ROUNDED, CARRIED, WRONG, BLANK = "right", "rounded", "carried", "wrong", "blank"
CREDITED = (RIGHT, ROUNDED, CARRIED)


class Verdict(NamedTuple):
    name: str
    mistakes: tuple[Rival, ...] = ()
    is_unclear: bool = False  # the value to two digits, and also exactly what a mistake gives

    @property
    def earns_mark(self) -> bool:
        return self.name in CREDITED


def judge(claim: Claim, right: Value, rivals: Callable[[], Iterable[Rival]], digits: int) -> Verdict:
    """Of actions, any of the right ones will do. The rivals are worked out only if they are needed."""
    given = claim.value
    if is_right(given, right, digits) or (
        isinstance(given, tuple) and isinstance(right, tuple) and set(given) <= set(right)
    ):
        return Verdict(RIGHT)
    mistakes = tuple(fitting(rivals(), claim, digits))
    if not is_two_digits(given, right):
        return Verdict(WRONG, mistakes)
    exact = tuple(rival for rival in mistakes if is_same(given, rival.value))
    return Verdict(WRONG, exact, is_unclear=True) if exact else Verdict(ROUNDED)
