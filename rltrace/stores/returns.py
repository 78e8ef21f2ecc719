"""A whole episode's returns for Monte Carlo, and the key that says which of them count."""

from collections.abc import Iterator, Sequence
from typing import Any

from rltrace.model.keys import Key, MixUp
from rltrace.model.method import Store
from rltrace.model.scenario import Scenario
from rltrace.parsing.values import keyword
from rltrace.stores.storage import Journal, State, Storage, Value, Where
from rltrace.stores.trajectory import Trajectory


def work_out_returns(rewards: Sequence[Any], γ: Value, journal: Journal, returns: Any) -> None:
    """Each return is its step's reward and then, discounted, the next return."""
    g = 0
    for t in range(len(rewards) - 1, -1, -1):
        returns[t] = g = journal.checked(rewards[t] + γ * g)


class Returns(Trajectory):
    def __init__(self, storage: Storage, store: Store) -> None:
        super().__init__(storage, store)
        visits = storage.scenario[VISITS]
        self.counts_all, self.counts_last = visits == "every", visits == "last"
        self.goes_by_state = visits == "first-state"
        self.visits, self.returns = storage.list_of_steps(int), storage.list_of_steps(float)
        self.counted, self.step_that_counts = storage.list_of_steps(int), storage.by_cell(int)

    def visit(self, s: State, where: Where, r: Value) -> None:
        t = self.length()
        self.add(where, r)
        self.visits.shorten(t)
        self.visits.append(s if self.goes_by_state else self.cell(t))
        self.returns.shorten(t)
        self.returns.append(0.0)

    def counted_steps(self, γ: Value) -> Sequence[int]:
        """The steps whose returns count, in time order. It also works the returns out."""
        length = self.length()
        work_out_returns(self.rewards.items(), γ, self.journal, self.returns.items())
        for place in range(length):
            t = place if self.counts_last else length - 1 - place
            self.step_that_counts[self.visits[t]] = t
        self.counted.shorten(0)
        for t in range(length):
            if self.counts_all or self.step_that_counts[self.visits[t]] == t:
                self.counted.append(t)
        return self.counted.items()

    def return_from(self, t: int) -> Value:
        return self.journal.return_from(t, self.rewards.items(), self.returns.items())


_CONVENTIONS = {
    "first": "Only the first visit to {cell} in an episode counts.",
    "every": "Every visit counts.",
    "first-state": "Only the first visit to a state in an episode counts, whatever the action.",
}
# No scenario can ask for `last`. It is only ever a student's mistake.
_COUNTED = {
    "first": "only first visits",
    "every": "every visit",
    "last": "only last visits",
    "first-state": "only the first visit to each state, whatever the action",
}


def _conventions(scenario: Scenario) -> list[str]:
    return [
        _CONVENTIONS[scenario[VISITS]].format(cell="a pair" if scenario.algorithm.controls else "a state")
    ]


def _mix_ups(scenario: Scenario) -> Iterator[MixUp]:
    for visits, counted in _COUNTED.items():
        if visits != scenario[VISITS] and (visits != "first-state" or scenario.algorithm.controls):
            yield MixUp("visit-rule", f"by counting {counted}", visits)


def visits_key(*choices: str) -> Key:
    return Key(
        "visits",
        "word",
        "Which visits Monte Carlo counts.",
        read=lambda node: keyword(node, "visits", choices),
        default="first",
        choices=choices,
        conventions=_conventions,
        mix_ups=_mix_ups,
    )


VISITS = visits_key(*_CONVENTIONS)
RETURNS = Store("episode", holds=None, build=Returns)
