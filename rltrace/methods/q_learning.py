"""Q-learning: off-policy temporal-difference control (Sutton and Barto, section 6.5)."""

from rltrace.methods.agent import Agent
from rltrace.methods.keys import ALPHA, GAMMA
from rltrace.model.method import Method, Task
from rltrace.stores.storage import Value, Values
from rltrace.stores.tables import ACTION_VALUES


def q_learning(agent: Agent, Q: Values, γ: Value) -> None:
    while agent.next_episode():
        s = agent.start()
        while agent.goes_on(s):
            a = agent.choose(Q, s)
            r, s2 = agent.take(s, a)
            α = agent.step_size(Q, (s, a))
            Q[s, a] += α * (r + γ * Q.max(s2) - Q[s, a])
            s = s2


METHOD = Method(
    name="q-learning",
    title="Q-learning",
    run=q_learning,
    task=Task.CONTROL,
    stores=(ACTION_VALUES,),
    required=(GAMMA, ALPHA),
    convention="The next action is chosen after the update.",
    seeks_optimum=True,
    mistaken_for="sarsa",
)
