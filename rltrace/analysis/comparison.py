"""Runs side by side: what each does at every moment, and where they first part."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from rltrace.engine.run import Run
from rltrace.engine.snapshot import Snapshot, probabilities_of
from rltrace.model.events import Choice, Frame, Update
from rltrace.model.numbers import Number, equal
from rltrace.model.policy import Row
from rltrace.model.quantities import END, Quantity
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term

_OF_THE_EXPERIENCE = ("world", "episodes", "sample", "seed", "max_steps")


class DifferingOperand(NamedTuple):
    """An operand in each run."""

    role: str
    terms: Sequence[Term]


class Compared(NamedTuple):
    """A policy or a cell in each run; None where a run has no such thing at this moment."""

    quantity: Quantity
    events: Sequence[Choice | Update | None]
    values: Sequence[Row | None]  # a cell's one value stands under ""
    occurrence: int  # of a cell that is updated several times at this moment

    @property
    def differs(self) -> bool:
        # SARSA and Q-learning make the same choice in different steps, which is no difference.
        if None in self.values:
            return self.quantity.name != "pi"
        first, *others = filter(None, self.values)
        return any(
            row.keys() != first.keys() or not all(equal(row[k], first[k]) for k in row) for row in others
        )

    def differing_operands(self) -> list[DifferingOperand]:
        """Of an update that every run makes: those that were read, not worked out from others that differ."""
        if not all(isinstance(event, Update) for event in self.events):
            return []
        first, *others = (_operands(e.working) for e in self.events if isinstance(e, Update))
        found = {
            key: [term, *(other[key] for other in others)]
            for key, term in first.items()
            if all(key in other for other in others)
            and not all(equal(other[key].value, term.value) for other in others)
        }
        causes = {id(terms[0]) for terms in found.values()}
        roots: dict[str, DifferingOperand] = {}
        for (role, _), terms in found.items():
            if not any(id(inner) in causes for inner in terms[0].walk() if inner is not terms[0]):
                roots.setdefault(role, DifferingOperand(role, terms))
        return list(roots.values())


def _operands(term: Term) -> dict[tuple[str, int], Term]:
    seen, found = Counter[str](), {}
    for part in term.walk():
        if part.role:
            seen[part.role] += 1
            found[part.role, seen[part.role]] = part
    return found


class Comparison:
    """Iterate for the snapshots of each moment; `ends` is good afterwards."""

    def __init__(self, scenarios: Sequence[Scenario]) -> None:
        first = scenarios[0]
        learn = not any(scenario.algorithm.plans for scenario in scenarios)
        # Runs that were given different experience, or different worlds, each keep their own.
        self.shares_experience = learn and all(
            scenario.document.get(key) == first.document.get(key)
            or all(own.name != key for own in scenario.keys)
            for scenario in scenarios
            for key in _OF_THE_EXPERIENCE
        )
        followers = [
            replace(scenario, leader=first) if self.shares_experience else scenario
            for scenario in scenarios[1:]
        ]
        self.scenarios = [first, *followers]
        self.ends: list[Snapshot] = []

    def __iter__(self) -> Iterator[list[Snapshot | None]]:
        runs = [Run(scenario) for scenario in self.scenarios]
        ends: dict[int, Snapshot] = {}

        def snapshots(index: int, run: Run) -> Iterator[Snapshot]:
            frame: Frame
            for frame in run:
                if frame.moment == END:
                    ends[index] = run.snapshot(frame)
                if frame.moment.number or frame.all(Update):
                    yield run.snapshot(frame)

        yield from map(list, zip_longest(*(snapshots(index, run) for index, run in enumerate(runs))))
        self.ends = [ends[index] for index in range(len(runs))]


def lines_of(snapshots: Sequence[Snapshot | None]) -> list[Compared]:
    every = [_happenings(snapshot) if snapshot else {} for snapshot in snapshots]
    keys = sorted({key: None for own in every for key in own}, key=lambda key: key[0].name != "pi")
    return [
        Compared(
            key[0],
            [own[key][0] if key in own else None for own in every],
            [own[key][1] if key in own else None for own in every],
            key[1],
        )
        for key in keys
    ]


def _happenings(snapshot: Snapshot) -> dict[tuple[Quantity, int], tuple[Choice | Update, Row]]:
    found: dict[tuple[Quantity, int], tuple[Choice | Update, dict[str, Number] | Row]] = {}
    for choice in snapshot.frame.all(Choice):
        if (policy := probabilities_of(choice, snapshot.scenario)) and len(policy) > 1:
            found[Quantity("pi", choice.state, "·"), choice.for_step] = (choice, policy)
    seen = Counter[Quantity]()
    for update in snapshot.updates():
        seen[update.cell] += 1
        found[update.cell, seen[update.cell]] = (update, {"": update.new})
    return found
