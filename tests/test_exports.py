import csv
import io
import json
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import rltrace
from tests.running import cli, write

NAMES = ["<b>", "</script>", "a_1&%", "\\input{x}", "[/x]", "=1+1", "$x$", "a|b", "*x*", "[x](y)", "#{~^"]
needs_latex = pytest.mark.skipif(
    not all(map(shutil.which, ("pdflatex", "pdftotext"))), reason="pdflatex or pdftotext is not installed"
)


def with_odd_names():
    rows = [
        f"{name}, {name}, 1, {following}" for name, following in zip(NAMES, [*NAMES[1:], "END"], strict=True)
    ]
    prose = [name for name in NAMES if name != "$x$"]  # There it would be mathematics.
    scenario = {"title": " ".join(prose), "about": "\n".join(prose), "world": {"transitions": rows}}
    scenario |= {
        "algorithm": "q-learning",
        "gamma": 0.5,
        "alpha": 0.25,
        "epsilon": 0,
        "episodes": [f"{NAMES[0]}, ..."],
    }
    return write("odd.yaml", json.dumps(scenario))


def small_world_with_odd_names():
    """It is small enough to be drawn."""
    states, actions = NAMES[:5], [*NAMES[5:10], NAMES[10]]
    rows = [f"{s}, {a}, 1, {s2}" for s, a, s2 in zip(states, actions, [*states[1:], states[0]], strict=False)]
    world = {"transitions": [*rows, f"{states[0]}, {actions[-1]}, 0, END"]}
    return write(
        "small.yaml", json.dumps({"world": world, "algorithm": "value-iteration", "gamma": 0.5, "sweeps": 1})
    )


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def assert_names_stay_text(text):
    assert [name for name in NAMES if f"Q({name},{name})" not in text] == []


def test_names_stay_text_in_the_terminal(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert_names_stay_text(cli("run", with_odd_names()).text)


def test_names_stay_text_in_html():
    page = Page(cli("run", with_odd_names(), "--format=html").out)
    assert_names_stay_text(page.text)
    assert page.tags.count("script") == 1 and "b" not in page.tags


def test_names_stay_text_in_markdown():
    markdown = cli("run", with_odd_names(), "--format=markdown").out
    page = Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
    assert all(f"We take a{chr(0x2081 + i)} = {name} and" in page.text for i, name in enumerate(NAMES[:9]))
    assert set(page.tags) <= {
        "h1",
        "h2",
        "p",
        "br",
        "strong",
        "span",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    assert "$x$" not in markdown and "\\text{\\" not in markdown


def test_markdown_has_mathematics_and_tables():
    markdown = cli("run", "sarsa-lecture", "--format=markdown").out
    assert r"$Q(\text{b,right}) := 0 + 0.1\cdot (1 + 0.5\cdot 0.1 - 0) = \mathbf{0.105}$" in markdown
    assert "| b | 0 | **\\*0.105** | 0 |" in markdown


def test_names_stay_text_in_moodle():
    assert cli("worksheet", with_odd_names(), "--variants=1", "-o", "out").status == 0
    pages = [Page(text.text) for text in ElementTree.parse("out/moodle.xml").iterfind(".//questiontext/text")]
    assert_names_stay_text("".join(page.text for page in pages))
    assert not {"b", "script"} & {tag for page in pages for tag in page.tags}


def test_a_spreadsheet_gets_no_formula():
    write("=a.yaml", "student: =1+1\nstep 1: {'Q(d,left)': -1}")
    (row,) = csv.DictReader(io.StringIO(cli("grade", "sarsa-lecture", "=a.yaml", "--format=csv").out))
    assert (row["file"], row["student"]) == ("'=a.yaml", "'=1+1")


def test_a_replay_draws_itself_in_a_notebook():
    page = Page(rltrace.replay("sarsa-lecture")._repr_html_())
    assert "0.195" in page.text and {"table", "svg"} <= set(page.tags) and "script" not in page.tags


def compiled(name):
    """The PDF's text."""
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", name], capture_output=True
    )
    log = Path(name).with_suffix(".log").read_text("latin-1")
    assert done.returncode == 0, log[-2000:]
    assert "Overfull" not in log and "Missing character" not in log
    pdf = Path(name).with_suffix(".pdf")
    return "".join(subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True).stdout.split())


def big_grid():
    grid = "\n".join(["S" + "." * 23, *["." * 24] * 22, "." * 23 + "G"])
    scenario = {"world": {"grid": grid, "step_reward": "-1/3"}, "algorithm": "td0", "gamma": 1, "alpha": 0.5}
    return write("grid.yaml", json.dumps(scenario | {"init": "-100.125", "episodes": ["(0,0), right, ?, ?"]}))


def long_things():
    name = "Žluťoučký-Ж" + "x" * 150
    world = {"states": [name], "actions": [f"action{i}" for i in range(30)]}
    scenario = {
        "title": "Long " * 60,
        "world": world,
        "algorithm": "q-learning",
        "gamma": f"1/{7**20}",
        "alpha": 0.5,
    }
    scenario |= {
        "init": "1/3",
        "episodes": [f"{name}, action0, 1, {name}, action0, 1, END"],
    }
    return write("long.yaml", json.dumps(scenario))


CASES = {
    "the lecture": (lambda: ["sarsa-lecture"], "=0.195"),
    "Monte Carlo": (lambda: ["mc-naive"], "=1.75"),
    "traces": (lambda: ["ladybug-sarsa-lambda", "--detail=lines"], "step2:"),
    "a grid": (lambda: ["gridworld-4x3", "--steps=4"], "0.812"),
    "a large grid": (lambda: [big_grid(), "--detail=full"], "100.125"),
    "odd names": (lambda: [with_odd_names(), "--steps=3:4"], "</script>a_1&%\\input{x}[/x]=1+1"),
    "odd names in a picture": (lambda: [small_world_with_odd_names()], "</script>"),
    "a bandit": (lambda: ["bandit-exercise", "--steps=1"], "truemean"),
    "triangles and wind": (lambda: ["windy-gridworld", "--steps=1"], "wind"),
    "long things": (lambda: [long_things(), "--fractions"], "[U+0416]"),
}


@needs_latex
@pytest.mark.parametrize("format_name", ["latex", "beamer"])
@pytest.mark.parametrize("case", CASES)
def test_latex_compiles_and_stays_on_the_page(case, format_name):
    if format_name == "beamer" and subprocess.run(["kpsewhich", "pgf.sty"], capture_output=True).returncode:
        pytest.skip("Beamer needs PGF, which is not installed")
    arguments, shown = CASES[case]
    assert cli("run", *arguments(), "--format", format_name, "-o", "out.tex").status == 0
    assert shown in compiled("out.tex")
    assert case == "long things" or "is shrunk" not in Path("out.log").read_text("latin-1")


def test_beamer_has_a_frame_a_step_with_overlays():
    frames = cli("run", "q-learning-lecture", "--steps=2", "--format=beamer-frames").out.split(
        "\\begin{frame}"
    )[1:]
    assert len(frames) == 1 and "Step 2: from c, go left" in frames[0] and "\\begin{tikzpicture}" in frames[0]
    assert "\\rlstage{3-}" in frames[0] and "\\only<2->" in frames[0]


@needs_latex
@pytest.mark.parametrize(
    "preamble",
    [r"\documentclass{beamer}\usetheme{Madrid}", r"\documentclass[aspectratio=169]{beamer}\usepackage{tikz}"],
)
def test_frames_go_into_a_deck_of_ones_own(preamble):
    for step in (1, 3):
        assert (
            cli(
                "run", "sarsa-lecture", f"--steps={step}", "--format=beamer-frames", "-o", f"{step}.tex"
            ).status
            == 0
        )
    write(
        "deck.tex", preamble + r"\begin{document}\input{1}\begin{frame}Mine\end{frame}\input{3}\end{document}"
    )
    text = compiled("deck.tex")
    assert (
        text.index("Step1") < text.index("Mine") < text.index("0.195")
        and "Step2" not in text
        and "right,+1" in text
    )


@needs_latex
def test_a_fragment_of_one_step_has_that_alone_and_a_picture_where_tikz_is_loaded():
    assert cli("run", "cliff-walking", "--format=latex-fragment", "--steps=4", "-o", "part.tex").status == 0
    texts = []
    for packages in ("", r"\usepackage{tikz}"):
        write(
            "notes.tex",
            rf"\documentclass{{article}}{packages}\begin{{document}}\input{{part}}\end{{document}}",
        )
        texts.append(compiled("notes.tex"))
    assert all(text.startswith("Step4") and "50.25" in text and "Result" not in text for text in texts)
    assert "cliff" not in texts[0] and "cliff" in texts[1]


@needs_latex
def test_fragments_need_no_package_and_sheets_compile():
    assert cli("run", "sarsa-lecture", "--format=latex-fragment", "-o", "part.tex").status == 0
    write("notes.tex", r"\documentclass{article}\begin{document}\input{part}\input{part}\end{document}")
    assert compiled("notes.tex").count("=0.195here") == 2
    assert cli("worksheet", "mc-lecture", "--variants=1", "--format=latex", "-o", "out").status == 0
    assert "youranswer" in compiled(shutil.copy("out/001/student/sheet.tex", "."))
