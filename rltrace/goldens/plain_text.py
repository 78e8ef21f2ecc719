"""Plain output of the layouts 1 and 2, taken apart into slides, paragraphs and tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from rich.cells import cell_len

_TITLE = re.compile(r"─── (.*?) *─*")
_VALUE_OF_UP = re.compile(r"↑[-*\[(]*[0-9]")
# These spaces can line up down a table, as in "←0 →1", "exit 5" and "2 of 8", and they part no columns.
_SPACE_IN_A_CELL = re.compile(
    r"(?<=[0-9\])]) (?=→[-*\[(0-9])|(?<=exit) (?=[-*\[(0-9])|(?<=[0-9]) (?=of )|(?<= of) (?=[0-9])"
)
_JOINT = "\u00a0"
_TOP_OF_TABLE = re.compile(r"┌[─┬]*┐|(?<= )─+(?= |$)")


class Paragraph(NamedTuple):
    line: int  # the number of its first line in the file
    lines: Sequence[str]

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.lines).split())


class ShownSlide(NamedTuple):
    title: str
    line: int
    paragraphs: list[Paragraph]


class ShownTable(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[tuple[int, Sequence[str]]]  # each with its line; the lines of one cell are joined


def slides_in(text: str) -> list[ShownSlide]:
    slides: list[ShownSlide] = []
    for _, group in groupby(enumerate(text.split("\n"), 1), lambda pair: _kind_of(pair[1])):
        numbers, lines = zip(*group, strict=True)
        if title := _TITLE.fullmatch(lines[0]):
            slides.append(ShownSlide(title[1], numbers[0], []))
        elif slides and lines[0].strip():
            slides[-1].paragraphs.append(Paragraph(numbers[0], lines))
    return slides


def _kind_of(line: str) -> str:
    return "title" if _TITLE.fullmatch(line) else "text" if line.strip() else "gap"


def _by_column(line: str) -> list[str]:
    """What stands in each column of the terminal. A wide character leaves its second column empty."""
    columns = [""]
    for character in line:
        if width := cell_len(character):
            columns += [character, *[""] * (width - 1)]
        else:
            columns[-1] += character
    return columns[1:]


def tables_in(paragraph: Paragraph) -> Iterator[ShownTable]:
    """They stand side by side, each with a box round it or a rule under its header."""
    lines = [_by_column(_SPACE_IN_A_CELL.sub(_JOINT, line)) for line in paragraph.lines]
    tops = sorted(
        (cell_len(line[: top.start()]), index, top[0].startswith("┌"))
        for index, line in enumerate(paragraph.lines[:3])
        for top in _TOP_OF_TABLE.finditer(line)
    )
    for (left, index, is_boxed), (right, *_) in pairwise([*tops, (max(map(len, lines)), 0, False)]):
        own = [line[left:right] for line in lines]
        header = index + 1 if is_boxed else index - 1
        caption = "".join(own[0]).strip() if min(index, header) > 0 else ""
        if 0 <= header < len(own) - 2:
            body = [own[header], *own[header + 2 :]]
            titles, *cells = _between_bars(body) if is_boxed else _between_gaps(body)
            yield ShownTable(caption, titles, _rows(cells, paragraph.line + header + 2))


def _text(line: list[str], left: int, right: int) -> str:
    return "".join(line[left:right]).replace(_JOINT, " ").strip()


def _between_bars(lines: Sequence[list[str]]) -> list[list[str]]:
    """A rule has no cells."""
    bars = [column for column, character in enumerate(lines[0]) if character == "│"]
    return [
        [_text(line, left + 1, right) for left, right in pairwise(bars)] if "│" in line else []
        for line in lines
    ]


def _between_gaps(lines: Sequence[list[str]]) -> list[list[str]]:
    def is_gap(column: int) -> bool:
        return all(line[column : column + 1] in ([], [" "]) for line in lines)

    spans: list[tuple[int, int]] = []
    for gap, group in groupby(range(max(map(len, lines))), is_gap):
        columns = list(group)
        left, right = columns[0], columns[-1] + 1
        # A space within a name or a title can line up into a gap, with nothing above or below one side.
        if (
            not gap
            and spans
            and not (_text(lines[0], left, right) and any(_text(line, *spans[-1]) for line in lines[1:]))
        ):
            spans[-1] = (spans[-1][0], right)
        elif not gap:
            spans.append((left, right))
    return [[_text(line, *span) for span in spans] for line in lines]


def _rows(lines: Sequence[list[str]], first_line: int) -> list[tuple[int, list[str]]]:
    """A map's row may take several lines. If no rules part the rows, each has one label."""
    has_rules = any(not above and below for above, below in pairwise(lines))
    rows: list[tuple[int, list[str]]] = []
    for index, cells in enumerate(lines):
        if not cells:
            continue
        is_above_label = any(map(_VALUE_OF_UP.match, cells))
        if not rows or (
            not lines[index - 1] if has_rules else is_above_label or (cells[0] and rows[-1][1][0])
        ):
            rows.append((first_line + index, cells))
        else:
            rows[-1][1][:] = [f"{a} {b}".strip() for a, b in zip(rows[-1][1], cells, strict=True)]
    return [(line, cells) for line, cells in rows if any(cells)]
