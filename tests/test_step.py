import signal
from pathlib import Path
from random import Random

import pytest

import rltrace
from rltrace.cli.stepping.session import Session
from rltrace.engine import cursor
from rltrace.slides.view import View
from tests.running import cli, write
from tests.terminal import Terminal


def last_page(*commands, scenario="sarsa-lecture", flags=()):
    text = cli("run", scenario, "--step", *flags, stdin="".join(f"{command}\n" for command in commands)).text
    return text[text.rindex("─── ", 0, text.rindex("─── ")) :]


def test_a_step_is_built_up_as_in_the_lecture():
    pages = [last_page(*[""] * count, flags=("--steps", "3:")) for count in range(5)]
    for stage, news in enumerate(["We take a₃ = right.", "observe r₃", "left 7/9", "= 0.105", "0.195"]):
        assert news in pages[stage] and not any(news in page for page in pages[:stage])


@pytest.mark.parametrize(
    ("commands", "place"),
    [("G", "[end]"), ("Gg", "[start]"), ("2", "step 2 of 3"), ("nn", "step 2 of 3"), ("3p", "step 2 of 3")],
)
def test_moves(commands, place):
    assert place in last_page(*commands)


def test_what_cannot_be_done_is_said():
    assert "There is no step 9" in last_page("9")
    assert "is no command" in last_page("x")
    assert "This is the start" in last_page("b")


def test_what_if_another_action_and_back():
    assert "Q(b,right) := 0 + 0.1·(1 + 0.5·0 − 0) = 0.1" in last_page("3", "a eat")
    assert "= 0.105" in last_page("3", "a eat", "r")


def test_what_if_another_outcome():
    assert "Q(s,a1) := 0 + 0.2·(0 − 0) = 0" in last_page("1", "o 2", scenario="bandit-exercise")


def test_what_is_played_on_is_saved_and_replays():
    assert "Saved" in last_page("G", "c right", "s mine")
    assert rltrace.replay("mine.yaml").updates[3]["exact"] == "781/4000"
    saved = Path("mine.yaml").read_text("utf-8")
    assert "already exists" in last_page("1", "s mine") and Path("mine.yaml").read_text("utf-8") == saved


def test_why_lists_the_updates_of_a_cell():
    page = last_page("G", "w Q(s,a1)", scenario="bandit-exercise")
    assert "step 1: Q(s,a1) := 0 + 0.2·(1 − 0) = 0.2" in page and "step 5" in page and "step 2" not in page


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("sarsa-lecture", {}),
        ("sarsa-lecture", {"alpha": "1/7^9", "epsilon": "1/n", "max_steps": 5, "sample": {"steps": 25}}),
        ("mc-lecture", {"max_steps": 4, "sample": {"episodes": 4}}),
        *((name, {}) for name in ("ladybug-sarsa-lambda", "a-and-b-td", "cliff-walking", "student-mdp")),
    ],
)
def test_going_back_always_restores_the_same_slide(name, settings, monkeypatch):
    monkeypatch.setattr(cursor, "WINDOW", 12)  # so that going back has to replay
    pages, random = Session(rltrace.load(name, **settings), View()).pages, Random(1)
    seen = [(pages.slide, pages.stage)]
    while pages.forward():
        seen.append((pages.slide, pages.stage))
    here = len(seen) - 1
    for _ in range(25):
        direction = random.choice((-1, -1, 1))
        for _ in range(random.randint(1, 9)):
            here += direction * (pages.forward() if direction > 0 else pages.back())
            assert (pages.slide, pages.stage) == seen[here]


def test_keys_on_a_terminal():
    with Terminal("run", "sarsa-lecture", "--step") as terminal:
        terminal.wait_for("q quit")
        terminal.press(" \r\x1b[C\x1b[C\x1b[D")  # they arrive together
        terminal.wait_for("step 1 of 3, 3/5")
        terminal.press("3\r")
        assert "0.195" in terminal.wait_for("step 3 of 3, 5/5")
        terminal.press("?")
        terminal.wait_for("what if another action")
        terminal.press("q")
        assert terminal.finish() == 0 and terminal.is_restored


def test_a_small_window_keeps_the_footer_and_scrolls():
    with Terminal("run", "sarsa-lecture", "--step") as terminal:
        terminal.wait_for("q quit")
        terminal.press("3\r")
        terminal.wait_for("5/5")
        terminal.resize(36, 8)
        assert "step 3" in terminal.wait_for("more").splitlines()[-1]
        terminal.press("\x1b[A" * 60)
        terminal.wait_for("We take")


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_the_terminal_is_restored_however_it_ends(stop, status):
    with Terminal("run", "sarsa-lecture", "--step") as terminal:
        terminal.wait_for("q quit")
        terminal.process.send_signal(stop)
        assert terminal.finish() == status and terminal.is_restored
        assert b"Traceback" not in terminal.raw


@pytest.mark.parametrize(
    "length", ["max_steps: 2\nsample: {episodes: 2}", "max_steps: 3\nsample: {steps: 5}"]
)
@pytest.mark.parametrize(
    "method",
    [
        "sarsa",
        "q-learning",
        "mc-control",
        "double-q",
        "n-step-sarsa\nn: 3",
        "n-step-td\nn: 3",
        "sarsa-lambda\nlambda: 1",
    ],
)
def test_a_saved_run_replays_the_same_where_episodes_were_cut_off(method, length):
    world = "world: {start: a, transitions: ['a, go, 1, a', 'a, hop, 2, a']}\npolicy: uniform\n"
    write("s.yaml", f"{world}algorithm: {method}\ngamma: 0.5\nalpha: 0.5\n{length}")
    assert "Saved" in cli("run", "s.yaml", "--step", stdin="G\ns saved.yaml\n").text
    assert cli("run", "saved.yaml", "--format=json").json == cli("run", "s.yaml", "--format=json").json


def test_ctrl_c_is_heard_during_a_long_move():
    with Terminal("run", "cliff-walking", "--step", "--set=sample.steps=9000000") as terminal:
        terminal.wait_for("q quit")
        terminal.press("G")
        terminal.settle()
        terminal.press("\x03")
        assert terminal.finish() == 130 and terminal.is_restored


def test_a_policys_improvement_is_whole_at_80_by_24():
    with Terminal("run", "ladybug-policy-iteration", "--step", rows=24) as terminal:
        terminal.wait_for("q quit")
        terminal.press("1\r")
        text = terminal.wait_for("The policy changes in b, d, e.")
        assert all(f"\n {state} " in text for state in "bcde")
