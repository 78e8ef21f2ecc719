"""Double Q-learning: one table picks the next action, and the other values it."""

from rltrace.algorithms.roles import Agent, Frames
from rltrace.algorithms.rules import midpoint, td_target
from rltrace.model.policy import best_actions
from rltrace.model.world import NO_ACTION


def double_q(agent: Agent) -> Frames:
    Q, Q1, Q2 = agent.table("Q"), agent.table("Q1"), agent.table("Q2")
    for s in agent.episodes():
        while not agent.is_over(s):
            a = agent.choose(s)
            r, s2 = agent.take(s, a)
            heads, chance = agent.toss()
            mine, other = (Q1, Q2) if heads else (Q2, Q1)
            a2 = NO_ACTION
            if s2 in mine.rows:
                greedy = agent.scenario.ties.among(best_actions(mine.rows[s2]))
                a2 = greedy[int(chance * len(greedy))]
                drawn = ", drawn among those that tie" if len(greedy) > 1 else ""
                agent.remark(
                    "The coin picks {}. Its best action in {} is a′ = {}{}.", mine.name, s2, a2, drawn
                )
            alpha = agent.step_size(mine, s, a)
            mine.move(s, a, alpha, td_target, r, agent.gamma, other.read(s2, a2))
            Q.assign(s, a, midpoint, Q1.read(s, a), Q2.read(s, a))
            yield agent.end_step()
            s = s2
        yield agent.end_episode(s)
