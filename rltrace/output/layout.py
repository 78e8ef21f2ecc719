"""What the formats share: measuring and splitting tables, so that no number is ever cut."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len

from rltrace.slides.blocks import Table

_CONTINUED = "(continued)"


def is_left_aligned(table: Table) -> list[bool]:
    """For each column: labels and words are, and numbers are not."""
    return [i == 0 or all(row[i].style == "words" for row in table.rows) for i in range(len(table.header))]


def column_widths(table: Table) -> list[int]:
    columns = zip(table.header, *([box.marked for box in row] for row in table.rows), strict=True)
    widths = [max(cell_len(line) for text in column for line in text.split("\n")) for column in columns]
    return (
        widths if not table.is_map or len(widths) > 9 else [widths[0], *[max(widths[1:])] * (len(widths) - 1)]
    )


def split_columns(table: Table, fits: Callable[[Sequence[int]], bool]) -> list[Table]:
    """Pieces that each repeat the labels. `fits` is given the widths of a piece's columns."""
    widths = column_widths(table)
    pieces = [[0]]
    for column in range(1, len(widths)):
        if len(pieces[-1]) > 1 and not fits([widths[i] for i in (*pieces[-1], column)]):
            pieces.append([0])
        pieces[-1].append(column)
    return _continued([table.columns(piece) for piece in pieces])


def line_count(table: Table) -> int:
    return 1 + bool(table.caption) + sum(1 + max(box.text.count("\n") for box in row) for row in table.rows)


def split_rows(table: Table, tallest: int) -> list[Table]:
    """Pieces of about the same height, which each repeat the header."""
    count = -(-line_count(table) // tallest)
    size = max(1, -(-len(table.rows) // count))
    firsts = range(0, len(table.rows) or 1, size)
    return _continued([table._replace(rows=table.rows[first : first + size]) for first in firsts])


def _continued(pieces: Sequence[Table]) -> list[Table]:
    caption = f"{pieces[0].caption.removesuffix(_CONTINUED).strip()} {_CONTINUED}".strip()
    return [pieces[0], *(piece._replace(caption=caption) for piece in pieces[1:])]
