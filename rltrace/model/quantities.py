"""Moments and quantities: the vocabulary of init, expect, errata, notes, the quiz and answer sheets."""

from fractions import Fraction
from typing import NamedTuple

from rltrace.model.errors import Place
from rltrace.model.numbers import Number

# A number; None for `undefined`; or the actions of greedy(s) and policy(s).
Value = Number | tuple[str, ...] | None

ACTION_QUANTITIES = ("greedy", "policy")
UPDATE_QUANTITIES = ("target", "delta", "change", "alpha")


class Moment(NamedTuple):
    """Just after a step, an episode, a sweep or an iteration; or the start or the end."""

    kind: str
    number: int = 0

    def __str__(self) -> str:
        return f"{self.kind} {self.number}" if self.number else self.kind


START, END = Moment("start"), Moment("end")


class Quantity(NamedTuple):
    name: str
    state: str = ""
    action: str = ""

    @property
    def arguments(self) -> str:
        if self.name == "pi":
            return "|".join(filter(None, (self.action, self.state)))
        return ",".join(filter(None, (self.state, self.action)))

    def __str__(self) -> str:
        return f"{self.name}({self.arguments})" if self.state or self.action else self.name


# A quantity that is stored in a table.
Cell = Quantity
# A question about a run.
Ask = tuple[Moment, Quantity]


class Claim(NamedTuple):
    """What somebody says that a quantity is at a moment."""

    moment: Moment
    quantity: Quantity
    value: Value
    text: str = ""
    place: Place | None = None
    margin: Fraction | None = None  # half a unit of the last digit, after a ~
    why: str = ""

    @property
    def ask(self) -> Ask:
        return self.moment, self.quantity
