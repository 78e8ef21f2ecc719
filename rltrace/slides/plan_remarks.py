"""Sentences that say what the values and the actions on a planning slide are best for."""

from rltrace.engine.plan_snapshot import PlanSnapshot
from rltrace.engine.snapshot import Snapshot
from rltrace.model.errors import listed
from rltrace.slides.blocks import Block, said


def _to_go(steps: int) -> str:
    return f"{steps:,} step{'s' if steps > 1 else ''} to go"


def horizon_of_sweep(snapshot: PlanSnapshot) -> str:
    if not (snapshot.scenario.sweeps and snapshot.plan.policy is None and snapshot.world.has_actions):
        return ""
    if snapshot.scenario.in_place:
        return "Its best actions look ahead from the values that its backups read."
    return f"Its best actions are those with {_to_go(snapshot.moment.number)}."


def horizons(end: PlanSnapshot) -> list[Block]:
    """Until the values settle, the last sweep and the result may name different actions."""
    sweeps = end.plan.unsettled_after
    if not (sweeps and end.plan.policy is None and end.world.has_actions):
        return []
    if end.scenario.in_place:
        return said(
            f"The greedy actions here look ahead from the final V, as sweep {sweeps + 1:,} would begin to. "
            f"The best actions of sweep {sweeps:,} looked ahead from earlier values."
        )
    return said(
        f"The greedy actions here look ahead from the final V, so they are best with {_to_go(sweeps + 1)}. "
        f"Those of sweep {sweeps:,} are best with {_to_go(sweeps)}."
    )


def loops_remark(snapshot: Snapshot) -> list[Block]:
    if not (isinstance(snapshot, PlanSnapshot) and snapshot.without_loops):
        return []
    return said(
        f"With γ = 1, an action can tie for best and yet go round for ever, earning nothing. "
        f"In {listed(snapshot.without_loops, 6)}, only actions that lead on are shown."
    )


def way_to_the_fixed_point(snapshot: PlanSnapshot) -> str:
    if snapshot.solver.sweeps_lead_to(snapshot.plan.after, snapshot.plan.before):
        return "More sweeps lead to these values, found here by policy iteration."
    return (
        "These are the optimal values, found by policy iteration. With γ = 1, sweeps may settle elsewhere or "
        "not at all, since a loop can keep a value that no policy earns."
    )
