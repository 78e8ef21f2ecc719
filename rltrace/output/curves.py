"""Which curves are drawn, and the part of each that is worth the room."""

from collections.abc import Sequence

import numpy as np

from rltrace.model.errors import InputError
from rltrace.simulation.results import Curve, Simulation

Panel = list[tuple[int, Curve]]  # one curve of each setting that has it, with the setting's index


# By a title's first word: the share of the curve that may be left out, and how much wider it must range.
_STEEP_STARTS = {"Return": (0.05, 5), "Episode": (0.05, 5), "Distance": (0.1, 20)}


def panels(results: Sequence[Simulation], asked: Sequence[str], most: int | None = None) -> list[Panel]:
    """Those asked for and the watched cells. If none is asked for, the first `most` of the others too."""
    found: dict[str, Panel] = {}
    for index, result in enumerate(results):
        for name, curve in result.curves.items():
            if np.isfinite(curve.mean).any():
                found.setdefault(name, []).append((index, curve))
    watched = [name for name, panel in found.items() if panel[0][1].title == name]
    others = [name for name in found if name not in watched]
    if asked and not watched and not any(name in found for name in asked):
        raise InputError(f"these runs have no curve '{asked[0]}'", None, f"They have {', '.join(others)}.")
    return [found[name] for name in dict.fromkeys((*(asked or others[:most]), *watched)) if name in found]


def thinned(curve: Curve, points: int) -> Curve:
    """Neighbours are averaged, until there are no more than this many points."""
    firsts = np.linspace(0, len(curve.x), min(points, len(curve.x)), endpoint=False).astype(np.intp)
    counts = np.diff(firsts, append=len(curve.x))
    x, mean, sd, margin = (
        np.add.reduceat(part, firsts) / counts for part in (curve.x, curve.mean, curve.sd, curve.margin)
    )
    is_known = np.isfinite(mean)
    return curve._replace(x=x[is_known], mean=mean[is_known], sd=sd[is_known], margin=margin[is_known])


def value_range(panel: Panel) -> tuple[float, float, bool]:
    """The range to draw, and whether it leaves out a steep start that would flatten all the rest."""

    def span(skipped: float) -> tuple[float, float]:
        parts = [(c.mean + sign * c.margin)[int(skipped * len(c.x)) :] for _, c in panel for sign in (-1, 1)]
        values = np.concatenate([*parts, [c.true_value for _, c in panel if c.true_value is not None]])
        return float(np.nanmin(values)), float(np.nanmax(values))

    skipped, steepness = _STEEP_STARTS.get(panel[0][1].title.partition(" ")[0], (0, 1))
    (low, high), (later_low, later_high) = span(0), span(skipped)
    is_clipped = high - low > steepness * (later_high - later_low) > 0
    low, high = (later_low, later_high) if is_clipped else (low, high)
    room = 0.05 * (high - low) or 0.5
    return low - room, high + room, is_clipped
