"""A slide at one of its stages, fitted to a window so that the step's facts and its cell are in view."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from rltrace.model.quantities import END, START
from rltrace.output.equations import rules_once
from rltrace.output.terminal import alignment, content_lines
from rltrace.output.terminal_tables import Line
from rltrace.slides.blocks import READ, WRITTEN, Block, Content, Equations, Role, Slide, Table, Tables

_MANY = 3  # more updates than this take turns in one place
_WEIGHTS = {WRITTEN: 3, "slip": 3, READ: 2, "agent": 2}


class _Fit(NamedTuple):
    """What is given up to save rows."""

    has_one_update: bool = False
    is_compact: bool = False
    has_gaps: bool = True
    forgets: Collection[Role] = ()  # Blocks of these roles go once their stage has passed.
    most_rows: int | None = None  # of a table


_FITS = (
    _Fit(has_one_update=True),
    _Fit(has_one_update=True, is_compact=True),
    *(_Fit(True, True, False, (Role.FORMULA, Role.TEXT), rows) for rows in (None, 8, 6, 5, 4)),
    *(
        _Fit(True, True, False, (Role.FORMULA, Role.TEXT, Role.WORKING), rows)
        for rows in (None, 6, 4, 3, 2, 1)
    ),
)


def _cropped(table: Table, most: int | None, cells: set[str]) -> Table:
    """To the rows that matter most. A map keeps its rows together."""
    if most is None or len(table.rows) <= most:
        return table
    states = {cell.partition("(")[2] for cell in cells}
    weights = [
        max(_WEIGHTS.get(box.style, 0) + 4 * (box.cell in cells) for box in row)
        + 4 * (table.is_context and any(s.startswith((f"{row[0].text})", f"{row[0].text},")) for s in states))
        for row in table.rows
    ]
    centre = weights.index(max(weights))
    ranked = sorted(
        range(len(weights)),
        key=lambda r: (abs(r - centre), -weights[r]) if table.is_map else (-weights[r], r),
    )
    return table._replace(rows=[table.rows[r] for r in sorted(ranked[:most])])


def _in_view(slide: Slide, stage: int, fit: _Fit) -> list[Block]:
    """Of the boards only the latest, and of many updates too."""

    def latest(role: Role) -> Block | None:
        own = [block for block in slide.blocks if block.role is role]
        return next((block for block in reversed(own) if block.at(stage)), next(iter(own), None))

    takes_turns = fit.has_one_update or sum(block.is_working for block in slide.blocks) > _MANY
    alone = {role: latest(role) for role in (Role.BOARD, *([Role.WORKING] if takes_turns else []))}
    blocks = [block for block in slide.blocks if alone.get(block.role, block) is block]
    return rules_once([block for block in blocks if block.stage >= stage or block.role not in fit.forgets])


class _Piece(NamedTuple):
    block: Block
    lines: list[Line]
    room: int  # that it will need at last


def _pieces(slide: Slide, stage: int, width: int, fit: _Fit) -> Iterator[_Piece]:
    blocks = _in_view(slide, stage, fit)
    align = alignment(blocks, width)
    working = [block.at(stage) for block in blocks if block.is_working and block.at(stage)]
    cells = {
        s.cell for each in working[-1:] if isinstance(each, Equations) for s in each.rows[-1].left if s.cell
    }

    def lines(content: Content | None) -> list[Line]:
        if isinstance(content, Tables):
            content = Tables([_cropped(table, fit.most_rows, cells) for table in content.tables])
        return content_lines(content, width, align, fit.is_compact) if content else []

    for index, block in enumerate(blocks):
        gap: list[Line] = [[]] if index > 0 and not block.joins and fit.has_gaps else []
        shown = lines(content := block.at(stage))
        room = len(shown) if content is block.content or fit != _Fit() else len(lines(block.content))
        yield _Piece(block, [*gap, *shown] if shown else [], len(gap) + room)


def _essential(pieces: Sequence[_Piece]) -> Sequence[_Piece]:
    """All but the remarks at the end. If the first of those has one line, it may be the slide's verdict."""
    remarks = list(takewhile(lambda piece: piece.block.role is Role.TEXT, reversed(pieces)))
    has_verdict = bool(remarks) and sum(map(bool, remarks[-1].lines)) == 1
    return pieces[: len(pieces) - len(remarks) + has_verdict]


def _height(pieces: Sequence[_Piece]) -> int:
    return sum(len(piece.lines) for piece in pieces)


def _first_line(pieces: Sequence[_Piece], stage: int, height: int) -> int:
    """What the stage brings is in view: the essential part of that, if there is one."""
    news = [
        i for i, piece in enumerate(pieces) if any(start == stage for start, _, _ in piece.block.versions)
    ]
    news = [index for index in news if index < len(_essential(pieces))] or news
    if not (stage and news):
        return 0
    return max(0, min(_height(pieces[: news[0]]), _height(pieces[: news[-1] + 1]) - height))


def staged_lines(slide: Slide, stage: int, width: int, height: int) -> tuple[list[Line], int]:
    """The lines, and the first of them to show."""
    pieces = list(_pieces(slide, stage, width, _Fit()))
    if sum(piece.room for piece in pieces) <= height:
        # Room is kept for what is to come, so that nothing moves.
        return [line for _, lines, room in pieces for line in lines + [[]] * (room - len(lines))], 0
    for fit in _FITS if slide.moment not in (None, START, END) else ():
        pieces = list(_pieces(slide, stage, width, fit))
        if _height(_essential(pieces) if fit.is_compact else pieces) <= height:
            break
    return [line for piece in pieces for line in piece.lines], _first_line(pieces, stage, height)
