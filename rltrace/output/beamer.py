"""Slides as Beamer frames, built up with overlays. A slide that is too tall goes on in further frames."""

from collections.abc import Iterable, Iterator, Sequence

from rltrace.output.latex import MACROS, WIDEST_TABLE, blocks_text, content_text, table_pieces
from rltrace.output.layout import column_widths, line_count
from rltrace.output.tex_text import escaped
from rltrace.slides.blocks import Block, Content, Equations, Sentence, Slide, Table, Tables, said

_PREAMBLE = r"""% Beamer needs PGF, which Debian and Ubuntu have in texlive-pictures.
\documentclass[aspectratio=169,10pt]{beamer}
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{footline}{\hfill\insertframenumber\kern3mm\vskip2mm}
\setbeamersize{text margin left=7mm,text margin right=7mm}
% What stands in one place at different stages.
\long\def\rlstage#1#2{\leavevmode\rlap{\visible<#1>{\parbox[t]{\linewidth}{\raggedright\lineskip4pt #2}}}}
% A body that is too tall is set wider and wider, and then shrunk to the frame.
\newsavebox\rlbody \newlength\rlwidth \newlength\rlroom
\long\def\rlfit#1{\rlwidth\textwidth \rlroom.8\paperheight
  \def\rltry{\sbox\rlbody{\begin{minipage}[b]{\rlwidth}#1\par\kern0pt\end{minipage}}%
    \ifdim\ht\rlbody>\rlroom \rlwidth1.12\rlwidth \rlroom1.12\rlroom \expandafter\rltry\fi}%
  \rltry\resizebox{\textwidth}{!}{\usebox\rlbody}}
"""
_FULL_SIZE = 18  # lines of a frame that is not shrunk
_LINES, _CHARACTERS = 25, 120  # of one that is shrunk as far as it stays readable
_TALLEST_TABLE = 20
_LONGEST_TITLE = 70


def _shelves(tables: Sequence[Table]) -> list[list[Table]]:
    """The tables that stand side by side."""
    shelves: list[list[Table]] = []
    used = WIDEST_TABLE
    for table in table_pieces(tables, _TALLEST_TABLE):
        width = max(len(table.caption), sum(column_widths(table)) + 2 * len(table.header)) + 3
        if used + width > WIDEST_TABLE:
            shelves.append([])
            used = 0
        shelves[-1].append(table)
        used += width
    return shelves


def _height(content: Content) -> float:
    if isinstance(content, Tables):
        return sum(max(map(line_count, shelf)) + 0.5 for shelf in _shelves(content.tables))
    lines = [content] if isinstance(content, Sentence) else content.rows
    return sum(1 + len(line.text) // _CHARACTERS for line in lines)


def _room(block: Block) -> float:
    return max(_height(content) for _, _, content in block.versions) + 0.5 * (not block.joins)


def _taking_turns(blocks: Sequence[Block]) -> Sequence[Block]:
    """On a crowded slide the updates follow one another in one place, so that the tables stay in view."""
    working = [block for block in blocks if block.is_working]
    stages = {block.stage for block in working}
    if sum(map(_room, blocks)) <= _FULL_SIZE or len(stages) != len(working) or len(working) < 2:
        return blocks
    if max(map(_room, working)) > _FULL_SIZE:
        return blocks
    merged = working[-1]._replace(
        earlier=[(block.stage, block.content) for block in working[:-1]], joins=False
    )
    return [merged if b is working[-1] else b for b in blocks if b is working[-1] or not b.is_working]


def _parts(block: Block) -> list[Block]:
    """The block, cut where a frame may end if it could not fill one alone."""
    content = block.content
    if isinstance(content, Sentence) or _height(content) <= _LINES:
        return [block]
    if isinstance(content, Tables):
        return [Block(Tables(shelf), block.stage) for shelf in _shelves(content.tables)]
    return [Block(Equations([row]), block.stage, joins=True) for row in content.rows]


def _frames(blocks: Sequence[Block]) -> list[list[Block]]:
    frames: list[list[Block]] = [[]]
    used = 0.0
    for block in (part for whole in blocks for part in _parts(whole)):
        height = _room(block)
        if frames[-1] and used + height > _LINES:
            last = frames[-1][-1].content
            leads_in = len(frames[-1]) > 1 and isinstance(last, Sentence) and last.text.endswith(":")
            frames.append([frames[-1].pop()] if leads_in else [])
            used = leads_in
        frames[-1].append(block)
        used += height
    return frames


def _with_overlays(blocks: Sequence[Block]) -> Iterator[str]:
    # In a later frame, what came before the frame's own first stage is not shown again.
    first = min(block.versions[0 if block.is_working else -1][0] for block in blocks)
    stages = sorted({max(first, start) for block in blocks for start, _, _ in block.versions})
    for block in blocks:
        layers = []
        for start, stop, content in block.versions:
            shown = [i for i, stage in enumerate(stages, 1) if start <= stage and (not stop or stage < stop)]
            if shown:
                overlays = f"{shown[0]}-{shown[-1]}|handout:0" if stop else f"{shown[0]}-"
                layers.append(f"\\rlstage{{{overlays}}}{{{content_text(content)}}}")
        yield "%\n".join(layers) + "\\par\n"


def render(slides: Iterable[Slide]) -> Iterator[str]:
    yield f"{_PREAMBLE}{MACROS}\\begin{{document}}\n"
    for slide in slides:
        title, blocks = slide.title, slide.blocks
        if len(title) > _LONGEST_TITLE:
            title, blocks = f"{title[: _LONGEST_TITLE - 1]}…", [*said(title, style="strong"), *blocks]
        for index, frame in enumerate(_frames(_taking_turns(blocks))):
            yield (
                f"\n\\begin{{frame}}[t]\n\\frametitle{{{escaped(title + ' (continued)' * (index > 0))}}}\n"
                f"\\rlfit{{{blocks_text(frame, _with_overlays(frame))}}}\n\\end{{frame}}\n"
            )
    yield "\\end{document}\n"
