"""An author's own text. It may hold $mathematics$ and **bold**, and all else stays as it is typed."""

import re
from collections.abc import Iterator, Sequence

from rltrace.model.quantities import Moment
from rltrace.slides.blocks import Block, Sentence, Slide, Span

# As in Pandoc, "$5 and $10" holds no mathematics.
_MARKUP = re.compile(
    r"\\(?P<escaped>[$*])|\$(?P<tex>[^\s$](?:[^$]{0,500}[^\s$])?)\$(?![0-9])"
    r"|(?<![\w*])\*\*(?P<bold>[^\s*](?:.{0,500}?[^\s\\])??)\*\*(?![\w*])"
)


def _marked_up(found: re.Match[str], style: str) -> Iterator[Span]:
    if found["bold"]:
        yield from prose_spans(found["bold"], "strong")
    elif found["tex"]:
        from rltrace.slides.mathematics import as_plain, parsed

        tree = parsed(found["tex"])
        text, tex = (as_plain(tree), found["tex"]) if tree else (found[0], "")
        yield Span(text, style, is_verbatim=True, tex=tex)
    else:
        yield Span(found["escaped"], style, is_verbatim=True)


def prose_spans(text: str, style: str = "") -> list[Span]:
    spans, done = [], 0
    for found in _MARKUP.finditer(text):
        spans += [Span(text[done : found.start()], style, is_verbatim=True), *_marked_up(found, style)]
        done = found.end()
    return [span for span in (*spans, Span(text[done:], style, is_verbatim=True)) if span.text]


def as_plain_text(text: str) -> str:
    return Sentence(prose_spans(text)).text


def paragraphs(text: str, style: str = "") -> list[Block]:
    return [Block(Sentence(prose_spans(line, style))) for line in text.splitlines()]


def verbatim(text: str, style: str = "") -> list[Block]:
    return [Block(Sentence([Span(text, style, is_verbatim=True)]))] if text else []


def titled(title: str, blocks: Sequence[Block], moment: Moment | None = None) -> Slide:
    spans = prose_spans(title)
    return Slide(Sentence(spans).text, blocks, moment, typed_title=spans)
