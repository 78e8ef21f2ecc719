"""ε-greedy choices in many runs at once. As in a single run, one draw decides all of a choice."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rltrace.algorithms.rules import expectation
from rltrace.arrays.layout import Layout
from rltrace.arrays.sparse import Floats, Indices
from rltrace.model.policy import action_probability

Flags = NDArray[np.bool_]
_MOST_TABLED = 6


class Chooser:
    """Rows are place × lane."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.shares_ties = layout, layout.scenario.ties.are_shared
        self.ranks = np.arange(layout.places)[:, None]
        self._counter = np.min_scalar_type(layout.places)

    def prepare(self, u: Floats, epsilon: Any) -> Any:
        """The draw, stretched so that [0, 1) explores and [1, 2) is greedy. It may be a block of draws."""
        exploring, greedy = u / epsilon, (u - epsilon) / (1 - epsilon) + 1
        return np.where(u < epsilon, exploring, np.minimum(greedy, np.nextafter(2, 0), out=greedy))

    def _pick(self, is_best: Flags, legal: Indices, stretched: Floats) -> Indices:
        seen = np.cumsum(is_best, axis=0, dtype=self._counter)
        rank = ((stretched - 1) * seen[-1]).astype(np.intp) if self.shares_ties else 0
        greedy = np.add.reduce((seen <= rank).view(np.uint8), dtype=self._counter)
        return np.where(stretched < 1, (stretched * legal).astype(np.intp), greedy)

    def choose(self, rows: Floats, states: Indices, prepared: Any) -> Indices:
        places = self._pick(rows == np.maximum.reduce(rows), self.layout.counts.take(states), prepared)
        # A run whose values have overflowed has no best action, and must not stray out of its table.
        return np.minimum(places, self.layout.places - 1, out=places)

    def expected(self, rows: Floats, states: Indices, epsilon: Any) -> Floats:
        """Σ π·Q under ε-greedy."""
        is_greedy, legal = rows == np.maximum.reduce(rows), self.layout.counts.take(states)
        if not self.shares_ties:
            is_greedy = self.ranks == is_greedy.argmax(axis=0)
        greedy = np.add.reduce(is_greedy.view(np.uint8), dtype=self._counter)
        return self.weighed(rows, action_probability(epsilon, legal, is_greedy, greedy))

    def weighed(self, rows: Floats, chances: Floats) -> Floats:
        if not self.layout.is_used.all():
            rows = np.where(rows == -np.inf, 0.0, rows)
        mean: Floats = expectation(list(chances), list(rows))
        return mean


class TabledChooser(Chooser):
    """With few actions every choice can be worked out beforehand, for each set of best actions."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        places = layout.places
        self.slots = math.lcm(*range(1, places + 1))  # within a slot, all draws choose alike
        self.sets = 2**places
        self.bits = (1 << self.ranks).astype(np.uint8)
        legal, slot, best = np.indices((places, 2 * self.slots, self.sets)).reshape(3, -1)
        picked = self._pick(best & self.bits > 0, legal + 1, (slot + 0.5) / self.slots)
        is_even = layout.is_used.all()
        self.offsets = None if is_even else (layout.counts - 1) * 2 * self.slots * self.sets
        self.table = np.minimum(picked, places - 1)[-2 * self.slots * self.sets if is_even else 0 :]

    def prepare(self, u: Floats, epsilon: Any) -> Any:
        stretched = super().prepare(u, epsilon)
        stretched *= self.slots
        slots = stretched.astype(np.intp)
        slots *= self.sets
        return slots

    def choose(self, rows: Floats, states: Indices, prepared: Any) -> Indices:
        is_best = (rows == np.maximum.reduce(rows)).view(np.uint8)
        is_best *= self.bits
        entry = prepared + np.add.reduce(is_best, dtype=np.uint8)
        if self.offsets is not None:
            entry += self.offsets.take(states, mode="clip")
        places: Indices = self.table.take(entry, mode="clip")
        return places


def chooser_for(layout: Layout) -> Chooser:
    return TabledChooser(layout) if layout.places <= _MOST_TABLED else Chooser(layout)
