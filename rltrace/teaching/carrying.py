"""Errors carried forward: the run again, on the same experience, going on from a student's own cells."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from rltrace.engine.lookup import Ask, by_moment
from rltrace.engine.run import Run
from rltrace.engine.snapshot import NoMeaning, Snapshot
from rltrace.model.errors import InputError
from rltrace.model.numbers import Number
from rltrace.model.policy import best_actions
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
from rltrace.teaching.precision import is_right, is_same, is_two_digits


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
        self._has_lost_a_mark = False
        # The student's numbers may make the run overflow. Later answers then follow from nothing.
        with suppress(InputError, ArithmeticError):
            self._follow()

    def _follow(self) -> None:
        run, asked, waiting = Run(self.scenario), by_moment(self.questions), by_moment(self.claims)
        for frame in run.frames_as_computed():
            if not waiting:
                return
            moment, snapshot = frame.moment, run.snapshot(frame)
            here = [self.claims[moment, quantity] for quantity in waiting.pop(moment, ())]
            for claim in here:
                with suppress(NoMeaning):
                    self.values[claim[:2]].append(snapshot.value(claim.quantity))
            slips = [claim for claim in here if claim[:2] in self.values and self._departs(claim)]
            self._has_lost_a_mark |= any(self._is_lost((moment, q)) for q in asked.get(moment, ()))
            # A slip in a cell that was not asked for costs nothing, so alone it must not earn marks either.
            if slips := [claim for claim in slips if self._has_lost_a_mark or claim[:2] in self.questions]:
                self._go_on_from(slips, here, run, snapshot)

    def _is_near(self, given: Value, value: Value) -> bool:
        return is_right(given, value, self.scenario.digits) or is_two_digits(given, value)

    def _departs(self, claim: Claim) -> bool:
        agrees = is_same if self.keeps_rounding else self._is_near
        return not agrees(claim.value, self.values[claim[:2]][0])

    def _is_lost(self, ask: Ask) -> bool:
        return ask not in self.claims or not self._is_near(self.claims[ask].value, self.questions[ask])

    def _go_on_from(self, slips: list[Claim], here: list[Claim], run: Run, snapshot: Snapshot) -> None:
        algorithm = self.scenario.algorithm
        numbers = {
            c.quantity: c.value for c in slips if c.value is not None and not isinstance(c.value, tuple)
        }
        for claim in here:
            self.values[claim[:2]].extend(self._within_moment(claim.quantity, numbers, snapshot))
        cells = dict(overwrites_from(slips, self.scenario).get(snapshot.moment, {}))
        if algorithm.averages_returns and not self.scenario.alpha:
            # The next mean is made from the sum, so a wrong mean stands for a wrong sum.
            for (name, s, a), mean in list(cells.items()):
                if name == algorithm.main_table:
                    count = cells.get(Cell("N", s, a), snapshot.row("N", s)[a])
                    cells.setdefault(Cell("G", s, a), mean * count)
        for _, (name, s, _), actions, *_ in slips:
            if name == "policy" and isinstance(actions, tuple):
                cells[Cell(name, s, actions[0])] = 1
        self.overwrites[snapshot.moment] = cells
        run.overwrite(snapshot.frame)
        after = run.snapshot(snapshot.frame)
        for claim in here:
            name = claim.quantity.name
            is_derived = name in ("greedy", "V", "pi") and name not in algorithm.tables
            if is_derived or (name == "Q" and "Q1" in algorithm.tables and claim.quantity not in cells):
                with suppress(NoMeaning):
                    self.values[claim[:2]].append(after.value(claim.quantity))

    def _within_moment(
        self, quantity: Quantity, numbers: Mapping[Quantity, Number], snapshot: Snapshot
    ) -> Iterator[Value]:
        """From other answers of the same moment: Q from the student's own target, or V from their own Q."""
        if quantity.name in ACTION_QUANTITIES and self.scenario.algorithm.plans:
            row = {}
            for action in self.scenario.world.legal[quantity.state]:
                cell = Cell("Q", quantity.state, action)
                if term := snapshot.working(cell):
                    row[action] = numbers.get(cell, self._with_own(term, cell, numbers, snapshot))
            yield tuple(best_actions(row))
        elif term := snapshot.working(quantity):
            yield self._with_own(term, quantity, numbers, snapshot)

    def _with_own(
        self, term: Term, quantity: Quantity, numbers: Mapping[Quantity, Number], snapshot: Snapshot
    ) -> Number:
        parts = {snapshot.working(q): q for q in numbers if q.name in UPDATE_QUANTITIES}

        def own(part: Term) -> Term | None:
            name = (
                Quantity("return") if part.role == "g" else parts.get(part, part.cell) if parts else part.cell
            )
            if name is None or name == quantity or name not in numbers:
                return None
            # A synchronous sweep reads a cell's old value, which is not the one answered for here.
            is_this_value = is_same(part.value, self.values[snapshot.moment, name][0])
            return leaf(part.role, numbers[name]) if is_this_value else None

        return term.rewritten(own).value
