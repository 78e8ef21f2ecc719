"""Why a cell has its value: the updates that made it."""

from collections import deque
from collections.abc import Callable, Iterable

from rltrace.engine.snapshot import Snapshot
from rltrace.model.events import Frame, Update
from rltrace.model.quantities import Cell, Moment
from rltrace.slides.blocks import Block, Equations, Slide, said
from rltrace.slides.errata import stated
from rltrace.slides.typeset import Typesetter, labelled

_LATEST = 25


def history_slide(
    cell: Cell,
    frames: Iterable[Frame],
    snapshot_of: Callable[[Frame], Snapshot],
    now: Snapshot,
    typesetter: Typesetter,
) -> Slide:
    """`snapshot_of` is asked only about planning, whose updates are worked out on demand."""
    notation, plans = typesetter.notation, now.scenario.algorithm.plans
    title = f"Why {stated(cell, now.value(cell), notation)}"
    if cell.name not in now.scenario.stored_tables and (term := now.working(cell)):
        return Slide(title, [Block(Equations([typesetter.line(cell, term, term.value, "=")]))])
    if plans:
        sweeps = [frame for frame in frames if frame.moment.number]
        found = [(frame.moment, snapshot_of(frame).updates([cell.state])[0]) for frame in sweeps[-_LATEST:]]
        count = len(sweeps)
    else:
        found, count = _writes(cell, frames)
    if not found:
        return Slide(title, said("No update has touched it: it still has its starting value."))

    first = notation.value(found[0][1].old)
    earlier = (
        f"After {count - len(found):,} earlier updates it was" if count > len(found) else "It started at"
    )
    blocks = said(f"{earlier} {first.in_words}.")
    for index, (moment, update) in enumerate(found):
        if update.term is None:
            blocks += said(f"{moment}: it is set to {notation.value(update.new).text}.")
            continue
        lines = typesetter.lines(cell, update.working, update.new)
        blocks.append(Block(Equations([labelled(moment, line) for line in lines]), joins=index > 0))
    return Slide(title, blocks)


def _writes(cell: Cell, frames: Iterable[Frame]) -> tuple[list[tuple[Moment, Update]], int]:
    latest: deque[tuple[Moment, Update]] = deque(maxlen=_LATEST)
    count = 0
    for frame in frames:
        for event in frame.events:
            # The change to floats rewrites every cell, which is no update.
            if (
                type(event) is Update
                and event.cell == cell
                and (event.term or event.old is None or float(event.old) != float(event.new))
            ):
                latest.append((frame.moment, event))
                count += 1
    return list(latest), count
