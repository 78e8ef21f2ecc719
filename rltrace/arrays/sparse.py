"""A sparse matrix of transition probabilities, laid out for quick products."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Entries(NamedTuple):
    """Entries that repeat add up."""

    rows: Indices
    columns: Indices
    weights: Floats

    def where(self, chosen: NDArray[np.bool_]) -> "Entries":
        return Entries(self.rows[chosen], self.columns[chosen], self.weights[chosen])


class Sparse:
    """The first few entries of each row sit in full arrays, entry × row; a few long rows spill over."""

    def __init__(self, entries: Entries, height: int) -> None:
        order = np.argsort(entries.rows, kind="stable")
        rows, columns, weights = entries.rows[order], entries.columns[order], entries.weights[order]
        counts = np.bincount(rows, minlength=height)
        rank = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
        depth = min(int(counts.max(initial=0)), 2 * len(rows) // height + 1)
        fits = rank < depth
        self.columns = np.zeros((depth, height), np.intp)
        self.weights = np.zeros((depth, height))
        self.columns[rank[fits], rows[fits]] = columns[fits]
        self.weights[rank[fits], rows[fits]] = weights[fits]
        self.spill = Entries(rows, columns, weights).where(~fits)
        self._gathered = np.empty_like(self.weights)

    def times(self, vector: Floats) -> Floats:
        # `wrap` skips the check of bounds, and the copy that goes with it.
        vector.take(self.columns, out=self._gathered, mode="wrap")
        product: Floats = np.einsum("kr,kr->r", self.weights, self._gathered)
        rows, columns, weights = self.spill
        if len(rows):
            product += np.bincount(rows, weights * vector[columns], len(product))
        return product
