"""Frozen records of what a run read and wrote. Everything that shows or checks a run consumes these."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from rltrace.model.episode import Ending
from rltrace.model.numbers import Number
from rltrace.model.policy import Policy, Row
from rltrace.model.quantities import Cell, Moment
from rltrace.model.terms import Term, with_roles


class Update(NamedTuple):
    cell: Cell
    old: Number | None
    new: Number
    term: Term | None = None  # None for bookkeeping, such as clearing a trace

    @property
    def working(self) -> Term:
        assert self.term, "bookkeeping has no working"
        return with_roles(self.term)


class Choice(NamedTuple):
    for_step: int  # the step that takes the action
    state: str
    action: str
    is_forced: bool
    parameter: Number | None  # ε or τ
    values: Row | None  # the Q row that exploration saw
    fixed: Row | None  # or the probabilities of a fixed policy


class Averaging(NamedTuple):
    """A target averages over the next state's exploring policy, with this ε or τ."""

    parameter: Number


class BestAction(NamedTuple):
    table: str
    state: str
    action: str
    was_tied: bool


class Drawn(NamedTuple):
    """A value of one of the method's named draws, which may have been forced."""

    key: str
    value: Any


class Transition(NamedTuple):
    state: str
    action: str
    reward: Number
    next_state: str
    turn: int  # 1 for an episode's first step


class EpisodeEnd(NamedTuple):
    ending: Ending
    next_action: str | None
    length: int


class Remark(NamedTuple):
    text: str


class ToFloats(NamedTuple):
    reason: str


# For each state, the place of its action among the legal ones.
Picks = Sequence[int]


class PlanKind(Enum):
    SWEEP = auto()
    SOLUTION = auto()
    REST = auto()  # At the start and at the end, nothing is written.


class Plan(NamedTuple):
    """What a planner did to all states at once. Its single updates are worked out on demand."""

    kind: PlanKind
    before: Sequence[Number]
    after: Sequence[Number]
    backup: Callable[..., Any] | None = None
    change: Number = 0
    policy: Policy | Picks | None = None  # None takes the best action
    improved: Picks | None = None
    overwritten: Mapping[str, Number] | None = None
    unsettled_after: int = 0  # at the end, the number of sweeps if the last one still changed a value


class ImpliedModel(NamedTuple):
    """How often each state led to each reward and next state."""

    counts: Mapping[str, Mapping[tuple[Number, str], int]]


Event = (
    Update
    | Choice
    | Averaging
    | BestAction
    | Drawn
    | Transition
    | EpisodeEnd
    | Remark
    | ToFloats
    | Plan
    | ImpliedModel
)
AnEvent = TypeVar("AnEvent", bound=Event)


class Frame(NamedTuple):
    """The events that lead up to a moment, and the steps and episodes begun by then."""

    moment: Moment
    events: list[Event]
    steps: int = 0
    episodes: int = 0
    trail: Sequence[Transition] = ()  # the whole episode, for methods that wait for its end

    def all(self, kind: type[AnEvent]) -> list[AnEvent]:
        return [event for event in self.events if isinstance(event, kind)]

    def first(self, kind: type[AnEvent]) -> AnEvent | None:
        return next((event for event in self.events if isinstance(event, kind)), None)
