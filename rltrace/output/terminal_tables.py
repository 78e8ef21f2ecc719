"""Tables as lines of Rich text: side by side where they fit, else stacked or split."""

import io
import math
from collections.abc import Sequence
from typing import NamedTuple

from rich import box
from rich.align import VerticalAlignMethod
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.segment import Segment
from rich.style import Style
from rich.table import Table as RichTable
from rich.text import Text

from rltrace.model.errors import printable
from rltrace.output.layout import column_widths, is_left_aligned, split_columns
from rltrace.slides.blocks import GLUE, READ, WRITTEN, Box, Table

Line = list[Segment]
_BLANK: Line = []

# No colour is pale, so that light and dark backgrounds both do.
STYLES = {
    "strong": Style(bold=True),
    "muted": Style(dim=True),
    "slip": Style(color="magenta"),
    "good": Style(color="green"),
    "agent": Style(bold=True),
    "place": Style(reverse=True),
    WRITTEN: Style(color="color(166)"),
    READ: Style(color="color(32)", underline=True),
}
_IN_A_BOX = STYLES | {WRITTEN: STYLES[WRITTEN] + Style(bold=True, reverse=True)}
# Backgrounds among the 256 colours, from faint to deep.
_POSITIVE, _NEGATIVE = (194, 157, 114), (224, 217, 174)
_FILLER = "\u2800"  # It stands for the spaces that Rich would take off the end of a line.
_MEASURER = Console(
    file=io.StringIO(), width=1_000_000, legacy_windows=False, force_jupyter=False, _environ={}
)


class _Look(NamedTuple):
    is_boxed: bool
    spacing: int  # between two columns
    gap: int  # before the next table

    def width(self, columns: Sequence[int]) -> int:
        return sum(columns) + self.spacing * (len(columns) - 1) + 4 * self.is_boxed


_BOXED = _Look(True, 3, 2)
_LOOKS = (_BOXED, _Look(False, 2, 3), _Look(False, 1, 3))  # roomiest first


def _text(text: str, indent: int, style: Style | None = None) -> Text:
    """Text, never markup. The style covers the characters, not the padding."""
    result = Text(" " * indent)
    result.append(printable(text.replace(GLUE, " ")), style)
    return result


def _box(box: Box, indent: int, width: int, height: int) -> Text:
    """A shade fills its whole cell."""
    style = _IN_A_BOX.get(box.style)
    if not box.shade or box.style == READ:
        return _text(box.marked, indent, style)
    shades = _POSITIVE if box.shade > 0 else _NEGATIVE
    shade = Style(
        color="color(16)", bgcolor=f"color({shades[math.ceil(abs(box.shade) ** 2 * len(shades)) - 1]})"
    )
    lines = [*box.marked.split("\n"), *[""] * height][:height]
    padded = (" " * ((width - cell_len(line)) // 2) + line for line in lines)
    return Text(
        printable("\n".join(line + _FILLER * (width - cell_len(line)) for line in padded)),
        _IN_A_BOX[WRITTEN] if box.style == WRITTEN else shade + style,
    )


def _rendered(table: Table, look: _Look) -> list[Line]:
    drawn = RichTable(
        box=box.SQUARE if look.is_boxed else box.SIMPLE_HEAD,
        padding=(0, int(look.is_boxed)),
        show_edge=look.is_boxed,
        show_lines=table.is_map
        and look.is_boxed
        and any("\n" in cell.text for row in table.rows for cell in row),
    )
    # Rich's versions differ on padding with no edge, and goldens must not, so that room is made here.
    gaps = [0, *[0 if look.is_boxed else look.spacing - 1] * (len(table.header) - 1)]
    sides = is_left_aligned(table)
    indents = [gap * is_left for gap, is_left in zip(gaps, sides, strict=True)]
    widths = column_widths(table)
    for i, (title, width) in enumerate(zip(table.header, widths, strict=True)):
        justify: JustifyMethod = "left" if sides[i] else "center" if table.is_map else "right"
        header = _text(title, indents[i])
        vertical: VerticalAlignMethod = "middle" if table.is_map else "top"
        drawn.add_column(
            header, justify=justify, no_wrap=True, width=(width or 1) + gaps[i], vertical=vertical
        )
    for row in table.rows:
        height = 1 + max(cell.text.count("\n") for cell in row)
        cells = zip(row, indents, widths, gaps, strict=True)
        drawn.add_row(*(_box(cell, indent, width + gap, height) for cell, indent, width, gap in cells))
    lines = _MEASURER.render_lines(drawn, pad=False)
    if table.is_map:
        lines = [[Segment(text.replace(_FILLER, " "), style) for text, style, _ in line] for line in lines]
    caption = printable(table.caption)
    indent = " " * max(0, (Segment.get_line_length(lines[0]) - cell_len(caption)) // 2)
    return [[Segment(indent), Segment(caption, STYLES["strong"])], *lines] if caption else lines


def _side_by_side(tables: Sequence[tuple[Table, _Look]]) -> list[Line]:
    has_captions = any(table.caption for table, _ in tables)
    columns: list[list[Line]] = [
        ([_BLANK] if has_captions and not table.caption else []) + _rendered(table, look)
        for table, look in tables
    ]
    lines: list[Line] = [[] for _ in range(max(map(len, columns)))]
    left = 0
    for column, (_, look) in zip(columns, tables, strict=True):
        for line, part in zip(lines, column, strict=False):
            line += [Segment(" " * (left - Segment.get_line_length(line))), *part]
        left += max(map(Segment.get_line_length, column)) + look.gap
    return lines


def _fit(tables: Sequence[tuple[Table, _Look]], width: int) -> bool:
    gaps = sum(look.gap for _, look in tables[:-1])
    return (
        gaps + sum(max(look.width(column_widths(table)), cell_len(table.caption)) for table, look in tables)
        <= width
    )


def _pieces(table: Table, width: int, looks: Sequence[_Look]) -> list[tuple[Table, _Look]]:
    for look in looks:
        if look.width(column_widths(table)) <= width:
            return [(table, look)]
    return [(piece, _BOXED) for piece in split_columns(table, lambda columns: _BOXED.width(columns) <= width)]


def table_lines(tables: Sequence[Table], width: int, is_compact: bool = False) -> list[Line]:
    """Compact tables have no box, which saves rows."""
    looks = _LOOKS[1:] if is_compact else _LOOKS
    for look in looks[:1] if sum(table.is_map for table in tables) == 1 and not is_compact else looks:
        if _fit(together := [(table, look) for table in tables], width):
            return _side_by_side(together)
    rows: list[list[tuple[Table, _Look]]] = []
    for piece in (piece for table in tables for piece in _pieces(table, width, looks)):
        if not rows or not _fit([*rows[-1], piece], width):
            rows.append([])
        rows[-1].append(piece)
    return [
        line
        for index, row in enumerate(rows)
        for line in (([_BLANK] if index > 0 else []) + _side_by_side(row))
    ]
