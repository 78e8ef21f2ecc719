"""Curves as a chart in the terminal. Each setting has a line of its own kind, so colour is not needed."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from rich.style import Style

from rltrace.drawing.axes import ticks
from rltrace.output.terminal import content_lines, title_lines
from rltrace.output.terminal_tables import STYLES, Line
from rltrace.slides.blocks import GLUE, Sentence, Span, sentence
from rltrace.slides.pictures import Chart, Series

WINDOWS = 10  # So few rows would turn small wiggles into steps, and so need more smoothing than a plot.
_HEIGHT = 16
_COLOURS = (32, 166, 35, 169, 178, 74)  # among the 256, near those of a plot


class _Strokes(NamedTuple):
    level: str
    upright: str
    fall_from: str
    fall_to: str
    rise_from: str
    rise_to: str


_KINDS = [_Strokes(*kind) for kind in ("━┃┓┗┛┏", "─│╮╰╯╭", "═║╗╚╝╔", "╍╏┓┗┛┏", "~:....", "#|####")]
_TRUE = "┈"


def _drawn(rows: Sequence[int | None], strokes: _Strokes) -> dict[tuple[int, int], str]:
    """An unbroken line through a row in each column. Rows count from the top."""
    line: dict[tuple[int, int], str] = {}
    for column, (before, row) in enumerate(zip([rows[0], *rows], rows, strict=False)):
        if row is None:
            continue
        before = row if before is None else before
        line |= {(between, column): strokes.upright for between in range(min(before, row), max(before, row))}
        if row == before:
            line[row, column] = strokes.level
        else:
            ends = (
                (strokes.fall_from, strokes.fall_to) if row > before else (strokes.rise_from, strokes.rise_to)
            )
            line[before, column], line[row, column] = ends
    return line


def chart_lines(chart: Chart, width: int) -> list[Line]:
    shown, low, high = chart.series[: len(_KINDS)], chart.low, chart.high
    y_ticks = ticks(low, high)
    margin = max(map(len, y_ticks.values())) + 2
    columns = width - margin - 2

    def row_of(y: float) -> int:
        return max(-1, min(_HEIGHT, round((high - y) / (high - low) * (_HEIGHT - 1))))

    def column_of(x: float) -> int:
        return round(x / chart.last * (columns - 1))

    def rows_of(series: Series) -> list[int | None]:
        own = range(column_of(series.x[0]), column_of(series.x[-1]) + 1)
        ys = np.interp(np.linspace(0, chart.last, columns), series.x, series.mean)
        return [row_of(y) if column in own else None for column, y in enumerate(ys)]

    canvas = {
        (row_of(y), c): Segment(_TRUE, STYLES["muted"]) for y in chart.true_values for c in range(columns)
    }
    key: list[Line] = []
    for series, strokes, colour in reversed(list(zip(shown, _KINDS, _COLOURS, strict=False))):
        style = Style(color=f"color({colour})")
        canvas |= {
            place: Segment(stroke, style) for place, stroke in _drawn(rows_of(series), strokes).items()
        }
        first, *others = content_lines(sentence(series.label), width - 4)
        key[:0] = [[Segment(" " + strokes.level * 3, style), *first], *others]

    labels = {row_of(y): text for y, text in y_ticks.items()}
    lines = [
        [
            Segment(f"{labels.get(row, ''):>{margin - 1}}{'┤' if row in labels else '│'}"),
            *(canvas.get((row, column), Segment(" ")) for column in range(columns)),
        ]
        for row in range(_HEIGHT)
    ]
    x_ticks, numbers = {column_of(x): text for x, text in ticks(0, chart.last).items()}, ""
    axis = " " * (margin - 1) + "└" + "".join("┬" if c in x_ticks else "─" for c in range(columns))
    for column, text in x_ticks.items():
        if (start := min(margin + column - len(text) // 2, width - len(text))) > len(numbers):
            numbers = numbers.ljust(start) + text
    band = max(median(series.margin) for series in shown)
    remarks = [*chart.remarks, f"The 95% bands are typically within ±{band:.2g}." if band else ""]
    remarks += [f"{_TRUE * 3}{GLUE}is the true value." if chart.true_values else ""]
    remarks += ["--plot shows all settings." if len(chart.series) > len(shown) else ""]
    told = content_lines(Sentence([Span(" ".join(filter(None, remarks)), "muted")]), width)
    return [
        *title_lines(f"{chart.title}, by {chart.unit}", width),
        *lines,
        [Segment(axis)],
        [Segment(numbers)],
        *key,
        *told,
    ]
