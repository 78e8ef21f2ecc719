"""The verdicts of a whole sheet, in which one slip costs one mark and rounding costs none."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice

from rltrace.marking.carrying import Expected, OwnRun
from rltrace.marking.habits import Habits
from rltrace.marking.hidden_slips import misplaced_updates, wrong_counts_and_traces
from rltrace.marking.shared_slips import shared_slips
from rltrace.mistakes.catalogue import Rival
from rltrace.mistakes.diagnosis import rivals_at
from rltrace.mistakes.precision import is_unrounded, number_in
from rltrace.mistakes.verdicts import CARRIED, RIGHT, ROUNDED, WRONG, Verdict, judge
from rltrace.model.errors import InputError
from rltrace.model.memory import Memory
from rltrace.model.numbers import Number
from rltrace.model.quantities import Ask, Claim, Value
from rltrace.model.scenario import Scenario

Rivals = Mapping[Ask, Sequence[Rival]]
_AMPLIFIED = 3  # How many times larger the error of a solution may be than that of one equation.
_HIDDEN_SLIPS_TRIED = 4  # Each takes a run of its own.


class SheetVerdicts:
    """`rivals_of` gives what mistakes make of the true values."""

    def __init__(
        self,
        scenario: Scenario,
        questions: Collection[Ask],
        claims: Mapping[Ask, Claim],
        right: Mapping[Ask, Value],
        rivals_of: Callable[[Sequence[Ask]], Rivals],
    ) -> None:
        self.scenario, self.questions, self.claims, self.right = scenario, questions, claims, right
        self.rivals_of = rivals_of
        self.verdicts = {ask: judge(claim, right[ask], (), scenario.digits) for ask, claim in claims.items()}
        if not (doubtful := [ask for ask, verdict in self.verdicts.items() if verdict.name != RIGHT]):
            return
        if self._shows_no_work():
            for ask, rivals in rivals_of(doubtful).items():
                verdict = judge(claims[ask], right[ask], rivals, scenario.digits)
                self.verdicts[ask] = Verdict(WRONG, verdict.mistakes) if verdict.is_coarse else verdict
            return
        self.own = OwnRun(scenario, claims, questions)
        self._judge_by_own_numbers(doubtful)
        self._settle_unclear()
        self._charge_missed_solutions()
        self._tell_rounding_from_carrying()
        departed = self._with_work(self._asked(WRONG))
        self._charge_shared_slips_once(departed)
        self._charge_hidden_slips_once(departed)
        self._charge_unasked_updates_once()

    def _shows_no_work(self) -> bool:
        """The starting table copied out, or zeros throughout, often follows from itself."""
        start = Memory.at_start(self.scenario).tables
        learned = self.scenario.learned_tables
        cells = [
            claim for ask, claim in self.claims.items() if ask in self.questions and ask[1].name in learned
        ]
        is_copied = all(
            c.value == start[c.quantity.name].get(c.quantity.state, {}).get(c.quantity.action, 0)
            for c in cells
        )
        return len(cells) > 1 and (is_copied or not any(claim.value for claim in cells))

    def _asked(self, name: str) -> list[Ask]:
        """The questions with this verdict, in the order of the run."""
        return [ask for ask in self.own.expected if ask in self.questions and self.verdicts[ask].name == name]

    def _rivals(self, asks: Sequence[Ask]) -> Rivals:
        """On the student's own numbers, and then on the true ones."""
        true, own = self.rivals_of(asks), dict[Ask, list[Rival]]()
        first = next(iter(self.own.overwrites), None)
        with suppress(InputError, ArithmeticError):
            own = rivals_at(self.own.scenario, [ask for ask in asks if first not in (None, ask[0])])
        return {ask: [*own.get(ask, ()), *true[ask]] for ask in asks}

    def _follows(self, ask: Ask, run: OwnRun, rivals: Sequence[Rival] = ()) -> list[Verdict]:
        """Against each value that the student's other answers lead to, the best verdict first."""
        if not (expected := run.expected.get(ask)):
            return []
        claim, digits = self.claims[ask], self.scenario.digits
        found = [judge(claim, value, rivals, digits, expected.slack) for value in set(expected.values)]
        return sorted(
            found, key=lambda verdict: (verdict.name != RIGHT, not verdict.earns_mark, verdict.is_coarse)
        )

    def _judge_by_own_numbers(self, doubtful: Sequence[Ask]) -> None:
        """For now, `carried` is whatever is right but for the student's earlier numbers."""
        exact = {
            ask for ask in doubtful for verdict in self._follows(ask, self.own)[:1] if verdict.name == RIGHT
        }
        self.verdicts |= dict.fromkeys(exact, Verdict(CARRIED))
        for ask, rivals in self._rivals([ask for ask in doubtful if ask not in exact]).items():
            expected = self.own.expected.get(ask)
            slack = expected.slack if expected else 0.0
            true = judge(self.claims[ask], self.right[ask], rivals, self.scenario.digits, slack)
            own = [
                v._replace(name=CARRIED) if v.earns_mark else v for v in self._follows(ask, self.own, rivals)
            ]
            best = min([true, *own], key=lambda v: (not v.earns_mark, not v.is_unclear, v.is_coarse))
            # Copying a cell is no way of rounding its new value to two digits.
            self.verdicts[ask] = (
                Verdict(WRONG, best.mistakes) if best.is_coarse and self._is_unchanged(ask) else best
            )

    def _is_unchanged(self, ask: Ask) -> bool:
        expected = self.own.expected.get(ask)
        return bool(
            expected and expected.old is not None and is_unrounded(self.claims[ask].value, expected.old)
        )

    def _is_inexact(self, ask: Ask) -> bool:
        values = [self.right[ask], *(self.own.expected[ask].values if ask in self.own.expected else ())]
        given = self.claims[ask].value
        return number_in(given) is not None and not any(is_unrounded(given, value) for value in values)

    def _settle_unclear(self) -> None:
        if not (unclear := [ask for ask, verdict in self.verdicts.items() if verdict.is_unclear]):
            return
        asked = {ask: verdict for ask, verdict in self.verdicts.items() if ask in self.questions}
        inexact = [ask for ask, verdict in asked.items() if verdict.earns_mark and self._is_inexact(ask)]
        habits = Habits({ask: self.claims[ask] for ask in asked}, asked, inexact, self.rivals_of)
        for ask in unclear:
            if habits.suggest_rounding(self.claims[ask], self.verdicts[ask]):
                self.verdicts[ask] = Verdict(CARRIED, is_coarse=self.verdicts[ask].is_coarse)

    def _charge_missed_solutions(self) -> None:
        """Values far from a system's solution may nearly meet each equation. That still takes a slip."""
        for ask in [] if self._asked(WRONG) else self._asked(CARRIED):
            expected, claim = self.own.expected[ask], self.claims[ask]
            if expected.is_solved:
                verdict = judge(claim, self.right[ask], (), self.scenario.digits, _AMPLIFIED * expected.slack)
                if not verdict.earns_mark:
                    self.verdicts[ask] = verdict
                    return

    def _tell_rounding_from_carrying(self) -> None:
        """A number that differs only through the student's own rounding has no slip to carry."""
        moments = list(dict.fromkeys(moment for moment, _ in self.own.expected))
        first_slip = next((moments.index(moment) for moment, _ in self._asked(WRONG)), len(moments))
        before_any_slip = set(moments[:first_slip])
        for ask, expected in self.own.expected.items():
            claim, verdict = self.claims[ask], self.verdicts[ask]
            if verdict.name == CARRIED and number_in(claim.value) is not None:
                true = judge(claim, self.right[ask], (), self.scenario.digits, expected.slack)
                if ask[0] in before_any_slip or (true.earns_mark and not true.is_coarse):
                    self.verdicts[ask] = verdict._replace(name=ROUNDED)

    def _with_work(self, wrong: Sequence[Ask]) -> dict[Ask, tuple[Number, Expected]]:
        """Cells left as they were agree with δ = 0. That is a slip at one moment, and no work at several."""
        unchanged = set(filter(self._is_unchanged, wrong))
        is_one_slip = len({moment for moment, _ in unchanged}) == 1
        return {
            ask: (given, self.own.expected[ask])
            for ask in wrong
            if (given := number_in(self.claims[ask].value)) is not None
            and (is_one_slip or ask not in unchanged)
        }

    def _charge_shared_slips_once(self, departed: Mapping[Ask, tuple[Number, Expected]]) -> None:
        if not self.scenario.algorithm.plans:
            for ask, payer in shared_slips(departed, float(self.scenario.gamma)).items():
                self.verdicts[ask] = Verdict(CARRIED, same_slip_as=payer)

    def _explained_by(self, run: OwnRun) -> list[Ask]:
        """The wrong answers that follow from this run's numbers."""
        return [
            ask
            for ask in self._asked(WRONG)
            if any(verdict.earns_mark and not verdict.is_coarse for verdict in self._follows(ask, run))
            and not any(verdict.earns_mark for verdict in self._follows(ask, self.own))
        ]

    def _charge_hidden_slips_once(self, departed: Mapping[Ask, tuple[Number, Expected]]) -> None:
        wrong = self._asked(WRONG)
        blank = [ask for ask in self.questions if ask not in self.claims and ask[0].kind == "step"]
        unchanged = filter(self._is_unchanged, wrong[:-1])
        left_alone = list(islice(chain(unchanged, blank if wrong else ()), _HIDDEN_SLIPS_TRIED))
        slips = chain(
            wrong_counts_and_traces(departed, wrong, self.scenario),
            misplaced_updates(left_alone, self._rivals(left_alone).__getitem__),
        )
        for payer, cells in islice(slips, _HIDDEN_SLIPS_TRIED):
            for ask in self._explained_by(OwnRun(self.scenario, self.claims, self.questions, cells)):
                if ask[0] != payer[0]:
                    self.verdicts[ask] = Verdict(CARRIED, same_slip_as=payer)

    def _charge_unasked_updates_once(self) -> None:
        """Where only some updates are questions, each slip in the others costs one of the answers."""
        learned = self.scenario.learned_tables
        shown = [
            ask
            for ask, expected in self.own.expected.items()
            if ask not in self.questions and ask[1].name in learned and expected.term and ask[0].kind != "end"
        ]
        if len(self._asked(WRONG)) < 2 or all(self.verdicts[ask].earns_mark for ask in shown):
            return
        run = OwnRun(self.scenario, self.claims, {*self.questions, *shown})
        slips = sum(not any(verdict.earns_mark for verdict in self._follows(ask, run)) for ask in shown)
        for ask in self._explained_by(run)[max(slips, 1) :]:
            self.verdicts[ask] = Verdict(CARRIED)
