"""Rows of transitions: s, a, r, s', p, less the columns that a world does without."""

import re
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from rltrace.model import limits
from rltrace.model.errors import InputError, Problems
from rltrace.model.numbers import ONE, ZERO
from rltrace.model.world import NO_ACTION, NO_STATE, Outcome
from rltrace.parsing.chances import check_sum
from rltrace.parsing.nodes import Node, Scalar
from rltrace.parsing.rows import Row, rows_in

EVERY_ACTION = "*"
_NORMAL = re.compile(r"normal ?\((.*)\)", re.IGNORECASE | re.DOTALL)


class TransitionRow(NamedTuple):
    state: str
    action: str
    outcome: Outcome
    row: Row


def read_lines(node: Node, columns: Sequence[str], end: str, problems: Problems) -> list[TransitionRow]:
    """`columns` are those of s, a, r and s' that the rows have; p may follow."""
    lines = []
    for item in rows_in(node):
        try:
            lines.append(_line(Row(item), columns, end))
        except InputError as error:
            problems.add(error)
    problems.stop_if_any()
    return lines


def _line(row: Row, columns: Sequence[str], end: str) -> TransitionRow:
    order = f"The order is {', '.join(columns)}, and then p unless it is 1."
    at_reward, at_chance = columns.index("r"), len(columns)
    if len(row) - len(columns) not in (0, 1):
        row.refuse_any_decimal_comma(at_reward)
        raise InputError(
            f"this row has {len(row)} items, not {len(columns)} or {len(columns) + 1}", row.place, order
        )
    state = row.name(0) if "s" in columns else NO_STATE
    action = NO_ACTION
    if "a" in columns:
        action = EVERY_ACTION if row.items[at_reward - 1] == EVERY_ACTION else row.name(at_reward - 1)
    reward, spread = _reward(row, at_reward, order)
    next_state = row.name(at_reward + 1) if "s'" in columns else end
    chance = row.number(at_chance, "a probability", order) if len(row) > at_chance else ONE
    if chance is not ONE and not 0 <= chance.numerator <= chance.denominator:
        row.refuse_any_decimal_comma(at_reward)
        raise row.error(at_chance, "a probability must lie in [0, 1]", order)
    return TransitionRow(state, action, Outcome(chance, reward, next_state, spread), row)


def _reward(row: Row, index: int, order: str) -> tuple[Fraction, Fraction]:
    if not (normal := _NORMAL.fullmatch(row.typed[index])):
        return row.number(index, "a reward", order), ZERO
    inner = Row(Scalar(normal[1], row.place_of(index)))
    if len(inner) > 2:
        inner.refuse_any_decimal_comma()
    if len(inner) != 2 or inner.number(1) < 0:
        raise row.error(
            index, "normal takes a mean and a standard deviation of 0 or more", "Write normal(0, 1)."
        )
    return inner.number(0), inner.number(1)


def gathered(
    lines: Sequence[TransitionRow],
    actions_of: Callable[[str], Collection[str]],
    known: Collection[str],
    problems: Problems,
) -> dict[tuple[str, str], list[Outcome]]:
    """The outcomes of each state and action. `known` are the states that may follow."""
    outcomes: dict[tuple[str, str], list[Outcome]] = {}
    first_rows: dict[tuple[str, str], Row] = {}
    count = 0
    for state, action, outcome, row in lines:
        actions = actions_of(state)
        try:
            if action != EVERY_ACTION and action not in actions:
                row.known(int(state != NO_STATE), "action", actions, state)
            if outcome.next_state not in known:
                _refuse_next_state(row, 2 + (action != NO_ACTION), known)
        except InputError as error:
            problems.add(error)
        count += len(actions) if action == EVERY_ACTION else 0
        limits.within(count, limits.PAIRS, "rows, once each * is written out", row.place)
        for taken in actions if action == EVERY_ACTION else [action]:
            outcomes.setdefault((state, taken), []).append(outcome)
            first_rows.setdefault((state, taken), row)
    problems.stop_if_any()
    for pair, found in outcomes.items():
        if len(found) > 1 or found[0].probability is not ONE:
            try:
                check_sum(
                    [o.probability for o in found], ", ".join(filter(None, pair)), first_rows[pair].place
                )
            except InputError as error:
                problems.add(error)
            outcomes[pair] = [outcome for outcome in found if outcome.probability]
    problems.stop_if_any()
    return outcomes


def _refuse_next_state(row: Row, index: int, known: Collection[str]) -> None:
    try:
        row.known(index, "state", known)
    except InputError as error:
        cause, place, mend = error.problems[0]
        raise InputError(
            cause, place, f"{mend}\nA state with no rows of its own must be listed under terminal."
        ) from None
