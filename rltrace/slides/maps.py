"""A grid world's tables, drawn on its map."""

from collections.abc import Callable, Sequence

from rltrace.model.grid import ARROWS
from rltrace.model.numbers import Notation
from rltrace.model.policy import best_actions
from rltrace.model.quantities import Cell
from rltrace.model.world import Grid
from rltrace.slides.blocks import Box, Table
from rltrace.slides.tables import ROWS_IN_A_STEP, TableView

AGENT = "●"
_ROWS, _COLUMNS = 12, 12  # of a larger map, the part around the agent is shown
_ROWS_WITH_Q = 5
ActionsIn = Callable[[str], Sequence[str]]


def _window(size: int, most: int | None, centre: int) -> range:
    if most is None or size <= most:
        return range(size)
    first = min(max(0, centre - most // 2), size - most)
    return range(first, first + most)


def _rendered(
    grid: Grid, box_at: Callable[[str | None, str], Box], caption: str, agent: str | None, is_whole: bool
) -> Table:
    row, column = next(
        ((r, names.index(agent)) for r, names in enumerate(grid.names) if agent and agent in names), (0, 0)
    )
    rows = _window(len(grid.names), None if is_whole else _ROWS, row)
    columns = _window(len(grid.names[0]), None if is_whole else _COLUMNS, column)
    if (len(rows), len(columns)) != (len(grid.names), len(grid.names[0])):
        hint = "; see --detail full" if agent is None else ""
        caption += f" (part of {len(grid.names)} × {len(grid.names[0])}{hint})"
    boxes = [
        [Box(grid.row_labels[r]), *(box_at(grid.names[r][c], grid.marks[r][c]) for c in columns)]
        for r in rows
    ]
    return Table(["", *(grid.column_labels[c] for c in columns)], boxes, caption, is_map=True)


def plain_map(grid: Grid, is_whole: bool = False) -> Table:
    return _rendered(grid, lambda name, mark: Box(mark, "" if name else "muted"), "The map", None, is_whole)


def _width(table: Table) -> int:
    columns = zip(*table.rows, strict=True)
    return sum(1 + max(len(line) for box in column for line in box.text.split("\n")) for column in columns)


def _on_map(sheet: TableView, box_of: Callable[[str], Box], caption: str) -> Table:
    world = sheet.snapshot.scenario.world
    assert world.grid

    def box_at(name: str | None, mark: str) -> Box:
        box = box_of(name) if name and name in world.legal else Box(mark, "" if name else "muted")
        if name is None or name != sheet.agent:
            return box
        *above, last = box.text.split("\n")
        lines = [*above, f"{AGENT}{last}"] if above else [last, AGENT]
        return Box("\n".join(lines), box.style or "agent")

    is_whole = sheet.view.detail == "full" and sheet.agent is None
    return _rendered(world.grid, box_at, caption, sheet.agent, is_whole)


def value_map(sheet: TableView, actions_in: ActionsIn | None, arrows_mean: str = "greedy") -> Table:
    """V in each cell, with as many decimals as fit, and arrows for the actions given."""
    snapshot, view = sheet.snapshot, sheet.view
    scenario = snapshot.scenario
    assert scenario.world.grid
    arrows, from_Q = scenario.world.grid.arrows, scenario.algorithm.controls

    def drawn(notation: Notation, caption: str) -> Table:
        def box_of(s: str) -> Box:
            if from_Q:
                values = {a: sheet.value(Cell("Q", s, a)) for a in scenario.world.legal[s]}
                if len(row := {a: value for a, value in values.items() if value is not None}) < len(values):
                    return Box("-", "muted")
                box, actions = (
                    Box(notation.value(max(row.values())).text),
                    scenario.ties.among(best_actions(row)),
                )
            else:
                box, actions = sheet.box(Cell("V", s), notation), tuple(actions_in(s) if actions_in else ())
            shown = "".join(sorted((arrows.get(action, action) for action in actions), key=ARROWS.find))
            return box._replace(text=f"{box.text}\n{'·' if shown == ARROWS else shown}") if shown else box

        table = _on_map(sheet, box_of, caption)
        has_dot = any("·" in box.text for row in table.rows for box in row)
        return table._replace(caption=table.caption + (" (· is all four)" if has_dot else ""))

    caption = "Largest Q" if from_Q else "V"
    caption += f", and {arrows_mean} actions" if from_Q or actions_in else ""
    table = drawn(view.notation, caption)
    for digits in (2, 1):
        if _width(table) > view.width - 2 and digits < view.notation.digits and not view.notation.fractions:
            table = drawn(Notation(digits), f"{caption}, to {digits} decimal{'s' * (digits > 1)}")
    return table


def action_map(sheet: TableView) -> Table | None:
    """Q in each cell, set round it like a compass, if that fits."""
    world = sheet.snapshot.scenario.world
    assert world.grid
    if len(world.grid.names) > _ROWS_WITH_Q or len(world.grid.names[0]) > _COLUMNS:
        return None
    arrows = world.grid.arrows

    def box_of(s: str) -> Box:
        boxes = {arrows.get(a, a): sheet.box(Cell("Q", s, a)) for a in world.legal[s]}
        styles = [box.style for box in boxes.values()]
        style = next((style for style in ("slip", "changed", "read") if style in styles), "")
        texts = {arrow: f"{arrow}{'' if arrow in ARROWS else ' '}{box.text}" for arrow, box in boxes.items()}
        sides = " ".join(texts.pop(arrow) for arrow in "←→" if arrow in texts)
        lines = [texts.pop("↑", ""), sides, *texts.values()]
        return Box("\n".join(filter(None, lines)), style)

    table = _on_map(sheet, box_of, "Q of each move")
    return table if _width(table) + 2 * len(table.header) + 2 <= sheet.view.width else None


def grid_tables(sheet: TableView, is_result: bool = False) -> list[Table]:
    """A learner's tables: on the map as far as they fit there, and listed beside it."""
    listed = list(sheet.snapshot.scenario.tables)
    if not sheet.snapshot.scenario.algorithm.controls:
        return [value_map(sheet, None), *(sheet.tables(listed, is_result) if len(listed) > 1 else [])]
    maps = [table] if (table := action_map(sheet)) else []
    if maps:
        listed.remove("Q")
    if is_result or not maps:
        maps.append(value_map(sheet, None))
    has_rows = (
        is_result or sheet.states_in_play or len(sheet.snapshot.scenario.world.states) <= ROWS_IN_A_STEP
    )
    return [*maps, *(sheet.tables(listed, is_result) if listed and has_rows else [])]


def learner_tables(sheet: TableView, is_result: bool = False) -> list[Table]:
    scenario = sheet.snapshot.scenario
    return grid_tables(sheet, is_result) if scenario.world.grid else sheet.tables(scenario.tables, is_result)
