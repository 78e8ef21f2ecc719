"""Slides as lines for a terminal, with or without colour."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from rltrace.model.errors import printable
from rltrace.output.equations import Column, columns_of, equation_rows, rules_once
from rltrace.output.terminal_tables import STYLES, Line, table_lines
from rltrace.slides.blocks import GLUE, Block, Content, Equation, Equations, Sentence, Slide, Span

_WORDS = re.compile(r" +|[^ ]+")
_MARGIN = " "


def _look(span: Span, style: str) -> Style | None:
    looks = [STYLES[name] for name in (style, span.style, span.ink) if name in STYLES]
    return Style.chain(*looks) if looks else None


def _wrapped(spans: Sequence[Span], width: int, indent: int = 0, style: str = "") -> list[Line]:
    """Lines break at spaces only, so a number is never cut, even if it is wider than the window."""
    words: list[tuple[str, Line]] = [("", [])]  # each with the spaces before it
    for span in spans:
        look = _look(span, style)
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


def _width(spans: Sequence[Span]) -> int:
    return cell_len(Sentence(spans).text)


class Alignment(NamedTuple):
    """What the equations of one slide have in common."""

    sign: int = 0  # the column at which their signs end
    widths: Mapping[str, Sequence[int]] = {}  # of the columns under each rule


def alignment(blocks: Sequence[Block], width: int) -> Alignment:
    rows, widths = equation_rows(block.content for block in blocks), dict[str, Sequence[int]]()
    for row in rows:
        if row.rule and (columns := columns_of(row)):
            own = [max(_width(column.symbol), _width(column.number)) for column in columns]
            widths[row.rule.text] = list(map(max, own, widths.get(row.rule.text, own)))
    every = [*rows, *(row.rule for row in rows if row.rule)]
    return Alignment(
        min(max((_width(row.left) + len(row.sign) for row in every), default=0), width // 2), widths
    )


def _spaced(cells: Sequence[Sequence[Span]], widths: Sequence[int]) -> list[list[Span]]:
    """The room that an operand leaves goes where there is a space anyway, so that 0.5·0.1 stays whole."""
    spaced, owed = list[list[Span]](), 0
    for cell, width, following in zip(cells, widths, [*cells[1:], [Span(" ")]], strict=True):
        spans, room = list(cell), width - _width(cell)
        is_after_a_space = not spaced or not spaced[-1][-1].text.endswith(("·", "/"))
        if not cell[0].is_operand:
            text = Sentence(cell).text
            closing = len(text) - len(text.lstrip("),"))
            spans, owed = [Span(text[:closing] + GLUE * owed + text[closing:])], 0
        elif Sentence(following).text.lstrip(")").startswith(("·", "/")) and is_after_a_space:
            spans.insert(0, Span(GLUE * room))
        else:
            owed = room
        spaced.append(spans)
    spaced[-1].append(Span(GLUE * owed))
    return spaced


def _start(row: Equation, align: Alignment) -> list[Span]:
    return [
        *row.left,
        Span(GLUE * max(1, align.sign + 1 - _width(row.left) - len(row.sign)) + row.sign + " "),
    ]


def _under_rule(row: Equation, columns: Sequence[Column], width: int, align: Alignment) -> list[Line]:
    """Where the two lines are too long, they break at the same place."""
    assert row.rule
    widths, indent = align.widths[row.rule.text], min(align.sign + 2, width // 3)
    symbols, numbers = (
        _spaced([c.symbol for c in columns], widths),
        _spaced([c.number for c in columns], widths),
    )
    pairs = [(_start(row.rule, align), _start(row, align))]
    starts = [0, *(index for index, column in enumerate(columns) if column.may_break_before), len(columns)]
    for first, stop in pairwise(starts):
        upper, lower = ([span for cell in line[first:stop] for span in cell] for line in (symbols, numbers))
        lower += row.result if stop == len(columns) else ()
        if first and _width(pairs[-1][1]) + _width(lower) > width:
            pairs.append(([Span(GLUE * indent)], [Span(GLUE * indent)]))
        pairs[-1][0].extend(upper)
        pairs[-1][1].extend(lower)
    if any(_width(lower) > width for _, lower in pairs):
        return []
    shown = [line for pair in pairs for line in pair[row.repeats_rule :]]
    return [[Segment(printable(span.text), _look(span, row.style)) for span in line] for line in shown]


def _equation_lines(row: Equation, width: int, align: Alignment) -> list[Line]:
    is_measured = row.rule and row.rule.text in align.widths
    if is_measured and (columns := columns_of(row)) and (lines := _under_rule(row, columns, width, align)):
        return lines
    rule = _equation_lines(row.rule, width, align) if row.rule and not row.repeats_rule else []
    spans = [*_start(row, align), *row.right, *row.result]
    return rule + _wrapped(spans, width, min(align.sign + 2, width // 3), row.style)


def content_lines(
    content: Content, width: int, align: Alignment | None = None, is_compact: bool = False
) -> list[Line]:
    width -= len(_MARGIN)
    if isinstance(content, Sentence):
        lines = _wrapped(content.spans, width)
    elif isinstance(content, Equations):
        lines = [line for row in content.rows for line in _equation_lines(row, width, align or Alignment())]
    else:
        lines = table_lines(content.tables, width, is_compact)
    return [[Segment(_MARGIN), *line] for line in lines]


def title_lines(title: str, width: int, settings: str = "") -> list[Line]:
    """The settings stand at the end of the rule, or under it if they do not fit there."""
    first, *others = _wrapped([Span(title, "strong")], width - 5, 4)
    rest, rule = width - Segment.get_line_length(first) - 5, STYLES["muted"]
    start = [Segment("─── ", rule), *first]
    if settings and (left := rest - cell_len(settings) - 3) > 0:
        return [[*start, Segment(f" {'─' * left} ", rule), Segment(settings), Segment(" ─", rule)]]
    below = content_lines(Sentence([Span(settings)]), width) if settings else []
    return [[*start, Segment(" " + "─" * rest, rule)], *others, *below]


def block_lines(blocks: Sequence[Block], width: int) -> list[Line]:
    blocks = rules_once(blocks)
    align, lines = alignment(blocks, width), list[Line]()
    for block in blocks:
        lines += ([[]] if lines and not block.joins else []) + content_lines(block.content, width, align)
    return lines


def as_text(lines: Iterable[Line], colour: bool = False) -> str:
    def drawn(segment: Segment) -> str:
        text = segment.text.replace(GLUE, " ")
        return (
            segment.style.render(text, color_system=ColorSystem.EIGHT_BIT)
            if colour and segment.style
            else text
        )

    return "".join("".join(map(drawn, Segment.simplify(line))).rstrip(" ") + "\n" for line in lines)


def render(slides: Iterable[Slide], width: int = 80, colour: bool = False) -> Iterator[str]:
    is_after_title = False
    for index, slide in enumerate(slides):
        title = title_lines(slide.title, width, slide.settings) if slide.title else []
        has_gap = index > 0 and (slide.title or is_after_title or not slide.blocks[0].joins)
        is_after_title = bool(slide.title) or not slide.blocks[0].joins
        yield as_text([*([[]] if has_gap else []), *title, *block_lines(slide.blocks, width)], colour)
