"""Solving V = r + M·V for a sparse M.

Layers of a breadth-first search touch only their neighbours, so the system is block tridiagonal in
them, and elimination costs the cubes of the layers in place of the cube of the whole.
"""

import numpy as np

from rltrace.arrays.sparse import Entries, Floats, Indices, Sparse

_SMALLEST_BLOCK = 32  # below this, the calls cost more than the arithmetic
_MOST_CELLS = 40_000_000  # in the blocks that elimination keeps
_LARGEST_BLOCK = 2500
_KRYLOV_DEPTH, _RESTARTS = 40, 200
_ROUNDS, _SWEEPS_A_ROUND = 32, 16


def _blocks(links: Entries, size: int) -> tuple[Indices, list[int]]:
    """The states in order of search, and where each block of layers starts."""
    ends = np.concatenate([links.rows * size + links.columns, links.columns * size + links.rows])
    ends.sort()
    sources, targets = np.divmod(ends[np.diff(ends, prepend=-1) != 0], size)
    first, neighbours = np.searchsorted(sources, np.arange(size + 1)).tolist(), targets.tolist()
    order: list[int] = []
    starts, seen = [0], [False] * size
    for root in range(size):
        layer, seen[root] = [] if seen[root] else [root], True
        while layer:
            if len(order) - starts[-1] >= _SMALLEST_BLOCK:
                starts.append(len(order))
            order += layer
            reached = []
            for state in layer:
                for other in neighbours[first[state] : first[state + 1]]:
                    if not seen[other]:
                        seen[other] = True
                        reached.append(other)
            layer = reached
    return np.array(order), [*starts, size]


class LinearSolver:
    """For any M whose entries are among the links given. Raises LinAlgError if it cannot solve one."""

    def __init__(self, links: Entries, size: int) -> None:
        self.links, self.size = links, size
        self.order, self.starts = _blocks(links, size)
        sizes = np.diff(self.starts)
        self.is_banded = sizes.max() <= _LARGEST_BLOCK and sizes @ sizes <= _MOST_CELLS
        if self.is_banded:
            self._lay_out_bands(sizes)

    def _lay_out_bands(self, sizes: Indices) -> None:
        """A block's band is its rows, over the columns of the blocks before it, of itself and after it."""
        place = np.argsort(self.order)
        rows, columns = place[self.links.rows], place[self.links.columns]
        block = np.repeat(np.arange(len(sizes)), sizes)[rows]
        edges = np.array([0, *self.starts, self.size])
        left, widths = edges[:-3], edges[3:] - edges[:-3] + 1  # the last column is for r
        self.by_block = np.argsort(block, kind="stable")
        self.cells = ((rows - edges[1:][block]) * widths[block] + columns - left[block])[self.by_block]
        self.firsts = np.searchsorted(block[self.by_block], np.arange(len(sizes) + 1)).tolist()
        self.widths = widths.tolist()

    def solve(self, weights: Floats, rewards: Floats) -> Floats:
        """`weights` gives M's entry for each link."""
        with np.errstate(all="ignore"):
            values = self._eliminate(weights, rewards) if self.is_banded else self._iterate(weights, rewards)
        if not np.isfinite(values).all():
            raise np.linalg.LinAlgError
        return values

    def _matrix(self, weights: Floats) -> Sparse:
        return Sparse(self.links._replace(weights=weights).where(weights != 0), self.size)

    def settle(self, weights: Floats, rewards: Floats, guess: Floats) -> Floats | None:
        """By sweeps from a guess, if they reach the limit of floats sooner than elimination would."""
        matrix, values = self._matrix(weights), guess
        for _ in range(_ROUNDS):
            for _ in range(_SWEEPS_A_ROUND):
                before, values = values, matrix.times(values)
                values += rewards
            sizes = np.abs(rewards) + matrix.times(np.abs(values))
            if (np.abs(values - before) <= 1e-14 * sizes).all():
                return values
        return None

    def _eliminate(self, weights: Floats, rewards: Floats) -> Floats:
        negated, rewards = -weights[self.by_block], rewards[self.order]
        # Each block's values, as its last column less the others times the next block's values.
        solved = [np.zeros((0, self.starts[1] + 1))]
        for block, width in enumerate(self.widths):
            (start, stop), (first, last) = self.starts[block : block + 2], self.firsts[block : block + 2]
            height, before = stop - start, len(solved[-1])
            flat = np.bincount(self.cells[first:last], negated[first:last], height * width).astype(
                float, copy=False
            )
            flat[before :: width + 1] += 1
            band = flat.reshape(height, width)
            carried = band[:, :before] @ solved[-1]
            band[:, -1] = rewards[start:stop] - carried[:, -1]
            own = band[:, before : before + height] - carried[:, :-1]
            solved.append(np.linalg.solve(own, band[:, before + height :]))
        parts = [np.zeros(0)]
        for block_solution in solved[:0:-1]:
            parts.append(block_solution[:, -1] - block_solution[:, :-1] @ parts[-1])
        values = np.empty(self.size)
        values[self.order] = np.concatenate(parts[::-1])
        return values

    def _iterate(self, weights: Floats, rewards: Floats) -> Floats:
        """Restarted GMRES. Worlds without narrow layers mix quickly, which suits it."""
        matrix, values = self._matrix(weights), np.zeros(self.size)
        for _ in range(_RESTARTS):
            residual = rewards + matrix.times(values) - values
            if np.abs(residual).max() <= 1e-14 * np.abs(values).max():
                return values
            basis = np.zeros((_KRYLOV_DEPTH + 1, self.size))
            hessenberg = np.zeros((_KRYLOV_DEPTH + 1, _KRYLOV_DEPTH))
            goal = np.zeros(_KRYLOV_DEPTH + 1)
            goal[0] = np.linalg.norm(residual)
            basis[0] = residual / goal[0]
            for step in range(_KRYLOV_DEPTH):
                direction = basis[step] - matrix.times(basis[step])
                hessenberg[: step + 1, step] = overlap = basis[: step + 1] @ direction
                direction -= overlap @ basis[: step + 1]
                hessenberg[step + 1, step] = length = np.linalg.norm(direction)
                if length < 1e-14:
                    break
                basis[step + 1] = direction / length
            values += np.linalg.lstsq(hessenberg, goal)[0] @ basis[:-1]
        raise np.linalg.LinAlgError
