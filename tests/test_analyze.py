"""`rltrace analyze` against numpy, and against series whose sums are known."""

import json
from fractions import Fraction as F

import pytest

from tests.oracle import (
    best_actions,
    close_to,
    look_ahead,
    optimal_values,
    policy_values,
    random_rows,
    world_of,
)
from tests.running import cli, write

SCENARIO = {
    "world": {"transitions": ["A, x, 1, B", "A, y, 2, END", "A, z, 0, A", "B, x, 2, END"]},
    "algorithm": "q-learning",
    "gamma": "0.5",
    "alpha": "0.5",
    "epsilon": "0.3",
    "episodes": ["A, x, 1, B, x, 2, END"],
}


def analyze(*flags, **settings):
    scenario = {key: value for key, value in (SCENARIO | settings).items() if value is not None}
    return cli("analyze", write("scenario.yaml", json.dumps(scenario)), *flags)


def report(**settings):
    return analyze("--format", "json", **settings).json


@pytest.mark.parametrize("ties", ["random", "first", ["z", "y", "x"]])
def test_the_optimum_lists_all_ties_whatever_the_tie_rule(ties):
    optimal = report(ties=ties)["optimal"]
    assert optimal["Q"] == {"A": {"x": 2, "y": 2, "z": 1}, "B": {"x": 2}}
    assert optimal["V"] == {"A": 2, "B": 2}
    assert {s: sorted(best) for s, best in optimal["greedy"].items()} == {"A": ["x", "y"], "B": ["x"]}


@pytest.mark.parametrize(
    ("seed", "size", "gamma"), [(0, 3, "0.9"), (1, 4, "1"), (2, 6, "0.5"), (3, 110, "0.9"), (4, 110, "1")]
)
@pytest.mark.parametrize(
    ("algorithm", "schedule", "epsilon"), [("sarsa", "1/t", 1 / 21), ("q-learning", "0.3", 0.3)]
)
def test_the_optimum_and_the_final_policy_agree_with_numpy(seed, size, gamma, algorithm, schedule, epsilon):
    rows = random_rows(seed, size)
    world = world_of(rows) | {"start": ["s0", "s1"]}
    found = report(
        world=world, algorithm=algorithm, gamma=gamma, epsilon=schedule, episodes=None, sample={"steps": 20}
    )
    learnt = found["final"]["Q"]
    policy = {
        s: {a: epsilon / len(learnt[s]) + (a in best) * (1 - epsilon) / len(best) for a in learnt[s]}
        for s, best in best_actions(learnt).items()
    }
    for part, values in (
        ("optimal", optimal_values(rows, F(gamma))),
        ("policy", policy_values(rows, F(gamma), policy)),
    ):
        assert found[part]["V"] == close_to(values)
        assert found[part]["Q"] == close_to(look_ahead(rows, F(gamma), values))


def test_a_fixed_policy_is_the_one_evaluated():
    found = report(algorithm="td0", epsilon=None, policy={"A": {"x": "1/2", "z": "1/2"}})
    assert found["policy"]["V"] == close_to({"A": F(4, 3), "B": 2}, 1e-15)


def test_the_expected_error_is_the_gap_in_bellmans_equation():
    # The run leaves Q(A,x) = 0.5 and Q(B,x) = 1.
    assert report()["expected_error"] == {"Q(A,x)": 1, "Q(A,y)": 2, "Q(A,z)": 0.25, "Q(B,x)": 1}


@pytest.mark.parametrize(
    ("schedule", "robbins_monro", "glie"),
    [
        ("1/n", True, True),
        ("1/t", True, True),
        ("1/k", True, True),
        ("10/(9+n)", True, True),
        ("1/n^0.6", True, True),
        ("n^-0.51", True, True),
        ("1/sqrt(n)", False, True),
        ("1/n^0.4", False, True),
        ("1/n^1.01", False, False),
        ("1/n^2", False, False),
        ("0.1", False, False),
        ("0", False, False),
        ("n/(n+1)", False, False),
        ("max(0.1,1/n)", False, False),
        ("min(0.1,1/n)", True, True),
        ("max(1/n^2,1/n)", True, True),
        ("min(1/n^2,1/n)", False, False),
        ("0.99^t", False, False),
        ("exp(-n)", False, False),
        ("1/log(n+2)", False, True),
        ("1/(n*log(n+2))", True, True),
        ("1/(n*log(n+2)^2)", False, False),
        ("1/(sqrt(n)*log(n+2))", True, True),
        ("log(n+1)/n", True, True),
        (["1", "0.5", "0.25"], False, False),
        (["1", "0"], False, False),
        ("1/(n+t)", None, None),
        ("1/(n*k)", None, None),
    ],
    ids=str,
)
def test_convergence_conditions(schedule, robbins_monro, glie):
    found = report(alpha=schedule, epsilon=schedule)
    assert (found["robbins_monro"], found["glie"]) == (robbins_monro, glie)


def test_the_sample_mean_meets_robbins_monro():
    assert report(algorithm="mc-control", alpha=None)["robbins_monro"] is True


def test_the_text_gives_each_verdict_and_warns_of_a_counter_other_than_n():
    text = analyze(alpha="0.1", epsilon="1/t").text
    assert "Robbins–Monro: not met" in text
    assert "GLIE: met" in text
    assert "only when the counter is n" in text


def test_pairs_never_tried_are_listed():
    assert report()["never_tried"] == [["A", "y"], ["A", "z"]]
    assert "Never tried (2): (A,y), (A,z)." in analyze().text


def test_a_world_without_transitions_has_conditions_but_no_true_values():
    settings = {"world": {"states": ["A", "B"], "actions": ["x", "y"]}, "alpha": "1/n"}
    found = report(**settings)
    assert (found["optimal"], found["policy"]) == (None, None)
    assert (found["robbins_monro"], found["glie"]) == (True, False)
    assert "transitions" in analyze(**settings).text


def test_no_convergence_is_promised_for_a_model_of_last_outcomes():
    assert "its replays may settle away from the true values" in cli("analyze", "ladybug-dyna-q").text
