"""The parts of a frame's slide, before errata and notes are set among them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rltrace.slides.blocks import Block, Table
from rltrace.slides.tables import TableView


class Draft(NamedTuple):
    title: str
    story: Sequence[Block]  # what happens
    working: Sequence[Block]  # the arithmetic
    sheet: TableView
    draw: Callable[[TableView], list[Table]] | None  # None where the tables are not shown
    earlier: Sequence[tuple[int, TableView]] = ()  # the tables in earlier stages
    after: Sequence[Block] = ()  # stages are counted on from the tables'
    reveals: Sequence[object] = ()  # by the tables
    settings: str = ""
