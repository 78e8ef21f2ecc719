"""Fair marks, on a simulated class"""

from collections import Counter

from tests import classroom
from tests.bench.timing import report

GOALS = {"rounders hurt": 0.02, "slips charged twice": 0.02, "slips credited": 0.03, "guesses credited": 0.03}


def main():
    # The marker was developed on the seeds below 10.
    counts = sum(
        (classroom.measure(name, problems=40, seed=10)[0] for name in classroom.ALGORITHMS), Counter()
    )
    for fault, total in classroom.RATES.items():
        share, goal = counts[fault] / counts[total], GOALS.get(fault)
        figures = f"{counts[fault]:,} of {counts[total]:,}, {share:.1%}"
        report(fault, figures, f"{goal:.0%}" if goal else "none", share < goal if goal else share == 0)
