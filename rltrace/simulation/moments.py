"""What is kept of some runs, and its means and spreads."""

from dataclasses import dataclass

import numpy as np

from rltrace.planning.linear import Floats
from rltrace.simulation.design import Design


@dataclass
class Moments:
    """Of each column, over the runs that have a value there."""

    count: Floats
    mean: Floats
    squares: Floats  # of the deviations from the mean

    @classmethod
    def of(cls, rows: Floats) -> "Moments":
        # From one run's value, so that runs that agree have exactly that mean and no spread.
        origin = np.nan_to_num(rows[0])
        offsets, count = rows - origin, np.full(len(origin), float(len(rows)))
        if np.isnan(sums := offsets.sum(axis=0)).any():
            count -= np.isnan(offsets).sum(axis=0)
            sums = np.nan_to_num(offsets, copy=False).sum(axis=0)
        mean = sums / np.maximum(count, 1)
        return cls(count, origin + mean, np.maximum(np.einsum("rc,rc->c", offsets, offsets) - mean * sums, 0))

    def add(self, other: "Moments") -> None:
        """By the formula of Chan, Golub and LeVeque."""
        gap, share = other.mean - self.mean, other.count / np.maximum(self.count + other.count, 1)
        self.squares += other.squares + gap**2 * self.count * share
        self.mean += gap * share
        self.count += other.count


@dataclass
class Tally:
    """The moments go by name: returns, lengths, late, final, distance, optimal, and each watched cell."""

    moments: dict[str, Moments]
    steps: int
    cuts: int

    def add(self, other: "Tally") -> None:
        self.steps, self.cuts = self.steps + other.steps, self.cuts + other.cuts
        for name, moments in other.moments.items():
            self.moments[name].add(moments)


def late_episodes(design: Design) -> int:
    """The last fifth, over which the summary averages. Where the length is in steps, it is all of them."""
    return -(-design.episodes // 5) if design.unit == "episodes" else design.episodes


def tally_of(design: Design, rows: Floats, steps: int, cuts: int) -> Tally:
    parts = {name: rows[:, columns] for name, columns in design.columns.items()}
    if overflow := design.overflow(parts["final"]):
        raise overflow
    late = np.stack([parts[name][:, -late_episodes(design) :] for name in ("returns", "lengths")], axis=1)
    parts["late"] = np.nansum(late, axis=2) / (late == late).sum(axis=2)
    measured = parts.pop("measured").reshape(len(rows), len(design.checkpoints), -1)
    parts |= {"distance": measured[:, :, 0], "optimal": measured[:, :, 1]}
    first = 2
    for cell, behind in design.watched.items():
        parts[str(cell)] = design.watched_value(cell, measured[:, :, first : (first := first + len(behind))])
    return Tally({name: Moments.of(part) for name, part in parts.items()}, steps, cuts)
