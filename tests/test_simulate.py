import csv
import io
import multiprocessing
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from rltrace.arrays import lock_step, streams
from rltrace.simulation.in_lock_step import LockStepRuns

import rltrace
from rltrace.engine.chance import Draws
from rltrace.engine.run import Run
from rltrace.model.memory import Memory
from rltrace.simulation import design as designs
from tests.running import SCENARIOS, cli
from tests.terminal import Terminal


def random_scenario(algorithm, random):
    states = [f"s{i}" for i in range(random.randint(2, 5))]
    actions = [f"a{i}" for i in range(random.choice([2, 4, 9]))]
    legal = {s: random.sample(actions, random.randint(1, len(actions))) for s in states}
    rows = [
        f"{s}, {a}, {random.choice([-1, 0, 0, 2, 'normal(1, 2)'])}, "
        + f"{random.choice([*states, 'END'])}, " * (algorithm != "bandit")
        + p
        for s in states
        for a in legal[s]
        for p in random.choice([["1"], ["1/3", "2/3"]])
    ]
    used = list(dict.fromkeys(a for s in states for a in legal[s]))
    scenario = {
        "world": {
            "states": states,
            "transitions": rows,
            "start": random.sample(states, random.randint(1, 2)),
        },
        "algorithm": algorithm,
        "alpha": random.choice(["0.25", "1/n", "4/(4+t)", "1, 0.5, 0.125"]),
        "init": random.choice([0, 3]),
        "seed": random.randrange(99),
        "sample": {random.choice(["episodes", "steps"]): 40},
    }
    if algorithm != "bandit":
        scenario |= {"gamma": 0.75, "max_steps": random.choice([3, 30])}
    if algorithm == "td0":
        return scenario | {"policy": "uniform"}
    ties = random.choice(["random", "first", random.sample(used, len(used))])
    return scenario | {"epsilon": random.choice(["0.25", "0", "1/n", "1/t", "1/k"]), "ties": ties}


def narrated_on_the_kernels_draws(scenario, run):
    """The kernel spends a tick on each step and one on each start, and draws by the tick."""
    keys = streams.keys_of(scenario.seed, range(run, run + 1))

    def ticks(ahead):
        tick = narration.worker.steps + narration.worker.episode - 1 + ahead
        return range(tick, tick + 1)

    def uniform(kind, ahead):
        return lambda: float(streams.uniforms(keys[kind], ticks(ahead))[0, 0])

    action = uniform(streams.ACTION, not scenario.algorithm.chooses_ahead)
    start, outcome = uniform(streams.OUTCOME, 0), uniform(streams.OUTCOME, 1)
    draws = Draws(start, action, outcome, lambda: float(streams.normals(keys, ticks(1))[0, 0]), None)
    narration = Run(scenario, Memory.at_start(scenario).in_floats(), draws)
    list(narration)
    return [
        value
        for row in narration.memory.tables[scenario.algorithm.main_table].values()
        for value in row.values()
    ]


@pytest.mark.parametrize("algorithm", lock_step.ALGORITHMS)
@pytest.mark.parametrize("seed", range(12))
def test_the_kernel_makes_the_narrated_runs_tables_on_the_same_draws(algorithm, seed):
    design = designs.Design(rltrace.load(random_scenario(algorithm, Random(f"{algorithm}{seed}"))), 3)
    with np.errstate(all="ignore"):
        tables = LockStepRuns(design, range(3)).run(lambda _: None).final.tolist()
    assert tables == [narrated_on_the_kernels_draws(design.scenario, run) for run in range(3)]


@pytest.mark.parametrize(("algorithm", "runs"), [("sarsa", 700), ("mc-control", 40)])
def test_cores_and_chunks_do_not_change_the_result(algorithm, runs, monkeypatch):
    def result(cores):
        (one,) = rltrace.simulate(
            "experiment-glie", runs, episodes=8, algorithm=algorithm, epsilon=0.3, cores=cores
        )
        return one.steps, one.returns.tolist(), one.mean.tolist(), one.sd.tolist()

    alone = result(1)
    monkeypatch.setattr(designs, "_MOST_LANES", 100)
    assert result(3) == alone


@pytest.mark.parametrize("algorithm", [name for name, a in ALGORITHMS.items() if not a.plans])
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
    assert "● eta=0.2" in text and "true value" in text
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


@pytest.mark.parametrize("algorithm", ["sarsa", "mc-control"])
def test_workers_that_are_spawned_as_on_macos_and_windows(algorithm, monkeypatch):
    def returns(cores):
        vary = {"epsilon": [0.1, 0.3]}
        results = rltrace.simulate(
            "experiment-glie", 20, episodes=5, algorithm=algorithm, vary=vary, cores=cores
        )
        return [result.returns.tolist() for result in results]

    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda _: spawn)
    assert returns(2) == returns(1)
