"""Files that earlier releases wrote. Those in `stored` are never recorded again."""

import re
import shutil
from pathlib import Path
from random import Random

import pytest
import yaml

from rltrace.goldens import recording
from tests.running import ROOT, cli, write

STORED = ROOT / "tests/stored"
EARLIER = sorted(path.stem for path in (STORED / "format-1/course").glob("*.yaml"))


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    write(path, text.replace(old, new, 1))


@pytest.fixture
def course():
    shutil.copytree(STORED / "format-1/course", "course")


def test_goldens_of_format_1_pass_with_a_hint_until_they_are_refreshed(course):
    text = cli("check", "course").text
    assert f"{len(EARLIER)} ok" in text and "safe to refresh them with 'rltrace check --update'" in text
    assert cli("check", "--update", "course").status == 0
    assert "refresh" not in cli("check", "course").text


def test_a_change_of_the_layout_needs_a_new_number():
    """If this fails, raise LAYOUT. These goldens must then be checked by their results."""
    assert cli("check", STORED / "layout-3").status == 0


def test_goldens_of_layout_2_pass_by_their_results():
    count = len(list((STORED / "layout-2").glob("*.yaml")))
    assert f"earlier layout: {count}." in cli("check", STORED / "layout-2").text


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("golden/ladybug-features.txt", "│ moves  │ *1.5 │", "│ moves  │ *1.6 │", "shows 1.6 for w(moves)"),
        ("golden/ladybug-features.txt", "0.5·1·1 = 1.5", "0.5·1·1 = 1.7", "shows 1.7 for w(moves)"),
        ("ladybug-features.yaml", "b, left, 1, -1", "b, left, 1, -2", "the features have no row b, left"),
        ("golden/ladybug-softmax.txt", "τ = 2 ·", "τ = 3 ·", "shows 3 for τ"),
        ("golden/ladybug-dyna-q.txt", "planning = 2", "planning = 3", "other settings"),
        ("tiny.yaml", "2e-10", "9e-10", "the run gives 0.0000000009"),
    ],
)
def test_a_golden_of_layout_2_fails_where_it_differs(file, old, new, said):
    shutil.copytree(STORED / "layout-2", "course")
    edit(f"course/{file}", old, new)
    result = cli("check", "course")
    assert result.status == 1 and said in result.out


@pytest.mark.parametrize("name", EARLIER)
def test_an_earlier_golden_fails_if_any_of_its_results_differs(name, course):
    path = f"course/golden/{name}.txt"
    text = Path(path).read_text("utf-8")
    # The last digit of an equation's result, or of a number in a table.
    results = re.finditer(
        r"(?<= = )[-0-9.]*[0-9]$|(?<=│)(?: +\*?-?[0-9]+\.[0-9]+)(?= +│)", text, re.MULTILINE
    )
    ends = [result.end() for result in results]
    for end in Random(0).sample(ends, min(len(ends), 12)):
        write(path, text[: end - 1] + str((int(text[end - 1]) + 2) % 10) + text[end:])
        result = cli("check", f"course/{name}.yaml")
        assert result.status == 1 and f"{name}.txt:" in result.out, text[end - 60 : end]


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("sarsa-lecture.yaml", "alpha: 0.1", "alpha: 0.2", "shows 0.1 for Q(d,left) at step 1"),
        ("sarsa-lecture.yaml", "epsilon: 1/t", "epsilon: 1/k", "other probabilities"),
        ("golden/sarsa-lecture.txt", "1 + 0.5·0.1 − 0)", "1 + 0.7·0.1 − 0)", "from other numbers"),
        ("golden/sarsa-lecture.txt", "r₂ = 1", "r₂ = 2", "another action, reward or next state"),
        ("golden/sarsa-lecture.txt", "=0.195 here", "=0.196 here", "an erratum"),
        ("golden/sarsa-lecture.txt", "│ right  │", "│ eat    │", "shows eat for the actions of b"),
        ("golden/mc-lecture.txt", "*1.5    0", "*1.6    0", "shows 1.6 for G(d,right)"),
        ("golden/mc-lecture.txt", "─── Result", "", "not the whole output"),
        ("golden/cliff-walking.txt", "●↑↓←", "●↑→←", "the actions of (3,0)"),
        ("racecar-value-iteration.yaml", "sweeps: 2", "sweeps: 1", "the run has no 'Sweep 2'"),
    ],
)
def test_what_an_earlier_golden_shows_is_named_where_it_differs(file, old, new, said, course):
    edit(f"course/{file}", old, new)
    result = cli("check", "course")
    assert result.status == 1 and said in result.out


def test_only_the_current_layout_is_held_to_its_wording(course):
    edit("course/golden/sarsa-lecture.txt", "Ties go to the first", "Ties favour the first")
    assert cli("check", "course").status == cli("check", "--update", "course").status == 0
    edit("course/golden/sarsa-lecture.txt", "Ties go to the first", "Ties favour the first")
    assert cli("check", "course").status == 1


def test_a_golden_from_a_later_release_is_not_guessed_at(course):
    write("course/golden/mc-lecture.txt", f"# rltrace golden, layout {recording.LAYOUT + 1}\n")
    assert "recorded by a later rltrace" in cli("check", "course").out


def test_a_worksheet_of_format_1_is_checked_and_marked():
    homework = STORED / "format-1/homework"
    assert "2 ok" in cli("check", homework).text
    for key in homework.glob("*/scenario.yaml"):
        blank = yaml.safe_load((key.parent / "student/answers.yaml").read_bytes())
        write(
            f"in/{blank['student']}.yaml", yaml.safe_dump(blank | yaml.safe_load(key.read_bytes())["expect"])
        )
    sheets = cli("grade", homework, "in", "--format=json").json["sheets"]
    assert [(sheet["student"], sheet["score"]) for sheet in sheets] == [
        ("Student One", 3),
        ("Student Two", 3),
    ]
