"""Probabilities as typed: start states and policies."""

from collections.abc import Collection, Iterable
from fractions import Fraction

from rltrace.model.errors import InputError, Place, listed, quoted
from rltrace.model.numbers import ONE, ZERO, in_full
from rltrace.model.policy import Policy, Ties, uniform
from rltrace.model.world import NO_STATE, World
from rltrace.parsing.nodes import Entries, Node, Scalar, entries, scalar
from rltrace.parsing.rows import Row, known_name, unknown
from rltrace.parsing.values import as_keyword, as_name, name_fault, probability


def check_sum(probabilities: Iterable[Fraction], whose: str, place: Place) -> None:
    every = list(probabilities)
    if (total := sum(every[1:], every[0] if every else ZERO)) != 1:
        mend = "They must sum to 1 exactly."
        for typed in every:
            meant = typed.limit_denominator(20)
            if 0 < abs(meant - typed) < 0.01 and "/" in in_full(meant):
                mend += f" Write {meant} for {in_full(typed)}."
                break
        raise InputError(f"the probabilities of {whose} sum to {in_full(total)}", place, mend)


def by_name(node: Node, what: str, choices: Collection[str] | None, where: str = "") -> dict[str, Node]:
    """A mapping whose keys are names: any names, or those among the choices."""
    found: dict[str, Node] = {}
    for key, value in entries(node, f"{what}: …"):
        name = as_name(key.text) if choices is None else known_name(key, what, choices, where)
        if fault := name_fault(name) or (name in found and f"the {what} {quoted(name)} is given twice"):
            raise InputError(fault, key.place)
        found[name] = value
    return found


def distribution(
    node: Node, what: str, choices: Collection[str], whose: str, where: str = ""
) -> dict[str, Fraction]:
    """One name, equally likely names, or name → probability."""
    if isinstance(node, Entries):
        chances = {n: probability(p, "a probability") for n, p in by_name(node, what, choices, where).items()}
    else:
        row = Row(node)
        row.names(what)
        chances = {row.known(index, what, choices, where): Fraction(1, len(row)) for index in range(len(row))}
    check_sum(chances.values(), whose, node.place)
    return chances


def read_policy(node: Node, world: World) -> Policy:
    if _is_uniform(node, () if world.has_states else world.actions):
        return uniform(world.legal)
    if not world.has_states:
        given: dict[str, Node] = {NO_STATE: node}
    elif isinstance(node, Entries):
        given = by_name(node, "state", dict.fromkeys((*world.states, *world.terminal)))
    else:
        example = f"{{{world.states[0]}: {world.legal[world.states[0]][0]}}}"
        raise InputError(
            "a policy is 'uniform', or gives each state's action", node.place, f"Write {example}."
        )
    if missing := [s for s in world.states if s not in given and len(world.legal[s]) > 1]:
        mend = "Only a state with one legal action needs no entry."
        raise InputError(f"the policy says nothing about {listed(missing)}", node.place, mend)
    policy = {}
    for s, legal in world.legal.items():
        if s not in given or _is_uniform(given[s], legal):
            chances = dict.fromkeys(legal, ONE / len(legal))
        else:
            chances = distribution(given[s], "action", legal, f"the policy{f' in {s}' if s else ''}", s)
        policy[s] = {action: chances.get(action, ZERO) for action in legal}
    return policy


def _is_uniform(node: Node, actions: Collection[str]) -> bool:
    return (
        isinstance(node, Scalar) and as_keyword(node.text) == "uniform" and as_name(node.text) not in actions
    )


def read_ties(node: Node, world: World) -> Ties:
    if isinstance(node, Scalar) and (word := as_keyword(node.text)) in ("random", "first"):
        return Ties(word)
    row = Row(node)
    signs = [
        sign for sign in "<>" if len(row) == 1 and sign in row.items[0] and row.items[0] not in world.actions
    ]
    if signs:
        row = Row(scalar(node, "a ranking")._replace(text=row.typed[0].replace(signs[0], ",")))
    if len(row) == 1 and row.items[0] not in world.actions:
        raise unknown(row.items[0], "tie rule", ("random", "first", "or all actions ranked"), node.place)
    row.names("action")
    ranking = [row.known(index, "action", world.actions) for index in range(len(row))]
    # An action that never has a rival, such as a grid's exit, needs no rank.
    rivals = {action for legal in set(world.legal.values()) if len(legal) > 1 for action in legal}
    left_out = [action for action in world.actions if action not in ranking]
    if missing := [action for action in left_out if action in rivals]:
        raise InputError(
            f"ties leaves out {listed(missing)}", node.place, "Rank every action, best liked first."
        )
    return Ties("ranked", (*(ranking[::-1] if signs == ["<"] else ranking), *left_out))
