"""A grid world's map, with V as colour and arrows, or with Q as four triangles."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rltrace.drawing.shapes import (
    FAINT,
    INK,
    MUTED,
    NEGATIVE,
    POSITIVE,
    SLIP,
    Depth,
    Drawing,
    Ellipse,
    Fill,
    Label,
    Path,
    Pen,
    Point,
    Shape,
    arrow,
    marking_pen,
    rectangle,
    text_width,
    under_caption,
)
from rltrace.model.grid import ARROWS, CLIFF, OPEN, START_MARK, WALL
from rltrace.slides.blocks import READ, WRITTEN, Box
from rltrace.slides.pictures import MOST_TALL_ROWS, Flow, GridMap, Tile

_WAYS = dict(zip(ARROWS, (-1j, 1, 1j, -1), strict=True))
_MARKED = (WRITTEN, READ, SLIP)
_DIGIT, _SMALL, _IN_A_TRIANGLE = 0.54, 0.75, 0.85  # the width of a digit, and two sizes of text
_DEEPEST_SHADE = 0.44


class _Cells(NamedTuple):
    size: Point
    has_numbers: bool
    is_flat: bool = False

    def scaled(self, share: Point) -> Point:
        return complex(share.real * self.size.real, share.imag * self.size.imag)

    @property
    def side(self) -> float:
        return min(self.size.real, self.size.imag)

    @property
    def arrows_at(self) -> Point:
        """From the centre of a cell that has a number."""
        return complex(self.size.real / 2 - 0.7) if self.is_flat else self.size.imag * 0.27j


def _cells(picture: GridMap, longest: int) -> _Cells:
    rows, columns = len(picture.tiles), len(picture.column_labels)
    if not picture.has_numbers:
        side = min(3.4, max(9 / rows, min(1.5, 17 / rows)), 36 / columns)
        return _Cells(complex(side, side), False)
    number = longest * _DIGIT
    if any(tile.moves for row in picture.tiles for tile in row):
        return _Cells(complex(max(5, 2 * number * _IN_A_TRIANGLE + 1.3), 5 if rows < 3 else 4.2), True)
    if rows > MOST_TALL_ROWS:
        return _Cells(complex(number + 1.8, 1.5), True, is_flat=True)
    height = min(3.3, max(2.2, 10 / rows))
    return _Cells(complex(max(number + 0.75, min(height + 0.3, 38 / columns)), height), True)


def _area(points: tuple[Point, ...], box: Box) -> Iterator[Shape]:
    if box.shade or box.cell:
        # A coloured number needs a paler ground.
        opacity = abs(box.shade) * _DEEPEST_SHADE * (0.5 if box.style in _MARKED else 1)
        fill = Fill(POSITIVE if box.shade > 0 else NEGATIVE, round(opacity, 2))
        yield Path(points, fill=fill, is_closed=True, depth=Depth.SHADE, cell=box.cell)
    if box.style in _MARKED:
        yield Path(points, marking_pen(box.style), is_closed=True, depth=Depth.MARK)


def _number(at: Point, box: Box, size: float, anchor: str = "middle") -> Iterator[Shape]:
    ink = box.style if box.style in _MARKED else MUTED if box.style == MUTED or box.text == "0" else INK
    if box.text:
        yield Label(at, box.text, size, ink, box.style in _MARKED, anchor)


def _triangle(centre: Point, way: Point, cells: _Cells) -> tuple[Point, ...]:
    return centre, centre + cells.scaled(way * (0.5 + 0.5j)), centre + cells.scaled(way * (0.5 - 0.5j))


def _triangles(tile: Tile, centre: Point, cells: _Cells) -> Iterator[Shape]:
    a, b, c, d = rectangle(centre - cells.size / 2, cells.size)
    yield Path((a, c, centre, b, d), Pen(FAINT, 0.04))
    for name, box in tile.moves:
        way = _WAYS[name]
        yield from _area(
            _triangle(centre, way, cells), box if box.style in _MARKED else box._replace(cell="")
        )
        if cells.has_numbers and way.imag:
            yield from _number(centre + cells.scaled(way * 0.34), box, _IN_A_TRIANGLE)
        elif cells.has_numbers:
            at = centre + way * (cells.size.real / 2 - 0.36)
            yield from _number(at, box, _IN_A_TRIANGLE, "start" if way.real < 0 else "end")


def _arrows(names: str, at: Point, length: float, room: float) -> Iterator[Shape]:
    """Ties stand side by side. If all four tie, there is nothing to point at."""
    slot = min(length, room / max(1, len(names)))
    for index, name in enumerate(names if names != ARROWS else ""):
        centre, half = (
            at + (index - (len(names) - 1) / 2) * slot,
            _WAYS[name] * slot * (0.42 if names[1:] else 0.5),
        )
        yield from arrow(centre - half, centre + half, Pen(INK, min(0.08, slot / 10)), slot * 0.45)


def _fitted(at: Point, text: str, cells: _Cells, ink: str = INK) -> Label:
    return Label(at, text, min(1.1, cells.size.imag * 0.62, cells.size.real * 0.8 / text_width(text)), ink)


@lru_cache(maxsize=1 << 12)
def _tile(tile: Tile, centre: Point, cells: _Cells) -> list[Shape]:
    square, shapes = rectangle(centre - cells.size / 2, cells.size), list[Shape]()
    if tile.mark == WALL:
        return [Path(square, fill=Fill(MUTED, 0.85), is_closed=True, depth=Depth.SHADE)]
    if tile.mark == CLIFF:
        shade = Path(square, fill=Fill(MUTED, 0.3), is_closed=True, depth=Depth.SHADE)
        return [shade, _fitted(centre, "cliff" if cells.size.real > 2 else CLIFF, cells, MUTED)]
    if tile.is_end:
        inner = cells.size - min(0.5, cells.side / 5) * (1 + 1j)
        shapes.append(Path(rectangle(centre - inner / 2, inner), Pen(), is_closed=True))
    box = tile.moves[0][1] if tile.is_end and tile.moves else tile.value
    if tile.moves and not tile.is_end:
        shapes += _triangles(tile, centre, cells)
    elif box:
        shapes += _area(square, box)
    elif tile.is_end:
        pays = -1 if tile.mark.startswith("-") else 0.8 if re.search("[1-9GT]", tile.mark) else 0
        shapes += _area(square, Box("", shade=pays))

    has_number = cells.has_numbers and (box or tile.moves)
    if box and cells.has_numbers:
        shift = 0j if tile.is_end else -0.55 if cells.is_flat else -0.08j * cells.size.imag
        shapes += _number(centre + shift, box, 1)
        length, room = (1, 1.2) if cells.is_flat else (min(1.1, cells.side * 0.4), cells.size.real * 0.8)
        shapes += _arrows(tile.arrows, centre + cells.arrows_at, length, room)
    elif tile.arrows:
        shapes += _arrows(tile.arrows, centre, cells.side * 0.7, cells.side * 0.9)
    if tile.state and tile.state.isdigit() and cells.side > 2 and not (tile.is_end or box or tile.moves):
        shapes.append(Label(square[0] + 0.2 + 0.55j, tile.state, _SMALL, MUTED, anchor="start"))
    if tile.mark != OPEN and not (has_number or tile.arrows) and (tile.is_end or not tile.moves):
        shapes.append(_fitted(centre, tile.mark, cells))
    elif tile.mark == START_MARK and has_number and not cells.is_flat:
        shapes.append(
            Label(square[3] + (0.55 if tile.moves else 0.2) - 0.45j, START_MARK, _SMALL, anchor="start")
        )
    elif tile.is_end and tile.moves:
        shapes.append(Label(centre + cells.scaled(0.28j), f"pays {tile.mark}", _SMALL, MUTED))
    return shapes


def _across(source: Point, target: Point, cells: _Cells, pen: Pen, is_second: bool = False) -> list[Shape]:
    """An arrow over the border between two cells. It keeps to one side, where there is no number."""
    way = (target - source) / abs(target - source)
    is_neighbour = abs(target - source) <= abs(cells.scaled(way)) * 1.01
    reach = min(0.7, cells.side * 0.3) if is_neighbour else abs(target - source) / 2
    aside = cells.scaled(-0.32 if way.imag else 0.3j) * (-1 if is_second else 1) if cells.has_numbers else 0
    middle = (source + target) / 2 + aside
    return arrow(middle - way * reach, middle + way * reach, pen)


def _flow(flow: Flow, centres: dict[str, Point], cells: _Cells, has_arrows: bool) -> Iterator[Shape]:
    """Its probability stands in the cell that is reached."""
    if flow.source not in centres or flow.target not in centres:
        return
    source, target = centres[flow.source], centres[flow.target]
    if source != target:
        yield from _across(source, target, cells, Pen(READ, 0.1))
    if flow.label and not (cells.is_flat or has_arrows):
        yield Label(target + cells.arrows_at + 0.08j, flow.label, _SMALL, READ)
    elif flow.label and cells.size.imag > 3:
        yield Label(
            target + cells.scaled(0.5 - 0.5j) + (-0.35 + 0.6j), flow.label, _SMALL, READ, anchor="end"
        )


def _path(points: Sequence[Point], cells: _Cells, is_walked: bool) -> Iterator[Shape]:
    """A greedy path is a band under its arrows, and one that was walked has an arrow for each step."""
    if points[1:] and not is_walked:
        offset = cells.arrows_at if cells.has_numbers and not cells.is_flat else 0
        yield Path(tuple(point + offset for point in points), Pen("path", cells.side * 0.34, opacity=0.7))
    for start, tip in pairwise(points if is_walked else ()):
        if start != tip:
            way = (tip - start) / abs(tip - start) * cells.side
            yield from arrow(start + way * (0.24 + 0.1j), tip - way * (0.24 - 0.1j), Pen(INK, 0.1))


def _frame(picture: GridMap, cells: _Cells) -> Iterator[Shape]:
    """The lines, the labels and the wind."""
    rows, columns, (width, height) = (
        len(picture.tiles),
        len(picture.column_labels),
        (cells.size.real, cells.size.imag),
    )
    pen, bottom = Pen(MUTED, min(0.05, cells.side / 40)), rows * height * 1j
    yield from (Path((r * height * 1j, r * height * 1j + columns * width), pen) for r in range(1, rows))
    yield from (Path((c * width, c * width + bottom), pen) for c in range(1, columns))
    yield Path(rectangle(0, columns * width + bottom), Pen(), is_closed=True)
    for r in range(0, rows, math.ceil(0.9 / height)):
        yield Label(complex(-0.3, (r + 0.5) * height), picture.row_labels[r], _SMALL, MUTED, anchor="end")
    for c in range(0, columns, math.ceil(1.3 / width)):
        yield Label((c + 0.5) * width + bottom + 0.65j, picture.column_labels[c], _SMALL, MUTED)
    if picture.wind:
        yield Label(-0.3 + bottom + 1.7j, "wind", _SMALL, anchor="end")
    for c, push in enumerate(picture.wind):
        at, way = (c + 0.5) * width + bottom + 1.7j, -1j if push > 0 else 1j
        if push:
            yield from arrow(at - 0.3 - way * 0.4, at - 0.3 + way * 0.4, Pen(), 0.35)
            yield Label(at + 0.25, str(abs(push)), _SMALL)


def grid_drawing(picture: GridMap, caption: str, longest: int) -> Drawing:
    """Its cells have room for so many characters, so that all maps of a slide are of one size."""
    cells = _cells(picture, longest)
    shapes, centres, tiles = list(_frame(picture, cells)), dict[str, Point](), dict[str, Tile]()
    for r, row in enumerate(picture.tiles):
        for c, tile in enumerate(row):
            centre = cells.scaled(complex(c + 0.5, r + 0.5))
            shapes += _tile(tile, centre, cells)
            if tile.state:
                centres[tile.state], tiles[tile.state] = centre, tile
    has_arrows = any(tile.arrows for tile in tiles.values())
    shapes += (shape for flow in picture.flows for shape in _flow(flow, centres, cells, has_arrows))
    for s, name, is_next in (move for move in picture.moves if move.state in centres):
        way, pen = _WAYS[name], Pen(INK, 0.1, (0.14, 0.12) if is_next else ())
        shapes += _across(centres[s], centres[s] + cells.scaled(way), cells, pen, is_next)
    shapes += _path([centres[s] for s in picture.path if s in centres], cells, picture.agent is not None)
    if picture.agent in centres:
        tile, radius = tiles[picture.agent], min(0.36, cells.side * 0.16)
        is_centre_free = (tile.moves and not tile.is_end) or (tile.mark == OPEN and not tile.value)
        at = centres[picture.agent] + (0 if is_centre_free else cells.scaled(0.32 - 0.3j))
        shapes.append(Ellipse(at, radius * (1 + 1j), fill=Fill(INK), depth=Depth.TEXT))

    size = cells.scaled(complex(len(picture.column_labels), len(picture.tiles)))
    margin = 0.45 + _SMALL * max(map(text_width, (*picture.row_labels, "wind" if picture.wind else "")))
    corner = complex(-margin, -0.15)
    extent = size + complex(0.15, 2.3 if picture.wind else 1.15) - corner
    return under_caption(Drawing(corner, extent, shapes, "A map of the grid."), caption, size.real / 2)
