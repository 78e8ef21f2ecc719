"""Monte Carlo control (Q) and evaluation (V): learn from the returns of whole episodes."""

from rltrace.algorithms.roles import Agent, Frames
from rltrace.algorithms.rules import add_return, mean, one_more, return_target
from rltrace.model.world import NO_ACTION


def monte_carlo(agent: Agent) -> Frames:
    scenario = agent.scenario
    by_action = scenario.algorithm.family == "control"
    values, G, N = agent.table(scenario.algorithm.main_table), agent.table("G"), agent.table("N")
    for s in agent.episodes():
        cells, rewards = [], []
        while not agent.is_over(s):
            a = agent.choose(s)
            r, s2 = agent.take(s, a)
            cells.append((s, a if by_action else NO_ACTION))
            rewards.append(r)
            yield agent.end_step()
            s = s2

        returns = agent.returns(rewards)
        for t in counted_visits(cells, scenario.visits):
            state, a = cells[t]
            total = G.assign(state, a, add_return, G.read(state, a), returns[t])
            count = N.assign(state, a, one_more, N.read(state, a))
            if scenario.alpha:
                values.move(state, a, agent.step_size(values, state, a), return_target, returns[t])
            else:
                values.assign(state, a, mean, total, count)
        yield agent.end_episode(s)


def counted_visits(cells: list[tuple[str, str]], visits: str) -> list[int]:
    """The steps whose returns count, in time order. `last` is only ever a student's mistake."""
    steps = range(len(cells))
    if visits == "every":
        return list(steps)
    keys = [s for s, _ in cells] if visits == "first-state" else cells
    if visits == "last":
        return sorted(dict(zip(keys, steps, strict=True)).values())
    return sorted(dict(zip(keys[::-1], steps[::-1], strict=True)).values())
