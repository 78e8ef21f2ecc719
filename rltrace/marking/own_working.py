"""One answer from a student's other answers of the same moment: Q from their own target, V from their Q."""

from collections.abc import Iterator, Mapping

from rltrace.engine.snapshot import LearningSnapshot, Snapshot
from rltrace.mistakes.precision import is_same, number_in
from rltrace.model.numbers import Number, equal
from rltrace.model.policy import best_actions
from rltrace.model.quantities import ACTION_QUANTITIES, UPDATE_QUANTITIES, Cell, Quantity, Value
from rltrace.model.terms import Term, leaf


def solves_a_system(snapshot: Snapshot) -> bool:
    """Whether the values of this moment are each worked out from the others."""
    if not isinstance(snapshot, LearningSnapshot):
        return snapshot.moment.kind != "sweep"
    return snapshot.moment.kind == "end"


def own_choice(quantity: Quantity, numbers: Mapping[Quantity, Number], snapshot: Snapshot) -> Iterator[Value]:
    """A best action from their own values, or a probability from their own ε or τ."""
    scenario, (name, s, a) = snapshot.scenario, quantity
    if numbers and name in ACTION_QUANTITIES and scenario.algorithm.plans:
        cells = [Cell("Q", s, action) for action in scenario.world.legal[s]]
        terms = {cell: term for cell in cells if (term := own_working(cell, numbers, snapshot))}
        yield tuple(
            best_actions({cell.action: numbers.get(cell, term.value) for cell, term in terms.items()})
        )
    own = numbers.get(Quantity(scenario.exploration.rule.key)) if scenario.exploration else None
    if name == "pi" and own is not None and isinstance(snapshot, LearningSnapshot):
        yield from (policy[a] for policy in [snapshot.exploring_policy(s, own)] if policy)


def own_working(quantity: Quantity, numbers: Mapping[Quantity, Number], snapshot: Snapshot) -> Term | None:
    if (term := snapshot.working(quantity)) is None or not numbers:
        return term
    parts = {snapshot.working(given): given for given in numbers if given.name in UPDATE_QUANTITIES}

    def own(part: Term) -> Term | None:
        if weighed := _with_own_probability(part, numbers, snapshot):
            return weighed
        name = parts.get(part, part.cell) if parts else part.cell
        if name is None or name == quantity or name not in numbers:
            return None
        # A cell may have been read before its update, and that is not the value answered for here.
        is_answered_for = part.role in ("g", "next_return") or is_same(part.value, snapshot.value(name))
        return leaf(part.role, numbers[name], part.cell) if is_answered_for else None

    changed = term.rewritten(own)
    if (reward := quantity._replace(name="R")) in numbers and snapshot.scenario.algorithm.plans:
        changed += leaf("", numbers[reward] - (number_in(snapshot.value(reward)) or 0))
    return _solved_for(quantity, changed) if changed is not term and solves_a_system(snapshot) else changed


def _with_own_probability(part: Term, numbers: Mapping[Quantity, Number], snapshot: Snapshot) -> Term | None:
    """For one product π(a|s)·Q(s,a) of an average over actions."""
    if part.kind != "*" or part.children[0].role != "probabilities" or not (cell := part.children[1].cell):
        return None
    chance = cell._replace(name="pi")
    own = numbers.get(chance, number_in(next(own_choice(chance, numbers, snapshot), None)))
    return None if own is None else leaf("probabilities", own) * part.children[1]


def _solved_for(cell: Cell, term: Term) -> Term:
    """A state that may lead to itself stands on both sides of its equation."""

    def at(value: Number) -> Term:
        return term.rewritten(lambda part: leaf(part.role, value) if part.cell == cell else None)

    constant = at(0).value
    slope = at(1).value - constant
    return term if equal(slope, 1) else at(constant / (1 - slope))
