"""A picture as TikZ."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from rltrace.drawing.scenes import Picture
from rltrace.drawing.shapes import Ellipse, Fill, Label, Pen, Point, Shape, rectangle
from rltrace.output.tex_text import escaped

_ANCHORS = {"middle": "base", "start": "base west", "end": "base east"}


def _number(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"


def _point(point: Point) -> str:
    return f"({_number(point.real)},{_number(point.imag)})"


def _paint(pen: Pen | None, fill: Fill | None) -> Iterable[str]:
    if pen:
        yield f"draw=rl{pen.ink},line width={_number(pen.width)}em"
        if pen.dashes:
            lengths = zip(pen.dashes[::2], pen.dashes[1::2], strict=True)
            yield "dash pattern=" + " ".join(f"on {on}em off {off}em" for on, off in lengths)
        if pen.opacity < 1:
            yield f"draw opacity={pen.opacity}"
    if fill:
        yield f"fill=rl{fill.ink}" + (f",fill opacity={fill.opacity}" if fill.opacity < 1 else "")


@lru_cache(maxsize=1 << 13)
def _shape(shape: Shape) -> str:
    if isinstance(shape, Label):
        options = [f"text=rl{shape.ink}", f"scale={_number(shape.size)}", f"anchor={_ANCHORS[shape.anchor]}"]
        options += [f"rotate={-shape.angle:.0f}"] if shape.angle else []
        text = f"\\rlstrong{{{escaped(shape.text)}}}" if shape.is_bold else escaped(shape.text)
        return f"\\node[{','.join(options)},yshift=-.34em] at {_point(shape.at)} {{{text}}};\n"
    if not shape.pen and not (shape.fill and shape.fill.opacity):
        return ""
    if isinstance(shape, Ellipse):
        outline = (
            f"{_point(shape.centre)} ellipse ({_number(shape.radii.real)} and {_number(shape.radii.imag)})"
        )
    elif shape.is_curve:
        outline = "{} .. controls {} and {} .. {}".format(*map(_point, shape.points))
    else:
        outline = "--".join(map(_point, shape.points)) + "--cycle" * shape.is_closed
    return f"\\path[{','.join(_paint(shape.pen, shape.fill))}] {outline};\n"


def tikz(
    picture: Picture, staged: Callable[[int, int | None, str], str] = lambda start, stop, text: text
) -> str:
    """`staged` wraps what is shown from one stage until another."""
    corner, _, opposite, _ = rectangle(picture.last.corner, picture.last.size)
    layers = "".join(
        staged(start, stop, "".join(map(_shape, shapes))) for start, stop, shapes in picture.layers()
    )
    return (
        "\\begin{tikzpicture}[rltrace]\n"
        f"\\useasboundingbox {_point(corner)} rectangle {_point(opposite)};\n{layers}\\end{{tikzpicture}}"
    )
