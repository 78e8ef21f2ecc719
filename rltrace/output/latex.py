"""Slides as a LaTeX document, or as a fragment for \\input."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rltrace.output.layout import equation_rows, is_left_aligned, split_columns, split_rows
from rltrace.output.tex_math import math, symbols
from rltrace.output.tex_text import escaped, pieces
from rltrace.slides.blocks import Block, Box, Content, Equation, Equations, Sentence, Slide, Span, Table

MACROS = Path(__file__).with_name("macros.tex").read_text("utf-8")
WIDEST_TABLE = 120  # characters; it is then shrunk a little

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{xcolor,graphicx}
"""
_PARAGRAPHS = "\\raggedright\\parskip0pt\\lineskiplimit1pt\\lineskip4pt\n"
_TALLEST_TABLE = 36  # lines
# TeX breaks mathematics only after a sign, which a max or a long fraction may not have.
_BREAKS = re.compile(r"(?<=[0-9)]), |(?<=[0-9]{20})/|[0-9]{60}(?=[0-9])")


def _styled(text: str, style: str) -> str:
    return f"\\rl{style}{{{text}}}" if text and style not in ("", "words", "name") else text


def _math(spans: Iterable[Span]) -> str:
    written = math(spans, lambda words: r"\allowbreak".join(f"\\textnormal{{{p}}}" for p in pieces(words)))
    return _BREAKS.sub(r"\g<0>\\allowbreak ", written)


def _equation(row: Equation) -> str:
    line = f"\\rlequation{{{_math(row.left)}}}{{{symbols(row.sign)} {_math(row.right)}}}"
    return "\\leavevmode" + _styled(f"{line}\\par", row.style) + "\n"


def _box(box: Box) -> str:
    lines = [_styled(escaped(line), box.style) for line in box.text.split("\n")]
    return lines[0] if len(lines) == 1 else "\\rllines{" + "\\\\".join(lines) + "}"


def _table(table: Table) -> str:
    sides = ["l" if is_left else "c" if table.is_map else "r" for is_left in is_left_aligned(table)]
    rule = "\\hline\n" if table.is_map else "\n"
    header = " & ".join(map(escaped, table.header))
    rows = rule.join(" & ".join(map(_box, row)) + " \\\\" for row in table.rows)
    caption = f"\\rlstrong{{{escaped(table.caption)}}}\\\\[-2ex]" if table.caption else ""
    return f"\\rltable{{{caption}}}{{|{'|'.join(sides)}|}}{{\\hline\n{header} \\\\\\hline\n{rows}\\hline}}"


def table_pieces(tables: Sequence[Table], tallest: int) -> list[Table]:
    def fits(widths: Sequence[int]) -> bool:
        return sum(widths) + 2 * len(widths) <= WIDEST_TABLE

    return [
        piece
        for table in tables
        for part in split_columns(table, fits)
        for piece in split_rows(part, tallest)
    ]


def content_text(content: Content) -> str:
    if isinstance(content, Sentence):
        return "\\leavevmode " + "".join(_styled(escaped(s.text), s.style) for s in content.spans) + "\\par\n"
    if isinstance(content, Equations):
        return "".join(map(_equation, content.rows))
    tables = table_pieces(content.tables, _TALLEST_TABLE)
    if any(table.caption for table in tables):
        tables = [table._replace(caption=table.caption or " ") for table in tables]
    return "\\rlbeside\n".join(map(_table, tables)) + "\\par\n"


def blocks_text(blocks: Sequence[Block], texts: Iterable[str]) -> str:
    """The blocks' texts with the gaps between them, and with the signs of all equations in one column."""
    rows = equation_rows(content for block in blocks for _, _, content in block.versions)
    aligned = "".join(f"\\rlalign{{{left}}}%\n" for left in dict.fromkeys(_math(row.left) for row in rows))
    gaps = (("\\rlgap\n" if index > 0 and not block.joins else "") for index, block in enumerate(blocks))
    body = "".join(gap + text for gap, text in zip(gaps, texts, strict=True))
    return f"\\begingroup{_PARAGRAPHS}{aligned}{body}\\endgroup\n"


def _body(slides: Iterable[Slide]) -> Iterator[str]:
    for slide in slides:
        heading = f"\\rlheading{{\\raggedright {escaped(slide.title)}}}\n" if slide.title else "\\rlgap\n"
        yield "\n" + heading + blocks_text(slide.blocks, (content_text(b.content) for b in slide.blocks))


def render(slides: Iterable[Slide]) -> Iterator[str]:
    yield f"{_PREAMBLE}{MACROS}\\begin{{document}}\n"
    yield from _body(slides)
    yield "\\end{document}\n"


def fragment(slides: Iterable[Slide]) -> Iterator[str]:
    """It needs no package, and its macros end with it."""
    yield f"\\par\\begingroup\n{MACROS}"
    yield from _body(slides)
    yield "\\endgroup\n"
