"""One slip costs one mark, rounding costs none, and working that was not asked for earns none."""

from collections import Counter
from fractions import Fraction

import pytest

from tests import classroom
from tests.test_grade import graded, steps, verdicts
from tests.test_mistakes import MONTE_CARLO, SARSA

# Its answers are 3.8, 2.71, 4.8 and 2.5.
KEY = """
world: {states: [A, B], actions: [l, r]}
algorithm: q-learning
gamma: 0.9
alpha: 0.5
init: {Q: {A: [1, 2], B: [3, 4]}}
episodes: ["A, r, 2, B, l, -1, A, l, 5, B, r, 1, END"]
"""
CELLS = ("Q(A,r)", "Q(B,l)", "Q(A,l)", "Q(B,r)")
# Its δ are 1, 6 and 2, and its traces fade by 0.5.
TRACES = """
world: {states: [A, B, C]}
algorithm: td-lambda
gamma: 1
lambda: 0.5
alpha: 0.5
init: {V: [2, 1, 3]}
episodes: ["A, 2, B, 4, C, 5, END"]
"""


def one_update(value):
    """A scenario whose one answer is this value, with no mistake near it."""
    return f"world: {{actions: [x]}}\nalgorithm: bandit\nalpha: 1\nepisodes: ['x, {value}']"


def score(scenario, sheet):
    return graded(scenario, sheet, "--format=json").json["sheets"][0]["score"]


def with_working(name, shown, answers):
    return "".join(
        f"step {t}:\n  {name}: {working}\n  {cell}: {answer}\n"
        for t, (cell, working, answer) in enumerate(zip(CELLS, shown, answers, strict=True), 1)
    )


def test_a_simulated_class_is_marked_fairly():
    counts = sum((classroom.measure(name, problems=6, seed=0)[0] for name in classroom.ALGORITHMS), Counter())
    share = {fault: counts[fault] / counts[total] for fault, total in classroom.RATES.items()}
    assert share["exact hurt"] == share["working paid"] == 0
    assert share["rounders hurt"] < 0.02 and share["slips charged twice"] < 0.02
    assert share["slips credited"] < 0.03 and share["guesses credited"] < 0.03


@pytest.mark.parametrize(
    ("name", "shown", "answers", "expected"),
    [
        ("delta", (0, 0, 0, 0), (2, 3, 1, 4), 0),
        ("alpha", (0, 0, 0, 0), (2, 3, 1, 4), 0),
        ("change", (7, 6, 8, 5), (9, 9, 9, 9), 0),
        ("target", (6, 3, 9, 1), (4, 3, 5, 2.5), 1),
    ],
)
def test_unasked_working_earns_nothing(name, shown, answers, expected):
    assert (
        score(KEY, with_working(name, shown, answers)) == score(KEY, steps(*answers, cells=CELLS)) == expected
    )


def test_one_lost_mark_does_not_pay_for_invented_cells():
    invented = "step 1: {Q(A,r): 0, Q(B,l): 19, Q(A,l): 0, Q(B,r): 17}\n"
    assert score(KEY, invented + "step 2: {Q(B,l): 9}\nstep 4: {Q(B,r): 9}") == 0


def test_a_slip_in_an_update_that_is_no_question_is_paid_for_once():
    scenario = SARSA + "expect: {step 2: {'Q(v,x)': 4.7256}, step 3: {'Q(u,x)': 3.536}}"
    assert verdicts(scenario, steps("9", "5.82", "8.4")) == "wrong carried"


@pytest.mark.parametrize(
    ("value", "given", "expected"),
    [
        ("4.125", "4.12", "right"),
        ("4.125", "4.13", "right"),
        ("-4.125", "-4.12", "right"),
        ("0.12345", "0.1234", "right"),
        ("0.15", "0.15000000000000002", "right"),
        ("0.15", "0.15000000596", "right"),
        ("0", "5.5e-17", "right"),
        ("4.125", "4.1", "rounded"),
        ("4.125", "4.11", "rounded"),
        ("4.128", "4.12", "rounded"),
        ("0.0468", "0.04", "rounded"),
        ("0.0468", "0.05", "rounded"),
        ("0.0047", "0.004", "rounded"),
        ("0.0047", "0.00", "wrong"),
        ("4.125", "4.2", "wrong"),
        ("4.125", "4", "wrong"),
        ("4.5", "4.51", "wrong"),
    ],
)
def test_rounding_at_the_end(value, given, expected):
    assert verdicts(one_update(value), f"step 1: {{Q(x): {given}}}") == expected


@pytest.mark.parametrize("value", ["4.125", "0.1049", "-17.3456", "2/3"])
def test_a_closer_answer_never_scores_worse(value):
    near = round(Fraction(value), 2)
    answers = sorted(
        (near + Fraction(k, 200) for k in range(-16, 17)), key=lambda a: abs(a - Fraction(value))
    )
    scores = [score(one_update(value), f"step 1: {{Q(x): {float(a)}}}") for a in answers if a]
    assert scores == sorted(scores, reverse=True) and scores[0] == 1


def test_rounding_along_the_way_is_rounded_and_is_said_to_be():
    scenario = "world: {states: [A]}\nalgorithm: td0\ngamma: 1\nalpha: 1/3\nepisodes: ['A, 9']"
    assert verdicts(scenario, "step 1: {V(A): 2.97}") == "rounded"
    assert "2.97 is right, but rounded" in graded(scenario, "step 1: {V(A): 2.97}").text


@pytest.mark.parametrize(
    ("last", "chance", "expected"),
    [
        ("0.1", "0.78", "rounded"),
        ("0.1", "0.7778", "wrong"),
        ("0.1", "7/9", "wrong"),
        ("0.10", "", "rounded"),
        ("0.1", "", "wrong"),
    ],
)
def test_the_rest_of_the_sheet_decides_between_rounding_and_a_mistake(last, chance, expected):
    scenario = (
        "world: ladybug\nalgorithm: sarsa\ngamma: 0.5\nalpha: 0.1\nepsilon: 1/t\nties: first\n"
        "episodes: ['d, left, 1, c, left, 1, b, right, 1, c, left']\n"
        "expect: {step 3: {'Q(b,right)': 0.105, pi(left|c): 7/9}}"
    )
    sheet = f"step 3:\n  Q(b,right): {last}\n  pi(left|c): {chance}"
    assert verdicts(scenario, sheet).split()[0] == expected


def traced(second, third):
    return f"step 1: {{V(A): 2.5}}\nstep 2: {{V: [{second}, -]}}\nstep 3: {{V: [{third}]}}"


@pytest.mark.parametrize(
    ("second", "third", "expected"),
    [
        ("4, 4", "4.25, 4.5, 4", "right right right right right right"),
        ("4, 4", "4.5, 5, 5", "right right right carried carried wrong"),
        ("4.5, 5", "4.75, 5.5, 4", "right carried wrong carried carried right"),
        ("4, 4", "4.5, 4.8, 5", "right right right carried wrong wrong"),
        ("5.5, 4", "6, 4.5, 4", "right wrong right carried right right"),
        ("2.5, 1", "2.75, 1.5, 4", "right carried wrong carried carried right"),
        ("2.5, 1", "2.5, 1, 3", "right wrong wrong wrong wrong wrong"),
    ],
    ids=[
        "right",
        "the last δ",
        "an earlier δ",
        "δ and a cell",
        "a trace that does not fade",
        "δ = 0 once",
        "no work",
    ],
)
def test_one_slip_with_traces_costs_one_mark(second, third, expected):
    assert verdicts(TRACES, traced(second, third)) == expected


def test_the_feedback_names_the_answer_that_paid():
    assert (
        "4.5 follows from the same slip as V(C) at step 3" in graded(TRACES, traced("4, 4", "4.5, 5, 5")).text
    )


@pytest.mark.parametrize(
    ("scenario", "sheet"),
    [
        (MONTE_CARLO, "episode 1: {V(A): 15, V(B): 26}\nepisode 2: {V(B): 14.5}"),
        (MONTE_CARLO, "episode 1: {V(A): 14, V(B): 12}\nepisode 2: {V(B): 9}"),
        (
            MONTE_CARLO + "expect: {step 1: {return: 14}, step 2: {return: 24}}",
            "step 1: {return: 15}\nstep 2: {return: 26}",
        ),
        (
            "world: {states: [A, B, C]}\nalgorithm: n-step-td\nn: 2\ngamma: 0.5\nalpha: 0.5\n"
            "episodes: ['A, 2, B, 4, C, 8']",
            "step 2: {V(A): 2.5}\nstep 3: {V(B): 5}\nepisode 1: {V(C): 4}",
        ),
        (
            "world: {actions: [x]}\nalgorithm: bandit\nepisodes: ['x, 2', 'x, 8', 'x, 9']",
            "step 1: {Q(x): 2}\nstep 2: {Q(x): 4}\nstep 3: {Q(x): 5.25}",
        ),
        (
            SARSA,
            steps(4.52, 4.976, 2.8, 3.66, cells=("Q(v,x)", "Q(v,x)", "Q(u,x)", "Q(u,y)")),
        ),
        (
            SARSA.replace("sarsa", "expected-sarsa") + "expect: {step 1: {pi(y|v): 0.85, 'Q(u,x)': 3.379}}",
            "step 1: {pi(y|v): 0.7, 'Q(u,x)': 3.19}",
        ),
        (
            "world: {transitions: ['A, x, 4, END, 1/2', 'A, x, 0, A, 1/2']}\nalgorithm: value-iteration\n"
            "gamma: 0.5\ninit: 4\nexpect: {sweep 1: {'R(A,x)': 2, 'Q(A,x)': 3}}",
            "sweep 1: {'R(A,x)': 4, 'Q(A,x)': 5}",
        ),
    ],
    ids=["a return", "a count", "asked returns", "n rewards", "a bandit's count", "the next pair", "π", "R"],
)
def test_one_slip_that_shows_twice_costs_one_mark(scenario, sheet):
    found = Counter(verdicts(scenario, sheet).split())
    assert found["wrong"] + found["blank"] == 1 and found["carried"] > 0


@pytest.mark.parametrize(
    ("keys", "reward", "answer", "expected"),
    [
        ("alpha: 0.004, gamma: 1, init: 4", -500, "Q(s,a): 1.2", "wrong"),
        ("alpha: 0.015, gamma: 1, init: 4", -500, "Q(s,a): -5", "wrong"),
        ("alpha: 0.004, gamma: 0, init: 200", -100, "Q(s,a): 197.5", "wrong"),
        ("alpha: 1/300, gamma: 1, init: 4", -500, "Q(s,a): 3.5", "wrong"),
        ("alpha: 1/300, gamma: 1, init: 4", -500, "Q(s,a): 2.5", "rounded"),
        ("alpha: 1/12, gamma: 1, init: 4", -500, "Q(s,a): -36", "rounded"),
        ("alpha: 0.5, gamma: 0.999, init: 60", -100, "Q(s,a): 9.75", "wrong"),
        (
            "alpha: 0.5, gamma: 1, weights: {x: 0}, features: ['s, a, 0.004', 't, a, 0']",
            500,
            "w(x): 1.5",
            "wrong",
        ),
    ],
)
def test_a_given_factor_is_not_rounded_away(keys, reward, answer, expected):
    fixed = "world: {states: [s, t], actions: [a]}, algorithm: q-learning"
    scenario = f"{{{fixed}, {keys}, episodes: ['s, a, {reward}, t']}}"
    assert verdicts(scenario, f"step 1:\n  {answer}") == expected
