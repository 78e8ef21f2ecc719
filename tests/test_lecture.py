"""The main job, and what `run` promises about any trace."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import rltrace
from tests.running import cli, write

DRAWN = {"episodes": None, "max_steps": 8}


def test_the_slip_is_shown_beside_the_right_update():
    text = cli("run", "sarsa-lecture.yaml").text
    assert "left 7/9 right 1/9 eat 1/9" in text
    assert "Q(s,a) := Q(s,a) + α·(r + γ·Q(s′,a′) − Q(s,a))" in text
    assert "Q(b,right) := 0 + 0.1·(1 + 0.5·0.1 − 0) = 0.105" in text
    assert "It updates (s′,a′), not (s,a): Q(c,left) := 0.1 + 0.1·(1 + 0.5·0.1 − 0.1) = 0.195" in text
    assert "│ c │ [0.1] │ 0 │ 0 │ │ c │ *0.195 │ 0 │ 0 │" in text


def test_the_run_goes_on_from_the_right_value_unless_as_printed():
    right, printed = (
        cli("run", "sarsa-lecture", "--format=json", *flag).json for flag in ([], ["--as-printed"])
    )
    assert (right["final"]["Q"]["b"]["right"], right["final"]["Q"]["c"]["left"]) == (0.105, 0.1)
    assert (printed["final"]["Q"]["b"]["right"], printed["final"]["Q"]["c"]["left"]) == (0, 0.195)
    assert "= 0.105" not in cli("run", "sarsa-lecture", "--as-printed").text


def test_as_printed_goes_on_from_a_wrong_mean():
    scenario = {
        "world": {"states": "A"},
        "algorithm": "mc-evaluation",
        "gamma": 1,
        "episodes": ["A, 4", "A, 2"],
    }
    assert rltrace.replay(scenario, as_printed=True, errata={"episode 1": {"V(A)": 6}}).final["V"] == {"A": 4}
    with pytest.raises(rltrace.InputError, match="negative N"):
        rltrace.replay(scenario, as_printed=True, errata={"episode 1": {"N(A)": -1}})


def test_the_slides_line_is_computed():
    run = rltrace.replay("sarsa-lecture", alpha=0.2, errata={"step 3": {"Q(c,left)": 0.38}})
    assert run.errata[0]["mistakes"] == ["wrong-cell"]
    assert ":= 0.2 + 0.2·(1 + 0.5·0.2 − 0.2) = 0.38" in run.render()


def test_an_unexplained_erratum_is_not_guessed_at():
    assert (
        "No known mistake"
        in rltrace.replay("sarsa-lecture", errata={"step 3": {"Q(b,right)": 7.77}}).render()
    )


def test_the_student_mdp_slide_left_the_reward_out():
    assert rltrace.replay("student-mdp").errata[0]["mistakes"] == ["no-reward"]


def test_json_of_an_update():
    assert cli("run", "sarsa-lecture", "--format", "json").json["updates"][2] == {
        "step": 3,
        "episode": 1,
        "cell": "Q(b,right)",
        "old": 0,
        "new": 0.105,
        "exact": "21/200",
        "operands": {"alpha": 0.1, "reward": 1, "gamma": 0.5, "next_value": 0.1},
        "target": 1.05,
    }


def test_monte_carlo_shows_each_return_as_a_sum():
    text = cli("run", "mc-naive").text
    assert "g₁ = 1 + 0.5·1 + 0.5²·1 + 0.5³·0 = 1.75" in text
    assert "The greedy policy: b → left" in text


def test_flags_that_change_what_is_shown():
    assert "= 21/200" in cli("run", "sarsa-lecture", "--fractions").text
    second = cli("run", "sarsa-lecture", "--steps", "2:2").text
    assert "t = 2" in second and "t = 1 ·" not in second and "t = 3" not in second
    assert "step 2: Q(c,left) := 0 + 0.1·" in cli("run", "sarsa-lecture", "--detail", "lines").text
    assert "t = 1 ·" not in cli("run", "sarsa-lecture", "--detail", "summary").text
    assert "has only 3" in cli("run", "sarsa-lecture", "--steps", "9:").refusal


def test_set_puts_the_errata_aside_only_if_the_run_changes():
    assert "0.195" not in cli("run", "sarsa-lecture", "--set", "alpha=0.5").text
    assert "0.195" in cli("run", "sarsa-lecture", "--set", "alpha=1/10", "--set", "digits=3").text


def test_a_long_run_says_how_to_see_the_rest():
    text = cli("run", "experiment-cliff", "--set", "sample.steps=200").text
    assert "Steps 31 to 200 are left out" in text and "t = 31 " not in text


def test_the_ending_of_the_output_chooses_the_format():
    assert cli("run", "sarsa-lecture", "-o", "a.json").out == ""
    assert json.loads(Path("a.json").read_text("utf-8"))["algorithm"] == "sarsa"


@pytest.mark.parametrize("columns", [20, 33, 60])
def test_no_number_is_cut_in_a_narrow_window(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    result = cli("run", "sarsa-lecture", "--set", "init=-100.25", "--detail", "summary").text
    assert result.count(" -100.25") == 9 and "…" not in result


def test_rounding_is_half_away_from_zero_and_marked():
    assert "≈ 0.11" in cli("run", "sarsa-lecture", "--set", "digits=2").text


def test_draws_follow_the_documented_order():
    draw, arms = Random(5).random, []
    for _ in range(20):
        arm = "a1" if draw() < 0.5 else "a2"
        reward, chance = (1, 0.25) if arm == "a1" else (0.4, 0.75)
        arms.append((f"Q(s,{arm})", reward if draw() < chance else 0))
    run = rltrace.replay("experiment-bandit", seed=5, sample={"steps": 20})
    assert [(update["cell"], update["operands"]["reward"]) for update in run.updates] == arms


def test_draws_are_pinned():
    run = rltrace.replay("sarsa-lecture", **DRAWN, epsilon=0.5, ties="random", seed=7, sample={"steps": 6})
    assert (
        " ".join(update["cell"] for update in run.updates)
        == "Q(d,right) Q(e,left) Q(d,right) Q(e,left) Q(d,right) Q(e,eat)"
    )


@pytest.mark.parametrize(
    "name", ["sarsa-lecture", "mc-lecture", "ladybug-double-q", "ladybug-sarsa-lambda", "random-walk-n-step"]
)
def test_a_summary_ends_where_the_whole_run_does(name):
    flags = ("run", name, "--format=json", "--set=max_steps=9", "--set=sample.steps=700")
    flags += ("--set=epsilon=0.3",) * (not name.startswith("random"))
    whole, summary = cli(*flags).json, cli(*flags, "--detail=summary").json
    assert whole["updates"] and summary == whole | {"updates": []}


def test_long_fractions_give_way_to_floats_and_say_so():
    settings = {**DRAWN, "epsilon": 0.5, "alpha": "1/7", "sample": {"steps": 600}}
    run = rltrace.replay("sarsa-lecture", **settings)
    assert run.updates[0]["exact"] and run.updates[-1]["exact"] is None
    assert "the run is in floats" in " ".join(run.render().split())


def test_python_api_gives_exact_values():
    run = rltrace.replay(rltrace.load("sarsa-lecture"))
    assert run.value("pi(left|c)", at="step 3") == Fraction(7, 9)
    with pytest.raises(rltrace.InputError, match="never reaches step 9"):
        run.value("Q(b,left)", at="step 9")


def test_the_lecture_imports_no_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "rltrace", "run", "sarsa-lecture"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "rltrace.engine" in imports and "numpy" not in imports and "numba" not in imports


def test_a_file_comes_before_a_bundled_name():
    write("sarsa-lecture.yaml", "world: {actions: [a]}\nalgorithm: bandit\nepisodes: ['a, 7']")
    assert cli("run", "sarsa-lecture.yaml", "--format=json").json["final"]["Q"] == {"a": 7}
