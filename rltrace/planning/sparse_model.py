"""Planning in floats, on arrays laid out action × state."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, compress, count
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from rltrace.methods import value_iteration
from rltrace.methods.planner import Backup
from rltrace.methods.policy_iteration import look_aheads
from rltrace.model.errors import InputError
from rltrace.model.events import Picks
from rltrace.model.numbers import FLOAT_TOLERANCE, Number
from rltrace.model.policy import Policy, Ties, tie_margin
from rltrace.model.world import World
from rltrace.planning import linear
from rltrace.planning.linear import Floats, Matrix

Values = Sequence[Number]
_LARGE = 2000  # states
_WARM_UP_SWEEPS = 1000


def floats(numbers: Iterable[Number]) -> Floats:
    """A world uses a few fractions many times over, so each object is converted once."""
    every = list(numbers)
    identities = list(map(id, every))
    converted = {key: float(number) for key, number in dict(zip(identities, every, strict=True)).items()}
    return np.fromiter(map(converted.__getitem__, identities), float, len(every))


class _LookAheads(NamedTuple):
    Q: Floats  # action × state
    illegal: Floats | None  # −∞ where a state has no such action, if any state lacks one

    def padded(self) -> Floats:
        return self.Q if self.illegal is None else self.Q + self.illegal

    def max(self) -> Any:
        return self.padded().max(axis=0)

    def average(self, π: Floats) -> Any:
        return (π * self.Q).sum(axis=0)


class _States(NamedTuple):
    """Many states as one. A target is linear, so an action needs only its mean reward and next value."""

    columns: Any  # which states they are
    rewards: Floats
    successors: Matrix  # a row for each action and state
    illegal: Floats | None

    def expected(self, target: Callable[[Floats, "_States"], Floats]) -> _LookAheads:
        return _LookAheads(target(self.rewards, self), self.illegal)


class _NextValues:
    def __init__(self, V: Floats) -> None:
        self.V = V

    def __getitem__(self, states: _States) -> Any:
        return (states.successors @ self.V).reshape(states.rewards.shape)


class SparseModel:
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
        goes_on = columns >= 0
        self.successors = linear.matrix(
            chances[goes_on], rows[goes_on], columns[goes_on], self.is_legal.size, size
        )
        mean_rewards, self.reward_sizes = (
            np.bincount(rows, chances * each, self.is_legal.size).astype(float).reshape(-1, size)
            for each in (rewards, np.abs(rewards))
        )
        illegal = None if self.is_legal.all() else np.where(self.is_legal, 0.0, -np.inf)
        self.states = _States(slice(None), mean_rewards, self.successors, illegal)
        self._last_policy: tuple[object, Floats] | None = None
        self._guess: Floats | None = None

    def vector(self, values: Values) -> Values:
        return cast(Values, self._array(values))

    def _array(self, values: Values) -> Floats:
        return values if isinstance(values, np.ndarray) else floats(values)

    def _Q(self, V: Values, states: _States | None = None) -> Floats:
        Q = look_aheads(states or self.states, _NextValues(self._array(V)), self.gamma)
        return cast(_LookAheads, Q).padded()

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

    def sweep(self, V: Values, backup: Backup, policy: Policy | None, in_place: bool) -> Values:
        new = _NextValues(self._array(V).copy())
        for states in self._waves if in_place else [self.states]:
            π = self._weights(policy)[:, states.columns] if policy else None
            new.V[states.columns] = backup(states, new, self.gamma, π)
        return cast(Values, new.V)

    @cached_property
    def _links(self) -> Matrix:
        """State × state: whether any action leads from one to the other, or back."""
        rows, columns = self.successors.nonzero()
        links = linear.matrix(np.ones(len(rows)), rows % self.size, columns, self.size, self.size)
        return links + links.T

    @cached_property
    def _waves(self) -> list[_States]:
        """Groups of states that an in-place sweep can back up at once, as none reads another's new value."""
        levels = [0] * self.size
        for state, other in np.transpose(self._links.nonzero()).tolist():
            if other < state:
                levels[state] = max(levels[state], levels[other] + 1)
        waves = np.split(np.argsort(levels, kind="stable"), np.cumsum(np.bincount(levels))[:-1])
        _, rewards, successors, illegal = self.states
        places = np.arange(len(rewards))[:, None] * self.size
        return [
            _States(
                w, rewards[:, w], successors[(places + w).ravel()], None if illegal is None else illegal[:, w]
            )
            for w in waves
        ]

    def change(self, before: Values, after: Values) -> Number:
        return float(np.abs(self._array(after) - self._array(before)).max())

    @cached_property
    def _tie_ranks(self) -> Floats:
        """Higher for the action that wins a tie."""
        tie_ranks = np.zeros(self.is_legal.shape)
        legal = [self.world.legal[s] for s in self.world.states]
        ranks = {
            actions: [len(actions) - self.ties.order(actions).index(a) for a in actions]
            for actions in set(legal)
        }
        tie_ranks.flat[self.pairs] = list(chain.from_iterable(map(ranks.__getitem__, legal)))
        return tie_ranks

    def _is_best(self, V: Values) -> NDArray[np.bool_]:
        """Two look-aheads tie if rounding could account for their gap, however small both of them are."""
        Q = self._Q(V)
        sizes = self._Q(
            cast(Values, np.abs(self._array(V))),
            self.states._replace(rewards=self.reward_sizes, illegal=None),
        )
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
            before, values = (
                values,
                self._array(self.sweep(cast(Values, values), value_iteration.backup, None, False)),
            )
            if (np.abs(values - before) <= FLOAT_TOLERANCE * np.abs(values)).all():
                return cast(Values, values)
        return None

    def improve(self, V: Values, current: Picks | None) -> Picks:
        is_best = self._is_best(V)
        picks = (is_best * self._tie_ranks).argmax(axis=0)
        if current is not None:
            kept = np.array(current)
            picks = np.where((kept >= 0) & is_best[kept, np.arange(self.size)], kept, picks)
        return cast(Picks, picks.tolist())

    @cached_property
    def _solve(self) -> Callable[[Matrix, Floats], Floats | None]:
        return linear.solver_for(self._links)

    def evaluate(self, policy: Policy | Picks, worthless: Collection[int]) -> Values:
        weights = self._weights(policy).copy()
        weights[:, list(worthless)] = 0
        taken = np.flatnonzero(weights)
        π = linear.matrix(self.gamma * weights.flat[taken], taken % self.size, taken, self.size, weights.size)
        M, rewards, V = π @ self.successors, (weights * self.states.rewards).sum(axis=0), None
        # One policy's values are a good guess at the next one's. Near γ = 1 a small change says too little.
        if self._guess is not None and self.gamma <= 0.999 and self.size >= _LARGE:
            V = linear.by_sweeps(M, rewards, self._guess)
        self._guess = V = self._solve(M, rewards) if V is None else V
        if V is None or not np.isfinite(V).all():
            cause = "the linear system cannot be solved in floats: the policy takes too long to end"
            raise InputError(cause, self.world.place, "Use a gamma further from 1.")
        return cast(Values, V)
