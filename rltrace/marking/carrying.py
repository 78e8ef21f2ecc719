"""Errors carried forward: the run again, on the same experience, going on from a student's own answers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from rltrace.engine.journal import return_name
from rltrace.engine.lookup import by_moment
from rltrace.engine.run import Run
from rltrace.engine.snapshot import LearningSnapshot, NoMeaning, Snapshot
from rltrace.marking.drift import Drift, most_slack
from rltrace.marking.own_working import own_choice, own_working, solves_a_system
from rltrace.mistakes.errata import overwrites_from
from rltrace.mistakes.precision import is_unrounded, number_in
from rltrace.model.errors import InputError
from rltrace.model.events import Frame, Transition
from rltrace.model.method import Holds
from rltrace.model.numbers import Number, decimals_of, size
from rltrace.model.quantities import Ask, Cell, Claim, Moment, Quantity, Value
from rltrace.model.scenario import Overwrites, Scenario
from rltrace.model.terms import Term

_RETURN = Quantity("return")
_DECIMALS_BY_HAND = 4


class Expected(NamedTuple):
    """What an answer should be, given the student's other ones."""

    values: Sequence[Value]  # The last also uses their other answers of the same moment.
    slack: float  # of rounding along the way
    frame: Frame
    term: Term | None = None
    old: Number | None = None  # the cell, before this moment updated it
    is_solved: bool = False  # together with the other values of its moment


class OwnRun:
    """Only the answers that are `followed` change the run, so no other line can earn a mark.

    `hidden` sets cells that the student did not write down.
    """

    def __init__(
        self,
        scenario: Scenario,
        claims: Mapping[Ask, Claim],
        followed: Collection[Ask],
        hidden: Overwrites | None = None,
    ) -> None:
        self.claims, self.followed, self.hidden = claims, followed, hidden or {}
        self.overwrites: dict[Moment, dict[Cell, Number]] = {}
        self.scenario = scenario.changed(overwrites=self.overwrites)
        self.expected: dict[Ask, Expected] = {}
        self.drift = Drift(scenario)
        self.returns: dict[Quantity, Number] = {}  # the student's own, of the current episode
        # The student's numbers may make the run overflow. Later answers then follow from nothing.
        with suppress(InputError, ArithmeticError):
            self._follow()

    def _follow(self) -> None:
        run, waiting = Run(self.scenario), by_moment(self.claims)
        for frame in run.frames_as_computed():
            if not waiting:
                return
            moment, snapshot = frame.moment, run.snapshot(frame)
            here = [self.claims[moment, quantity] for quantity in waiting.pop(moment, ())]
            values = {c.quantity: value for c in here for value in _value_if_any(snapshot, c.quantity)}
            followed = [c for c in here if c.quantity in values and (moment, c.quantity) in self.followed]
            departures = [c for c in followed if not is_unrounded(c.value, values[c.quantity])]
            numbers = self._numbers_of(departures, frame)
            self.drift.observe(snapshot, {claim.quantity for claim in followed})
            for quantity, value in values.items():
                self.expected[moment, quantity] = self._expect(quantity, value, numbers, snapshot)
            if solves_a_system(snapshot):
                self._allow_for_elimination(followed)
            if departures or moment in self.hidden:
                self._go_on_from(departures, here, run, snapshot)
            for claim in followed:
                given, value = number_in(claim.value), number_in(values[claim.quantity])
                if given is not None and value is not None:
                    self.drift.write_down(claim.quantity, given, value, snapshot)

    def _numbers_of(self, departures: Sequence[Claim], frame: Frame) -> dict[Quantity, Number]:
        """The student's own numbers that the working of this moment may use."""
        numbers = {c.quantity: number for c in departures if (number := number_in(c.value)) is not None}
        if _RETURN in numbers:
            step = frame.first(Transition)
            self.returns[return_name(step.turn if step else 1)] = numbers[_RETURN]
        if frame.moment.kind == "episode":
            numbers, self.returns = numbers | self.returns, {}
        return numbers

    def _expect(
        self, quantity: Quantity, value: Value, numbers: Mapping[Quantity, Number], snapshot: Snapshot
    ) -> Expected:
        term = own_working(quantity, numbers, snapshot)
        if term is None:
            slack = self.drift.of_lookup(quantity, number_in(value) or 0)
            return Expected([value, *own_choice(quantity, numbers, snapshot)], slack, snapshot.frame)
        is_learned = isinstance(snapshot, LearningSnapshot) and quantity.name in self.scenario.tables
        slack, old = (
            self.drift.of_working(quantity, term, numbers),
            snapshot.before(quantity) if is_learned else None,
        )
        return Expected([value, term.value], slack, snapshot.frame, term, old, solves_a_system(snapshot))

    def _allow_for_elimination(self, answers: Sequence[Claim]) -> None:
        """Solving by hand rounds factors that the equations do not show. Long answers show exact work."""
        long = {c.quantity for c in answers if decimals_of(number_in(c.value) or 0) > _DECIMALS_BY_HAND}
        for claim in answers:
            expected = self.expected[ask := (claim.moment, claim.quantity)]
            if expected.term and expected.slack and long <= {claim.quantity}:
                largest = max(size(part.value) for part in expected.term.walk())
                self.expected[ask] = expected._replace(slack=expected.slack + most_slack(largest))

    def _go_on_from(
        self, departures: Sequence[Claim], here: Sequence[Claim], run: Run, snapshot: Snapshot
    ) -> None:
        moment, tables = snapshot.moment, self.scenario.tables
        cells = {**overwrites_from(departures, self.scenario).get(moment, {}), **self.hidden.get(moment, {})}
        for claim in departures:
            if claim.quantity.name == "policy" and isinstance(claim.value, tuple):
                cells[claim.quantity._replace(action=claim.value[0])] = 1
        self.overwrites[moment] = cells
        run.overwrite(snapshot.frame)
        after = run.snapshot(snapshot.frame)
        for claim in here:
            name, ask = claim.quantity.name, (moment, claim.quantity)
            is_derived = name in ("greedy", "V", "pi") and name not in tables
            follows = self.scenario.holds(name) in (Holds.MEAN, Holds.DERIVED) and claim.quantity not in cells
            if (is_derived or follows) and ask in self.expected:
                values = [*self.expected[ask].values, *_value_if_any(after, claim.quantity)]
                self.expected[ask] = self.expected[ask]._replace(values=values)


def _value_if_any(snapshot: Snapshot, quantity: Quantity) -> Iterator[Value]:
    with suppress(NoMeaning):
        yield snapshot.value(quantity)
