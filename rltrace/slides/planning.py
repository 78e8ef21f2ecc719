"""The slide of one moment of planning."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rltrace.engine.plan_snapshot import PlanSnapshot
from rltrace.model.errors import listed
from rltrace.model.events import PlanKind, Remark, Update
from rltrace.model.numbers import ZERO
from rltrace.model.quantities import Cell, Quantity
from rltrace.model.terms import Term, leaf
from rltrace.model.world import World
from rltrace.slides.backups import Backup, Sweep, factored
from rltrace.slides.blocks import GLUE, Block, Equation, Equations, Role, Span, Tables, said, sentence
from rltrace.slides.draft import Draft
from rltrace.slides.opening import constants_of
from rltrace.slides.plan_remarks import horizon_of_sweep, horizons, loops_remark, way_to_the_fixed_point
from rltrace.slides.plan_tables import improved_tables, result_tables, solution_tables, sweep_tables
from rltrace.slides.results import greedy_path
from rltrace.slides.tables import ROWS_IN_A_STEP, TableView
from rltrace.slides.typeset import Typesetter
from rltrace.slides.view import View
from rltrace.slides.working import MOST_FOLDED

_LINES, _LINES_BESIDE_A_PICTURE = 30, 6  # of arithmetic on one slide, unless the detail is full


def _formulas(snapshot: PlanSnapshot, typesetter: Typesetter, sign: str) -> Equations:
    s = snapshot.world.states[0]
    look_ahead = snapshot.look_ahead(s, snapshot.world.legal[s][0])
    _, target = (look_ahead.children[0] if look_ahead.kind == "+" else look_ahead).children
    total = [Span(f"Σ{GLUE}"), *typesetter.symbols(leaf("probabilities", ZERO) * target)]
    if not snapshot.world.has_actions:
        return Equations([Equation([Span("V(s)")], sign, total)])
    is_best = snapshot.plan.policy is None
    over_actions = (
        [Span(f"max{GLUE}", "name"), Span("Q(s,·)")] if is_best else [Span(f"Σ{GLUE}π(a|s)·Q(s,a)")]
    )
    return Equations([Equation([Span("Q(s,a)")], "=", total), Equation([Span("V(s)")], sign, over_actions)])


def _most_lines(view: View) -> int | None:
    return view.most(
        view.most_updates if view.is_quiz else _LINES_BESIDE_A_PICTURE if view.has_pictures else _LINES
    )


def _each_factored(backup: Term, world: World) -> Term:
    """A backup has a look-ahead for each action that its policy takes."""
    if not backup.find("values"):
        return factored(backup, world)
    return backup.rewritten(lambda part: factored(part.children[0], world) if part.role == "values" else None)


def _system(snapshot: PlanSnapshot, view: View, typesetter: Typesetter) -> tuple[list[Block], list[Update]]:
    states, most = snapshot.world.states, _most_lines(view)
    is_beside_a_map = view.has_pictures and snapshot.world.grid
    updates = snapshot.updates(
        states[: most and (2 if is_beside_a_map else max(most // 2, _LINES_BESIDE_A_PICTURE))]
    )
    later = snapshot.updates(states[len(updates) :][:MOST_FOLDED]) if view.can_unfold else []
    rows, folded = (
        [typesetter.equation(u.cell, _each_factored(u.working, snapshot.world)) for u in each]
        for each in (updates, later)
    )
    blocks = said("The policy's values solve this linear system:")
    blocks += (
        [Block(_formulas(snapshot, typesetter, "="))]
        if snapshot.moment.number == 1 and not view.has_pictures
        else []
    )
    blocks.append(Block(Equations(rows)))
    if left_out := len(states) - len(updates):
        blocks.append(Block(sentence(view.and_more(left_out, "equation"), "muted"), folded=folded))
    if (
        snapshot.scenario.gamma == 1
        and snapshot.plan.policy
        and snapshot.solver.loops.under(snapshot.plan.policy)[0]
    ):
        blocks += said("With γ = 1, states that loop for ever and pay only 0 are worth 0.")
    return blocks, updates


def _improvement(snapshot: PlanSnapshot, view: View, typesetter: Typesetter) -> list[Block]:
    world, plan = snapshot.world, snapshot.plan
    assert plan.policy is not None and plan.improved is not None
    pairs = zip(world.states, snapshot.solver.picks_of(plan.policy), plan.improved, strict=True)
    changed = [state for state, old, new in pairs if old != new]
    # The states whose action changes are worked first.
    ranked, most = list(dict.fromkeys((*changed, *world.states))), _most_lines(view)
    count = most and max(1, most // len(world.legal[ranked[0]]))
    states = sorted(ranked[:count], key=world.index.__getitem__)

    def look_aheads(states: Sequence[str]) -> list[Equation]:
        terms = {
            Cell("Q", s, a): factored(snapshot.look_ahead(s, a), world)
            for s in states
            for a in world.legal[s]
        }
        return [typesetter.line(cell, Q, Q.value, "=") for cell, Q in terms.items()]

    verdict = (
        f"The policy changes in {listed(changed, 8)}."
        if changed
        else "No action changes, so the policy is optimal."
    )
    heading = f"Iteration {snapshot.moment.number}: improve the policy"
    blocks = [Block(sentence("Look one step ahead from these values:"), 1, heading=heading)]
    blocks.append(Block(Equations(look_aheads(states)), 1, role=Role.WORKING))
    if rest := ranked[len(states) :]:
        folded = look_aheads(rest[:MOST_FOLDED]) if view.can_unfold else []
        blocks.append(Block(sentence("… and so on in the other states.", "muted"), 1, folded=folded))
    asked = [Quantity("greedy", s) for s in states[:ROWS_IN_A_STEP] if len(world.legal[s]) > 1]
    tables = Tables(improved_tables(TableView(snapshot, view, focus=states)))
    blocks.append(Block(tables, 2, reveals=asked, role=Role.BOARD))
    return blocks + said(*(remark.text for remark in snapshot.frame.all(Remark)), verdict, stage=2)


def _marked(sheet: TableView, backups: Sequence[Backup]) -> TableView:
    return replace(
        sheet,
        changed=[backup.update.cell for backup in backups],
        read=[cell for backup in backups for cell in backup.marks.read],
        stale=[cell for backup in backups for cell in backup.marks.stale],
        chosen=[(backup.update.cell.state, a) for backup in backups for a in backup.actions],
        flows=backups[0].flows if len(backups) == 1 else (),
    )


def _sweep_draft(sheet: TableView, snapshot: PlanSnapshot, typesetter: Typesetter, title: str) -> Draft:
    view, sweep, states = sheet.view, Sweep(snapshot, sheet.view, typesetter), snapshot.world.states
    arithmetic = sweep.blocks(title)
    if snapshot.moment.number == 1 and sweep.is_sweep:
        arithmetic.insert(0, Block(_formulas(snapshot, typesetter, ":="), role=Role.FORMULA))
    sheet = replace(sheet, focus=[backup.update.cell.state for backup in sweep.worked])
    earlier = [(0, replace(sheet, hidden=snapshot.world.index if sweep.is_sweep else ()))]
    if not view.is_staged or view.is_quiz:
        return Draft(title, [], arithmetic, _marked(sheet, sweep.worked), sweep_tables, earlier)
    for stage, backup in enumerate(sweep.worked, 1):
        is_filled_in_order = len(sweep.worked) == len(states) and sweep.is_sweep
        earlier.append(
            (stage, replace(_marked(sheet, [backup]), hidden=states[stage:] if is_filled_in_order else ()))
        )
    return Draft(title, [], arithmetic, earlier.pop()[1], sweep_tables, earlier)


def _draft(snapshot: PlanSnapshot, view: View) -> Draft:
    plan, (kind, number), scenario = snapshot.plan, snapshot.moment, snapshot.scenario
    typesetter, sheet = Typesetter(scenario, view.notation), TableView(snapshot, view)
    if kind == "end":
        path = greedy_path(snapshot)
        after = said(path.remark) + horizons(snapshot) + loops_remark(snapshot)
        return Draft("Result", [], [], sheet, partial(result_tables, path.states), after=after)
    if kind == "start":
        return Draft("", [], [], sheet, None if scenario.algorithm.improves_policy else solution_tables)
    if plan.kind is PlanKind.SWEEP:
        change = f"The largest change in this sweep is {view.notation.value(plan.change).in_words}."
        draft = _sweep_draft(sheet, snapshot, typesetter, f"Sweep {number}")
        after = said(f"{change} {horizon_of_sweep(snapshot)}".strip(), style="muted")
        after[0] = after[0]._replace(joins=not draft.working[-1].is_working)
        return draft._replace(title=f"Sweep {number}: back up every state", after=after)
    if plan.policy is None:
        story = said(f"{way_to_the_fixed_point(snapshot)} A backup leaves each as it is.")
        draft = _sweep_draft(sheet, snapshot, typesetter, "The fixed point")
        return draft._replace(story=story, after=loops_remark(snapshot))
    system, updates = _system(snapshot, view, typesetter)
    sheet = replace(sheet, focus=[update.cell.state for update in updates])
    unsolved = [(0, replace(sheet, hidden=snapshot.world.index))]
    if plan.improved is None:
        return Draft("The linear system", system, [], sheet, solution_tables, unsolved, reveals=updates)
    system[0] = system[0]._replace(heading=f"Iteration {number}: evaluate the policy")
    title, after = (
        f"Iteration {number}: evaluate the policy, and improve it",
        _improvement(snapshot, view, typesetter),
    )
    return Draft(title, system, [], sheet, solution_tables, unsolved, after, updates)


def planning_draft(snapshot: PlanSnapshot, view: View) -> Draft:
    draft = _draft(snapshot, view)
    return draft._replace(
        settings=f"γ{GLUE}={GLUE}{constants_of(snapshot.scenario)['γ']}" if draft.title else ""
    )
