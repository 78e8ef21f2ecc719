"""Planning in floats, on arrays laid out action × state."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, compress, count
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from rltrace.algorithms.rules import expectation, td_target
from rltrace.arrays.linear import LinearSolver
from rltrace.arrays.sparse import Entries, Floats, Indices, Sparse
from rltrace.model.errors import InputError
from rltrace.model.events import Picks
from rltrace.model.numbers import FLOAT_TOLERANCE, Number
from rltrace.model.policy import Policy, Ties, tie_margin
from rltrace.model.world import World

Values = Sequence[Number]
_LARGE = 2000  # states
_WARM_UP_SWEEPS = 1000


def floats(numbers: Iterable[Number]) -> Floats:
    """A world uses a few fractions many times over, so each object is converted once."""
    every = list(numbers)
    identities = list(map(id, every))
    converted = {key: float(number) for key, number in dict(zip(identities, every, strict=True)).items()}
    return np.fromiter(map(converted.__getitem__, identities), float, len(every))


class ArrayModel:
    """An action goes by its place among the state's legal ones; the other places are worth −∞."""

    def __init__(self, world: World, gamma: Fraction, ties: Ties) -> None:
        self.world, self.gamma, self.ties = world, float(gamma), ties
        self.size = size = len(world.states)
        counts = np.array([len(world.legal[s]) for s in world.states])
        self.is_legal = np.arange(counts.max())[:, None] < counts
        states, places = self.is_legal.T.nonzero()
        self.pairs = places * size + states  # state by state

        outcomes = [world.transitions[s, a] for s in world.states for a in world.legal[s]]
        rows = np.repeat(self.pairs, list(map(len, outcomes)))
        every, index = list(chain.from_iterable(outcomes)), world.index
        chances, rewards = floats([o[0] for o in every]), floats([o[1] for o in every])
        columns = np.array([index.get(o[2], -1) for o in every])
        self.entries = Entries(rows, columns, chances).where(columns >= 0)
        self.successors = Sparse(self.entries, self.is_legal.size)
        self.rewards, self.reward_sizes = (
            np.bincount(rows, chances * each, self.is_legal.size).astype(float).reshape(-1, size)
            for each in (rewards, np.abs(rewards))
        )
        self.best_rewards = np.where(self.is_legal, self.rewards, -np.inf)
        self._last_policy: tuple[object, Floats] | None = None
        self._guess: Floats | None = None

    def vector(self, values: Values) -> Values:
        return cast(Values, self._array(values))

    def _array(self, values: Values) -> Floats:
        return values if isinstance(values, np.ndarray) else floats(values)

    def _look_ahead(self, rewards: Floats, successors: Sparse, V: Floats) -> Floats:
        # Σ p·(r + γ·V) is R + γ·Σ p·V, which needs one pass over the outcomes.
        Q: Floats = td_target(rewards, self.gamma, successors.times(V).reshape(rewards.shape))
        return Q

    def _Q(self, V: Values) -> Floats:
        return self._look_ahead(self.best_rewards, self.successors, self._array(V))

    def look_aheads(self, V: Values) -> Sequence[Values]:
        return cast(Sequence[Values], self._Q(V).T.tolist())

    def _weights(self, policy: Policy | Picks) -> Floats:
        if self._last_policy is None or self._last_policy[0] is not policy:
            weights, world = np.zeros(self.is_legal.shape), self.world
            if isinstance(policy, Mapping):
                weights.flat[self.pairs] = floats(policy[s][a] for s in world.states for a in world.legal[s])
            else:
                weights[policy, np.arange(self.size)] = 1
            self._last_policy = (policy, weights)
        return self._last_policy[1]

    def sweep(self, V: Values, policy: Policy | None, in_place: bool) -> Values:
        new = self._array(V).copy()
        waves: list[tuple[Any, Sparse]] = self._waves if in_place else [(slice(None), self.successors)]
        rewards = self.rewards if policy else self.best_rewards
        for states, successors in waves:
            Q = self._look_ahead(rewards[:, states], successors, new)
            new[states] = (
                expectation(list(self._weights(policy)[:, states]), list(Q)) if policy else Q.max(axis=0)
            )
        return cast(Values, new)

    @cached_property
    def _waves(self) -> list[tuple[Indices, Sparse]]:
        """Groups of states that an in-place sweep can back up at once, as none reads another's new value."""
        places, states = np.divmod(self.entries.rows, self.size)
        columns = self.entries.columns
        links = np.unique(np.maximum(states, columns) * self.size + np.minimum(states, columns))
        levels = [0] * self.size
        for link in links.tolist():
            later, earlier = divmod(link, self.size)
            if later != earlier:
                levels[later] = max(levels[later], levels[earlier] + 1)
        level = np.array(levels)

        def grouped(keys: Indices) -> list[Indices]:
            return np.split(
                np.argsort(keys, kind="stable"), np.cumsum(np.bincount(keys, minlength=level.max() + 1))[:-1]
            )

        waves = []
        for wave, own in zip(grouped(level), grouped(level[states]), strict=True):
            rows = places[own] * len(wave) + np.searchsorted(wave, states[own])
            entries = Entries(rows, columns[own], self.entries.weights[own])
            waves.append((wave, Sparse(entries, len(self.is_legal) * len(wave))))
        return waves

    def change(self, before: Values, after: Values) -> Number:
        return float(np.abs(self._array(after) - self._array(before)).max())

    @cached_property
    def _liking(self) -> Floats:
        """Higher for the action that wins a tie."""
        liking = np.zeros(self.is_legal.shape)
        legal = [self.world.legal[s] for s in self.world.states]
        ranks = {
            actions: [len(actions) - self.ties.order(actions).index(a) for a in actions]
            for actions in set(legal)
        }
        liking.flat[self.pairs] = list(chain.from_iterable(map(ranks.__getitem__, legal)))
        return liking

    def _is_best(self, V: Values) -> NDArray[np.bool_]:
        """Two look-aheads tie if rounding could account for their gap, however small both of them are."""
        Q = self._Q(V)
        sizes = self._look_ahead(self.reward_sizes, self.successors, np.abs(self._array(V)))
        sizes_of_best = sizes[Q.argmax(axis=0), np.arange(self.size)]
        rounding = tie_margin(self.gamma) * np.maximum(sizes, sizes_of_best)
        is_best: NDArray[np.bool_] = Q.max(axis=0) - Q <= rounding
        return is_best

    def best(self, V: Values) -> Sequence[Sequence[int]]:
        return [list(compress(count(), row)) for row in self._is_best(V).T.tolist()]

    def warmed_up(self, V: Values) -> Values | None:
        """V after the sweeps that settle it, unless those are too many."""
        values = self._array(V)
        for _ in range(_WARM_UP_SWEEPS):
            before, values = values, self._array(self.sweep(cast(Values, values), None, in_place=False))
            if (np.abs(values - before) <= FLOAT_TOLERANCE * np.abs(values)).all():
                return cast(Values, values)
        return None

    def improve(self, V: Values, current: Picks | None) -> Picks:
        is_best = self._is_best(V)
        picks = (is_best * self._liking).argmax(axis=0)
        if current is not None:
            kept = np.array(current)
            picks = np.where((kept >= 0) & is_best[kept, np.arange(self.size)], kept, picks)
        return cast(Picks, picks.tolist())

    @cached_property
    def _linear_solver(self) -> LinearSolver:
        return LinearSolver(self.entries._replace(rows=self.entries.rows % self.size), self.size)

    def evaluate(self, policy: Policy | Picks, worthless: Collection[int]) -> Values:
        weights = self._weights(policy).copy()
        weights[:, list(worthless)] = 0
        factors = self.gamma * weights.take(self.entries.rows) * self.entries.weights
        rewards, solver = (weights * self.rewards).sum(axis=0), self._linear_solver
        # One policy's values are a good guess at the next one's. Near γ = 1 a small change says too little.
        may_sweep = self.gamma <= 0.999 and self.size >= _LARGE
        try:
            values = (
                solver.settle(factors, rewards, self._guess)
                if may_sweep and self._guess is not None
                else None
            )
            self._guess = solver.solve(factors, rewards) if values is None else values
            return cast(Values, self._guess)
        except np.linalg.LinAlgError:
            cause = "the linear system cannot be solved in floats: the policy takes too long to end"
            raise InputError(cause, self.world.place, "Use a gamma further from 1.") from None
