"""Measuring tables in characters, and splitting those that are too wide, so that no number is ever cut."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len

from rltrace.slides.blocks import Table


def column_widths(table: Table) -> list[int]:
    columns = zip(table.header, *([box.text for box in row] for row in table.rows), strict=True)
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
    continued = f"{table.caption} (continued)".strip()
    return [
        table.columns(piece)._replace(caption=continued if i else table.caption)
        for i, piece in enumerate(pieces)
    ]
