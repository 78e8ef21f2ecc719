from pathlib import Path

from tests.running import cli, write

SCENARIO = """\
world: {states: [A, B]}
algorithm: td0
gamma: 0.5
alpha: 1/3
init: 2
episodes:
  - A, 4, B
"""


def with_lines(lines=""):
    return write("course/a.yaml", SCENARIO + lines)


def test_a_failure_gives_the_line_both_values_and_the_mistake():
    result = cli("check", with_lines("expect:\n  step 1:\n    V(A): 10/3\n"))
    assert result.status == 1
    assert "course/a.yaml:10:5: at step 1, V(A): expected 10/3, computed 3" in result.out
    assert "(no-discount)" in result.out


def test_a_tilde_allows_half_a_unit_and_is_suggested():
    assert "write ~0.33" in cli("check", with_lines("expect: {step 1: {alpha: 0.33}}")).out
    assert cli("check", with_lines("expect: {step 1: {alpha: ~0.33}}")).status == 0
    assert cli("check", with_lines("expect: {step 1: {alpha: ~0.34}}")).status == 1


def test_an_erratum_that_is_right_fails():
    result = cli("check", with_lines("errata: {step 1: {V(A): 3}}"))
    assert result.status == 1 and "is the right value" in result.out


def test_a_moment_that_never_comes_is_bad_input():
    assert "never reaches step 2" in cli("check", with_lines("expect: {step 2: {V(A): 3}}")).refusal


def test_goldens_are_recorded_compared_and_missed(monkeypatch):
    assert "nothing to check" in cli("check", with_lines()).out
    assert cli("check", "--update", "course").status == 0
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert cli("check", "course").status == 0
    write("course/a.yaml", SCENARIO.replace("4", "7"))
    changed = cli("check", "course")
    assert changed.status == 1 and "+ We observe r₁ = 7" in changed.out
    Path("course/golden/a.txt").unlink()
    assert "is missing" in cli("check", "course").out


def test_update_refuses_a_scenario_that_fails():
    assert cli("check", "--update", with_lines("expect: {end: {V(A): 9}}")).status == 1
    assert not Path("course/golden").exists()


def test_worlds_and_other_yaml_in_a_folder_are_passed_over():
    with_lines("expect: {end: {V(A): 3}}")
    write("course/world.yaml", "states: [A]\nactions: [x]")
    write("course/site.yml", "theme: dark")
    assert "1 ok, 0 failed" in cli("check", "course").text


def test_new_makes_a_file_that_checks_and_never_overwrites():
    assert cli("new", "my.yaml").status == cli("new", "copy.yaml", "--from", "mc-lecture").status == 0
    assert "2 ok" in cli("check", ".").text
    write("my.yaml", "mine")
    assert "already exists" in cli("new", "my.yaml").refusal
    assert Path("my.yaml").read_text() == "mine"


def test_a_scenario_with_a_golden_cannot_be_emptied_unnoticed():
    assert cli("check", "--update", with_lines()).status == 0
    write("course/a.yaml", "")
    assert "the file is empty" in cli("check", "course").refusal
