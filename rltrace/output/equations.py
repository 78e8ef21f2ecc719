"""A line of numbers under its rule, cut into columns so that each number stands under its symbol."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from rltrace.slides.blocks import Block, Content, Equation, Equations, Sentence, Span


class Column(NamedTuple):
    """An operand, or the signs between two."""

    symbol: Sequence[Span]
    number: Sequence[Span]
    may_break_before: bool

    @property
    def is_operand(self) -> bool:
        return self.number[0].is_operand


def equation_rows(contents: Iterable[Content]) -> list[Equation]:
    """Those of a slide, whose signs are set in one column."""
    return [row for content in contents if isinstance(content, Equations) for row in content.rows]


def columns_of(row: Equation) -> list[Column]:
    """There are none if the line has no rule, or is not of its rule's form."""
    if row.rule is None:
        return []
    symbols, numbers = (
        [list(group) for _, group in groupby(line.right, lambda span: span.is_operand)]
        for line in (row.rule, row)
    )
    if len(symbols) != len(numbers):
        return []
    # A line breaks before a plus or a minus, and after a comma.
    texts = [Sentence(spans).text for spans in numbers]
    breaks = [text.startswith(" ") or before.endswith(", ") for before, text in pairwise(["", *texts])]
    columns = list(map(Column, symbols, numbers, breaks))
    is_alike = all(
        c.is_operand or Sentence(c.symbol).text.split() == Sentence(c.number).text.split() for c in columns
    )
    return columns if is_alike else []


def rules_once(blocks: Sequence[Block]) -> list[Block]:
    """A rule stands above the first line that follows it, and is not repeated."""
    seen, last = set[str](), ""

    def once(row: Equation) -> Equation:
        nonlocal last
        above, last = last, row.rule.text if row.rule else ""
        if last not in seen:
            seen.add(last)
            return row
        return row._replace(repeats_rule=True) if last == above else row._replace(rule=None)

    return [
        block._replace(content=Equations(list(map(once, block.content.rows))))
        if isinstance(block.content, Equations)
        else block
        for block in blocks
    ]


def with_rules_as_rows(rows: Iterable[Equation]) -> Iterator[Equation]:
    """For formats that cannot set one line under another."""
    for row in rows:
        if row.rule and not row.repeats_rule:
            yield row.rule
        yield row._replace(rule=None)
