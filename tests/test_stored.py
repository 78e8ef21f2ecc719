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
    """If this fails, raise LAYOUT. These goldens are then checked by their results."""
    assert cli("check", STORED / "layout-2").status == 0


def test_goldens_of_layout_2_survive_the_next_layout(monkeypatch):
    monkeypatch.setattr(recording, "LAYOUT", recording.LAYOUT + 1)
    assert "earlier layout: 3." in cli("check", STORED / "layout-2").text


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


LONG = "a state with a name that is very long"


@pytest.mark.parametrize(
    "settings",
    [
        *(
            f"world: {{grid: S . . . 1, actions: [left, right]}}\nalgorithm: sarsa\nalpha: 0.1\n"
            f"epsilon: 0.3\nsample: {{episodes: 2}}\nseed: {seed}"
            for seed in range(4)
        ),
        f"world: {{start: {LONG}, transitions: ['{LONG}, x, 1, {LONG}, 1/2', '{LONG}, x, 2, END, 1/2']}}"
        "\nalgorithm: batch-td\nsample: {episodes: 5}",
    ],
)
def test_narrow_and_split_tables_of_an_earlier_golden_are_read(settings, monkeypatch):
    write("course/a.yaml", f"{settings}\ngamma: 0.9\n")
    assert cli("check", "--update", "course").status == 0
    monkeypatch.setattr(recording, "LAYOUT", recording.LAYOUT + 1)
    assert cli("check", "course").status == 0


def test_a_tiny_number_in_an_earlier_golden_counts(monkeypatch):
    write(
        "course/a.yaml",
        "world: {transitions: ['A, x, 2e-10, END']}\nalgorithm: value-iteration\ngamma: 1\ndigits: 10",
    )
    assert cli("check", "--update", "course").status == 0
    monkeypatch.setattr(recording, "LAYOUT", recording.LAYOUT + 1)
    edit("course/a.yaml", "2e-10", "9e-10")
    assert cli("check", "course").status == 1
