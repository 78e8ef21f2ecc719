"""Ten times the work: its time and memory, and how many times those of a tenth they are"""

import json
from pathlib import Path

from tests.bench.marking import hand_in
from tests.bench.timing import RLTRACE, once, report


def drawn(name, command, *flags):
    settings = ("--set=max_steps=40", "--set=epsilon=0.3", "--set=seed=3")
    return lambda size: [command, name, *settings, f"--set=sample.steps={size}", *flags]


def chain(size, algorithm):
    rows = [
        f"s{i}, {a}, -1, s{j}, 1/2"
        for i in range(size)
        for a, d in (("on", 3), ("back", -1))
        for j in (i + 1, max(0, min(size, i + d)))
    ]
    world = {"terminal": f"s{size}", "transitions": rows}
    Path("chain.yaml").write_text(
        json.dumps({"world": world, "algorithm": algorithm, "gamma": 0.95}, indent=0)
    )
    return "chain.yaml"


def forced(size):
    Path("long.yaml").write_text(
        "world: ladybug\nalgorithm: q-learning\ngamma: 0.9\nalpha: 0.1\nepisodes:\n"
        + "  - d, left, 1, c, left, 1, b, right, 1, c, right, 1, d, eat, 0, END\n" * (size // 5)
    )
    return ["run", "long.yaml", "--detail=summary"]


# What is measured, its smaller size, and its command for a size.
CASES = [
    ("drawn steps, summary", 100_000, drawn("ladybug-double-q", "run", "--detail=summary")),
    ("drawn steps, as JSON", 10_000, drawn("mc-lecture", "run", "--format=json")),
    ("drawn steps with traces, as CSV", 2000, drawn("ladybug-sarsa-lambda", "run", "--format=csv")),
    ("drawn steps, a line each", 3000, drawn("cliff-walking", "run", "--detail=lines")),
    *(
        (f"slides, {name}", 300, drawn("ladybug-n-step-sarsa", "run", "--detail=full", f"--format={name}"))
        for name in ("rich", "markdown", "html", "beamer")
    ),
    ("drawn steps, compare", 10_000, drawn("windy-gridworld", "compare", "--vary=alpha=0.1,0.5")),
    ("drawn steps, analyze", 10_000, drawn("windy-gridworld", "analyze")),
    ("forced steps", 10_000, forced),
    ("listed states, value iteration", 3000, lambda size: ["run", chain(size, "value-iteration")]),
    ("listed states, analyze", 1000, lambda size: ["analyze", chain(size, "policy-iteration")]),
    ("runs", 10_000, lambda size: ["simulate", "experiment-convergence", "--episodes=100", "--runs", size]),
    (
        "variants",
        200,
        lambda size: ["worksheet", "ladybug-td0", "--variants", size, "-o", f"w{size}", "--set=seed=0"],
    ),
    ("sheets", 200, lambda size: ["grade", f"w{size}", hand_in(f"w{size}")]),
]


def _long_page():
    flags = ["--set=episodes=", "--set=sample.episodes=30", "--detail=full", "-o", "cliff.html"]
    page = once([RLTRACE, "run", "cliff-walking", *flags])
    megabytes = Path("cliff.html").stat().st_size / 1e6
    report("30 cliff episodes in full, as a page", f"{page.seconds:.1f} s, a file of {megabytes:.1f} MB")


def main():
    once([RLTRACE, "simulate", "experiment-convergence", "--runs=1"])  # It compiles.
    for what, size, command in CASES:
        small, large = (once([RLTRACE, *command(amount)])._replace(output="") for amount in (size, 10 * size))
        times, more = large.seconds / small.seconds, large.megabytes / small.megabytes
        figures = f"{large.seconds:.1f} s, {times:.1f}×; {large.megabytes:.0f} MB, {more:.1f}×"
        report(f"{10 * size:,} {what}", figures, "at most 11×", max(times, more) <= 11)
    _long_page()
