"""Eligibility traces. Only the cells that have one are gone through, however large the world is."""

from collections.abc import Sequence

from rltrace.model.method import Store
from rltrace.stores.storage import Index, Storage, Value, Where


class Traces:
    def __init__(self, storage: Storage, store: Store) -> None:
        self.table = storage.table(store)
        self.index: Index = storage.index
        self.cells, self.is_listed = storage.list_of_cells(int), storage.by_cell(int)
        self.has_zeros = False

    def __getitem__(self, where: Where) -> Value:
        return self.table[where]

    def __setitem__(self, where: Where, trace: Value) -> None:
        cell = self.index.cell(where)
        self.table[cell] = trace
        if not self.is_listed[cell]:
            self.is_listed[cell] = 1
            self.cells.append(cell)
        if self.table.number(cell) == 0:
            self.has_zeros = True

    def visited(self) -> Sequence[Where]:
        """The cells whose trace is not 0, in the order of their first visits."""
        if self.has_zeros:
            count = 0
            for cell in self.cells.items():
                if self.table.number(cell) == 0:
                    self.is_listed[cell] = 0
                else:
                    self.cells[count] = cell
                    count += 1
            self.cells.shorten(count)
            self.has_zeros = False
        return self.cells.items()

    def clear(self) -> None:
        for cell in self.visited():
            self.table[cell] = 0
        self.has_zeros = True
