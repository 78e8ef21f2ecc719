"""Groups of runs, on a thread for each core. Their results come back in order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from rltrace.simulation.compiler import compiled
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
        self.kernels = [self._kernel(design) for design in designs]
        self.running: dict[Job, Design] = {}
        self.finished: list[int] = []  # the runs of each job
        self.is_stopped = False

    def _kernel(self, design: Design) -> Callable[[int], None]:
        method, job = (
            design.scenario.algorithm,
            Job(design, design.forced_part.changed(episodes=()), range(0)),
        )
        return compiled(
            method.run,
            job.shape,
            lambda: self.reporter.compiling(
                f"Compiling {method.title} for this computer. It takes a few seconds, and is kept for next time."
            ),
        )

    def _run(self, index: int, job: Job) -> Job:
        self.running[job] = self.designs[index]
        try:
            if self.is_stopped:
                raise CancelledError
            job.run(self.kernels[index])
        finally:
            del self.running[job]
        self.finished.append(job.runs)
        return job

    def _tally(self, index: int, runs: range) -> Tally:
        design = self.designs[index]
        with np.errstate(all="ignore"):
            if design.forced_part.has_draws:
                jobs = (Job(design, design.scenario_of(run), range(run, run + 1)) for run in runs)
            else:
                jobs = (Job(design, design.scenario, own) for own in [runs])
            results = [
                (job.observer.rows, job.observer.totals) for job in (self._run(index, job) for job in jobs)
            ]
            rows, totals = zip(*results, strict=True)
            return tally_of(design, np.concatenate(rows).reshape(len(runs), -1), *sum(totals)[:2].tolist())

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
                    started.append((index, pool.submit(self._tally, index, runs)))
                self.reporter.progress(self._runs_done())
                if wait([started[0][1]], _POLL).done:
                    index, future = started.popleft()
                    yield index, future.result()
        finally:
            self.is_stopped = True
            for job in self.running.copy():
                job.agent.is_stopped[0] = 1
            pool.shutdown(cancel_futures=True)
