"""A bandit's estimates as bars, with the true means where they are known."""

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
    Shape,
    marking_pen,
    rectangle,
    text_width,
)
from rltrace.slides.blocks import WRITTEN
from rltrace.slides.pictures import Bars

_HEIGHT, _SMALL, _LEFT = 8, 0.8, 3


def bars_drawing(picture: Bars) -> Drawing | None:
    bars, low, high = picture
    high = high if high > low else low + 1
    slot = max(
        2.7,
        11 / len(bars),
        *(text_width(bar.arm) + 0.6 for bar in bars),
        *(_SMALL * text_width(bar.mean_text) + 0.6 for bar in bars),
    )
    if (width := slot * len(bars)) > 44:
        return None

    def level(value: float) -> complex:
        return (high - value) / (high - low) * _HEIGHT * 1j

    shapes: list[Shape] = [Path((level(0), level(0) + width), Pen())]
    for value, text in ticks(low, high, 5).items():
        shapes.append(Path((level(value), level(value) + width), Pen(FAINT, 0.04), depth=Depth.SHADE))
        shapes.append(Label(level(value) - 0.3, text, _SMALL, MUTED, anchor="end"))
    foot = level(low) + (2.2j if low < 0 else 0.9j)
    for index, (arm, estimate, box, mean, mean_text, is_pulled) in enumerate(bars):
        x, half, is_written = (index + 0.5) * slot, min(1.3, slot * 0.3), box.style == WRITTEN
        pen, fill = (
            (marking_pen(WRITTEN), Fill(WRITTEN, 0.3)) if is_written else (Pen(MUTED), Fill(MUTED, 0.25))
        )
        outline = rectangle(x - half + level(0), 2 * half + level(estimate) - level(0))
        shapes.append(Path(outline, pen, fill, is_closed=True, cell=box.cell))
        # The number keeps clear of the line of the true mean.
        way = 1j if estimate < 0 else -1j
        at = level(estimate) + way * 0.65
        at = level(mean) + way * 0.65 if mean is not None and abs(level(mean) - at) < 0.6 else at
        size = min(1, (slot - 0.2) / text_width(box.text))
        shapes.append(Label(x + at, box.text, size, WRITTEN if is_written else INK, is_written))
        shapes.append(Label(x + foot, arm, is_bold=is_pulled))
        if is_pulled:
            shapes.append(Ellipse(x + foot - text_width(arm) / 2 - 0.5, 0.22 + 0.22j, fill=Fill(INK)))
        if mean is not None:
            line = (x - half - 0.4 + level(mean), x + half + 0.4 + level(mean))
            shapes += [
                Path(line, Pen(INK, 0.1, (0.1, 0.18)), depth=Depth.MARK),
                Label(x + foot + 1.2j, mean_text, _SMALL),
            ]
    if has_means := bars[0].mean is not None:
        shapes.append(Label(foot + 1.2j - 0.3, "true mean", _SMALL, anchor="end"))
        shapes.append(Path((foot + 1.2j - 5.6, foot + 1.2j - 4.3), Pen(INK, 0.1, (0.1, 0.18))))
    corner = complex(-5.8 if has_means else -_LEFT, -1.4)
    told = ", ".join(f"{bar.arm} {bar.box.text}" for bar in bars)
    return Drawing(
        corner, width + 0.2 + foot + (1.9j if has_means else 0.7j) - corner, shapes, f"Estimates: {told}."
    )
