"""What a slide is made of. Every text here is plain: each format escapes it in its own way."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from rltrace.model.quantities import Moment

if TYPE_CHECKING:
    from rltrace.slides.pictures import Picture

GLUE = "\u00a0"  # a space at which a line does not break
# Each has one colour, in the picture, the table and the equation alike.
WRITTEN, READ = "written", "read"


class Span(NamedTuple):
    text: str
    style: str = ""  # strong, muted, slip, good, agent; in mathematics, `name` for what is not a symbol
    ink: str = ""  # WRITTEN or READ
    cell: str = ""  # the key of the box that holds this number
    is_operand: bool = False
    is_verbatim: bool = False  # It is the author's own text, whose letters are not ours to rename.
    tex: str = ""  # the source of the author's mathematics, of which `text` is the plain form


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
    result: Sequence[Span] = ()
    rule: "Equation | None" = None  # the same in symbols, each of which stands above its number
    repeats_rule: bool = False  # The line above has the same rule, so only its spacing is kept.

    @property
    def text(self) -> str:
        return f"{Sentence(self.left).text} {self.sign} {Sentence([*self.right, *self.result]).text}"


class Equations(NamedTuple):
    rows: Sequence[Equation]


class Box(NamedTuple):
    text: str  # A map's may have several lines.
    style: str = ""  # WRITTEN, READ, slip, muted, agent; `words` for text, which is set to the left
    mark: str = "{}"  # what stands round the text where there may be no colour
    cell: str = ""
    shade: float = 0  # from -1 to 1, by the value's size among those on its map

    @property
    def marked(self) -> str:
        return self.text if self.mark == "{}" else self.mark.format(self.text)


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Box]]  # each starts with its label
    caption: str = ""
    is_map: bool = False
    picture: "Picture | None" = None  # It takes the table's place where it can be drawn.
    is_context: bool = False  # It shows the world, and gives way to the values if room is short.
    widest: Sequence[str] = ()  # for each column, a text to keep room for

    def columns(self, chosen: Sequence[int]) -> "Table":
        header, rows = [self.header[i] for i in chosen], [[row[i] for i in chosen] for row in self.rows]
        return self._replace(
            header=header, rows=rows, widest=self.widest and [self.widest[i] for i in chosen]
        )


class Tables(NamedTuple):
    """Side by side, where they fit."""

    tables: Sequence[Table]


Content = Sentence | Equations | Tables


class Role(Enum):
    TEXT = auto()
    STORY = auto()  # what happens in a step, which stays in view beside the board
    BOARD = auto()  # the picture and the tables; of several, the latest is in view
    FORMULA = auto()  # a rule in symbols on its own, which a quiz keeps for a hint
    WORKING = auto()


class Block(NamedTuple):
    """A slide is built up in stages. Formats that do not step show only each block's last content."""

    content: Content
    stage: int = 0
    earlier: Sequence[tuple[int, Content]] = ()  # what stands here before that, and from which stage
    joins: bool = False  # no gap above it
    reveals: Sequence[object] = ()  # events and quantities that a quiz asks for first
    role: Role = Role.TEXT
    folded: Sequence[Equation] = ()  # working that a page can open
    heading: str = ""  # the title of a frame that starts with this block
    is_spelled: bool = False  # It is in the course's own letters already.

    @property
    def is_working(self) -> bool:
        return self.role is Role.WORKING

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
    settings: str = ""  # the numbers that the slide's working uses, beside the title
    typed_title: Sequence[Span] = ()  # an author's title, with its mathematics

    @property
    def title_spans(self) -> Sequence[Span]:
        return self.typed_title or [Span(self.title)]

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


def board(tables: Sequence[Table], stage: int = 0) -> list[Block]:
    return [Block(Tables(tables), stage, role=Role.BOARD)] if tables else []
