"""Every learning method against tests/oracle.py, on random scenarios."""

import random
from collections import Counter
from fractions import Fraction as F
from itertools import groupby

import pytest

import rltrace
from tests.oracle import (
    END,
    LEARN_V,
    Oracle,
    close_to,
    exact_updates,
    legal_actions,
    policy_values,
    random_episode,
    random_replays,
    random_rows,
    random_scenario,
    steps_of,
    with_features,
    world_of,
)

CONTROL = [
    "sarsa",
    "q-learning",
    "mc-control",
    "bandit",
    "expected-sarsa",
    "double-q",
    "n-step-sarsa",
    "sarsa-lambda",
    "dyna-q",
]
PREDICTION = [algorithm for algorithm in LEARN_V if algorithm != "batch-td"]


def assert_updates_close(updates, scenario):
    expected = [(cell, close_to(new, 1e-12)) for cell, new in Oracle(scenario).updates]
    assert [(update["cell"], update["new"]) for update in updates] == expected


@pytest.mark.parametrize("algorithm", CONTROL + PREDICTION)
def test_every_update_has_the_right_cell_order_and_exact_value(algorithm):
    for seed in range(60):
        scenario = random_scenario(seed, algorithm)
        assert exact_updates(rltrace.replay(scenario)) == Oracle(scenario).updates, scenario


@pytest.mark.parametrize("algorithm", CONTROL)
def test_the_policy_and_epsilon_agree_at_steps_and_between_episodes(algorithm):
    for seed in range(15):
        scenario = random_scenario(seed, algorithm)
        replay = rltrace.replay(scenario)
        for (moment, quantity), value in Oracle(scenario).facts.items():
            assert replay.value(quantity, at=moment) == value, (moment, quantity, scenario)


@pytest.mark.parametrize("algorithm", CONTROL)
def test_the_final_table_and_its_greedy_actions_agree(algorithm):
    for seed in range(30):
        scenario = random_scenario(seed, algorithm)
        final, oracle = rltrace.replay(scenario).final, Oracle(scenario)
        q = {s: {a: float(oracle.value(s, a)) for a in actions} for s, actions in oracle.legal.items()}
        assert final["Q"] == q, scenario
        assert final["V"] == {s: max(row.values()) for s, row in q.items()}, scenario
        assert {s: sorted(best) for s, best in final["greedy"].items()} == {s: oracle.greedy(s) for s in q}, (
            scenario
        )


@pytest.mark.parametrize("algorithm", ["mc-control", "mc-evaluation"])
def test_monte_carlo_counts_and_sums_the_returns(algorithm):
    for seed in range(20):
        scenario = random_scenario(seed, algorithm)
        replay, oracle = rltrace.replay(scenario), Oracle(scenario)
        for cell, count in oracle.writes.items():
            assert replay.value(f"N{cell[1:]}") == count, scenario
            assert replay.value(f"G{cell[1:]}") == oracle.sums[cell], scenario


@pytest.mark.parametrize("algorithm", ["td-lambda", "sarsa-lambda"])
def test_the_traces_of_the_last_step_agree(algorithm):
    for seed in range(20):
        scenario = random_scenario(seed, algorithm)
        replay, oracle = rltrace.replay(scenario), Oracle(scenario)
        for cell, trace in oracle.traces.items():
            assert replay.value(f"E{cell[1:]}", at=f"step {oracle.t}") == trace, scenario


def test_expected_sarsa_averages_under_a_fixed_policy():
    for seed in range(20):
        scenario = random_scenario(seed, "expected-sarsa")
        del scenario["epsilon"]
        scenario["policy"] = {
            s: {a: f"{i}/{sum(range(len(actions) + 1))}" for i, a in enumerate(actions, 1)}
            for s, actions in scenario["world"]["actions"].items()
        }
        assert exact_updates(rltrace.replay(scenario)) == Oracle(scenario).updates, scenario


@pytest.mark.parametrize("algorithm", CONTROL + PREDICTION)
def test_a_long_run_stays_right_after_it_passes_to_floats(algorithm):
    rng, legal = random.Random(1), {"A": ["x", "y"], "B": ["x", "y"]}
    scenario = random_scenario(0, algorithm) | {
        "world": {"states": list(legal), "actions": legal},
        "init": "0",
        "alpha": ["0.123456789"],
        "episodes": [random_episode(rng, legal, algorithm) for _ in range(50)],
    }
    if "ties" in scenario:
        scenario["ties"] = "first"
    if "coin" in scenario:
        scenario["coin"] = [rng.randint(1, 2) for _ in range(250)]
    if "replays" in scenario:
        scenario["replays"] = random_replays(rng, scenario)
    updates = rltrace.replay(scenario).updates
    assert updates[-1]["exact"] is None
    assert_updates_close(updates, scenario)


@pytest.mark.parametrize("algorithm", ["sarsa", "q-learning", "expected-sarsa"])
def test_drawn_episodes_are_possible_and_learnt_from_like_forced_ones(algorithm):
    for seed in range(10):
        rows = random_rows(seed, 3)
        settings = {
            "algorithm": algorithm,
            "gamma": "0.5",
            "alpha": "1/n",
            "epsilon": "1/n",
            "ties": "random",
            "init": "1",
        }
        drawn = rltrace.replay(
            {"world": world_of(rows) | {"start": "s0"}, "sample": {"episodes": 5}, "seed": seed, **settings}
        )
        episodes = [
            ", ".join(
                [*(f"{u['cell'][2:-1].replace(',', ', ')}, {u['operands']['reward']}" for u in updates), END]
            )
            for _, updates in groupby(drawn.updates, lambda update: update["episode"])
        ]
        assert len(episodes) == 5
        assert {step[:4] for episode in episodes for step in steps_of(episode)} <= {row[:4] for row in rows}
        forced = {"world": {"actions": legal_actions(rows)}, "episodes": episodes, **settings}
        assert_updates_close(drawn.updates, forced)


def test_batch_td_solves_the_model_that_the_episodes_imply():
    for seed in range(40):
        scenario = random_scenario(seed, "batch-td") | {"gamma": "0.9"}
        del scenario["alpha"]
        oracle = Oracle(scenario | {"episodes": []})
        steps = [step for episode in scenario["episodes"] for step in steps_of(episode)]
        visits = Counter(step.s for step in steps)
        # TD(0) never moves a state that no step leaves, so it keeps its first value.
        kept = {s: oracle.value(s, None) for s in [*oracle.legal, END] if s not in visits}
        rows = [(s, "any", r + F(9, 10) * kept.get(s2, 0), s2, F(1, visits[s])) for s, _, r, s2, _ in steps]
        expected = kept | policy_values(rows, 0.9, {s: {"any": 1} for s in visits})
        del expected[END]
        assert rltrace.replay(scenario).final["V"] == close_to(expected, 1e-12), scenario


@pytest.mark.parametrize(
    "algorithm", [a for a in CONTROL + PREDICTION if "lambda" not in a and a != "double-q"]
)
def test_features_move_the_weights_by_alpha_delta_f(algorithm):
    for seed in range(30):
        scenario = with_features(random_scenario(seed, algorithm), seed)
        replay, oracle = rltrace.replay(scenario), Oracle(scenario)
        assert replay.final["w"] == close_to(oracle.weights), scenario
        assert {cell: replay.value(cell) for cell in oracle.features} == close_to(
            {c: oracle.read(c) for c in oracle.features}
        )
        for (moment, quantity), value in oracle.facts.items():
            assert replay.value(quantity, at=moment) == close_to(value), (moment, quantity, scenario)


@pytest.mark.parametrize("algorithm", CONTROL)
def test_softmax_probabilities_and_the_updates_under_them(algorithm):
    for seed in range(15):
        scenario = random_scenario(seed, algorithm)
        scenario["temperature"] = scenario.pop("epsilon")
        replay = rltrace.replay(scenario)
        assert_updates_close(replay.updates, scenario)
        for (moment, quantity), value in Oracle(scenario).facts.items():
            assert replay.value(quantity, at=moment) == close_to(value), (moment, quantity, scenario)


@pytest.mark.parametrize("temperature", ["0.9^t", "exp(-t/10)", "0.1^t", "1/2^t"])
def test_a_temperature_may_fall_below_the_smallest_float(temperature):
    scenario = rltrace.load("ladybug-softmax", temperature=temperature, sample={"steps": 8000})
    assert "Result after 8,0" in rltrace.replay(scenario, detail="summary").render()
    assert rltrace.simulate(scenario, 1)[0].steps >= 8000
