"""Monte Carlo evaluation: V averages the returns of whole episodes (Sutton and Barto, section 5.1)."""

from rltrace.methods.agent import Agent
from rltrace.methods.families import MONTE_CARLO_CONVENTION, monte_carlo_stores
from rltrace.methods.keys import ALPHA, GAMMA
from rltrace.model.method import Learns, Method, Task
from rltrace.stores.returns import Returns, visits_key
from rltrace.stores.storage import Value, Values
from rltrace.stores.tables import STATE_VALUES


def mc_evaluation(agent: Agent, G: Values, N: Values, V: Values, episode: Returns, γ: Value) -> None:
    while agent.next_episode():
        episode.clear()
        s = agent.start()
        while agent.goes_on(s):
            r, s2 = agent.take(s, agent.follow_policy(s))
            episode.visit(s, s, r)
            s = s2
        for t in episode.counted_steps(γ):
            s, g = episode.cell(t), episode.return_from(t)
            G[s] += g
            N[s] += 1
            if agent.has_step_size:
                V[s] += agent.step_size(V, s) * (g - V[s])
            else:
                V[s] = G[s] / N[s]


METHOD = Method(
    name="mc-evaluation",
    title="Monte Carlo evaluation",
    run=mc_evaluation,
    task=Task.PREDICTION,
    stores=monte_carlo_stores(STATE_VALUES),
    required=(GAMMA,),
    optional=(ALPHA, visits_key("first", "every")),
    convention=MONTE_CARLO_CONVENTION,
    learns=Learns.AFTER_EACH_EPISODE,
)
