"""Q-learning: off-policy temporal-difference control."""

from rltrace.algorithms.roles import Agent, Frames
from rltrace.algorithms.rules import td_target


def q_learning(agent: Agent) -> Frames:
    Q = agent.table("Q")
    for s in agent.episodes():
        while not agent.is_over(s):
            a = agent.choose(s)
            r, s2 = agent.take(s, a)
            alpha = agent.step_size(Q, s, a)
            Q.move(s, a, alpha, td_target, r, agent.gamma, Q.best(s2))
            yield agent.end_step()
            s = s2
        yield agent.end_episode(s)
