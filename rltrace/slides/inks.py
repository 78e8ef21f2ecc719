"""Which numbers of a line count as written or as read, and the boxes that they belong to."""

from collections.abc import Collection
from typing import NamedTuple

from rltrace.model.quantities import Cell
from rltrace.model.terms import Term
from rltrace.slides.blocks import READ, WRITTEN, Span


class Marks(NamedTuple):
    """The cells that the tables beside a line mark."""

    written: Collection[Cell] = ()
    read: Collection[Cell] = ()
    stale: Collection[Cell] = ()  # These are read from the table of the sweep before.


def cell_key(cell: Cell, is_stale: bool = False) -> str:
    """A number in an equation and its box in a table have the same key."""
    return f"old {cell}" if is_stale else str(cell)


def ink_of(operand: Term, marks: Marks) -> str:
    """What looks ahead is read, even if the same cell is then written."""
    is_ahead = operand.role.startswith("next_value") and operand.cell is not None
    if marks.written and (is_ahead or operand.cell in marks.read):
        return READ
    return WRITTEN if operand.cell in marks.written else ""


def inked(spans: list[Span], ink: str, cell: str = "") -> list[Span]:
    return [span._replace(ink=ink, cell=cell) for span in spans] if ink or cell else spans


def key_of(operand: Term, marks: Marks) -> str:
    """A maximum points at the cell that has it."""
    if operand.kind == "part" and operand.children[0].kind == "max":
        operand = max(operand.children[0].children, key=lambda child: child.value)
    return cell_key(operand.cell, operand.cell in marks.stale) if operand.cell else ""
