"""A picture as SVG. Its inks are variables of the style sheet, so that they suit a dark page too."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape

from rltrace.drawing.scenes import Picture
from rltrace.drawing.shapes import INK, Ellipse, Fill, Label, Pen, Point, Shape
from rltrace.model.errors import printable

_UNIT = 20  # to an em, which makes whole numbers exact enough
_LONG = 30  # Two pictures of so many ems stand one over the other.
_MINUS = re.compile(r"(?<![^ (≈])-(?=[0-9])")


def escaped(text: str) -> str:
    return escape(printable(text))


def with_minus(text: str) -> str:
    return _MINUS.sub("−", text)


def _length(value: float) -> str:
    return f"{round(value * _UNIT, 1) + 0.0:g}"


def _point(point: Point) -> str:
    return f"{_length(point.real)} {_length(point.imag)}"


def _colour(ink: str) -> str:
    return "currentColor" if ink == INK else f"var(--{ink})"


def _paint(pen: Pen | None, fill: Fill | None) -> str:
    parts = []
    if pen:
        parts += [f'stroke="{_colour(pen.ink)}"', f'stroke-width="{_length(pen.width)}"']
        parts += [f'stroke-dasharray="{" ".join(map(_length, pen.dashes))}"'] if pen.dashes else []
        parts += [f'stroke-opacity="{pen.opacity:g}"'] if pen.opacity < 1 else []
    if fill:
        parts += [
            f'fill="{_colour(fill.ink)}"',
            *([f'fill-opacity="{fill.opacity:g}"'] if fill.opacity < 1 else []),
        ]
    return "".join(f" {part}" for part in parts)


@lru_cache(maxsize=1 << 13)
def _shape(shape: Shape) -> str:
    cell = f' data-cell="{escaped(shape.cell)}"' if shape.cell else ""
    if isinstance(shape, Label):
        x, y = _length(shape.at.real), _length(shape.at.imag + 0.35 * shape.size)
        looks = f' font-size="{_length(shape.size)}" fill="{_colour(shape.ink)}"'
        looks += ' font-weight="bold"' if shape.is_bold else ""
        looks += f' text-anchor="{shape.anchor}"' if shape.anchor != "middle" else ""
        looks += f' transform="rotate({shape.angle:.0f} {_point(shape.at)})"' if shape.angle else ""
        return f'<text x="{x}" y="{y}"{looks}{cell}>{escaped(with_minus(shape.text))}</text>'
    paint = _paint(shape.pen, shape.fill) + cell
    if isinstance(shape, Ellipse):
        numbers = map(_length, (shape.centre.real, shape.centre.imag, shape.radii.real, shape.radii.imag))
        return '<ellipse cx="{}" cy="{}" rx="{}" ry="{}"'.format(*numbers) + f"{paint}/>"
    first, *others = map(_point, shape.points)
    outline = f"M{first}{'C' if shape.is_curve else 'L'}{' '.join(others)}{'z' * shape.is_closed}"
    return f'<path d="{outline}"{paint}/>'


def svg(picture: Picture, staging: Callable[[int, int | None], str]) -> str:
    """`staging` gives the attributes of what is shown from one stage until another."""
    corner, size, _, description = picture.last
    layers = "".join(
        f"<g{staging(start, stop)}>{''.join(map(_shape, shapes))}</g>"
        for start, stop, shapes in picture.layers()
    )
    classes = " ".join(["context"] * picture.table.is_context + ["long"] * (size.real > _LONG))
    return (
        f'<svg class="{classes}" viewBox="{_point(corner)} {_point(size)}" '
        f'style="--w:{size.real:.1f};--h:{size.imag:.1f}" role="img" aria-label="{escaped(description)}" '
        f'fill="none" text-anchor="middle" stroke-linejoin="round">{layers}</svg>'
    )
