"""Planning in fractions, for small worlds."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

from rltrace.methods.planner import Backup
from rltrace.methods.policy_iteration import look_aheads
from rltrace.model.events import Picks
from rltrace.model.numbers import ZERO, Number, size, too_long
from rltrace.model.policy import Policy, Ties
from rltrace.model.world import World
from rltrace.planning.backups import ByName, ExactState, policy_in

Values = Sequence[Number]


class TooLong(Exception):
    """A fraction has outgrown exact arithmetic."""


def _short(value: Number) -> Number:
    if not isinstance(value, Fraction) or too_long(value):
        raise TooLong
    return value


class ExactModel:
    def __init__(self, world: World, gamma: Fraction, ties: Ties) -> None:
        self.world, self.gamma, self.ties = world, gamma, ties
        self.states = {s: ExactState({a: world.outcomes(s, a) for a in world.legal[s]}) for s in world.states}

    def vector(self, values: Values) -> Values:
        return list(values)

    def look_aheads(self, V: Values) -> Sequence[Values]:
        values = ByName(zip(self.states, V, strict=True))
        rows: list[Any] = [look_aheads(state, values, self.gamma) for state in self.states.values()]
        return [list(row.values()) for row in rows]

    def sweep(self, V: Values, backup: Backup, policy: Policy | None, in_place: bool) -> Values:
        new = ByName(zip(self.states, V, strict=True))
        read = new if in_place else ByName(new)
        for s, state in self.states.items():
            new[s] = _short(backup(state, read, self.gamma, policy and policy[s]))
        return list(new.values())

    def change(self, before: Values, after: Values) -> Number:
        return max(size(new - old) for old, new in zip(before, after, strict=True))

    def best(self, V: Values) -> Sequence[Sequence[int]]:
        tops = ((Q, max(Q)) for Q in self.look_aheads(V))
        return [[place for place, value in enumerate(Q) if value == top] for Q, top in tops]

    def warmed_up(self, V: Values) -> Values | None:
        """Sweeps would only make the fractions longer."""
        return V

    def improve(self, V: Values, current: Picks | None) -> Picks:
        picks = []
        for state, best in enumerate(self.best(V)):
            first = self.ties.first_place(self.world.legal[self.world.states[state]], best)
            picks.append(current[state] if current and current[state] in best else first)
        return picks

    def evaluate(self, policy: Policy | Picks, worthless: Collection[int]) -> Values:
        """Gaussian elimination on V = r + γ·P·V. A row maps a state to its factor, and None to r."""
        rows = [
            {} if state in worthless else self._equation(policy, state) for state in range(len(self.states))
        ]
        for pivot, row in enumerate(rows):
            scale = 1 - row.pop(pivot, ZERO)
            row.update({column: _short(factor / scale) for column, factor in row.items()})
            for later in rows[pivot + 1 :]:
                if share := later.pop(pivot, None):
                    for column, factor in row.items():
                        later[column] = _short(later.get(column, ZERO) + share * factor)
        V: list[Number] = [ZERO] * len(rows)
        for state, row in reversed(list(enumerate(rows))):
            V[state] = _short(
                sum((f if column is None else f * V[column] for column, f in row.items()), ZERO)
            )
        return V

    def _equation(self, policy: Policy | Picks, state: int) -> dict[int | None, Number]:
        row: dict[int | None, Number] = {None: ZERO}
        s = self.world.states[state]
        for a, weight in policy_in(self.world, policy, s).items():
            for probability, reward, next_state, _ in self.states[s].outcomes[a] if weight else ():
                row[None] += weight * probability * reward
                if (column := self.world.index.get(next_state)) is not None:
                    row[column] = row.get(column, ZERO) + self.gamma * weight * probability
        return row
