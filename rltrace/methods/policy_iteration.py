"""Policy iteration: evaluate and improve, until nothing changes (Sutton and Barto, section 4.3)."""

from rltrace.methods import policy_evaluation
from rltrace.methods.keys import GAMMA, INITIAL_POLICY
from rltrace.methods.planner import LookAheads, Planner, State, StateValues
from rltrace.model.method import Method, Task
from rltrace.stores.storage import Value
from rltrace.stores.tables import STATE_VALUES


def look_aheads(s: State, V: StateValues, γ: Value) -> LookAheads:
    """An improved policy is greedy in these."""
    Q: LookAheads = s.expected(lambda r, s2: r + γ * V[s2])
    return Q


def policy_iteration(planner: Planner) -> None:
    π = planner.policy
    while π is not None:
        planner.solve(policy_evaluation.backup, π)
        π = planner.improve(π)


METHOD = Method(
    name="policy-iteration",
    title="policy iteration",
    run=policy_iteration,
    task=Task.PLANNING,
    stores=(STATE_VALUES,),
    required=(GAMMA,),
    optional=(INITIAL_POLICY,),
    convention="A state keeps its action while that is among the best; "
    "otherwise it takes the first best in tie order.",
    seeks_optimum=True,
    improves_policy=True,
)
