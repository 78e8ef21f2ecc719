"""Methods that must coincide at the edge of their parameters."""

from collections import defaultdict
from fractions import Fraction as F

import pytest

import rltrace
from tests.oracle import exact_updates, random_scenario, steps_of

SEEDS = range(25)


def updates(scenario, **settings):
    return exact_updates(
        rltrace.replay({key: value for key, value in (scenario | settings).items() if value is not None})
    )


@pytest.mark.parametrize(("general", "plain"), [("n-step-td", "td0"), ("n-step-sarsa", "sarsa")])
def test_n_of_one_is_the_one_step_method(general, plain):
    for seed in SEEDS:
        scenario = random_scenario(seed, plain)
        assert updates(scenario, algorithm=general, n=1) == updates(scenario), scenario


@pytest.mark.parametrize(("general", "plain"), [("td-lambda", "td0"), ("sarsa-lambda", "sarsa")])
def test_lambda_of_zero_is_the_one_step_method(general, plain):
    for seed in SEEDS:
        scenario = random_scenario(seed, general) | {"lambda": 0}
        assert updates(scenario) == updates(scenario | {"lambda": None}, algorithm=plain, traces=None), (
            scenario
        )


@pytest.mark.parametrize(
    ("general", "plain"), [("n-step-td", "mc-evaluation"), ("n-step-sarsa", "mc-control")]
)
def test_n_past_the_end_is_every_visit_monte_carlo(general, plain):
    for seed in SEEDS:
        scenario = random_scenario(seed, plain) | {"alpha": "1/n", "visits": "every"}
        assert updates(scenario, algorithm=general, n=9, visits=None) == updates(scenario), scenario


def test_expected_sarsa_without_exploration_is_q_learning():
    for seed in SEEDS:
        scenario = random_scenario(seed, "q-learning")
        assert updates(scenario, algorithm="expected-sarsa", epsilon=0) == updates(scenario), scenario


@pytest.mark.parametrize("alpha", ["1/n", None])
def test_a_bandit_with_one_over_n_holds_the_mean_whatever_it_started_from(alpha):
    for seed in SEEDS:
        scenario = random_scenario(seed, "bandit")
        paid, means = defaultdict(list), []
        for [(s, a, r, _, _)] in map(steps_of, scenario["episodes"]):
            paid[s, a].append(r)
            means.append((f"Q({s},{a})", F(sum(paid[s, a]), len(paid[s, a]))))
        assert updates(scenario, alpha=alpha) == means, scenario


def test_dyna_q_without_planning_is_q_learning():
    for seed in SEEDS:
        scenario = random_scenario(seed, "q-learning")
        assert updates(scenario, algorithm="dyna-q", planning=0) == updates(scenario), scenario


@pytest.mark.parametrize("algorithm", ["sarsa", "q-learning", "expected-sarsa", "n-step-sarsa", "dyna-q"])
def test_a_feature_for_each_cell_is_the_table(algorithm):
    for seed in SEEDS:
        scenario = random_scenario(seed, algorithm) | {"init": 0}
        pairs = [f"{s}, {a}" for s, actions in scenario["world"]["actions"].items() for a in actions]
        weights = {f"f{i}": 0 for i in range(len(pairs))}
        features = [", ".join([pair, *(str(int(pair == other)) for other in pairs)]) for pair in pairs]
        linear = updates(scenario, weights=weights, features=features)
        assert [new for _, new in linear] == [new for _, new in updates(scenario)], scenario
