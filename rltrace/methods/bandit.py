"""A bandit: each arm's estimate moves toward the reward that it pays (Sutton and Barto, section 2.4)."""

from collections.abc import Iterator

from rltrace.methods.agent import Agent
from rltrace.methods.keys import ALPHA
from rltrace.model.keys import Fault
from rltrace.model.method import Axes, Holds, Method, Store, Task
from rltrace.model.scenario import Scenario
from rltrace.model.schedule import SAMPLE_MEAN, Schedule
from rltrace.stores.storage import Values
from rltrace.stores.tables import ACTION_VALUES


def bandit(agent: Agent, N: Values, Q: Values) -> None:
    while agent.next_episode():
        s = agent.start()
        a = agent.choose(Q, s)
        r, _ = agent.take(s, a)
        N[s, a] += 1
        α = agent.step_size(Q, (s, a))
        Q[s, a] += α * (r - Q[s, a])


def _faults(scenario: Scenario) -> Iterator[Fault]:
    if scenario.alpha and "k" in scenario.alpha.counters:
        cause = "in a bandit, k counts all pulls, not an arm's pulls"
        yield Fault("alpha", cause, "Write 1/n for the sample mean.")


METHOD = Method(
    name="bandit",
    title="a bandit",
    run=bandit,
    task=Task.CONTROL,
    stores=(Store("N", Axes.PAIR, Holds.COUNT), ACTION_VALUES),
    optional=(ALPHA._replace(default=Schedule("α", "1/n", SAMPLE_MEAN)),),
    convention="One pull is an episode.",
    is_bandit=True,
    faults=_faults,
)
