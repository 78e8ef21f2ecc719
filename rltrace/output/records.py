"""A run as plain data: the JSON document, and its updates one by one."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from rltrace.engine.positions import is_within, past_the_end, position
from rltrace.engine.run import Run
from rltrace.engine.snapshot import Snapshot
from rltrace.mistakes.errata import as_printed, explain_errata
from rltrace.model.events import Operand, Read, RowRead, Rule, ToFloats, Update, Worked
from rltrace.model.numbers import Number
from rltrace.model.policy import Row
from rltrace.model.quantities import Quantity, Value
from rltrace.model.scenario import Scenario
from rltrace.model.terms import roles_of
from rltrace.model.world import NO_ACTION, NO_STATE, World
from rltrace.slides.blocks import View

FORMAT = 1
Record = dict[str, Any]
_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")


def number(value: Number | None) -> float | None:
    if value is None or isinstance(value, float):
        return None if value is None else float(value) + 0.0
    return int(value) if value.denominator == 1 else float(value)


def json_value(value: Value) -> Any:
    return list(value) if isinstance(value, tuple) else number(value)


def settings_data(settings: Mapping[str, object]) -> Record:
    """A value that is typed as a JSON number becomes one."""
    return {
        key: json.loads(text) if _JSON_NUMBER.fullmatch(text := str(value)) else text
        for key, value in settings.items()
    }


def dumps(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, allow_nan=False)


def by_state(world: World, of_state: Callable[[str], Any]) -> Any:
    """A bandit with no states has no level for them."""
    return {s: of_state(s) for s in world.states} if world.has_states else of_state(NO_STATE)


def row_data(row: Row) -> Any:
    return (
        number(row[NO_ACTION])
        if NO_ACTION in row
        else {action: number(value) for action, value in row.items()}
    )


def _operand(operand: Operand) -> Any:
    if isinstance(operand, RowRead):
        operand = list(operand.values.values())
    if isinstance(operand, list):
        return [_operand(item) for item in operand]
    return number(operand.value if isinstance(operand, Read | Worked) else operand)


def _operands(rule: Rule, operands: tuple[Operand, ...]) -> Record:
    flat: Record = {}
    for role, operand in zip(roles_of(rule), operands, strict=True):
        flat[{"g": "return", "lambda_": "lambda"}.get(role, role)] = _operand(operand)
        if isinstance(operand, Worked) and role in ("target", "delta", "total"):
            inner = _operands(operand.rule, operand.operands)
            flat |= {name: value for name, value in inner.items() if name not in flat}
    return flat


def _record(snapshot: Snapshot, update: Update, is_exact: bool) -> Record:
    frame = snapshot.frame
    plans = snapshot.scenario.algorithm.plans
    operands = _operands(update.rule, update.operands) if update.rule else {}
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
        run = Run(scenario)
        for frame in run.frames_as_computed():
            last = max(last, position(frame, scenario))
            if view.detail == "summary":
                run.skim()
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
    world, algorithm = end.scenario.world, end.scenario.algorithm
    has_Q = world.has_actions and algorithm.family != "prediction"
    names = dict.fromkeys(["Q"] * has_Q + [name for name in algorithm.tables if name != "V"])

    def table(name: str) -> Any:
        return by_state(world, lambda s: row_data(end.row(name, s)))

    final = {name: table(name) for name in names}
    final["V"] = by_state(world, lambda s: number(end.state_value(s)))
    if has_Q:
        final["greedy"] = by_state(world, lambda s: list(end.greedy(s)))
    if algorithm.name == "policy-iteration":
        final["policy"] = by_state(world, lambda s: json_value(end.value(Quantity("policy", s)))[0])
    return final


def render_json(scenario: Scenario, view: View) -> Iterator[str]:
    """One update a line, so that a long run streams."""
    records = Records(scenario, view)
    yield f'{{"format": {FORMAT}, "algorithm": {dumps(scenario.algorithm.name)},\n "updates": ['
    for index, record in enumerate(records):
        yield f"{',' * (index > 0)}\n  {dumps(record)}"
    yield "]" + "".join(f',\n "{key}": {dumps(value)}' for key, value in records.ending().items()) + "}\n"
