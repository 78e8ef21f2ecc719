"""What a picture shows. Where each thing goes is left to `rltrace.drawing`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rltrace.slides.blocks import Box

MOST_TALL_ROWS = 8  # On a map with more rows, an arrow stands beside its number.


class Arrow(NamedTuple):
    source: str
    target: str
    label: str


class Graph(NamedTuple):
    """All that a diagram's layout depends on, so that it is the same on every slide."""

    states: tuple[str, ...]
    terminal: tuple[str, ...]
    arrows: tuple[Arrow, ...]
    positions: tuple[tuple[str, float, float], ...]


class Emphasis(NamedTuple):
    ink: str  # WRITTEN, READ, or `ink` for the colour of the text
    is_dashed: bool = False
    cell: str = ""


class Diagram(NamedTuple):
    graph: Graph
    arrows: Mapping[Arrow, Emphasis | None]  # those that are drawn
    states: Mapping[str, Emphasis]
    agent: str | None = None


class Tile(NamedTuple):
    """A cell of a map."""

    mark: str
    state: str | None  # None for a wall or a cliff
    is_end: bool = False
    value: Box | None = None
    arrows: str = ""
    moves: tuple[tuple[str, Box], ...] = ()  # Q of each move, by its arrow

    @property
    def boxes(self) -> list[Box]:
        return [self.value] if self.value else [box for _, box in self.moves]


class Flow(NamedTuple):
    source: str
    target: str
    label: str  # its probability


class Move(NamedTuple):
    state: str
    arrow: str
    is_next: bool  # It is chosen, and not yet taken.


class GridMap(NamedTuple):
    tiles: Sequence[Sequence[Tile]] = ()
    row_labels: Sequence[str] = ()
    column_labels: Sequence[str] = ()
    wind: Sequence[int] = ()
    agent: str | None = None
    path: Sequence[str] = ()
    flows: Sequence[Flow] = ()
    moves: Sequence[Move] = ()
    has_numbers: bool = True

    @property
    def boxes(self) -> list[Box]:
        return [box for row in self.tiles for tile in row for box in tile.boxes]

    @property
    def longest_number(self) -> int:
        return max((len(box.text) for box in self.boxes), default=0)


class Bar(NamedTuple):
    arm: str
    estimate: float
    box: Box
    mean: float | None
    mean_text: str
    is_pulled: bool


class Bars(NamedTuple):
    bars: Sequence[Bar]
    low: float
    high: float


class Series(NamedTuple):
    label: str
    setting: int  # It has the same colour and line in every chart.
    x: Sequence[float]
    mean: Sequence[float]
    margin: Sequence[float]


class Chart(NamedTuple):
    title: str
    unit: str
    series: Sequence[Series]
    low: float
    high: float
    last: int
    true_values: Sequence[float]
    remarks: Sequence[str]


Picture = Diagram | GridMap | Bars | Chart
