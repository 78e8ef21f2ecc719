"""What stands where in a frame, and what goes on in another, so that no type is shrunk."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from rltrace.drawing.scenes import Picture, Scene, Staged, scenes_of, still
from rltrace.output.equations import equation_rows, rules_once
from rltrace.output.measures import GAP, SMALLEST_SCALE, height_of, room_for, shelves, table_size, width_of
from rltrace.slides.blocks import Block, Equations, Role, Sentence, Slide, Table, Tables

WIDTH, HEIGHT = 41.5, 21  # in ems, of a frame of 16:9
_LARGER = 1.2  # Type is this much larger where there is room.
_SCALE_FOR_A_REMARK = 0.73
_ONE_ROOMY_FRAME = 2  # the lowest cost there is
_NARROWEST_TEXT, _WIDEST_STORY, _MARGIN = 15, 26, 0.5


def _in_a_row(sizes: Iterable[complex]) -> complex:
    every = list(sizes)
    return complex(sum(size.real + GAP for size in every), max((size.imag for size in every), default=0))


class Layout(Enum):
    TEXT_BELOW = auto()  # Pictures have the tables beside them, over the story. The rest runs under both.
    TABLES_BELOW = auto()  # Pictures have the top to themselves, and the tables stand beside the text.
    TEXT_BESIDE = auto()  # Pictures have the left to themselves, and the tables stand over the text.


@dataclass(frozen=True)
class Board:
    """What stays in view while a frame's text goes on."""

    pictures: Sequence[Picture] = ()
    tables: Sequence[Sequence[Staged[Table]]] = ()
    story: Sequence[Block] = ()
    layout: Layout = Layout.TEXT_BELOW
    has_a_column: bool = False  # The tables stand one over the other.

    @property
    def has_tables_below(self) -> bool:
        return self.layout is Layout.TABLES_BELOW

    @cached_property
    def pictures_size(self) -> complex:
        return _in_a_row(picture.last.size for picture in self.pictures)

    @cached_property
    def tables_size(self) -> complex:
        sizes = [max((table_size(each.item) for each in versions), key=abs) for versions in self.tables]
        if not self.has_a_column:
            return _in_a_row(sizes)
        return complex(max(size.real for size in sizes) + GAP, sum(size.imag + _MARGIN for size in sizes))

    @property
    def story_width(self) -> float:
        return min(_WIDEST_STORY, WIDTH - self.pictures_size.real * 0.95)

    @property
    def text_width(self) -> float:
        if self.layout is Layout.TEXT_BESIDE:
            return WIDTH - self.pictures_size.real * 0.9
        return WIDTH - self.tables_size.real * self.has_tables_below

    @cached_property
    def _story_size(self) -> complex:
        height = room_for(self.story, self.story_width) + _MARGIN
        return complex(self.story_width + GAP, height) if self.story else 0

    def upper_size(self, scale: float = SMALLEST_SCALE) -> complex:
        pictures, tables = self.pictures_size * scale, self.tables_size * (not self.has_tables_below)
        story = self._story_size
        return complex(
            pictures.real + max(tables.real, story.real) - GAP, max(pictures.imag, tables.imag + story.imag)
        )

    def height_with(self, below: Sequence[Block], scale: float = SMALLEST_SCALE) -> float:
        text = room_for(rules_once(below), self.text_width)
        if self.layout is Layout.TEXT_BESIDE:
            return max(self.pictures_size.imag * scale, self.tables_size.imag + 2 * _MARGIN + text)
        return (
            self.upper_size(scale).imag + _MARGIN + max(text, self.tables_size.imag * self.has_tables_below)
        )

    @property
    def fits(self) -> bool:
        narrowest = min(self.text_width, self.story_width if self.story else WIDTH)
        return (
            narrowest >= _NARROWEST_TEXT
            and self.upper_size().real <= WIDTH
            and self.height_with([]) <= HEIGHT
        )


class Frame(NamedTuple):
    board: Board
    below: Sequence[Block]
    stages: range  # those at which it is shown

    @property
    def is_larger(self) -> bool:
        """There is room for everything to be larger, with no more lines of arithmetic broken."""
        board, width = self.board, self.board.text_width - WIDTH * (1 - 1 / _LARGER)
        shelves = [block.content.tables for block in self.below if isinstance(block.content, Tables)]
        widths = [width_of(equation_rows(block.content for block in self.below)), _NARROWEST_TEXT]
        widths += [_in_a_row(map(table_size, shelf)).real for shelf in shelves]
        if (
            board.layout is Layout.TEXT_BESIDE
            or max(widths) > width
            or board.upper_size(1).real * _LARGER > WIDTH
        ):
            return False
        longer = room_for(self.below, width) - room_for(self.below, board.text_width)
        return (board.height_with(self.below, 1) + longer) * _LARGER < HEIGHT

    @property
    def has_larger_working(self) -> bool:
        """There is room for that, even with the pictures at their own size."""
        working, width = [block for block in self.below if block.is_working], self.board.text_width
        height = self.board.height_with(self.below, 1) + room_for(working, width) * (_LARGER - 1)
        is_narrow = width_of(equation_rows(block.content for block in working)) * _LARGER < width
        return is_narrow and height < HEIGHT and not self.is_larger


def _parts(block: Block, board: Board) -> list[Block]:
    """The block, cut where a frame may end if it is too tall for one."""
    content = block.content
    if isinstance(content, Tables):
        return [Block(Tables(shelf), block.stage) for shelf in shelves(content.tables, WIDTH, HEIGHT - 1)]
    if isinstance(content, Sentence) or board.height_with([block]) <= HEIGHT:
        return [block]
    first, *others = (block._replace(content=Equations([row])) for row in content.rows)
    return [first, *(other._replace(joins=True, heading="") for other in others)]


def _starts_a_frame(board: Board, below: Sequence[Block], coming: Sequence[Block]) -> bool:
    """If a break must come, it comes at a heading. Each backup has a picture of its own."""
    block = coming[0]
    is_too_wide = isinstance(block.content, Tables) and board.layout is not Layout.TEXT_BELOW
    # A remark is worth a slightly smaller picture, since alone it would make a nearly empty frame.
    scale = _SCALE_FOR_A_REMARK if isinstance(block.content, Sentence) else SMALLEST_SCALE
    is_full = is_too_wide or board.height_with([*below, block], scale) > HEIGHT
    if not below:
        return is_full and board != Board() and not isinstance(block.content, Equations)
    follows_a_backup = block.is_working and any(each.role in (Role.WORKING, Role.FORMULA) for each in below)
    return is_full or bool(
        block.heading
        and ((follows_a_backup and board.pictures) or board.height_with([*below, *coming]) > HEIGHT)
    )


def _filled(board: Board, blocks: Sequence[Block], stages: range) -> list[Frame]:
    """The board and the story stay in view for as long as the working goes on."""
    parts = [part for block in blocks for part in _parts(block, board)]
    story = [block for block in parts if block.role is Role.STORY]
    frames, below, start = list[Frame](), list[Block](), stages.start
    for index, block in enumerate(parts):
        if _starts_a_frame(board, below, parts[index:]):
            last = below[-1].content if below[1:] else None
            carried = [below.pop()] if isinstance(last, Sentence) and last.text.endswith(":") else []
            following = max(start, (carried or [block])[0].stage)
            is_same_stage = following == start or any(each.stage >= following for each in below)
            frames.append(Frame(board, rules_once(below), range(start, following + is_same_stage)))
            below, start = carried, following
            is_full = board.height_with([*below, block]) > HEIGHT
            # A report needs its board once, but a few last lines look lost without their picture.
            is_spare = stages.stop == 1 and (board.tables or board.height_with(parts[index:]) > HEIGHT)
            if block.is_working and board.height_with([*story, *below, block]) <= HEIGHT:
                below[:0] = story
            elif not block.is_working and (is_spare or is_full or isinstance(block.content, Tables)):
                board = Board()
        below.append(block)
    return (
        [*frames, Frame(board, rules_once(below), range(start, stages.stop))]
        if below or board != Board()
        else frames
    )


def _cost(frames: Sequence[Frame]) -> float:
    """Mostly their number. It also counts to cut a working, to break its lines, and to crowd a frame."""
    lines = [(b, frame.board) for frame in frames for b in frame.below if isinstance(b.content, Equations)]
    stages = [block.stage for block, _ in lines if block.is_working]
    cuts = len(stages) - len(set(stages))
    broken = sum(height_of(b.content, board.text_width) > height_of(b.content, WIDTH) for b, board in lines)
    shrunk = sum(frame.board.height_with(frame.below, _SCALE_FOR_A_REMARK) > HEIGHT for frame in frames)
    heights = [frame.board.height_with(frame.below, 1) / HEIGHT for frame in frames]
    widths = [frame.board.upper_size(1).real / WIDTH for frame in frames]
    return len(frames) + cuts + 3 * broken + 10 * shrunk + max(1, *heights, *widths)


def _best(scene: Scene, story: Sequence[Block], blocks: Sequence[Block], stages: range) -> list[Frame]:
    """There are none if the board cannot stand in one frame."""
    plain = Board(scene.pictures, scene.tables)
    is_wide = bool(scene.pictures) and not plain.fits
    boards = [*([replace(plain, story=story)] if story and scene.pictures else []), plain]
    boards += (
        [replace(plain, layout=Layout.TABLES_BELOW)] if scene.tables and (story or blocks or is_wide) else []
    )
    boards += [replace(plain, layout=Layout.TEXT_BESIDE)] if scene.pictures else []
    boards += [replace(board, has_a_column=True) for board in boards] if scene.tables[1:] else []
    best, lowest = list[Frame](), math.inf
    for board in (board for board in boards if board.fits and lowest > _ONE_ROOMY_FRAME):
        frames = _filled(board, blocks if board.story else [*story, *blocks], stages)
        if frames and (cost := _cost(frames)) < lowest:
            best, lowest = frames, cost
    return best


def _one_by_one(scene: Scene, blocks: Sequence[Block], stages: range) -> list[Frame]:
    """What cannot share a frame is shown as it is at last, in as many frames as it takes."""
    tables = [versions[-1].item for versions in scene.tables]
    rest = [*blocks, *([Block(Tables(tables), stages[-1])] if tables else [])]
    pictures = [Frame(Board([picture]), [], stages[-1:]) for picture in scene.pictures[:-1]]
    return pictures + _filled(Board(scene.pictures[-1:]), rest, stages)


def _frames_of_scene(
    scene: Scene, story: Sequence[Block], blocks: Sequence[Block], stages: range, is_new: bool
) -> list[Frame]:
    """`is_new` says that its pictures are not those of the scene before."""
    essential = scene._replace(
        pictures=[picture for picture in scene.pictures if not picture.table.is_context]
    )
    whole = _best(scene, story, blocks, stages)
    if len(whole) == 1 and _cost(whole) < _ONE_ROOMY_FRAME + 1:
        return whole
    tries = [(whole, 0.0)]
    if len(essential.pictures) < len(scene.pictures):
        without = _best(essential, story, blocks, stages)
        # Where no story tells of the world, its picture comes first on its own.
        alone = [] if story or not is_new else _best(scene._replace(tables=()), [], [], stages[:1])
        tries.append((alone + without if without else [], 2 + 2 * len(without) - len(alone)))
    told = range(stages.start, next((block.stage for block in blocks if block.is_working), 0))
    if story and scene.pictures and len(told) > 1:
        # The story has the picture to itself, and the working then has the tables.
        early, late = (
            [block for block in story if (block.stage in told) == is_early] for is_early in (True, False)
        )
        first = _best(scene._replace(tables=()), early, [], told)
        second = _best(essential, late, blocks, range(told.stop, stages.stop))
        tries.append((first + second if first and second else [], 0.6))
    frames, _ = min(tries, key=lambda each: _cost(each[0]) + each[1] if each[0] else math.inf)
    return frames or _one_by_one(scene, [*story, *blocks], stages)


def frames_of(slide: Slide) -> Iterator[Frame]:
    blocks, stages = list(slide.blocks), range(slide.last_stage + 1)
    if not (scenes := scenes_of(blocks)):
        # In a report, the first pictures serve as its board.
        drawn = (
            b for b in blocks if isinstance(b.content, Tables) and any(t.picture for t in b.content.tables)
        )
        content = blocks.pop(blocks.index(first)).content if (first := next(drawn, None)) else None
        scenes = [still(content.tables if isinstance(content, Tables) else [])]
    story = [block for block in blocks if block.role is Role.STORY]
    texts = [block for block in blocks if block.role not in (Role.STORY, Role.BOARD)]
    drawings = [[picture.last for picture in scene.pictures] for scene in scenes]
    for index, scene in enumerate(scenes):
        own = stages[scene.start if index else 0 : scene.stop]
        told = story if any(start in own for block in story for start, _, _ in block.versions) else []
        is_new = index == 0 or drawings[index] != drawings[index - 1]
        yield from _frames_of_scene(
            scene, told, [block for block in texts if block.stage in own], own, is_new
        )
