"""Random numbers that depend only on the seed, the run and the tick, so that runs can be split in any way.

Each run and kind of draw has a SplitMix64 stream (Steele, Lea and Flood, 2014), whose n-th number is
a hash of n.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

from rltrace.arrays.sparse import Floats

Keys = NDArray[np.uint64]
ACTION, OUTCOME, RADIUS, ANGLE = range(4)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
_ONE = np.float64(1).view(np.uint64)


def _mixed(x: Keys) -> Keys:
    shifted = np.empty_like(x)
    for shift, factor in _ROUNDS:
        x ^= np.right_shift(x, shift, out=shifted)
        x *= np.uint64(factor)
    x ^= np.right_shift(x, 31, out=shifted)
    return x


def keys_of(seed: int, runs: range) -> Keys:
    """Kind of draw × run."""
    digest = hashlib.sha256(str(seed).encode()).digest()
    roots = np.frombuffer(digest, "<u8").astype(np.uint64)
    return _mixed(roots[:, None] + np.arange(runs.start, runs.stop, dtype=np.uint64) * _GOLDEN)


def uniforms(keys: Keys, ticks: range) -> Floats:
    """Tick × run, in [0, 1)."""
    bits = _mixed(np.arange(ticks.start, ticks.stop, dtype=np.uint64)[:, None] * _GOLDEN + keys)
    # 52 random bits under the exponent of 1.0 make a float in [1, 2).
    bits >>= np.uint64(12)
    bits |= _ONE
    floats = bits.view(np.float64)
    floats -= 1
    return floats


def normals(keys: Keys, ticks: range) -> Floats:
    """By Box and Muller's method, from all of a run's keys."""
    radius = np.sqrt(-2 * np.log1p(-uniforms(keys[RADIUS], ticks)))
    deviates: Floats = radius * np.cos(2 * np.pi * uniforms(keys[ANGLE], ticks))
    return deviates
