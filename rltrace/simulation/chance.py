"""An experiment's draws. They depend only on the seed and the run, so runs can be shared out in any way."""

import hashlib
import math
from typing import Any

import numpy as np

_GOLDEN, _FIRST, _SECOND = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


class Stream:
    """SplitMix64 (Steele, Lea and Flood, 2014)."""

    def __init__(self, seed: int) -> None:
        self.key = self.state = np.uint64(int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:8]))

    def _next(self) -> np.uint64:
        self.state = x = self.state + _GOLDEN
        x = (x ^ (x >> np.uint64(30))) * _FIRST
        x = (x ^ (x >> np.uint64(27))) * _SECOND
        return x ^ (x >> np.uint64(31))

    def begin(self, run: int) -> None:
        self.state = self.key + np.uint64(run) * _GOLDEN
        self.state = self._next()

    def uniform(self) -> Any:
        return np.int64(self._next() >> np.uint64(11)) * 2.0**-53

    def normal(self) -> float:
        """By Box and Muller's method."""
        return math.sqrt(-2 * math.log(1 - self.uniform())) * math.cos(2 * math.pi * self.uniform())


class Categoricals:
    """Many distributions, one after another. Each item has its cumulative probability as its limit."""

    def __init__(self, first: Any, limits: Any, items: Any) -> None:
        self.first, self.limits, self.items = first, limits, items
        self.are_all_sure = len(items) == len(first) - 1

    def draw(self, which: int, stream: Stream) -> Any:
        """The place of an item. Nothing is drawn where there is only one."""
        if self.are_all_sure:
            return which
        place, count = np.int64(self.first[which]), np.int64(self.first[which + 1] - self.first[which])
        u = stream.uniform() if count > 1 else 0.0
        while count > 1:
            half = count >> 1
            place += half * (self.limits[place + half - 1] <= u)
            count -= half
        return place
