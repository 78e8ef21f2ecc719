"""TD(0): temporal-difference prediction."""

from rltrace.algorithms.roles import Agent, Frames
from rltrace.algorithms.rules import td_target
from rltrace.model.world import NO_ACTION


def td0(agent: Agent) -> Frames:
    V = agent.table("V")
    for s in agent.episodes():
        while not agent.is_over(s):
            r, s2 = agent.take(s, agent.choose(s))
            alpha = agent.step_size(V, s, NO_ACTION)
            V.move(s, NO_ACTION, alpha, td_target, r, agent.gamma, V.read(s2))
            yield agent.end_step()
            s = s2
        yield agent.end_episode(s)
