"""Learning curves, with their bands."""

from rltrace.drawing.axes import ticks
from rltrace.drawing.shapes import (
    FAINT,
    INK,
    MUTED,
    Depth,
    Drawing,
    Ellipse,
    Fill,
    Label,
    Path,
    Pen,
    Point,
    Shape,
    text_width,
)
from rltrace.slides.pictures import Chart

# Okabe and Ito's colours, which colour-blind readers can tell apart. The lines differ too.
SERIES_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777")
_DASHES = ((), (0.6, 0.3), (0.6, 0.25, 0.1, 0.25), (0.15, 0.25))
_TRUE_VALUE = Pen(INK, 0.08, (0.1, 0.25))
_WIDTH, _HEIGHT, _SMALL = 30, 15, 0.9


def _legend(entries: list[tuple[str, Pen]], at: Point) -> tuple[list[Shape], float]:
    """With the level of its last row."""
    shapes: list[Shape] = []
    for text, pen in entries:
        width = 3.4 + text_width(text) * _SMALL
        at = complex(0, at.imag + 1.3) if at.real and at.real + width > _WIDTH else at
        shapes += [Path((at, at + 1.8), pen), Label(at + 2.2, text, _SMALL, anchor="start")]
        at += width
    return shapes, at.imag


def chart_drawing(chart: Chart) -> Drawing:
    def point(x: float, y: float) -> Point:
        share = (chart.high - min(chart.high, max(chart.low, y))) / (chart.high - chart.low)
        return complex(x / chart.last * _WIDTH, share * _HEIGHT)

    shapes: list[Shape] = [Path((0, _HEIGHT * 1j, complex(_WIDTH, _HEIGHT)), Pen())]
    y_ticks = ticks(chart.low, chart.high)
    for y, text in y_ticks.items():
        shapes.append(Path((point(0, y), point(chart.last, y)), Pen(FAINT, 0.04), depth=Depth.SHADE))
        shapes.append(Label(point(0, y) - 0.4, text, _SMALL, MUTED, anchor="end"))
    shapes += (
        Label(point(x, chart.low) + 0.9j, text, _SMALL, MUTED) for x, text in ticks(0, chart.last).items()
    )
    shapes.append(Label(complex(_WIDTH / 2, _HEIGHT + 2.1), chart.unit, _SMALL))
    entries = []
    for label, setting, xs, means, margins in chart.series:
        pen = Pen(f"series{setting % len(SERIES_COLOURS)}", 0.13, _DASHES[setting % len(_DASHES)])
        upper, lower = (
            [point(x, y + sign * m) for x, y, m in zip(xs, means, margins, strict=True)] for sign in (1, -1)
        )
        shapes.append(
            Path((*upper, *lower[::-1]), fill=Fill(pen.ink, 0.18), is_closed=True, depth=Depth.SHADE)
        )
        # A start that is off the chart is not drawn along its edge.
        first = next((i for i, y in enumerate(means) if chart.low <= y <= chart.high), 0)
        line = tuple(map(point, xs, means))[max(0, first - 1) :]
        shapes.append(Path(line, pen) if line[1:] else Ellipse(line[0], 0.25 + 0.25j, fill=Fill(pen.ink)))
        entries.append((label, pen))
    shapes += (Path((point(0, y), point(chart.last, y)), _TRUE_VALUE) for y in chart.true_values)
    legend, bottom = _legend(
        entries + [("true value", _TRUE_VALUE)] * bool(chart.true_values), (_HEIGHT + 3.5) * 1j
    )
    corner = complex(-0.8 - _SMALL * max(map(text_width, y_ticks.values())), -0.7)
    return Drawing(
        corner,
        complex(_WIDTH + 2, bottom + 0.8) - corner,
        shapes + legend,
        f"{chart.title}, by {chart.unit}.",
    )
