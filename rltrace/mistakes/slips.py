"""Mistakes within one piece of working. Each is a change to its tree, so it serves every algorithm."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from rltrace.mistakes.catalogue import Rival
from rltrace.model.events import Frame
from rltrace.model.numbers import ONE, ZERO, Notation, Number
from rltrace.model.policy import Row
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.model.schedule import SAMPLE_MEAN
from rltrace.model.terms import Term, leaf

REWARDS, NEXT_VALUES = ("reward", "rewards"), ("next_value", "next_values")


@dataclass
class Context:
    """A piece of working, and what lay near enough to be taken by mistake."""

    scenario: Scenario
    frame: Frame
    term: Term
    earlier: Mapping[Cell, Sequence[Number]] = field(default_factory=dict)  # latest first
    next_row: Row = field(default_factory=dict)  # Q(s′,·)
    next_action: str | None = None

    @property
    def is_update(self) -> bool:
        return self.term.kind == "+" and self.term.children[0].role == "old"

    def says(self, name: object, value: Number) -> str:
        return Notation(self.scenario.digits).equation(name, value)


def _rival(
    mistake: str, term: Term, detail: str | Callable[[], str] = "", written_to: Cell | None = None
) -> Rival:
    return Rival(mistake, term.value, term, detail, written_to)


def _replaced(term: Term, roles: Sequence[str], new: Callable[[Term], Term]) -> Term:
    return term.rewritten(lambda part: new(part) if part.role in roles else None)


def _power_of_gamma(term: Term) -> int:
    if term.kind == "^" and term.children[0].role == "gamma":
        return int(term.children[1].number)
    return int(term.role == "gamma")


def _with_powers(term: Term, change: Callable[[int], int]) -> Term:
    """Each factor γ^k becomes γ^change(k)."""

    def product(part: Term) -> Term | None:
        if part.kind != "*" or not (power := _power_of_gamma(part.children[0])):
            return None
        gamma, others = part.children[0].find("gamma"), part.children[1:]
        rest = Term("*", others) if len(others) > 1 else others[0]
        return gamma ** change(power) * rest if gamma and change(power) else rest

    return term.rewritten(product)


def _without(term: Term, roles: Sequence[str]) -> Term | None:
    """The addends that hold one of these operands are left out."""
    if term.role in roles:
        return None
    children = [_without(child, roles) for child in term.children]
    kept = tuple(child for child in children if child)
    if len(kept) == len(children) and all(map(operator.is_, kept, term.children)):
        return term
    if term.kind == "+":
        return Term("+", kept) if len(kept) > 1 else next(iter(kept), None)
    if term.kind == "*" and len(kept) < len(children):
        return None
    return Term(term.kind, tuple(child or leaf("", ZERO) for child in children), term.role, cell=term.cell)


def _about_the_target(context: Context) -> Iterator[Rival]:
    term = context.term
    gamma, bootstraps = term.find("gamma"), term.find(*NEXT_VALUES)
    is_whole = not term.find("next_return")  # a long return shows only its first reward
    if gamma and is_whole:
        yield _rival("no-discount", _with_powers(term, lambda power: 0))
    if term.find(*REWARDS) and not term.find("g"):
        yield _rival("no-reward", _without(term, REWARDS) or leaf("", ZERO))
    if gamma and bootstraps:
        yield _rival("no-bootstrap", _without(term, NEXT_VALUES) or leaf("", ZERO))
        yield _rival("discounted-reward", _replaced(term, REWARDS, lambda reward: gamma * reward))
    if term.find("g") or (term.find("rewards") and term.find("next_value")):
        factor = leaf("gamma", context.scenario.gamma)
        whole = ["g"] if term.find("g") else ["target"]
        yield _rival(
            "return-exponent",
            _replaced(term, whole, lambda g: replace(g, children=(factor * g.children[0],))),
        )
        if is_whole:
            yield _rival("return-exponent", _with_powers(term, lambda power: power - 1))
        if bootstraps and (steps := sum(part.role == "rewards" for part in term.walk())) > 1:
            yield _rival("return-exponent", _with_powers(term, lambda power: power - (power == steps)))


def _about_the_step(context: Context) -> Iterator[Rival]:
    term = context.term
    alpha, gamma, target = term.find("alpha"), term.find("gamma"), term.find("target")
    if alpha and gamma:
        swapped = term.rewritten(lambda part: {"alpha": gamma, "gamma": alpha}.get(part.role))
        yield _rival("alpha-gamma-swapped", swapped)
    if not (alpha and target and context.is_update):
        return
    old, change = term.children
    _, delta, *shares = change.children
    trace = shares[0] if shares else None  # or a feature
    yield _rival("old-value-kept", old + (alpha * target * trace if trace else alpha * target))
    yield _rival("no-step-size", old + delta * trace if trace else target)
    if trace and trace.role == "feature":
        yield _rival("no-feature", old + alpha * delta)
    yield _rival("weights-swapped", _replaced(term, ["alpha"], lambda _: leaf("", ONE) - alpha))
    yield _rival(
        "increment-only", delta, "by giving the error δ as the value, without moving the old value by α·δ"
    )
    yield _rival(
        "increment-only", change, "by giving the change α·δ as the value, without adding the old value"
    )


def _about_the_mean(context: Context) -> Iterator[Rival]:
    term, frame, schedule = context.term, context.frame, context.scenario.alpha
    if term.kind == "/" and (total := term.children[0]).role == "total":
        yield _rival("not-averaged", total)
        if g := total.find("g"):
            yield _rival("not-averaged", g, "by taking the latest return alone, not the mean of all")
        yield _rival(
            "not-averaged", total / frame.episodes, "by dividing by all episodes, not by the cell's own count"
        )
    if (
        schedule
        and schedule.expression == SAMPLE_MEAN
        and (alpha := term.find("alpha"))
        and context.is_update
    ):
        over_all = _replaced(term, ["alpha"], lambda _: leaf("alpha", Fraction(1, frame.steps)))
        yield _rival("not-averaged", over_all, "with 1/t for 1/n: n counts only this cell's updates")
        yield Rival("not-averaged", term.value / alpha.value)


def _other_rule(context: Context) -> Iterator[Rival]:
    term, row, title = context.term, context.next_row, context.scenario.algorithm.heading
    if not row or not (used := term.find("next_value")) or not used.cell:
        return
    state, action = used.cell.state, context.next_action
    if used.cell.name.startswith("max"):
        own = f"{title} uses the largest, {context.says(used.cell, used.value)}"
    elif used.cell.action == "·":
        own = f"{title} uses the policy's average, {context.says(used.cell, used.value)}"
    else:
        own = f"{title} uses " + (
            "the action that was chosen, " + used.cell.action if used.cell.name == "Q" else f"{used.cell}"
        )
    old = term.find("old")
    table = old.cell.name if old and old.cell and not context.scenario.is_labelled(old.cell.name) else "Q"
    others = [(Cell(f"max {table}", state, "·"), max(row.values()), "Q-learning")]
    if action and used.cell.action == "·":
        others.append((Cell("Q", state, action), row[action], "SARSA"))
    for cell, value, method in others:
        detail = f"with {context.says(cell, value)}, which is {method}. {own}"
        yield _rival("other-rule", _with_next_value(term, leaf("next_value", value, cell)), detail)


def _misweighed(context: Context) -> Iterator[Rival]:
    """In a target that averages over the exploring policy."""
    chances = [part.number for part in context.term.walk() if part.role == "probabilities"]
    exploration = context.scenario.exploration
    if chances and exploration and not context.scenario.policy:
        for mistake, others in exploration.rule.misweighed(chances, [p > min(chances) for p in chances]):
            weights = {
                leaf("probabilities", p): leaf("probabilities", q)
                for p, q in zip(chances, others, strict=True)
            }
            yield _rival(mistake, context.term.rewritten(weights.get))


def _with_next_value(term: Term, new: Term) -> Term:
    return _replaced(term, ["next_value"], lambda _: new)


def _with_cells(term: Term, values: Mapping[Cell, Number]) -> Term:
    def changed(part: Term) -> Term | None:
        cell = None if part.children else part.cell
        return leaf(part.role, values[cell], cell) if cell and cell in values else None

    return term.rewritten(changed)


def _as_it_was(context: Context, cell: Cell, value: Number) -> str:
    return f"with {context.says(cell, value)}, as it was before an earlier update"


def _misread_cells(context: Context) -> Iterator[Rival]:
    term, scenario = context.term, context.scenario
    for cell, values in context.earlier.items():
        for value in values:
            yield _rival(
                "stale-value", _with_cells(term, {cell: value}), partial(_as_it_was, context, cell, value)
            )
    if len(context.earlier) > 1:
        for age in (0, -1):
            yield _rival(
                "stale-value", _with_cells(term, {c: values[age] for c, values in context.earlier.items()})
            )
    ends = [part.cell for part in term.walk() if part.role in NEXT_VALUES and part.cell]
    if ends := [cell for cell in ends if cell.state not in scenario.world.legal]:
        given = {cell.state: value for cell, value in scenario.init.items()}
        starts = {cell: given.get(cell.state, scenario.default_value or ZERO) for cell in ends}
        yield _rival("terminal-bootstrap", _with_cells(term, starts))


def wrong_cell(context: Context) -> list[Rival]:
    """The update applied to the next pair, or to the next state."""
    term, used = context.term, context.term.find("next_value")
    if not (context.is_update and used and used.cell) or used.cell.state not in context.scenario.world.legal:
        return []
    if term.find("trace", "feature", "rewards"):
        return []
    cells = {used.cell: used.value}
    if used.kind == "part":
        row = context.next_row
        actions = [context.next_action] if context.next_action else [a for a in row if row[a] == used.value]
        cells = {Cell("Q", used.cell.state, action): row[action] for action in actions}
    detail = "" if used.cell.action else "by updating s′, not s"
    return [
        _rival("wrong-cell", term.rewritten({term.children[0]: leaf("old", value, cell)}.get), detail, cell)
        for cell, value in cells.items()
        if cell != term.children[0].cell
    ]


def slips(context: Context) -> Iterator[Rival]:
    for family in (
        _other_rule,
        _misweighed,
        _about_the_target,
        _about_the_step,
        _about_the_mean,
        _misread_cells,
    ):
        yield from family(context)
    if misplaced := wrong_cell(context):
        yield from misplaced
        left_behind = f"{misplaced[0].how}, which leaves this cell as it was"
        yield Rival("wrong-cell", context.term.children[0].value, None, left_behind)
