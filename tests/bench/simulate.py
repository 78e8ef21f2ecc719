"""Experiments: steps a second of the whole command, against a Gymnasium and NumPy course loop"""

import json
import re
import time
from pathlib import Path

import gymnasium

from tests.bench.course_loops import ALPHA, EPSILON, LAMBDA, Course, N
from tests.bench.timing import RLTRACE, once, report, timed

BOTH = ("sarsa", "q-learning")
LAKE = ("FrozenLake-v1", {"map_name": "8x8"})
ARMS = ("FrozenLake-v1", {"desc": ["HHH", "HSG", "HHH"]})  # every step ends the episode
CLIFF, TAXI = ("CliffWalking-v1", {}), ("Taxi-v4", {})
EPISODES = 500
# What is run, on which world, how often, and the goal.
CASES = [
    (BOTH, CLIFF, 2000, 100),
    (BOTH, CLIFF, 100, 20),
    (BOTH, LAKE, 1000, 50),
    (BOTH, TAXI, 1000, 50),
    (["mc-control"], LAKE, 200, 5),
    (["mc-control"], CLIFF, 50, 5),
    *(([name], CLIFF, 100, 3) for name in ("expected-sarsa", "double-q", "n-step-sarsa", "sarsa-lambda")),
    *(([name], LAKE, 100, 3) for name in ("td0", "mc-evaluation", "n-step-td", "td-lambda", "batch-td")),
    (["bandit"], ARMS, 2000, 3),
]


def _loop_speed(algorithm, world, gamma, longest):
    steps, began, seed = 0, time.perf_counter(), 0
    while time.perf_counter() - began < 1.5:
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
    return {
        "world": "world.yaml",
        "algorithm": algorithm,
        "gamma": gamma,
        **({"policy": "uniform"} if is_prediction else {"epsilon": EPSILON}),
        **({} if algorithm.startswith(("mc", "batch")) else {"alpha": ALPHA}),
        **({"n": N} if "n-step" in algorithm else {}),
        **({"lambda": LAMBDA, "traces": "replacing"} if "lambda" in algorithm else {}),
        **({"max_steps": longest} if longest else {}),
    }


def main(cases=CASES):
    for algorithms, world, runs, goal in cases:
        gamma = 1 if world is CLIFF else 0.99
        longest = None if world is CLIFF and algorithms[0] != "mc-control" else 200
        Path("s.yaml").write_text(json.dumps(_scenario(algorithms[0], world, gamma, longest)))
        command = [
            RLTRACE,
            "simulate",
            "s.yaml",
            "--runs",
            runs,
            "--episodes",
            EPISODES,
            "--vary",
            f"algorithm={','.join(algorithms)}",
        ]
        (timing,) = timed(command, repeats=3 if goal >= 20 else 1)
        megabytes = once(command, watches_workers=True).megabytes
        counts = re.findall(r"[0-9][0-9,]*", re.search(r"Steps, all runs(.*)", timing.output)[1])
        steps = [int(count.replace(",", "")) for count in counts]
        loop_seconds = sum(
            count / _loop_speed(name, world, gamma, longest)
            for name, count in zip(algorithms, steps, strict=True)
        )
        ratio, speeds = (
            loop_seconds / timing.seconds,
            [sum(steps) / 1e6 / s for s in (timing.seconds, loop_seconds)],
        )
        figures = f"{timing.seconds:.2f} s, {speeds[0]:.1f} against {speeds[1]:.3f} M/s, "
        figures += f"{ratio:.1f}×, {megabytes:.0f} MB"
        name = "4 arms" if world is ARMS else world[0].partition("-")[0]
        report(
            f"{', '.join(algorithms)}; {name}; {runs:,} runs",
            figures,
            f"{goal}×",
            ratio >= goal and megabytes < 500,
        )
