"""Curves as a chart in the terminal. Each setting has a mark of its own, so colour is not needed."""

import math
import re
from collections.abc import Sequence

import numpy as np
import plotext
from rich.segment import Segment
from rich.style import Style

from rltrace.output.curves import Panel, thinned, value_range
from rltrace.output.terminal import content_lines, title_lines
from rltrace.output.terminal_tables import STYLES, Line
from rltrace.slides.blocks import GLUE, Sentence, Span

_MARKS = "●x▲o■*◆#"
_COLOURS = ("blue", "red", "green", "magenta", "cyan")
_BAND, _TRUE = "·", "╌"
_HEIGHT = 16
_STYLES = {mark: Style(color=_COLOURS[i % len(_COLOURS)]) for i, mark in enumerate(_MARKS)} | {
    _BAND: STYLES["muted"]
}


def _ticks(low: float, high: float) -> tuple[list[float], list[str]]:
    """Round numbers."""
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    gap = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 6)
    ticks = [gap * index for index in range(math.ceil(low / gap), math.floor(high / gap) + 1)]
    return ticks, [f"{tick:.10g}" for tick in ticks]


def chart_lines(panel: Panel, labels: Sequence[str], width: int) -> list[Line]:
    shown = [(index, thinned(curve, width - 10)) for index, curve in panel[: len(_MARKS)]]
    first, last = panel[0][1], max(1, *(int(curve.x[-1]) for _, curve in panel))
    low, high, is_clipped = value_range(shown)
    figure = plotext.figure
    figure.clear()
    plotext.terminal.limit(False, False)
    figure.plot_size(width - 1, _HEIGHT)

    def draw(x: Sequence[float], y: Sequence[float], mark: str) -> None:
        if points := [point for point in zip(x, y, strict=True) if low <= point[1] <= high]:
            figure.draw(figure.signal(*map(list, zip(*points, strict=True)), marker=mark).lines())

    true_values = sorted({curve.true_value for _, curve in shown if curve.true_value is not None})
    for value in true_values:
        draw([0, last], [value, value], _TRUE)
    half_a_row = (high - low) / (_HEIGHT - 3) / 2
    banded = [curve for _, curve in shown if np.median(curve.margin) > half_a_row]
    for curve in banded:
        for sign in (-1, 1):
            draw(curve.x.tolist(), (curve.mean + sign * curve.margin).tolist(), _BAND)
    for (_, curve), mark in zip(shown, _MARKS, strict=False):
        draw(curve.x.tolist(), curve.mean.tolist(), mark)
    for axis, limits in (("x", (0, last)), ("y", (low, high))):
        figure.ruler(axis).lim(*limits)
        figure.ruler(axis).ticks(*_ticks(*limits))

    legend = [f"{mark} {labels[index]}" for (index, _), mark in zip(shown, _MARKS, strict=False)]
    legend += [
        f"{_BAND} 95% band" if banded else "(95% bands are thinner than a row)",
        *[f"{_TRUE} true value"] * bool(true_values),
    ]
    legend += ["(the start is off the chart)"] * is_clipped + ["(--plot shows all settings)"] * (
        len(panel) > len(shown)
    )
    key = content_lines(Sentence([Span("   ".join(entry.replace(" ", GLUE) for entry in legend))]), width)
    drawn = [f" {line}" for line in figure.build().string(True).splitlines()]
    return [
        *title_lines(f"{first.title}, by {first.unit}", width),
        *map(_coloured, drawn),
        *map(_with_coloured_marks, key),
    ]


def _coloured(line: str) -> Line:
    return [
        Segment(piece, _STYLES.get(piece)) for piece in re.split(f"([{re.escape(''.join(_STYLES))}])", line)
    ]


def _with_coloured_marks(line: Line) -> Line:
    return [
        piece
        for mark, rest in ((s.text[:1], s.text[1:]) for s in line)
        for piece in (Segment(mark, _STYLES.get(mark) if rest[:1] == " " else None), Segment(rest))
    ]
