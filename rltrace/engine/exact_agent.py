"""An agent that works in fractions while they stay short, and then in floats. It keeps no record."""

from bisect import bisect
from collections.abc import Sequence
from fractions import Fraction

from rltrace.algorithms.rules import return_from_next
from rltrace.algorithms.tables import Table, Traces
from rltrace.engine.agent import DrawingAgent
from rltrace.engine.chance import Draws, Lottery, Odds, Result
from rltrace.engine.journal import Journal, RecordedTable, RecordedTraces, WatchedTable
from rltrace.model import limits
from rltrace.model.errors import InputError, Place
from rltrace.model.events import Frame, Operand, Rule, ToFloats, Transition
from rltrace.model.memory import Memory
from rltrace.model.numbers import Number
from rltrace.model.quantities import Moment
from rltrace.model.scenario import Scenario


class ExactAgent(DrawingAgent):
    """It gives a frame only where the run changes to floats."""

    def __init__(self, scenario: Scenario, memory: Memory, draws: Draws, odds: Odds) -> None:
        super().__init__(scenario, memory, draws, odds)
        self.journal = Journal(memory.is_exact)
        self.trail: list[Transition] = []
        self._set_parameters(memory.is_exact)

    def table(self, name: str) -> Table:
        return WatchedTable(name, self.memory.tables[name], self.journal)

    def _recorded(self, name: str) -> RecordedTable:
        return RecordedTable(name, self.memory.tables[name], self.journal)

    def traces(self, table: Table) -> Traces:
        return RecordedTraces(
            self._recorded(table.name), self._recorded("E"), self.scenario.traces == "replacing"
        )

    def _epsilon(self, s: str, t: int) -> Number | None:
        epsilon = super()._epsilon(s, t)
        if type(epsilon) is float and self.journal.is_exact:
            self.journal.kept(epsilon, "ε is no short fraction")
        return epsilon

    def _drawn(self, lottery: Lottery[Result]) -> Result:
        bounds, results = lottery
        return results[bisect(bounds, self.draws.outcome())] if bounds else results[0]

    def _reward(self, result: Result) -> Number:
        mean, spread, _, reward = result
        if spread:
            return self.journal.kept(
                mean + spread * self.draws.noise(), "a reward is drawn from a normal distribution"
            )
        return reward

    def take(self, s: str, a: str) -> tuple[Number, str]:
        if not self.journal.is_exact:
            return super().take(s, a)
        self.steps += 1
        result = self._drawn(self.odds.outcomes[s, a])
        return self._reward(result), result[2]

    def step_size(self, table: Table, s: str, a: str) -> Number:
        alpha = super().step_size(table, s, a)
        if type(alpha) is float and self.journal.is_exact:
            self.journal.kept(alpha, "the step size is no short fraction")
        return alpha

    def work(self, name: str, rule: Rule, *operands: Operand) -> Operand:
        return self.journal.kept(rule(*operands))

    def returns(self, rewards: list[Number]) -> Sequence[Operand]:
        g, gamma, kept = rewards[-1], self.gamma, self.journal.kept
        return [kept(g), *(g := kept(return_from_next(reward, gamma, g)) for reward in rewards[-2::-1])][::-1]

    def end_step(self) -> Frame | None:
        self.journal.events.clear()  # of traces, which always record
        return self.close(Moment("step", self.steps)) if self.journal.has_news else None

    def end_episode(self, s: str) -> Frame | None:
        self._check_length(s, self.scenario.places.get("sample"))
        return self.close(Moment("episode", self.episode)) if self.journal.has_news else None

    def _check_length(self, s: str, place: Place | None) -> None:
        """Of an episode that is drawn to its end."""
        super().end_episode(s)
        if s in self.legal and not self.scenario.max_steps and self.steps != self.final_step:
            cause = f"episode {self.episode} has not ended after {limits.EPISODE_STEPS:,} steps, the limit"
            raise InputError(cause, place, "Add a line such as 'max_steps: 100' to cut long episodes off.")

    def close(self, moment: Moment) -> Frame:
        journal = self.journal
        if journal.has_news:
            if journal.has_overflowed:
                cause = f"a value overflows at step {self.steps}"
                raise InputError(
                    cause, self.scenario.places.get("alpha"), "The run diverges. Try a smaller α."
                )
            self._go_on_in_floats()
        events, journal.events = journal.events, []
        return Frame(moment, events, self.steps, self.episode, self.trail)

    def _go_on_in_floats(self) -> None:
        self.journal.is_exact = self.memory.is_exact = self.journal.has_news = False
        self.journal.events.append(ToFloats(self.journal.needs_floats))
        self._set_parameters(exact=False)
        for name, rows in self.memory.tables.items():
            table = self._recorded(name)
            for s, row in rows.items():
                for a, value in row.items():
                    if type(value) is Fraction:
                        table.overwrite(s, a, float(value))
