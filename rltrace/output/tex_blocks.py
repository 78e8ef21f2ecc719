"""Sentences, equations and tables as LaTeX."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from rltrace.output.equations import Column, columns_of, equation_rows, with_rules_as_rows
from rltrace.output.layout import is_left_aligned
from rltrace.output.tex_math import authors_math, math, symbols
from rltrace.output.tex_text import escaped, pieces
from rltrace.slides.blocks import READ, WRITTEN, Block, Box, Equation, Equations, Sentence, Span, Table

MACROS = Path(__file__).with_name("macros.tex").read_text("utf-8")
# TeX breaks mathematics only after a sign, which a max or a long fraction may not have.
_BREAKS = re.compile(r"(?<=[0-9)}]) ?, |(?<=[0-9]{20})/|[0-9]{60}(?=[0-9])")
_LONGEST_OPERAND = 40  # A longer one must be able to break, and so stands under nothing.


def _styled(text: str, style: str) -> str:
    return f"\\rl{style}{{{text}}}" if text and style not in ("", "words", "name") else text


def spans_text(spans: Iterable[Span]) -> str:
    return "".join(
        _styled(_styled(f"${authors_math(s.tex)}$" if s.tex else escaped(s.text), s.style), s.ink)
        for s in spans
    )


def _math(spans: Iterable[Span], is_rule: bool = False) -> str:
    parts = []
    for ink, group in groupby(spans, lambda span: span.ink):
        own = list(group)
        text = math(own, lambda words: r"\allowbreak".join(f"\\textnormal{{{p}}}" for p in pieces(words)))
        is_long = len(Sentence(own).text) > _LONGEST_OPERAND
        parts.append(_styled(text, "" if is_long else "readsymbol" if ink == READ and is_rule else ink))
    return _BREAKS.sub(r"\g<0>\\allowbreak ", " ".join(parts))


def _column(column: Column, repeats_rule: bool) -> str:
    start, number = "\\allowbreak" * column.may_break_before, _math(column.number)
    if not column.is_operand:
        return f"{start}\\mbox{{${{}}{number}{{}}$}}" if repeats_rule else f"{start}\\rlboth{{{number}}}"
    return f"\\rl{'spaced' if repeats_rule else 'under'}{{{_math(column.symbol, True)}}}{{{number}}}"


def _line(left: str, right: str, style: str) -> str:
    return "\\leavevmode" + _styled(f"\\rlequation{{{left}}}{{{right}}}\\par", style) + "\n"


def _equation(row: Equation) -> str:
    columns = columns_of(row)
    operands = [row.left, *(column.number for column in columns)]
    if row.rule and columns and all(len(Sentence(each).text) <= _LONGEST_OPERAND for each in operands):
        left, sign = _math(row.left, True), symbols(row.sign)
        if not row.repeats_rule:
            left, sign = f"\\rlunderleft{{{_math(row.rule.left, True)}}}{{{left}}}", f"\\rlboth{{{sign}}}"
        right = "".join(_column(column, row.repeats_rule) for column in columns)
        return _line(left, f"{sign} {right}\\allowbreak {_math(row.result)}", row.style)
    return "".join(
        _line(
            _math(line.left, True),
            f"{symbols(line.sign)} {_math([*line.right, *line.result], not line.result)}",
            row.style,
        )
        for line in with_rules_as_rows([row])
    )


def text_of(content: Sentence | Equations) -> str:
    if isinstance(content, Sentence):
        return f"\\leavevmode {spans_text(content.spans)}\\par\n"
    return "".join(map(_equation, content.rows))


def _box(box: Box, side: str) -> str:
    style = f"{box.style}box" if box.style in (WRITTEN, READ, "slip") else box.style
    lines = [_styled(escaped(line), style) for line in box.text.split("\n")]
    return lines[0] if len(lines) == 1 else f"\\rllines{{{side}}}{{" + "\\\\".join(lines) + "}"


def table_text(table: Table) -> str:
    sides = ["l" if is_left else "c" if table.is_map else "r" for is_left in is_left_aligned(table)]
    header = " & ".join(map(escaped, table.header))
    rows = ("\\hline\n" if table.is_map else "\n").join(
        " & ".join(map(_box, row, sides)) + " \\\\" for row in table.rows
    )
    room = " & ".join(f"\\hphantom{{\\rlstrong{{{escaped(text)}}}}}" for text in table.widest)
    room = room and f"{room}\\\\\\noalign{{\\kern-1.1\\normalbaselineskip}}"
    caption = f"{escaped(table.caption)}\\\\" if table.caption else ""
    columns = f"|{'|'.join(sides)}|" if table.is_map else "".join(sides)
    return f"\\rltable{{{caption}}}{{{columns}}}{{\\rlrule\n{room}{header} \\\\\\hline\n{rows}\\rlrule}}"


def blocks_text(blocks: Sequence[Block], texts: Iterable[str], before: str = "") -> str:
    """The blocks' texts with the gaps between them, and with the signs of all equations in one column."""
    rows = equation_rows(block.content for block in blocks)
    lefts = dict.fromkeys(_math(line.left, True) for line in with_rules_as_rows(rows))
    aligned = "".join(f"\\rlalign{{{left}}}%\n" for left in lefts)
    gaps = (("\\rlgap\n" if index > 0 and not block.joins else "") for index, block in enumerate(blocks))
    body = "".join(gap + text for gap, text in zip(gaps, texts, strict=True))
    return f"\\begingroup\\rlparagraphs{before}%\n{aligned}{body}\\endgroup\n" if blocks else ""
