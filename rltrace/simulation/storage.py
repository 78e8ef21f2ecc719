"""The parts of an experiment's stores: arrays of floats and whole numbers, with no record of any kind."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from rltrace.model.memory import counts_of
from rltrace.model.method import Store
from rltrace.model.scenario import Scenario
from rltrace.simulation.design import Design
from rltrace.simulation.numbering import floats, indices
from rltrace.simulation.outcome_counts import OutcomeCounts
from rltrace.simulation.structs import Callback
from rltrace.stores.storage import Values, Where


class NoJournal:
    def operand(self, role: str, number: float) -> float:
        return number

    def plain(self, value: float) -> float:
        return value

    checked = plain

    def read(self, store: Values, where: Where, value: float) -> float:
        return value

    def change(self, new: float, old: float) -> float:
        return new - old

    def largest(self, store: Values, s: int) -> Any:
        row = store.row(s)
        top = row[0]
        for place in range(1, len(row)):
            top = row[place] if row[place] > top else top
        return top

    def average(self, store: Values, s: int, chances: Sequence[float]) -> float:
        row, mean = store.row(s), 0.0
        for place in range(len(row)):
            mean += chances[place] * row[place]
        return mean

    def return_from(self, t: int, rewards: Any, returns: Any) -> Any:
        return returns[t]


class Table(Values):
    def __init__(self, storage: "ArrayStorage", store: Store) -> None:
        self.values, self.index = storage.tables[store.name], storage.index
        self.journal, self.updates = storage.journal, storage.update_counts(store)

    def __getitem__(self, where: Where) -> Any:
        return self.values[self.index.cell(where)]

    def __setitem__(self, where: Where, value: float) -> None:
        self.values[self.index.cell(where)] = value

    def number(self, where: Where) -> Any:
        return self[where]

    def row(self, s: int) -> Any:
        return self.values[self.index.first_action[s] : self.index.first_action[s + 1]]


class List:
    def __init__(self, room: int, kind: Callable[[], float]) -> None:
        self.room, self.used = np.empty(room, np.float64 if kind is float else np.uint32), 0

    def __getitem__(self, place: int) -> Any:
        return self.room[place]

    def __setitem__(self, place: int, item: Any) -> None:
        self.room[place] = item

    def append(self, item: Any) -> None:
        self.room[self.used] = item
        self.used += 1

    def shorten(self, size: int) -> None:
        self.used = size

    def size(self) -> int:
        return self.used

    def items(self) -> Any:
        return self.room[: self.used]


class Rows:
    def __init__(self, rows: Sequence[Sequence[Any]]) -> None:
        self.first = indices(accumulate(map(len, rows), initial=0))
        self.numbers = floats(number for row in rows for number in row)

    def __getitem__(self, row: int) -> Any:
        return self.numbers[self.first[row] : self.first[row + 1]]


class ArrayStorage:
    """The stores of one thread. All that a run changes is listed in `state`, to be put back for the next."""

    def __init__(self, design: Design) -> None:
        self._design, self.index, self.journal = design, design.index, NoJournal()
        self.scenario: Scenario = design.scenario
        self.cells = design.starting_cells.copy()
        self.tables = {name: self.cells[part] for name, part in design.parts.items()}
        self.state: list[Any] = [self.cells]
        self.is_stopped = np.zeros(1, np.uint32)
        self.errors: list[Exception] = []

    def once(self, name: object, make: Callable[[], Any]) -> Any:
        """For what never changes, and so is shared by all of an experiment's runs."""
        if name not in self._design.shared:
            self._design.shared[name] = make()
        return self._design.shared[name]

    def callback(self, function: Callable[[int, int, int], Any]) -> Any:
        """An error cannot pass through compiled code, so it stops the runs and is raised afterwards."""

        def guarded(first: int, second: int, third: int) -> float:
            try:
                return float(function(first, second, third)) if not self.errors else 0.0
            except Exception as error:
                self.errors.append(error)
                self.is_stopped[0] = 1
                return 0.0

        return Callback(guarded)

    def refusal(self, error_of: Callable[[int], Exception]) -> Any:
        def refuse(number: int, *_: int) -> None:
            raise error_of(number)

        return self.callback(refuse)

    def zeros(self, size: int, kind: Callable[[], float]) -> Any:
        self.state.append(np.zeros(size, np.float64 if kind is float else np.uint32))
        return self.state[-1]

    def table(self, store: Store) -> Table:
        return Table(self, store)

    def update_counts(self, store: Store) -> Any:
        return self.tables.get(counts_of(store.name, self.scenario), self.cells[:0])

    def by_cell(self, kind: Callable[[], float]) -> Any:
        return self.zeros(self._design.cell_count + 1, kind)

    def rows_by_cell(self, rows: Mapping[Where, Sequence[Any]]) -> Any:
        is_by_pair = self.scenario.algorithm.controls
        return self.once(
            id(rows), lambda: Rows([rows[c if is_by_pair else c[0]] for c in self.index.cells()])
        )

    def list_of_cells(self, kind: Callable[[], float]) -> List:
        return List(self._design.cell_count + 1, kind)

    def list_of_steps(self, kind: Callable[[], float]) -> List:
        return List(self._design.longest_episode + 1, kind)

    def outcome_counts(self) -> OutcomeCounts:
        return OutcomeCounts(self)
