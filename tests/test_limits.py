"""Refusals under caps on memory and processor time, and endings that leave nothing half written."""

import os
import resource
import signal
import subprocess
import time
from fractions import Fraction
from pathlib import Path

import pytest

import rltrace
from rltrace.engine.run import Run
from tests.running import COMMAND, cli, write

BASE = "world: ladybug\nalgorithm: q-learning\ngamma: 0.5\nalpha: 0.1\n"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 10)
)
LONG_RUN = ["run", "experiment-cliff", "--set", "sample.steps=5000000", "--format", "csv"]


def names(count):
    return ", ".join(f"n{i}" for i in range(count))


def capped(*arguments, file_bytes=None):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        if file_bytes:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [*COMMAND, *arguments], capture_output=True, text=True, preexec_fn=cap, env=environment
    )
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


FILES = {
    "size": (lambda: "#" * 10_000_001, "10 MB"),
    "alias bomb": (lambda: BOMB, "10 MB"),
    "alias cycle": (lambda: "a: &a [*a]", "alias"),
    "nesting": (lambda: "a: " + "[" * 100_000, "limit is 50"),
    "states": (lambda: f"world: {{states: [{names(100_001)}]}}\nalgorithm: td0", "limit is 100,000"),
    "pairs": (
        lambda: f"world: {{states: [{names(2001)}], actions: [{names(1000)}]}}\nalgorithm: td0",
        "limit is 2,000,000",
    ),
    "times": (
        lambda: BASE + "episodes: [{episode: 'd, left, 1, c', times: 1000000000}]",
        "limit is 10,000,000",
    ),
    "sample": (lambda: BASE + "sample: {steps: 10000001}", "limit is 10,000,000"),
    "endless": (
        lambda: BASE + "policy: {b: left, c: left, d: left, e: left}\nsample: {episodes: 1}",
        "100,000",
    ),
    "sweeps": (lambda: "world: ladybug\nalgorithm: value-iteration\ngamma: 1\nsweeps: 100001", "100,000"),
    "power": (lambda: BASE + "epsilon: 9^9^9", "overflows"),
    "schedule": (lambda: BASE + "epsilon: " + "0+" * 100 + "0", "limit is 200"),
    "exponent": (lambda: BASE + "init: 1e999999999", "limit of 100"),
    "long number": (lambda: BASE + "init: " + "1" * 101, "limit of 100"),
    "digits": (lambda: BASE + "digits: 16", "limit is 15"),
}


@pytest.mark.parametrize("case", FILES)
def test_a_file_past_a_limit(case):
    text, said = FILES[case]
    assert said in capped("run", write("s.yaml", text()), "--detail", "summary")


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("simulate experiment-cliff --runs 1000001", "limit is 1,000,000"),
        (f"simulate experiment-cliff --vary seed={','.join(map(str, range(101)))}", "limit is 100"),
        ("worksheet sarsa-lecture --variants 2001 -o out", "limit is 2,000"),
        ("worksheet experiment-cliff --variants 1 -o out --set sample.steps=9000000", "limit is 200"),
    ],
)
def test_a_flag_past_a_limit(command, said):
    assert said in capped(*command.split())
    assert not os.listdir()


@pytest.mark.parametrize(
    "command", ["run mc-lecture -o kept.txt", "worksheet mc-lecture --variants 3 -o out"]
)
def test_a_full_disk_leaves_everything_as_it_was(command):
    write("kept.txt", "mine")
    assert "cannot be written" in capped(*command.split(), file_bytes=2000)
    assert os.listdir() == ["kept.txt"] and Path("kept.txt").read_text() == "mine"


def test_a_full_standard_output():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "run", "mc-lecture"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "rltrace: No space left on device\n")


@pytest.mark.parametrize("command", ["run mc-lecture -o", "new", "worksheet mc-lecture --variants 1 -o"])
def test_a_folder_that_cannot_be_written(command):
    # Permissions do not stop root, so this is a folder that nobody can write to.
    assert "cannot be written" in cli(*command.split(), "/proc/out").refusal


def test_an_input_is_never_overwritten():
    assert "one of the inputs" in cli("run", write("s.txt", BASE), "-o", "./s.txt").refusal
    assert Path("s.txt").read_text() == BASE


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*COMMAND, *LONG_RUN], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
@pytest.mark.parametrize("command", [LONG_RUN, ["worksheet", "mc-lecture", "--variants", "2000"]])
def test_being_stopped_leaves_no_file(command, stop, status):
    with subprocess.Popen([*COMMAND, *command, "-o", "out"], stderr=subprocess.PIPE) as process:
        while not os.listdir() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read().strip(), os.listdir()) == (status, b"", [])


def test_batch_td_counts_the_repeats_of_an_episode_at_once():
    episodes = ["A, 0, B, 0", {"episode": "B, 1", "times": 9_999_990}, {"episode": "A, 0, B, 3", "times": 4}]
    scenario = {"world": {"states": ["A", "B"], "actions": []}, "algorithm": "batch-td", "gamma": 1}
    replay = rltrace.replay(scenario | {"episodes": episodes, "notes": {"episode 5000000": "Halfway."}})
    assert replay.value("V(A)") == Fraction(9_999_990 + 12, 9_999_995)
    assert "Episode 5000000: it is over" in (text := replay.render()) and "after 10,000,000 steps" in text
    assert replay.updates[0]["episode"] == 9_999_995


def test_values_asked_for_in_order_take_one_run(monkeypatch):
    replay = rltrace.replay("cliff-walking", sample={"steps": 300})
    updates, runs, begin = replay.updates, [], Run.frames_as_computed
    monkeypatch.setattr(Run, "frames_as_computed", lambda run: runs.append(run) or begin(run))
    for update in [*updates, updates[7]]:
        assert float(replay.value(update["cell"], f"step {update['step']}")) == update["new"]
        assert replay.value(update["cell"]) == replay.value(update["cell"], "end")
    assert len(runs) == 2
