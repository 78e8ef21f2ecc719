import os
import unicodedata
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

import rltrace
from rltrace.algorithms.registry import ALGORITHMS
from rltrace.reading.students import read_students
from tests.running import SCENARIOS, cli, write


def make(*flags, scenario="sarsa-lecture", folder="out"):
    return cli("worksheet", scenario, "-o", folder, *flags)


def keys(folder="out"):
    paths = sorted(Path(folder).glob("*/scenario.yaml"))
    return {path.parent.name: yaml.load(path.read_bytes(), yaml.BaseLoader) for path in paths}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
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


@pytest.mark.parametrize(
    "data",
    [
        "Zoë Ng\r\n\r\nO'Hara, Li\r\n".encode("utf-16"),
        "Name\nZoë\u00a0Ng,\n“O’Hara, Li”\n".encode("utf-8-sig"),
        "```\n- Zoë Ng\n\t- O'Hara, Li\n```".encode(),
        'Class 3\nID,Name,Email\n1,Zoë Ng,z@example.org\n2,"O\'Hara, Li",l@example.org\n,,\n'.encode(),
        'Name,Note\n"Zoë\nNg","two\nlines"\n"O\'Hara, Li",\n'.encode(),
        "#;Name\n#1;Zoë Ng\n#2;O'Hara, Li\n".encode(),
        "# week 3\nZoë Ng\n  # late:\nO'Hara, Li\n".encode(),
        "First name;Last name\nZoë;Ng\nO'Hara,;Li\n".encode(),
        "id\tstudent\n\tZoë Ng\n2\tO'Hara, Li\n".encode(),
    ],
)
def test_student_lists_as_people_save_them(data):
    Path("class.csv").write_bytes(data)
    assert read_students("class.csv") == ["Zoë Ng", "O'Hara, Li"]


def test_a_name_listed_twice_is_refused():
    assert (
        "class.txt:3:1: 'ANA' is listed twice"
        in make("--students", write("class.txt", "Ana\nB\nANA")).refusal
    )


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
