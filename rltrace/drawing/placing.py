"""Where a diagram's states go: as the scenario says, on a line, on a ring, or where NetworkX puts them."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean

from rltrace.drawing.shapes import Point
from rltrace.slides.pictures import Graph

# A terminal state that both ends of a line lead to has two places.
Places = list[tuple[str, Point]]


def _chains(states: Sequence[str], neighbours: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """No state has more than two neighbours. A line is followed from an end, and a ring from anywhere."""
    chains: list[list[str]] = []
    left = dict.fromkeys(states)
    while left:
        chains.append(chain := [next((s for s in left if len(neighbours[s]) < 2), next(iter(left)))])
        del left[chain[0]]
        while following := [s for s in left if s in neighbours[chain[-1]]]:
            chain.append(following[0])
            del left[following[0]]
    return chains


def _sources(graph: Graph, end: str) -> set[str]:
    return {arrow.source for arrow in graph.arrows if arrow.target == end}


def _line(graph: Graph, order: Sequence[str]) -> Places:
    places: Places = [(s, complex(x)) for x, s in enumerate(order)]
    free = {order[0]: complex(-1), order[-1]: complex(len(order))}
    for end in graph.terminal:
        if (sources := _sources(graph, end)) <= free.keys():
            places += [(end, free.pop(s)) for s in order if s in sources]
        else:
            places.append((end, _beside(places, sources)))
    return places


def _beside(places: Places, sources: set[str]) -> Point:
    """A free place near the states that lead there."""
    own = [point for s, point in places if s in sources]
    middle = complex(fmean(point.real for point in own), fmean(point.imag for point in own))
    tries = (middle + step * way for step in range(len(places) + 2) for way in (1j, -1j, 1, -1))
    return next(point for point in tries if all(abs(point - other) > 0.69 for _, other in places))


def _ring(order: Sequence[str]) -> Places:
    """Clockwise, with the first two side by side at the top."""
    turn = 2 * math.pi / len(order)
    radius = 0.5 / math.sin(turn / 2)
    return [(s, cmath.rect(radius, turn * (index - 0.5) - math.pi / 2)) for index, s in enumerate(order)]


def _spread(graph: Graph) -> Places:
    import networkx

    network = networkx.Graph()
    network.add_nodes_from([*graph.states, *graph.terminal])
    network.add_edges_from((arrow.source, arrow.target) for arrow in graph.arrows)
    lengths = dict(networkx.all_pairs_shortest_path_length(network))
    apart = {s: {other: lengths[s].get(other, 2) for other in network} for s in network}
    found = networkx.kamada_kawai_layout(network, dist=apart)
    points = [complex(*found[s]) for s in network]
    # The longest axis lies across the slide, and the first state is towards the top left.
    turned = cmath.rect(1, -cmath.phase(sum(point * point for point in points)) / 2)
    first = points[0] * turned
    flips = (-1 if first.real > 0 else 1, -1 if first.imag > 0 else 1)
    return [
        (s, complex(round((p * turned).real * flips[0], 2), round((p * turned).imag * flips[1], 2)))
        for s, p in zip(network, points, strict=True)
    ]


def _normalised(places: Places) -> Places:
    nearest = min((abs(p - q) for (_, p), (_, q) in combinations(places, 2)), default=1) or 1
    return [(s, point / nearest) for s, point in places]


def _turned(places: Places, degrees: float) -> Places:
    return [(s, point * cmath.rect(1, math.radians(degrees))) for s, point in places]


def _candidates(graph: Graph) -> Iterator[Places]:
    if graph.positions:
        places = _normalised([(s, complex(x, -y)) for s, x, y in graph.positions])
        for end in (end for end in graph.terminal if end not in dict(places)):
            places.append((end, _beside(places, _sources(graph, end))))
        yield places
        return
    pairs = {frozenset((arrow.source, arrow.target)) for arrow in graph.arrows}
    neighbours = {s: [o for o in graph.states if o != s and {s, o} in pairs] for s in graph.states}
    if all(len(own) <= 2 for own in neighbours.values()):
        chains = _chains(graph.states, neighbours)
        order = [s for chain in chains for s in chain]
        if not any(len(neighbours[chain[0]]) == 2 for chain in chains):
            yield _line(graph, order)
            # A line that is too long for a slide is bent round.
            yield from [_ring([*order, *graph.terminal])] if len(order) > 2 else []
        elif len(chains) == 1 and len(graph.terminal) <= 1 and (len(order) > 3 or not graph.terminal):
            yield [*_ring(order), *((end, 0j) for end in graph.terminal)]
    if len(graph.states) + len(graph.terminal) > 2:
        spread = _spread(graph)
        yield spread
        yield _ring([s for s, point in sorted(spread, key=lambda place: cmath.phase(place[1]))])
        yield from (_turned(spread, degrees) for degrees in (20, -20, 45))


def placings(graph: Graph) -> Iterator[Places]:
    """The more natural come first. In each, the nearest two states are one unit apart."""
    return map(_normalised, _candidates(graph))
