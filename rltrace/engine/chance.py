"""From uniform draws to starts, actions and outcomes."""

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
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
Item = TypeVar("Item")
Stream = Callable[[], float]


class Categorical(NamedTuple, Generic[Item]):
    items: Sequence[Item]
    limits: Sequence[float]  # the cumulative probabilities of all but the last

    def draw(self, uniform: Stream) -> Item:
        """Nothing is drawn where there is only one possibility."""
        return self.items[bisect(self.limits, uniform()) if self.limits else 0]


def categorical(weighted: Iterable[tuple[Item, Number]]) -> Categorical[Item]:
    items, weights = zip(*((item, weight) for item, weight in weighted if weight), strict=True)
    *limits, total = accumulate(weights)
    return Categorical(items, [float(Fraction(limit) / total) for limit in limits])


def outcome_distribution(outcomes: Iterable[Outcome]) -> Categorical[Outcome]:
    return categorical((outcome, outcome.probability) for outcome in outcomes)


class Streams(NamedTuple):
    """Where a run's chance comes from. Each of the method's named draws has a stream of its own."""

    uniform: Stream
    normal: Stream
    named: Callable[[int], Stream]

    @classmethod
    def seeded(cls, seed: int) -> "Streams":
        # Streams of their own keep the named draws the same when a run's experience is forced on another.
        return cls.of(Random(seed).random)._replace(named=lambda i: Random(seed + (i + 1) * 2**128).random)

    @classmethod
    def of(cls, uniform: Stream) -> "Streams":
        return cls(uniform, lambda: _standard_normal(uniform()), lambda _: uniform)


def _standard_normal(u: float) -> float:
    from statistics import NormalDist

    return NormalDist().inv_cdf(u or 2.0**-54)


class _OnDemand(dict[Key, Item], Generic[Key, Item]):
    def __init__(self, make: Callable[[Key], Item]) -> None:
        self.make = make

    def __missing__(self, key: Key) -> Item:
        self[key] = made = self.make(key)
        return made


def needs_model(world: World) -> InputError:
    mend = "Add transitions to the world (rows of s, a, r, s', p), or force the reward and the next state."
    return InputError("an outcome cannot be drawn, because the world has no transitions", world.place, mend)


def needs_policy(scenario: Scenario, state: str) -> InputError:
    key = "epsilon or policy" if scenario.algorithm.controls else "policy (such as 'policy: uniform')"
    cause = f"an action cannot be drawn{f' in {state}' if state else ''}, because there is no policy"
    return InputError(cause, scenario.places.get("sample", scenario.places.get("episodes")), f"Add {key}.")


class Distributions:
    """A scenario's distributions, each made when first needed and shared by all of its runs."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.world = world = scenario.world
        self.outcomes = _OnDemand(self._outcomes)
        self.ranked: dict[str, list[str]] = _OnDemand(lambda s: list(scenario.ties.order(world.legal[s])))
        self.policy = self._actions(scenario.policy)
        self.initial_policy = self._actions(scenario.initial_policy)

    def _outcomes(self, pair: tuple[str, str]) -> Categorical[Outcome]:
        if not self.world.transitions:
            raise needs_model(self.world)
        return outcome_distribution(self.world.outcomes(*pair))

    def _actions(self, policy: Policy | None) -> dict[str, Categorical[str]] | None:
        if policy is None:
            return None
        return _OnDemand(lambda s: categorical((a, policy[s].get(a, ZERO)) for a in self.ranked[s]))

    @cached_property
    def start(self) -> Categorical[str]:
        world = self.world
        if not world.start and len(world.states) > 1:
            mend = "Mark a cell with S." if world.grid else f"Add a line such as 'start: {world.states[0]}'."
            raise InputError("an episode cannot be drawn, because the world has no start", world.place, mend)
        return categorical(world.start.items() or [(world.states[0], 1)])
