"""Which curves are drawn, how they are smoothed, and the part of each that is worth the room."""

from collections.abc import Sequence

import numpy as np

from rltrace.model.errors import InputError
from rltrace.model.scenario import Scenario
from rltrace.planning.linear import Floats
from rltrace.simulation.results import Curve, Simulation
from rltrace.slides.pictures import Chart, Series

Panel = list[tuple[int, Curve]]  # one curve of each setting that has it, with the setting's index
_LONG, _POINTS = 150, 500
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


def _window(panel: Panel, windows: int) -> int:
    """A round number of episodes. Curves that are measured only now and then are not smoothed."""
    length = max(len(curve.x) for _, curve in panel)
    is_dense = all(len(curve.x) < 2 or curve.x[-1] - curve.x[0] == len(curve.x) - 1 for _, curve in panel)
    rounds = [factor * 10**power for power in range(8) for factor in (1, 2, 5)]
    return max(each for each in rounds if each <= length / windows) if is_dense and length > _LONG else 1


def _smoothed(curve: Curve, window: int, points: int) -> Curve:
    """A moving mean, at so many points. Its window is narrower at the start, where curves change fastest."""
    is_known = np.isfinite(curve.mean)
    x, mean, margin = (part[is_known] for part in (curve.x, curve.mean, curve.margin))
    places = np.unique(np.linspace(0, len(x) - 1, min(points, len(x))).round().astype(np.intp))
    widths = np.minimum(window, 1 + places // 4)
    stops = np.minimum(places - widths // 2 + widths, len(x))

    def moving_mean(values: Floats) -> Floats:
        sums = np.concatenate([[0], np.cumsum(values)])
        means: Floats = (sums[stops] - sums[stops - widths]) / widths
        return means

    return curve._replace(x=x[places], mean=moving_mean(mean), margin=moving_mean(margin))


def chart_of(panel: Panel, labels: Sequence[str], scenario: Scenario, windows: int = 30) -> Chart:
    """A long curve is smoothed by a window that fits into it about so many times."""
    first, window = panel[0][1], _window(panel, windows)
    shown = [(index, _smoothed(curve, window, _POINTS)) for index, curve in panel]
    low, high, is_clipped = _value_range(shown)
    remarks = [f"Smoothed by a moving mean over {window:,} {first.unit}s."] if window > 1 else []
    return Chart(
        scenario.symbols.in_sentence(first.title),
        first.unit,
        [Series(labels[i], i, c.x.tolist(), c.mean.tolist(), c.margin.tolist()) for i, c in shown],
        low,
        high,
        max(1, *(int(curve.x[-1]) for _, curve in panel)),
        sorted({curve.true_value for _, curve in panel if curve.true_value is not None}),
        remarks + ["The start is off the chart."] * is_clipped,
    )


def _value_range(panel: Panel) -> tuple[float, float, bool]:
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
