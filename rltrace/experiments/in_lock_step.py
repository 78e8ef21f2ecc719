"""A batch of runs by the lock-step kernel: from its blocks of ticks to episodes and checkpoints."""

from collections.abc import Callable

import numpy as np

from rltrace.arrays.choosing import Flags, chooser_for
from rltrace.arrays.lock_step import Block, Lanes
from rltrace.arrays.sparse import Floats, Indices
from rltrace.engine.agent import too_many_steps
from rltrace.experiments.batch import Batch
from rltrace.experiments.design import Design
from rltrace.model import limits

_NUMBERS_A_BLOCK = 40_000  # in each of a block's arrays, which should stay in the cache
_NUMBERS_A_LOOK = 300_000


def _by_lane(flags: Flags) -> tuple[Indices, Indices]:
    """The lane and the tick of each flag, lane by lane."""
    return np.divmod(np.flatnonzero(flags.T), len(flags))


class LockStepRuns:
    def __init__(self, design: Design, runs: range) -> None:
        self.design, self.layout, count = design, design.layout, len(runs)
        self.batch = Batch(design, count)
        openings = [design.shared_opening] if design.shared_opening else list(map(design.opening, runs))
        for index, opening in enumerate(openings):
            self.batch.open(slice(index, index + 1) if len(openings) > 1 else slice(None), opening)
        memories = [opening.memory for opening in openings]
        self.lanes = Lanes(self.layout, chooser_for(self.layout), runs, memories)
        self.first_steps = self.lanes.t.astype(np.intp)
        self.episodes = np.zeros(count, np.intp)  # drawn to their end
        self.last_end = np.full(count, -1)  # the tick of the latest
        self.checkpoint_at = np.full(design.amount + 2, -1, np.int8)
        self.checkpoint_at[design.checkpoints] = np.arange(len(design.checkpoints))
        # The one table that a one-step method has beside its own is a bandit's N.
        counted = [
            [m.tables["N"][s][a] if name == "N" else 0 for name, s, a in design.watched] for m in memories
        ]
        self.pulls = np.broadcast_to(np.array(counted, float), (count, len(design.watched))).copy()
        self.waiting: list[tuple[Indices, Indices, Floats, Floats]] = []  # tables still to be measured

    def run(self, report: Callable[[float], None]) -> Batch:
        lanes, design = self.lanes, self.design
        self._look(None, lanes.lanes, lanes.lanes, np.zeros_like(lanes.lanes))
        while len(running := lanes.lanes):
            steps_before = self._steps(running)
            block = lanes.advance(min(256, max(16, _NUMBERS_A_BLOCK // len(running))))
            last = self._account(block, running, steps_before)
            self._check_schedules(block, running, steps_before, last)
            if not (goes_on := last == len(block.ticks)).all():
                lanes.keep(goes_on)
            design.check_endless(self.batch.cuts)
            if (self.first_steps[lanes.lanes] + self._steps(lanes.lanes) > limits.STEPS + 1).any():
                raise too_many_steps(design.scenario)
            done = self.episodes[lanes.lanes] if design.unit == "episodes" else self._steps(lanes.lanes)
            report(1 - (design.amount - done).sum() / design.amount / len(self.episodes))
        self._measure_waiting()
        return self.batch

    def _steps(self, running: Indices) -> Indices:
        """Every tick is a step, but for the one that starts each episode."""
        begun: Indices = self.episodes[running] + (self.last_end[running] < self.lanes.tick - 1)
        return self.lanes.tick - begun

    def _account(self, block: Block, running: Indices, steps_before: Indices) -> Indices:
        """Keeps what the block brought. Gives each lane's last tick, or the block's length if it goes on."""
        design, batch, ended = self.design, self.batch, self.layout.ended
        lane, tick = _by_lane(block.states[1:] == ended)
        run, counts = running[lane], np.bincount(lane, minlength=len(running))
        rank = np.arange(len(lane)) - (np.cumsum(counts) - counts)[lane]
        episode, end = self.episodes[run] + rank + 1, block.ticks.start + tick
        length = end - np.where(rank, np.roll(end, 1), self.last_end[run]) - 1
        self.episodes[running] += counts
        self.last_end[run] = end

        clock_lane, clock_tick, clock = lane, tick, episode
        if design.unit == "steps":
            is_step = block.states[:-1] != ended
            steps = steps_before + np.cumsum(is_step, axis=0)
            clock_lane, clock_tick = _by_lane(is_step & (self.checkpoint_at.take(steps, mode="clip") >= 0))
            clock = steps[clock_tick, clock_lane]
        checkpoint = self.checkpoint_at.take(clock, mode="clip").astype(np.intp)
        is_due, is_last = checkpoint >= 0, clock == design.amount
        self._look(block, clock_lane[is_due], clock_tick[is_due], checkpoint[is_due])
        self.pulls[running] += self._pulls(block).sum(axis=0)
        last = np.full(len(running), len(block.ticks))
        last[clock_lane[is_last]] = clock_tick[is_last]

        is_real = tick <= last[lane]
        batch.steps += int(
            length[is_real].sum() if design.unit == "episodes" else design.amount * is_last.sum()
        )
        batch.cuts += int(block.is_cut[tick, lane][is_real].sum())
        kept = (is_real & (design.forced + episode <= design.episodes)).nonzero()[0]
        run, column, lane, tick = run[kept], design.forced + episode[kept] - 1, lane[kept], tick[kept]
        batch.returns[run, column] = block.earned[tick, lane]
        batch.lengths[run, column] = (
            design.measures.is_optimal[block.cells[tick, lane]] if design.is_bandit else length[kept]
        )
        return last

    def _pulls(self, block: Block) -> Flags:
        """Tick × lane × watched cell."""
        cells = [self.layout.index[s, a] if name == "N" else -1 for name, s, a in self.design.watched]
        is_pulled: Flags = block.cells[:, :, None] == cells
        return is_pulled

    def _look(self, block: Block | None, lanes: Indices, ticks: Indices, checkpoints: Indices) -> None:
        """A lane has gone on past its checkpoint, so its later updates are undone in a copy of its table."""
        size = self.layout.size
        for first in range(0, len(lanes), at_once := 1 + _NUMBERS_A_LOOK // size):
            lane, tick, checkpoint = (part[first : first + at_once] for part in (lanes, ticks, checkpoints))
            run = self.lanes.lanes[lane]
            tables = self.lanes.tables.transpose(1, 0, 2)[run].reshape(len(run), size)
            tables, pulls = np.ascontiguousarray(tables), self.pulls[run]
            if block:
                is_later = np.arange(len(block.ticks))[:, None] > tick
                cells = block.cells.take(lane, axis=1) + size * np.arange(len(run))
                # Latest first: of several writes to one place, NumPy keeps the last.
                tables.put(cells[is_later][::-1], block.old.take(lane, axis=1)[is_later][::-1])
                if self.design.watched:
                    pulls = pulls + (self._pulls(block)[:, lane] & ~is_later[:, :, None]).sum(axis=0)
            self.waiting.append((run, checkpoint, tables, pulls))
            if size * sum(len(waiting[0]) for waiting in self.waiting) >= _NUMBERS_A_LOOK:
                self._measure_waiting()

    def _measure_waiting(self) -> None:
        if self.waiting:
            self.batch.measure(*map(np.concatenate, zip(*self.waiting, strict=True)))
        self.waiting = []

    def _check_schedules(self, block: Block, running: Indices, steps_before: Indices, last: Indices) -> None:
        for schedule, is_faulty, values in block.faults():
            if (
                is_faulty.any()
                and (is_faulty := is_faulty & (np.arange(len(is_faulty))[:, None] <= last)).any()
            ):
                tick, lane = np.argwhere(is_faulty)[0]
                taken = (block.states[:tick, lane] != self.layout.ended).sum()
                step = int(self.first_steps[running[lane]] + steps_before[lane] + taken)
                value = values[tick, lane]
                raise schedule.error(step, f"is {value:.6g}" if np.isfinite(value) else "has no value")
