"""Planning on a slippery grid of 10,000 states, γ = 0.99, to 1e-8"""

import statistics
from pathlib import Path

import mdpsolver
import numpy as np

import rltrace
from rltrace.engine.run import Run
from tests.bench.timing import MINIMAL, RLTRACE, report, seconds_of, timed


def slippery_grid(side, algorithm="value-iteration"):
    rows = [["."] * side for _ in range(side)]
    rows[0][0], rows[-1][-1] = "S", "+1"
    grid = "".join(f"    {' '.join(row)}\n" for row in rows)
    return (
        f"world:\n  grid: |\n{grid}  slip: 0.2\n  step_reward: -0.04\nalgorithm: {algorithm}\ngamma: 0.99\n"
    )


def _mdpsolver(world):
    """Its own measure of the solve alone, on one thread, and its values. The last state absorbs."""
    end = len(world.states)
    outcomes = [[world.outcomes(s, a) for a in world.actions] for s in world.states]
    rewards = [[float(world.expected_reward(s, a)) for a in world.actions] for s in world.states] + [
        [0.0] * 4
    ]
    chances = [[[float(o.probability) for o in each] for each in row] for row in outcomes] + [[[1.0]] * 4]
    columns = [[[world.index.get(o.next_state, end) for o in each] for each in row] for row in outcomes] + [
        [[end]] * 4
    ]
    times = []
    for _ in range(5):
        model = mdpsolver.model()
        model.mdp(discount=0.99, rewards=rewards, tranMatProbs=chances, tranMatColumns=columns)
        model.solve(algorithm="vi", tolerance=1e-8, parallel=False)
        times.append(model.getRuntime() / 1000)
    return statistics.median(times), model.getValueVector()[:-1]


def main():
    Path("vi.yaml").write_text(slippery_grid(100) + "tolerance: 1e-8\n")
    Path("fixed.yaml").write_text(slippery_grid(100))
    Path("pi.yaml").write_text(slippery_grid(100, "policy-iteration"))
    scenario = rltrace.load("vi.yaml")
    theirs, values = _mdpsolver(scenario.world)
    runs = [Run(scenario) for _ in range(6)]  # the arrays are built here, as mdpsolver's are before its solve
    end = runs.pop().finish()
    assert np.allclose([end.state_value(s) for s in scenario.world.states], values, atol=1e-5)
    ours = seconds_of(lambda: runs.pop().finish())
    figures = f"{ours * 1000:.0f} ms against {theirs * 1000:.0f} ms, {theirs / ours:.1f}× as fast"
    report("value iteration's solve, against mdpsolver", figures, "3×", theirs / ours >= 3)

    files = {"vi.yaml": "value iteration", "fixed.yaml": "its fixed point", "pi.yaml": "policy iteration"}
    minimal, *whole = timed(
        MINIMAL, *([RLTRACE, "run", f, "--detail", "summary", "--format", "json"] for f in files), repeats=5
    )
    for (file, what), timing in zip(files.items(), whole, strict=True):
        ratio = timing.seconds / minimal.seconds
        goal = ("", True) if file == "pi.yaml" else ("4×, 300 MB", ratio <= 4 and timing.megabytes <= 300)
        report(
            f"whole command, {what}",
            f"{timing.seconds:.2f} s, {ratio:.1f}× minimal, {timing.megabytes:.0f} MB",
            *goal,
        )
    scenario = rltrace.load("pi.yaml")
    solve = seconds_of(lambda: Run(scenario).finish(), 3)
    report("policy iteration, from the loaded scenario", f"{solve:.2f} s", "1 s", solve < 1)
