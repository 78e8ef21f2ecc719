"""Class lists as people and course platforms save them."""

from pathlib import Path

import pytest
import yaml

from rltrace.coursework.students import read_students
from tests.running import write
from tests.test_worksheet import keys, make

CANVAS = (
    "Student,ID,SIS Login ID,Section,Quiz (9)\n,,,,Manual Posting\n    Points Possible,,,,3.00\n"
    '"Last1, First1",4101,login1,A,\n"Last2, First2",4102,login2,A,\n"Student, Test",4199,f00d,A,\n'
)
NAMESAKES = "Name,Email\nFirst1 Last1,one@example.org\nFirst1 Last1,two@example.org\n"
BOTH = ["First1 Last1", "First2 Last2"]


def names(text, columns=None):
    return [owner.student for owner in read_students(write("class.csv", text), columns)]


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
    assert [owner.student for owner in read_students("class.csv")] == ["Zoë Ng", "O'Hara, Li"]


def test_a_name_listed_twice_is_refused():
    assert (
        "class.txt:3:1: 'ANA' is listed twice"
        in make("--students", write("class.txt", "Ana\nB\nANA")).refusal
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CANVAS, ["Last1, First1", "Last2, First2"]),
        (
            "FirstName,LastName,ID,Section\n Points Possible,,,\nFirst1,Last1,1,A\n"
            "First2,Last2,2,A\nTest,Student,3,A",
            BOTH,
        ),
        ("Students,,\nNo,Name,Email\n1,First1 Last1,a@example.org\n2,First2 Last2,b@example.org", BOTH),
        ("Participants\nName\nFirst1 Last1\nFirst2 Last2", BOTH),
        ("sep=;\nVorname;Nachname;E-Mail-Adresse\nFirst1;Last1;a@example.org\nFirst2;Last2;", BOTH),
        ("Vorname,Name\nFirst1,Last1\nFirst2,Last2", BOTH),
        ("Prénom,Nom\nFirst1,Last1\nPrénom,Nom\nFirst2,Last2", BOTH),
        ("Name,Surname,ID\nFirst1,Last1,1\nFirst2,Last2,2", BOTH),
        ("Name,ID,Email\nFirst1 Last1,1,a@example.org\nFirst2 Last2,2,\nTotal,3,", BOTH),
        ("Full name,First name\nFirst1 Last1,First1\nFirst2 Last2,First2", BOTH),
        ("Name,ID,Section\nFirst1 Last1,1,A\nFirst2 Last2,,", BOTH),
        ("Student,Name\n1001,First1 Last1\n1002,First2 Last2", BOTH),
        ("Name,Family,Student #\nFirst1,Last1,1\nFirst2,Last2,2", BOTH),
        ("Email\na@example.org\nb@example.org", ["a@example.org", "b@example.org"]),
        ("Ana\nBen\nStudent\nCy", ["Ana", "Ben", "Student", "Cy"]),
        ("1. First1 Last1\n2. First2 Last2", BOTH),
        ("Identifier,Status\nParticipant 7,Late\nParticipant 8,", ["Participant 7", "Participant 8"]),
        ("Last Name\tFirst Name\tUsername\nL\tF\tf1\nT_PreviewUser\tT\tt_previewuser", ["L F"]),
    ],
)
def test_only_the_students_are_read_and_with_their_whole_names(text, expected):
    assert names(text) == expected


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("First1 Last1,1001,a@example.org\nFirst2 Last2,1002,b@example.org", "1"),
        ("First1 Last1,Student,a@example.org\nFirst2 Last2,Student,b@example.org", "1"),
        ("First1 Last1, a@example.org\nFirst2 Last2, b@example.org", "1"),
        ("1001\tFirst1\tLast1\n1002\tFirst2\tLast2", "2,3"),
        ("Ad;Soyad\nFirst1;Last1\nFirst2;Last2", "ad, Soyad"),
        ("First name,Soyad,Email\nFirst1,Last1,a@example.org\nFirst2,Last2,b@example.org", "1,2"),
    ],
)
def test_columns_that_cannot_be_told_are_refused_until_they_are_named(text, columns):
    assert "--name-columns" in make("--students", write("class.csv", text)).refusal
    assert names(text, columns) == BOTH
    assert "no columns 'nom,9'" in make("--students=class.csv", "--name-columns=nom,9").refusal


def test_a_column_that_may_hold_the_rest_of_each_name_is_asked_about():
    assert "'Soyad' may hold" in make("--students", write("c.csv", "Name,Soyad\nAna,Kaya\nBen,Demir")).refusal
    assert names("Name,Group\nAna,A\nBen,B") == names("Name,Tutor\nAna,Kaya\nBen,Kaya") == ["Ana", "Ben"]


@pytest.mark.parametrize("title", ["Reinforcement learning 2027,,", "Class list", "Who is here:"])
def test_a_title_above_plain_names_is_no_student(title):
    assert "may be a title" in make("--students", write("c.txt", f"{title}\nAna\nBen")).refusal


def test_a_name_that_the_separator_splits_is_refused():
    assert (
        "more cells than the header" in make("--students", write("c.csv", "Name,ID\nLast1, First1,7")).refusal
    )


def test_a_spreadsheet_is_said_to_be_one():
    Path("class.xlsx").write_bytes(b"PK\x03\x04\x14\x00")
    assert "this is a spreadsheet" in make("--students=class.xlsx").refusal


def test_ids_and_emails_stay_with_the_keys():
    make("--students", write("c.csv", "Name,ID number,Email address\nFirst1 Last1,S001,one@example.org"))
    (about,) = Path("out").glob("*/student.yaml")
    assert yaml.safe_load(about.read_bytes()) == {
        "name": "First1 Last1",
        "email": "one@example.org",
        "ids": {"ID number": "S001"},
    }


def test_namesakes_get_variants_of_their_own_and_a_latecomer_takes_nobodys():
    make("--students", write("c.csv", NAMESAKES.rpartition("First1")[0]))
    first = keys()
    make("--students", write("c.csv", NAMESAKES), "--force")
    assert len(keys()) == 2 and first.items() <= keys().items()
