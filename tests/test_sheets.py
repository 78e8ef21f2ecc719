"""Answer sheets as students type them."""

from pathlib import Path

import pytest

from tests.running import cli, write
from tests.test_fairness import KEY
from tests.test_grade import graded, verdicts

REST = "step 3:\n  Q(A,l): 4.8\nstep 4:\n  Q(B,r): 2.5\n"


def marked(sheet, key=KEY):
    result = graded(key, sheet, "--format=json")
    (record,) = result._replace(status=0).json["sheets"]
    return result.status, [answer["given"] for answer in record["answers"]], record["errors"]


@pytest.mark.parametrize(
    "start",
    [
        "step 1:\nQ(A,r): 3.8\nstep 2:\nQ(B,l): 2.71",
        "step 1:\n  Q(A,r) = 3.8\nstep 2:\n\tQ(B,l)=2,71",
        "Dear lecturer,\nhere is homework 3:\n\nStep 1\nQ(A, r) := 3.8\nStep 2.\nQ[B,l] ≈ 2.71",
        "Date: 4.1.2027\nname:\nstep 1:\n  Q(A,r):\n  3.8\nstep 2:\n  Q(B,l):\n2.71",
        "step 1:\n  Q(A,r): 3.8 (not sure)\nstep 2:\n  Q(B,l): 2.71 I think\nThanks!",
        "step 1:\n  Q(A,r): 2 + 0.5*(2 + 0.9*4 - 2)\n    = 3.8?\nstep 2:\n Q(B,l): 2.71 # hard: yes",
        "step 1: Q(A,r): 3.8\nstep 2: target = 2.42, Q(B,l) = 2.71",
        "step 1:\n  target: 5.6, Q(A,r) = 3.8\nstep 2:\n  target: 2.42\n    Q(B,l) = 2.71",
        "step 1: {'Q(A,r)': 3.8, target: ?}\nstep 2: {V: [3.8, 4], Q(B,l): 2.71}",
        "## Step 1\n- **Q(A,r)** = 3.8\n**Step 2:**\n1. `Q(B,l)`: 2.71",
        "| after | quantity | answer |\n| :-- | :-- | --: |\n"
        "| step 1 | Q(A,r) | 3.8 |\n| step 2 | Q(B,l) | 2.71 |",
        'step 1,"Q(A,r)",3.8\nstep 2;Q(B,l);2.71',
        "Step 1 from A:\n  Q(A,r): 3.8\nStep 2 - going left\n  Q(B,l): 2.71",
        "step 1:\n  END\n  END: worth 0\n  gamma = 0.9\n  Q(A,r): 3.8;\n"
        "Now step 2:\n  as in step 1\n  Q(B,l): $2.71$",
        "step 1:\n  max Q(B,.) = 4\n  new q(a,r): 3.8 // max=4\n"
        "For step 2 I get\n  Q(B;l) = 3 - 0.29 => 2.71 ✓",
        "1. Q(A,r) = 3.8\n2. Q(B,l) = 2.71",
        "step 1: 3.8\nstpe 2:\n  Q(B,l): 2.71",
        "t = 1:\n  Q:\n    A: [-, 3.8]\nstep 2:\n  delta: -\nstep 2:\n  Q(B,l): 2.71",
    ],
)
def test_what_a_marker_could_read_is_read(start):
    assert marked(f"{start}\n{REST}") == (0, [3.8, 2.71, 4.8, 2.5], [])


@pytest.mark.parametrize("blank", ["?", "-", "", "...", "???", "…"])
def test_a_blank_costs_its_own_mark(blank):
    assert (
        verdicts(KEY, f"step 1:\n  Q(A,r): {blank}\nstep 2:\n  Q(B,l): 2.71\n{REST}")
        == "blank right right right"
    )


@pytest.mark.parametrize(
    "line",
    [
        "Q(A,r): [",
        "Q(A,r): *three",
        "Q(A,r): 3.8 or 4",
        "Q(A,r): 3.8 because gamma = 0.9",
        "Q(A,r): 38 percent",
        "Q(A,r) - 3.8",
        "Q(A,r):\n  - 3.8",
        "Q(A,r): 3.8; max = 4",
        "Q(A,up): 3.8",
        "I got 3.8 for the first one",
        "Q(A,r): 3.8\n  Q(A,r): 4",
        "Q(A,r): 3.\x008",
    ],
)
def test_a_line_that_cannot_be_read_costs_that_line_alone(line):
    status, given, errors = marked(f"step 1:\n  {line}\nstep 2:\n  Q(B,l): 2.71\n{REST}")
    assert (status, given, len(errors)) == (2, [None, 2.71, 4.8, 2.5], 1)
    assert errors[0].startswith(("a.yaml:2:", "a.yaml:3:"))


@pytest.mark.parametrize("heading", ["Schritt 2:", "second step:", "Step two"])
def test_answers_under_an_unknown_heading_are_not_taken_for_the_moment_above(heading):
    status, given, errors = marked(f"step 1:\n{heading}\n  Q(A,r): 3.8\n{REST}", KEY.replace("B, l", "A, r"))
    assert (status, given) == (2, [None, None, 4.8, 2.5]) and "under no moment" in errors[0]


def test_many_odd_lines_do_not_void_the_rest():
    odd = "".join(f"  Q(A,x{i}): 1\n" for i in range(50))
    assert marked(f"step 1:\n{odd}{REST}")[1] == [None, None, 4.8, 2.5]


def test_a_greeting_in_another_encoding_costs_nothing():
    Path("a.yaml").write_bytes(f"Viele Grüße\n{REST}".encode("cp1252"))
    assert "2 of 4" in cli("grade", write("s.yaml", KEY), "a.yaml").text


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"{\\rtf1\\ansi step 1:\\par Q(A,r): 3.8}", "this is RTF"),
        (b"%PDF-1.7\n\xe2\xe3", "this is a PDF"),
        (b"PK\x03\x04\x14\x00", "this is a spreadsheet"),
        (b"Sorry, I was ill.\nSee you soon", "no answer in this file"),
        (KEY.encode(), "this is a scenario"),
    ],
)
def test_what_is_no_sheet_is_said_to_be_what_it_is(data, said):
    Path("answers.yaml").write_bytes(data)
    assert said in cli("grade", write("s.yaml", KEY), "answers.yaml").refusal
