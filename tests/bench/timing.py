"""Timing whole commands, as a user meets them."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

RLTRACE = str(Path(sys.executable).with_name("rltrace"))
MINIMAL = [sys.executable, str(Path(__file__).with_name("minimal.py"))]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def _peak_megabytes(pid):
    """Of one process. The figure from wait4 would not do: it starts at that of the parent."""
    try:
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1000
    except (OSError, IndexError):
        return 0


def once(command, stdin=""):
    peak, is_done = 0, threading.Event()

    def watch():
        nonlocal peak
        while not is_done.wait(0.02):
            peak = max(peak, _peak_megabytes(process.pid))

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as given:
        given.write(stdin)
        given.seek(0)
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdin=given, stdout=output)
        threading.Thread(target=watch).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        is_done.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0, command
        output.seek(0)
        return Timing(seconds, peak or usage.ru_maxrss / 1000, output.read())


def timed(*commands, repeats=3, stdin=""):
    """The median of each command. They take turns, so that a busy moment falls on all alike."""
    rounds = [[once(command, stdin) for command in commands] for _ in range(repeats)]
    return [
        own[0]._replace(seconds=statistics.median(t.seconds for t in own))
        for own in zip(*rounds, strict=True)
    ]


def seconds_of(function, repeats=5):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        function()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def report(what, figures, goal="", is_met=True):
    verdict = f"  [{goal}: {'met' if is_met else 'MISSED'}]" if goal else ""
    print(f"  {what:44} {figures}{verdict}", flush=True)
