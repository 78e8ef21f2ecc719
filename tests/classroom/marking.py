"""Hands the sheets to `rltrace grade`, and counts where its marks are unfair."""

import random
from collections import Counter, namedtuple
from pathlib import Path

from tests.classroom.pencil import Pencil, Style
from tests.classroom.problems import by_moment, draw_problem, to_yaml
from tests.classroom.solving import solve
from tests.classroom.students import differs, draw_class
from tests.running import cli, write

Offender = namedtuple("Offender", "scenario sheet student fault")

# Each fault is a share of one total. Guesses are counted by the answer, and all else by the sheet.
RATES = {
    "exact hurt": "exact",
    "rounders hurt": "rounders",
    "slips charged twice": "slips",
    "slips credited": "slips",
    "guesses credited": "guesses",
    "working paid": "with working",
}


def measure(algorithm, problems, seed):
    """Returns a Counter of the names in RATES, and the offenders. Files go into the current directory."""
    counts, offenders = Counter(), []
    for number in range(problems):
        folder = f"{algorithm}-{seed}-{number}"
        rng = random.Random(folder)
        problem = draw_problem(algorithm, rng)
        right = solve(problem, Pencil(Style())).answers
        expect = {"expect": by_moment(right)} if algorithm == "policy-iteration" else {}
        scenario = write(f"{folder}/scenario.yaml", to_yaml(problem.keys | expect))
        sheets = {f"{folder}/sheets/{i:02}": sheet for i, sheet in enumerate(draw_class(problem, right, rng))}
        for stem, sheet in sheets.items():
            write(f"{stem}.yaml", to_yaml(by_moment(sheet.answers)))
            if sheet.working:
                write(f"{stem}-working.yaml", to_yaml(by_moment(sheet.working | sheet.answers)))
        marked = cli("grade", scenario, f"{folder}/sheets", "--format", "json").json["sheets"]
        assert {sheet["max_score"] for sheet in marked} == {len(right)}, f"{scenario} asks other questions"
        scores = {Path(sheet["file"]).as_posix(): sheet["score"] for sheet in marked}
        for stem, sheet in sheets.items():
            found = tally(sheet, right, scores[f"{stem}.yaml"], scores.get(f"{stem}-working.yaml"))
            counts += found
            for fault in filter(found.get, RATES):
                path = f"{stem}-working.yaml" if fault == "working paid" else f"{stem}.yaml"
                offenders.append(Offender(scenario, path, f"{sheet.kind}: {sheet.habit}", fault))
    return counts, offenders


def tally(sheet, right, score, score_with_working):
    lost, wrong = len(right) - score, len(differs(sheet.answers, right, 0))
    found = {
        "exact": {"exact": 1, "exact hurt": lost > 0},
        "rounder": {"rounders": 1, "rounders hurt": lost > 0},
        "slipper": {"slips": 1, "slips charged twice": lost > 1, "slips credited": lost == 0},
        "guesser": {"guesses": wrong, "guesses credited": max(wrong - lost, 0)},
    }[sheet.kind]
    if sheet.working:
        found |= {"with working": 1, "working paid": score_with_working > score}
    return Counter(found)
