"""Expected SARSA: the target averages over the next action (Sutton and Barto, section 6.6)."""

from collections.abc import Iterator

from rltrace.methods.agent import Agent
from rltrace.methods.keys import ALPHA, GAMMA
from rltrace.model.keys import Fault
from rltrace.model.method import Method, Task
from rltrace.model.scenario import Scenario
from rltrace.stores.storage import Value, Values
from rltrace.stores.tables import ACTION_VALUES


def expected_sarsa(agent: Agent, Q: Values, γ: Value) -> None:
    while agent.next_episode():
        s = agent.start()
        while agent.goes_on(s):
            a = agent.choose(Q, s)
            r, s2 = agent.take(s, a)
            α = agent.step_size(Q, (s, a))
            π = agent.target_policy(Q, s2)
            Q[s, a] += α * (r + γ * Q.average(s2, π) - Q[s, a])
            s = s2


def _faults(scenario: Scenario) -> Iterator[Fault]:
    if not (scenario.policy or scenario.exploration):
        cause = "expected-sarsa needs epsilon or policy to average over"
        yield Fault("algorithm", cause, "Add a line such as 'epsilon: 0.1'.")


METHOD = Method(
    name="expected-sarsa",
    title="Expected SARSA",
    run=expected_sarsa,
    task=Task.CONTROL,
    stores=(ACTION_VALUES,),
    required=(GAMMA, ALPHA),
    convention="The target averages over the policy's next action.",
    averages_next_action=True,
    faults=_faults,
)
