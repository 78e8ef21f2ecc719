"""A grid world's tables, drawn on its map."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from rltrace.model.grid import ARROWS, EXIT
from rltrace.model.numbers import Notation
from rltrace.model.policy import best_actions
from rltrace.model.quantities import Cell
from rltrace.model.world import World
from rltrace.slides.blocks import READ, WRITTEN, Box, Table
from rltrace.slides.pictures import GridMap, Move, Tile
from rltrace.slides.tables import ROWS_IN_A_RESULT, ROWS_IN_A_STEP, TableView
from rltrace.slides.view import View

AGENT = "●"
SIDE = 12  # Of a larger map, the part around the agent is shown.
_SIDE_OF_A_PART, _LARGEST_OVERVIEW = 7, 48
_ROWS_WITH_Q, _ROWS_WITH_TRIANGLES, _COLUMNS_WITH_TRIANGLES = 5, 3, 6  # if there are numbers in them
_CHARACTERS_ACROSS = 84  # of a picture that fills a frame
_SHADES, _ROWS_BESIDE_A_MAP = 10, 4
ActionsIn = Callable[[str], Sequence[str]]
Tiles = list[list[Tile]]


class Window(NamedTuple):
    rows: range
    columns: range


def window(world: World, centre: str | None, side: int | None = SIDE) -> Window:
    assert world.grid
    names = world.grid.names

    def around(size: int, middle: int) -> range:
        if side is None or size <= side:
            return range(size)
        first = min(max(0, middle - side // 2), size - side)
        return range(first, first + side)

    row, column = next(
        ((r, own.index(centre)) for r, own in enumerate(names) if centre and centre in own), (0, 0)
    )
    return Window(around(len(names), row), around(len(names[0]), column))


def _tiles(world: World, shown: Window, filled: Callable[[Tile, str], Tile]) -> Tiles:
    assert world.grid
    names, marks = world.grid.names, world.grid.marks

    def tile(state: str | None, mark: str) -> Tile:
        if state is None or state not in world.legal:
            return Tile(mark, state, is_end=state is not None)
        return filled(Tile(mark, state, world.legal[state] == (EXIT,)), state)

    return [[tile(names[r][c], marks[r][c]) for c in shown.columns] for r in shown.rows]


def _shade(value: float, largest: float) -> float:
    """By the square root, so that one fall off a cliff does not leave all else white."""
    return (
        math.copysign(math.ceil(math.sqrt(abs(value) / largest) * _SHADES) / _SHADES, value) if value else 0
    )


def _as_box(tile: Tile, agent: str | None, path: Sequence[str]) -> Box:
    """For formats without pictures."""
    boxes = [box for _, box in tile.moves] or ([tile.value] if tile.value else [])
    if tile.moves:
        texts = {way: f"{way}{'' if way in ARROWS else ' '}{box.marked}" for way, box in tile.moves}
        sides = " ".join(texts.pop(arrow) for arrow in "←→" if arrow in texts)
        lines = [texts.pop("↑", ""), sides, *texts.values()]
    else:
        lines = [
            tile.value.marked if tile.value else tile.mark,
            "" if tile.arrows == ARROWS else tile.arrows,
        ]
    lines = list(filter(None, lines)) or [""]
    ranked = [box for style in ("slip", WRITTEN, READ, "muted") for box in boxes if box.style == style]
    style = (
        ranked[0].style
        if ranked
        else "muted"
        if tile.state is None
        else "strong"
        if tile.state in path
        else ""
    )
    if tile.state and tile.state == agent:
        lines, style = [*lines[:-1], AGENT + lines[-1]] if lines[1:] else [*lines, AGENT], style or "agent"
    shade = max((box.shade for box in boxes), key=abs, default=0)
    return Box("\n".join(lines), style, cell=(ranked or boxes or [Box("")])[0].cell, shade=shade)


def map_table(world: World, view: View, shown: Window, picture: GridMap, caption: str) -> Table:
    """`picture` has the tiles, and gets its labels here."""
    assert world.grid
    grid, (rows, columns) = world.grid, shown
    if (len(rows), len(columns)) != (len(grid.names), len(grid.names[0])):
        caption += f" (part of {len(grid.names)} × {len(grid.names[0])})"
    picture = picture._replace(
        row_labels=[grid.row_labels[r] for r in rows],
        column_labels=[grid.column_labels[c] for c in columns],
        wind=[grid.wind[c] for c in columns] if any(grid.wind) else (),
    )
    is_drawn = view.has_pictures and max(len(rows), len(columns)) <= (
        SIDE if picture.has_numbers else _LARGEST_OVERVIEW
    )
    boxes = [
        [Box(label), *(_as_box(tile, picture.agent, picture.path) for tile in tiles)]
        for label, tiles in zip(picture.row_labels, picture.tiles, strict=True)
        if not (is_drawn and view.is_staged)
    ]
    if not view.has_pictures and any(tile.arrows == ARROWS for tiles in picture.tiles for tile in tiles):
        caption += " (none if all tie)"
    return Table(["", *picture.column_labels], boxes, caption, True, picture if is_drawn else None)


def plain_map(world: World, view: View, is_whole: bool = False, path: Sequence[str] = ()) -> Table:
    assert world.grid
    is_drawn_whole = view.has_pictures and max(map(len, window(world, None, None))) <= _LARGEST_OVERVIEW
    shown = window(world, path[-1] if path else None, None if is_whole or is_drawn_whole else SIDE)
    picture = GridMap(_tiles(world, shown, lambda tile, _: tile), (), (), has_numbers=False)
    picture = picture._replace(path=path, agent=path[-1] if path else None)
    return map_table(world, view, shown, picture, "" if view.has_pictures else "The map")


def _width(table: Table) -> int:
    columns = zip(*table.rows, strict=True)
    return sum(1 + max(len(line) for box in column for line in box.text.split("\n")) for column in columns)


def _largest(values: Iterable[object]) -> float:
    return max(
        (abs(float(value)) for value in values if isinstance(value, Fraction | float | int)), default=0
    )


def _with_decimals_that_fit(
    view: View, caption: str, drawn: Callable[[Notation, str], Table], fits: Callable[[Table], bool]
) -> Table:
    table = drawn(view.notation, caption)
    for digits in (2, 1, 0):
        has_hundreds = isinstance(table.picture, GridMap) and longest_number(table.picture) > len("-99.9")
        if (
            digits < view.notation.digits
            and (digits or has_hundreds)
            and not (view.notation.fractions or fits(table))
        ):
            table = drawn(Notation(digits), f"{caption}, to {digits} decimal{'s' * (digits != 1)}")
    return table


def longest_number(picture: GridMap) -> int:
    tiles = [tile for row in picture.tiles for tile in row]
    boxes = [tile.value for tile in tiles if tile.value] + [box for tile in tiles for _, box in tile.moves]
    return max((len(box.text) for box in boxes), default=0)


def _side(world: World, view: View) -> int:
    """A picture has a map of up to SIDE columns whole, and of a larger one a smaller part than text has."""
    is_large = max(map(len, window(world, None, None))) > SIDE
    return _SIDE_OF_A_PART if view.has_pictures and is_large else SIDE


def _usual_window(sheet: TableView) -> Window:
    world, is_whole = sheet.snapshot.scenario.world, sheet.view.detail == "full" and sheet.agent is None
    centre = sheet.agent or next(
        iter((*(cell.state for cell in sheet.changed), *sheet.focus, *world.start)), None
    )
    return window(world, centre, None if is_whole else _side(world, sheet.view))


def value_map(
    sheet: TableView,
    actions_in: ActionsIn | None,
    caption: str,
    shown: Window | None = None,
    extras: GridMap = GridMap((), (), ()),
    share: float = 1,
) -> Table:
    """V or the largest Q in each cell, with as many decimals as fit in this share of the width."""
    view, scenario = sheet.view, sheet.snapshot.scenario
    world, from_Q = scenario.world, scenario.algorithm.controls
    assert world.grid
    arrows = world.grid.arrows
    shown = shown or _usual_window(sheet)

    def cell_and_actions(s: str) -> tuple[Cell, Sequence[str]]:
        if not from_Q:
            return Cell("V", s), actions_in(s) if actions_in else ()
        values = {a: sheet.value(Cell("Q", s, a)) for a in world.legal[s]}
        if missing := [a for a, value in values.items() if value is None]:
            return Cell("Q", s, missing[0]), ()
        actions = scenario.ties.among(best_actions({a: value or 0 for a, value in values.items()}))
        return Cell("Q", s, actions[0]), actions

    states = [
        s for r in shown.rows for c in shown.columns if (s := world.grid.names[r][c]) and s in world.legal
    ]
    found = {s: cell_and_actions(s) for s in states}
    values = {s: None if s in sheet.hidden else sheet.value(cell) for s, (cell, _) in found.items()}
    largest = _largest(values.values())

    def drawn(notation: Notation, caption: str) -> Table:
        def filled(tile: Tile, s: str) -> Tile:
            cell, actions = found[s]
            box = sheet.box(cell, notation)._replace(shade=_shade(float(values[s] or 0), largest))
            ways = sorted((arrows[action] for action in actions if action in arrows), key=ARROWS.find)
            return tile._replace(
                value=box._replace(style="", mark="{}") if from_Q and box.style != "slip" else box,
                arrows="".join(ways),
            )

        return map_table(
            world,
            view,
            shown,
            extras._replace(tiles=_tiles(world, shown, filled), agent=sheet.agent),
            caption,
        )

    def fits(table: Table) -> bool:
        if isinstance(table.picture, GridMap):
            across = (longest_number(table.picture) + (3 if len(shown.rows) > 8 else 1)) * len(shown.columns)
            return not extras.has_numbers or across <= _CHARACTERS_ACROSS * share
        return _width(table) <= view.width - 2

    return _with_decimals_that_fit(view, caption, drawn, fits)


def whole_maps(
    sheet: TableView, actions_in: ActionsIn | None, caption: str, path: Sequence[str] = ()
) -> list[Table]:
    """A map that is too large for its numbers comes first as colours and arrows alone."""
    world, extras = sheet.snapshot.scenario.world, GridMap((), (), (), path=path)
    whole = window(world, None, None)
    maps = [value_map(sheet, actions_in, caption, extras=extras)]
    if sheet.view.has_pictures and SIDE < max(map(len, whole)) <= _LARGEST_OVERVIEW and not sheet.printed:
        overview = value_map(sheet, actions_in, caption, whole, extras._replace(has_numbers=False))
        maps.insert(0, overview._replace(rows=[]))
    return maps


def _moves(sheet: TableView) -> list[Move]:
    """The one that was just taken, and the next."""
    assert sheet.snapshot.scenario.world.grid
    arrows, is_step = sheet.snapshot.scenario.world.grid.arrows, sheet.snapshot.moment.kind == "step"
    pairs = [(step.state, step.action, False) for step in sheet.taken if is_step]
    pairs += [(*sheet.ahead, True)] if sheet.ahead else []
    return [Move(s, arrows[a], is_next) for s, a, is_next in pairs if a in arrows]


def _action_map(sheet: TableView) -> Table | None:
    """Q in each cell, set round it like a compass. In text, only if that fits."""
    view, world = sheet.view, sheet.snapshot.scenario.world
    assert world.grid
    arrows, shown = world.grid.arrows, _usual_window(sheet)
    rows, columns = len(world.grid.names), len(world.grid.names[0])
    has_numbers = not view.has_pictures or (
        rows <= _ROWS_WITH_TRIANGLES and columns <= _COLUMNS_WITH_TRIANGLES
    )
    if not view.has_pictures and (rows > _ROWS_WITH_Q or columns > SIDE // 2 + 2):
        return None
    states = [
        s for r in shown.rows for c in shown.columns if (s := world.grid.names[r][c]) and s in world.legal
    ]
    values = {s: {a: float(value or 0) for a, value in sheet.row("Q", s).items()} for s in states}
    largest, in_play = (
        _largest(value for row in values.values() for value in row.values()),
        set(sheet.states_in_play),
    )

    def drawn(notation: Notation, caption: str) -> Table:
        def box(s: str, a: str) -> Box:
            shade = _shade(values[s][a], largest)
            if has_numbers or s in in_play or not view.is_staged:
                return sheet.box(Cell("Q", s, a), notation)._replace(shade=shade)
            return Box("", shade=shade)

        def filled(tile: Tile, s: str) -> Tile:
            return tile._replace(moves=tuple([(arrows.get(a, a), box(s, a)) for a in values[s]]))

        picture = GridMap(
            _tiles(world, shown, filled),
            (),
            (),
            agent=sheet.agent,
            moves=_moves(sheet),
            has_numbers=has_numbers,
        )
        return map_table(world, view, shown, picture, caption)

    def fits(table: Table) -> bool:
        return not (has_numbers and isinstance(table.picture, GridMap)) or longest_number(table.picture) <= 6

    table = _with_decimals_that_fit(view, "Q of each move" if has_numbers else "", drawn, fits)
    return table if table.picture or _width(table) + 2 * len(table.header) + 2 <= view.width else None


def _has_every_number(table: Table | None, may_round: bool) -> bool:
    if table is None or ("decimal" in table.caption and not may_round):
        return False
    return not isinstance(table.picture, GridMap) or table.picture.has_numbers


def _states_in_use(sheet: TableView) -> Sequence[str]:
    """Beside a picture there is room only for those of one update."""
    if not (sheet.view.has_pictures and sheet.view.is_staged):
        return sheet.states_in_play[:ROWS_IN_A_STEP]
    marked = {cell.state for cell in (*sheet.changed, *sheet.read)}
    states = [s for s in sheet.states_in_play if s in marked]
    return states[-_ROWS_BESIDE_A_MAP:] or sheet.states_in_play[:2]


def grid_tables(sheet: TableView, is_result: bool = False, path: Sequence[str] = ()) -> list[Table]:
    """A learner's tables: on the map as far as they fit there, and listed beside it."""
    view, scenario = sheet.view, sheet.snapshot.scenario
    listed = list(scenario.tables)
    if not scenario.algorithm.controls:
        maps = (
            whole_maps(sheet, None, "V")
            if is_result
            else [value_map(sheet, None, "V", extras=GridMap((), (), (), moves=_moves(sheet)))]
        )
        return [*maps, *(sheet.tables(listed, is_result) if len(listed) > 1 else [])]
    moves = _action_map(sheet)
    if is_complete := _has_every_number(moves, may_round=view.has_pictures and not is_result):
        listed.remove("Q")
    # Until there is a greedy path, the triangles show more of what has been learned than the largest Q does.
    maps = [moves] if moves and (is_complete or not path) else []
    if not maps or (is_result and (path or not view.has_pictures)):
        caption = "Largest Q, and greedy actions"
        maps += whole_maps(sheet, None, caption, path) if is_result else [value_map(sheet, None, caption)]
    states = _learned_states(sheet) if is_result else _states_in_use(sheet)
    rows = replace(sheet, only=states).tables(listed, is_result) if listed and states else []
    return maps + [
        table._replace(caption="") if view.has_pictures and not is_result else table for table in rows
    ]


def _learned_states(sheet: TableView) -> Sequence[str]:
    """A result lists the rows of Q that have changed. A long list teaches nothing beside a picture."""
    view, scenario = sheet.view, sheet.snapshot.scenario
    states = scenario.world.states
    if view.detail == "full" or (len(states) <= ROWS_IN_A_STEP and not view.has_pictures):
        return states
    start = scenario.default_value
    learned = (s for s in states if any(value != start for value in sheet.snapshot.row("Q", s).values()))
    rows = list(islice(learned, ROWS_IN_A_RESULT)) + [cell.state for cell in sheet.printed]
    return () if view.has_pictures and len(rows) > ROWS_IN_A_STEP // 2 else list(dict.fromkeys(rows))
