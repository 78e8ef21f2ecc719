"""Variants of a scenario, chosen so that the numbers are easy and the common mistakes show."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from hashlib import sha256
from itertools import islice
from random import Random
from statistics import multimode
from typing import NamedTuple, NoReturn

from rltrace.exercises.questions import every_update
from rltrace.exercises.walks import Walks, easy_values, pick
from rltrace.mistakes.catalogue import CATALOGUE, Rival
from rltrace.mistakes.diagnosis import right_and_rivals
from rltrace.mistakes.precision import is_right
from rltrace.model import limits
from rltrace.model.coursework import Owner
from rltrace.model.errors import InputError
from rltrace.model.numbers import ONE, ZERO, decimal_places
from rltrace.model.quantities import Ask, Cell, Moment, Quantity, Value
from rltrace.model.scenario import Scenario
from rltrace.planning.loops import Loops
from rltrace.stores.storage import MissingValue

_RARE = ("increment-only", "wrong-cell", "stale-value", "terminal-bootstrap", "tie-rule")
_MOST_SWEEPS = 2  # unless --set asks for more
_ANSWERS_TRIED = 40  # for each variant, over all of its candidates
_PATIENCE = 300  # draws that bring nothing new


class Exercise(NamedTuple):
    scenario: Scenario
    answers: Mapping[Ask, tuple[Value, Sequence[Rival]]]  # the right value, and what mistakes give
    hidden: Sequence[str]  # common mistakes that no question tells from the right value and from the others
    long_answers: int

    @property
    def flaws(self) -> tuple[int, int]:
        return len(self.hidden), self.long_answers


def _hidden(answers: Mapping[Ask, tuple[Value, Sequence[Rival]]], digits: int) -> list[str]:
    possible, shown = set[str](), set[str]()
    for right, rivals in answers.values():
        by_value = defaultdict[Value, set[str]](set)
        for rival in rivals:
            if rival.mistake not in _RARE:
                possible.add(rival.mistake)
                by_value[rival.value].add(rival.mistake)
        for value, mistakes in by_value.items():
            if len(mistakes) == 1 and not mistakes <= shown and not is_right(value, right, digits):
                shown |= mistakes
    return [mistake for mistake in CATALOGUE if mistake in possible - shown]


def _is_long(value: Value, digits: int) -> bool:
    places = decimal_places(value) if isinstance(value, Fraction) else None
    return isinstance(value, Fraction | float) and (places is None or places > digits)


def _asks(scenario: Scenario) -> list[Ask]:
    asks = list(every_update(scenario, limits.EXERCISE_QUESTIONS))
    if scenario.algorithm.improves_policy:
        first, legal = Moment("iteration", 1), scenario.world.legal
        asks = [ask for ask in asks if ask[0] == first]
        asks += [(first, Quantity("policy", s)) for s in legal if len(legal[s]) > 1]
    return asks


def _exercise(scenario: Scenario, asks: Sequence[Ask]) -> Exercise:
    found = right_and_rivals(scenario, asks)
    answers = {ask: found[ask] for ask in asks}
    long_answers = sum(_is_long(right, scenario.digits) for right, _ in answers.values())
    return Exercise(scenario, answers, _hidden(answers, scenario.digits), long_answers)


def _ends(scenario: Scenario) -> bool:
    """With γ = 1, a first policy that is drawn may have no values."""
    if not (scenario.algorithm.plans and scenario.initial_policy and scenario.gamma == 1):
        return True
    return not Loops(scenario.world).under(scenario.initial_policy)[1]


def identity(scenario: Scenario) -> Hashable:
    episodes = tuple((e.start, tuple(e.turns), e.next_action) for e in scenario.episodes)
    drawn = tuple(tuple(scenario[draw.key] or ()) for draw in scenario.algorithm.draws)
    return episodes, frozenset(scenario.init.items()), drawn, str(scenario.initial_policy)


class VariantMaker:
    """An exercise depends only on the scenario, the seed and its owner, unless it is already taken."""

    def __init__(self, scenario: Scenario, draws_values: bool, seed: int) -> None:
        self.seed, self.draws_values = seed, draws_values
        self.base = replace(scenario, notes=(), expect=(), errata=(), about="", changes={})
        self.walks = None if scenario.algorithm.plans else Walks(self.base, draws_values)
        if scenario.algorithm.plans:
            limits.within(len(scenario.world.states), limits.EXERCISE_QUESTIONS, "states in an exercise")
        sweeps = scenario.sweeps or _MOST_SWEEPS
        self.sweeps = sweeps if "sweeps" in scenario.changes else min(sweeps, _MOST_SWEEPS)
        self.taken: set[Hashable] = set()
        # All variants have as many questions, so that they are worth as many marks.
        sizes = [len(_asks(drawn)) for drawn in islice(self._draws(""), 15)] or self._refuse_no_more()
        self.size = max(multimode(sizes))
        self.tries = min(12, max(2, _ANSWERS_TRIED // self.size))
        # The search for each variant stops at one that is as good as the third best of a trial.
        self.good_enough = sorted(e.flaws for e in islice(self._candidates(""), 2 * self.tries))[:3][-1]

    def _plan(self, random: Random) -> Scenario:
        base, world = self.base, self.base.world
        if base.algorithm.improves_policy:
            chosen = {s: pick(random, actions) for s, actions in world.legal.items()}
            policy = {s: {a: ONE if a == chosen[s] else ZERO for a in world.legal[s]} for s in chosen}
            return replace(base, initial_policy=policy)
        if not base.makes_sweeps:
            cause = "the linear system has nothing that could differ between variants"
            raise InputError(cause, base.places.get("algorithm"), "Ask for sweeps: --set sweeps=2.")
        values = easy_values([outcome.reward for each in world.transitions.values() for outcome in each])
        init = {Cell("V", s): pick(random, values) for s in world.states} if self.draws_values else base.init
        return replace(base, init=init, sweeps=self.sweeps, tolerance=None)

    def _draws(self, name: str) -> Iterator[Scenario]:
        random = Random(int.from_bytes(sha256(f"{self.seed} {name}".encode()).digest()))
        seen, misses = set[Hashable](), 0
        while misses < _PATIENCE:
            misses += 1
            try:
                scenario = self.walks.draw(random) if self.walks else self._plan(random)
            except MissingValue:
                continue
            if (drawn := identity(scenario)) not in seen and drawn not in self.taken and _ends(scenario):
                seen.add(drawn)
                yield scenario
                misses = _PATIENCE - 30  # with one in hand, the search may give up sooner

    def _candidates(self, name: str) -> Iterator[Exercise]:
        for scenario in islice(self._draws(name), _PATIENCE):
            if len(asks := _asks(scenario)) == self.size:
                yield _exercise(scenario, asks)

    def _refuse_no_more(self) -> NoReturn:
        cause = f"only {len(self.taken):,} different exercises were found for this scenario"
        mend = "Ask for fewer, or make its episodes longer." + (
            "" if self.draws_values else " Or leave out --keep-init."
        )
        raise InputError(cause, None, mend)

    def exercise_for(self, owner: Owner) -> Exercise:
        best = None
        for exercise in islice(self._candidates(owner.variant), self.tries):
            best = exercise if best is None or exercise.flaws < best.flaws else best
            if best.flaws <= self.good_enough:
                break
        best = best or self._refuse_no_more()
        # A student keeps their exercise whoever else is on the list, even if two then get the same.
        if not owner.student:
            self.taken.add(identity(best.scenario))
        # A title may hold mathematics and bold, but a student's name is only text.
        name = re.sub(r"[$*]", r"\\\g<0>", owner.student)
        title = f"{self.base.heading}: {name or f'variant {owner.variant}'}"
        return best._replace(scenario=replace(best.scenario, title=title))
