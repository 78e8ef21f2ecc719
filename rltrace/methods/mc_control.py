"""Monte Carlo control: Q averages the returns of whole episodes (Sutton and Barto, section 5.4)."""

from collections.abc import Iterator

from rltrace.methods.agent import Agent
from rltrace.methods.families import MONTE_CARLO_CONVENTION, monte_carlo_stores
from rltrace.methods.keys import ALPHA, GAMMA, INITIAL_POLICY
from rltrace.model.keys import Fault
from rltrace.model.method import Learns, Method, Task
from rltrace.model.scenario import Scenario
from rltrace.stores.returns import VISITS, Returns
from rltrace.stores.storage import Value, Values
from rltrace.stores.tables import ACTION_VALUES


def mc_control(agent: Agent, G: Values, N: Values, Q: Values, episode: Returns, γ: Value) -> None:
    while agent.next_episode():
        episode.clear()
        s = agent.start()
        while agent.goes_on(s):
            a = agent.choose(Q, s)
            r, s2 = agent.take(s, a)
            episode.visit(s, (s, a), r)
            s = s2
        for t in episode.counted_steps(γ):
            pair, g = episode.cell(t), episode.return_from(t)
            G[pair] += g
            N[pair] += 1
            if agent.has_step_size:
                Q[pair] += agent.step_size(Q, pair) * (g - Q[pair])
            else:
                Q[pair] = G[pair] / N[pair]


def _faults(scenario: Scenario) -> Iterator[Fault]:
    if scenario.exploration and scenario.exploration.schedule.counters - {"k"}:
        rule, schedule = scenario.exploration
        cause = f"Monte Carlo's policy is fixed for an episode, so {schedule.symbol} cannot change"
        yield Fault(rule.key, f"{cause} with t or n, or be a list", "Use k, the episode, as in 1/k.")


METHOD = Method(
    name="mc-control",
    title="Monte Carlo control",
    run=mc_control,
    task=Task.CONTROL,
    stores=monte_carlo_stores(ACTION_VALUES),
    required=(GAMMA,),
    optional=(ALPHA, VISITS, INITIAL_POLICY),
    convention=MONTE_CARLO_CONVENTION,
    learns=Learns.AFTER_EACH_EPISODE,
    faults=_faults,
)
