"""The steps of the current episode, for methods that look back over it. They count from 0."""

from typing import Any

from rltrace.model.method import Store
from rltrace.stores.storage import Index, Journal, Storage, Value, Where


class Trajectory:
    def __init__(self, storage: Storage, store: Store) -> None:
        self.journal: Journal = storage.journal
        self.index: Index = storage.index
        self.cells, self.rewards = storage.list_of_steps(int), storage.list_of_steps(float)

    def clear(self) -> None:
        self.cells.shorten(0)
        self.rewards.shorten(0)

    def add(self, where: Where, r: Value) -> None:
        self.cells.append(self.index.cell(where))
        self.rewards.append(self.journal.plain(r))

    def length(self) -> int:
        return self.cells.size()

    def cell(self, t: int) -> Where:
        return self.cells[t]

    def discounted_rewards(self, t: int, γ: Value) -> Value:
        """The rewards so far, from step t on."""
        return discounted_sum(self.rewards.items(), t, γ, self.journal)


def discounted_sum(rewards: Any, t: int, γ: Value, journal: Journal) -> Value:
    total = journal.operand("rewards", rewards[t])
    for power in range(1, len(rewards) - t):
        total = total + γ**power * journal.operand("rewards", rewards[t + power])
    return total


TRAJECTORY = Store("episode", holds=None, build=Trajectory)
