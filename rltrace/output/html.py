"""Blocks as HTML: for a page, for a notebook, or without any style for Moodle."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from rltrace.drawing.scenes import Scene, Staged, still
from rltrace.output.equations import Column, columns_of, equation_rows, rules_once, with_rules_as_rows
from rltrace.output.layout import is_left_aligned, split_columns
from rltrace.output.mathml import mathml
from rltrace.output.svg import escaped, svg, with_minus
from rltrace.output.tex_math import is_words
from rltrace.slides.blocks import Block, Box, Content, Equation, Equations, Sentence, Slide, Span, Table

SLIDES_CSS = Path(__file__).with_name("slides.css").read_text("utf-8")
# These classes keep the page around a fragment from taking a $ in a name for mathematics.
_FRAGMENT = '<div class="rltrace tex2jax_ignore mathjax_ignore">\n{}</div>'
_WIDEST_TABLE = 84  # characters, which a printed page has room for


def _attributes(classes: Iterable[str], cell: str = "") -> str:
    names = " ".join(filter(None, classes))
    return (f' class="{names}"' if names else "") + (f' data-cell="{escaped(cell)}"' if cell else "")


@lru_cache(maxsize=1 << 12)
def _span(span: Span, is_math: bool) -> str:
    """In mathematics, symbols are slanted."""
    if span.tex:
        return mathml(span.tex)
    is_symbol = is_math and not is_words(span) and span.text[:1].isalpha()
    text = escaped(with_minus(span.text) if is_math and not is_words(span) else span.text)
    attributes = _attributes(["symbol" if is_symbol else span.style.replace("name", ""), span.ink], span.cell)
    return f"<span{attributes}>{text}</span>" if attributes else text


def spans_html(spans: Iterable[Span], is_math: bool = False) -> str:
    return "".join([_span(span, is_math) for span in spans])


def _under(symbol: Sequence[Span], number: Sequence[Span]) -> str:
    """The style sheet sets the symbol above, so that the line's own text is still its numbers."""
    is_slanted = any(span.text[:1].isalpha() and not is_words(span) for span in symbol)
    classes = _attributes(["under", "of-symbol" * is_slanted, symbol[0].ink and f"of-{symbol[0].ink}"])
    return f'<span{classes} data-symbol="{escaped(Sentence(symbol).text)}">{spans_html(number, True)}</span>'


def _aligned(row: Equation, columns: Sequence[Column]) -> str:
    assert row.rule
    terms = [""]
    for column in columns:
        terms += [""] * column.may_break_before
        terms[-1] += _under(column.symbol, column.number)
    terms.append(spans_html(row.result, True))
    sign = [Span(f" {row.sign} ")]
    rule = "" if row.repeats_rule else f'<div class="spoken">{escaped(row.rule.text)}</div>'
    return (
        f"{rule}<div{_attributes(['equation aligned', 'again' * row.repeats_rule, row.style])}>"
        f'<span class="left">{_under(row.rule.left, row.left)}{_under(sign, sign)}</span>'
        f'<span class="right">{"".join(f"<span>{term}</span>" for term in terms)}</span></div>'
    )


def _equation(row: Equation) -> str:
    if columns := columns_of(row):
        return _aligned(row, columns)
    return "".join(map(_plain_equation, with_rules_as_rows([row])))


def _plain_equation(row: Equation) -> str:
    left, right = spans_html(row.left, True), spans_html([*row.right, *row.result], True)
    sides = f'<span class="left">{left} {row.sign} </span><span>{right}</span>'
    return f"<div{_attributes(['equation', row.style])}>{sides}</div>"


def _row(boxes: Iterable[Box], sides: Iterable[bool], is_header: bool, is_styled: bool) -> str:
    cells = []
    for index, (box, is_left) in enumerate(zip(boxes, sides, strict=True)):
        tag = "th" if is_header or index == 0 else "td"
        attributes = _attributes(["words" if is_left else box.style], box.cell if is_styled else "")
        text = box.marked if not is_styled else box.text if is_left or is_header else with_minus(box.text)
        cells.append(f"<{tag}{attributes}>{escaped(text)}</{tag}>")
    return f"<tr>{''.join(cells)}</tr>\n"


def _table(table: Table, is_styled: bool = True) -> str:
    sides = is_left_aligned(table)
    caption = f"<caption>{escaped(table.caption)}</caption>" if table.caption else ""
    room = "".join(f'<td data-room="{escaped(with_minus(text))}"></td>' for text in table.widest)
    return (
        f"<table{' class=map' * table.is_map}{' border=1' * (not is_styled)}>{caption}\n"
        f"<thead>{_row(map(Box, table.header), sides, True, is_styled)}</thead>"
        f"<tbody>{''.join(_row(row, sides, False, is_styled) for row in table.rows)}</tbody>"
        f"{room and f'<tfoot aria-hidden=true><tr>{room}</tr></tfoot>'}</table>"
    )


def staging(start: int, stop: int | None) -> str:
    """Earlier versions are hidden, so that without the script the page reads as a handout."""
    return f' data-from="{start}"' + (f' data-until="{stop}"' if stop else "") if start or stop else ""


def _versions(versions: Sequence[Staged[Table]]) -> str:
    def pieces(table: Table) -> list[Table]:
        return split_columns(table, lambda widths: sum(widths) + 2 * len(widths) <= _WIDEST_TABLE)

    layers = (
        f"<div{staging(start, stop)}>{''.join(map(_table, pieces(table)))}</div>"
        for start, stop, table in versions
    )
    return f'<div class="layers">{"".join(layers)}</div>'


def scene_html(scene: Scene) -> str:
    tables = f'<div class="tables">{"".join(map(_versions, scene.tables))}</div>' if scene.tables else ""
    pictures = "".join(svg(picture, staging) for picture in scene.pictures)
    return f'<div class="scene"{staging(scene.start, scene.stop)}>{pictures}{tables}</div>'


def _content(content: Content) -> str:
    if isinstance(content, Sentence):
        return f"<p>{spans_html(content.spans)}</p>"
    if isinstance(content, Equations):
        return "\n".join(map(_equation, content.rows))
    return scene_html(still(content.tables))


def _block(block: Block) -> str:
    layers = [
        f"<div{staging(start, stop)}>{_content(content)}</div>" for start, stop, content in block.versions
    ]
    if block.folded:
        (opened,) = rules_once([Block(Equations(block.folded))])
        summary = "Show the other actions" if block.is_working else "Show the working"
        details = f"<details><summary>{summary}</summary>{_content(opened.content)}</details>"
        layers[-1] = f"{layers[-1].removesuffix('</div>')}{details}</div>"
    classes = _attributes(["block layers", "joins" * block.joins, "working" * block.is_working])
    return f"<div{classes}>{''.join(layers)}</div>\n"


def blocks_html(blocks: Sequence[Block]) -> str:
    rows = equation_rows(block.content for block in blocks)
    left = max((len(Sentence(row.left).text) + len(row.sign) for row in rows), default=0)
    # Earlier working may have scrolled away, so each update of several lines has its rules again.
    pairs = zip(blocks, rules_once(blocks), strict=True)
    text = "".join(
        _block(rules_once([own])[0] if own.is_working and not own.joins else once) for own, once in pairs
    )
    return f'<div class="text" style="--left:{left}ch">\n{text}</div>' if text else ""


def header_html(slide: Slide, level: int) -> str:
    settings = f'<p class="settings">{escaped(slide.settings)}</p>' if slide.settings else ""
    return (
        f"<header><h{level}>{spans_html(slide.title_spans)}</h{level}>{settings}</header>\n"
        if slide.title
        else ""
    )


def fragment(slides: Iterable[Slide]) -> str:
    """For a notebook."""

    def section(slide: Slide) -> str:
        blocks = [block._replace(stage=0, earlier=()) for block in slide.blocks]
        return f"<section>{header_html(slide, 4)}{blocks_html(blocks)}</section>\n"

    return f"<style>\n{SLIDES_CSS}</style>\n" + _FRAGMENT.format("".join(map(section, slides)))


def unstyled(blocks: Iterable[Block]) -> str:
    """Numbers keep the minus of the keyboard, since Moodle refuses any other in an answer."""

    def content(content: Content) -> str:
        if isinstance(content, Sentence):
            return f"<p>{spans_html(content.spans)}</p>"
        if isinstance(content, Equations):
            return "".join(f"<p>{escaped(row.text)}</p>" for row in with_rules_as_rows(content.rows))
        return "".join(_table(table, is_styled=False) for table in content.tables)

    return _FRAGMENT.format("\n".join(content(block.content) for block in blocks))
