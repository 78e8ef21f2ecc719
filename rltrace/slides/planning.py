"""The slide of one moment of planning."""

from collections.abc import Callable, Sequence

from rltrace.engine.plan_snapshot import PlanSnapshot
from rltrace.model.errors import listed
from rltrace.model.events import PlanKind, Remark, Update
from rltrace.model.numbers import ZERO
from rltrace.model.quantities import Cell, Quantity
from rltrace.model.terms import leaf
from rltrace.slides.blocks import GLUE, Block, Equation, Equations, Span, Table, Tables, View, said
from rltrace.slides.draft import Draft
from rltrace.slides.maps import value_map
from rltrace.slides.plan_remarks import horizon_of_sweep, horizons, loops_remark, way_to_the_fixed_point
from rltrace.slides.tables import ROWS_IN_A_STEP, TableView, captioned, with_column
from rltrace.slides.typeset import Typesetter
from rltrace.slides.working import more_updates

_LINES = 30  # of arithmetic on one slide, unless the detail is full
ActionsIn = Callable[[str], Sequence[str]]


def _formulas(snapshot: PlanSnapshot, typesetter: Typesetter, sign: str) -> Equations:
    s = snapshot.world.states[0]
    look_ahead = snapshot.look_ahead(s, snapshot.world.legal[s][0])
    _, target = (look_ahead.children[0] if look_ahead.kind == "+" else look_ahead).children
    total = [Span(f"Σ{GLUE}"), *typesetter.symbols(leaf("probabilities", ZERO) * target)]
    if not snapshot.world.has_actions:
        return Equations([Equation([Span("V(s)")], sign, total, "muted")])
    is_best = snapshot.plan.policy is None
    over_actions = (
        [Span(f"max{GLUE}", "name"), Span("Q(s,·)")] if is_best else [Span(f"Σ{GLUE}π(a|s)·Q(s,a)")]
    )
    return Equations(
        [
            Equation([Span("Q(s,a)")], "=", total, "muted"),
            Equation([Span("V(s)")], sign, over_actions, "muted"),
        ]
    )


def _states_shown(snapshot: PlanSnapshot, view: View, lines_each: Callable[[str], int]) -> Sequence[str]:
    states = snapshot.world.states
    if view.detail == "full" or (view.is_staged and view.most_updates > _LINES):
        return states[: view.most(view.most_updates)]
    lines = 0
    for count, state in enumerate(states):
        if (lines := lines + lines_each(state)) > _LINES:
            return states[: max(count, 1)]
    return states


def _backups(snapshot: PlanSnapshot, view: View, typesetter: Typesetter, sign: str) -> list[Block]:
    world = snapshot.world
    blocks = [Block(_formulas(snapshot, typesetter, sign), is_formula=True)]
    updates = snapshot.updates(_states_shown(snapshot, view, lambda s: len(world.legal[s]) + 1))
    for stage, update in enumerate(updates, 1):
        term = update.working
        lines = [*typesetter.part_lines(term), typesetter.line(update.cell, term, update.new, sign)]
        blocks.append(Block(Equations(lines), stage, (), len(lines) == 1, [update], is_working=True))
    return blocks + more_updates(len(world.states) - len(updates), len(updates))


def _system(snapshot: PlanSnapshot, view: View, typesetter: Typesetter) -> tuple[list[Block], list[Update]]:
    updates = snapshot.updates(_states_shown(snapshot, view, lambda s: 2))
    rows = [typesetter.equation(update.cell, update.working) for update in updates]
    left_out = len(snapshot.world.states) - len(updates)
    blocks = [
        *said("The policy's values solve this linear system:"),
        Block(_formulas(snapshot, typesetter, "=")),
        Block(Equations(rows)),
        *said(
            f"… and {left_out:,} more equations, which --detail full shows." if left_out else "",
            style="muted",
        ),
    ]
    if (
        snapshot.scenario.gamma == 1
        and snapshot.plan.policy
        and snapshot.solver.loops.under(snapshot.plan.policy)[0]
    ):
        blocks += said("With γ = 1, states that loop for ever and pay only 0 are worth 0.")
    return blocks, updates


def _taken(snapshot: PlanSnapshot) -> ActionsIn:
    return lambda s: [action for action, chance in (snapshot.policy(s) or {}).items() if chance]


def _values(sheet: TableView, actions_in: ActionsIn | None, title: str, is_result: bool = False) -> Table:
    world = sheet.snapshot.scenario.world
    if world.grid:
        return value_map(sheet, actions_in, f"the {title}'s" if title == "policy" else title)
    (table,) = sheet.tables(["V"], is_result)
    if actions_in is None or not world.has_actions:
        return table
    return with_column(table, title, [listed(actions_in(row[0].text), 6) for row in table.rows])


def _improvement(snapshot: PlanSnapshot, view: View, typesetter: Typesetter) -> list[Block]:
    world = snapshot.world
    states = _states_shown(snapshot, view, lambda s: len(world.legal[s]))
    look_aheads = {Cell("Q", s, a): snapshot.look_ahead(s, a) for s in states for a in world.legal[s]}
    lines = [typesetter.line(cell, Q, Q.value, "=") for cell, Q in look_aheads.items()]
    sheet = TableView(snapshot, view)
    if world.grid:
        table = value_map(sheet, lambda s: [snapshot.improved(s) or ""], "the improved policy's")
    else:
        (table,) = sheet.tables(["Q"])
        table = with_column(table, "new policy", [snapshot.improved(row[0].text) or "" for row in table.rows])
    assert snapshot.plan.policy is not None and snapshot.plan.improved is not None
    pairs = zip(
        world.states, snapshot.solver.picks_of(snapshot.plan.policy), snapshot.plan.improved, strict=True
    )
    changed = [state for state, old, new in pairs if old != new]
    verdict = (
        f"The policy changes in {listed(changed, 8)}."
        if changed
        else "No action changes, so the policy is optimal."
    )
    asked = [Quantity("greedy", s) for s in states[:ROWS_IN_A_STEP] if len(world.legal[s]) > 1]
    return [
        *said("Look one step ahead from these values:", stage=1),
        Block(Equations(lines), 1),
        *said(
            "… and so on in the other states." if len(states) < len(world.states) else "",
            style="muted",
            stage=1,
        ),
        Block(Tables([table]), 2, reveals=asked),
        *said(*(remark.text for remark in snapshot.frame.all(Remark)), verdict, stage=2),
    ]


def _result(sheet: TableView) -> list[Table]:
    snapshot = sheet.snapshot
    world = snapshot.scenario.world
    tables = [_values(sheet, None if sheet.printed else snapshot.greedy, "greedy", is_result=True)]
    if world.has_actions and (
        not world.grid or len(world.states) <= ROWS_IN_A_STEP or sheet.view.detail == "full"
    ):
        tables += [
            captioned(table, "Look-ahead from the final V") for table in sheet.tables(["Q"], is_result=True)
        ]
    return tables


def planning_draft(snapshot: PlanSnapshot, view: View) -> Draft:
    plan, (kind, number), scenario = snapshot.plan, snapshot.moment, snapshot.scenario
    typesetter, sheet = Typesetter(scenario, view.notation), TableView(snapshot, view)
    if kind == "end":
        return Draft("Result", [], [], sheet, _result, after=horizons(snapshot) + loops_remark(snapshot))

    def tables(shown: TableView) -> list[Table]:
        if plan.policy is not None and plan.kind is PlanKind.SOLUTION:
            return [_values(shown, _taken(snapshot), "policy")]
        has_arrows = plan.policy is None and kind != "start" and not shown.is_before
        values = _values(shown, snapshot.greedy if has_arrows else None, "best")
        return [values, *(shown.tables(["Q"]) if any(cell.name == "Q" for cell in shown.printed) else [])]

    if kind == "start":
        return Draft("", [], [], sheet, tables if not scenario.algorithm.improves_policy else None)
    earlier = [(0, sheet.before())]
    if kind == "sweep":
        shown = view.notation.value(plan.change)
        change = f"The largest change in this sweep is {'' if shown.is_exact else 'about '}{shown.text}."
        arithmetic = _backups(snapshot, view, typesetter, ":=")
        after = said(change, horizon_of_sweep(snapshot), style="muted")
        return Draft(f"Sweep {number}", [], arithmetic, sheet, tables, earlier, after)
    if plan.policy is None:
        story = said(f"{way_to_the_fixed_point(snapshot)} A backup leaves each as it is:")
        arithmetic = _backups(snapshot, view, typesetter, "=")
        return Draft("The fixed point", story, arithmetic, sheet, tables, earlier, loops_remark(snapshot))
    system, updates = _system(snapshot, view, typesetter)
    if plan.improved is None:
        return Draft("The linear system", system, [], sheet, tables, reveals=updates)
    return Draft(
        f"Iteration {number}",
        system,
        [],
        sheet,
        tables,
        (),
        _improvement(snapshot, view, typesetter),
        updates,
    )
