"""A course's own letters, and an author's mathematics."""

import json
import re
from pathlib import Path

import pytest

import rltrace
from tests.running import SCENARIOS, cli, write
from tests.test_exports import compiled, needs_latex

OWN = ["--set=symbols={V: U, Q: q, gamma: beta}"]


def test_sutton_and_barto():
    text = cli("run", "sarsa-lecture", "--set=notation=sutton-barto").text
    assert "We take A₀ = left and observe R₁ = 1, S₁ = c." in text and "0.195" in text and ":=" not in text
    assert "Q(S,A) ← Q(S,A) + α·(R + γ·Q(S′,A′) − Q(S,A))" in text
    text = cli("run", "mc-naive", "--set=notation=sutton-barto").text
    assert "G₀ = R₁ + γ·R₂ + γ²·R₃ + γ³·R₄" in text and "Sum(S,A) ← Sum(S,A) + G" in text
    assert "Sum is the sum of a cell's returns" in text and "G(" not in text


def test_sutton_and_barto_start_each_episode_at_0():
    assert "Episode 3 starts in S₀ = d" in cli("run", "ladybug-double-q", "--set=notation=sutton-barto").text


def test_berkeley():
    text = cli("run", "q-learning-lecture", "--set=notation=berkeley").text
    assert "(s, a, s′, r) = (b, right, c, 1)" in text
    assert "sample = r + γ·max Q(s′,·) sample = 1 + 0.5·0.1 = 1.05" in text
    assert "Q(s,a) ← (1 − α)·Q(s,a) + α·sample Q(b,right) ← (1 − 0.1)·0 + 0.1·1.05 = 0.105" in text
    assert (
        ":=" not in text and "difference = " in cli("run", "ladybug-features", "--set=notation=berkeley").text
    )
    lines = cli("run", "q-learning-lecture", "--set=notation=berkeley", "--detail=lines").text
    assert "(1 − 0.1)·0 + 0.1·(1 + 0.5·0.1) = 0.105" in lines


@pytest.mark.parametrize("name", [name for name in SCENARIOS if name != "cliff-learned"])
def test_no_value_changes_and_no_old_letter_is_left(name):
    usual = cli("run", name, "--format=json").json
    for notation in ("sutton-barto", "berkeley"):
        assert cli("run", name, "--format=json", f"--set=notation={notation}", *OWN).json == usual
    own_text = ["--set=about=", "--set=notes=", "--set=title=x", "--set=source="]
    for command in ("run", "analyze"):
        assert not re.findall(
            r".{0,20}(?:γ|(?<![\w-])[QV](?![\w-])).{0,20}", cli(command, name, *OWN, *own_text).text
        )


def test_names_and_the_authors_text_stay_as_they_are():
    world = "world: {transitions: ['V, γ, 1, room V', 'room V, γ, 2, END']}\nabout: V is V(s).\n"
    write("s.yaml", f"{world}algorithm: value-iteration\ngamma: 0.5\nsymbols: {{V: U, gamma: λ}}\nsweeps: 1")
    text = cli("run", "s.yaml").text
    assert "V is V(s)." in text and "U(V) := 1 + 0.5·0" in text and "r + λ·U(room V)" in text
    assert "│ room V │ [0] │ *2 │ γ │" in text


def test_new_names_and_old_ones_may_be_typed():
    run = rltrace.replay("mc-naive", notation="sutton-barto", symbols={"Q": "theta"})
    assert run.value("θ(c,left)") == run.value("Q(c,left)") == run.value("G", "step 1") == 1.75
    assert run.value("Sum(b,left)") == run.value("G(b,left)") == 1.5
    assert rltrace.replay("mc-lecture", notation="sutton-barto").scenario.expect


@pytest.mark.parametrize(
    ("symbols", "said"),
    [
        ("{gamma: λ}", "would stand for both γ and λ"),
        ("{V: Q}", "would stand for both"),
        ("{E: q}", "would be read as the quantity Q"),
        ("{gamma: t}", "already has a meaning"),
        ("{x: y}", "no letter 'x'"),
        ("{V: '\\\\input'}", "cannot be a symbol"),
        ("{gamma: b, γ: c}", "renamed twice"),
    ],
)
def test_symbols_that_would_mislead_are_refused(symbols, said):
    assert said in cli("run", "ladybug-sarsa-lambda", f"--set=symbols={symbols}").refusal


def test_worksheets_feedback_and_the_quiz_follow_the_notation():
    flags = ["--set=notation=berkeley", "--set=symbols={V: U, gamma: λ}", "--set=seed=1"]
    assert cli("worksheet", "ladybug-td0", *flags, "--variants=1", "-o", "out").status == 0
    sheet, answers = (
        Path("out/001/student", name).read_text("utf-8") for name in ("sheet.md", "answers.yaml")
    )
    assert "| s′ | r |" in sheet and "λ = 0.5" in sheet and "V(" not in sheet + answers
    assert "What is U(" in Path("out/moodle.xml").read_text("utf-8") and cli("check", "out").status == 0
    cell, right = re.search(
        r"expect:\n  step 1:\n    (\S+): (\S+)", Path("out/001/scenario.yaml").read_text("utf-8")
    ).groups()
    write("a.txt", f"variant: 001\nstep 1: {cell} = {right}\n")
    assert f"{cell}: {right} is right" in cli("grade", "out", "a.txt").text
    assert cli("grade", "out", "a.txt", "--format=json").json["sheets"][0]["answers"][0]["quantity"][0] == "V"
    text = cli("run", "sarsa-lecture", "--quiz", *flags[:1], *OWN, stdin="0.05\n?\n").text
    assert "New value of q(d,left)?" in text and "with β on the reward too" in text and "α·sample" in text


def about(text, format_name="plain"):
    return cli("run", "sarsa-lecture", f"--set=about={text}", "--format", format_name).text


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"$V_{k+1}(s) \gets \gamma^2$", "Vₖ₊₁(s) ← γ²"),
        (r"$r + \gamma \max_a Q$", "r + γ maxₐ Q"),
        (r"$\max_a Q(s',a)$ is **bold**", "maxₐ Q(s′,a) is bold"),
        (r"$\frac{1}{1-\gamma}$", "1/(1 − γ)"),
        (r"\$x\$ and \*\*y\*\*", "$x$ and **y**"),
    ],
)
def test_mathematics_and_bold(typed, plain):
    assert plain in about(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "$5 and $10",
        r"$\input{x}$",
        "$x^^5c$",
        "$x_1_2$",
        "${x$",
        r"$\text{\x}$",
        "2**3 and 4**5",
        "$a#b$",
        r"$\sqrt[3]{x}$",
    ],
)
def test_all_else_stays_text(typed):
    assert typed in about(typed) and "<math" not in about(typed, "html")
    assert r"\input{" not in about(typed, "latex")


def test_each_format_sets_mathematics_in_its_own_way():
    typed = r"$\gamma^{2}$ **now**"
    assert r"$\gamma ^{2}$ **now**" in about(typed, "markdown")
    assert r"$\gamma ^{2}$ \rlstrong{now}" in about(typed, "beamer")
    assert "<mi>γ</mi>" in about(typed, "html") and '<span class="strong">now' in about(typed, "html")


@needs_latex
@pytest.mark.parametrize("format_name", ["latex", "beamer"])
def test_every_command_on_the_list_compiles(format_name):
    from rltrace.slides import mathematics

    commands = [
        f"$\\{name} x$" for name in (*mathematics._BY_NAME, *mathematics._FUNCTIONS, *mathematics._OF_ONE)
    ]
    odd = [r"$x'^2_a$", r"$\left[ a \right]^2$", r"$\text{a b}_{\frac12}$", r"${}^2 a''$"]
    assert all(mathematics.parsed(source[1:-1]) for source in (*commands, *odd))
    document = rltrace.load("mc-naive").document | {
        "about": "\n".join(" ".join((commands + odd)[i::8]) for i in range(8))
    }
    write(
        "s.yaml",
        json.dumps(document | {"title": r"$\pi^*$", "notation": "sutton-barto", "symbols": {"Q": "value"}}),
    )
    assert cli("run", "s.yaml", "--format", format_name, "-o", "out.tex").status == 0
    assert "value(S,A)" in compiled("out.tex")


def test_a_students_name_is_no_markup():
    assert (
        cli("worksheet", "sarsa-lecture", "--students=$a$ **b**,c", "--format=plain", "-o", "out").status == 0
    )
    assert "$a$ **b**" in "".join(path.read_text("utf-8") for path in Path("out").glob("*/student/sheet.txt"))


def test_a_name_with_a_space_or_one_that_is_a_letter_is_kept_apart_from_ours():
    world = "world: {transitions: ['room G, go a, 1, G', 'G, go a, 2, END']}\nnotation: sutton-barto\n"
    write("s.yaml", f"{world}algorithm: mc-control\ngamma: 1\nepisodes: ['room G, go a, 1, G, go a, 2, END']")
    text = cli("run", "s.yaml", "--quiz", stdin="7\n").text
    assert "The answer: Q(room G,go a) = 3." in text and "Sum is the sum of a cell's returns" in text
    assert "Σβ² = ∞" in cli("analyze", "sarsa-lecture", "--set=symbols={alpha: β}").text


def test_a_sheet_may_give_a_sweeps_values_their_subscript():
    write("a.txt", "sweep 1: V₁(cool) = 2\nsweep 2: V₂(warm) = 1.75\nV₁(cool) = 2\n")
    (sheet,) = json.loads(
        cli("grade", "racecar-value-iteration", "a.txt", "--set=expect=", "--format=json").out
    )["sheets"]
    assert sheet["score"] == 2 and len(sheet["errors"]) == 1
