"""How much room blocks take, in ems. These are estimates: TeX or the browser mends what they miss."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

from rltrace.drawing.shapes import LINE_HEIGHT, text_width
from rltrace.output.equations import columns_of
from rltrace.output.layout import line_count, split_columns, split_rows
from rltrace.slides.blocks import Block, Content, Equation, Equations, Sentence, Span, Table

GAP = 1.3  # between two tables
SMALLEST_SCALE = 0.8  # of a picture
_ROW, _PADDING, _CHARACTER, _PARAGRAPH_GAP = 1.32, 0.9, 0.54, 0.45
_ANY_HEIGHT = 1000
_RUNNING_TEXT = 0.96  # A sentence is narrower than the estimate for a label.
Item = TypeVar("Item")


def table_size(table: Table) -> complex:
    columns = zip(
        table.header,
        *([box.text for box in row] for row in table.rows),
        *filter(None, [table.widest]),
        strict=True,
    )
    width = sum(
        _PADDING + max(text_width(line) for text in column for line in text.split("\n")) for column in columns
    )
    return complex(max(width, text_width(table.caption) * _RUNNING_TEXT), line_count(table) * _ROW + 0.3)


def in_rows(items: Iterable[tuple[Item, float]], width: float) -> list[list[Item]]:
    """Each item comes with its own width, and starts a new row if this one has no room for it."""
    rows: list[list[Item]] = []
    used = width
    for item, own_width in items:
        if used + own_width > width:
            rows.append([])
            used = 0
        rows[-1].append(item)
        used += own_width + GAP
    return rows


def shelves(tables: Sequence[Table], width: float, height: float) -> list[list[Table]]:
    """The tables that stand side by side. One that is too wide or too tall is cut into pieces."""

    def fits(characters: Sequence[int]) -> bool:
        # A very long label is shrunk with its table in any case, and must not leave a column to each piece.
        label = min(characters[0] * _CHARACTER, width / 2)
        return label + sum(characters[1:]) * _CHARACTER + _PADDING * len(characters) <= width

    pieces: list[Table] = []
    for table in tables:
        parts = [table] if table_size(table).real <= width else split_columns(table, fits)
        pieces += [piece for part in parts for piece in split_rows(part, int(height / _ROW) - 1)]
    return in_rows(((piece, table_size(piece).real) for piece in pieces), width)


def _math_width(spans: Sequence[Span]) -> float:
    text = Sentence(spans).text
    return text_width(text) + 0.45 * text.count("·")


def _right_width(row: Equation) -> float:
    """From its sign on."""
    right = sum(
        max(_math_width(column.symbol), _math_width(column.number)) for column in columns_of(row)
    ) or _math_width(row.right)
    return 1.6 + right + _math_width(row.result)


def _left_width(rows: Sequence[Equation]) -> float:
    return max((_math_width(row.left) for row in rows), default=0)


def width_of(rows: Sequence[Equation]) -> float:
    return _left_width(rows) + max(map(_right_width, rows), default=0)


def height_of(content: Content, width: float) -> float:
    if isinstance(content, Sentence):
        return math.ceil(text_width(content.text) * _RUNNING_TEXT / (width - 1)) * LINE_HEIGHT
    if isinstance(content, Equations):
        room = max(width - _left_width(content.rows), width / 2)
        heights = (2.6 if row.rule and not row.repeats_rule else 1.3 for row in content.rows)
        return sum(
            own * math.ceil(_right_width(row) / room) for own, row in zip(heights, content.rows, strict=True)
        )
    rows = shelves(content.tables, width, _ANY_HEIGHT)
    return sum(max(table_size(table).imag for table in shelf) + _PARAGRAPH_GAP for shelf in rows)


def room_for(blocks: Sequence[Block], width: float) -> float:
    gaps = sum(not block.joins for block in blocks[1:]) * _PARAGRAPH_GAP
    return gaps + sum(max(height_of(content, width) for _, _, content in block.versions) for block in blocks)
