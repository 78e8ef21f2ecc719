"""Solving V = r + M·V. A small matrix is a plain array, which spares a small world the import of SciPy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Matrix = Any  # a NumPy array, or SciPy's sparse one
_MOST_DENSE = 40_000  # entries
_QUICK_ELIMINATION = 300_000_000  # multiplications
_KRYLOV_DEPTH, _RESTARTS = 40, 200
_ROUNDS, _SWEEPS_A_ROUND = 32, 16


def matrix(entries: Floats, rows: Any, columns: Any, height: int, width: int) -> Matrix:
    """Entries in the same place add up."""
    if height * width <= _MOST_DENSE:
        return (
            np.bincount(rows * width + columns, entries, height * width).reshape(height, width).astype(float)
        )
    from scipy.sparse import csr_array

    return csr_array((entries, (rows.astype(np.int32), columns.astype(np.int32))), (height, width))


def solver_for(links: Matrix) -> Callable[[Matrix, Floats], Floats | None]:
    """Elimination fills in at most the band round the diagonal, which is narrow in most worlds."""
    size = links.shape[0]
    if size**3 <= _QUICK_ELIMINATION:
        return by_elimination
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    place = np.argsort(reverse_cuthill_mckee(links))
    rows, columns = (place[ends] for ends in links.nonzero())
    widths = np.zeros(size)
    np.maximum.at(widths, np.maximum(rows, columns), np.abs(rows - columns).astype(float))
    is_as_narrow_as_a_map = widths.mean() <= 4 * size**0.5
    return by_elimination if is_as_narrow_as_a_map or widths @ widths <= _QUICK_ELIMINATION else by_gmres


def by_elimination(M: Matrix, r: Floats) -> Any:
    """None if the system is singular. Pivots on the diagonal keep even the tiniest values accurate."""
    try:
        if isinstance(M, np.ndarray):
            return np.linalg.solve(np.eye(len(r)) - M, r)
        from scipy.sparse import eye_array, linalg

        return linalg.splu((eye_array(len(r)) - M).tocsc(), diag_pivot_thresh=0).solve(r)
    except (np.linalg.LinAlgError, RuntimeError):
        return None


def by_gmres(M: Matrix, r: Floats) -> Floats | None:
    """Worlds without a narrow band mix quickly, which suits it."""
    from scipy.sparse import eye_array, linalg

    system, V = eye_array(len(r)) - M, np.zeros(len(r))
    for _ in range(_RESTARTS):
        if np.abs(residual := r - system @ V).max() <= 1e-14 * np.abs(V).max():
            return V
        V += linalg.gmres(system, residual, rtol=1e-14, restart=_KRYLOV_DEPTH, maxiter=1)[0]
    return None


def by_sweeps(M: Matrix, r: Floats, guess: Floats) -> Floats | None:
    """From a guess, if they reach the limit of floats sooner than elimination would."""
    V = guess
    for _ in range(_ROUNDS):
        for _ in range(_SWEEPS_A_ROUND):
            before, V = V, M @ V + r
        if (np.abs(V - before) <= 1e-14 * (np.abs(r) + M @ np.abs(V))).all():
            return V
    return None
