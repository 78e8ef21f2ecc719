import os
import re
import shutil
import unicodedata
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

import rltrace
from rltrace.methods import METHODS
from tests.running import ROOT, SCENARIOS, cli, write


def make(*flags, scenario="sarsa-lecture", folder="out"):
    return cli("worksheet", scenario, "-o", folder, "--set=seed=0", *flags)


def keys(folder="out"):
    paths = sorted(Path(folder).glob("*/scenario.yaml"))
    return {path.parent.name: yaml.load(path.read_bytes(), yaml.BaseLoader) for path in paths}


@pytest.mark.parametrize("algorithm", METHODS)
def test_keys_check_and_their_answers_earn_full_marks(algorithm):
    name = next(name for name in reversed(SCENARIOS) if rltrace.load(name).algorithm.name == algorithm)
    sweeps = ["--set=sweeps=2"] * (algorithm == "policy-evaluation")
    assert make("--variants=3", *sweeps, scenario=name).status == 0
    assert "3 ok, 0 failed" in cli("check", "out").text
    for variant, key in keys().items():
        write(f"in/{variant}.yaml", yaml.safe_dump(key["expect"]))
    sheets = cli("grade", "out", "in", "--format=json").json["sheets"]
    assert len({(sheet["score"], sheet["max_score"]) for sheet in sheets}) == 1
    assert sheets[0]["score"] == sheets[0]["max_score"] > 0
    assert all(sheet["score"] == 0 for sheet in cli("grade", "out", "out", "--format=json").json["sheets"])


def test_variants_differ_keep_the_length_and_tell_mistakes_apart():
    assert "Every variant tells" in make("--variants=20").text
    assert len({str((key["episodes"], key["init"])) for key in keys().values()}) == 20
    for path in Path("out").glob("*/scenario.yaml"):
        changes = ({}, {"algorithm": "q-learning"}, {"gamma": 1}, {"alpha": 0.9})
        answers = [tuple(u["exact"] for u in rltrace.replay(path, **change).updates) for change in changes]
        assert len(set(answers)) == 4 and len(answers[0]) == 3
        assert all(10**4 % Fraction(answer).denominator == 0 for answer in answers[0])


def test_keys_hold_where_states_list_their_actions_in_different_orders():
    scenario = "world: {actions: {b: [l, r], c: [r, l]}}\nalgorithm: double-q\ngamma: 0.5\nalpha: 0.5\n"
    make("--variants=30", scenario=write("s.yaml", scenario + "episodes: ['b, l, 1, c, r, 2, c, l, 3, END']"))
    assert "30 ok" in cli("check", "out").text


def test_it_says_which_mistakes_cannot_be_told_apart():
    assert "No variant tells these mistakes apart: no-discount" in make("--variants=3", "--set=gamma=1").text


def test_too_few_variants_is_a_refusal():
    assert "only 4 different" in make("--variants=5", scenario="racecar-policy-iteration").refusal
    assert not os.listdir()


def test_a_world_without_transitions_gets_made_up_steps():
    scenario = (
        "world: {states: [A, B]}\nalgorithm: td0\ngamma: 0.5\nalpha: 0.2\nepisodes: ['A, 1, B, 2, END']"
    )
    assert "made up" in make("--variants=5", scenario=write("s.yaml", scenario)).text
    assert all(key["episodes"][0].endswith("END") and len(key["expect"]) == 2 for key in keys().values())


@pytest.mark.parametrize("scenario", ["sarsa-lecture", "ladybug-double-q"])
def test_students_get_no_answer_and_no_seed(scenario):
    assert make("--variants=4", "--set=seed=20281", scenario=scenario).status == 0
    for variant, key in keys().items():
        given = sorted(Path("out", variant, "student").iterdir())
        assert [path.name for path in given] == ["answers.yaml", "sheet.md"]
        words = set(" ".join(path.read_text("utf-8") for path in given).replace(".\n", " ").split())
        answers = {value for cells in key["expect"].values() for value in cells.values()}
        assert not words & {answer for answer in answers if len(answer) > 3} and "20281" not in words


def test_a_name_always_gets_the_same_variant_and_chooses_no_path():
    make("--students", write("one.txt", "Zoë Ng\n../../etc/x\n/tmp/y\nИван\n"), folder="a")
    make("--students", write("two.txt", "Other\n" + unicodedata.normalize("NFD", "Zoë  Ng")), folder="b")
    (shared,) = keys("a").keys() & keys("b").keys()
    assert shared.startswith("zoe-ng-") and keys("a")[shared] == keys("b")[shared]
    assert len(keys("a")) == 4 and sorted(os.listdir()) == ["a", "b", "one.txt", "two.txt"]


def test_nothing_is_overwritten_without_force():
    write("out/002/student/answers.yaml", "mine")
    write("out/notes.txt", "mine")
    assert "--force" in make("--variants=2").refusal
    assert sorted(os.listdir("out")) == ["002", "notes.txt"]
    assert make("--variants=2", "--force").status == 0 and Path("out/notes.txt").read_text() == "mine"
    assert "Left from another worksheet" in make("--variants=1", "--force").text


def test_moodle_credits_what_grade_does_and_explains_wrong_answers():
    make("--variants=6", scenario="ladybug-expected-sarsa")
    questions = ElementTree.parse("out/moodle.xml").findall("question[@type='numerical']")
    rights = [
        float(Fraction(v)) for key in keys().values() for c in key["expect"].values() for v in c.values()
    ]

    def matched(question, value):
        for answer in question.iterfind("answer"):
            text, tolerance = answer.findtext("text"), float(answer.findtext("tolerance"))
            if text == "*" or abs(float(text) - value) <= tolerance + 1e-12:
                return answer
        return None

    for question, right in zip(questions, rights, strict=True):
        for given in (right, round(right + 1e-9, 4), float(f"{right + 1e-9:.3g}")):
            assert matched(question, given).get("fraction") == "100"
        wrong = question.findall("answer[@fraction='0']")[:-1]
        assert wrong and all(matched(question, float(a.findtext("text"))) is a for a in wrong)
        assert all("is what you get" in answer.findtext("feedback/text") for answer in wrong)


def secretly(folder, *flags, scenario="sarsa-lecture"):
    assert "easy to guess" not in cli("worksheet", scenario, "--variants=4", "-o", folder, *flags).text
    return keys(folder)


@pytest.mark.parametrize("scenario", ["sarsa-lecture", "ladybug-value-iteration", "drawn.yaml"])
def test_the_seed_is_a_secret_that_stays_with_the_keys(scenario):
    write(
        "drawn.yaml",
        "world: ladybug\nalgorithm: td0\ngamma: 0.5\nalpha: 0.5\n"
        "policy: uniform\nseed: 3\nsample: {episodes: 2}",
    )
    first, other = secretly("a", scenario=scenario), secretly("b", scenario=scenario)
    assert first != other and len(first["001"]["expect"]) == len(other["001"]["expect"])
    assert secretly("a", "--force", scenario=scenario) == first
    seed = str(yaml.safe_load(Path("a/seed.txt").read_bytes())["seed"])
    assert secretly("c", f"--set=seed={seed}", scenario=scenario) == first
    assert [path.name for path in Path("a").rglob("*.*") if seed in path.read_text("utf-8")] == ["seed.txt"]


def test_a_seed_that_can_be_guessed_is_said_to_be():
    assert "The seed 0 is easy to guess" in make("--variants=1").text


def test_a_worksheet_of_format_1_is_made_again_by_its_folder_or_by_its_seed():
    shutil.copytree(ROOT / "tests/stored/format-1/homework", "old")
    stored, students = keys("old"), "--students=Student One,Student Two"
    assert "easy to guess" in cli("worksheet", "sarsa-lecture", students, "-o", "old", "--force").text
    assert make(students).status == 0 and keys("old") == keys() == stored


def test_moodle_asks_for_a_decimal_and_keeps_text_from_becoming_emoticons():
    scenario = "world: {states: [n, y], actions: [h, _____]}\nalgorithm: mc-control\ngamma: 0.5\n"
    make("--variants=2", scenario=write("s.yaml", scenario + "episodes: ['n, h, 1, y, h, 2, END']"))
    make(
        "--variants=2",
        folder="v",
        scenario=write(
            "s.yaml", scenario.replace("control", "evaluation") + "episodes: ['n, h, 1, y, h, 2, END']"
        ),
    )
    texts = [
        t.text
        for f in ("out", "v")
        for t in ElementTree.parse(f"{f}/moodle.xml").iterfind(".//*[@format]/text")
    ]
    assert all(any(risk in text for text in texts) for risk in ("( )", "V(n)", "not a fraction"))
    unprotected = "".join(re.sub('<span class="nolink">[^<]*</span>', "", text) for text in texts)
    assert "(" not in unprotected and not any("exactly" in text or "_____" in text for text in texts)


def test_moodle_has_policy_questions_as_multiple_choice():
    make("--variants=3", scenario="ladybug-policy-iteration")
    questions = ElementTree.parse("out/moodle.xml").findall("question[@type='multichoice']")
    expected = [
        v for key in keys().values() for q, v in key["expect"]["iteration 1"].items() if "policy" in q
    ]
    for question, action in zip(questions, expected, strict=True):
        choices = {
            re.sub("<[^>]*>|\\s", "", a.findtext("text")): a.get("fraction") for a in question.iter("answer")
        }
        assert choices == dict.fromkeys(("left", "right", "eat"), "0") | {action: "100"}


def test_sums_and_counts_of_states_beside_features():
    write(
        "linear.yaml",
        "{world: {states: [a], actions: [x, y]}, algorithm: mc-evaluation, gamma: 1, alpha: 0.5, "
        "weights: {p: 1}, features: ['a, 1'], episodes: ['a, x, 1, END']}",
    )
    assert cli("worksheet", "linear.yaml", "--variants=1", "-o", "sheets").status == 0
    sheet = next(Path("sheets").rglob("student/*.md")).read_text("utf-8")
    assert "G(s)" in sheet and "G(s,a)" not in sheet
