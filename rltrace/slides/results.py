"""What a run has learned: its greedy policy, and where that leads on a map."""

import math
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count, groupby
from typing import NamedTuple

from rltrace.engine.snapshot import Snapshot
from rltrace.model.errors import listed
from rltrace.slides.blocks import GLUE, Table
from rltrace.slides.tables import with_column

_MOST_SEARCHED, _MOST_TURNS = 3000, 12


def with_greedy(table: Table, snapshot: Snapshot) -> Table:
    world, labels = snapshot.scenario.world, [row[0].text for row in table.rows]
    if world.has_states:
        return with_column(table, "greedy", [listed(snapshot.greedy(s), 6) for s in labels])
    best = snapshot.greedy(world.states[0])
    return with_column(table, "greedy", ["yes" if arm in best else "" for arm in labels])


class GreedyPath(NamedTuple):
    states: Sequence[str] = ()
    remark: str = ""


def _told(snapshot: Snapshot, states: Sequence[str], actions: Sequence[str]) -> str:
    runs = [(action, len(list(run))) for action, run in groupby(actions)]
    moves = listed(
        (action if times == 1 else f"{action}{GLUE}×{times}" for action, times in runs), _MOST_TURNS
    )
    pairs = list(zip(states, actions, strict=False))
    article = "A" if any(len(snapshot.greedy(s)) > 1 for s, _ in pairs) else "The"
    is_random = any(len(snapshot.scenario.world.outcomes(s, a)) > 1 for s, a in pairs)
    length = f"{len(actions):,} step{'s' * (len(actions) > 1)}{', by the likeliest outcomes' * is_random}"
    return f"{article} greedy path from {states[0]} takes {length}: {moves}."


def greedy_path(snapshot: Snapshot) -> GreedyPath:
    """The likeliest way from a grid's one start to an end, by Dijkstra's search."""
    world = snapshot.scenario.world
    if not (world.grid and len(world.start) == 1 and snapshot.scenario.has_action_values):
        return GreedyPath()
    came_by: dict[str, tuple[str, str]] = {}
    queue, order, has_met_ties = [(0.0, 0, 0, next(iter(world.start)), ("", ""))], count(1), False
    while queue and len(came_by) < _MOST_SEARCHED:
        surprise, length, _, s, before = heappop(queue)
        if came_by.setdefault(s, before) is not before:
            continue
        if s not in world.legal:
            states, actions = [s], list[str]()
            while (step := came_by[states[-1]])[0]:
                states.append(step[0])
                actions.append(step[1])
            return GreedyPath(states[::-1], _told(snapshot, states[::-1], actions[::-1]))
        greedy = snapshot.greedy(s)
        if len(greedy) == len(world.legal[s]) > 1:  # Any path would be greedy here.
            has_met_ties = True
            continue
        for a, outcome in [(action, each) for action in greedy for each in world.outcomes(s, action)]:
            more = surprise - math.log(outcome.probability)
            heappush(queue, (round(more, 9), length + 1, next(order), outcome.next_state, (s, a)))
    if has_met_ties:
        return GreedyPath(remark="No greedy path is shown, since on the way all actions tie.")
    return GreedyPath(remark="" if queue else "The greedy actions do not lead from the start to an end.")
