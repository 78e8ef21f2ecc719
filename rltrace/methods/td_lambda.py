"""TD(λ), in the backward view: each error is shared out along the traces (Sutton and Barto, section 12.2)."""

from rltrace.methods.agent import Agent
from rltrace.methods.families import TRACE_CONVENTION
from rltrace.methods.keys import ALPHA, GAMMA, LAMBDA, TRACES
from rltrace.model.method import Axes, Holds, Method, Store, Task
from rltrace.stores.storage import Value, Values
from rltrace.stores.tables import STATE_VALUES
from rltrace.stores.traces import Traces


def td_lambda(agent: Agent, E: Traces, V: Values, γ: Value, λ: Value, replacing: bool) -> None:
    while agent.next_episode():
        E.clear()
        s = agent.start()
        while agent.goes_on(s):
            r, s2 = agent.take(s, agent.follow_policy(s))
            target = agent.named("target", r + γ * V[s2])
            δ = agent.named("δ", target - V[s])
            for state in E.visited():
                E[state] = γ * λ * E[state]
            E[s] = 1 if replacing else E[s] + 1
            α = agent.step_size(V, s)
            for state in E.visited():
                V[state] += α * δ * E[state]
            s = s2


METHOD = Method(
    name="td-lambda",
    title="TD(λ)",
    run=td_lambda,
    task=Task.PREDICTION,
    stores=(Store("E", Axes.STATE, Holds.TRACE, Traces), STATE_VALUES),
    required=(GAMMA, ALPHA, LAMBDA),
    optional=(TRACES,),
    convention=TRACE_CONVENTION,
)
