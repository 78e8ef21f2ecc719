"""Slides as Beamer frames, built up with overlays."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rltrace.drawing.scenes import Staged
from rltrace.output.equations import equation_rows
from rltrace.output.framing import Frame, Layout, frames_of
from rltrace.output.measures import width_of
from rltrace.output.tex_blocks import MACROS, blocks_text, spans_text, table_text, text_of
from rltrace.output.tex_text import escaped
from rltrace.output.tikz import tikz
from rltrace.slides.blocks import Block, Content, Sentence, Slide, Table, Tables

_PREAMBLE = r"""% Beamer needs PGF, which Debian and Ubuntu have in texlive-pictures.
\documentclass[aspectratio=169,10pt]{beamer}
\usepackage{tikz}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{footline}{\hfill\insertframenumber\kern3mm\vskip1.5mm}
\setbeamersize{text margin left=7mm,text margin right=7mm}
\setbeamercolor{frametitle}{fg=black}
\setbeamerfont{frametitle}{size=\large,series=\bfseries}
"""
_FRAME_MACROS = Path(__file__).with_name("frames.tex").read_text("utf-8")
_LONGEST_TITLE = 70
_BESIDE, _ABOVE = "\\rlbeside\n", "\\\\[.6em]\n"


class _Overlays:
    """Writes one frame. It has an overlay for each stage at which something comes."""

    def __init__(self, frame: Frame) -> None:
        self.frame, board = frame, frame.board
        starts = [start for block in (*board.story, *frame.below) for start, _, _ in block.versions]
        starts += [version.start for picture in board.pictures for version in picture.versions]
        starts += [version.start for versions in board.tables for version in versions]
        self.stages = sorted({frame.stages.start, *(start for start in starts if start in frame.stages)})

    def _numbers(self, start: int, stop: int | None) -> str:
        """Of the overlays that show it. They are empty for none."""
        shown = [i for i, stage in enumerate(self.stages, 1) if start <= stage and (not stop or stage < stop)]
        if not shown:
            return ""
        return f"{shown[0]}-" if shown[-1] == len(self.stages) else f"{shown[0]}-{shown[-1]}|handout:0"

    def _only(self, start: int, stop: int | None, text: str) -> str:
        numbers = self._numbers(start, stop)
        return text if numbers == "1-" else f"\\only<{numbers}>{{{text}}}\n" if numbers and text else ""

    def _in_turns(self, versions: Iterable[Staged[str]]) -> str:
        """Each keeps its room, so that nothing moves."""
        shown = [(numbers, text) for start, stop, text in versions if (numbers := self._numbers(start, stop))]
        if [numbers for numbers, _ in shown] == ["1-"]:
            return shown[0][1]
        return "\\rlturns{" + "".join(f"\\rlturn{{{numbers}}}{{{text}}}%\n" for numbers, text in shown) + "}"

    def _block(self, block: Block) -> str:
        def written(content: Content) -> str:
            if isinstance(content, Tables):
                return f"\\rlrow{{{_BESIDE.join(map(table_text, content.tables))}}}\n"
            return text_of(content)

        versions = [
            (numbers, content)
            for start, stop, content in block.versions
            if (numbers := self._numbers(start, stop))
        ]
        if len(versions) == 1:
            ((numbers, content),) = versions
            return written(content) if numbers == "1-" else f"\\rlstage{{{numbers}}}{{{written(content)}}}%\n"
        boxes = (
            Staged(a, b, f"\\parbox[t]{{\\linewidth}}{{\\rlparagraphs{written(c)}}}")
            for a, b, c in block.versions
        )
        return self._in_turns(boxes) + "\\par\n"

    def _text(self, blocks: Sequence[Block]) -> str:
        """Equations are centred, and larger if there is room."""
        texts, has_room = [], any(block.is_working for block in blocks) and self.frame.has_larger_working
        for is_larger, group in groupby(blocks, lambda block: block.is_working and has_room):
            own = list(group)
            rows = equation_rows(block.content for block in own)
            text = blocks_text(
                own, map(self._block, own), f"\\rlcentre{{{width_of(rows):.1f}em}}" if rows else ""
            )
            texts.append(f"\\rllarger{{{text}}}" if is_larger else text)
        return "\\rlgap\n".join(texts)

    def _table(self, versions: Sequence[Staged[Table]]) -> str:
        return self._in_turns(Staged(start, stop, table_text(table)) for start, stop, table in versions)

    def body(self) -> str:
        board = self.frame.board
        pictures = _BESIDE.join(tikz(picture, self._only) for picture in board.pictures)
        tables = (_ABOVE if board.has_a_column else _BESIDE).join(map(self._table, board.tables))
        story = f"\\rlstory{{{board.story_width:.1f}em}}{{{self._text(board.story)}}}" if board.story else ""
        side, below = [tables, story], self._text(self.frame.below)
        if board.has_tables_below:
            stacked = f"\\rlabove{{{tables}}}"
            side, below = [], f"\\rlaside{{{below}}}{{{stacked}}}" if below else f"\\centerline{{{stacked}}}"
        elif board.layout is Layout.TEXT_BESIDE:
            side, below = [tables, f"\\rlstory{{{board.text_width:.1f}em}}{{{below}}}"], ""
        beside = _ABOVE.join(filter(None, side))
        size = "\\fontsize{12}{14.4}\\selectfont" if self.frame.is_larger else ""
        beside = beside and f"\\rlabove{{{beside}}}"
        return f"\\rlframe{{{size}}}{{{pictures}}}{{{beside}}}{{{below}}}"


def _frames(slides: Iterable[Slide]) -> Iterator[str]:
    for slide in slides:
        title = spans_text(slide.title_spans) or "The updates"
        if len(slide.title) > _LONGEST_TITLE:
            whole = Block(Sentence([span._replace(style="strong") for span in slide.title_spans]))
            title, slide = (
                escaped(f"{slide.title[: _LONGEST_TITLE - 1]}…"),
                slide._replace(blocks=[whole, *slide.blocks]),
            )
        for frame in frames_of(slide):
            headings = [block.heading for block in frame.below if block.heading]
            title = escaped(headings[0]) if len(headings) == 1 and slide.last_stage else title
            yield (
                f"\n\\begin{{frame}}[t]\n\\frametitle{{\\rltitle{{{title}}}{{{escaped(slide.settings)}}}}}\n"
                f"{_Overlays(frame).body()}\n\\end{{frame}}\n"
            )


def render(slides: Iterable[Slide]) -> Iterator[str]:
    yield f"{_PREAMBLE}\\begin{{document}}\n"
    yield from frames(slides)
    yield "\\end{document}\n"


def frames(slides: Iterable[Slide]) -> Iterator[str]:
    """For \\input in any deck."""
    yield f"{_FRAME_MACROS}{MACROS}"
    yield from _frames(slides)
