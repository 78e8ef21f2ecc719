"""Value iteration: back every state up with its best action (Sutton and Barto, section 4.4)."""

from rltrace.methods.keys import GAMMA, SWEEP_KEYS
from rltrace.methods.planner import LookAheads, Planner, Policy, State, StateValues
from rltrace.model.method import Method, Task
from rltrace.stores.storage import Value
from rltrace.stores.tables import STATE_VALUES


def backup(s: State, V: StateValues, γ: Value, π: Policy) -> Value:
    Q: LookAheads = s.expected(lambda r, s2: r + γ * V[s2])
    return Q.max()


def value_iteration(planner: Planner) -> None:
    while planner.next_sweep():
        planner.sweep(backup)
    if not planner.is_told_when_to_stop:
        planner.solve(backup)


METHOD = Method(
    name="value-iteration",
    title="value iteration",
    run=value_iteration,
    task=Task.PLANNING,
    stores=(STATE_VALUES,),
    required=(GAMMA,),
    optional=SWEEP_KEYS,
    convention="V(s) becomes the largest look-ahead Q(s,a).",
    seeks_optimum=True,
    ends_at_fixed_point=True,
)
