"""SARSA: on-policy temporal-difference control (Sutton and Barto, section 6.4)."""

from rltrace.methods.agent import Agent
from rltrace.methods.keys import ALPHA, GAMMA
from rltrace.model.method import Method, Task
from rltrace.stores.storage import Value, Values
from rltrace.stores.tables import ACTION_VALUES


def sarsa(agent: Agent, Q: Values, γ: Value) -> None:
    while agent.next_episode():
        s = agent.start()
        a = agent.choose(Q, s)
        while agent.goes_on(s):
            r, s2 = agent.take(s, a)
            a2 = agent.choose(Q, s2)
            α = agent.step_size(Q, (s, a))
            Q[s, a] += α * (r + γ * Q[s2, a2] - Q[s, a])
            s, a = s2, a2


METHOD = Method(
    name="sarsa",
    title="SARSA",
    run=sarsa,
    task=Task.CONTROL,
    stores=(ACTION_VALUES,),
    required=(GAMMA, ALPHA),
    convention="The next action is chosen before the update.",
    chooses_ahead=True,
    mistaken_for="q-learning",
)
