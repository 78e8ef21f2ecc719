"""Q, V and the other tables at a moment, with the changed and the read cells marked."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rltrace.engine.snapshot import Snapshot
from rltrace.model.events import Transition
from rltrace.model.method import Axes, Holds
from rltrace.model.numbers import Notation, Number, in_full
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION, NO_STATE
from rltrace.slides.blocks import READ, WRITTEN, Box, Table
from rltrace.slides.inks import cell_key
from rltrace.slides.pictures import Flow
from rltrace.slides.view import View

ROWS_IN_A_STEP, ROWS_IN_A_RESULT, COLUMNS = 14, 60, 24
_ROWS_BESIDE_A_PICTURE = 8


@dataclass(frozen=True, eq=False, repr=False)
class TableView:
    """The tables of a snapshot, as one stage of a slide shows them."""

    snapshot: Snapshot
    view: View
    changed: Collection[Cell] = ()
    read: Collection[Cell] = ()
    stale: Collection[Cell] = ()  # those that a sweep reads from the sweep before
    printed: Mapping[Cell, Number] = field(default_factory=dict)  # what a source has instead
    pending: Mapping[Cell, Number | None] = field(default_factory=dict)  # old values, to be updated later
    is_before: bool = False  # the frame's updates
    is_compared: bool = False  # with a source's tables
    focus: Sequence[str] = ()  # states that a shortened table keeps
    only: Sequence[str] = ()  # the states to show, in place of all
    hidden: Collection[str] = ()  # states that a sweep has yet to reach

    # A picture marks these.
    agent: str | None = None
    taken: Sequence[Transition] = ()
    ahead: tuple[str, str] | None = None  # the next action, with its state
    chosen: Sequence[tuple[str, str]] = ()  # the actions that a backup looks ahead by
    flows: Sequence[Flow] = ()

    def before(self, agent: str | None = None) -> "TableView":
        return TableView(self.snapshot, self.view, is_before=True, agent=agent, focus=self.states_in_play)

    def value(self, cell: Cell) -> Number | None:
        if cell in self.printed:
            return self.printed[cell]
        if cell in self.pending:
            return self.pending[cell]
        if self.is_before or (self.pending and cell.name not in self.snapshot.scenario.stored_tables):
            return self.snapshot.before(cell)
        return self.snapshot.row(cell.name, cell.state)[cell.action]

    def row(self, name: str, s: str) -> Mapping[str, Number | None]:
        row = self.snapshot.row(name, s)
        is_as_after = s not in self.states_in_play and name in self.snapshot.scenario.stored_tables
        return row if is_as_after else {a: self.value(Cell(name, s, a)) for a in row}

    def box(self, cell: Cell, notation: Notation | None = None) -> Box:
        scenario, value = self.snapshot.scenario, self.value(cell)
        if cell.state in self.hidden:
            return Box("")
        if value is None and cell.name not in scenario.stored_tables:
            return Box("-", "muted")
        text = (notation or self.view.notation).value(value).text
        key = cell_key(cell, self.is_before and scenario.algorithm.plans)
        if cell in self.changed:
            return Box(text, "slip" if cell in self.printed else WRITTEN, "*{}", key)
        if cell in self.read:
            return Box(text, READ, "[{}]", key)
        counts = scenario.algorithm.table_of(Holds.COUNT)
        if cell.name == "Q" and has_untried_cells(scenario) and not self.value(cell._replace(name=counts)):
            return Box(f"({text})", "muted", cell=key)
        return Box(text, "slip" if cell in self.printed else "", cell=key)

    @cached_property
    def states_in_play(self) -> list[str]:
        cells = (*self.changed, *self.read, *self.printed)
        states = dict.fromkeys((*self.focus, *(cell.state for cell in cells)))
        return [s for s in states if s in self.snapshot.scenario.world.legal]

    def _shown(self, names: Sequence[str], in_play: Sequence[str], usual: int) -> Sequence[str]:
        is_one_step = usual == ROWS_IN_A_STEP and not self.snapshot.scenario.algorithm.plans
        most = usual if is_one_step else self.view.most(usual)
        # A frame has room for fewer rows than a window that scrolls.
        if most == ROWS_IN_A_STEP and self.view.has_pictures and in_play:
            most = _ROWS_BESIDE_A_PICTURE
        if most is None or len(names) <= most:
            return names
        chosen = set(in_play[:most])
        return [name for name in names if name in chosen] or names[:most]

    def tables(self, names: Sequence[str], is_result: bool = False) -> list[Table]:
        """Those with labels of their own come last."""
        labelled = list(filter(self.snapshot.scenario.is_labelled, names))
        others = [name for name in names if name not in labelled]
        usual = ROWS_IN_A_RESULT if is_result else ROWS_IN_A_STEP
        tables = self._of_the_world(others, usual, is_result) if others else []
        return tables + [self._labelled(name, usual) for name in labelled]

    def _labelled(self, name: str, usual: int) -> Table:
        every = list(self.snapshot.scenario.stores[name].labels)
        labels = self._shown(every, [cell.action for cell in self.changed if cell.name == name], usual)
        rows = [[Box(label), self.box(Cell(name, NO_STATE, label))] for label in labels]
        return Table(["i", f"{name}(i)"], rows, part_of(len(labels), len(every), "rows"))

    def _of_the_world(self, names: Sequence[str], usual: int, is_result: bool) -> list[Table]:
        world = self.snapshot.scenario.world
        if not world.has_states:
            pulled = [step.action for step in self.snapshot.frame.all(Transition)]
            arms = self._shown(world.actions, pulled, usual)
            rows = [[Box(a), *(self.box(Cell(name, NO_STATE, a)) for name in names)] for a in arms]
            return [
                Table(
                    ["a", *(f"{name}(a)" for name in names)],
                    rows,
                    part_of(len(arms), len(world.actions), "actions"),
                )
            ]
        states = self.only or self._shown(world.states, self.states_in_play, usual)
        caption = part_of(len(states), len(world.states), "states")
        caption += self.view.hint("; see --detail full") if caption and is_result and not self.only else ""
        by_state = {name for name, store in self.snapshot.scenario.stores.items() if store.axes is Axes.STATE}
        if by_state.intersection(names):
            rows = [[Box(s), *(self.box(Cell(name, s, NO_ACTION)) for name in names)] for s in states]
            return [Table(["s", *(f"{name}(s)" for name in names)], rows, caption)]
        usable = {action for s in states for action in world.legal[s]}
        actions = [a for a in world.actions if a in usable]
        actions = list(self._shown(actions, [cell.action for cell in (*self.changed, *self.read)], COLUMNS))
        caption = ", ".join(filter(None, (caption, part_of(len(actions), len(usable), "actions"))))
        return [
            Table(
                [f"{name}(s,a)", *actions],
                [
                    [
                        Box(s),
                        *(
                            self.box(Cell(name, s, a)) if a in world.legal[s] else Box("-", "muted")
                            for a in actions
                        ),
                    ]
                    for s in states
                ],
                caption,
            )
            for name in names
        ]


def has_untried_cells(scenario: Scenario) -> bool:
    """Whether Q shows starting values, in ( ), that have no return behind them yet."""
    return scenario.algorithm.averages_returns and scenario.holds("Q") is Holds.ESTIMATE


def given_tables(scenario: Scenario, most: int | None = None) -> list[Table]:
    """The numbers that keys give, such as features."""

    def box(item: str | Number) -> Box:
        return Box(item, "words") if isinstance(item, str) else Box(in_full(item))

    return [
        captioned(
            Table(
                header,
                [list(map(box, row)) for row in rows[:most]],
                part_of(len(rows[:most]), len(rows), "rows"),
            ),
            caption,
        )
        for key in scenario.keys
        if scenario[key]
        for caption, header, rows in key.given(scenario)
    ]


def part_of(shown: int, total: int, what: str) -> str:
    return f"{shown} of {total:,} {what}" if shown < total else ""


def with_column(table: Table, title: str, words: Sequence[str]) -> Table:
    rows = [[*row, Box(word, "words")] for row, word in zip(table.rows, words, strict=True)]
    return table._replace(header=[*table.header, title], rows=rows)


def captioned(table: Table, caption: str) -> Table:
    return table._replace(caption=f"{caption} ({table.caption})" if table.caption else caption)
