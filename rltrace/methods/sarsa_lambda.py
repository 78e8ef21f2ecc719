"""SARSA(λ): each error is shared out along the traces (Sutton and Barto, section 12.7)."""

from rltrace.methods.agent import Agent
from rltrace.methods.families import TRACE_CONVENTION
from rltrace.methods.keys import ALPHA, GAMMA, LAMBDA, TRACES
from rltrace.model.method import Axes, Holds, Method, Store, Task
from rltrace.stores.storage import Value, Values
from rltrace.stores.tables import ACTION_VALUES
from rltrace.stores.traces import Traces


def sarsa_lambda(agent: Agent, E: Traces, Q: Values, γ: Value, λ: Value, replacing: bool) -> None:
    while agent.next_episode():
        E.clear()
        s = agent.start()
        a = agent.choose(Q, s)
        while agent.goes_on(s):
            r, s2 = agent.take(s, a)
            a2 = agent.choose(Q, s2)
            target = agent.named("target", r + γ * Q[s2, a2])
            δ = agent.named("δ", target - Q[s, a])
            for pair in E.visited():
                E[pair] = γ * λ * E[pair]
            E[s, a] = 1 if replacing else E[s, a] + 1
            α = agent.step_size(Q, (s, a))
            for pair in E.visited():
                Q[pair] += α * δ * E[pair]
            s, a = s2, a2


METHOD = Method(
    name="sarsa-lambda",
    title="SARSA(λ)",
    run=sarsa_lambda,
    task=Task.CONTROL,
    stores=(Store("E", Axes.PAIR, Holds.TRACE, Traces), ACTION_VALUES),
    required=(GAMMA, ALPHA, LAMBDA),
    optional=(TRACES,),
    convention=TRACE_CONVENTION,
    chooses_ahead=True,
)
