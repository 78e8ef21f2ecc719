"""What a learning method may ask for. A replay and an experiment each supply it in their own way."""

from collections.abc import Sequence
from typing import Any, Protocol

from rltrace.stores.storage import Action, Outcomes, State, Value, Values, Where


class Agent(Protocol):
    has_step_size: bool

    def next_episode(self) -> bool:
        """Whether there is another. Whatever was learned before this call belongs to the last one."""

    def start(self) -> State: ...

    def goes_on(self, s: State) -> bool:
        """Whether the episode has another step. What was learned before this call belongs to the last."""

    def is_cut_short(self) -> bool:
        """Whether the episode that is over has neither ended nor reached max_steps."""

    def choose(self, Q: Values, s: State) -> Action:
        """By exploring, or by the fixed policy. After `take`, it is the next action, with this step's ε."""

    def follow_policy(self, s: State) -> Action: ...

    def take(self, s: State, a: Action) -> tuple[Value, State]: ...

    def step_size(self, table: Values, where: Where) -> Value:
        """The α for an update of this cell. Asking for it counts the update."""

    def target_policy(self, Q: Values, s: State) -> Sequence[Any]:
        """π(·|s), as of the step just taken."""

    def best_action(self, Q: Values, s: State, u: float) -> Action:
        """The uniform draw u picks among those that the tie rule leaves."""

    def named(self, name: str, value: Value) -> Value:
        """A number on the way to an update. Except for a target, it gets a line of its own."""

    def solve(self, model: Outcomes, V: Values, γ: Value) -> Any:
        """Each state's value in this model. A state that no step has left has its value in V."""


class Draw(Protocol):
    """A method's own chance, which its declaration has as a NamedDraw."""

    def uniform(self) -> float: ...

    def unless_forced(self, value: Any) -> Any:
        """The value that the scenario forces next, or else this one. Either is recorded."""

    def refuse(self) -> None:
        """The value that was just forced is impossible."""
