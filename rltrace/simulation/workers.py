"""Groups of runs, on a thread for each core. Their results come back in order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from rltrace.model.scenario import Scenario
from rltrace.planning.linear import Floats
from rltrace.simulation.design import Design
from rltrace.simulation.job import Job
from rltrace.simulation.moments import Tally, tally_of

_POLL = 0.1  # seconds


class Reporter(NamedTuple):
    progress: Callable[[float], None] = lambda _: None  # It is told the number of runs done.
    compiling: Callable[[str], None] = lambda _: None  # It is told what is about to be compiled.


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    def __init__(self, designs: Sequence[Design], cores: int, reporter: Reporter) -> None:
        self.designs, self.cores, self.reporter = designs, cores, reporter
        announce = cache(reporter.compiling)
        for design in designs:
            title = design.scenario.algorithm.title
            notice = f"Compiling {title}, once for this computer."
            Job(design, replace(design.scenario, episodes=()), range(0), partial(announce, notice))
        self.running: dict[Job, Design] = {}
        self.finished: list[int] = []  # the runs of each job
        self.is_stopped = False

    def _run(self, design: Design, scenario: Scenario, runs: range) -> tuple[Floats, Any]:
        job = Job(design, scenario, runs, lambda: None)
        self.running[job] = design
        try:
            if self.is_stopped:
                raise CancelledError
            job.run()
        finally:
            del self.running[job]
        self.finished.append(len(runs))
        return job.observer.rows, job.observer.totals

    def _tally(self, design: Design, runs: range) -> Tally:
        with np.errstate(all="ignore"):
            if design.forced_part.has_draws:
                results = [self._run(design, design.scenario_of(run), range(run, run + 1)) for run in runs]
                rows, totals = (
                    np.concatenate([r for r, _ in results]),
                    np.sum([t for _, t in results], axis=0),
                )
            else:
                rows, totals = self._run(design, design.scenario, runs)
            return tally_of(design, rows.reshape(len(runs), -1), int(totals[0]), int(totals[1]))

    def _runs_done(self) -> float:
        looks = (
            job.observer.totals[2] / len(design.checkpoints) for job, design in self.running.copy().items()
        )
        return sum(self.finished) + float(sum(looks))

    def tallies(self) -> Generator[tuple[int, Tally], None, None]:
        """Each comes with its design's index."""
        waiting = deque(
            (index, range(first, min(first + design.group, design.runs)))
            for index, design in enumerate(self.designs)
            for first in range(0, design.runs, design.group)
        )
        started: deque[tuple[int, Future[Tally]]] = deque()
        pool = ThreadPoolExecutor(self.cores)
        try:
            while waiting or started:
                while waiting and len(started) < 4 * self.cores:
                    index, runs = waiting.popleft()
                    started.append((index, pool.submit(self._tally, self.designs[index], runs)))
                self.reporter.progress(self._runs_done())
                if wait([started[0][1]], _POLL).done:
                    index, future = started.popleft()
                    yield index, future.result()
        finally:
            self.is_stopped = True
            for job in self.running.copy():
                job.agent.is_stopped[0] = 1
            pool.shutdown(cancel_futures=True)
