"""V and Q on a grid's map, shaded by value and with as many decimals as fit."""

import math
from collections.abc import Callable, Sequence

from rltrace.model.grid import ARROWS
from rltrace.model.numbers import Notation
from rltrace.model.policy import best_actions
from rltrace.model.quantities import Cell
from rltrace.slides.blocks import Box, Table
from rltrace.slides.pictures import MOST_TALL_ROWS, GridMap, Move, Tile
from rltrace.slides.tables import TableView
from rltrace.slides.tiles import LARGEST_OVERVIEW, SIDE, Window, map_table, whole
from rltrace.slides.view import View

_SIDE_OF_A_PART = 7  # in a picture of a map that is too large to be shown whole
# The most rows and columns of a map with each Q as a number: in text, and in triangles.
_WITH_COMPASSES, _WITH_TRIANGLES = (5, 8), (3, 6)
_CHARACTERS_ACROSS, _CHARACTERS_IN_A_TRIANGLE = 84, 6  # of a picture that fills a frame
_SHADES = 10
ActionsIn = Callable[[str], Sequence[str]]


def _shade(value: float, largest: float) -> float:
    """It goes by the square root, so that one fall off a cliff does not leave all else white."""
    depth = math.ceil(math.sqrt(abs(value) / largest) * _SHADES) / _SHADES if value else 0
    return math.copysign(depth, value)


def _characters_across(table: Table) -> int:
    columns = zip(*table.rows, strict=True)
    return sum(1 + max(len(line) for box in column for line in box.text.split("\n")) for column in columns)


def _with_decimals_that_fit(
    view: View, caption: str, drawn: Callable[[Notation, str], Table], fits: Callable[[Table], bool]
) -> Table:
    table = drawn(view.notation, caption)
    for digits in (2, 1, 0):
        has_hundreds = isinstance(table.picture, GridMap) and table.picture.longest_number > len("-99.9")
        may_round = digits < view.notation.digits and not view.notation.fractions and (digits or has_hundreds)
        if may_round and not fits(table):
            table = drawn(Notation(digits), f"{caption}, to {digits} decimal{'s' * (digits != 1)}")
    return table


def _usual_window(sheet: TableView) -> Window:
    world = sheet.snapshot.scenario.world
    shown, is_all_wanted = whole(world), sheet.view.detail == "full" and sheet.agent is None
    if shown.side <= SIDE or is_all_wanted:
        return shown
    centres = (sheet.agent, *(cell.state for cell in sheet.changed), *sheet.focus, *world.start)
    return shown.around(
        next(filter(None, centres), None), _SIDE_OF_A_PART if sheet.view.has_pictures else SIDE
    )


def _moves(sheet: TableView, shown: Window) -> list[Move]:
    """The one that was just taken, and the next."""
    arrows, is_step = shown.grid.arrows, sheet.snapshot.moment.kind == "step"
    pairs = [(step.state, step.action, False) for step in sheet.taken if is_step]
    pairs += [(*sheet.ahead, True)] if sheet.ahead else []
    return [Move(s, arrows[a], is_next) for s, a, is_next in pairs if a in arrows]


def _largest_Q(sheet: TableView, s: str) -> tuple[Cell, Sequence[str]]:
    """Its cell, and the greedy actions. With features, an action may have no value."""
    row = sheet.row("Q", s)
    if missing := [a for a, value in row.items() if value is None]:
        return Cell("Q", s, missing[0]), ()
    actions = sheet.snapshot.scenario.ties.among(best_actions({a: value or 0 for a, value in row.items()}))
    return Cell("Q", s, actions[0]), actions


def value_map(
    sheet: TableView,
    actions_in: ActionsIn | None,
    caption: str,
    shown: Window | None = None,
    extras: GridMap = GridMap(),
    share: float = 1,
) -> Table:
    """V or the largest Q in each cell. The map may take this share of the width."""
    view, part, from_Q = sheet.view, shown or _usual_window(sheet), sheet.snapshot.scenario.algorithm.controls
    arrows = part.grid.arrows
    found = {
        s: _largest_Q(sheet, s) if from_Q else (Cell("V", s), actions_in(s) if actions_in else ())
        for s in part.states
    }
    values = {s: 0 if s in sheet.hidden else float(sheet.value(cell) or 0) for s, (cell, _) in found.items()}
    largest = max(map(abs, values.values()), default=0)

    def drawn(notation: Notation, caption: str) -> Table:
        def filled(tile: Tile, s: str) -> Tile:
            cell, actions = found[s]
            box = sheet.box(cell, notation)._replace(shade=_shade(values[s], largest))
            if from_Q and box.style != "slip":  # The table beside the map marks the cells of Q.
                box = box._replace(style="", mark="{}")
            ways = sorted((arrows[action] for action in actions if action in arrows), key=ARROWS.find)
            return tile._replace(value=box, arrows="".join(ways))

        picture = extras._replace(tiles=part.tiles(filled), agent=sheet.agent, moves=_moves(sheet, part))
        return map_table(part, view, picture, caption)

    def fits(table: Table) -> bool:
        if not isinstance(table.picture, GridMap):
            return _characters_across(table) <= view.width - 2
        in_a_cell = table.picture.longest_number + (3 if len(part.rows) > MOST_TALL_ROWS else 1)
        return not extras.has_numbers or in_a_cell * len(part.columns) <= _CHARACTERS_ACROSS * share

    return _with_decimals_that_fit(view, caption, drawn, fits)


def whole_maps(
    sheet: TableView, actions_in: ActionsIn | None, caption: str, path: Sequence[str] = ()
) -> list[Table]:
    """A map that is too large for its numbers comes first as colours and arrows alone."""
    everything = whole(sheet.snapshot.scenario.world)
    with_numbers = value_map(sheet, actions_in, caption, extras=GridMap(path=path))
    if not (sheet.view.has_pictures and SIDE < everything.side <= LARGEST_OVERVIEW) or sheet.printed:
        return [with_numbers]
    overview = value_map(sheet, actions_in, caption, everything, GridMap(path=path, has_numbers=False))
    return [overview._replace(rows=[]), with_numbers]


def action_map(sheet: TableView) -> Table | None:
    """Q of each move. A large picture has only their shades, and large text has no such map."""
    view, shown = sheet.view, _usual_window(sheet)
    most_rows, most_columns = _WITH_TRIANGLES if view.has_pictures else _WITH_COMPASSES
    has_numbers = len(shown.grid.names) <= most_rows and len(shown.grid.names[0]) <= most_columns
    if not (has_numbers or view.has_pictures):
        return None
    values = {s: {a: float(value or 0) for a, value in sheet.row("Q", s).items()} for s in shown.states}
    largest = max((abs(value) for row in values.values() for value in row.values()), default=0)
    arrows, in_play = shown.grid.arrows, set(sheet.states_in_play)

    def drawn(notation: Notation, caption: str) -> Table:
        def box(s: str, a: str) -> Box:
            is_written_out = has_numbers or s in in_play or not view.is_staged
            shade = _shade(values[s][a], largest)
            return (
                sheet.box(Cell("Q", s, a), notation)._replace(shade=shade)
                if is_written_out
                else Box("", shade=shade)
            )

        def filled(tile: Tile, s: str) -> Tile:
            return tile._replace(moves=tuple([(arrows.get(a, a), box(s, a)) for a in values[s]]))

        picture = GridMap(
            shown.tiles(filled), agent=sheet.agent, moves=_moves(sheet, shown), has_numbers=has_numbers
        )
        return map_table(shown, view, picture, caption)

    def fits(table: Table) -> bool:
        if not (has_numbers and isinstance(table.picture, GridMap)):
            return True
        return table.picture.longest_number <= _CHARACTERS_IN_A_TRIANGLE

    table = _with_decimals_that_fit(view, "Q of each move" if has_numbers else "", drawn, fits)
    is_too_wide = not view.has_pictures and _characters_across(table) + 2 * len(table.header) + 2 > view.width
    return None if is_too_wide else table
