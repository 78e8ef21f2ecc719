"""Slides as one web page that needs no network."""

import base64
import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from rltrace.drawing.scenes import Scene, scenes_of
from rltrace.output.equations import equation_rows
from rltrace.output.html import SLIDES_CSS, blocks_html, header_html, scene_html
from rltrace.output.measures import room_for, table_size, width_of
from rltrace.output.svg import escaped
from rltrace.slides.blocks import Block, Role, Slide
from rltrace.slides.prose import as_plain_text

_PAGE_CSS, _SCRIPT = (Path(__file__).with_name(name).read_text("utf-8") for name in ("page.css", "page.js"))
_CONTROLS = """<nav hidden aria-label="Slides">
<p id="keys"><kbd>Space</kbd> <kbd>→</kbd> on · <kbd>←</kbd> back · <kbd>n</kbd> <kbd>p</kbd> slide ·
<kbd>Home</kbd> <kbd>End</kbd> · <kbd>a</kbd> all · <kbd>f</kbd> full screen</p>
<button id="back" type="button">← Back</button>
<output id="place"></output>
<button id="next" type="button">Next →</button>
<button id="all" type="button" aria-pressed="false">Show all</button>
</nav>
"""
_PACKED = "Some slides are packed here, to keep the page light. With JavaScript, “Show all” opens them."
# A page that has more slides and more characters than these has the rest packed, but for its last.
_OPEN_SLIDES, _OPEN_CHARACTERS = 45, 500_000
_SLIDES_A_PACK = 60
_HALF, _ROOM_UNDER = 28, 10  # in ems
_NUMBERED = re.compile(r"(Step|Episode|Sweep|Iteration)s? ([0-9]+)(?: to ([0-9]+))?(?=:)")


class _Section(NamedTuple):
    address: str
    html: str


def _address(slide: Slide, index: int) -> str:
    """It names what the title names, and so survives a change to the other slides."""
    if slide.moment is None:
        return f"slide-{index + 1}"
    if numbered := _NUMBERED.match(slide.title) if not slide.typed_title else None:
        return "-".join(filter(None, numbered.groups())).lower()
    return {"start": "start", "end": "result"}.get(slide.moment.kind) or slide.title.lower().replace(" ", "-")


def _is_beside(scenes: Sequence[Scene], text: Sequence[Block]) -> bool:
    """Long text stands beside the board and not under it, if each fits its half of the slide."""
    widths = [
        max(
            sum(picture.last.size.real for picture in scene.pictures),
            sum(table_size(each[-1].item).real for each in scene.tables),
        )
        for scene in scenes
    ]
    rows = equation_rows(block.content for block in text)
    return (
        bool(scenes)
        and max(*widths, width_of(rows) * 0.9) < _HALF
        and room_for(text, 2 * _HALF) > _ROOM_UNDER
    )


def _section(slide: Slide, index: int) -> _Section:
    scenes, address = scenes_of(slide.blocks), _address(slide, index)
    text = [block for block in slide.blocks if block.role is not Role.BOARD]
    board = f'<div class="board layers">{"".join(map(scene_html, scenes))}</div>\n' if scenes else ""
    content = header_html(slide, 2 if index else 1) + board + blocks_html(text)
    return _Section(
        address,
        f'<section id="{address}"{" class=beside" * _is_beside(scenes, text)}>\n{content}</section>\n',
    )


def _packed(sections: list[_Section]) -> str:
    data = base64.b64encode(zlib.compress("".join(section.html for section in sections).encode())).decode()
    return f'<template data-slides="{" ".join(section.address for section in sections)}">{data}</template>\n'


def _body(slides: Iterable[Slide]) -> Iterator[str]:
    sections, characters = (_section(slide, index) for index, slide in enumerate(slides)), 0
    for count, section in enumerate(sections, 1):
        yield section.html
        if (characters := characters + len(section.html)) > _OPEN_CHARACTERS and count >= _OPEN_SLIDES:
            break
    held = list(islice(sections, 1))
    for index, first in enumerate(sections):
        *pack, last = chain(held, [first], islice(sections, _SLIDES_A_PACK - 1))
        yield ("" if index else f'<p id="packed">{_PACKED}</p>\n') + _packed(pack)
        held = [last]
    yield from (section.html for section in held)


def render(slides: Iterable[Slide], title: str) -> Iterator[str]:
    digest = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<title>{escaped(as_plain_text(title))}</title>\n<style>\n{SLIDES_CSS}{_PAGE_CSS}</style>\n</head>\n"
        '<body>\n<main class="rltrace">\n'
    )
    yield from _body(slides)
    yield f"</main>\n{_CONTROLS}<script>{_SCRIPT}</script>\n</body>\n</html>\n"
