"""SARSA: on-policy temporal-difference control."""

from rltrace.algorithms.roles import Agent, Frames
from rltrace.algorithms.rules import td_target


def sarsa(agent: Agent) -> Frames:
    Q = agent.table("Q")
    for s in agent.episodes():
        a = agent.choose(s)
        while not agent.is_over(s):
            r, s2 = agent.take(s, a)
            a2 = agent.choose_next(s2)
            alpha = agent.step_size(Q, s, a)
            Q.move(s, a, alpha, td_target, r, agent.gamma, Q.read(s2, a2))
            yield agent.end_step()
            s, a = s2, a2
        yield agent.end_episode(s)
