"""Worksheets and marking"""

from pathlib import Path
from random import Random

import yaml

from tests.bench.timing import MINIMAL, RLTRACE, report, timed


def hand_in(folder):
    """A sheet for each variant, with a third of its answers wrong."""
    random = Random(0)
    Path(f"{folder}-in").mkdir(exist_ok=True)
    for key in Path(folder).glob("*/scenario.yaml"):
        answers = yaml.load(key.read_bytes(), yaml.CBaseLoader)["expect"]
        for cells in answers.values():
            cells.update(
                {
                    cell: str(random.randrange(9))
                    for cell in cells
                    if "y(" not in cell and random.random() < 1 / 3
                }
            )
        Path(f"{folder}-in", f"{key.parent.name}.yaml").write_text(yaml.safe_dump(answers), "utf-8")
    return f"{folder}-in"


def main():
    (minimal,) = timed(MINIMAL, repeats=7)

    def measure(what, command, limit):
        (timing,) = timed([RLTRACE, *command])
        figures = (
            f"{timing.seconds:.2f} s, {timing.seconds / minimal.seconds:.0f}×, {timing.megabytes:.0f} MB"
        )
        report(what, figures, f"{limit} s", timing.seconds < limit)

    for name in (
        "sarsa-lecture",
        "mc-lecture",
        "ladybug-sarsa-lambda",
        "cliff-walking",
        "ladybug-value-iteration",
    ):
        measure(
            f"200 variants of {name}",
            ["worksheet", name, "--variants", 200, "-o", name, "--force", "--set=seed=0"],
            10,
        )
        measure(f"200 sheets of {name}", ["grade", name, hand_in(name)], 3)
