"""Slides as one web page that needs no network, or as a fragment for a notebook."""

import base64
import hashlib
import html
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from rltrace.model.errors import printable
from rltrace.output.layout import equation_rows, is_left_aligned
from rltrace.output.tex_math import is_words
from rltrace.slides.blocks import Block, Box, Content, Equation, Equations, Sentence, Slide, Span, Table

_SLIDES_CSS, _PAGE_CSS, _SCRIPT = (
    Path(__file__).with_name(name).read_text("utf-8") for name in ("slides.css", "page.css", "page.js")
)
_CONTROLS = """<nav hidden aria-label="Slides">
<button id="back" type="button">← Back</button>
<output id="place"></output>
<button id="all" type="button" aria-pressed="false">Show all</button>
<button id="next" type="button">Next →</button>
</nav>
"""


def _escaped(text: str) -> str:
    return html.escape(printable(text))


@lru_cache(maxsize=1 << 12)
def _span(span: Span, is_math: bool) -> str:
    """In mathematics, symbols are slanted."""
    style = "symbol" if is_math and not is_words(span) and span.text[:1].isalpha() else span.style
    return f'<span class="{style}">{_escaped(span.text)}</span>' if style else _escaped(span.text)


def _spans(spans: Iterable[Span], is_math: bool = False) -> str:
    return "".join([_span(span, is_math) for span in spans])


def _equation(row: Equation) -> str:
    left, right = _spans(row.left, is_math=True), _spans(row.right, is_math=True)
    sides = f'<span class="left">{left} {row.sign}</span> <span>{right}</span>'
    return f'<div class="equation {row.style}">{sides}</div>'


def _row(boxes: Iterable[Box], sides: Iterable[bool], is_header: bool = False) -> str:
    cells = []
    for index, (box, is_left) in enumerate(zip(boxes, sides, strict=True)):
        tag = "th" if is_header or index == 0 else "td"
        classes = "words" if is_left else box.style
        cells.append(f'<{tag} class="{classes}">' if classes else f"<{tag}>")
        cells.append(f"{_escaped(box.text)}</{tag}>")
    return f"<tr>{''.join(cells)}</tr>\n"


def _table(table: Table) -> str:
    sides = is_left_aligned(table)
    caption = f"<caption>{_escaped(table.caption)}</caption>" if table.caption else ""
    return (
        f'<div class="scrolls"><table border="1"{" class=map" * table.is_map}>{caption}\n'
        f"<thead>{_row(map(Box, table.header), sides, is_header=True)}</thead>"
        f"<tbody>{''.join(_row(row, sides) for row in table.rows)}</tbody></table></div>"
    )


def _content(content: Content) -> str:
    if isinstance(content, Sentence):
        return f"<p>{_spans(content.spans)}</p>"
    if isinstance(content, Equations):
        return "\n".join(map(_equation, content.rows))
    return f'<div class="tables">{"".join(map(_table, content.tables))}</div>'


def _block(block: Block, is_staged: bool) -> str:
    """Earlier versions are hidden, so that without the script the page reads as a handout."""
    layers = [
        f'<div data-from="{start}"{f" data-until={stop} hidden" if stop else ""}>{_content(content)}</div>'
        for start, stop, content in block.versions[0 if is_staged else -1 :]
    ]
    return f'<div class="block{" joins" * block.joins}">{"".join(layers)}</div>\n'


def _section(slide: Slide, level: int, is_staged: bool) -> str:
    rows = equation_rows(block.content for block in slide.blocks)
    left = max((len(Sentence(row.left).text) + len(row.sign) for row in rows), default=0)
    heading = f"<h{level}>{_escaped(slide.title)}</h{level}>\n" if slide.title else ""
    blocks = "".join(_block(block, is_staged) for block in slide.blocks)
    return f'<section style="--left: {left + 1}ch">\n{heading}{blocks}</section>\n'


def render(slides: Iterable[Slide], title: str) -> Iterator[str]:
    digest = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<title>{_escaped(title)}</title>\n<style>\n{_SLIDES_CSS}{_PAGE_CSS}</style>\n</head>\n"
        '<body>\n<main class="rltrace">\n'
    )
    for index, slide in enumerate(slides):
        yield _section(slide, 2 if index else 1, is_staged=True)
    yield f"</main>\n{_CONTROLS}<script>{_SCRIPT}</script>\n</body>\n</html>\n"


def unstyled(slides: Iterable[Slide]) -> str:
    """The last two classes keep the page around it from taking a $ in a name for mathematics."""
    sections = "".join(_section(slide, 4, is_staged=False) for slide in slides)
    return f'<div class="rltrace tex2jax_ignore mathjax_ignore">\n{sections}</div>'


def fragment(slides: Iterable[Slide]) -> str:
    return f"<style>\n{_SLIDES_CSS}</style>\n{unstyled(slides)}"
