"""Tasks of runs, on all cores. Their results come back in order."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from rltrace.experiments.batch import Tally
from rltrace.experiments.design import Design
from rltrace.experiments.in_lock_step import LockStepRuns
from rltrace.experiments.one_by_one import one_by_one
from rltrace.model.errors import InputError

Task = tuple[int, range]  # a design's index, and some of its runs
Progress = Callable[[float], None]  # is told the number of runs done
_FEWEST_LANES_A_TASK = 250
_TASKS_A_CORE = 4  # where runs go one by one, so that no core idles for long at the end
_POLL = 0.1
_shared: dict[str, Any] = {}  # in a worker


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def tasks_of(designs: Sequence[Design], cores: int) -> list[Task]:
    tasks = []
    for index, design in enumerate(designs):
        shares = -(-cores // len(designs)) if design.is_lock_step else cores * _TASKS_A_CORE
        shares *= -(-design.runs // (shares * design.most_runs))
        size = max(-(-design.runs // shares), _FEWEST_LANES_A_TASK if design.is_lock_step else 1)
        size = design.group * min(-(-size // design.group), design.most_runs // design.group)
        tasks += [
            (index, range(first, min(first + size, design.runs))) for first in range(0, design.runs, size)
        ]
    return tasks


def _do(design: Design, runs: range, report: Callable[[float], None]) -> Tally:
    with np.errstate(all="ignore"):
        if design.is_lock_step:
            return LockStepRuns(design, runs).run(report).tally()
        return one_by_one(design, runs, report, design.draws).tally()


def _start_worker(designs: Sequence[Design], done: Any) -> None:
    import multiprocessing

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A worker has no drafts to clear away.
    threading.Thread(target=end_with_parent, daemon=True).start()
    _shared.update(designs=designs, done=done)


def _do_in_worker(number: int, task: Task) -> Tally:
    index, runs = task

    def report(share: float) -> None:
        _shared["done"][number] = share * len(runs)

    tally = _do(_shared["designs"][index], runs, report)
    report(1)
    return tally


def tallies(
    designs: Sequence[Design], tasks: Sequence[Task], cores: int, progress: Progress
) -> Iterator[Tally]:
    if min(cores, len(tasks)) > 1:
        yield from _in_parallel(designs, tasks, min(cores, len(tasks)), progress)
        return
    before = 0

    def report(share: float) -> None:
        progress(before + share * len(runs))

    for index, runs in tasks:
        yield _do(designs[index], runs, report)
        before += len(runs)


def _in_parallel(
    designs: Sequence[Design], tasks: Sequence[Task], cores: int, progress: Progress
) -> Iterator[Tally]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait

    context = (
        multiprocessing.get_context("fork")
        if sys.platform == "linux"
        else multiprocessing.get_context("spawn")
    )
    done = context.RawArray("d", len(tasks))
    others = multiprocessing.active_children()
    pool = ProcessPoolExecutor(cores, context, _start_worker, (designs, done))
    waiting = deque(enumerate(tasks))
    started: deque[Future[Tally]] = deque()
    try:
        while waiting or started:
            while waiting and len(started) < 2 * cores:
                started.append(pool.submit(_do_in_worker, *waiting.popleft()))
            progress(sum(done))
            if wait([started[0]], _POLL).done:
                yield started.popleft().result()
    except BrokenExecutor:
        raise InputError("a worker process was stopped, perhaps for lack of memory") from None
    finally:
        for worker in multiprocessing.active_children() if started else ():
            if worker not in others:
                worker.kill()
        pool.shutdown(cancel_futures=True)
