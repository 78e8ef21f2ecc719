"""TD(λ) (V) and SARSA(λ) (Q), in the backward view: each error is shared out along the traces."""

from rltrace.algorithms.roles import Agent, Frames
from rltrace.algorithms.rules import td_error, td_target
from rltrace.model.world import NO_ACTION


def td_lambda(agent: Agent) -> Frames:
    on_pairs = agent.scenario.algorithm.family == "control"
    values = agent.table(agent.scenario.algorithm.main_table)
    E = agent.traces(values)
    for s in agent.episodes():
        E.clear()
        a = agent.choose(s) if on_pairs else NO_ACTION
        while not agent.is_over(s):
            r, s2 = agent.take(s, a if on_pairs else agent.choose(s))
            a2 = agent.choose_next(s2) if on_pairs else NO_ACTION
            target = agent.work("", td_target, r, agent.gamma, values.read(s2, a2))
            delta = agent.work("δ", td_error, target, values.read(s, a))
            E.visit(s, a, agent.gamma, agent.lambda_)
            E.credit(agent.step_size(values, s, a), delta)
            yield agent.end_step()
            s, a = s2, a2
        yield agent.end_episode(s)
