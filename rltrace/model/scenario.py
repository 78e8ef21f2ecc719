"""Everything that fixes a run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from rltrace.model.episode import Episode, Sample
from rltrace.model.errors import Place
from rltrace.model.events import Frame
from rltrace.model.numbers import ZERO, Number
from rltrace.model.policy import Policy, Ties
from rltrace.model.quantities import Cell, Claim, Moment
from rltrace.model.schedule import Schedule
from rltrace.model.world import END_STATE, World

Overwrites = Mapping[Moment, Mapping[Cell, Number]]


class Algorithm(NamedTuple):
    name: str
    title: str
    run: Callable[[Any], Iterator[Frame | None]]
    family: str  # control, prediction or planning
    tables: tuple[str, ...]  # as shown, left to right
    keys: frozenset[str]
    required: tuple[str, ...]
    convention: str
    chooses_ahead: bool = False  # the next action is chosen before the update
    waits_for_end: bool = False  # nothing is learned during an episode
    off_policy: bool = False

    @property
    def heading(self) -> str:
        """The title at the start of a sentence."""
        return self.title if self.title.startswith("n-") else self.title[0].upper() + self.title[1:]

    @property
    def plans(self) -> bool:
        return self.family == "planning"

    @property
    def main_table(self) -> str:
        return "Q" if self.family == "control" else "V"

    @property
    def learned_tables(self) -> tuple[str, ...]:
        return ("Q1", "Q2") if "Q1" in self.tables else (self.main_table,)

    @property
    def averages_returns(self) -> bool:
        return "G" in self.tables


@dataclass(frozen=True, eq=False)
class Scenario:
    world: World
    algorithm: Algorithm
    gamma: Fraction = ZERO
    alpha: Schedule | None = None
    epsilon: Schedule | None = None
    policy: Policy | None = None
    initial_policy: Policy | None = None
    ties: Ties = field(default_factory=Ties)
    default_value: Fraction | None = ZERO  # None is `undefined`
    init: Mapping[Cell, Number] = field(default_factory=dict)
    episodes: Sequence[Episode] = ()
    sample: Sample = field(default_factory=Sample)
    max_steps: int | None = None
    seed: int = 0

    visits: str = "first"
    coin: Sequence[int] = ()
    n: int = 1
    lambda_: Fraction = ZERO
    traces: str = "accumulating"
    sweeps: int | None = None
    tolerance: Fraction | None = None
    in_place: bool = False
    first_sweeps: int = 3  # shown by value iteration before it goes to the fixed point

    title: str = ""
    source: str = ""
    course: str = ""
    about: str = ""
    digits: int = 4
    notes: Sequence[Claim] = ()  # the text is in `why`
    expect: Sequence[Claim] = ()
    errata: Sequence[Claim] = ()
    changes: Mapping[str, str] = field(default_factory=dict)  # made by --set
    document: Mapping[str, Any] = field(default_factory=dict)  # as read, with the world inside
    places: Mapping[str, Place] = field(default_factory=dict)  # of the keys

    leader: "Scenario | None" = None  # whose experience this run is given
    overwrites: Overwrites = field(default_factory=dict)

    @property
    def heading(self) -> str:
        return self.title or self.algorithm.heading

    @property
    def has_draws(self) -> bool:
        return bool(self.sample.amount) or any(episode.has_draws for episode in self.episodes)

    @cached_property
    def terminal_states(self) -> tuple[str, ...]:
        """Every world can be told of END, but it is one of these only if something leads there."""
        world, episodes = self.world, (self.leader or self).episodes
        if world.transitions:
            reached = (outcome.next_state for each in world.transitions.values() for outcome in each)
        else:
            reached = (turn.next_state or "" for episode in episodes for turn in episode.turns[-1:])
        named = tuple(state for state in world.terminal if state != END_STATE)
        return (world.terminal or (END_STATE,)) if END_STATE in reached else named

    def changed(self, **settings: Any) -> "Scenario":
        """Other settings on the same experience."""
        return replace(self, leader=self.leader or self, **settings)
