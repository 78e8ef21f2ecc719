"""Slides as Markdown, with the tables and the $…$ mathematics of GitHub and Jupyter."""

import re
from collections.abc import Iterable, Iterator

from rltrace.model.errors import printable
from rltrace.output.equations import rules_once, with_rules_as_rows
from rltrace.output.layout import is_left_aligned
from rltrace.output.tex_math import authors_math, is_words, math, symbols
from rltrace.slides.blocks import (
    GLUE,
    WRITTEN,
    Box,
    Content,
    Equation,
    Equations,
    Sentence,
    Slide,
    Span,
    Table,
)

_MARKUP = re.compile(r"[\\`*_<>&|~#$@]|\](?=[(\[:])|:(?=\w+:|//)|(?<=www)\.")
# Mathematics is looked for after escapes are undone, so these get an element of their own.
_OPENS_MATH = re.compile(r"\\\$|\\\\(?=[(\[]|begin|ref|eqref)")
_OPENS_BLOCK = re.compile(r"^[-+=]|^([0-9]+)[.)]")
# Renderers disagree on how to escape within \text, so only names that need no escape go there.
_PLAIN_NAME = re.compile(rf"(?:[^\W_]|[ {GLUE},.:()+/|'?-])*")
_BOLD = ("strong", "agent", WRITTEN)


def _escaped(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", printable(text).replace(GLUE, " "))
    text = _OPENS_MATH.sub(lambda found: f"<span>&#{ord(found[0][1])};</span>", text)
    return re.sub("  +", "&emsp;", text).replace("\n", "<br>")


def _styled(text: str, is_bold: bool) -> str:
    whole, core = _escaped(text), is_bold and _escaped(text.strip())
    return whole.replace(core, f"**{core}**") if core else whole


def _line(spans: Iterable[Span]) -> str:
    texts = (f"${authors_math(s.tex)}$" if s.tex else _styled(s.text, s.style in _BOLD) for s in spans)
    line = "".join(texts).strip()
    return _OPENS_BLOCK.sub(lambda found: f"{found[1] or ''}\\{found[0][-1]}", line)


def _equation(row: Equation) -> str:
    sides = (row.left, [*row.right, *row.result])
    if not all(_PLAIN_NAME.fullmatch(span.text) for side in sides for span in side if is_words(span)):
        return _line([Span(row.text)])
    left, right = (math(side, lambda words: f"\\text{{{words.replace(GLUE, ' ')}}}") for side in sides)
    return f"${left} {symbols(row.sign).strip()} {right}$"


def _box(box: Box) -> str:
    return _styled(box.marked, box.style in (*_BOLD, "slip"))


def _table(table: Table) -> str:
    rules = [":--" if is_left else ":-:" if table.is_map else "--:" for is_left in is_left_aligned(table)]
    rows = [map(_escaped, table.header), rules, *(map(_box, row) for row in table.rows)]
    caption = f"{_styled(table.caption, True)}\n\n" if table.caption else ""
    return caption + "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _content(content: Content) -> str:
    if isinstance(content, Sentence):
        return _line(content.spans)
    if isinstance(content, Equations):
        return "  \n".join(map(_equation, with_rules_as_rows(content.rows)))
    return "\n\n".join(map(_table, content.tables))


def render(slides: Iterable[Slide]) -> Iterator[str]:
    for index, slide in enumerate(slides):
        text, may_join = f"{'##' if index else '#'} {_line(slide.title_spans)}" if slide.title else "", False
        text += f"\n\n{_escaped(slide.settings)}" if slide.settings else ""
        for block in rules_once(slide.blocks):
            is_line = isinstance(block.content, Sentence | Equations)
            text += ("  \n" if may_join and is_line and block.joins else "\n\n") + _content(block.content)
            may_join = is_line
        yield ("\n" if index > 0 else "") + text.lstrip("\n") + "\n"
