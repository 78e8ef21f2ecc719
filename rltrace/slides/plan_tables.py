"""The tables and maps of planning: the values that a backup reads, beside those that it writes."""

from collections.abc import Sequence
from dataclasses import replace

from rltrace.engine.plan_snapshot import PlanSnapshot
from rltrace.model.errors import listed
from rltrace.model.events import PlanKind
from rltrace.model.numbers import subscripted
from rltrace.slides.blocks import Table
from rltrace.slides.maps import ActionsIn, value_map, whole_maps
from rltrace.slides.pictures import GridMap
from rltrace.slides.tables import ROWS_IN_A_STEP, TableView, captioned, with_column
from rltrace.slides.tiles import whole
from rltrace.slides.worlds import highlights, world_table

_SIDE_OF_A_PAIR = 5  # Two maps of so many columns fit beside each other.


def _plan(sheet: TableView) -> PlanSnapshot:
    assert isinstance(sheet.snapshot, PlanSnapshot)
    return sheet.snapshot


def _world(sheet: TableView, actions_in: ActionsIn | None = None) -> list[Table]:
    """The first slide has a small world's transitions, which a transcript need not repeat."""
    view, scenario = sheet.view, sheet.snapshot.scenario
    world, backed_up = scenario.world, [cell.state for cell in sheet.changed]
    is_large = len(world.states) > ROWS_IN_A_STEP
    is_wanted = view.has_pictures or (bool(sheet.focus) and (view.is_staged or is_large))
    if world.grid or not is_wanted or sheet.snapshot.moment.kind == "start":
        return []
    chosen = (
        [(s, a) for s in world.states for a in actions_in(s)]
        if actions_in and world.has_actions and not is_large
        else sheet.chosen
    )
    states = (backed_up or sheet.focus) if is_large else world.states if sheet.focus else []
    return world_table(scenario, view, states, marks=highlights(sheet, chosen))


def _values(
    sheet: TableView,
    actions_in: ActionsIn | None,
    title: str,
    is_result: bool = False,
    path: Sequence[str] = (),
) -> list[Table]:
    world = sheet.snapshot.scenario.world
    if world.grid:
        whose = f"the {title}'s" if "policy" in title else title
        return whole_maps(sheet, actions_in, f"V, and {whose} actions" if actions_in else "V", path)
    (table,) = sheet.tables(["V"], is_result)
    if actions_in is None or not world.has_actions:
        return [table]
    states = [row[0].text for row in table.rows]
    return [with_column(table, title, [listed(actions_in(s), 6) for s in states])]


def _printed_look_aheads(sheet: TableView) -> list[Table]:
    return sheet.tables(["Q"]) if any(cell.name == "Q" for cell in sheet.printed) else []


def solution_tables(sheet: TableView) -> list[Table]:
    snapshot = _plan(sheet)

    def taken(s: str) -> list[str]:
        return [action for action, chance in (snapshot.policy(s) or {}).items() if chance]

    actions_in = taken if snapshot.plan.kind is PlanKind.SOLUTION else None
    return [*_world(sheet, actions_in), *_values(sheet, actions_in, "policy"), *_printed_look_aheads(sheet)]


def improved_tables(sheet: TableView) -> list[Table]:
    snapshot = _plan(sheet)

    def improved(s: str) -> list[str]:
        return [snapshot.improved(s) or ""]

    if snapshot.world.grid:
        return _values(sheet, improved, "improved policy")
    (table,) = sheet.tables(["Q"])
    table = with_column(table, "new policy", [improved(row[0].text)[0] for row in table.rows])
    return [
        *_world(replace(sheet, focus=()), improved),
        *(sheet.tables(["V"]) if sheet.view.is_staged else []),
        table,
    ]


def result_tables(path: Sequence[str], sheet: TableView) -> list[Table]:
    snapshot, world = sheet.snapshot, sheet.snapshot.scenario.world
    greedy = None if sheet.printed else snapshot.greedy
    tables = [*_world(sheet, greedy), *_values(sheet, greedy, "greedy", True, path)]
    is_small = len(world.states) <= ROWS_IN_A_STEP and not sheet.view.has_pictures
    if world.has_actions and (not world.grid or is_small or sheet.view.detail == "full" or sheet.printed):
        tables += [
            captioned(table, "Look-ahead from the final V") for table in sheet.tables(["Q"], is_result=True)
        ]
    return tables


def _map_pair(old: TableView, new: TableView, best: ActionsIn | None, names: Sequence[str]) -> list[Table]:
    """Of a wide grid, only the part around one backup fits twice. Otherwise there is one map."""
    view, everything = new.view, whole(new.snapshot.scenario.world)
    backed_up, stale = [cell.state for cell in new.changed], {cell.state for cell in new.stale}
    caption = f"{names[1]}, and best actions" if best and not view.has_pictures else names[1]
    if everything.side > _SIDE_OF_A_PAIR and not (view.is_staged and len(backed_up) == 1):
        return [value_map(new, best, caption) if backed_up else value_map(old, None, names[0])]
    shown = everything.around(next(iter(backed_up), None), _SIDE_OF_A_PAIR)
    to_old = GridMap(flows=[flow for flow in new.flows if flow.target in stale])
    to_new = GridMap(flows=[flow for flow in new.flows if flow.target not in stale])
    return [
        value_map(old, None, names[0], shown, to_old, 0.5),
        value_map(new, best, caption, shown, to_new, 0.5),
    ]


def sweep_tables(sheet: TableView) -> list[Table]:
    snapshot = _plan(sheet)

    def best_so_far(s: str) -> Sequence[str]:
        return () if s in sheet.hidden else snapshot.greedy(s)

    best = best_so_far if snapshot.plan.policy is None and snapshot.world.has_actions else None
    if sheet.is_compared:  # The old values are not shown, so nothing that was read from them is marked.
        sheet = replace(sheet, read=[cell for cell in sheet.read if cell not in sheet.stale], flows=())
    if snapshot.plan.kind is not PlanKind.SWEEP or sheet.is_compared:
        if snapshot.world.grid and sheet.flows and sheet.view.has_pictures:
            part = whole(snapshot.world).around(sheet.flows[0].source, _SIDE_OF_A_PAIR)
            shown = part if sheet.view.is_staged else None
            return [value_map(sheet, best, "V, and best actions", shown, GridMap(flows=sheet.flows))]
        return [*_world(sheet), *_values(sheet, best, "best"), *_printed_look_aheads(sheet)]
    letter, number = snapshot.scenario.symbols["V"], snapshot.moment.number
    names = [subscripted(letter, number - 1), subscripted(letter, number)]
    old = replace(sheet.before(), read=sheet.stale, stale=sheet.stale, hidden=())
    new = replace(
        sheet, read=[cell for cell in sheet.read if cell not in sheet.stale], focus=sheet.states_in_play
    )
    if snapshot.world.grid:
        return _map_pair(old, new, best, names)
    (before,), (after,) = old.tables(["V"]), _values(new, best, "best")
    rows = [[*earlier, *later[1:]] for earlier, later in zip(before.rows, after.rows, strict=True)]
    header = [after.header[0], *(f"{name}(s)" for name in names), *after.header[2:]]
    return [*_world(sheet), after._replace(header=header, rows=rows)]
