"""A diagram's arrows and their labels, each put where it covers least of what is there already."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rltrace.drawing.placing import Places, placed
from rltrace.drawing.shapes import LINE_HEIGHT, Point, bounds, text_width
from rltrace.slides.pictures import Arrow, Graph

LABEL_SIZE = 0.85
_ROOM = 46 + 19j  # the most that a diagram may take
_SPACINGS = (4.5, 5.5, 6.5, 7.2, 8, 9, 10, 12, 15)  # between the nearest states
_SQUEEZE = 0.75  # A slide is wider than it is tall.
_DOT = 0.25  # the side of the squares in which overlaps are counted
_TOLERATED = 12  # squares that are covered twice
_SAMPLES = 40
Curve = tuple[Point, Point, Point, Point]
Dots = set[tuple[int, int]]


class Node(NamedTuple):
    name: str
    centre: Point
    radii: Point
    is_end: bool

    def holds(self, point: Point, margin: float = 0.1) -> bool:
        x, y = (
            abs((point - self.centre).real) / (self.radii.real + margin),
            abs((point - self.centre).imag) / (self.radii.imag + margin),
        )
        return (max(x, y) if self.is_end else math.hypot(x, y)) < 1


class Caption(NamedTuple):
    """The labels of all arrows between two states, a line each."""

    centre: Point
    size: Point
    along: Point = 1  # the direction of its text

    def at(self, x: float, y: float) -> Point:
        """From -1 to 1 across it and down it."""
        return self.centre + complex(x * self.size.real, y * self.size.imag) / 2 * self.along

    def dots(self) -> Dots:
        across, down = (int(side / _DOT * 0.7) + 1 for side in (self.size.real, self.size.imag))
        return _dots(
            self.at(x / across, y / down) for x in range(-across, across + 1) for y in range(-down, down + 1)
        )


class Route(NamedTuple):
    arrows: Sequence[Arrow]
    curve: Curve
    caption: Caption


class Layout(NamedTuple):
    nodes: Sequence[Node]
    routes: Sequence[Route]
    corner: Point
    size: Point
    overlap: int


def _dots(points: Iterable[Point]) -> Dots:
    return {(round(point.real / _DOT), round(point.imag / _DOT)) for point in points}


def _blossom(curve: Curve, u: float, v: float, w: float) -> Point:
    """With three equal arguments, a point of the curve. With others, a control point of a part of it."""
    points = list(curve)
    for t in (u, v, w):
        points = [p + (q - p) * t for p, q in pairwise(points)]
    return points[0]


def _along(curve: Curve, count: int = 3 * _SAMPLES) -> list[Point]:
    a, b, c, d = curve
    shares = (index / count for index in range(count + 1))
    return [(1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d for t in shares]


def _trimmed(curve: Curve, source: Node, target: Node) -> Curve:
    points = _along(curve)
    outside = [
        i / (len(points) - 1) for i, p in enumerate(points) if not (source.holds(p) or target.holds(p))
    ]
    u, v = (outside[0], outside[-1]) if outside[1:] else (0.45, 0.55)
    return (
        _blossom(curve, u, u, u),
        _blossom(curve, u, u, v),
        _blossom(curve, u, v, v),
        _blossom(curve, v, v, v),
    )


def _curves(source: Node, target: Node, has_reverse: bool, middle: Point) -> Iterator[Curve]:
    """The better looking come first."""
    a, d = source.centre, target.centre
    if source is target:
        outward = a - middle - 0.3j if abs((a - middle).imag) > 1 else -1j
        for way in sorted(
            (cmath.rect(1, k * math.pi / 4) for k in range(8)),
            key=lambda w: round(abs(w - outward / abs(outward)), 6),
        ):
            reach = way * (
                2.4 + abs(complex(way.real * source.radii.real, way.imag * source.radii.imag)) * 1.3
            )
            yield a, a + reach * (1 - 0.5j), a + reach * (1 + 0.5j), a
        return
    for bend in (1.1, 2.2, 3.5, 5) if has_reverse else (0, 1.5, -1.5, 3, -3, 4.5, -4.5, 6, -6):
        side = -1j * (d - a) / abs(d - a) * bend
        yield a, a + (d - a) / 3 + side, d - (d - a) / 3 + side, d


def _captions(curve: Curve, size: Point, is_level: bool) -> Iterator[Caption]:
    """The better looking come first: at the middle, along the arrow, on the outer side of its bend."""
    for t in (0.5, 0.4, 0.6, 0.3, 0.7):
        point = _blossom(curve, t, t, t)
        way = _blossom(curve, t, t, 1) - _blossom(curve, t, t, 0) or 1
        way /= abs(way)
        sloped = way if way.real > 0.01 or (way.real > -0.01 and way.imag < 0) else -way
        for along in (1,) if is_level or abs(way.imag) < 0.1 else (sloped, 1):
            for normal in (-1j * way, 1j * way):
                own = normal / along
                reach = (abs(own.real) * size.real + abs(own.imag) * size.imag) / 2 + 0.35
                yield Caption(point + normal * reach, size, along)


def _nodes(graph: Graph, places: Places, scale: Point) -> list[Node]:
    def node(name: str, point: Point) -> Node:
        centre, is_end = complex(point.real * scale.real, point.imag * scale.imag), name in graph.terminal
        if is_end:
            return Node(name, centre, complex(text_width(name) * LABEL_SIZE / 2 + 0.55, 0.85), True)
        return Node(name, centre, complex(max(1.05, text_width(name) / 2 + 0.55), 1.05), False)

    return [node(*place) for place in places]


def _laid_out(graph: Graph, nodes: Sequence[Node]) -> Layout:
    bundles: dict[tuple[Node, Node], list[Arrow]] = {}
    for arrow in graph.arrows:
        source = next(node for node in nodes if node.name == arrow.source)
        target = min(
            (n for n in nodes if n.name == arrow.target), key=lambda n: abs(n.centre - source.centre)
        )
        bundles.setdefault((source, target), []).append(arrow)
    areas = {node: Caption(node.centre, node.radii * 2 + 0.1 + 0.1j).dots() for node in nodes}
    taken: Dots = set().union(*areas.values())
    overlap = sum(map(len, areas.values())) - len(taken)
    middle, lines, curves = sum(node.centre for node in nodes) / len(nodes), Dots(), {}

    # Loops can go anywhere, so they come last.
    for source, target in sorted(bundles, key=lambda pair: pair[0] is pair[1]):
        others = Dots().union(*(area for node, area in areas.items() if node not in (source, target)))
        tries = [
            _trimmed(c, source, target) for c in _curves(source, target, (target, source) in bundles, middle)
        ]
        costs = [
            4 * len(dots & others) + len(dots & lines) for dots in (_dots(_along(curve)) for curve in tries)
        ]
        best = min(range(len(tries)), key=lambda index: costs[index] + 1.5 * index)
        curves[source, target], dots = tries[best], _dots(_along(tries[best]))
        overlap, lines = overlap + len(dots & others), lines | dots
    taken |= lines

    routes = []
    for (source, target), arrows in sorted(bundles.items(), key=lambda item: -len(item[1])):
        size = (
            complex(max(text_width(arrow.label) for arrow in arrows), len(arrows) * LINE_HEIGHT - 0.15)
            * LABEL_SIZE
        )
        best_cost, curve = math.inf, curves[source, target]
        for rank, candidate in enumerate(_captions(curve, size, source is target or len(arrows) > 1)):
            if (
                rank / 8 < best_cost
                and (cost := len((dots := candidate.dots()) & taken) + rank / 8) < best_cost
            ):
                best_cost, caption, covered = cost, candidate, dots
        overlap += len(covered & taken)
        taken |= caption._replace(size=size + 0.8).dots()  # Two labels must not read as one.
        routes.append(Route(arrows, curve, caption))
    return Layout(nodes, routes, *bounds((complex(x, y) * _DOT for x, y in taken), 0.35), overlap)


@lru_cache(maxsize=8)
def layout_of(graph: Graph) -> Layout | None:
    """The tightest one in which nothing is covered, or None if no legible one fits a slide."""
    places, fitting = placed(graph), []
    _, extent = bounds((point for _, point in places), 0)
    for spacing in _SPACINGS:
        across = min(spacing, (_ROOM.real - 6) / (extent.real or 1))
        down = min(spacing * _SQUEEZE, (_ROOM.imag - 6) / (extent.imag or 1))
        layout = _laid_out(graph, _nodes(graph, places, complex(across, down)))
        if layout.size.real <= _ROOM.real and layout.size.imag <= _ROOM.imag:
            fitting.append(layout)
            if not layout.overlap:
                break
    best = min(fitting, key=lambda layout: layout.overlap, default=None)
    return best if best and best.overlap <= _TOLERATED else None
