from pathlib import Path

import pytest

from tests.running import cli, write
from tests.test_mistakes import MONTE_CARLO, SARSA, SWEEP, TIED

THIRDS = (
    "world: {states: [A]}\nalgorithm: td0\ngamma: 1\nalpha: 1/3\nepisodes: [{episode: 'A, 1', times: 3}]\n"
)
BATCH = "world: {states: [A, B]}\nalgorithm: batch-td\ngamma: 0.5\nepisodes: ['A, 1, B, 4']\n"
ITERATION = """
world: {transitions: ["A, x, 1, END", "A, y, 2, END", "A, z, 3, END"]}
algorithm: policy-iteration
gamma: 0.5
expect: {iteration 1: {policy(A): z}, iteration 2: {V(A): 3}}
"""


def graded(scenario, sheet, *flags):
    return cli("grade", write("s.yaml", scenario), write("a.yaml", sheet), *flags)


def verdicts(scenario, sheet):
    (marked,) = graded(scenario, sheet, "--format=json").json["sheets"]
    return " ".join(answer["verdict"] for answer in marked["answers"])


def steps(*values, cells=("Q(u,x)", "Q(v,x)", "Q(u,x)", "Q(u,y)")):
    return "".join(
        f"step {t}:\n  {cell}: {v}\n" for t, (cell, v) in enumerate(zip(cells, values, strict=False), 1)
    )


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (("2.92", "4.7256", "3.536", "3.66"), "right right right right"),
        (("73/25", "4,73", "3.5", ""), "right right rounded blank"),
        (("2 + 0.2*4.6 = 2.92", "≈ 4.726", "3.536.", "???"), "right right right blank"),
        (("3", "4.74", "3.6", "3.66"), "wrong carried carried right"),
        (("3", "4.7256", "9", "3.66"), "wrong right wrong right"),
        (("3", "4.8", "3.6", "3.8"), "wrong wrong carried wrong"),
    ],
)
def test_verdicts(values, expected):
    assert verdicts(SARSA, steps(*values)) == expected


def test_a_mistake_is_named_on_the_students_own_numbers():
    (marked,) = graded(SARSA, steps("9", "5.72"), "--format=json").json["sheets"]
    assert marked["answers"][1] == {
        "at": "step 2",
        "quantity": "Q(v,x)",
        "given": 5.72,
        "right": 4.7256,
        "verdict": "wrong",
        "mistakes": ["discounted-reward"],
    }


def test_two_digits_that_a_mistake_also_gives_get_both_readings():
    text = graded(SARSA.replace("0.9", "0.975"), steps("3.0")).text
    assert "0 of 4" in text and "may be the right value rounded" in text and "no-discount" in text


def test_rounding_may_be_carried_or_dropped():
    cells = ["V(A)"] * 3
    assert verdicts(THIRDS, steps("0.33", "0.553", "0.702", cells=cells)) == "rounded rounded rounded"
    assert verdicts(THIRDS, steps("1", "1", "1", cells=cells)) == "wrong carried carried"
    assert verdicts(THIRDS, steps("0.5", "0.67", "0.7778", cells=cells)) == "wrong carried carried"


@pytest.mark.parametrize(
    ("scenario", "sheet"),
    [
        (SARSA + "expect: {step 1: {target: 6.6, 'Q(u,x)': 2.92}}", "step 1: {target: 7, 'Q(u,x)': 3}"),
        (SARSA + "expect: {step 1: {'Q(u,x)': 2.92, greedy(u): x}}", "step 1: {'Q(u,x)': 0, greedy(u): y}"),
        (MONTE_CARLO + "expect: {episode 1: {G(A): 14, V(A): 14}}", "episode 1: {G(A): 5, V(A): 5}"),
        (
            MONTE_CARLO + "expect: {episode 1: {V(B): 24}, episode 2: {V(B): 13.5}}",
            "episode 1: {V(B): 5}\nepisode 2: {V(B): 4}",
        ),
        (
            MONTE_CARLO + "expect: {step 2: {return: 24}, episode 1: {V(B): 24}}",
            "step 2: {return: 5}\nepisode 1: {V(B): 5}",
        ),
        (SARSA + "expect: {step 1: {epsilon: 0.3, pi(x|v): 0.15}}", "step 1: {epsilon: 0.5, pi(x|v): 0.25}"),
        (SWEEP + "order: in-place", "sweep 1: {V: [8, 5]}"),
        (BATCH, "end: {V: [9, 16]}"),
        (ITERATION, "iteration 1: {policy(A): y}\niteration 2: {V(A): 2}"),
    ],
)
def test_one_slip_costs_one_mark(scenario, sheet):
    assert sorted(verdicts(scenario, sheet).split()) == ["carried", "wrong"]


def test_a_synchronous_sweep_does_not_carry_within_itself():
    assert verdicts(SWEEP, "sweep 1: {V: [8, 5]}") == "wrong wrong"


def test_an_invented_cell_earns_no_marks():
    assert verdicts(SARSA, "start: {'Q(u,x)': 0}\n" + steps("1.32")).startswith("wrong")


def test_one_of_several_tied_actions_loses_no_mark_and_so_unlocks_none():
    scenario = (
        TIED.replace("first", "random") + "expect: {start: {greedy(v): [x, y]}, step 1: {'Q(u,x)': 2.92}}"
    )
    assert verdicts(scenario, "start: {greedy(v): x, 'Q(u,x)': 0}\n" + steps("1.32")) == "right wrong"


def test_a_return_is_carried_only_into_its_own_cell():
    scenario = BATCH.replace("batch-td", "mc-evaluation").replace("A, 1", "A, 2")
    scenario += "expect: {episode 1: {return: 4, V: [4, 4]}}"
    assert verdicts(scenario, "episode 1: {return: 6, V: [6, 6]}") == "wrong carried wrong"


def test_credit_chooses_the_verdicts_that_earn_marks():
    assert "1 of 4" in graded(SARSA, steps("3", "4.74", "3.6", "3.66"), "--credit", "right").text


def test_the_class_table_and_feedback_files():
    for name in ("../A", "B", "C"):
        write(f"in/{name[-1]}.yaml", f"student: {name}\n" + steps("3" if name != "C" else "2.92"))
    text = cli("grade", write("s.yaml", SARSA), "in", "--feedback", "back", "--detail=summary").text
    assert "no-discount on 2 of 3 sheets" in text and "is what you get" not in text
    assert sum("γ left out" in path.read_text("utf-8") for path in Path("back").iterdir()) == 2
