"""A small world as states and arrows."""

import cmath
import math
from collections.abc import Iterator

from rltrace.drawing.routing import LABEL_SIZE, Node, Route, layout_of
from rltrace.drawing.shapes import (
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
    arrowhead,
    marking_pen,
    rectangle,
)
from rltrace.slides.blocks import WRITTEN
from rltrace.slides.pictures import Diagram, Emphasis

_TINT = 0.16


def _state(node: Node, emphasis: Emphasis | None) -> Iterator[Shape]:
    pen = marking_pen(emphasis.ink) if emphasis else Pen()
    fill, cell = (Fill(emphasis.ink, _TINT), emphasis.cell) if emphasis else (None, "")
    if node.is_end:
        inner = node.radii - (0.2 + 0.2j)
        yield Path(rectangle(node.centre - node.radii, node.radii * 2), pen, fill, is_closed=True, cell=cell)
        yield Path(rectangle(node.centre - inner, inner * 2), Pen(), is_closed=True)
    else:
        yield Ellipse(node.centre, node.radii, pen, fill, cell=cell)
    yield Label(node.centre, node.name, LABEL_SIZE if node.is_end else 1)


def _route(route: Route, diagram: Diagram) -> Iterator[Shape]:
    shown = {arrow: diagram.arrows[arrow] for arrow in route.arrows if arrow in diagram.arrows}
    if not shown:
        return
    marked = sorted(filter(None, shown.values()), key=lambda each: (each.ink != WRITTEN, each.is_dashed))
    pen = marking_pen(marked[0].ink, marked[0].is_dashed) if marked else Pen(MUTED)
    depth, head = (Depth.MARK, 0.75) if marked else (Depth.LINE, 0.5)
    *start, control, tip = route.curve
    way = (tip - control) / abs(tip - control)
    yield Path((*start, control - way * head * 0.3, tip - way * head * 0.7), pen, is_curve=True, depth=depth)
    yield arrowhead(tip, way, pen.ink, head, depth)
    angle = math.degrees(cmath.phase(route.caption.along))
    for line, arrow in enumerate(route.arrows):
        if arrow in shown:
            at, emphasis = route.caption.at(0, (2 * line + 1) / len(route.arrows) - 1), shown[arrow]
            ink, is_bold, cell = (
                (emphasis.ink, not emphasis.is_dashed, emphasis.cell) if emphasis else (MUTED, False, "")
            )
            yield Label(at, arrow.label, LABEL_SIZE, ink, is_bold, angle=angle, cell=cell)


def diagram_drawing(diagram: Diagram) -> Drawing | None:
    if (layout := layout_of(diagram.graph)) is None:
        return None
    shapes = [shape for route in layout.routes for shape in _route(route, diagram)]
    tips = [route.curve[3] for route in layout.routes if any(map(diagram.arrows.get, route.arrows))]
    for node in layout.nodes:
        # Of a terminal state's two places, only the one that a marked arrow leads to is marked.
        is_reached = not node.is_end or any(node.holds(tip, margin=0.5) for tip in tips)
        shapes += _state(node, diagram.states.get(node.name) if is_reached else None)
        if node.name == diagram.agent and is_reached:
            at = node.centre + node.radii.conjugate() * (1 if node.is_end else 0.72)
            shapes.append(Ellipse(at, 0.3 + 0.3j, fill=Fill(INK), depth=Depth.MARK))
    told = "; ".join(f"{arrow.source} to {arrow.target}: {arrow.label}" for arrow in diagram.arrows)
    return Drawing(layout.corner, layout.size, shapes, f"The world. {told}.")
