"""Shapes on a plane. Lengths are in ems of the slide's text, and a point is x + y·j, with y downward."""

import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rltrace.slides.blocks import READ, WRITTEN

Point = complex
# The text's own colour, greys, and the shades of values. A format knows the colour of each name.
INK, MUTED, FAINT, POSITIVE, NEGATIVE, SLIP = "ink", "muted", "faint", "positive", "negative", "slip"
LINE_HEIGHT = 1.2
_WIDTHS = {
    **dict.fromkeys("iljI.,:;'!|·′ \u00a0", 0.29),
    **dict.fromkeys("ftr()[]₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹", 0.38),
    **dict.fromkeys("+-−=≈~<>w", 0.74),
    **dict.fromkeys("mMW%@…→←", 0.9),
}


class Depth(IntEnum):
    """What is deeper is drawn first."""

    SHADE = 0
    LINE = 1
    MARK = 2
    TEXT = 3


class Pen(NamedTuple):
    ink: str = INK
    width: float = 0.06
    dashes: tuple[float, ...] = ()
    opacity: float = 1


class Fill(NamedTuple):
    ink: str
    opacity: float = 1


class Path(NamedTuple):
    points: tuple[Point, ...]
    pen: Pen | None = None
    fill: Fill | None = None
    is_closed: bool = False
    is_curve: bool = False  # The four points are then those of a cubic Bézier curve.
    depth: Depth = Depth.LINE
    cell: str = ""


class Ellipse(NamedTuple):
    centre: Point
    radii: Point
    pen: Pen | None = None
    fill: Fill | None = None
    depth: Depth = Depth.LINE
    cell: str = ""


class Label(NamedTuple):
    at: Point
    text: str
    size: float = 1
    ink: str = INK
    is_bold: bool = False
    anchor: str = "middle"  # or start, or end
    angle: float = 0  # in degrees, clockwise
    depth: Depth = Depth.TEXT
    cell: str = ""


Shape = Path | Ellipse | Label


class Drawing(NamedTuple):
    corner: Point  # the top left one
    size: Point
    shapes: Sequence[Shape]
    description: str  # for a reader who cannot see it


def marking_pen(ink: str, is_dashed: bool = False) -> Pen:
    """What is written has a heavy line and what is read a dashed one, so that grey tells them apart too."""
    return Pen(
        ink, 0.16 if ink in (WRITTEN, SLIP) else 0.12, (0.34, 0.22) if is_dashed or ink == READ else ()
    )


@lru_cache(maxsize=1 << 12)
def text_width(text: str) -> float:
    """An estimate for a face without serifs, which errs on the wide side."""

    def width(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1
        return _WIDTHS.get(character, 0.69 if character.isupper() else 0.53)

    return sum(map(width, text))


def rectangle(corner: Point, size: Point) -> tuple[Point, ...]:
    return corner, corner + size.real, corner + size, corner + size.imag * 1j


def arrowhead(tip: Point, direction: Point, ink: str, length: float, depth: Depth = Depth.LINE) -> Path:
    back = -direction / abs(direction) * length
    points = (tip, tip + back * (1 + 0.42j), tip + back * 0.8, tip + back * (1 - 0.42j))
    return Path(points, fill=Fill(ink), is_closed=True, depth=depth)


def arrow(start: Point, tip: Point, pen: Pen, head: float = 0.45) -> list[Shape]:
    shaft_end = tip + (start - tip) / abs(start - tip) * head * 0.7
    return [
        Path((start, shaft_end), pen, depth=Depth.MARK),
        arrowhead(tip, tip - start, pen.ink, head, Depth.MARK),
    ]


def bounds(points: Iterable[Point], margin: float) -> tuple[Point, Point]:
    """The corner and the size of a box round them."""
    xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
    corner = complex(min(xs) - margin, min(ys) - margin)
    return corner, complex(max(xs) + margin, max(ys) + margin) - corner


def under_caption(drawing: Drawing, caption: str, centre: float) -> Drawing:
    if not caption:
        return drawing
    corner, size, shapes, description = drawing
    label = Label(complex(centre, corner.imag - 0.6), caption, 0.95)
    reach = text_width(caption) * label.size / 2
    corner, size = bounds([corner, corner + size, label.at - reach - 0.7j, label.at + reach], 0)
    return Drawing(corner, size, [*shapes, label], f"{caption}. {description}")
