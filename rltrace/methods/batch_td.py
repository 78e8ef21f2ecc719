"""Batch TD(0): the values of the model that the episodes imply (Sutton and Barto, section 6.3)."""

from rltrace.methods.agent import Agent
from rltrace.methods.keys import GAMMA
from rltrace.model.method import Learns, Method, Store, Task
from rltrace.stores.storage import Outcomes, Value, Values
from rltrace.stores.tables import STATE_VALUES


def batch_td(agent: Agent, V: Values, model: Outcomes, γ: Value) -> None:
    while agent.next_episode():
        s = agent.start()
        while agent.goes_on(s):
            r, s2 = agent.take(s, agent.follow_policy(s))
            model.count(s, r, s2)
            s = s2
    solution = agent.solve(model, V, γ)
    for s in model.states():
        value = 0
        for outcome in model.outcomes(s):
            p, r, s2 = model[s, outcome]
            value = value + p * (r + γ * solution[s2])
        V[s] = value


METHOD = Method(
    name="batch-td",
    title="batch TD(0)",
    run=batch_td,
    task=Task.PREDICTION,
    stores=(STATE_VALUES, Store("model", holds=None, build=lambda storage, _: storage.outcome_counts())),
    required=(GAMMA,),
    convention="V is where TD(0) settles if the episodes are replayed for ever.",
    learns=Learns.AT_THE_END,
)
