"""Replays, against a minimal Typer, Rich and PyYAML program"""

import statistics
import time

from tests.bench.timing import MINIMAL, RLTRACE, report, timed
from tests.terminal import Terminal

LONG = ["--set", "max_steps=50", "--set", "epsilon=0.2", "--set"]


def _slowest_key(*arguments):
    with Terminal("run", *arguments, "--step") as terminal:
        terminal.wait_for("start")
        medians = []
        for keys in ("gG", "bbbb", "ppp", "nnn", "    ", ["5000\r", "9000\r"]):
            times = []
            for key in [*keys] * 3:
                began = time.perf_counter()
                terminal.press_and_wait_for_output(key)
                times.append(time.perf_counter() - began)
                terminal.settle()
            medians.append(statistics.median(times))
    return max(medians)


def main():
    minimal, lecture = timed(MINIMAL, [RLTRACE, "run", "sarsa-lecture.yaml"], repeats=15)
    ratio = lecture.seconds / minimal.seconds
    report("minimal program", f"{minimal.seconds:.3f} s")
    report("the lecture", f"{lecture.seconds:.3f} s, {ratio:.2f}×", "at most 1.15×", ratio <= 1.15)
    for name in ("sarsa-lecture", "q-learning-lecture", "mc-lecture", "bandit-exercise"):
        settings = LONG[2:] if name.startswith("bandit") else LONG
        (long,) = timed([RLTRACE, "run", name, *settings, "sample.steps=100000", "--detail", "summary"])
        figures = f"{long.seconds:.2f} s, {long.seconds / minimal.seconds:.1f}×, {long.megabytes:.0f} MB"
        report(f"100,000 steps of {name}", figures, "2 s, 100 MB", long.seconds < 2 and long.megabytes < 100)
    for name in ("sarsa-lecture", "cliff-walking"):
        slowest = _slowest_key(name, *LONG, "sample.steps=10000")
        report(f"slowest key, 10,000 steps of {name}", f"{slowest * 1000:.0f} ms", "50 ms", slowest < 0.05)
