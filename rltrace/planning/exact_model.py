"""Planning in fractions, for small worlds."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from rltrace.algorithms.rules import expectation, look_ahead
from rltrace.model.events import Picks
from rltrace.model.numbers import ONE, ZERO, Number, size, too_long
from rltrace.model.policy import Policy, Ties
from rltrace.model.world import World

Values = Sequence[Number]


class TooLong(Exception):
    """A fraction has outgrown exact arithmetic."""


def _short(value: Number) -> Number:
    if not isinstance(value, Fraction) or too_long(value):
        raise TooLong
    return value


def weights_of(world: World, policy: Policy | Picks, index: int) -> list[Number]:
    """The probability of each legal action of a state."""
    state = world.states[index]
    if isinstance(policy, Mapping):
        return [policy[state][action] for action in world.legal[state]]
    return [ONE if place == policy[index] else ZERO for place in range(len(world.legal[state]))]


class ExactModel:
    def __init__(self, world: World, gamma: Fraction, ties: Ties) -> None:
        self.world, self.gamma, self.ties = world, gamma, ties
        self.outcomes = [[world.outcomes(s, a) for a in world.legal[s]] for s in world.states]

    def vector(self, values: Values) -> Values:
        return list(values)

    def _look_aheads(self, V: Values, state: int) -> list[Number]:
        index = self.world.index
        return [
            look_ahead(
                [o.probability for o in outcomes],
                [o.reward for o in outcomes],
                self.gamma,
                [V[index[o.next_state]] if o.next_state in index else ZERO for o in outcomes],
            )
            for outcomes in self.outcomes[state]
        ]

    def look_aheads(self, V: Values) -> Sequence[Values]:
        return [self._look_aheads(V, state) for state in range(len(V))]

    def sweep(self, V: Values, policy: Policy | None, in_place: bool) -> Values:
        new = list(V)
        for state in range(len(V)):
            Q = self._look_aheads(new if in_place else V, state)
            new[state] = _short(expectation(weights_of(self.world, policy, state), Q) if policy else max(Q))
        return new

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
            {} if state in worthless else self._equation(policy, state) for state in range(len(self.outcomes))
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
        for weight, outcomes in zip(weights_of(self.world, policy, state), self.outcomes[state], strict=True):
            for probability, reward, next_state, _ in outcomes if weight else ():
                row[None] += weight * probability * reward
                if (column := self.world.index.get(next_state)) is not None:
                    row[column] = row.get(column, ZERO) + self.gamma * weight * probability
        return row
