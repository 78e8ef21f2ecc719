"""What a run has learned: its greedy policy, and where that leads on a map."""

from collections.abc import Sequence
from itertools import groupby

from rltrace.engine.snapshot import Snapshot
from rltrace.model.errors import listed
from rltrace.slides.blocks import GLUE, Block, Table, said
from rltrace.slides.tables import with_column

_LONGEST_PATH, _MOST_TURNS = 500, 12


def has_greedy_policy(snapshot: Snapshot) -> bool:
    return snapshot.scenario.world.has_actions and not snapshot.scenario.algorithm.predicts


def with_greedy(table: Table, snapshot: Snapshot) -> Table:
    world, labels = snapshot.scenario.world, [row[0].text for row in table.rows]
    if world.has_states:
        return with_column(table, "greedy", [listed(snapshot.greedy(s), 6) for s in labels])
    best = snapshot.greedy(world.states[0])
    return with_column(table, "greedy", ["yes" if arm in best else "" for arm in labels])


def greedy_path(snapshot: Snapshot) -> list[str]:
    """From a grid's one start to an end, by the likeliest outcomes. It is empty if it does not arrive."""
    world = snapshot.scenario.world
    if not (world.grid and len(world.start) == 1 and has_greedy_policy(snapshot)):
        return []
    path = list(world.start)
    while (s := path[-1]) in world.legal:
        if not snapshot.greedy(s) or s in path[:-1] or len(path) > _LONGEST_PATH:
            return []
        path.append(max(world.outcomes(s, snapshot.greedy(s)[0]), key=lambda o: o.probability).next_state)
    return path


def path_remark(snapshot: Snapshot, path: Sequence[str], whose: str = "") -> list[Block]:
    world, states = snapshot.scenario.world, path[:-1]
    if not path:
        is_expected = world.grid and len(world.start) == 1 and has_greedy_policy(snapshot)
        return said(f"{whose}The greedy actions do not lead from the start to an end." if is_expected else "")
    actions = [snapshot.greedy(s)[0] for s in states]
    runs = [(action, len(list(run))) for action, run in groupby(actions)]
    moves = listed(
        (action if times == 1 else f"{action}{GLUE}×{times}" for action, times in runs), _MOST_TURNS
    )
    article = "A" if any(len(snapshot.greedy(s)) > 1 for s in states) else "The"
    is_random = any(len(world.outcomes(s, a)) > 1 for s, a in zip(states, actions, strict=True))
    length = f"{len(actions):,} step{'s' * (len(actions) > 1)}{', by the likeliest outcomes' * is_random}"
    return said(f"{whose}{article} greedy path from {path[0]} takes {length}: {moves}.")
