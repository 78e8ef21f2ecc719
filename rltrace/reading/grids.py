"""A grid's keys to a World."""

import re
from dataclasses import replace
from fractions import Fraction

from rltrace.model import limits
from rltrace.model.errors import InputError, Problems, quoted
from rltrace.model.grid import CLIFF, GOALS, OPEN, START_MARK, WALL, GridRules, Position
from rltrace.model.numbers import ZERO
from rltrace.model.world import END_STATE, World
from rltrace.parsing.fields import Fields
from rltrace.parsing.nodes import Node, Scalar
from rltrace.parsing.rows import Row
from rltrace.parsing.values import keyword, lone_number, number, probability, tidy
from rltrace.reading.inner_keys import GRID_KEYS
from rltrace.reading.transitions import gathered, read_lines

_COMPASSES = (("up", "right", "down", "left"), ("north", "east", "south", "west"))
_MARKS = {mark: mark.upper() for mark in (OPEN, WALL, START_MARK, CLIFF, *GOALS, "s", "c", "g", "t")} | {
    "_": OPEN
}
_USE_A_BLOCK = "Write 'grid: |', and the rows on the lines below it."


def map_rows(node: Node) -> list[str]:
    """The lines of a | block, which alone keeps its rows and its # marks."""
    if not isinstance(node, Scalar):
        raise InputError("a map is a block of text, not a list", node.place, _USE_A_BLOCK)
    source, start, end = node.place
    if node.style == ">" or (node.style != "|" and "\n" in source.text[start:end] and "\n" not in node.text):
        raise InputError("YAML folds these rows into one", node.place, _USE_A_BLOCK)
    following = source.text[end : end + 5000].strip().partition("\n")[0].strip()
    before, after = source.text[:start].rpartition("\n")[2], source.text[end:].partition("\n")[0]
    rows = [tidy(line) for line in node.text.splitlines() if line.strip()]
    is_lost_row = re.fullmatch(r"#[-+#._SGTC0-9 ]+", following)
    if not node.style and rows and (is_lost_row or WALL in after or not before.strip()):
        raise InputError(
            "without a |, YAML takes a # for a comment, and drops marks", node.place, _USE_A_BLOCK
        )
    if rows and is_lost_row and len(following.split()) == len(rows[0].split()) > 1:
        cause = "this row is indented less than the first, so YAML takes it for a comment"
        raise InputError(
            cause, node.place._replace(start=end, end=end + 1), "Start every row in the same column."
        )
    return rows


def _read_map(node: Node) -> tuple[list[list[str]], dict[Position, Fraction]]:
    lines = map_rows(node)
    if not lines:
        raise InputError("the grid is empty", node.place, _USE_A_BLOCK)
    is_spaced = any(" " in line or re.fullmatch(r"[-+][0-9./]+", line) for line in lines)
    marks = [line.split() if is_spaced else list(line) for line in lines]
    limits.within(sum(len(row) - row.count(WALL) for row in marks), limits.STATES, "states", node.place)
    limits.within(len(marks) * len(marks[0]), limits.PAIRS, "cells", node.place)
    typed = (
        [line.strip() for line in node[0].splitlines() if line.strip()] if isinstance(node, Scalar) else []
    )
    payoffs = {}
    for r, row in enumerate(marks):
        if len(row) != len(marks[0]):
            cause = f"this row has {len(row)} marks, and the first has {len(marks[0])}"
            raise InputError(
                cause, node.place.item(typed, r), "Make the rows equally long, with spaces between marks."
            )
        for c, mark in enumerate(row):
            if mark in _MARKS:
                row[c] = _MARKS[mark]
            elif (payoff := lone_number(mark, node.place)) is not None:
                payoffs[r, c] = payoff
            else:
                mend = "The marks are . or _ open, # wall, S start, G or T terminal, C cliff, and numbers."
                raise InputError(f"unknown mark {quoted(mark)}", node.place.item(typed, r).item(row, c), mend)
    return marks, payoffs


def _directions(fields: Fields) -> dict[str, int]:
    if "actions" not in fields:
        return {action: direction for direction, action in enumerate(_COMPASSES[0])}
    row = Row(fields["actions"])
    names = row.names("action")
    for compass in _COMPASSES:
        words = {form: direction for direction, word in enumerate(compass) for form in (word, word[0])}
        directions = {name: words[name.casefold()] for name in names if name.casefold() in words}
        if names and len(set(directions.values())) == len(names):
            return directions
    mend = "Give an order of up, right, down, left; of north, east, south, west; or of their initials."
    raise InputError("these are not the moves of a grid", row.place, mend)


def _wind(fields: Fields, width: int) -> list[int]:
    if "wind" not in fields:
        return [0] * width
    node = fields["wind"]
    if isinstance(node, Scalar) and "," not in node.text:
        node = node._replace(text=", ".join(node.text.split()))
    row = Row(node)
    wind = [row.number(index) for index in range(len(row))]
    if len(wind) != width or any(push.denominator != 1 for push in wind):
        raise InputError(f"wind needs a whole number for each of the {width} columns", node.place)
    return [int(push) for push in wind]


def read_grid(fields: Fields) -> World:
    def reward(key: str, default: Fraction) -> Fraction:
        return number(fields[key], key) if key in fields else default

    def choice(key: str) -> str:
        choices = GRID_KEYS[key].choices
        return keyword(fields[key], key, choices) if key in fields else choices[0]

    for key in ("states", "terminal", "positions"):
        if key in fields:
            raise InputError(
                f"a grid does not use {key}",
                fields.typed[key].place,
                "The map says which cells there are, and which end.",
            )
    marks, payoffs = _read_map(fields["grid"])
    step_reward = reward("step_reward", ZERO)
    rules = GridRules(
        marks,
        payoffs,
        _directions(fields),
        step_reward,
        bump_reward=reward("bump_reward", step_reward),
        cliff_reward=reward("cliff_reward", Fraction(-100)),
        slip=probability(fields["slip"], "slip") if "slip" in fields else ZERO,
        wind=_wind(fields, len(marks[0])),
        payoff=choice("payoff"),
        cells=choice("cells"),
    )
    if any(CLIFF in row for row in marks) and len(rules.starts) != 1:
        raise InputError(
            "a cliff puts the agent back on S, so the map needs exactly one S", fields["grid"].place
        )
    world = rules.world()
    return _with_own_rows(world, fields["transitions"]) if "transitions" in fields else world


def _with_own_rows(world: World, node: Node) -> World:
    problems = Problems()
    lines = read_lines(node, ["s", "a", "r", "s'"], END_STATE, problems)
    for line in lines:
        line.row.known(0, "state", world.legal)
    own = gathered(lines, world.legal.__getitem__, dict.fromkeys((*world.states, *world.terminal)), problems)
    assert world.grid
    special = " ".join(f"{', '.join(line.row.items)}." for line in lines[:4])
    more = f" And {len(lines) - 4} more." if len(lines) > 4 else ""
    grid = world.grid._replace(rules=f"{world.grid.rules} These rows replace the grid's own: {special}{more}")
    return replace(world, transitions={**world.transitions, **own}, grid=grid if lines else world.grid)
