"""Slides as lines for a terminal, with or without colour."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment

from rltrace.model.errors import printable
from rltrace.output.layout import equation_rows
from rltrace.output.terminal_tables import STYLES, Line, table_lines
from rltrace.slides.blocks import GLUE, Block, Content, Equation, Equations, Sentence, Slide, Span

_WORDS = re.compile(r" +|[^ ]+")
_MARGIN = " "


def _wrapped(spans: Sequence[Span], width: int, indent: int = 0, style: str = "") -> list[Line]:
    """Lines break at spaces only, so a number is never cut, even if it is wider than the window."""
    words: list[tuple[str, Line]] = [("", [])]  # each with the spaces before it
    for span in spans:
        look = STYLES[style] + STYLES.get(span.style) if style else STYLES.get(span.style)
        for piece in _WORDS.findall(printable(span.text).replace("\n", " ")):
            if piece[0] != " ":
                words[-1][1].append(Segment(piece.replace(GLUE, " "), look))
            elif words[-1][1]:
                words.append((piece, []))
            else:
                words[-1] = (words[-1][0] + piece, [])
    lines: list[Line] = [[]]
    used = 0
    for spaces, word in words:
        length = sum(cell_len(segment.text) for segment in word)
        if indent + length > width and any(GLUE in span.text for span in spans):
            return _wrapped(
                [span._replace(text=span.text.replace(GLUE, " ")) for span in spans], width, indent, style
            )
        if word and lines[-1] and used + len(spaces) + length > width:
            lines.append([])
            spaces, used = " " * indent, 0
        lines[-1] += [Segment(spaces), *word]
        used += len(spaces) + length
    return lines


def _left_width(row: Equation) -> int:
    return cell_len(Sentence(row.left).text) + len(row.sign)


def alignment(blocks: Sequence[Block], width: int) -> int:
    """The column at which the signs of a slide's equations end."""
    rows = equation_rows(block.content for block in blocks)
    return min(max(map(_left_width, rows), default=0), width // 2)


def content_lines(content: Content, width: int, align: int = 0) -> list[Line]:
    width -= len(_MARGIN)
    if isinstance(content, Sentence):
        lines = _wrapped(content.spans, width)
    elif isinstance(content, Equations):
        lines = []
        for row in content.rows:
            sign = Span(GLUE * max(1, align + 1 - _left_width(row)) + row.sign + " ")
            lines += _wrapped([*row.left, sign, *row.right], width, min(align + 2, width // 3), row.style)
    else:
        lines = table_lines(content.tables, width)
    return [[Segment(_MARGIN), *line] for line in lines]


def title_lines(title: str, width: int) -> list[Line]:
    first, *others = _wrapped([Span(title, "strong")], width - 5, 4)
    rest = width - Segment.get_line_length(first) - 5
    return [[Segment("─── ", STYLES["muted"]), *first, Segment(" " + "─" * rest, STYLES["muted"])], *others]


def block_lines(blocks: Sequence[Block], width: int, align: int | None = None) -> list[Line]:
    align = alignment(blocks, width) if align is None else align
    lines: list[Line] = []
    for block in blocks:
        lines += ([[]] if lines and not block.joins else []) + content_lines(block.content, width, align)
    return lines


def as_text(lines: Iterable[Line], colour: bool = False) -> str:
    def drawn(segment: Segment) -> str:
        return (
            segment.style.render(segment.text, color_system=ColorSystem.STANDARD)
            if colour and segment.style
            else segment.text
        )

    return "".join("".join(map(drawn, Segment.simplify(line))).rstrip(" ") + "\n" for line in lines)


def render(slides: Iterable[Slide], width: int = 80, colour: bool = False) -> Iterator[str]:
    is_after_title = False
    for index, slide in enumerate(slides):
        title = title_lines(slide.title, width) if slide.title else []
        has_gap = index > 0 and (slide.title or is_after_title or not slide.blocks[0].joins)
        is_after_title = bool(slide.title) or not slide.blocks[0].joins
        yield as_text([*([[]] if has_gap else []), *title, *block_lines(slide.blocks, width)], colour)
