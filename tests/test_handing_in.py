"""Everybody who hands in has a row, and is held to their own variant."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest
import yaml

from rltrace.output.formats import SLIDE_FORMATS
from tests.running import ROOT, cli, write
from tests.test_class_lists import CANVAS, NAMESAKES
from tests.test_grade import graded, steps
from tests.test_mistakes import SARSA
from tests.test_worksheet import keys, make

CLASS = "Identifier,Full name,Email address\n" + "".join(
    f"Participant {i},First{i} Läst{i},user{i}@example.org\n" for i in (1, 2, 3)
)


def right_sheet(variant, leave_out=()):
    blank = yaml.load(Path("out", variant, "student/answers.yaml").read_bytes(), yaml.BaseLoader)
    sheet = blank | keys()[variant]["expect"]
    return yaml.safe_dump({key: value for key, value in sheet.items() if key not in leave_out})


def rows(*arguments):
    result = cli("grade", *(arguments or ("out", "in")), "--format=csv")
    return result.status, list(csv.DictReader(io.StringIO(result.out)))


@pytest.mark.parametrize(
    ("class_list", "path"),
    [
        (CLASS, "First{i} Läst{i}_{i}_assignsubmission_file/answers.yaml"),
        (CLASS, "Last{i} First{i}_9{i}_assignsubmission_file_answers.yaml"),
        (CLASS, "Participant_{i}_assignsubmission_file_/{first}.yaml"),
        (CLASS, "{own}/answers.yaml"),
        (CLASS, "{own}/student/answers.yaml"),
        (CLASS, "{own}.yaml"),
        (CLASS, "First{i} Läst{i}.yaml.txt"),
        (CLASS, "First{i} Läst{i}/hw3/answers.yaml"),
        (CLASS, "hw3_First{i}_Last{i}.yaml"),
        (CLASS, "user{i}@example.org.yaml"),
        (CANVAS, "last{i}first{i}_410{i}_900{i}_answers.yaml"),
        (CANVAS, "married_LATE_410{i}_900{i}_answers-1.yaml"),
        (CANVAS, "login{i}/mine.yml"),
    ],
)
@pytest.mark.parametrize("leave_out", [(), ("student",), ("student", "variant")])
def test_a_classmates_sheet_is_held_to_ones_own_variant(class_list, path, leave_out):
    make("--students", write("class.csv", class_list))
    first, second, *_ = keys()
    for i, own in ((1, first), (2, second)):
        write("in/" + path.format(i=i, own=own, first=first), right_sheet(first, leave_out))
    status, (author, copier) = rows()
    assert (author["variant"], author["score"], author["error"]) == (first, "3", "")
    assert (copier["variant"], "2" in copier["student"], copier["score"] < "3") == (second, True, True)
    assert (status, f"variant is {second}" in copier["error"]) == (
        (0, False) if "variant" in leave_out else (2, True)
    )


def test_a_students_own_variant_that_is_used_twice_is_reported():
    make("--students", write("class.csv", CLASS))
    for name in "abc":
        write(f"in/{name}.yaml", right_sheet(next(iter(keys()))))
    status, found = rows()
    assert status == 2 and all("is also used by" in row["error"] for row in found)


def test_numbered_variants_may_be_shared_but_names_may_not():
    make("--variants=2")
    for i in (1, 2, 3):
        write(f"in/First{i} Last{i}_{i}_assignsubmission_file/answers.yaml", right_sheet("001"))
    status, found = rows()
    assert (status, [row["student"] for row in found]) == (
        0,
        ["First1 Last1", "First2 Last2", "First3 Last3"],
    )
    write(
        "in/First3 Last3_3_assignsubmission_file/answers.yaml",
        "student: First1 Last1\n" + right_sheet("001", ["student"]),
    )
    status, found = rows()
    assert (
        status == 2
        and "name of another student" in found[2]["error"]
        and found[2]["student"] == "First3 Last3"
    )


@pytest.mark.parametrize(
    "path", ["Participant_{}_assignsubmission_file/a.yaml", "hw_3_100_{}.yaml", "003/{}.yml"]
)
@pytest.mark.parametrize("flag", ["--students=Ana,Ben,Cy", "--variants=3"])
def test_names_that_tell_nothing_accuse_nobody(flag, path):
    make(flag)
    for number, variant in enumerate([*keys()][:2], 7):
        write(f"in/{path.format(number)}", right_sheet(variant))
    status, found = rows()
    assert (status, [row["score"] for row in found]) == (0, ["3", "3"])


def test_somebody_who_is_not_on_the_list_is_reported():
    make("--students=Ana,Ben")
    for sender, variant in zip(("Ana_1", "Cy_2"), keys(), strict=True):
        write(f"in/{sender}_assignsubmission_file/answers.yaml", right_sheet(variant))
    assert "'Cy' is not on the class list" in cli("grade", "out", "in").refusal


def test_a_blank_sheet_beside_other_work_is_reported():
    make("--variants=2")
    shutil.copytree("out/001/student", "in/a")
    assert "the answers may be in" in cli("grade", "out", "in").refusal


def test_namesakes_are_told_apart_by_their_variants():
    make("--students", write("class.csv", NAMESAKES))
    for number, variant in enumerate(keys()):
        write(f"in/First1 Last1_{number}_assignsubmission_file/answers.yaml", right_sheet(variant))
    status, found = rows()
    assert (status, [row["score"] for row in found]) == (0, ["3", "3"])


def test_a_worksheet_of_format_1_knows_its_students_by_their_folders():
    shutil.copytree(ROOT / "tests/stored/format-1/homework", "out")
    write("in/twostudent_7_9001_answers.yaml", right_sheet(next(iter(keys()))))
    status, (row,) = rows()
    assert status == 2 and row["variant"].startswith("student-two")


def test_only_a_variants_own_folder_chooses_it():
    make("--variants=3")
    assert (
        "does not say" in cli("grade", "out", write("week/3/a.yaml", right_sheet("001", ["variant"]))).refusal
    )
    assert rows("out", write("week/3/a.yaml", right_sheet("001")))[1][0]["score"] == "3"
    assert rows("out", write("003/answers.yaml", right_sheet("003", ["variant"])))[1][0]["score"] == "3"
    assert "variant is 003" in cli("grade", "out", write("003/answers.yaml", right_sheet("001"))).refusal


def test_a_sheet_must_belong_to_a_variant():
    make("--students", "Ana,Ben")
    ana, ben = keys()
    assert rows("out", write("a.yaml", "name: ANA"))[1][0]["variant"] == ana
    assert "does not say its variant" in cli("grade", "out", write("a.yaml", "step 1:")).refusal
    assert "no variant '../x'" in cli("grade", "out", write("a.yaml", "variant: ../x")).refusal
    assert f"variant is {ana}" in cli("grade", "out", write("a.yaml", f"name: Ana\nvariant: {ben}")).refusal
    assert "no variant" in cli("grade", f"out/{ana}/scenario.yaml", f"out/{ben}/student/answers.yaml").refusal


@pytest.mark.parametrize("name", ["scan.pdf", "sheet.md", "sheet.txt", "solution.txt", "scenario.yaml"])
@pytest.mark.parametrize("has_answers", [False, True])
def test_everyone_who_handed_in_anything_has_a_row_in_every_format(name, has_answers):
    make("--students", write("class.csv", CLASS))
    first, second, _ = keys()
    write("in/First1 Läst1_1_assignsubmission_file/answers.yaml", right_sheet(first))
    text = "%PDF" if name == "scan.pdf" else right_sheet(second) if has_answers else "Nothing yet, sorry"
    write(f"in/First2 Läst2_2_assignsubmission_file/{name}", text)
    for flags in ([f"--format={each}"] for each in (*SLIDE_FORMATS, "json", "csv")):
        for detail in ("summary", "full"):
            result = cli("grade", "out", "in", *flags, "--detail", detail, "--feedback=back")
            assert result.status == 2 and "First2" in result.out and name in result.err
    assert len(list(Path("back").iterdir())) == 2


def test_what_comes_with_a_sheet_is_passed_over_and_the_marks_are_no_submission():
    make("--variants=2")
    shutil.copytree("out/001/student", "in/a")
    write("in/a/answers.yaml", right_sheet("001"))
    write("in/a/working.pdf", "%PDF")
    for _ in range(2):
        result = cli("grade", "out", "in", "-o", "in/marks.csv", "--feedback=in/back")
        assert result.status == 0 and "working.pdf: passed over" in result.err
    assert len(Path("in/marks.csv").read_text("utf-8").splitlines()) == 2


@pytest.mark.parametrize(
    ("sheets", "scan"),
    [
        (["answers.yaml"], "late.pdf"),
        (["a.one.yaml"], "a.two.pdf"),
        (["w/answers.yaml", "w/b.yaml"], "w/c.pdf"),
    ],
)
def test_another_students_pdf_beside_a_sheet_has_its_row(sheets, scan):
    for sheet in sheets:
        write(f"in/{sheet}", steps("2.92"))
    write(f"in/{scan}", "%PDF")
    status, found = rows(write("s.yaml", SARSA), "in")
    assert (status, [row["score"] for row in found]) == (2, ["1"] * len(sheets) + [""])


def test_a_file_of_marks_starts_with_the_mark_that_excel_needs():
    assert graded(SARSA, "student: Zoë", "-o", "marks.csv").status == 0
    assert Path("marks.csv").read_bytes().startswith("file,".encode("utf-8-sig"))


def gradescope(*arguments):
    status = cli("grade", *arguments, "--format=gradescope", "-o", "results.json").status
    return status, json.loads(Path("results.json").read_text("utf-8"))


def test_gradescope_hides_marks_and_answers_until_they_are_published():
    status, results = gradescope(write("s.yaml", SARSA), write("a.yaml", steps("3", "4.74")))
    tests = results.pop("tests")
    assert (status, results["score"], results["stdout_visibility"]) == (0, 1, "hidden")
    assert results["output"] == "Your sheet was read. Marks and feedback appear once they are published."
    assert {test["visibility"] for test in tests} == {"after_published"} and "γ left out" in tests[0][
        "output"
    ]
    assert [(t["name"], t["score"], t["max_score"], t["status"]) for t in tests[:2]] == [
        ("step 1, Q(u,x)", 0, 1, "failed"),
        ("step 2, Q(v,x)", 1, 1, "passed"),
    ]


@pytest.mark.parametrize(
    ("files", "given", "said"),
    [
        ([], [], "no answer sheet was handed in"),
        ([], ["in"], "no answer sheet was handed in"),
        ([], ["in/answers.yaml"], "cannot be read"),
        (["a.yaml", "b.yaml"], ["in"], "2 answer sheets were handed in"),
    ],
)
def test_gradescope_always_gets_a_result(files, given, said):
    Path("in").mkdir()
    for name in files:
        write(f"in/{name}", steps("2.92"))
    status, results = gradescope(write("s.yaml", SARSA), *given)
    assert (status, results["score"], results["tests"]) == (2, 0, []) and said in results["output"]


def test_gradescope_does_not_quote_a_key_that_is_broken():
    make("--variants=1")
    write("out/001/scenario.yaml", Path("out/001/scenario.yaml").read_text("utf-8") + "    Q(z,z): 7.125\n")
    status, results = gradescope("out", "out/001/student/answers.yaml")
    assert status == 2 and "tell your lecturer" in results["output"] and "7.125" not in results["output"]


def test_gradescope_gets_a_result_even_without_a_key():
    status, results = gradescope("no-such-homework", write("a.yaml", steps("2.92")))
    assert status == 2 and "tell your lecturer" in results["output"]
