"""What a slide is made of. Every text here is plain: each format escapes it in its own way."""

from collections.abc import Sequence
from typing import NamedTuple

from rltrace.model.numbers import Notation
from rltrace.model.quantities import Moment

GLUE = "\u00a0"  # a space at which a line does not break


class Span(NamedTuple):
    text: str
    style: str = ""  # strong, muted, slip, good, agent; in mathematics, `name` for what is not a symbol


class Sentence(NamedTuple):
    spans: Sequence[Span]

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def sentence(text: str, style: str = "") -> Sentence:
    return Sentence([Span(text, style)])


class Equation(NamedTuple):
    left: Sequence[Span]
    sign: str
    right: Sequence[Span]
    style: str = ""

    @property
    def text(self) -> str:
        return f"{Sentence(self.left).text} {self.sign} {Sentence(self.right).text}"


class Equations(NamedTuple):
    rows: Sequence[Equation]


class Box(NamedTuple):
    text: str  # with its mark, so that it needs no colour; a map's may have several lines
    style: str = ""  # changed, read, slip, muted, agent; `words` for text, which is set to the left


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Box]]  # each starts with its label
    caption: str = ""
    is_map: bool = False

    def columns(self, chosen: Sequence[int]) -> "Table":
        return self._replace(
            header=[self.header[i] for i in chosen], rows=[[row[i] for i in chosen] for row in self.rows]
        )


class Tables(NamedTuple):
    """Side by side, where they fit."""

    tables: Sequence[Table]


Content = Sentence | Equations | Tables


class Block(NamedTuple):
    """A slide is built up in stages. Formats that do not step show only each block's last content."""

    content: Content
    stage: int = 0
    earlier: Sequence[tuple[int, Content]] = ()  # what stands here before that, and from which stage
    joins: bool = False  # no gap above it
    reveals: Sequence[object] = ()  # events and quantities that a quiz asks for first
    is_working: bool = False
    is_formula: bool = False  # the rule in symbols, which a quiz keeps for a hint

    @property
    def versions(self) -> list[tuple[int, int | None, Content]]:
        """Each content, with the stage that brings it and the stage that replaces it."""
        every = [
            *(version for version in self.earlier if version[0] < self.stage),
            (self.stage, self.content),
        ]
        stops = [*(start for start, _ in every[1:]), None]
        return [
            (start, stop, content)
            for (start, content), stop in zip(every, stops, strict=True)
            if start != stop
        ]

    def at(self, stage: int) -> Content | None:
        shown = [content for start, _, content in self.versions if start <= stage]
        return shown[-1] if shown else None


class Slide(NamedTuple):
    title: str
    blocks: Sequence[Block]
    moment: Moment | None = None

    @property
    def last_stage(self) -> int:
        return max((block.stage for block in self.blocks), default=0)

    def at(self, stage: int) -> "Slide":
        """As far as it has been built up."""
        shown = [(block, block.at(stage)) for block in self.blocks]
        return self._replace(blocks=[block._replace(content=content) for block, content in shown if content])


def said(*texts: str, style: str = "", stage: int = 0) -> list[Block]:
    """A paragraph: the sentences that are not empty, each on a line of its own."""
    return [
        Block(sentence(text, style), stage, joins=index > 0) for index, text in enumerate(filter(None, texts))
    ]


class View(NamedTuple):
    """How much of a run is shown, and how."""

    notation: Notation = Notation()
    detail: str | None = None  # full, lines or summary; None is full, with long things shortened
    steps: tuple[int, int | None] | None = None
    width: int = 80
    is_staged: bool = False
    as_printed: bool = False
    most_updates: int = 12  # on one slide, unless the detail is full

    def most(self, usual: int) -> int | None:
        return None if self.detail == "full" else usual
