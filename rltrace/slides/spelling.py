"""Slides in the course's own letters. They are made in rltrace's, and renamed here once."""

from collections.abc import Callable, Sequence

from rltrace.model.quantities import Quantity
from rltrace.model.scenario import Scenario
from rltrace.model.symbols import Course, Symbols
from rltrace.slides.blocks import Block, Content, Equation, Equations, Sentence, Slide, Span, Table, Tables


def _spans(spans: Sequence[Span], rename: Callable[[str], str]) -> list[Span]:
    return [s if s.is_verbatim or s.style == "name" else s._replace(text=rename(s.text)) for s in spans]


def _equation(row: Equation, symbols: Symbols) -> Equation:
    return row._replace(
        left=_spans(row.left, symbols.in_formula),
        sign=symbols.course.assignment if row.sign == ":=" else row.sign,
        right=_spans(row.right, symbols.in_formula),
        rule=row.rule and _equation(row.rule, symbols),
    )


def _table(table: Table, symbols: Symbols) -> Table:
    rename = symbols.in_sentence
    if not table.is_map:
        rows = [[box._replace(text=rename(box.text)) for box in row] for row in table.rows]
        corner = [symbols.in_formula(title) for title in table.header[:1]]
        table = table._replace(header=[*corner, *map(rename, table.header[1:])], rows=rows)
    return table._replace(caption=rename(table.caption))


def _content(content: Content, symbols: Symbols) -> Content:
    if isinstance(content, Sentence):
        return Sentence(_spans(content.spans, symbols.in_sentence))
    if isinstance(content, Equations):
        return Equations([_equation(row, symbols) for row in content.rows])
    return Tables([_table(table, symbols) for table in content.tables])


def _block(block: Block, symbols: Symbols) -> Block:
    return block._replace(
        content=_content(block.content, symbols),
        earlier=[(stage, _content(content, symbols)) for stage, content in block.earlier],
        folded=[_equation(row, symbols) for row in block.folded],
        is_spelled=True,
    )


def spelled(blocks: Sequence[Block], scenario: Scenario) -> list[Block]:
    symbols = scenario.symbols
    if not symbols.letters and symbols.course == Course():
        return list(blocks)
    return [_block(block, symbols) if not block.is_spelled else block for block in blocks]


def spelled_slide(slide: Slide, scenario: Scenario) -> Slide:
    rename = scenario.symbols.in_sentence
    return slide._replace(
        title=slide.title if slide.typed_title else rename(slide.title),
        settings=scenario.symbols.in_formula(slide.settings),
        blocks=spelled(slide.blocks, scenario),
    )


def spelled_quantity(quantity: Quantity, scenario: Scenario) -> Quantity:
    """As a student may type it."""
    is_table = quantity.name in (*scenario.tables, "V", "Q")
    return quantity._replace(name=scenario.symbols.of_table(quantity.name)) if is_table else quantity
