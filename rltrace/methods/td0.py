"""TD(0): temporal-difference prediction (Sutton and Barto, section 6.1)."""

from rltrace.methods.agent import Agent
from rltrace.methods.keys import ALPHA, GAMMA
from rltrace.model.method import Method, Task
from rltrace.stores.storage import Value, Values
from rltrace.stores.tables import STATE_VALUES


def td0(agent: Agent, V: Values, γ: Value) -> None:
    while agent.next_episode():
        s = agent.start()
        while agent.goes_on(s):
            r, s2 = agent.take(s, agent.follow_policy(s))
            α = agent.step_size(V, s)
            V[s] += α * (r + γ * V[s2] - V[s])
            s = s2


METHOD = Method(
    name="td0",
    title="TD(0)",
    run=td0,
    task=Task.PREDICTION,
    stores=(STATE_VALUES,),
    required=(GAMMA, ALPHA),
    convention="Each step updates the state left.",
)
