"""From uniform draws to starts, actions and outcomes."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Generic, NamedTuple, TypeVar

from rltrace.model.errors import InputError
from rltrace.model.numbers import ZERO, Number
from rltrace.model.policy import Policy
from rltrace.model.scenario import Scenario
from rltrace.model.world import Outcome, World

Key = TypeVar("Key")
Prize = TypeVar("Prize")
Draw = Callable[[], float]
# A draw u wins prizes[bisect(limits, u)]. With one prize there are no limits, and nothing is drawn.
Lottery = tuple[list[float], list[Prize]]
# The reward and its spread as floats, the next state, and the exact reward.
Result = tuple[float, float, str, Number]


class Draws(NamedTuple):
    """Where each kind of number comes from: the noise is standard normal, and the others lie in [0, 1)."""

    start: Draw
    action: Draw
    outcome: Draw
    noise: Draw
    coin: Draw

    @classmethod
    def seeded(cls, seed: int, steps_done: int = 0) -> "Draws":
        # A stream of its own keeps the coins the same when a run's experience is forced on another.
        coin = Random(seed + 2**128).random
        for _ in range(steps_done):
            coin()
        return cls.of(Random(seed).random)._replace(coin=coin)

    @classmethod
    def of(cls, draw: Draw) -> "Draws":
        return cls(draw, draw, draw, lambda: _standard_normal(draw()), draw)


def lottery(weighted: Iterable[tuple[Prize, Number]]) -> Lottery[Prize]:
    prizes, weights = zip(*((prize, weight) for prize, weight in weighted if weight), strict=True)
    *limits, total = accumulate(weights)
    return [float(Fraction(limit) / total) for limit in limits], list(prizes)


def outcome_lottery(outcomes: Iterable[Outcome]) -> Lottery[Result]:
    return lottery(((float(r), float(spread), s2, r), p) for p, r, s2, spread in outcomes)


def _standard_normal(u: float) -> float:
    from statistics import NormalDist

    return NormalDist().inv_cdf(u or 2.0**-54)


class _OnDemand(dict[Key, Prize], Generic[Key, Prize]):
    def __init__(self, make: Callable[[Key], Prize]) -> None:
        self.make = make

    def __missing__(self, key: Key) -> Prize:
        self[key] = made = self.make(key)
        return made


def needs_model(world: World) -> InputError:
    mend = "Add transitions to the world (rows of s, a, r, s', p), or force the reward and the next state."
    return InputError("an outcome cannot be drawn, because the world has no transitions", world.place, mend)


class Odds:
    """A scenario's lotteries, each made when first needed and shared by all of its runs."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.world = world = scenario.world
        self.outcomes = _OnDemand(self._outcomes)
        self.ranked: dict[str, list[str]] = _OnDemand(lambda s: list(scenario.ties.order(world.legal[s])))
        self.policy = self._actions(scenario.policy)
        self.initial_policy = self._actions(scenario.initial_policy)

    def __reduce__(self) -> tuple[type["Odds"], tuple[Scenario]]:
        """macOS and Windows pickle what goes to a worker, which then makes its own lotteries."""
        return Odds, (self.scenario,)

    def _outcomes(self, pair: tuple[str, str]) -> Lottery[Result]:
        if not self.world.transitions:
            raise needs_model(self.world)
        return outcome_lottery(self.world.outcomes(*pair))

    def _actions(self, policy: Policy | None) -> dict[str, Lottery[str]] | None:
        if policy is None:
            return None
        return _OnDemand(lambda s: lottery((a, policy[s].get(a, ZERO)) for a in self.ranked[s]))

    @cached_property
    def start(self) -> Lottery[str]:
        world = self.world
        if not world.start and len(world.states) > 1:
            mend = "Mark a cell with S." if world.grid else f"Add a line such as 'start: {world.states[0]}'."
            raise InputError("an episode cannot be drawn, because the world has no start", world.place, mend)
        return lottery(world.start.items() or [(world.states[0], 1)])
