"""Files as people save and type them: the clean file's result, or a message that names the cause."""

import os
import subprocess
import unicodedata
from pathlib import Path

import pytest

from tests.running import COMMAND, cli, write

CLEAN = """\
world:
  states: [café, дом]
  actions: [on, no]
algorithm: q-learning
gamma: 0.5
alpha: 1/n
init:
  Q(дом,no): 4
episodes:
  - "café, on, -1, дом, no, 2.5, END"
"""
RESULT = {"café": {"on": 1, "no": 0}, "дом": {"on": 0, "no": 2.5}}
SAVED = {
    "clean": CLEAN.encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "decomposed accents": CLEAN.replace("café,", unicodedata.normalize("NFD", "café,"), 1).encode(),
    "code fence": f"```yaml\n{CLEAN}```\n".encode(),
    **{
        name: CLEAN.replace(old, new).encode()
        for name, old, new in [
            ("tabs", "  ", "\t"),
            ("no-break spaces", " ", "\u00a0"),
            ("capitals", "algorithm: q-learning", "ALGORITHM: Q_Learning"),
            ("Greek keys", "gamma", "γ"),
            ("trailing comma", "END", "END,"),
            ("curly quotes", '"café, on, -1, дом, no, 2.5, END"', "“café, on, -1, дом, no, 2.5, END”"),
            ("Unicode minus", "-1", "−1"),
            ("lone decimal comma", "0.5", "0,5"),
            ("brackets", '"café, on, -1, дом, no, 2.5, END"', "[café, on, -1, дом, no, 2.5, END]"),
            ("wrapped row", "дом, no, 2.5", "дом,\n    no, 2.5"),
            ("flow mapping", "\n  Q(дом,no): 4", " {Q(дом, no): 4,0}"),
        ]
    },
}


@pytest.mark.parametrize("form", SAVED)
def test_gives_the_clean_result(form):
    path = Path("my course/week 1.yaml")
    path.parent.mkdir()
    path.write_bytes(SAVED[form])
    assert cli("run", path, "--format=json").json["final"]["Q"] == RESULT


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_output_is_utf8_under_any_locale(encoding):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": encoding}
    done = subprocess.run(
        [*COMMAND, "run", write("s.yaml", CLEAN)], env=os.environ | locale, capture_output=True
    )
    assert done.stdout.decode() == cli("run", "s.yaml").out


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("2.5", "2,5", 10, "looks like a decimal comma"),
        (": 4", ": 4,000", 8, "thousands comma"),
        ("on, -1", "onn, -1", 10, "Did you mean 'on'?"),
        ("-1, дом", "дом, -1", 10, "The order is s, a, r, s'"),
        (", END", "", 10, "stops after a reward"),
        ("END", "END, on", 10, "has ended"),
        ("alpha", "alpah", 6, "Did you mean 'alpha'?"),
        ("alpha: 1/n", "alpha: 1/n\ngamma: 1", 7, "given twice; the first is on line 5"),
        ("alpha: 1/n", "alpha: 1/n\nlambda: 1", 7, "does not use lambda"),
        ("1/n", "__import__('os').getpid()", 6, "Nothing is run"),
        ("1/n", "!!python/object/apply:os.getpid []", 6, "tags are not read"),
        ("1/n", "t", 6, "at step 2, α = t is 2"),
        ("1/n", "1/n + 1e-12", 6, "is 1.000000000001"),
        ("0.5", "90", 5, "must lie in [0, 1]"),
        ("0.5", ".nan", 5, "must be a number"),
        ("[on, no]", "[on, no", 3, "Close the bracket"),
        ("[on, no]", '["\\e[2J", no]', 3, "control character"),
    ],
)
def test_a_refusal_gives_the_line_and_the_cause(old, new, line, said):
    refusal = cli("run", write("s.yaml", CLEAN.replace(old, new))).refusal
    assert refusal.startswith(f"s.yaml:{line}:") and said in refusal and "\x1b" not in refusal


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("world:\n  grid:\n    S . G\n    . . .\nalgorithm: td0", "YAML folds these rows"),
        ("world:\n  grid: |\n    S . G\n    . .\nalgorithm: td0", "this row has 2 marks"),
        ("world: {transitions: ['A, x, 0, END, 0.33', 'A, x, 1, END, 0.66']}\nalgorithm: td0", "Write 1/3"),
        ("world: {actions: [a]}\nalgorithm: bandit\neta: 1/k", "Write 1/n"),
        ("world: ladybug\nalgorithm: mc-control\ngamma: 1\nepsilon: 1/t", "Use k"),
        ("world: ladybug\nalgorithm: mc-control\ngamma: 1\nepisodes: ['d, left, 1, c']", "has ended"),
        (
            "world: ladybug\nalgorithm: sarsa\ngamma: 1\nalpha: 1\nepisodes: ['d, left, 1, c']",
            "needs the action",
        ),
        ("world: ladybug\nalgorithm: td0\ngamma: 1\nalpha: 1\nepisodes: ['d, left, 1, b']", "rule out"),
        ("world:\n  grid:\n    S . +1\n    # . -1\nalgorithm: td0", "takes a # for a comment"),
        ("world:\n  grid:\n    # . +1\n    S . -1\nalgorithm: td0", "takes a # for a comment"),
        ("world:\n  states: [A]\nactions: [x]\nalgorithm: sarsa", "indent it under 'world:'"),
        ("", "the file is empty"),
    ],
)
def test_what_would_mislead_is_refused(text, said):
    assert said in cli("run", write("s.yaml", text)).refusal


def test_latin_1_is_named():
    Path("s.yaml").write_bytes("title: a\nabout: café".encode("latin-1"))
    assert cli("run", "s.yaml").refusal.startswith("s.yaml:2: the text is not UTF-8")


def test_several_errors_come_together():
    refusal = cli(
        "run", write("s.yaml", CLEAN.replace("0.5", "2").replace("1/n", "1/m").replace("on, -1", "x, -1"))
    )
    assert [line.split(":")[1] for line in refusal.err.splitlines() if line.startswith("s.yaml")] == [
        "5",
        "6",
        "10",
    ]


@pytest.mark.parametrize("secret", ["token: hunter2", "hunter2: [", "states: hunter2\n  x: [", "hunter2\0"])
def test_a_world_path_never_shows_another_file(secret):
    write("secret", secret)
    assert "hunter2" not in cli("run", write("s.yaml", "world: secret\nalgorithm: td0")).refusal


def test_a_world_file_is_found_beside_its_scenario():
    write("course/arms.yaml", "transitions: ['010, 3']")
    write("course/s.yaml", "world: arms.yaml\nalgorithm: bandit\nsample: {steps: 1}")
    assert cli("run", "course/s.yaml", "--format=json").json["final"]["Q"] == {"010": 3}
