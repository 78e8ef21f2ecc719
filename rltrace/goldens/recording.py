"""A golden is a run's plain output, under a line that names its layout."""

import difflib
import re
from pathlib import Path
from typing import NamedTuple

from rltrace.model.errors import MOST_PROBLEMS, Place, Problem, Source
from rltrace.model.numbers import Notation
from rltrace.model.scenario import Scenario
from rltrace.output.formats import render_run
from rltrace.parsing.text import read_text
from rltrace.slides.view import View

# Raise this whenever the plain output changes. Goldens of layout 1 have no line that names it.
LAYOUT = 3
_FIRST_LINE = re.compile(r"# rltrace golden, layout ([0-9]{1,6})\n")
_LONGEST_DIFF = 200
_MEND = "If the output is right, record it with 'rltrace check --update'."


class Comparison(NamedTuple):
    problems: list[Problem]
    is_earlier_layout: bool = False


def golden_of(path: Path) -> Path:
    return path.parent / "golden" / f"{path.stem}.txt"


def golden_text(scenario: Scenario) -> str:
    output = render_run(scenario, View(Notation(scenario.digits)), "plain")
    return f"# rltrace golden, layout {LAYOUT}\n{''.join(output)}"


def _diff(golden: Path, recorded: str, text: str) -> Problem:
    diff = list(
        difflib.unified_diff(recorded.split("\n"), text.split("\n"), str(golden), "now", lineterm="", n=2)
    )
    if len(diff) > _LONGEST_DIFF:
        diff[_LONGEST_DIFF:] = [f"… and {len(diff) - _LONGEST_DIFF:,} more lines"]
    return Problem(f"the output differs from {golden}", None, "\n".join([*diff, _MEND]))


def _but_for_last_bits(text: str) -> str:
    """A solver's float may be 2.08 or a last bit off, which is written ≈ 2.0800 and moves what follows."""
    if "in floats" not in " ".join(text.split()):
        return text
    return re.sub(
        r"about |\.0+\b|(?<=\.)([0-9]*[1-9])0+\b|[\s─]+", r"\1", " ".join(text.split()).replace("≈", "=")
    )


def compare(golden: Path, scenario: Scenario, text: str) -> Comparison:
    """`text` is what would be recorded now. Of an earlier layout, only the results count."""
    if not golden.is_file():
        return Comparison([Problem(f"the golden {golden} is missing", None, _MEND)])
    recorded = read_text(golden)
    layout = int(named[1]) if (named := _FIRST_LINE.match(recorded)) else 1
    if layout == LAYOUT:
        is_same = recorded == text or _but_for_last_bits(recorded) == _but_for_last_bits(text)
        return Comparison([] if is_same else [_diff(golden, recorded, text)])
    if layout > LAYOUT:
        return Comparison([Problem(f"{golden} was recorded by a later rltrace", None, "Upgrade rltrace.")])

    from rltrace.goldens.results import differences

    found = differences(recorded, scenario)[:MOST_PROBLEMS]
    problems = [Problem(cause, Place(Source(f"{golden}:{line}"))) for line, cause in found]
    if problems:
        problems[-1] = problems[-1]._replace(mend=_MEND)
    return Comparison(problems, is_earlier_layout=True)
