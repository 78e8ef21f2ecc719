"""Errors carried forward: the run again, on the same experience, going on from a student's own answers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from rltrace.engine.journal import return_name
from rltrace.engine.lookup import Ask, by_moment
from rltrace.engine.run import Run
from rltrace.engine.snapshot import LearningSnapshot, NoMeaning, Snapshot
from rltrace.model.errors import InputError
from rltrace.model.events import Transition
from rltrace.model.numbers import Number
from rltrace.model.policy import best_actions, epsilon_greedy
from rltrace.model.quantities import (
    ACTION_QUANTITIES,
    UPDATE_QUANTITIES,
    Cell,
    Claim,
    Moment,
    Quantity,
    Value,
)
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term, leaf
from rltrace.teaching.errata import overwrites_from
from rltrace.teaching.precision import is_same
from rltrace.teaching.verdicts import judge

_RETURN, _EPSILON = Quantity("return"), Quantity("epsilon")


class OwnRun:
    """`values` holds what each answer may be, given the student's earlier ones.

    One who writes a rounded number may go on from it, or from the exact one: `keeps_rounding` says which.
    """

    def __init__(
        self,
        scenario: Scenario,
        claims: Mapping[Ask, Claim],
        questions: Mapping[Ask, Value],
        keeps_rounding: bool,
    ) -> None:
        self.claims, self.questions, self.keeps_rounding = claims, questions, keeps_rounding
        self.overwrites: dict[Moment, dict[Cell, Number]] = {}
        self.scenario = scenario.changed(overwrites=self.overwrites)
        self.values: defaultdict[Ask, list[Value]] = defaultdict(list)
        # The student's numbers may make the run overflow. Later answers then follow from nothing.
        with suppress(InputError, ArithmeticError):
            self._follow()

    def _follow(self) -> None:
        run, asked, waiting = Run(self.scenario), by_moment(self.questions), by_moment(self.claims)
        has_lost_a_mark, returns = False, dict[Quantity, Number]()
        for frame in run.frames_as_computed():
            if not waiting:
                return
            moment, snapshot = frame.moment, run.snapshot(frame)
            here = [self.claims[moment, quantity] for quantity in waiting.pop(moment, ())]
            for claim in here:
                with suppress(NoMeaning):
                    self.values[claim[:2]].append(snapshot.value(claim.quantity))
            has_lost_a_mark |= any(self._is_lost((moment, quantity)) for quantity in asked.get(moment, ()))
            # A slip in a cell that was not asked for costs nothing, so alone it must not earn marks either.
            slips = [c for c in here if (has_lost_a_mark or c[:2] in self.questions) and self._departs(c)]
            numbers = {
                c.quantity: c.value for c in slips if c.value is not None and not isinstance(c.value, tuple)
            }
            if _RETURN in numbers:
                step = frame.first(Transition)
                returns[return_name(step.turn if step else 1)] = numbers[_RETURN]
            if moment.kind == "episode":
                numbers, returns = numbers | returns, {}
            for claim in here if numbers else ():
                self.values[claim[:2]].extend(_within_moment(claim.quantity, numbers, snapshot))
            if slips:
                self._go_on_from(slips, here, run, snapshot)

    def _would_earn(self, claim: Claim, value: Value) -> bool:
        return judge(claim, value, list, self.scenario.digits).earns_mark

    def _departs(self, claim: Claim) -> bool:
        if not (values := self.values[claim[:2]]):
            return False
        return not (
            is_same(claim.value, values[0]) if self.keeps_rounding else self._would_earn(claim, values[0])
        )

    def _is_lost(self, ask: Ask) -> bool:
        return ask not in self.claims or not self._would_earn(self.claims[ask], self.questions[ask])

    def _go_on_from(
        self, slips: Sequence[Claim], here: Sequence[Claim], run: Run, snapshot: Snapshot
    ) -> None:
        tables = self.scenario.algorithm.tables
        cells = dict(overwrites_from(slips, self.scenario).get(snapshot.moment, {}))
        for _, (name, s, _), actions, *_ in slips:
            if name == "policy" and isinstance(actions, tuple):
                cells[Cell(name, s, actions[0])] = 1
        self.overwrites[snapshot.moment] = cells
        run.overwrite(snapshot.frame)
        after = run.snapshot(snapshot.frame)
        for claim in here:
            name = claim.quantity.name
            is_derived = name in ("greedy", "V", "pi") and name not in tables
            if is_derived or (name == "Q" and "Q1" in tables and claim.quantity not in cells):
                with suppress(NoMeaning):
                    self.values[claim[:2]].append(after.value(claim.quantity))


def _within_moment(
    quantity: Quantity, numbers: Mapping[Quantity, Number], snapshot: Snapshot
) -> Iterator[Value]:
    """From other answers of the same moment: Q from the student's own target, or V from their own Q."""
    scenario, (name, s, a) = snapshot.scenario, quantity
    if name in ACTION_QUANTITIES and scenario.algorithm.plans:
        cells = [Cell("Q", s, action) for action in scenario.world.legal[s]]
        terms = {cell: term for cell in cells if (term := snapshot.working(cell))}
        row = {c.action: numbers.get(c, _with_own(term, c, numbers, snapshot)) for c, term in terms.items()}
        yield tuple(best_actions(row))
    elif name == "pi" and _EPSILON in numbers and isinstance(snapshot, LearningSnapshot):
        if basis := snapshot.greedy_basis(s):
            yield epsilon_greedy(basis[0], numbers[_EPSILON], scenario.ties)[a]
    elif term := snapshot.working(quantity):
        yield _with_own(term, quantity, numbers, snapshot)


def _with_own(
    term: Term, quantity: Quantity, numbers: Mapping[Quantity, Number], snapshot: Snapshot
) -> Number:
    parts = {snapshot.working(given): given for given in numbers if given.name in UPDATE_QUANTITIES}

    def own(part: Term) -> Term | None:
        name = parts.get(part, part.cell) if parts else part.cell
        if name is None or name == quantity or name not in numbers:
            return None
        # A cell may have been read before its update, and that is not the value answered for here.
        is_answered_for = part.role in ("g", "next_return") or is_same(part.value, snapshot.value(name))
        return leaf(part.role, numbers[name]) if is_answered_for else None

    return term.rewritten(own).value
