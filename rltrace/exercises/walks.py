"""Fresh episodes of the same lengths as a scenario's own, with fresh starting values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import TypeVar

from rltrace.engine.chance import Distributions, Streams
from rltrace.engine.experience import episodes_in, with_draws_of
from rltrace.engine.run import Run
from rltrace.model import limits
from rltrace.model.episode import Ending, Episode, Sample, Turn
from rltrace.model.errors import InputError
from rltrace.model.events import Frame
from rltrace.model.memory import Memory
from rltrace.model.method import Holds, Learns
from rltrace.model.numbers import ZERO, Number, rounded
from rltrace.model.policy import Row, Ties
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.model.schedule import SAMPLE_MEAN
from rltrace.model.world import NO_STATE, Outcome

Item = TypeVar("Item")
SMALL_WORLD = 12  # states. A larger one gets starting values only where the episodes go.
_EARLIER_VISITS = (0, 1, 1, 3, 4)  # one more then divides into a short decimal


def pick(random: Random, items: Sequence[Item]) -> Item:
    """Only random() is promised to give the same numbers in every version of Python."""
    return items[int(random.random() * len(items))]


def easy_values(rewards: Sequence[Number]) -> list[Fraction]:
    sign = -1 if max(rewards) <= 0 > min(rewards) else 1
    return [Fraction(sign * value) for value in range(10)]


def _short(frames: Run) -> Iterator[Frame]:
    for frame in frames:
        mend = "An exercise is as long as its scenario. Shorten that, as with --set sample.steps=5."
        limits.within(frame.steps, limits.EXERCISE_STEPS, "steps or more in an exercise", None, mend)
        yield frame


def _shape(episode: Episode, must_end: bool) -> Episode:
    ends = must_end or episode.ending is Ending.TERMINAL
    return Episode(None, [Turn()] * len(episode.turns), Ending.TERMINAL if ends else Ending.CUT)


class Walks:
    """What all the walks for one scenario share."""

    def __init__(self, scenario: Scenario, draws_values: bool) -> None:
        world, algorithm = scenario.world, scenario.algorithm
        own = list(episodes_in(_short(Run(scenario))))
        self.draws_values = draws_values and algorithm.learns is not Learns.AT_THE_END
        self.shapes = [_shape(episode, must_end=algorithm.averages_returns) for episode in own]
        ties = (
            Ties("ranked", scenario.ties.ranking or world.actions)
            if algorithm.draws_among_ties
            else scenario.ties
        )
        default = scenario.default_value or ZERO if self.draws_values else scenario.default_value
        self.scenario = replace(
            scenario, sample=Sample(), episodes=self.shapes, ties=ties, default_value=default
        )
        self.chances = Distributions(self.scenario)
        self.starts = list(world.start if all(e.start in world.start for e in own) else world.states)
        seen = [rounded(turn.reward or 0, 2) for episode in own for turn in episode.turns] or [ZERO]
        self.values = easy_values(seen)
        self.rewards = sorted({*seen, *(self.values[1:4] if len(set(seen)) < 3 else ())})
        self._able: dict[Ending, list[set[str]]] = {
            Ending.TERMINAL: [{*world.terminal, world.end}],
            Ending.CUT: [set(world.states)],
        }

    def actions(self, state: str) -> Sequence[str]:
        scenario = self.scenario
        fixed = None if scenario.exploration else scenario.policy
        return [a for a in scenario.world.legal[state] if not fixed or fixed[state][a]]

    def able(self, ending: Ending, steps: int) -> set[str]:
        """The states from which an episode can end in this way after exactly this many steps."""
        world, layers = self.scenario.world, self._able[ending]
        while len(layers) <= steps:
            layers.append(
                {
                    s
                    for s in world.states
                    if not world.transitions
                    or any(
                        o.next_state in layers[-1] for a in self.actions(s) for o in world.transitions[s, a]
                    )
                }
            )
        return layers[steps]

    def draw(self, random: Random) -> Scenario:
        walker, scenario = _Walker(self, random), self.scenario
        draws, steps = scenario.algorithm.draws, sum(len(shape.turns) for shape in self.shapes)
        # A draw among fixed options is made beforehand. The others depend on the run, which records them.
        for draw in draws:
            count = steps * draw.per_step(scenario) if draw.options else 0
            values = [pick(random, draw.options) for _ in range(count)]
            scenario = scenario.with_values({draw.key.attribute: values})
        streams = Streams.of(random.random)
        frames = list(
            Run(scenario, memory=walker.memory, streams=streams, chances=self.chances, player=walker)
        )
        scenario, episodes = with_draws_of(frames, scenario), list(episodes_in(frames))
        if len(scenario.world.states) <= SMALL_WORLD:
            for state in scenario.world.states:
                walker.arrive(state)
        return replace(scenario, episodes=episodes, init={**scenario.init, **walker.init})


class _Walker:
    """Plays the episodes. A state's values are drawn as it is first reached, before anything reads them."""

    def __init__(self, walks: Walks, random: Random) -> None:
        self.walks, self.random, self.world = walks, random, walks.scenario.world
        self.memory = Memory.at_start(walks.scenario)
        self.init: dict[Cell, Number] = {}
        self.reached: set[str] = set()
        self.shapes = iter(walks.shapes)
        for name in walks.scenario.labelled_tables if walks.draws_values else ():
            for label in self.memory.tables[name][NO_STATE]:
                self._set(Cell(name, NO_STATE, label), pick(random, walks.values))

    def _set(self, cell: Cell, value: Number) -> None:
        self.memory.tables[cell.name][cell.state][cell.action] = self.init[cell] = value

    def _starting_values(self) -> dict[str, Number]:
        scenario, method = self.walks.scenario, self.walks.scenario.algorithm
        values: dict[str, Number] = {
            name: pick(self.random, self.walks.values) for name in scenario.learned_tables
        }
        if mean := method.table_of(Holds.MEAN):
            return values | {mean: sum(values.values()) / len(values)}
        if not method.table_of(Holds.COUNT) or (scenario.alpha and scenario.alpha.expression != SAMPLE_MEAN):
            return values
        count, value = pick(self.random, _EARLIER_VISITS), values[method.main_table]
        by_kind = {Holds.SUM: value * count, Holds.COUNT: count, Holds.ESTIMATE: value if count else ZERO}
        return {store.name: by_kind[store.holds] for store in method.stores if store.holds in by_kind}

    def arrive(self, state: str) -> str:
        rows = self.memory.tables.get(self.walks.scenario.algorithm.main_table, {})
        if self.walks.draws_values and state in rows and state not in self.reached:
            self.reached.add(state)
            for action in rows[state]:
                for name, value in self._starting_values().items():
                    self._set(Cell(name, state, action), value)
        return state

    def start(self) -> str:
        shape = next(self.shapes)
        self.ending, self.steps_left = shape.ending, len(shape.turns)
        able = self.walks.able(self.ending, self.steps_left)
        starts = [s for s in self.walks.starts if s in able] or [s for s in self.world.states if s in able]
        if not starts:
            cause = f"no episode of this world and policy can end after exactly {self.steps_left} steps"
            raise InputError(
                cause, self.world.place, "Give the scenario episodes that its policy could take."
            )
        return self.arrive(pick(self.random, starts))

    def _outcomes(self, state: str, action: str) -> list[Outcome]:
        able = self.walks.able(self.ending, self.steps_left - 1)
        return [outcome for outcome in self.world.outcomes(state, action) if outcome.next_state in able]

    def action(self, state: str, policy: Row | None) -> str:
        actions = self.walks.actions(state)
        if self.steps_left and self.world.transitions:
            actions = [action for action in actions if self._outcomes(state, action)]
        return pick(self.random, [action for action in actions if not policy or policy[action]] or actions)

    def outcome(self, state: str, action: str) -> Turn:
        if self.world.transitions:
            _, reward, next_state, spread = pick(self.random, self._outcomes(state, action))
            reward = (
                rounded(reward + spread * Streams.of(self.random.random).normal(), 1) if spread else reward
            )
        else:
            ends = self.steps_left == 1 and self.ending is Ending.TERMINAL
            reward = pick(self.random, self.walks.rewards)
            next_state = self.world.end if ends else pick(self.random, self.world.states)
        self.steps_left -= 1
        return Turn(action, reward, self.arrive(next_state))
