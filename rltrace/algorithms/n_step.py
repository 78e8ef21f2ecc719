"""n-step TD (V) and n-step SARSA (Q): n rewards, and then the estimate."""

from collections import deque

from rltrace.algorithms.roles import Agent, Frames
from rltrace.algorithms.rules import n_step_target
from rltrace.model.episode import Ending
from rltrace.model.numbers import Number
from rltrace.model.world import NO_ACTION


def n_step(agent: Agent) -> Frames:
    on_pairs = agent.scenario.algorithm.family == "control"
    values = agent.table(agent.scenario.algorithm.main_table)
    waiting: deque[tuple[str, str]] = deque()
    rewards: list[Number] = []

    def update_oldest(s2: str, a2: str) -> None:
        s, a = waiting.popleft()
        alpha = agent.step_size(values, s, a)
        values.move(s, a, alpha, n_step_target, rewards[:], agent.gamma, values.read(s2, a2))
        del rewards[0]

    for s in agent.episodes():
        a = agent.choose(s) if on_pairs else NO_ACTION
        while not agent.is_over(s):
            r, s2 = agent.take(s, a if on_pairs else agent.choose(s))
            a2 = agent.choose_next(s2) if on_pairs else NO_ACTION
            waiting.append((s, a))
            rewards.append(r)
            if len(waiting) == agent.scenario.n:
                update_oldest(s2, a2)
            yield agent.end_step()
            s, a = s2, a2

        if waiting and agent.ending(s) is Ending.CUT:
            undone = "update is" if len(waiting) == 1 else f"{len(waiting)} updates are"
            agent.remark("The trace is cut short, so the last {} left undone.", undone)
            waiting.clear()
            rewards.clear()
        while waiting:
            update_oldest(s, a)
        yield agent.end_episode(s)
