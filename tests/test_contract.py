"""Every bundled scenario works in every command and format."""

import csv
import io
import re

import jsonschema
import pytest
import yaml
from rich.cells import cell_len

import rltrace
from rltrace.methods import METHODS
from rltrace.output.formats import SLIDE_FORMATS
from tests.running import ROOT, SCENARIOS, cli


def test_expectations_errata_and_goldens_hold():
    result = cli("check")
    assert result.status == 0, result.out + result.err
    assert result.out.count("golden") == len(SCENARIOS)


def test_every_algorithm_has_a_scenario():
    assert {rltrace.load(name).algorithm.name for name in SCENARIOS} == set(METHODS)


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_format_has_the_terminals_numbers(name):
    def decimals(text):
        return set(re.findall(r"[0-9]+\.[0-9]+", text))

    plain = cli("run", name, "--format=plain").out
    assert max(map(cell_len, plain.splitlines())) <= 80
    # A picture of a grid has colours for some numbers, and a frame works fewer look-aheads than a terminal.
    written = "\n".join(re.findall(r":=.*", plain))
    for format_name in SLIDE_FORMATS:
        is_shorter = format_name != "markdown" and ("The map" in plain or "Look one step ahead" in plain)
        shown = decimals(cli("run", name, "--format", format_name).text)
        assert shown >= decimals(written if is_shorter else plain), format_name
    updates = cli("run", name, "--format=json").json["updates"]
    rows = list(csv.DictReader(io.StringIO(cli("run", name, "--format=csv").out)))
    assert updates and [(r["cell"], float(r["new"])) for r in rows] == [
        (u["cell"], u["new"]) for u in updates
    ]


@pytest.mark.parametrize("name", SCENARIOS)
def test_step_quiz_compare_and_analyze(name):
    assert "[end" in cli("run", name, "--step", stdin="\nn\nn\np\nG\n").text
    assert re.search("Score: 0 of [1-9]", cli("run", name, "--ask", stdin="?\n?\n?\n" * 4).text)
    assert "They never part" in cli("compare", name, "--vary", "digits=3,4").text
    assert "final table" in cli("analyze", name).text


def test_the_schema_takes_what_is_bundled_and_refuses_a_misspelt_key():
    validator = jsonschema.Draft202012Validator(cli("schema").json)
    for name in SCENARIOS:
        validator.validate(document := yaml.safe_load((ROOT / f"scenarios/{name}.yaml").read_bytes()))
    assert not validator.is_valid(document | {"alhpa": 1})


def test_list_groups_by_course():
    text = cli("list").text
    assert text.index("SMU lecture 3") < text.index("sarsa-lecture") < text.index("Sutton and Barto")
    assert {entry["name"] for entry in cli("list", "--format=json").json["scenarios"]} == set(SCENARIOS)
