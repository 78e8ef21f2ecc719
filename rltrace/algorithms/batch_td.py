"""Batch TD(0): where TD settles on episodes replayed for ever, which is the value of the model they imply."""

from collections import Counter, defaultdict
from fractions import Fraction

from rltrace.algorithms.roles import Agent, Frames
from rltrace.algorithms.rules import look_ahead, td_target
from rltrace.model.events import ImpliedModel
from rltrace.model.numbers import Number
from rltrace.model.world import NO_ACTION, Outcome, World


def batch_td(agent: Agent) -> Frames:
    V = agent.table("V")
    seen: defaultdict[str, Counter[tuple[Number, str]]] = defaultdict(Counter)
    for s in agent.episodes():
        while not agent.is_over(s):
            r, s2 = agent.take(s, agent.choose(s))
            seen[s][r, s2] += 1
            yield agent.end_step()
            s = s2
        yield agent.end_episode(s)

    states = tuple(s for s in V.rows if s in seen)
    agent.note(ImpliedModel({s: seen[s] for s in states}))
    shares = {s: [Fraction(count, seen[s].total()) for count in seen[s].values()] for s in states}

    def outcome(share: Fraction, r: Number, s2: str) -> Outcome:
        # A state that was reached and never left keeps its starting value, so that joins the reward.
        is_fixed = s2 in V.rows and s2 not in seen
        return Outcome(share, td_target(r, agent.gamma, V.rows[s2][NO_ACTION]) if is_fixed else r, s2)

    model = {
        (s, NO_ACTION): [outcome(share, *result) for share, result in zip(shares[s], seen[s], strict=True)]
        for s in states
    }
    world = World(states, (), (NO_ACTION,), dict.fromkeys(states, (NO_ACTION,)), transitions=model)
    solution = dict(zip(states, agent.solve(world), strict=True))
    for s in states:
        rewards = [r for r, _ in seen[s]]
        settled = [V.solved(s2, solution[s2]) if s2 in solution else V.read(s2) for _, s2 in seen[s]]
        V.assign(s, NO_ACTION, look_ahead, shares[s], rewards, agent.gamma, settled)
