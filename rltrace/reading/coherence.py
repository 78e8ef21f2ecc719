"""Keys that are each well formed, but would be ignored or would mislead together."""

from rltrace.algorithms.registry import ALGORITHMS
from rltrace.model.errors import InputError, Problems, listed
from rltrace.model.scenario import Algorithm, Scenario
from rltrace.reading.keys import Fields

_EXAMPLES = {"gamma": "0.9", "alpha": "0.1", "n": "2", "lambda": "0.5"}


def check_keys(fields: Fields, algorithm: Algorithm, problems: Problems) -> None:
    """Report the keys that the algorithm lacks or would ignore. The latter are taken out."""
    for key in [key for key in fields if key not in algorithm.keys]:
        users = [other.name for other in ALGORITHMS.values() if key in other.keys]
        kin = [name for name in users if ALGORITHMS[name].family == algorithm.family] or users
        cause = f"{algorithm.name} does not use {key}; {listed(kin, 4)} {'does' if len(kin) == 1 else 'do'}"
        problems.add(InputError(cause, fields.typed[key].place, "Remove the key, or change the algorithm."))
        del fields[key]
    for key in algorithm.required:
        if key not in fields and key not in fields.misspelt:
            mend = f"Add a line such as '{key}: {_EXAMPLES[key]}'."
            problems.add(InputError(f"{algorithm.name} needs {key}", fields["algorithm"].place, mend))


def check_scenario(scenario: Scenario, fields: Fields) -> None:
    algorithm, world, problems = scenario.algorithm, scenario.world, Problems()
    in_alpha = scenario.alpha.counters if scenario.alpha else frozenset()
    in_epsilon = scenario.epsilon.counters if scenario.epsilon else frozenset()

    def refuse(key: str, cause: str, mend: str) -> None:
        problems.add(InputError(cause, fields[key].place, mend))

    if algorithm.name == "bandit" and "k" in in_alpha:
        refuse(
            "alpha", "in a bandit, k counts all pulls, not an arm's pulls", "Write 1/n for the sample mean."
        )
    if algorithm.averages_returns and in_epsilon - {"k"}:
        cause = "Monte Carlo's policy is fixed for an episode, so ε cannot change with t or n, or be a list"
        refuse("epsilon", cause, "Use k, the episode, as in 1/k.")
    if "E" in algorithm.tables and "n" in in_alpha:
        refuse(
            "alpha",
            "with traces one step updates many cells, so α cannot use n",
            "Use t or k, or a constant.",
        )
    if scenario.policy and scenario.epsilon and algorithm.name != "expected-sarsa":
        refuse(
            "epsilon",
            "the policy is followed in place of ε-greedy, so epsilon would be ignored",
            "Remove one of the two.",
        )
    if algorithm.name == "expected-sarsa" and not (scenario.policy or scenario.epsilon):
        refuse(
            "algorithm",
            "expected-sarsa needs epsilon or policy to average over",
            "Add a line such as 'epsilon: 0.1'.",
        )
    if algorithm.plans and not world.transitions:
        refuse(
            "algorithm",
            f"{algorithm.name} needs the world's transitions",
            "Add rows of s, a, r, s', p to the world.",
        )
    if algorithm.name == "policy-evaluation":
        if not scenario.policy and any(len(actions) > 1 for actions in world.legal.values()):
            refuse("algorithm", "policy-evaluation needs policy", "Add a line such as 'policy: uniform'.")
        if "order" in fields and not (scenario.sweeps or scenario.tolerance):
            refuse("order", "the linear system has no order", "Add sweeps or tolerance, or remove order.")
    problems.stop_if_any()
