"""A run as plain data, in no format: its updates one by one, its errata and its final tables."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from rltrace.engine.positions import as_range, is_within, past_the_end, position
from rltrace.engine.run import Run
from rltrace.engine.snapshot import Snapshot
from rltrace.engine.timeline import Selection
from rltrace.mistakes.errata import as_printed, explain_errata
from rltrace.model.events import ToFloats, Update
from rltrace.model.method import Learns
from rltrace.model.numbers import Number
from rltrace.model.policy import Row
from rltrace.model.quantities import Quantity, Value
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term
from rltrace.model.world import NO_ACTION, NO_STATE, World
from rltrace.slides.view import View

Record = dict[str, Any]
_LISTS = ("rewards", "probabilities", "values", "next_values")


def number(value: Number | None) -> float | None:
    if value is None or isinstance(value, float):
        return None if value is None else float(value) + 0.0
    return int(value) if value.denominator == 1 else float(value)


def json_value(value: Value) -> Any:
    return list(value) if isinstance(value, tuple) else number(value)


def by_state(world: World, of_state: Callable[[str], Any]) -> Any:
    """A bandit with no states has no level for them."""
    return {s: of_state(s) for s in world.states} if world.has_states else of_state(NO_STATE)


def row_data(row: Row) -> Any:
    return (
        number(row[NO_ACTION])
        if NO_ACTION in row
        else {action: number(value) for action, value in row.items()}
    )


def _add_operands(term: Term, operands: Record) -> None:
    """Those of a target, a δ or a sum stand beside it."""
    name = "return" if term.role == "g" else term.role
    if name in _LISTS:
        operands.setdefault(name, []).append(number(term.value))
    elif name:
        operands.setdefault(name, number(term.value))
    if name in ("", "target", "delta", "total"):
        for child in term.children:
            _add_operands(child, operands)


def _record(snapshot: Snapshot, update: Update, is_exact: bool) -> Record:
    frame = snapshot.frame
    plans = snapshot.scenario.algorithm.plans
    operands: Record = {}
    if update.term:
        _add_operands(update.working, operands)
    target = operands.pop("target", operands.get("return", number(update.new)))
    return {
        **(
            {frame.moment.kind: frame.moment.number}
            if plans
            else {"step": frame.steps, "episode": frame.episodes}
        ),
        "cell": str(update.cell),
        "old": number(update.old),
        "new": number(update.new),
        "exact": str(update.new) if is_exact and isinstance(update.new, Fraction) else None,
        "operands": {role: value for role, value in operands.items() if role not in ("old", "current")},
        "target": target,
    }


class Records:
    """Iterate for the updates; `final` is good afterwards."""

    def __init__(self, scenario: Scenario, view: View) -> None:
        self.errata = explain_errata(scenario)
        self.scenario, self.view = as_printed(scenario) if view.as_printed else scenario, view
        self.floats_from: str | None = None

    def __iter__(self) -> Iterator[Record]:
        scenario, view, last = self.scenario, self.view, 0
        is_silent = view.detail == "summary" or scenario.algorithm.learns is Learns.AT_THE_END
        run = Run(scenario, Selection(range(0) if is_silent else as_range(view.steps)))
        for frame in run.frames_as_computed():
            last = max(last, position(frame, scenario))
            is_listed = view.detail != "summary" and is_within(view.steps, last)
            if is_listed:
                snapshot = run.snapshot(frame)
                yield from (_record(snapshot, update, not self.floats_from) for update in snapshot.updates())
            if not self.floats_from and ToFloats in map(type, frame.events):
                self.floats_from = str(frame.moment)
            if cells := scenario.overwrites.get(frame.moment):
                snapshot = run.snapshot(frame)
                for cell, value in cells.items() if is_listed else ():
                    update = Update(cell, snapshot.row(cell.name, cell.state)[cell.action], value)
                    yield _record(snapshot, update, not self.floats_from) | {"as_printed": True}
                run.overwrite(frame)
        if view.steps and view.steps[0] > last:
            raise past_the_end(view.steps[0], last)
        self.end = run.snapshot(frame)

    def ending(self) -> Record:
        errata = [
            {
                "at": str(claim.moment),
                "quantity": str(claim.quantity),
                "printed": json_value(claim.value),
                "right": json_value(right),
                "mistakes": [rival.mistake for rival in mistakes],
            }
            for claim, right, mistakes, _ in self.errata
        ]
        return {"errata": errata, "final": final_tables(self.end), "floats_from": self.floats_from}


def final_tables(end: Snapshot) -> Record:
    world, has_Q = end.scenario.world, end.scenario.has_action_values
    names = dict.fromkeys((["Q"] if has_Q else []) + [name for name in end.scenario.tables if name != "V"])

    def table(name: str) -> Any:
        if end.scenario.is_labelled(name):
            return row_data(end.row(name, NO_STATE))
        return by_state(world, lambda s: row_data(end.row(name, s)))

    final = {name: table(name) for name in names}
    final["V"] = by_state(world, lambda s: number(end.state_value(s)))
    if has_Q:
        final["greedy"] = by_state(world, lambda s: list(end.greedy(s)))
    if end.scenario.algorithm.improves_policy:
        final["policy"] = by_state(world, lambda s: json_value(end.value(Quantity("policy", s)))[0])
    return final
