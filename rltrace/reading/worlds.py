"""A world's keys to a World."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rltrace.model import limits
from rltrace.model.errors import InputError, Problems, listed
from rltrace.model.world import END_STATE, NO_ACTION, NO_STATE, World
from rltrace.parsing.chances import by_name, distribution
from rltrace.parsing.fields import Fields
from rltrace.parsing.nodes import Entries, Node, Scalar
from rltrace.parsing.rows import Row, rows_in, unknown
from rltrace.parsing.values import as_keyword, prose
from rltrace.reading.inner_keys import GRID_KEYS, WORLD_KEYS
from rltrace.reading.keys import SCENARIO_KEYS
from rltrace.reading.transitions import EVERY_ACTION, TransitionRow, gathered, read_lines

_MISPLACED = dict.fromkeys(
    SCENARIO_KEYS, "It is a key of the scenario, not of the world: take its indentation away."
)
Legal = Mapping[str, tuple[str, ...]]


def read_world(node: Node, is_bandit: bool) -> World:
    problems = Problems()
    fields = Fields(node, WORLD_KEYS, problems, _MISPLACED)
    if "grid" not in fields and "grid" not in fields.misspelt:
        for key in GRID_KEYS.keys() & fields.keys():
            problems.add(
                InputError(f"only a grid uses {key}", fields.typed[key].place, "Remove it, or add a grid.")
            )
    problems.stop_if_any()
    if "grid" in fields:
        from rltrace.reading.grids import read_grid

        if is_bandit:
            raise InputError("a bandit has no grid", fields.typed["grid"].place, "Use q-learning or sarsa.")
        world = read_grid(fields)
    else:
        world = _listed_world(fields, is_bandit)
    if not world.states:
        raise InputError(
            "the world has no states that are not terminal", node.place, "Add states, transitions or a grid."
        )
    start = distribution(fields["start"], "state", world.legal, "start") if "start" in fields else world.start
    positions = _positions(fields["positions"], world) if "positions" in fields else {}
    about = prose(fields["about"]) if "about" in fields else ""
    return replace(world, start=start, positions=positions, about=about, place=node.place)


def _positions(node: Node, world: World) -> dict[str, tuple[float, float]]:
    """Terminal states may be left to the picture."""
    at: dict[tuple[float, float], str] = {}
    for state, given in by_name(node, "state", dict.fromkeys((*world.states, *world.terminal))).items():
        if isinstance(given, Scalar) and given.text.startswith("("):
            given = given._replace(text=given.text.strip("()"))
        row = Row(given)
        if len(row) != 2:
            raise InputError("a position is two numbers", given.place, f"Write '{state}: [0, 1]'.")
        if (other := at.setdefault((float(row.number(0)), float(row.number(1))), state)) != state:
            raise InputError(f"{other} and {state} have the same position", given.place, "Move one of them.")
    positions = {state: point for point, state in at.items()}
    if positions and (missing := [state for state in world.states if state not in positions]):
        mend = "Give one for every state that is not terminal."
        raise InputError(f"there is no position for {listed(missing)}", node.place, mend)
    return positions


def _listed_world(fields: Fields, is_bandit: bool) -> World:
    terminal = Row(fields["terminal"]).names("state") if "terminal" in fields else (END_STATE,)
    ended = set(terminal)
    by_state = _actions_by_state(fields)
    states = Row(fields["states"]).names("state") if "states" in fields else None
    actions = None
    if by_state is not None:
        actions = tuple(dict.fromkeys(action for own in by_state.values() for action in own))
    elif "actions" in fields:
        actions = Row(fields["actions"]).names("action") or (NO_ACTION,)

    lines = _lines(fields, is_bandit, actions != (NO_ACTION,), terminal[0] if terminal else END_STATE)
    if actions is None:
        named = (line.action for line in lines if line.action != EVERY_ACTION)
        actions = _in_order(named, lines, "action") or (NO_ACTION,)
        if lines and actions == (NO_ACTION,):
            raise InputError(
                "* stands for every action, but no action is named", lines[0].row.place, "Add actions."
            )
    if states is None:
        states = _in_order((line.state for line in lines), lines, "state") or tuple(
            by_state or ([NO_STATE] if is_bandit else [])
        )
    states = tuple(state for state in states if state not in ended)
    limits.within(len(states), limits.STATES, "states", fields.place)
    limits.within(len(states) * len(actions), limits.PAIRS, "states × actions", fields.place)

    legal: Legal = dict.fromkeys(states, actions)
    if by_state is not None:
        legal = _checked(by_state, states, ended, fields)
    world = World(states, terminal, actions, legal)
    return _with_transitions(world, lines, fields, by_state is not None) if lines else world


def _actions_by_state(fields: Fields) -> Legal | None:
    if not isinstance(node := fields.get("actions"), Entries):
        return None
    return {state: Row(own).names("action") for state, own in by_name(node, "state", None).items()}


def _checked(by_state: Legal, states: tuple[str, ...], ended: set[str], fields: Fields) -> Legal:
    place, known = fields["actions"].place, dict.fromkeys(states)
    for state, actions in by_state.items():
        if state not in known and (actions or state not in ended):
            raise unknown(state, "state", known, place.item([state], 0))
    if missing := [state for state in states if not by_state.get(state)]:
        raise InputError(
            f"no actions are given for {listed(missing)}",
            place,
            "Give them some, or list them under terminal.",
        )
    return {state: by_state[state] for state in states}


def _lines(fields: Fields, is_bandit: bool, has_actions: bool, end: str) -> list[TransitionRow]:
    if "transitions" not in fields or not (rows := rows_in(fields["transitions"])):
        return []
    columns = ["s", "a", "r", "s'"] if has_actions else ["s", "r", "s'"]
    if is_bandit:
        first = Row(rows[0])
        names_state = (
            len(first) > 2 and first.number_or_none(1) is None and "normal" not in as_keyword(first.items[1])
        )
        has_states = "states" in fields or isinstance(fields.get("actions"), Entries) or names_state
        columns = ["s", "a", "r"] if has_states else ["a", "r"]
    return read_lines(fields["transitions"], columns, end, Problems())


def _in_order(names: Iterable[str], lines: list[TransitionRow], what: str) -> tuple[str, ...]:
    """Names that are taken from the rows. Two that differ only in case are surely a slip."""
    ordered = tuple(dict.fromkeys(names))
    folded: dict[str, str] = {}
    for name in ordered:
        if (first := folded.setdefault(name.casefold(), name)) != name:
            row = next(line.row for line in lines if getattr(line, what) == name)
            cause = f"the {what}s '{first}' and '{name}' differ only in case"
            raise row.error(row.items.index(name), cause, f"Spell them alike, or list both under {what}s.")
    return ordered


def _with_transitions(world: World, lines: list[TransitionRow], fields: Fields, is_by_state: bool) -> World:
    problems = Problems()
    for line in lines:
        if line.state not in world.legal and line.state in world.terminal:
            cause = f"'{line.state}' is terminal, so no transition leaves it"
            problems.add(line.row.error(0, cause, "Remove the row: a terminal state is worth 0."))
        elif line.state not in world.legal:
            problems.add(unknown(line.state, "state", world.legal, line.row.place_of(0)))
    problems.stop_if_any()
    known = dict.fromkeys((*world.states, *(world.terminal or [END_STATE])))
    lookup = {actions: dict.fromkeys(actions) for actions in set(world.legal.values())}
    allowed = {state: lookup[actions] for state, actions in world.legal.items()}
    transitions = gathered(lines, allowed.__getitem__, known, problems)
    legal = {s: tuple(a for a in actions if (s, a) in transitions) for s, actions in world.legal.items()}
    place = fields.typed["transitions"].place
    if missing := [s for s in world.states if not legal[s]]:
        raise InputError(
            f"there are no rows for {listed(missing)}", place, "Add some, or list them under terminal."
        )
    if is_by_state and (
        lacking := [f"({s}, {a})" for s in legal for a in world.legal[s] if a not in legal[s]]
    ):
        raise InputError(
            f"there are no rows for {listed(lacking)}", place, "Add some, or remove the action there."
        )
    return replace(world, legal=legal, transitions=transitions)
