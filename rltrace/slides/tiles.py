"""A grid's map as tiles: which part of it is shown, and its table for formats without pictures."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rltrace.model.grid import ARROWS, EXIT
from rltrace.model.world import Grid, World
from rltrace.slides.blocks import READ, WRITTEN, Box, Table
from rltrace.slides.pictures import GridMap, Tile
from rltrace.slides.view import View

AGENT = "●"
# The most rows or columns of a map with numbers, and of one with colours alone.
SIDE, LARGEST_OVERVIEW = 12, 48


class Window(NamedTuple):
    """The part of a world's map that is shown."""

    world: World
    grid: Grid
    rows: range
    columns: range

    @property
    def side(self) -> int:
        return max(len(self.rows), len(self.columns))

    @property
    def states(self) -> list[str]:
        names = (self.grid.names[r][c] for r in self.rows for c in self.columns)
        return [name for name in names if name and name in self.world.legal]

    def around(self, centre: str | None, side: int) -> "Window":
        def cut(places: range, middle: int) -> range:
            first = max(0, min(middle - side // 2, len(places) - side))
            return places[first : first + side]

        found = ((r, own.index(centre)) for r, own in enumerate(self.grid.names) if centre and centre in own)
        row, column = next(found, (0, 0))
        return self._replace(rows=cut(self.rows, row), columns=cut(self.columns, column))

    def tiles(self, filled: Callable[[Tile, str], Tile]) -> list[list[Tile]]:
        """`filled` gives a state's tile its numbers."""
        legal = self.world.legal

        def tile(state: str | None, mark: str) -> Tile:
            if state is None or state not in legal:
                return Tile(mark, state, is_end=state is not None)
            return filled(Tile(mark, state, is_end=legal[state] == (EXIT,)), state)

        return [[tile(self.grid.names[r][c], self.grid.marks[r][c]) for c in self.columns] for r in self.rows]


def whole(world: World) -> Window:
    assert world.grid
    return Window(world, world.grid, range(len(world.grid.names)), range(len(world.grid.names[0])))


def _lines(tile: Tile) -> list[str]:
    """Q is set round its cell like a compass."""
    if not tile.moves:
        return [tile.value.marked if tile.value else tile.mark, "" if tile.arrows == ARROWS else tile.arrows]
    texts = {way: f"{way}{'' if way in ARROWS else ' '}{box.marked}" for way, box in tile.moves}
    sides = " ".join(texts.pop(arrow) for arrow in "←→" if arrow in texts)
    return [texts.pop("↑", ""), sides, *texts.values()]


def _as_box(tile: Tile, picture: GridMap) -> Box:
    lines = list(filter(None, _lines(tile))) or [""]
    if tile.state is None:
        return Box(lines[0], "muted")
    marked = [box for style in ("slip", WRITTEN, READ, "muted") for box in tile.boxes if box.style == style]
    style = marked[0].style if marked else "strong" if tile.state in picture.path else ""
    if tile.state == picture.agent:
        lines = [*lines[:-1], AGENT + lines[-1]] if lines[1:] else [*lines, AGENT]
        style = style or "agent"
    shade = max((box.shade for box in tile.boxes), key=abs, default=0)
    cell = next((box.cell for box in (*marked, *tile.boxes)), "")
    return Box("\n".join(lines), style, cell=cell, shade=shade)


def map_table(shown: Window, view: View, picture: GridMap, caption: str) -> Table:
    """`picture` has the tiles, and gets its labels here."""
    grid = shown.grid
    if shown != whole(shown.world):
        caption += f" (part of {len(grid.names)} × {len(grid.names[0])})"
    if not view.has_pictures and any(tile.arrows == ARROWS for row in picture.tiles for tile in row):
        caption += " (none if all tie)"
    picture = picture._replace(
        row_labels=[grid.row_labels[r] for r in shown.rows],
        column_labels=[grid.column_labels[c] for c in shown.columns],
        wind=[grid.wind[c] for c in shown.columns] if any(grid.wind) else (),
    )
    is_drawn = view.has_pictures and shown.side <= (SIDE if picture.has_numbers else LARGEST_OVERVIEW)
    # Frames and pages can always draw, and so need no rows to fall back on.
    rows = [] if is_drawn and view.is_staged else zip(picture.row_labels, picture.tiles, strict=True)
    boxes = [[Box(label), *(_as_box(tile, picture) for tile in tiles)] for label, tiles in rows]
    return Table(["", *picture.column_labels], boxes, caption, True, picture if is_drawn else None)


def plain_map(world: World, view: View, is_whole: bool = False, path: Sequence[str] = ()) -> Table:
    """With the path that the agent has walked."""
    shown, agent = whole(world), path[-1] if path else None
    if not (is_whole or (view.has_pictures and shown.side <= LARGEST_OVERVIEW)):
        shown = shown.around(agent, SIDE)
    picture = GridMap(shown.tiles(lambda tile, _: tile), agent=agent, path=path, has_numbers=False)
    return map_table(shown, view, picture, "" if view.has_pictures else "The map")
