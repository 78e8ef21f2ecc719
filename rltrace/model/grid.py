"""The rules of a grid world: from a map to transitions."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from rltrace.model.numbers import ONE, in_full
from rltrace.model.world import END_STATE, Grid, Outcome, World

Position = tuple[int, int]  # row and column, from the top left

OPEN, WALL, START_MARK, CLIFF = ".", "#", "S", "C"
GOALS = ("G", "T")
EXIT = "exit"
ARROWS = "↑→↓←"
_MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # clockwise from up, as the arrows


@dataclass(frozen=True)
class GridRules:
    """A map, and what a move on it does."""

    marks: list[list[str]]
    payoffs: dict[Position, Fraction]
    directions: dict[str, int]  # action → its place in ARROWS
    step_reward: Fraction
    bump_reward: Fraction
    cliff_reward: Fraction
    slip: Fraction
    wind: list[int]
    payoff: str
    cells: str

    @cached_property
    def labels(self) -> tuple[list[str], list[str]]:
        """The coordinates of the rows and of the columns."""
        first = 1 if self.cells == "x-y-from-1" else 0
        rows = [str(first + row) for row in range(len(self.marks))]
        columns = [str(first + column) for column in range(len(self.marks[0]))]
        if self.cells == "index":
            return [str(row * len(columns)) for row in range(len(rows))], [f"+{c}" for c in columns]
        return rows[::-1] if self.cells.startswith("x-y") else rows, columns

    def _name(self, row: int, column: int) -> str:
        rows, columns = self.labels
        if self.cells == "index":
            return str(row * len(columns) + column)
        if self.cells == "row-col":
            return f"({rows[row]},{columns[column]})"
        return f"({columns[column]},{rows[row]})"

    @cached_property
    def _floor(self) -> dict[Position, str]:
        """The mark of every cell that can be entered."""
        return {
            (row, column): mark
            for row, marks in enumerate(self.marks)
            for column, mark in enumerate(marks)
            if mark != WALL
        }

    @cached_property
    def names(self) -> dict[Position, str]:
        return {position: self._name(*position) for position, mark in self._floor.items() if mark != CLIFF}

    @cached_property
    def starts(self) -> list[str]:
        return [self.names[position] for position, mark in self._floor.items() if mark == START_MARK]

    def _land(self, origin: Position, direction: int) -> tuple[Fraction, str]:
        """The reward and the next state of a move that goes in this direction."""
        down, right = _MOVES[direction]
        here = (origin[0] + down, origin[1] + right)
        if blocked := here not in self._floor:
            here = origin
        wind = self.wind[origin[1]]
        for _ in range(abs(wind)):
            pushed = (here[0] - (1 if wind > 0 else -1), here[1])
            if pushed not in self._floor:
                break
            here = pushed
        if here not in self.names:
            return self.cliff_reward, self.starts[0]
        if here in self.payoffs and self.payoff != EXIT:
            extra = self.step_reward if self.payoff == "enter-plus-step" else 0
            return self.payoffs[here] + extra, self.names[here]
        return self.bump_reward if blocked and here == origin else self.step_reward, self.names[here]

    def world(self) -> World:
        turns = [(turn, p) for turn, p in ((0, 1 - self.slip), (-1, self.slip / 2), (1, self.slip / 2)) if p]
        ways = {a: [((d + turn) % 4, p) for turn, p in turns] for a, d in self.directions.items()}
        moves, terminal = tuple(self.directions), []
        legal: dict[str, tuple[str, ...]] = {}
        transitions: dict[tuple[str, str], list[Outcome]] = {}
        for position, state in self.names.items():
            if position in self.payoffs and self.payoff == EXIT:
                legal[state] = (EXIT,)
                transitions[state, EXIT] = [Outcome(ONE, self.payoffs[position], END_STATE)]
            elif position in self.payoffs or self._floor[position] in GOALS:
                terminal.append(state)
            else:
                legal[state] = moves
                landings = [self._land(position, direction) for direction in range(4)]
                for action, way in ways.items():
                    transitions[state, action] = [Outcome(p, *landings[direction]) for direction, p in way]
        return World(
            states=tuple(legal),
            terminal=(*terminal, END_STATE),
            actions=(*moves, EXIT) if self.payoffs and self.payoff == EXIT else moves,
            legal=legal,
            start={state: Fraction(1, len(self.starts)) for state in self.starts},
            transitions=transitions,
            grid=self._drawing(),
        )

    def _drawing(self) -> Grid:
        rows, columns = self.labels
        names = [[self.names.get((r, c)) for c in range(len(columns))] for r in range(len(rows))]
        arrows = {action: ARROWS[direction] for action, direction in self.directions.items()}
        return Grid(self.marks, names, rows, columns, arrows, " ".join(self._sentences()), self.wind)

    def _sentences(self) -> list[str]:
        said = [f"Each move pays {in_full(self.step_reward)}."]
        obstacle = "a wall (#) or the edge" if any(WALL in row for row in self.marks) else "the edge"
        pay = (
            f", and pays {in_full(self.bump_reward)} instead" if self.bump_reward != self.step_reward else ""
        )
        said.append(f"A move into {obstacle} stays put{pay}.")
        if CLIFF in self._floor.values():
            said.append(f"Entering C pays {in_full(self.cliff_reward)} instead, and leads back to S.")
        if self.payoffs and self.payoff == EXIT:
            said.append("In a numbered cell the one action, exit, pays the number and ends the episode.")
        elif self.payoffs:
            how = "instead" if self.payoff == "enter" else "as well"
            said.append(f"Entering a numbered cell pays its number {how}, and ends the episode.")
        if goals := [goal for goal in GOALS if goal in self._floor.values()]:
            said.append(f"Entering {' or '.join(goals)} ends the episode.")
        if self.slip:
            said.append(f"A move slips to each side with probability {in_full(self.slip / 2)}.")
        if any(self.wind):
            said.append(f"The wind pushes upward, by the column left: {' '.join(map(str, self.wind))}.")
        if self.cells == "index":
            return [*said, "Cells are numbered in reading order, from 0."]
        return [*said, f"Cells are named {'(row,column)' if self.cells == 'row-col' else '(x,y)'}."]
