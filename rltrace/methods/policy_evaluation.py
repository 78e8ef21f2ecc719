"""Policy evaluation: V of a given policy, by sweeps or as a linear system (Sutton and Barto, section 4.1)."""

from collections.abc import Iterator

from rltrace.methods.keys import GAMMA, POLICY, SWEEP_KEYS
from rltrace.methods.planner import LookAheads, Planner, Policy, State, StateValues
from rltrace.model.keys import Fault
from rltrace.model.method import Method, Task
from rltrace.model.scenario import Scenario
from rltrace.stores.storage import Value
from rltrace.stores.tables import STATE_VALUES


def backup(s: State, V: StateValues, γ: Value, π: Policy) -> Value:
    Q: LookAheads = s.expected(lambda r, s2: r + γ * V[s2])
    return Q.average(π)


def policy_evaluation(planner: Planner) -> None:
    if planner.is_told_when_to_stop:
        while planner.next_sweep():
            planner.sweep(backup, planner.policy)
    else:
        planner.solve(backup, planner.policy)


def _faults(scenario: Scenario) -> Iterator[Fault]:
    if not scenario.policy and any(len(actions) > 1 for actions in scenario.world.legal.values()):
        yield Fault("algorithm", "policy-evaluation needs policy", "Add a line such as 'policy: uniform'.")


METHOD = Method(
    name="policy-evaluation",
    title="policy evaluation",
    run=policy_evaluation,
    task=Task.PLANNING,
    stores=(STATE_VALUES,),
    required=(GAMMA,),
    optional=(POLICY, *SWEEP_KEYS),
    convention="V(s) is the policy's average of the look-aheads Q(s,a).",
    faults=_faults,
)
