"""Experiments: steps a second of the whole command, against a Gymnasium and NumPy course loop"""

import json
import os
import re
import tempfile
import time
from pathlib import Path

import gymnasium

from tests.bench.course_loops import ALPHA, EPSILON, FEATURES, LAMBDA, PLANNING, TEMPERATURE, Course, N
from tests.bench.timing import RLTRACE, once, report, timed

LAKE = ("FrozenLake-v1", {"map_name": "8x8"})
ARMS = ("FrozenLake-v1", {"desc": ["HHH", "HSG", "HHH"]})  # every step ends the episode
CLIFF, TAXI = ("CliffWalking-v1", {}), ("Taxi-v4", {})
EPISODES, STEPS = 500, 20_000_000
ON_THE_CLIFF = (
    "q-learning expected-sarsa double-q n-step-sarsa sarsa-lambda dyna-q mc-control softmax features"
)
# What is run, on which world, how often, and the goal. None is as often as makes about 20 million steps.
CASES = [
    ("sarsa", CLIFF, 4000, 500),
    ("sarsa", CLIFF, 100, None),
    *((name, CLIFF, None, 100) for name in ON_THE_CLIFF.split()),
    *((name, LAKE, None, 100) for name in ("td0", "mc-evaluation", "n-step-td", "td-lambda", "batch-td")),
    ("bandit", ARMS, None, 100),
    *((name, world, None, 100) for world in (LAKE, TAXI) for name in ("sarsa", "sarsa-lambda", "mc-control")),
]


def _loop_speed(algorithm, world, gamma, longest):
    steps, began, seed = 0, time.perf_counter(), 0
    while time.perf_counter() - began < 1:
        course = Course(
            gymnasium.make(world[0], max_episode_steps=longest, **world[1]), gamma, seed := seed + 1
        )
        for _ in range(EPISODES):
            getattr(course, algorithm.replace("-", "_"))()
        steps += course.steps
    return steps / (time.perf_counter() - began)


def _scenario(algorithm, world, gamma, longest):
    if algorithm == "bandit":
        arms = [f"{arm}, {reward}, {p}" for arm in range(3) for reward, p in ((1, "1/3"), (0, "2/3"))] + [
            "3, 0"
        ]
        return {"world": {"transitions": arms}, "algorithm": "bandit", "alpha": ALPHA, "epsilon": EPSILON}
    options = [f"--option={key}={value}" for key, value in world[1].items()]
    once([RLTRACE, "import-gym", world[0], *options, "-o", "world.yaml"])
    is_prediction = "td" in algorithm or algorithm == "mc-evaluation"
    if algorithm == "softmax":
        return _scenario("q-learning", world, gamma, longest) | {"epsilon": None, "temperature": TEMPERATURE}
    if algorithm == "features":
        rows = [", ".join(map(str, [s, a, *FEATURES[s, a]])) for s in range(47) for a in range(4)]
        weights = {f"f{i}": 0 for i in range(FEATURES.shape[2])}
        return _scenario("q-learning", world, gamma, longest) | {"weights": weights, "features": rows}
    return {
        "world": "world.yaml",
        "algorithm": algorithm,
        "gamma": gamma,
        **({"policy": "uniform"} if is_prediction else {"epsilon": EPSILON}),
        **({} if algorithm.startswith(("mc", "batch")) else {"alpha": ALPHA}),
        **({"n": N} if "n-step" in algorithm else {}),
        **({"lambda": LAMBDA, "traces": "replacing"} if "lambda" in algorithm else {}),
        **({"planning": PLANNING} if algorithm == "dyna-q" else {}),
        **({"max_steps": longest} if longest else {}),
    }


def _steps(timing):
    return int(re.search(r"Steps, all runs\D*([0-9,]+)", timing.output)[1].replace(",", ""))


def _command(runs):
    return [RLTRACE, "simulate", "s.yaml", "--runs", runs, "--episodes", EPISODES]


def main(cases=CASES):
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        for algorithm, world, runs, goal in cases:
            gamma = 1 if world is CLIFF and algorithm != "features" else 0.99
            longest = None if world is CLIFF and algorithm not in ("mc-control", "features") else 200
            scenario = _scenario(algorithm, world, gamma, longest)
            Path("s.yaml").write_text(json.dumps({k: v for k, v in scenario.items() if v is not None}))
            first = once(_command(20))
            if (algorithm, world, runs, goal) == cases[0]:
                report(
                    "the first compilation, with its command",
                    f"{first.seconds:.1f} s",
                    "5 s",
                    first.seconds < 5,
                )
            runs = runs or round(STEPS / _steps(first) * 20)
            # The loop is timed before and after, as the computer's speed drifts.
            before = _loop_speed(algorithm, world, gamma, longest)
            (timing,) = timed(_command(runs), repeats=5 if runs == 4000 else 3)
            loop = (before + _loop_speed(algorithm, world, gamma, longest)) / 2
            speed, name = (
                _steps(timing) / timing.seconds,
                "4 arms" if world is ARMS else world[0].partition("-")[0],
            )
            figures = f"{timing.seconds:.2f} s, {speed / 1e6:.1f} against {loop / 1e6:.3f} M/s, "
            figures += f"{speed / loop:.0f}×, {timing.megabytes:.0f} MB"
            verdict = (f"{goal}×", speed / loop >= goal) if goal else ()
            report(f"{algorithm}; {name}; {runs:,} runs", figures, *verdict)
        del os.environ["XDG_CACHE_HOME"]
