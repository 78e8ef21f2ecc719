"""A batch of runs by the algorithm's own generator, in floats."""

from collections.abc import Callable, Iterator

import numpy as np

from rltrace.arrays.sparse import Floats
from rltrace.engine.agent import DrawingAgent
from rltrace.engine.chance import Draws
from rltrace.experiments.batch import Batch
from rltrace.experiments.design import Design, Opening
from rltrace.model.episode import Ending
from rltrace.model.events import Frame
from rltrace.model.memory import Memory
from rltrace.model.numbers import Number
from rltrace.model.quantities import Moment

_LOOKS_AT_ONCE = 200_000  # numbers
_PAUSE = Frame(Moment("checkpoint"), [])


class _Recorder(DrawingAgent):
    """Keeps each episode's return and length, and pauses the run at its checkpoints."""

    def __init__(self, design: Design, memory: Memory, draws: Draws) -> None:
        super().__init__(design.scenario, memory, draws, design.odds)
        self.design, self.first_step = design, self.steps
        self.earnings: list[float] = []
        self.lengths: list[float] = []
        self.cuts = 0
        origin = self.steps if design.unit == "steps" else self.episode
        # The last checkpoint comes after whatever is learned at the very end.
        due = set[int]((design.checkpoints[1:-1] + origin).tolist())
        self.due_steps = due if design.unit == "steps" else set()
        self.due_episodes = due - self.due_steps

    def end_step(self) -> Frame | None:
        return _PAUSE if self.steps in self.due_steps else None

    def end_episode(self, s: str) -> Frame | None:
        super().end_episode(s)
        length, self.first_step = self.steps - self.first_step, self.steps
        is_cut = self.ending(s) is Ending.LIMIT
        if not is_cut or length == self.longest:
            self.cuts += is_cut
            if is_cut:
                self.design.check_endless(self.cuts)
            if self.episode <= self.design.episodes:
                self.earnings.append(self.earned)
                self.lengths.append(length)
        return _PAUSE if self.episode in self.due_episodes else None


class _PullRecorder(_Recorder):
    """For a bandit, an episode's length makes way for whether its pull was optimal."""

    def take(self, s: str, a: str) -> tuple[Number, str]:
        self.was_optimal = self.design.measures.is_optimal[self.design.layout.index[s, a]]
        return super().take(s, a)

    def end_episode(self, s: str) -> Frame | None:
        frame = super().end_episode(s)
        self.lengths[-1] = self.was_optimal
        return frame


def _drawn(design: Design, batch: Batch, row: int, run: int, draws: Draws) -> Iterator[Memory]:
    """The memory at each checkpoint."""
    opening = design.opening(run, draws)
    batch.open(slice(row, row + 1), opening)
    memory = opening.memory.copy()
    agent = (_PullRecorder if design.is_bandit else _Recorder)(design, memory, draws)
    if design.amount:
        if not design.is_batch:
            yield memory
        for _ in filter(None, design.scenario.algorithm.run(agent)):
            yield memory
    yield memory
    columns = slice(design.forced, design.forced + len(agent.earnings))
    batch.returns[row, columns], batch.lengths[row, columns] = agent.earnings, agent.lengths
    batch.steps += agent.steps - memory.steps
    batch.cuts += agent.cuts


def _whole(design: Design, batch: Batch, row: int, run: int, draws: Draws) -> Iterator[Memory]:
    """Batch TD learns from all episodes together, so it cannot resume after the forced ones."""
    opening = Opening(design, draws, design.scenario)
    batch.open(slice(row, row + 1), opening)
    yield opening.memory


def one_by_one(
    design: Design, runs: range, report: Callable[[float], None], draws_of: Callable[[int], Draws]
) -> Batch:
    batch, layout, main = Batch(design, len(runs)), design.layout, design.scenario.algorithm.main_table
    looks: list[tuple[int, int, Floats, list[float]]] = []
    for row, run in enumerate(runs):
        memories = (_whole if design.is_batch and design.forced else _drawn)(
            design, batch, row, run, draws_of(run)
        )
        for checkpoint, memory in enumerate(memories):
            others = [
                memory.tables[name][s][a] if name in memory.tables else 0 for name, s, a in design.watched
            ]
            looks.append((row, checkpoint, layout.table(memory.tables[main]), others))
            report((row + checkpoint / len(design.checkpoints)) / len(runs))
        design.check_endless(batch.cuts)
        if len(looks) * layout.size >= _LOOKS_AT_ONCE or run == runs[-1]:
            rows, checkpoints, tables, watched = zip(*looks, strict=True)
            batch.measure(rows, checkpoints, np.array(tables), np.array(watched, float))
            looks = []
    return batch
