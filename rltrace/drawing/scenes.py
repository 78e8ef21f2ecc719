"""A slide's board through its stages: what is drawn, and what stays a table."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from rltrace.drawing.bars import bars_drawing
from rltrace.drawing.chart import chart_drawing
from rltrace.drawing.diagram import diagram_drawing
from rltrace.drawing.grid import grid_drawing
from rltrace.drawing.shapes import Depth, Drawing, Shape
from rltrace.slides.blocks import Block, Role, Table, Tables
from rltrace.slides.pictures import Bars, Chart, Diagram, GridMap

Item = TypeVar("Item")


class Staged(NamedTuple, Generic[Item]):
    start: int
    stop: int | None
    item: Item


class Picture(NamedTuple):
    versions: Sequence[Staged[Drawing]]  # all of one size
    table: Table  # for a document that cannot draw

    @property
    def last(self) -> Drawing:
        return self.versions[-1].item

    def layers(self) -> Iterator[Staged[list[Shape]]]:
        """A shape that several versions share is in one layer, which lasts as long as they do."""
        since: dict[Shape, int] = {}
        layers: dict[tuple[Depth, int, int | None], list[Shape]] = {}
        for start, stop, drawing in self.versions:
            shown = dict.fromkeys(drawing.shapes)
            for shape in [shape for shape in since if shape not in shown]:
                layers.setdefault((shape.depth, since.pop(shape), start), []).append(shape)
            since, last_stop = dict.fromkeys(shown, start) | since, stop
        for shape, start in since.items():
            layers.setdefault((shape.depth, start, last_stop), []).append(shape)
        return (Staged(*key[1:], layers[key]) for key in sorted(layers, key=lambda key: key[0]))


class Scene(NamedTuple):
    """The stages through which the board keeps its form."""

    start: int
    stop: int | None
    pictures: Sequence[Picture]
    tables: Sequence[Sequence[Staged[Table]]]


def _drawn(table: Table, longest: int) -> Drawing | None:
    match table.picture:
        case GridMap() as picture:
            return grid_drawing(picture, table.caption, longest)
        case Diagram() as picture:
            return diagram_drawing(picture)
        case Bars() as picture:
            return bars_drawing(picture)
        case Chart() as picture:
            return chart_drawing(picture)
    return None


def _steady(versions: Sequence[Staged[Table]]) -> list[Staged[Table]]:
    """With room for each column's longest text, so that nothing moves from one stage to the next."""
    columns = zip(*(row for version in versions for row in version.item.rows), strict=True)
    widest = (
        [max((line for box in column for line in box.text.split("\n")), key=len) for column in columns]
        if versions[1:]
        else []
    )
    return [version._replace(item=version.item._replace(widest=widest)) for version in versions]


def _scenes(versions: Sequence[Staged[Sequence[Table]]]) -> Iterator[Scene]:
    maps = (table.picture for version in versions for table in version.item)
    longest = max(
        (each.longest_number for each in maps if isinstance(each, GridMap) and each.has_numbers), default=0
    )
    drawn = [
        Staged(
            start,
            stop,
            [(table, drawing) for table in tables if (drawing := _drawn(table, longest)) or table.rows],
        )
        for start, stop, tables in versions
    ]

    def form(version: Staged[list[tuple[Table, Drawing | None]]]) -> list[object]:
        return [
            drawing[:2] if drawing else (table.header, len(table.rows)) for table, drawing in version.item
        ]

    for _, group in groupby(drawn, form):
        own, pictures, tables = list(group), list[Picture](), list[list[Staged[Table]]]()
        for index, (table, is_drawn) in enumerate(own[-1].item):
            each = [(start, stop, *items[index]) for start, stop, items in own]
            if is_drawn:
                pictures.append(
                    Picture([Staged(a, b, drawing) for a, b, _, drawing in each if drawing], table)
                )
            else:
                tables.append(_steady([Staged(a, b, shown) for a, b, shown, _ in each]))
        yield Scene(own[0].start, own[-1].stop, pictures, tables)


def scenes_of(blocks: Sequence[Block]) -> list[Scene]:
    """Each board takes the place of the one before."""
    boards = (version for block in blocks if block.role is Role.BOARD for version in block.versions)
    starts = {start: content.tables for start, _, content in boards if isinstance(content, Tables)}
    stops = [*list(starts)[1:], None]
    return list(_scenes([Staged(a, b, starts[a]) for a, b in zip(starts, stops, strict=False)]))


def still(tables: Sequence[Table]) -> Scene:
    return next(_scenes([Staged(0, None, tables)]))
