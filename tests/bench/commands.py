"""Every command, with every algorithm and format, against the minimal program: the median and the slowest"""

import statistics
import sys

import rltrace
from rltrace.methods import METHODS
from rltrace.output.formats import RUN_FORMATS
from tests.bench.timing import MINIMAL, RLTRACE, once, report, timed
from tests.running import SCENARIOS

API = "import rltrace, sys; run = rltrace.replay(sys.argv[1]); run.updates; run._repr_html_()"


def main():
    (minimal,) = timed(MINIMAL, repeats=7)
    names = list({rltrace.load(name).algorithm.name: name for name in SCENARIOS}.values())
    assert len(names) == len(METHODS)

    def measure(what, commands):
        ratios = {name: once(command, "G\n").seconds / minimal.seconds for name, command in commands.items()}
        slowest = max(ratios, key=ratios.get)
        report(what, f"{statistics.median(ratios.values()):.1f}×; {ratios[slowest]:.1f}× ({slowest})")

    uses = [*(f"run --format {name}" for name in RUN_FORMATS), "run --step", "run --quiz", "check", "analyze"]
    for use in (*uses, "compare --vary digits=3,4"):
        measure(use, {name: [RLTRACE, *use.split(), name] for name in names})
    measure(
        "Python: replay, updates and notebook", {name: [sys.executable, "-c", API, name] for name in names}
    )
    others = (
        "list",
        "schema",
        "new my.yaml",
        "--help",
        "import-gym Taxi",
        "simulate experiment-bandit --runs 20",
    )
    once([RLTRACE, *others[-1].split()])  # It compiles.
    for use in others:
        measure(use, {use.split()[0]: [RLTRACE, *use.split()]})
