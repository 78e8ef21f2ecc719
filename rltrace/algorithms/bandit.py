"""A bandit: each arm's estimate moves toward the reward that it pays."""

from rltrace.algorithms.roles import Agent, Frames
from rltrace.algorithms.rules import one_more, reward_target


def bandit(agent: Agent) -> Frames:
    Q, N = agent.table("Q"), agent.table("N")
    for s in agent.episodes():
        a = agent.choose(s)
        r, end = agent.take(s, a)
        N.assign(s, a, one_more, N.read(s, a))
        Q.move(s, a, agent.step_size(Q, s, a), reward_target, r)
        yield agent.end_step()
        yield agent.end_episode(end)
