"""The algorithms, with the tables and the scenario keys of each."""

from collections.abc import Callable
from typing import Any

from rltrace.algorithms.bandit import bandit
from rltrace.algorithms.batch_td import batch_td
from rltrace.algorithms.double_q import double_q
from rltrace.algorithms.expected_sarsa import expected_sarsa
from rltrace.algorithms.monte_carlo import monte_carlo
from rltrace.algorithms.n_step import n_step
from rltrace.algorithms.policy_evaluation import policy_evaluation
from rltrace.algorithms.policy_iteration import policy_iteration
from rltrace.algorithms.q_learning import q_learning
from rltrace.algorithms.roles import Frames
from rltrace.algorithms.sarsa import sarsa
from rltrace.algorithms.td0 import td0
from rltrace.algorithms.td_lambda import td_lambda
from rltrace.algorithms.value_iteration import value_iteration
from rltrace.model.scenario import Algorithm

_COMMON_KEYS = "title source course about notes world algorithm init digits expect errata"
_FAMILY_KEYS = {
    "control": "episodes sample seed experiment policy epsilon ties",
    "prediction": "episodes sample seed experiment policy",
    "planning": "ties",
}
ALGORITHMS: dict[str, Algorithm] = {}


def _add(
    name: str,
    title: str,
    run: Callable[[Any], Frames],
    family: str,
    tables: str,
    required: str,
    optional: str,
    convention: str,
    **traits: bool,
) -> None:
    keys = frozenset(f"{_COMMON_KEYS} {_FAMILY_KEYS[family]} {required} {optional}".split())
    ALGORITHMS[name] = Algorithm(
        name, title, run, family, tuple(tables.split()), keys, tuple(required.split()), convention, **traits
    )


_AHEAD = "The next action is chosen before the update."
_N_STEP = "A cell is updated n steps after its visit; the last updates follow the episode's end."
_TRACES = (
    "Each step fades every trace by γ·λ and then raises the visited one. Traces start at 0 in each episode."
)
_RETURNS = "Updates follow the episode, in time order."

# fmt: off
_add("sarsa", "SARSA", sarsa, "control", "Q", "gamma alpha", "max_steps", _AHEAD, chooses_ahead=True)
_add("q-learning", "Q-learning", q_learning, "control", "Q", "gamma alpha", "max_steps",
     "The next action is chosen after the update.", off_policy=True)
_add("mc-control", "Monte Carlo control", monte_carlo, "control", "G N Q", "gamma",
     "alpha max_steps visits initial_policy", _RETURNS, waits_for_end=True)
_add("bandit", "a bandit", bandit, "control", "N Q", "", "alpha", "One pull is an episode.")
_add("td0", "TD(0)", td0, "prediction", "V", "gamma alpha", "max_steps", "Each step updates the state left.")
_add("mc-evaluation", "Monte Carlo evaluation", monte_carlo, "prediction", "G N V", "gamma",
     "alpha max_steps visits", _RETURNS, waits_for_end=True)
_add("batch-td", "batch TD(0)", batch_td, "prediction", "V", "gamma", "max_steps",
     "V is where TD(0) settles if the episodes are replayed for ever.", waits_for_end=True)
_add("expected-sarsa", "Expected SARSA", expected_sarsa, "control", "Q", "gamma alpha", "max_steps",
     "The target averages over the policy's next action.")
_add("double-q", "double Q-learning", double_q, "control", "Q1 Q2 Q", "gamma alpha", "max_steps coin",
     "A coin picks the table to update, and the other one values its best action. Q is their mean.",
     off_policy=True)
_add("n-step-td", "n-step TD", n_step, "prediction", "V", "gamma alpha n", "max_steps", _N_STEP)
_add("n-step-sarsa", "n-step SARSA", n_step, "control", "Q", "gamma alpha n", "max_steps", _N_STEP,
     chooses_ahead=True)
_add("td-lambda", "TD(λ)", td_lambda, "prediction", "E V", "gamma alpha lambda", "max_steps traces", _TRACES)
_add("sarsa-lambda", "SARSA(λ)", td_lambda, "control", "E Q", "gamma alpha lambda", "max_steps traces",
     _TRACES, chooses_ahead=True)
_add("policy-evaluation", "policy evaluation", policy_evaluation, "planning", "V", "gamma",
     "policy sweeps tolerance order", "V(s) is the policy's average of the look-aheads Q(s,a).")
_add("value-iteration", "value iteration", value_iteration, "planning", "V", "gamma",
     "sweeps tolerance order", "V(s) becomes the largest look-ahead Q(s,a).")
_add("policy-iteration", "policy iteration", policy_iteration, "planning", "V", "gamma", "initial_policy",
     "A state keeps its action while that is among the best; otherwise it takes the first best in tie order.")
# fmt: on
