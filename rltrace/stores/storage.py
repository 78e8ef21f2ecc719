"""The parts that stores are made of. A replay has states and actions by name, and an experiment by number."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, MutableSequence, Sequence
from typing import Any, Protocol

from rltrace.model.errors import InputError
from rltrace.model.method import Store
from rltrace.model.scenario import Scenario

State = Any
Action = Any
Where = Any  # a state, a state and an action, or a cell
Value = Any  # a number, which remembers its working while the run is traced


class MissingValue(InputError):
    """A store was asked for a value that the scenario does not give it."""


class Index(Protocol):
    def actions(self, s: State) -> Iterable[Action]:
        """The legal actions, in tie order."""

    def cell(self, where: Where) -> Where:
        """One value that stands for a state, or for a state and an action."""


class Journal(Protocol):
    """While a run is traced these give numbers that remember their working, and otherwise plain ones."""

    def operand(self, role: str, number: Any) -> Value: ...

    def plain(self, value: Value) -> Any: ...

    def checked(self, value: Value) -> Any:
        """The plain number, as a float if it is too long a fraction."""

    def read(self, store: Any, where: Where, value: Value) -> Value:
        """A value that was worked out from other tables, as a cell of this store."""

    def change(self, new: Value, old: Value) -> Value:
        """What an update adds to the old value."""

    def largest(self, store: "Values", s: State) -> Value: ...

    def average(self, store: "Values", s: State, chances: Sequence[Any]) -> Value: ...

    def return_from(self, t: int, rewards: Any, returns: Any) -> Value: ...


class Values(ABC):
    """A value for each state, or for each state and action. A terminal state is worth 0."""

    journal: Journal
    updates: Any  # how often each cell has been updated, where α needs that

    @abstractmethod
    def __getitem__(self, where: Where) -> Value: ...

    @abstractmethod
    def __setitem__(self, where: Where, value: Value) -> None: ...

    @abstractmethod
    def number(self, where: Where) -> Any:
        """The value, with no record that it was read."""

    @abstractmethod
    def row(self, s: State) -> Sequence[Any]:
        """The numbers of a state's actions, in tie order."""

    def max(self, s: State) -> Value:
        return self.journal.largest(self, s)

    def average(self, s: State, π: Sequence[Any]) -> Value:
        return self.journal.average(self, s, π)


class List(Protocol):
    """A list whose room is set aside beforehand, as compiled code needs it."""

    def __getitem__(self, place: int, /) -> Any: ...

    def __setitem__(self, place: int, item: Any, /) -> None: ...

    def append(self, item: Any, /) -> None: ...

    def shorten(self, size: int) -> None: ...

    def size(self) -> int: ...

    def items(self) -> Sequence[Any]: ...


class Outcomes(Protocol):
    """How often each state has led to each reward and next state."""

    def count(self, s: State, r: Value, s2: State) -> None: ...

    def states(self) -> Iterable[State]:
        """The states that a step has left."""

    def outcomes(self, s: State) -> Iterable[Any]: ...

    def __getitem__(self, state_and_outcome: tuple[State, Any]) -> tuple[Value, Value, State]:
        """The outcome's share of the steps from that state, its reward and its next state."""


class Storage(Protocol):
    """`kind` is float for numbers, and int for states, actions, cells, counts and flags."""

    scenario: Scenario
    index: Any
    journal: Any

    def table(self, store: Store) -> Values: ...

    def update_counts(self, store: Store) -> Any: ...

    def by_cell(self, kind: Callable[[], float]) -> MutableSequence[Any]:
        """A 0 for each cell or state. No slide shows it."""

    def rows_by_cell(self, rows: Mapping[Where, Sequence[Any]]) -> Any:
        """Rows of numbers that never change."""

    def list_of_cells(self, kind: Callable[[], float]) -> List:
        """It has room for an item for each cell."""

    def list_of_steps(self, kind: Callable[[], float]) -> List:
        """It has room for an item for each step of an episode."""

    def outcome_counts(self) -> Outcomes: ...
