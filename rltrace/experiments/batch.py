"""What is kept of some runs, and its means and spreads."""

from dataclasses import dataclass

import numpy as np

from rltrace.arrays.sparse import Floats
from rltrace.experiments.design import Design, Opening
from rltrace.model.errors import InputError


@dataclass
class Moments:
    """Of each column, over the runs that have a value there."""

    count: Floats
    mean: Floats
    squares: Floats  # of the deviations from the mean

    @classmethod
    def of(cls, rows: Floats) -> "Moments":
        is_known = rows == rows
        count = is_known.sum(axis=0, dtype=float)
        # From one run's value, so that runs that agree have exactly that mean and no spread.
        origin = np.nan_to_num(rows[0])
        offsets = np.where(is_known, rows - origin, 0)
        mean = offsets.sum(axis=0) / np.maximum(count, 1)
        return cls(count, origin + mean, np.square((offsets - mean) * is_known).sum(axis=0))

    def add(self, other: "Moments") -> None:
        """By the formula of Chan, Golub and LeVeque."""
        gap, share = other.mean - self.mean, other.count / np.maximum(self.count + other.count, 1)
        self.squares += other.squares + gap**2 * self.count * share
        self.mean += gap * share
        self.count += other.count


@dataclass
class Tally:
    groups: list[Moments]
    steps: int
    cuts: int


def columns_of(design: Design) -> dict[str, slice]:
    widths = {
        "returns": design.episodes,
        "lengths": design.episodes,  # for a bandit, whether the pull was optimal
        "late": 2,
        "measured": len(design.checkpoints) * len(design.measures.names),
        "final": len(design.layout.cells),
    }
    stops = np.cumsum(list(widths.values())).tolist()
    return {name: slice(stop - widths[name], stop) for name, stop in zip(widths, stops, strict=True)}


def late_episodes(design: Design) -> int:
    """The last fifth, over which the summary averages. Where the length is in steps, all of them."""
    return -(-design.episodes // 5) if design.unit == "episodes" else design.episodes


class Batch:
    """A row for each run. NaN is what a run does not have."""

    def __init__(self, design: Design, count: int) -> None:
        self.design, columns = design, columns_of(design)
        self.rows = np.full((count, columns["final"].stop), np.nan)
        self.returns, self.lengths, self.late, self.measured, self.final = (
            self.rows[:, part] for part in columns.values()
        )
        self.steps = self.cuts = 0

    def open(self, runs: slice, opening: Opening) -> None:
        design, forced = self.design, min(len(opening.returns), self.design.episodes)
        pulls = [
            design.measures.is_optimal[design.layout.index[move]]
            for move in opening.first_moves
            if design.is_bandit
        ]
        self.returns[runs, :forced], self.lengths[runs, :forced] = (
            opening.returns[:forced],
            pulls or opening.lengths[:forced],
        )
        count = len(self.rows[runs])
        self.steps += count * opening.memory.steps
        self.cuts += count * opening.cuts

    def measure(self, runs: object, checkpoints: object, tables: Floats, others: Floats) -> None:
        """Tables are rows, each of one run at one checkpoint."""
        design, runs, checkpoints = (
            self.design,
            *np.broadcast_arrays(np.asarray(runs), np.asarray(checkpoints)),
        )
        values = design.measures.of(tables, others)
        self.measured[runs[:, None], checkpoints[:, None] * values.shape[1] + np.arange(values.shape[1])] = (
            values
        )
        is_last = checkpoints == len(design.checkpoints) - 1
        final = self.final[runs[is_last]] = tables[is_last].take(design.layout.cells, axis=1)
        if np.isinf(final).any() or (design.scenario.default_value is not None and np.isnan(final).any()):
            raise InputError(
                "a value overflows", design.scenario.places.get("alpha"), "The runs diverge. Try a smaller α."
            )

    def tally(self) -> Tally:
        for index, part in enumerate((self.returns, self.lengths)):
            late = part[:, -late_episodes(self.design) :]
            self.late[:, index] = np.nansum(late, axis=1) / (late == late).sum(axis=1)
        group = self.design.group
        return Tally(
            [Moments.of(self.rows[first : first + group]) for first in range(0, len(self.rows), group)],
            self.steps,
            self.cuts,
        )
