"""What an algorithm does with a table. These keep no record; the engine's subclasses do."""

from rltrace.algorithms.rules import along_trace, expectation, faded, toward
from rltrace.model.events import Operand, Rule
from rltrace.model.memory import Rows
from rltrace.model.numbers import Number
from rltrace.model.policy import Row
from rltrace.model.world import NO_ACTION


class Table:
    """A terminal state has no row, and is worth 0."""

    zero: float = 0.0

    def __init__(self, name: str, rows: Rows) -> None:
        self.name = name
        self.rows = rows

    def read(self, s: str, a: str = NO_ACTION) -> Operand:
        row = self.rows.get(s)
        return row[a] if row else self.zero

    def solved(self, s: str, value: Number) -> Operand:
        """A state's value, as it will be once all are written."""
        return value

    def best(self, s: str) -> Operand:
        row = self.rows.get(s)
        return max(row.values()) if row else self.zero

    def expected(self, s: str, policy: Row) -> Operand:
        row = self.rows.get(s)
        return expectation(list(policy.values()), [row[a] for a in policy]) if row else self.zero

    def move(self, s: str, a: str, alpha: Number, target: Rule, *operands: Operand) -> None:
        """Move a cell by α toward the target of these operands."""
        row = self.rows[s]
        row[a] = toward(row[a], alpha, target(*operands))

    def assign(self, s: str, a: str, rule: Rule, *operands: Operand) -> Operand:
        self.rows[s][a] = value = rule(*operands)
        return value


class Traces:
    """The eligibility E of each cell of a table. Only cells visited in this episode are touched."""

    def __init__(self, table: Table, eligibility: Table, replacing: bool) -> None:
        self.table, self.eligibility, self.replacing = table, eligibility, replacing
        self.visited = {
            (s, a): (table.rows[s], row, a) for s, row in eligibility.rows.items() for a in row if row[a]
        }

    def clear(self) -> None:
        for _, traces, a in self.visited.values():
            traces[a] = 0.0
        self.visited.clear()

    def visit(self, s: str, a: str, gamma: Number, lambda_: Number) -> None:
        """Fade every trace, and raise this cell's."""
        for _, traces, action in self.visited.values():
            traces[action] = faded(gamma, lambda_, traces[action])
        traces = self.eligibility.rows[s]
        traces[a] = 1.0 if self.replacing else traces[a] + 1
        self.visited[s, a] = (self.table.rows[s], traces, a)

    def credit(self, alpha: Number, delta: Operand) -> None:
        for values, traces, a in self.visited.values():
            values[a] = along_trace(values[a], alpha, delta, traces[a])
