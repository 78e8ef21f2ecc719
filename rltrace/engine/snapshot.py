"""The value of any quantity at one moment of a run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from rltrace.engine.journal import Journal
from rltrace.model.errors import InputError
from rltrace.model.events import Averaging, Choice, Frame, Transition, Update
from rltrace.model.memory import CHOICES, Memory
from rltrace.model.method import Holds
from rltrace.model.numbers import ZERO, Number
from rltrace.model.policy import Row, Ties, best_actions
from rltrace.model.quantities import UPDATE_QUANTITIES, Cell, Moment, Quantity, Value
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term, leaf, part, total
from rltrace.model.world import NO_ACTION
from rltrace.stores.returns import work_out_returns


class NoMeaning(InputError):
    """A quantity was asked for at a moment where it has none."""


def probabilities_of(choice: Choice, scenario: Scenario) -> Row | None:
    if choice.values is None or choice.parameter is None or scenario.exploration is None:
        return choice.fixed
    return scenario.exploration.rule.probabilities(choice.values, choice.parameter, scenario.ties)


class Snapshot(ABC):
    def __init__(self, scenario: Scenario, frame: Frame) -> None:
        self.scenario, self.frame, self.moment = scenario, frame, frame.moment

    @abstractmethod
    def row(self, table: str, s: str) -> Row:
        """Just after the moment."""

    @abstractmethod
    def before(self, cell: Cell) -> Number | None:
        """As it was before this frame's events."""

    @abstractmethod
    def updates(self, states: Sequence[str] | None = None) -> list[Update]:
        """The frame's writes to the tables that the algorithm learns; of some states, or all."""

    @abstractmethod
    def state_value(self, s: str) -> Number | None: ...

    @abstractmethod
    def best(self, s: str) -> Sequence[str]:
        """Every action that ties for the largest Q."""

    @abstractmethod
    def policy(self, s: str) -> Row | None:
        """π(·|s), if the run has a policy."""

    @abstractmethod
    def working(self, quantity: Quantity) -> Term | None:
        """How this frame came by the value, if it did."""

    def new_values(self) -> dict[Cell, Number]:
        """The last value of each cell that `updates` writes."""
        return {update.cell: update.new for update in self.updates()}

    def greedy(self, s: str) -> tuple[str, ...]:
        return self.scenario.ties.among(self.best(s))

    def value(self, quantity: Quantity) -> Value:
        name, s, a = quantity
        world = self.scenario.world
        if (s or name == "V") and s not in world.legal:
            return ZERO
        if name == "V":
            return self.state_value(s)
        if name == "R":
            return world.expected_reward(s, a)
        if name == "greedy":
            return self.greedy(s)
        if name == "pi":
            if (policy := self.policy(s)) is None:
                raise self.no_meaning(quantity, "where the scenario gives epsilon or a policy")
            return policy[a]
        return self._own_value(quantity)

    @abstractmethod
    def _own_value(self, quantity: Quantity) -> Value: ...

    def no_meaning(self, quantity: Quantity, where: str) -> NoMeaning:
        return NoMeaning(f"{quantity} has no meaning at {self.moment}", None, f"It has one {where}.")


class LearningSnapshot(Snapshot):
    def __init__(
        self, scenario: Scenario, frame: Frame, memory: Memory, rewards_from: Callable[[Moment], list[Number]]
    ) -> None:
        super().__init__(scenario, frame)
        self.memory, self.rewards_from = memory, rewards_from

    def row(self, table: str, s: str) -> Row:
        if table in self.memory.tables:
            return self.memory.tables[table][s]
        return {a: self._derived(Cell(table, s, a), self._after) for a in self._columns(s)}

    def _columns(self, s: str) -> Sequence[str]:
        return self.scenario.world.legal[s] if self.scenario.algorithm.controls else [NO_ACTION]

    def _after(self, cell: Cell) -> Number:
        return self.row(cell.name, cell.state)[cell.action]

    def _derivation(self, cell: Cell, value_of: Callable[[Cell], Number | None]) -> Term | None:
        """None where the scenario does not give what it takes."""
        derive = self.scenario.stores[cell.name].derive
        assert derive
        return derive(self.scenario, cell, lambda read: leaf("weight", value_of(read) or ZERO, read))

    def _derived(self, cell: Cell, value_of: Callable[[Cell], Number | None]) -> Any:
        term = self._derivation(cell, value_of)
        return term and term.value

    @cached_property
    def _old_values(self) -> dict[Cell, Number | None]:
        return {update.cell: update.old for update in reversed(self.frame.all(Update))}

    def before(self, cell: Cell) -> Number | None:
        if cell.name not in self.memory.tables:
            value: Number | None = self._derived(cell, self.before)
            return value
        return self._old_values.get(cell, self._after(cell))

    def row_before(self, table: str, s: str) -> Row:
        return {a: self.before(Cell(table, s, a)) or ZERO for a in self.row(table, s)}

    def updates(self, states: Sequence[str] | None = None) -> list[Update]:
        learned = self.scenario.learned_tables
        writes = [update for update in self.frame.all(Update) if update.term and update.cell.name in learned]
        return writes if states is None else [update for update in writes if update.cell.state in states]

    def state_value(self, s: str) -> Number | None:
        if self.scenario.algorithm.predicts:
            return self.row("V", s)[NO_ACTION]
        row, policy = self.row("Q", s), self.scenario.policy
        if not self._is_known(s):
            return None
        return max(row.values()) if policy is None else total(policy[s][a] * row[a] for a in row)

    def _is_known(self, s: str) -> bool:
        """Whether every action there has a value. With features, some may have no row."""
        return "Q" in self.memory.tables or None not in self.row("Q", s).values()

    def best(self, s: str) -> Sequence[str]:
        return best_actions(self.row("Q", s)) if self._is_known(s) else ()

    @property
    def _is_step(self) -> bool:
        return self.moment.kind == "step"

    def exploration(self, s: str | None = None) -> Number | None:
        """The ε or τ of a step, in the state given or else in its target; or that of the next step."""
        if self.scenario.exploration is None:
            return None
        schedule, frame = self.scenario.exploration.schedule, self.frame
        if s is None and (averaging := frame.first(Averaging)):
            return averaging.parameter
        choices = [choice for choice in frame.all(Choice) if s in (None, choice.state)]
        if choices and choices[-1].parameter is not None:
            return choices[-1].parameter
        n = 1
        if CHOICES in self.memory.tables and self.moment.kind != "start":
            if s is None:
                return None
            n += int(self.row(CHOICES, s)[NO_ACTION])
        ahead = not self._is_step
        return schedule.formula(self.memory.is_exact)(frame.steps + ahead, frame.episodes + ahead, n)

    def exploring_policy(
        self, s: str, parameter: Number | None = None, ties: Ties | None = None
    ) -> Row | None:
        """π(·|s), if the agent explores at this moment; perhaps with another ε or τ, or another tie rule."""
        exploration = self.scenario.exploration
        parameter = self.exploration(s) if parameter is None else parameter
        if self.follows_initial_policy or not exploration or parameter is None or not self._is_known(s):
            return None
        return exploration.rule.probabilities(self.row_for_choosing(s), parameter, ties or self.scenario.ties)

    def row_for_choosing(self, s: str) -> Row:
        return self.row_before("Q", s) if self._is_step else self.row("Q", s)

    @property
    def follows_initial_policy(self) -> bool:
        return bool(self.scenario.initial_policy) and self.frame.episodes + (not self._is_step) == 1

    def policy(self, s: str) -> Row | None:
        scenario = self.scenario
        if policy := self.exploring_policy(s):
            return policy
        fixed = scenario.initial_policy if self.follows_initial_policy else scenario.policy
        return fixed[s] if fixed else None

    def working(self, quantity: Quantity) -> Term | None:
        if quantity.name == "return":
            if self.moment.kind not in ("step", "episode"):
                return None
            journal, rewards = Journal(self.scenario), self.rewards_from(self.moment)
            returns = list(rewards)
            work_out_returns(rewards, self.scenario.gamma, journal, returns)
            return part("g", journal.return_from(0, rewards, returns).term.children[0])
        if self.scenario.holds(quantity.name) is Holds.DERIVED:
            return self._derivation(quantity, self._after)
        if quantity.name in UPDATE_QUANTITIES:
            return self._part_of_update(quantity.name)
        writes = [update for update in self.frame.all(Update) if update.cell == quantity and update.term]
        return writes[-1].working if writes else None

    def _part_of_update(self, name: str) -> Term | None:
        updates = self.updates()
        # Traces and weights have many updates for one target. Of a step's several targets, the first counts.
        if not updates:
            return None
        whole = updates[0].working
        shared = whole.find("delta")
        if (
            not self._is_step
            and len(updates) > 1
            and not (shared and shared == updates[-1].working.find("delta"))
        ):
            return None
        alpha, target, old = whole.find("alpha"), whole.find("target"), whole.find("old")
        if not (alpha and target and old):
            return None
        delta = shared or target - old
        return {"alpha": alpha, "target": target, "delta": delta, "change": alpha * delta}[name]

    def _own_value(self, quantity: Quantity) -> Value:
        name, s, a = quantity
        if self.scenario.exploration and name == self.scenario.exploration.rule.key:
            if (parameter := self.exploration()) is None:
                where = "at a step that chooses an action, as it depends on the state; pi(a|s) has one here"
                raise self.no_meaning(quantity, where)
            return parameter
        if name in self.scenario.tables:
            return self.row(name, s)[a]
        if (term := self.working(quantity)) is None:
            where = "at 'step N' and 'episode N'" if name == "return" else "at a step that updates by α"
            raise self.no_meaning(quantity, where)
        return term.value

    @property
    def transition(self) -> Transition | None:
        return self.frame.first(Transition)
