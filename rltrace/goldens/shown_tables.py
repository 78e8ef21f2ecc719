"""The cells of a golden's tables and maps, held against the run."""

import re
from collections.abc import Iterator, Sequence

from rltrace.engine.snapshot import Snapshot
from rltrace.goldens.plain_text import ShownTable
from rltrace.goldens.shown_numbers import NUMBER, Difference, differs, shows
from rltrace.model.errors import listed
from rltrace.model.events import ImpliedModel
from rltrace.model.grid import ARROWS
from rltrace.model.numbers import in_full
from rltrace.model.quantities import Cell, Quantity, Value
from rltrace.model.world import NO_STATE

_MARKS = "*[]()"
_OF_ACTIONS = ("greedy", "best", "policy", "new policy")  # the titles of such columns
_OF_ONE_ACTION = re.compile(rf"([{ARROWS}]|[a-z]+ )[*\[(]*({NUMBER})")


class TableCheck:
    """A name that the run does not have raises a LookupError."""

    def __init__(self, table: ShownTable, snapshot: Snapshot) -> None:
        self.table, self.snapshot, self.world = table, snapshot, snapshot.scenario.world
        self.digits = snapshot.scenario.digits
        errata = snapshot.scenario.errata if table.caption.startswith("On the slide") else ()
        self.printed = {claim.quantity: claim.value for claim in errata if claim.moment == snapshot.moment}

    def differences(self) -> Iterator[Difference]:
        is_model = self.table.caption.startswith("The model that") or self.table.header[-1] == "seen"
        of_row = self._map_row if not self.table.header[0] else self._model_row if is_model else self._row
        of_row = self._given_row if self.table.caption.startswith("The features") else of_row
        for line, (label, *cells) in self.table.rows:
            try:
                yield from ((line, cause) for cause in of_row(label, cells))
            except (LookupError, ValueError):
                yield line, f"the run has nothing like the golden's row {label} at {self.snapshot.moment}"

    def _value(self, cell: Cell) -> Value:
        return self.printed.get(cell, self.snapshot.row(cell.name, cell.state)[cell.action])

    def _number(self, name: object, text: str, value: Value) -> Iterator[str]:
        text, digits, caption = text.strip(_MARKS), self.digits, self.table.caption
        # A wide map has fewer decimals, and says so unless it stands beside the source's.
        if fewer := re.search(r"to ([12]) decimal", caption):
            digits = int(fewer[1])
        elif caption in ("By the rule", "On the slide") and not self.table.header[0]:
            digits = min(digits, len(text.partition(".")[2]) or digits)
        if not (shows(text, value, digits) or (text == "-" and value is None)):
            yield differs(f"{name} at {self.snapshot.moment}", text, value, digits)

    def _actions(self, title: str, state: str) -> Sequence[str]:
        """Those that a column or a caption with this title names."""
        if "new policy" in title or "improved policy" in title:
            improved = self.snapshot.value(Quantity("policy", state))
            return improved if isinstance(improved, tuple) else ()
        if "policy" in title:
            return [action for action, chance in (self.snapshot.policy(state) or {}).items() if chance]
        return self.snapshot.greedy(state)

    def _words(self, state: str, text: str, now: str) -> Iterator[str]:
        if text != now:
            name = f"the actions of {state or 'the bandit'} at {self.snapshot.moment}"
            yield differs(name, text or "none", (now or "none",), self.digits)

    def _row(self, label: str, cells: Sequence[str]) -> Iterator[str]:
        corner, *titles = self.table.header
        for title, text in zip(titles, cells, strict=True):
            if corner in ("a", "i"):
                cell = Cell(title.partition("(")[0], NO_STATE, label)
            elif corner == "s":
                cell = Cell(title.partition("(")[0], label)
            else:
                cell = Cell(corner.partition("(")[0], label, title)
            is_number = re.fullmatch(rf"{NUMBER}|-", text.strip(_MARKS))
            if title not in _OF_ACTIONS or (
                is_number and cell.action == title and title in self.world.actions
            ):
                if text != "-" or title in self.world.legal[label]:
                    yield from self._number(cell, text, self._value(cell))
            elif corner == "a":
                yield from self._words("", text, "yes" if label in self.snapshot.greedy(NO_STATE) else "")
            else:
                yield from self._words(label, text, listed(self._actions(title, label), 6))

    def _model_row(self, state: str, cells: Sequence[str]) -> Iterator[str]:
        """A table that is too wide comes in parts, each with some of the columns."""
        shown = dict(zip(self.table.header[1:], cells, strict=True))
        counts = self.snapshot.frame.all(ImpliedModel)[0].counts[state]
        for (reward, next_state), count in counts.items():
            now = {"s′": next_state, "seen": f"{count} of {sum(counts.values())}"}
            if all(
                shows(text, reward, self.digits) if title == "r" else text == now[title]
                for title, text in shown.items()
            ):
                return
        yield f"the model that the episodes imply has no row {', '.join([state, *cells])}"

    def _given_row(self, label: str, cells: Sequence[str]) -> Iterator[str]:
        scenario, shown = self.snapshot.scenario, dict(zip(self.table.header, [label, *cells], strict=True))
        for _, header, rows in (
            table for key in scenario.keys if scenario[key] for table in key.given(scenario)
        ):
            for row in rows:
                texts = (item if isinstance(item, str) else in_full(item) for item in row)
                if shown.items() <= set(zip(header, texts, strict=True)):
                    return
        yield f"the features have no row {', '.join(shown.values())}"

    def _map_row(self, label: str, cells: Sequence[str]) -> Iterator[str]:
        if (grid := self.world.grid) is None:
            raise LookupError
        row = grid.row_labels.index(label)
        for title, shown in zip(self.table.header[1:], cells, strict=True):
            column, text = grid.column_labels.index(title), shown.replace("●", "").strip()
            state, mark = grid.names[row][column], grid.marks[row][column]
            if state is None or state not in self.world.legal:
                if text != mark:
                    yield differs(f"the map's row {label}, column {title}", text, (mark,), self.digits)
            elif _OF_ONE_ACTION.match(text):
                actions = {arrow: action for action, arrow in grid.arrows.items()}
                for arrow, number in _OF_ONE_ACTION.findall(text):
                    cell = Cell("Q", state, actions.get(arrow, arrow.strip()))
                    yield from self._number(cell, number, self._value(cell))
            else:
                yield from self._value_and_arrows(state, text, grid.arrows)

    def _value_and_arrows(self, state: str, text: str, arrows: dict[str, str]) -> Iterator[str]:
        number, _, shown = text.partition(" ")
        if self.snapshot.scenario.algorithm.main_table == "Q":
            row = [self._value(Cell("Q", state, action)) for action in self.world.legal[state]]
            known = [value for value in row if value is not None and not isinstance(value, tuple)]
            largest = max(known) if known == row else None
            yield from self._number(f"the largest Q of {state}", number, largest)
        else:
            yield from self._number(Cell("V", state), number, self._value(Cell("V", state)))
        if shown and "actions" in self.table.caption:
            now = [arrows.get(action, action) for action in self._actions(self.table.caption, state)]
            yield from self._words(state, shown.replace("·", ARROWS), "".join(sorted(now, key=ARROWS.find)))
