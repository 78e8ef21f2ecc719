import csv
import gc
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rltrace
from rltrace.methods import METHODS
from rltrace.simulation.observer import Observer
from tests.running import COMMAND, ROOT, SCENARIOS, cli, write
from tests.terminal import Terminal


@pytest.mark.parametrize(("algorithm", "runs"), [("sarsa", 700), ("mc-control", 40)])
def test_cores_do_not_change_the_result(algorithm, runs):
    def result(cores):
        (one,) = rltrace.simulate(
            "experiment-glie", runs, episodes=8, algorithm=algorithm, epsilon=0.3, cores=cores
        )
        return one.steps, one.returns.tolist(), one.mean.tolist(), one.sd.tolist()

    assert result(1) == result(2) == result(7)


@pytest.mark.parametrize("algorithm", [name for name, a in METHODS.items() if not a.plans])
def test_every_learner_gets_closer_to_the_truth(algorithm):
    name = next(name for name in SCENARIOS if rltrace.load(name).algorithm.name == algorithm)
    own = rltrace.load(name)
    settings = {"world": "ladybug", "episodes": None, "init": 0, "gamma": 0.5, "max_steps": 30}
    settings |= {"epsilon": 0.5} if own.algorithm.controls else {"policy": "uniform"}
    settings |= {"alpha": 0.1} if own.alpha else {}
    scenario = own if algorithm == "bandit" else rltrace.load(name, **settings)
    few, many = (rltrace.simulate(scenario, 16, episodes=count, cores=1)[0] for count in (1, 150))
    assert many.curves["distance"].mean[-1] < 0.9 * few.curves["distance"].mean[-1]


def test_forced_episodes_come_first():
    (variant,) = cli("simulate", "sarsa-lecture", "--runs=20", "--format=json").json["variants"]
    assert (variant["runs"], variant["steps"], variant["returns"]) == (20, 60, [3])
    assert (
        variant["mean"]["Q"]["b"]["right"] == pytest.approx(0.105) and variant["sd"]["Q"]["b"]["right"] == 0
    )


@pytest.mark.parametrize("runs", [10, 1000])
def test_normal_rewards(runs):
    arm = {"world": {"transitions": ["a, normal(3, 2)"]}, "algorithm": "bandit"}
    (result,) = rltrace.simulate(arm, runs, steps=20_000 // runs, cores=1)
    assert result.returns.mean() == pytest.approx(3, abs=0.06)
    assert np.sqrt(np.square(result.curves["return"].sd).mean()) == pytest.approx(2, abs=0.05)


def test_every_combination_in_csv_with_its_band():
    flags = ("--runs=30", "--episodes=4", "--vary=init=0,5", "--vary=ties=first,random", "--watch=Q(e,eat)")
    rows = list(
        csv.DictReader(io.StringIO(cli("simulate", "experiment-optimism", *flags, "--format=csv").out))
    )
    assert len({(row["init"], row["ties"]) for row in rows}) == 4
    assert {float(row["true"]) for row in rows if row["curve"] == "Q(e,eat)"} == {10}
    for row in rows:
        assert float(row["high"]) - float(row["mean"]) == pytest.approx(
            1.96 * float(row["sd"]) / 30**0.5, 1e-3
        )


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_a_chart_and_a_plot(ending, start):
    text = cli(
        "simulate", "experiment-bandit", "--runs=20", "--set=title=$\\x$", "--plot", f"p.{ending}"
    ).text
    assert "━━━ eta=0.2" in text and "true value" in text
    assert Path(f"p.{ending}").read_bytes().startswith(start)


def test_refusals(monkeypatch):
    assert "no transitions" in cli("simulate", "a-and-b-mc").refusal
    assert "draws nothing" in cli("simulate", "student-mdp").refusal
    circling = "--set=policy={b: left, c: left, d: left, e: left}"
    assert "do not end" in cli("simulate", "sarsa-lecture", circling, "--episodes=9", "--runs=20").refusal
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "'.[plot]'" in cli("simulate", "experiment-cliff", "--plot=p.png").refusal


def test_long_work_shows_progress_and_stops_at_ctrl_c():
    with Terminal("simulate", "experiment-cliff", "--runs", "1000000") as terminal:
        terminal.wait_for("Running")
        terminal.press("\x03")
        assert terminal.finish() == 130 and terminal.is_restored and b"Traceback" not in terminal.raw


def test_ctrl_c_stops_a_single_long_run():
    flags = (
        "--set=algorithm=dyna-q",
        "--set=planning=10000",
        "--vary=alpha=0.5",
        "--runs=1",
        "--steps=9000000",
    )
    with Terminal("simulate", "experiment-cliff", *flags) as terminal:
        terminal.wait_for("Running")
        terminal.press("\x03")
        assert terminal.finish() == 130 and b"Traceback" not in terminal.raw


def test_the_first_compilation_is_announced_and_kept_and_a_bad_cache_does_no_harm(tmp_path):
    def simulated(cache):
        command = [
            sys.executable,
            "-X",
            "importtime",
            *COMMAND[1:],
            "simulate",
            "experiment-bandit",
            "--runs=9",
        ]
        done = subprocess.run(
            command, env=os.environ | {"XDG_CACHE_HOME": str(cache)}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-2000:]
        return done.stdout, done.stderr.count("Compiling a bandit"), " numba\n" in done.stderr

    output, notices, _ = simulated(tmp_path)
    assert notices == 1 and simulated(tmp_path) == (output, 0, False)
    first, second, third = sorted(tmp_path.glob("rltrace/*"))
    first.write_bytes(first.read_bytes()[:-100])
    second.write_bytes(third.read_bytes())
    third.unlink()
    third.mkdir()
    assert simulated(tmp_path) == (output, 1, True)


def test_a_change_to_any_source_is_noticed(tmp_path):
    shutil.copytree(ROOT / "rltrace", "rltrace")
    path = Path("rltrace/exploration/epsilon_greedy.py")
    path.write_text(path.read_text("utf-8").replace("if u < ε:", "if u < 0:"), "utf-8")
    arms = {
        "world": {"transitions": ["a, 0", "b, 1"]},
        "algorithm": "bandit",
        "epsilon": 0.5,
        "ties": "first",
    }
    command = ["simulate", write("arms.yaml", json.dumps(arms)), "--steps=30", "--format=json"]
    assert cli(*command).json["variants"][0]["mean"]["Q"]["b"] > 0
    never_exploring = json.loads(subprocess.run([*COMMAND, *command], capture_output=True).stdout)
    assert never_exploring["variants"][0]["mean"]["Q"]["b"] == 0


@pytest.mark.parametrize("alpha", ["0.01*2^t/(1+2^t)", "0.3 - 0.1*min(t,3)", "exp(-t)/log(2+t)", "1/2^t"])
def test_a_schedule_has_a_replays_values_where_floats_fall_short(alpha):
    scenario = {
        "world": {"transitions": ["a, 1"]},
        "algorithm": "bandit",
        "alpha": alpha,
        "sample": {"steps": 1200},
    }
    (result,) = rltrace.simulate(scenario, 2)
    assert result.mean[0, 0] == pytest.approx(rltrace.replay(scenario).value("Q(a)"), 1e-12)


def test_faults_that_show_only_in_a_run():
    def refusal(*settings):
        return cli(
            "simulate", "experiment-cliff", "--runs=3", "--vary=seed=1", *(f"--set={s}" for s in settings)
        ).refusal

    assert "at step 101, α = t/100 is 1.01" in refusal("alpha=t/100")
    assert "at step 5, ε = min(1, 1/(5-t)) divides by zero" in refusal("epsilon=min(1, 1/(5-t))")
    assert "((0,0),up), number 1 of replays" in refusal("algorithm=dyna-q", "planning=1", "replays=(0,0), up")


def test_a_forced_start_is_followed_by_each_runs_own_draws():
    (result,) = rltrace.simulate(
        rltrace.load("sarsa-lecture", episodes=["e, eat, ?, ?", "d, ..."], max_steps=9), 60
    )
    assert result.returns[0] == 10 and list(result.curves["length"].sd > 0) == [False, True]


def test_finished_runs_are_let_go_without_the_garbage_collector():
    gc.collect()
    gc.disable()
    try:
        rltrace.simulate("experiment-convergence", 200, episodes=5)
        kept = [each for each in gc.get_objects() if isinstance(each, Observer) and len(each.rows)]
    finally:
        gc.enable()
    assert kept == []
