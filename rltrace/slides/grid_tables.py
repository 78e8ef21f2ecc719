"""What a learner's slide shows of a grid: its maps, and the rows that are listed beside them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from rltrace.slides.blocks import Table
from rltrace.slides.maps import action_map, value_map, whole_maps
from rltrace.slides.pictures import GridMap
from rltrace.slides.tables import ROWS_IN_A_RESULT, ROWS_IN_A_STEP, TableView

_LARGEST_Q = "Largest Q, and greedy actions"
_ROWS_IN_AN_UPDATE, _ROWS_LEARNED = 4, 7  # beside a picture


def _has_numbers(table: Table | None) -> bool:
    return table is not None and (not isinstance(table.picture, GridMap) or table.picture.has_numbers)


def _rows(sheet: TableView, states: Sequence[str], has_Q_on_the_map: bool, is_result: bool) -> list[Table]:
    scenario = sheet.snapshot.scenario
    names = [
        name for name in scenario.tables if not (has_Q_on_the_map and name == scenario.algorithm.main_table)
    ]
    return replace(sheet, only=states).tables(names, is_result) if names and states else []


def _states_in_use(sheet: TableView) -> Sequence[str]:
    if not (sheet.view.has_pictures and sheet.view.is_staged):
        return sheet.states_in_play[:ROWS_IN_A_STEP]
    marked = {cell.state for cell in (*sheet.changed, *sheet.read)}
    return [s for s in sheet.states_in_play if s in marked][-_ROWS_IN_AN_UPDATE:] or sheet.states_in_play[:2]


def grid_tables(sheet: TableView) -> list[Table]:
    scenario = sheet.snapshot.scenario
    if scenario.algorithm.controls:
        moves = action_map(sheet)
        shown, is_complete = moves or value_map(sheet, None, _LARGEST_Q), _has_numbers(moves)
    else:
        shown, is_complete = value_map(sheet, None, "V"), len(scenario.tables) == 1
    rows = _rows(sheet, _states_in_use(sheet), is_complete, is_result=False)
    return [shown, *(table._replace(caption="") if sheet.view.has_pictures else table for table in rows)]


def _learned_states(sheet: TableView) -> Sequence[str]:
    """Those whose values have changed. A long list teaches nothing beside a picture."""
    view, scenario = sheet.view, sheet.snapshot.scenario
    states, start, name = scenario.world.states, scenario.default_value, scenario.algorithm.main_table
    if view.detail == "full" or (len(states) <= ROWS_IN_A_STEP and not view.has_pictures):
        return states
    learned = (s for s in states if any(value != start for value in sheet.snapshot.row(name, s).values()))
    rows = dict.fromkeys([*islice(learned, ROWS_IN_A_RESULT), *(cell.state for cell in sheet.printed)])
    return [] if view.has_pictures and len(rows) > _ROWS_LEARNED else list(rows)


def grid_result(sheet: TableView, path: Sequence[str]) -> list[Table]:
    scenario = sheet.snapshot.scenario
    if not scenario.algorithm.controls:
        maps, is_complete = whole_maps(sheet, None, "V"), len(scenario.tables) == 1
    else:
        moves = action_map(sheet)
        is_complete = moves is not None and _has_numbers(moves) and "decimal" not in moves.caption
        # Until there is a greedy path, triangles show more of what has been learned than the largest Q does.
        maps = [moves] if moves and (is_complete or not path) else []
        maps += whole_maps(sheet, None, _LARGEST_Q, path) if path or not sheet.view.has_pictures else []
    rows = _rows(sheet, _learned_states(sheet), is_complete, is_result=True)
    return maps + (rows or sheet.tables(scenario.labelled_tables, is_result=True))
