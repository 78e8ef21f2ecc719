"""Worlds from other programs' tables, as documents that the one loader reads."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from rltrace.model import limits
from rltrace.model.errors import InputError, listed
from rltrace.model.numbers import as_fraction, in_full
from rltrace.model.world import END_STATE
from rltrace.reading.environments import check_wrappers, make_environment

Document = dict[str, Any]
_FINEST_DENOMINATOR = 10**6
_SLACK = 1e-6  # single-precision probabilities sum to 1 about this well


def _exact(chances: Sequence[float], whose: str) -> list[Fraction]:
    """1/3 for 0.333…; what rounding leaves over goes to the likeliest outcome."""
    if not all(p >= 0 for p in chances) or not abs(math.fsum(chances) - 1) <= _SLACK:
        raise InputError(
            f"the probabilities of {whose} sum to {math.fsum(chances):.9g}",
            None,
            "They must be 0 or more, and sum to 1.",
        )
    simple = [Fraction(p).limit_denominator(_FINEST_DENOMINATOR) for p in chances]
    if sum(simple) == 1 and all(abs(p - q) < 1e-14 for p, q in zip(chances, simple, strict=True)):
        return simple
    exact = [as_fraction(p) for p in chances]
    exact[exact.index(max(exact))] += 1 - sum(exact)
    return exact


def _rows(s: object, a: object, outcomes: Iterable[tuple[float, float, object]]) -> list[str]:
    possible = [(float(p), float(r), s2) for p, r, s2 in outcomes if p]
    total = defaultdict[tuple[float, object], Fraction](Fraction)
    for chance, (_, reward, s2) in zip(
        _exact([p for p, _, _ in possible], f"{s}, {a}"), possible, strict=True
    ):
        if not math.isfinite(reward):
            raise InputError(f"a reward of {s}, {a} is {reward}")
        total[reward, s2] += chance
    return [
        f"{s}, {a}, {in_full(as_fraction(r))}, {s2}" + (f", {in_full(p)}" if p != 1 else "")
        for (r, s2), p in total.items()
    ]


def _start(chances: Mapping[str, float]) -> list[str] | dict[str, str]:
    likely = {state: float(p) for state, p in chances.items() if p}
    exact = _exact(list(likely.values()), "the starts")
    return (
        list(likely)
        if len(set(likely.values())) == 1
        else dict(zip(likely, map(in_full, exact), strict=True))
    )


def world_from_gym(environment: Any, **options: Any) -> Document:
    """A world from a Gymnasium environment with a transition table, or from its id and options."""
    if isinstance(environment, str):
        environment = make_environment(environment, options)
    elif options:
        cause = f"an environment that is already made cannot take {listed(options)}"
        raise InputError(cause, None, "Give the options to gymnasium.make, or pass the id in its place.")
    check_wrappers(environment)
    try:
        return _world_of(environment)
    except (TypeError, ValueError) as error:
        mend = "Rewards and probabilities must be numbers. Check the environment's options."
        raise InputError(f"the transition table cannot be read: {error}", None, mend) from None


def _world_of(environment: Any) -> Document:
    spec, inner = getattr(environment, "spec", None), getattr(environment, "unwrapped", environment)
    name = spec.id if spec else type(inner).__name__
    if not isinstance(table := getattr(inner, "P", None), Mapping):
        raise InputError(
            f"{name} has no transition table", None, "FrozenLake, CliffWalking and Taxi have one."
        )
    if getattr(inner, "fickle_passenger", False):
        raise InputError(
            f"{name}'s transition table leaves the fickle passenger out", None, "Drop that option."
        )
    limits.within(len(table), limits.STATES, "states")
    starts = dict(enumerate(getattr(inner, "initial_state_distrib", ())))
    entered = {
        (s2, bool(ends)) for row in table.values() for each in row.values() for p, s2, _, ends in each if p
    }
    # A state that is also entered without ending keeps its rows, and the ending steps go to END.
    terminal = {s for s, ends in entered if ends and (s, False) not in entered and not starts.get(s)}
    rows = [
        row
        for s in table
        if s not in terminal
        for a, each in table[s].items()
        for row in _rows(
            s, a, ((p, r, END_STATE if ends and s2 not in terminal else s2) for p, s2, r, ends in each)
        )
    ]
    has_end = any(ends and s not in terminal for s, ends in entered)
    about = f"From Gymnasium's {name}."
    if spec and spec.max_episode_steps:
        about += f" For its time limit, give the scenario 'max_steps: {spec.max_episode_steps}'."
    return {
        "about": about,
        "states": [str(s) for s in table if s not in terminal],
        "terminal": [*map(str, sorted(terminal)), *([END_STATE] if has_end or not terminal else [])],
        "actions": list(dict.fromkeys(str(a) for row in table.values() for a in row)),
        **({"start": _start({str(s): p for s, p in starts.items()})} if starts else {}),
        "transitions": rows,
    }


def world_from_arrays(
    P: Any,
    R: Any,
    *,
    states: Sequence[object] | None = None,
    actions: Sequence[object] | None = None,
    terminal: Iterable[object] = (),
    start: object = None,
) -> Document:
    """A world from P[s, a, s′], and R[s, a] or R[s, a, s′]. A row of zeros in P is an illegal action."""
    import numpy as np

    P, R = np.asarray(P, float), np.asarray(R, float)
    if P.ndim != 3 or P.shape[0] != P.shape[2] or R.shape not in (P.shape, P.shape[:2]):
        mend = "P is [state, action, next state], and R is [state, action] or shaped as P."
        raise InputError(f"P has the shape {P.shape} and R the shape {R.shape}", None, mend)
    state_names = list(map(str, range(len(P)) if states is None else states))
    action_names = list(map(str, range(P.shape[1]) if actions is None else actions))
    if (len(state_names), len(action_names)) != P.shape[:2]:
        raise InputError(f"P has {P.shape[0]} states and {P.shape[1]} actions, which the names do not match")
    ends = list(map(str, terminal))
    rewards: Any = np.broadcast_to(R if R.ndim == 3 else R[..., None], P.shape)
    outcomes = defaultdict[tuple[str, str], list[tuple[float, float, object]]](list)
    for i, j, k in np.argwhere(P).tolist():
        outcomes[state_names[i], action_names[j]].append((P[i, j, k], rewards[i, j, k], state_names[k]))
    rows = [row for (s, a), each in outcomes.items() if s not in ends for row in _rows(s, a, each)]
    world = {
        "states": state_names,
        "terminal": ends or [END_STATE],
        "actions": action_names,
        "transitions": rows,
    }
    return world if start is None else {**world, "start": start}
