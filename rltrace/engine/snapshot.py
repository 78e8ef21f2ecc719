"""The value of any quantity at one moment of a run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property

from rltrace.algorithms.rules import expectation
from rltrace.engine.journal import Journal
from rltrace.model.errors import InputError
from rltrace.model.events import Averaging, Choice, Frame, Transition, Update
from rltrace.model.memory import CHOICES, Memory
from rltrace.model.numbers import ZERO, Number
from rltrace.model.policy import Row, best_actions, epsilon_greedy
from rltrace.model.quantities import UPDATE_QUANTITIES, Cell, Moment, Quantity, Value
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term, working
from rltrace.model.world import NO_ACTION


class NoMeaning(InputError):
    """A quantity was asked for at a moment where it has none."""


def probabilities_of(choice: Choice, scenario: Scenario) -> Row | None:
    if choice.values is None or choice.epsilon is None:
        return choice.fixed
    return epsilon_greedy(choice.values, choice.epsilon, scenario.ties)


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
        return self.memory.tables[table][s]

    @cached_property
    def _old_values(self) -> dict[Cell, Number | None]:
        return {update.cell: update.old for update in reversed(self.frame.all(Update))}

    def before(self, cell: Cell) -> Number | None:
        return self._old_values.get(cell, self.row(cell.name, cell.state)[cell.action])

    def row_before(self, table: str, s: str) -> Row:
        return {a: self.before(Cell(table, s, a)) or ZERO for a in self.row(table, s)}

    def updates(self, states: Sequence[str] | None = None) -> list[Update]:
        learned = self.scenario.algorithm.learned_tables
        writes = [update for update in self.frame.all(Update) if update.rule and update.cell.name in learned]
        return writes if states is None else [update for update in writes if update.cell.state in states]

    def state_value(self, s: str) -> Number | None:
        if self.scenario.algorithm.family == "prediction":
            return self.row("V", s)[NO_ACTION]
        row, policy = self.row("Q", s), self.scenario.policy
        if policy is None:
            return max(row.values())
        value: Number = expectation([policy[s][a] for a in row], list(row.values()))
        return value

    def best(self, s: str) -> Sequence[str]:
        return best_actions(self.row("Q", s))

    @property
    def _is_step(self) -> bool:
        return self.moment.kind == "step"

    def epsilon(self, s: str | None = None) -> Number | None:
        """As used during a step, for the state given or else for its target; or as the next step would."""
        schedule, frame = self.scenario.epsilon, self.frame
        if schedule is None:
            return None
        if s is None and (averaging := frame.first(Averaging)):
            return averaging.epsilon
        choices = [choice for choice in frame.all(Choice) if s in (None, choice.state)]
        if choices and choices[-1].epsilon is not None:
            return choices[-1].epsilon
        n = 1
        if CHOICES in self.memory.tables and self.moment.kind != "start":
            if s is None:
                return None
            n += int(self.row(CHOICES, s)[NO_ACTION])
        ahead = not self._is_step
        return schedule.formula(self.memory.is_exact)(frame.steps + ahead, frame.episodes + ahead, n)

    def greedy_basis(self, s: str) -> tuple[Row, Number] | None:
        """The Q row and the ε behind π(·|s), if the policy is ε-greedy at this moment."""
        if self.follows_initial_policy or (epsilon := self.epsilon(s)) is None:
            return None
        return self.row_before("Q", s) if self._is_step else self.row("Q", s), epsilon

    @property
    def follows_initial_policy(self) -> bool:
        return bool(self.scenario.initial_policy) and self.frame.episodes + (not self._is_step) == 1

    def policy(self, s: str) -> Row | None:
        scenario = self.scenario
        if basis := self.greedy_basis(s):
            return epsilon_greedy(*basis, scenario.ties)
        fixed = scenario.initial_policy if self.follows_initial_policy else scenario.policy
        return fixed[s] if fixed else None

    def working(self, quantity: Quantity) -> Term | None:
        if quantity.name == "return":
            if self.moment.kind not in ("step", "episode"):
                return None
            g = Journal(True).returns(self.rewards_from(self.moment), self.scenario.gamma)[0]
            return Term("part", (working(g),), "g")
        if quantity.name in UPDATE_QUANTITIES:
            return self._part_of_update(quantity.name)
        writes = [update for update in self.frame.all(Update) if update.cell == quantity and update.rule]
        return working(writes[-1]) if writes else None

    def _part_of_update(self, name: str) -> Term | None:
        updates = self.updates()
        # With traces a step has many updates, and they share one target.
        if not updates or (len(updates) > 1 and not self._is_step):
            return None
        whole = working(updates[0])
        alpha, target, old = whole.find("alpha"), whole.find("target"), whole.find("old")
        if not (alpha and target and old):
            return None
        delta = whole.find("delta") or target - old
        return {"alpha": alpha, "target": target, "delta": delta, "change": alpha * delta}[name]

    def _own_value(self, quantity: Quantity) -> Value:
        name, s, a = quantity
        if name == "epsilon":
            if (epsilon := self.epsilon()) is None:
                where = "at a step that chooses an action, as it depends on the state; pi(a|s) has one here"
                raise self.no_meaning(quantity, where)
            return epsilon
        if name in self.memory.tables:
            return self.row(name, s)[a]
        if (term := self.working(quantity)) is None:
            where = "at 'step N' and 'episode N'" if name == "return" else "at a step that updates by α"
            raise self.no_meaning(quantity, where)
        return term.value

    @property
    def transition(self) -> Transition | None:
        return self.frame.first(Transition)
