"""Solving V = r + M·V for a sparse M."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

Floats = NDArray[np.float64]
_MOST_FILL = 40_000_000  # entries that elimination may have to keep
_KRYLOV_DEPTH, _RESTARTS = 40, 200
_ROUNDS, _SWEEPS_A_ROUND = 32, 16


def suits_elimination(links: csr_array) -> bool:
    """Elimination fills in at most the band round the diagonal, which is narrow if few states lie between."""
    size = links.shape[0]
    if size**2 <= _MOST_FILL:
        return True
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    place = np.argsort(reverse_cuthill_mckee(links))
    rows, columns = (place[ends] for ends in links.nonzero())
    widths = np.zeros(size)
    np.maximum.at(widths, np.maximum(rows, columns), np.abs(rows - columns))
    return bool(widths.sum() <= _MOST_FILL)


def by_elimination(M: csr_array, r: Floats) -> Floats | None:
    """Pivots on the diagonal keep even the tiniest values accurate."""
    from scipy.sparse.linalg import splu

    try:
        return splu((eye_array(len(r)) - M).tocsc(), diag_pivot_thresh=0).solve(r)
    except RuntimeError:
        return None


def by_gmres(M: csr_array, r: Floats) -> Floats | None:
    """Worlds without a narrow band mix quickly, which suits it."""
    from scipy.sparse.linalg import gmres

    system, V = eye_array(len(r)) - M, np.zeros(len(r))
    for _ in range(_RESTARTS):
        if np.abs(residual := r - system @ V).max() <= 1e-14 * np.abs(V).max():
            return V
        V += gmres(system, residual, rtol=1e-14, restart=_KRYLOV_DEPTH, maxiter=1)[0]
    return None


def by_sweeps(M: csr_array, r: Floats, guess: Floats) -> Floats | None:
    """From a guess, if they reach the limit of floats sooner than elimination would."""
    V = guess
    for _ in range(_ROUNDS):
        for _ in range(_SWEEPS_A_ROUND):
            before, V = V, M @ V + r
        if (np.abs(V - before) <= 1e-14 * (np.abs(r) + M @ np.abs(V))).all():
            return V
    return None
