"""A slide at one of its stages, laid out so that nothing moves as it is built up."""

from collections.abc import Sequence

from rltrace.output.terminal import alignment, content_lines
from rltrace.output.terminal_tables import Line
from rltrace.slides.blocks import Block, Slide

_MANY = 3  # more updates than this take turns in one place


def staged_lines(slide: Slide, stage: int, width: int, height: int) -> tuple[list[Line], range]:
    """The lines, and those that this stage brings. Room is kept for what is to come if the window has it."""
    align = alignment(slide.blocks, width)
    blocks = _without_older_working(slide.blocks, stage)
    pieces: list[
        tuple[list[Line], int, bool]
    ] = []  # what is shown, the room that it will need, and if it is new
    for index, block in enumerate(blocks):
        gap: list[Line] = [[]] if index > 0 and not block.joins else []
        whole = [*gap, *content_lines(block.content, width, align)]
        content = block.at(stage)
        shown = (
            whole
            if content is block.content
            else [*gap, *content_lines(content, width, align)]
            if content
            else []
        )
        pieces.append((shown, len(whole), stage in (block.stage, *(start for start, _ in block.earlier))))

    lines: list[Line] = []
    has_room = sum(room for _, room, _ in pieces) <= height
    new = []
    for shown, room, is_new in pieces:
        new += [len(lines), len(lines) + len(shown)] if is_new else []
        lines += shown + [[]] * (room - len(shown) if has_room else 0)
    return lines, range(new[0], new[-1]) if new and stage else range(0)


def _without_older_working(blocks: Sequence[Block], stage: int) -> Sequence[Block]:
    working = [block for block in blocks if block.is_working]
    if len(working) <= _MANY:
        return blocks
    latest = next((block for block in reversed(working) if block.stage <= stage), working[0])
    return [block for block in blocks if block is latest or not block.is_working]
