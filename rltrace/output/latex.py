"""Slides as a LaTeX document, or as a fragment for \\input."""

from collections.abc import Iterable, Iterator, Sequence

from rltrace.drawing.scenes import Picture, still
from rltrace.output.equations import rules_once
from rltrace.output.measures import GAP, SMALLEST_SCALE, in_rows, shelves, table_size
from rltrace.output.tex_blocks import MACROS, blocks_text, spans_text, table_text, text_of
from rltrace.output.tex_text import escaped
from rltrace.output.tikz import tikz
from rltrace.slides.blocks import Block, Role, Slide, Tables

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{xcolor,graphicx}
% Pictures need TikZ, which Debian and Ubuntu have in texlive-pictures. Without it, tables take their place.
\IfFileExists{tikz.sty}{\usepackage{tikz}}{}
"""
_WIDTH, _TALLEST_TABLE = 48, 52  # ems


def _picture(picture: Picture) -> str:
    instead = table_text(picture.table) if picture.table.rows else ""
    return f"\\rlmiddle{{\\rldrawn{{\\small{tikz(picture)}}}{{{instead}}}}}"


def _tables(content: Tables) -> str:
    """In rows, each of which is filled with pictures and then with tables."""
    scene = still(content.tables)
    needed = sum(table_size(versions[0].item).real + GAP for versions in scene.tables)
    widths = [picture.last.size.real * SMALLEST_SCALE for picture in scene.pictures]
    # A diagram that would push the tables down is left out: the first page has it.
    pictures = [
        p for p in scene.pictures if not (p.table.is_context and needed and needed + sum(widths) > _WIDTH)
    ]
    items = [(_picture(picture), picture.last.size.real * SMALLEST_SCALE) for picture in pictures]
    for shelf in shelves([versions[0].item for versions in scene.tables], _WIDTH, _TALLEST_TABLE):
        text = "\\rlbeside\n".join(map(table_text, shelf))
        items.append((f"\\rlmiddle{{{text}}}", sum(table_size(table).real + GAP for table in shelf) - GAP))
    rows = in_rows(items, _WIDTH)
    return "\\rlgap\n".join("\\rlrow{" + "\\rlbeside\n".join(row) + "}\n" for row in rows)


def _in_reading_order(blocks: Sequence[Block]) -> Sequence[Block]:
    """A board stands above the working that changes it, unless a source's slip comes between them."""
    first = next((index for index, block in enumerate(blocks) if block.is_working), len(blocks))
    boards = [index for index, block in enumerate(blocks) if block.role is Role.BOARD]
    if (
        len(boards) != 1
        or boards[0] < first
        or blocks[boards[0]].stage > max(b.stage for b in blocks if b.is_working)
    ):
        return blocks
    first -= any(block.role is Role.FORMULA for block in blocks[:first])
    return [*blocks[:first], blocks[boards[0]], *blocks[first : boards[0]], *blocks[boards[0] + 1 :]]


def _body(slides: Iterable[Slide]) -> Iterator[str]:
    for slide in slides:
        heading = f"\\rlheading{{{spans_text(slide.title_spans)}}}{{{escaped(slide.settings)}}}\n"
        blocks = rules_once(_in_reading_order(slide.blocks))
        texts = (_tables(b.content) if isinstance(b.content, Tables) else text_of(b.content) for b in blocks)
        yield "\n" + (heading if slide.title else "\\rlgap\n") + blocks_text(blocks, texts)


def render(slides: Iterable[Slide]) -> Iterator[str]:
    yield f"{_PREAMBLE}\\begin{{document}}\n{MACROS}"
    yield from _body(slides)
    yield "\\end{document}\n"


def fragment(slides: Iterable[Slide]) -> Iterator[str]:
    """It needs no package, and its macros end with it."""
    yield f"\\par\\begingroup\n{MACROS}"
    yield from _body(slides)
    yield "\\endgroup\n"
