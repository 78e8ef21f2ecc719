"""A diagram's arrows and their labels, each put where it covers least of what is there already."""

import cmath
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from rltrace.drawing.placing import Places, placings
from rltrace.drawing.shapes import LINE_HEIGHT, Point, bounds, text_width
from rltrace.slides.pictures import Arrow, Graph

LABEL_SIZE = 0.85
_ROOM = 48 + 21j  # the most that a diagram may take
_SPACINGS = (4.5, 5.5, 6.5, 7.2, 8, 9, 10, 12, 15)  # between the nearest states
_SQUEEZE = 0.75  # A slide is wider than it is tall.
_BOLD = 1.07  # A label that is marked is this much wider.
_DOT = 0.25  # the side of the squares in which overlaps are counted
_TOLERATED = 6  # squares that are covered twice
_MISLEADING = _TOLERATED + 1  # what it counts that a label stands next to another arrow
_HOPELESS = 60  # So much overlap is not mended by small changes.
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


Pair = tuple[Node, Node]


class Caption(NamedTuple):
    """The labels of all arrows between two states, a line each."""

    centre: Point
    size: Point
    along: Point = 1  # the direction of its text

    def at(self, x: float, y: float) -> Point:
        """From -1 to 1 across it and down it."""
        return self.centre + complex(x * self.size.real, y * self.size.imag) / 2 * self.along

    def is_near(self, point: Point) -> bool:
        """A label would seem to belong to an arrow that passes there."""
        offset = (point - self.centre) / self.along
        return abs(offset.real) < self.size.real / 2 - 0.2 and abs(offset.imag) < self.size.imag / 2 + 0.6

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


def _captions(curve: Curve, size: Point, is_loop: bool) -> Iterator[Caption]:
    """The better looking come first: at the middle, along the arrow, on the outer side of its bend."""
    chord = (curve[3] - curve[0]) / (abs(curve[3] - curve[0]) or 1)
    sloped = chord if chord.real > 0.01 or (chord.real > -0.01 and chord.imag < 0) else -chord
    # Level text beside a slanted arrow would touch it only with a corner.
    alongs = [1] if is_loop or abs(chord.imag) < 0.1 else [sloped, 1] if abs(chord.real) < 0.4 else [sloped]
    for t in (0.5, 0.4, 0.6, 0.3, 0.7):
        point = _blossom(curve, t, t, t)
        way = _blossom(curve, t, t, 1) - _blossom(curve, t, t, 0) or 1
        way /= abs(way)
        for along, normal in product(alongs, (-1j * way, 1j * way)):
            own = normal / along
            if is_loop and abs(own.imag) > 0.5:
                offset = complex(own.real * size.real * 0.4, math.copysign(size.imag / 2 + 0.4, own.imag))
            else:
                offset = normal * ((abs(own.real) * size.real + abs(own.imag) * size.imag) / 2 + 0.35)
            yield Caption(point + offset, size, along)


def _nodes(graph: Graph, places: Places, scale: Point) -> list[Node]:
    def node(name: str, point: Point) -> Node:
        centre, is_end = complex(point.real * scale.real, point.imag * scale.imag), name in graph.terminal
        if is_end:
            return Node(name, centre, complex(text_width(name) * LABEL_SIZE / 2 + 0.55, 0.85), True)
        return Node(name, centre, complex(max(1.05, text_width(name) / 2 + 0.55), 1.05), False)

    return [node(*place) for place in places]


def _laid_out(graph: Graph, nodes: Sequence[Node]) -> Layout:
    bundles: dict[Pair, list[Arrow]] = {}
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

    captions, covered = _labelled(bundles, curves, taken)
    routes = [Route(arrows, curves[pair], captions[pair]) for pair, arrows in bundles.items()]
    corners = (caption.at(x, y) for caption in captions.values() for x in (-1, 1) for y in (-1, 1))
    return Layout(
        nodes, routes, *bounds([*corners, *(complex(x, y) * _DOT for x, y in taken)], 0.35), overlap + covered
    )


def _labelled(
    bundles: Mapping[Pair, Sequence[Arrow]], curves: Mapping[Pair, Curve], taken: Dots
) -> tuple[dict[Pair, Caption], int]:
    """With how much they cover. Those that were placed first get a second look."""
    points = {pair: _along(curve, 20) for pair, curve in curves.items()}
    captions, claimed, covered = dict[Pair, Caption](), dict[Pair, Dots](), dict[Pair, int]()

    def place(pair: Pair) -> None:
        arrows, lowest = bundles[pair], math.inf
        width = _BOLD * max(text_width(arrow.label) for arrow in arrows)
        size = complex(width, len(arrows) * LINE_HEIGHT - 0.15) * LABEL_SIZE
        others = taken.union(*(dots for other, dots in claimed.items() if other != pair))
        foreign = [point for other in points if other != pair for point in points[other]]
        for rank, caption in enumerate(_captions(curves[pair], size, pair[0] is pair[1])):
            if rank / 8 < lowest:
                cost = _MISLEADING * any(map(caption.is_near, foreign))
                cost += len(caption.dots() & others) if cost + rank / 8 < lowest else 0
                if cost + rank / 8 < lowest:
                    lowest, captions[pair], covered[pair] = cost + rank / 8, caption, cost
        claimed[pair] = captions[pair]._replace(size=size + 0.8).dots()  # Two labels must not read as one.

    for pair in sorted(bundles, key=lambda pair: -len(bundles[pair])):
        place(pair)
    for pair in bundles if 0 < sum(covered.values()) < _HOPELESS else ():
        place(pair)
    return captions, sum(covered.values())


def _spaced_out(graph: Graph, places: Places) -> Iterator[Layout]:
    """From the tightest to the roomiest that fits a slide."""
    _, extent = bounds((point for _, point in places), 0)
    widest, tallest = (_ROOM.real - 6) / (extent.real or 1), (_ROOM.imag - 5) / (extent.imag or 1)
    scales = (complex(min(spacing, widest), min(spacing * _SQUEEZE, tallest)) for spacing in _SPACINGS)
    overlap = 0
    for index, scale in enumerate(dict.fromkeys(scales)):
        if overlap > _HOPELESS and index % 2:
            continue
        layout = _laid_out(graph, _nodes(graph, places, scale))
        overlap = layout.overlap
        if layout.size.real <= _ROOM.real and layout.size.imag <= _ROOM.imag:
            yield layout


@lru_cache(maxsize=8)
def layout_of(graph: Graph) -> Layout | None:
    """The first that covers nothing, or hardly anything. An author's positions are kept in any case."""
    for places in placings(graph):
        legible = []
        for layout in _spaced_out(graph, places):
            if not layout.overlap:
                return layout
            legible += [layout] if layout.overlap <= _TOLERATED or graph.positions else []
        if legible:
            return min(legible, key=lambda layout: layout.overlap)
    return None
