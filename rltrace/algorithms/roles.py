"""What an algorithm may ask of the engine."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from rltrace.algorithms.tables import Table, Traces
from rltrace.model.episode import Ending
from rltrace.model.events import Event, Frame, Operand, Picks, Rule
from rltrace.model.numbers import Number
from rltrace.model.policy import Policy, Row
from rltrace.model.scenario import Scenario
from rltrace.model.world import World

# An algorithm pauses at every moment. An agent that keeps no record has no frame to give.
Frames = Iterator[Frame | None]


class Agent(Protocol):
    scenario: Scenario
    gamma: Number
    lambda_: Number

    def table(self, name: str) -> Table: ...

    def traces(self, table: Table) -> Traces: ...

    def episodes(self) -> Iterator[str]:
        """The first state of each episode."""

    def is_over(self, s: str) -> bool: ...

    def ending(self, s: str) -> Ending:
        """Why the episode is over in s."""

    def choose(self, s: str) -> str:
        """The action of the coming step."""

    def choose_next(self, s: str) -> str:
        """The action after the step just taken, chosen with that step's ε."""

    def take(self, s: str, a: str) -> tuple[Number, str]: ...

    def target_policy(self, s: str) -> Row:
        """π(·|s), as of the step just taken."""

    def toss(self) -> tuple[bool, float]:
        """Whether this step updates the first of two tables, and a draw that breaks ties."""

    def step_size(self, table: Table, s: str, a: str) -> Number:
        """α for an update of this cell, which is counted."""

    def work(self, name: str, rule: Rule, *operands: Operand) -> Operand:
        """A number on the way to an update. With a name, it gets a line of its own."""

    def returns(self, rewards: list[Number]) -> Sequence[Operand]:
        """The discounted return from each step of an episode."""

    def solve(self, world: World) -> Sequence[Number]:
        """The values of a reward process."""

    def remark(self, template: str, *names: str) -> None:
        """A sentence for the reader, with the names in place of each {}."""

    def note(self, event: Event) -> None: ...

    def end_step(self) -> Frame | None: ...

    def end_episode(self, s: str) -> Frame | None: ...


class Planner(Protocol):
    """Holds V."""

    scenario: Scenario

    def sweeps(self, policy: Policy | None) -> Frames:
        """Back up every state, under the policy or with the best action, until the scenario says stop."""

    def evaluate(self, policy: Policy | Picks) -> None:
        """Solve the linear system."""

    def improve(self, policy: Policy | Picks) -> None:
        """Make the policy greedy in V."""

    def next_policy(self) -> Picks | None:
        """The improved policy, or None if nothing changed."""

    def go_to_fixed_point(self) -> None: ...

    def end_iteration(self) -> Frame: ...
