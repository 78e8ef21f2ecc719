"""Slides show what teaches, and leave out what does not."""

import re

import pytest

import rltrace
from rltrace.model.episode import Episode
from rltrace.output.staging import staged_lines
from rltrace.output.terminal import as_text
from rltrace.slides.blocks import Role, Sentence
from rltrace.slides.deck import slides_of
from rltrace.slides.view import View
from tests.running import SCENARIOS, cli

EPISODES = [
    "d, right, 1, e, eat, 10, END",
    "b, left, 1, e, eat, 10, END",
    "c, eat, 0, END",
    "d, left, 1, c, eat, 0, END",
]


def sweep(number, *flags):
    return cli("run", "gridworld-4x3", f"--steps={number}", *flags).text.partition("─── Sweep")[2]


def test_alike_backups_are_folded_into_a_line():
    text = sweep(1)
    assert re.findall(r"V\(\d,\d\) :=", text) == ["V(1,3) :=", "V(4,3) :=", "V(4,2) :="]
    assert "V becomes -0.04 in (2,3), (3,3), (1,2) and 5 more." in text
    assert len(re.findall(r"V\(\d,\d\) :=", sweep(1, "--detail=full"))) == 11


@pytest.mark.parametrize("note", ["Look at (3, 1).", "V(3,1) is dull.", "Q((3,1),up) is dull."])
def test_the_backup_that_a_note_is_about_is_worked(note):
    assert "V(3,1) :=" in " ".join(rltrace.replay("gridworld-4x3", notes={"sweep 3": note}).render().split())


def test_a_table_that_did_not_change_is_not_repeated():
    run = rltrace.replay("mc-lecture", episodes=EPISODES)
    assert run.render().count("Q(s,a)  left") + run.render().count("│ Q(s,a)") == 6
    assert run.render("beamer").count("\\begin{frame}") <= 15


def test_an_episode_end_that_changes_nothing_has_a_frame_only_if_it_is_cut_off():
    frames = cli("run", "experiment-step-size", "--format=beamer").text.split("\\begin{frame}")
    [ending] = [frame for frame in frames if "Episode 1:" in frame or "Episode 2:" in frame]
    assert "it is cut off" in ending and "tikzpicture" in ending and "tabular" not in ending


def test_a_result_with_a_wide_picture_is_one_frame():
    assert cli("run", "random-walk-traces", "--format=beamer").text.count("Result after 3 steps") == 1


def test_a_slide_does_not_go_through_all_the_episodes(monkeypatch):
    looks = []
    monkeypatch.setattr(Episode, "has_draws", property(looks.append))
    episodes = ["c, eat, 0, END"] * 100
    assert "Step 100:" in rltrace.replay("sarsa-lecture", episodes=episodes, detail="full").render()
    assert len(looks) < 10 * len(episodes)


def test_titles_say_what_happens():
    titles = [
        slide.title
        for name in ("ladybug-sarsa-lambda", "random-walk", "bandit-exercise")
        for slide in slides_of(rltrace.load(name), View())
    ]
    assert {
        "Step 1: from c, go right",
        "Step 3: in e, choose eat",
        "Step 1: from C to B",
        "Step 2: pull a2",
    } <= set(titles)


@pytest.mark.parametrize("format_name", ["markdown", "latex", "beamer", "html"])
@pytest.mark.parametrize(
    "command",
    [
        "run cliff-walking --set sample.steps=200 --set algorithm=sarsa-lambda --set lambda=0.9 --steps 20",
        "run experiment-bandit --set sample.steps=50",
        "run gridworld-4x4 --set sweeps=12",
        "run windy-gridworld --set algorithm=policy-iteration --set gamma=0.9 --steps 1",
        "analyze windy-gridworld",
        "compare experiment-bandit --set sample.steps=200 --vary eta=0.1,0.2",
    ],
)
def test_no_export_mentions_a_flag(command, format_name):
    text = cli(*command.split(), "--format", format_name).text
    assert not re.search(r"-(\{\})?-(detail|steps|set)", text)
    assert re.search("--(detail|steps)|Changed from", cli(*command.split()).text)


def test_no_bundled_scenario_mentions_a_command():
    for scenario in map(rltrace.load, SCENARIOS):
        texts = [scenario.about, scenario.world.about, *(note.why for note in scenario.notes)]
        assert not re.search("--[a-z]|rltrace ", " ".join(texts)), scenario


def test_compare_shows_the_greedy_policies():
    text = cli("compare", "sarsa-lecture", "--vary=ties=first,random").text.partition("Results")[2]
    assert text.count("greedy") == 3 and "The greedy policies differ in e." in text


def test_each_number_stands_under_its_symbol_in_the_terminal():
    lines = cli("run", "sarsa-lecture", "--steps=3").out.splitlines()
    index = next(i for i, line in enumerate(lines) if line.startswith(" Q(b,right) :="))
    rule, numbers = lines[index - 1 : index + 1]
    assert [rule.index(s) for s in (":=", "·(r", "·Q(s′", "− Q")] == [
        numbers.index(s) for s in (":=", "·(1", "·0.1", "− 0")
    ]


def test_one_colour_is_for_what_is_written_and_one_for_what_is_read(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = cli("run", "q-learning-lecture", "--steps=3").out
    written, read = (set(re.findall(rf"38;5;{colour}m([^\x1b]*)", out)) for colour in (166, 32))
    assert {"Q(b,right)", "0.105", "*0.105"} <= written and {"max Q(s′,·)", "0.1", "[0.1]"} <= read
    assert len(set(re.findall(r"48;5;(\d+)m", cli("run", "gridworld-4x3", "--detail=summary").out))) >= 3


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_facts_and_the_cell_in_question_fit_80_by_24(name):
    scenario = rltrace.load(name)
    for slide in slides_of(scenario, View(steps=(1, 4), is_staged=True)):
        for block in (block for block in slide.blocks if block.is_working and block.reveals):
            lines, first = staged_lines(slide, block.stage, 80, 22)
            screen = " ".join(as_text(lines[first : first + 22]).split())
            row = block.content.rows[-1]
            story = [each.at(block.stage) for each in slide.blocks if each.role is Role.STORY]
            for text in (row.text, *(each.text for each in story if isinstance(each, Sentence))):
                assert " ".join(text.split()[-2:]) in screen, (slide.title, screen)
            assert re.search(r"\*-?[0-9]", screen), (slide.title, screen)


def test_load_and_simulate_print_a_short_summary():
    assert (
        repr(rltrace.load("cliff-walking"))
        == "<Scenario 'SARSA on the cliff': sarsa, 37 × 4 states × actions>"
    )
    results = rltrace.simulate("experiment-cliff", 2, episodes=5)
    assert len(repr(results)) < 300 and "sarsa: 2 runs" in repr(results)


def test_repeat_visits_are_said_not_to_count():
    assert "1 step is a repeat visit, whose return does not count." in cli("run", "mars-rover-mc").text


@pytest.mark.parametrize(
    ("world", "said"),
    [
        (
            {"grid": "S . . G", "slip": 0.6, "step_reward": -1},
            "3 steps, by the likeliest outcomes: right ×3.",
        ),
        ({"grid": "S" + "." * 600 + "G", "step_reward": -1}, "601 steps"),
        ({"grid": "S . G", "bump_reward": 1}, "do not lead from the start to an end"),
        ({"grid": "S . G"}, "on the way all actions tie"),
    ],
)
def test_what_is_said_of_the_greedy_path(world, said):
    scenario = {"world": world, "algorithm": "policy-iteration", "gamma": 0.99}
    assert said in " ".join(rltrace.replay(scenario, detail="summary").render().split())


@pytest.mark.parametrize(
    ("notation", "rules"),
    [
        ("lecture", ["r₁ + γ·r₂ + γ²·Q(s₃,a₃)", "α·(r₃ + γ·Q(s₄,a₄)"]),
        ("sutton-barto", ["R₂ + γ·R₃ + γ²·Q(S₃,A₃)"]),
    ],
)
def test_an_n_step_rule_has_the_indices_of_its_steps(notation, rules):
    text = cli("run", "ladybug-n-step-sarsa", f"--set=notation={notation}").text
    assert all(rule in text for rule in rules)


def test_an_action_that_ends_in_a_digit_is_set_apart_from_its_probability():
    assert "a1: 1 a2: 0" in cli("run", "bandit-exercise").text
