"""Curves as a chart in the terminal. Each setting has a mark of its own, so colour is not needed."""

import math
import re
from collections.abc import Sequence
from statistics import median

import numpy as np
import plotille
from rich.segment import Segment
from rich.style import Style

from rltrace.output.curves import Panel, thinned, value_range
from rltrace.output.terminal import content_lines, title_lines
from rltrace.output.terminal_tables import STYLES, Line
from rltrace.slides.blocks import GLUE, Sentence, Span

_MARKS = "●x▲o■*◆#"
_COLOURS = ("blue", "red", "green", "magenta", "cyan")
_BAND, _TRUE = "·", "╌"
_EMPTY = "\u2800"  # a braille cell with no dots
_HEIGHT = 14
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
    y_ticks = dict(zip(*_ticks(low, high), strict=True))
    margin = max(map(len, y_ticks.values())) + 2
    columns = width - margin - 2
    canvas = plotille.Canvas(columns, _HEIGHT, 0, low, last * (1 + 1e-9), high + (high - low) * 1e-9)

    def column_of(x: float) -> int:
        return min(columns - 1, int(x / last * columns))

    def draw(x: Sequence[float], y: Sequence[float], mark: str, every: int) -> None:
        for column in range(column_of(x[0]), column_of(x[-1]) + 1, every):
            if low <= (value := float(np.interp(at := (column + 0.5) / columns * last, x, y))) <= high:
                canvas.point(at, value, marker=mark)

    true_values = sorted({curve.true_value for _, curve in shown if curve.true_value is not None})
    for value in true_values:
        draw([0, last], [value, value], _TRUE, 1)
    banded = [curve for _, curve in shown if median(curve.margin) > (high - low) / _HEIGHT / 2]
    for curve in banded:
        for sign in (-1, 1):
            draw(curve.x.tolist(), (curve.mean + sign * curve.margin).tolist(), _BAND, 2)
    for (_, curve), mark in zip(shown, _MARKS, strict=False):
        draw(curve.x.tolist(), curve.mean.tolist(), mark, 1)

    rows = {
        min(_HEIGHT - 1, int((tick - low) / (high - low) * _HEIGHT)): text for tick, text in y_ticks.items()
    }
    drawn = [
        f"{rows.get(row, ''):>{margin - 1}}{'┤' if row in rows else '│'}{line.replace(_EMPTY, ' ')}"
        for row, line in zip(reversed(range(_HEIGHT)), canvas.plot().splitlines(), strict=True)
    ]
    x_ticks = {column_of(tick): text for tick, text in zip(*_ticks(0, last), strict=True)}
    drawn += [" " * (margin - 1) + "└" + "".join("┬" if c in x_ticks else "─" for c in range(columns)), ""]
    for column, text in x_ticks.items():
        if (start := min(margin + column - len(text) // 2, width - len(text))) > len(drawn[-1]):
            drawn[-1] = drawn[-1].ljust(start) + text
    legend = [f"{mark} {labels[index]}" for (index, _), mark in zip(shown, _MARKS, strict=False)]
    legend.append(f"{_BAND} 95% band" if banded else "(95% bands are thinner than a row)")
    remarks = {
        f"{_TRUE} true value": true_values,
        "(the start is off the chart)": is_clipped,
        "(--plot shows all settings)": len(panel) > len(shown),
    }
    legend += [remark for remark, applies in remarks.items() if applies]
    key = content_lines(Sentence([Span("   ".join(entry.replace(" ", GLUE) for entry in legend))]), width)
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
