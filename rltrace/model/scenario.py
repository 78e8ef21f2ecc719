"""Everything that fixes a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from rltrace.model import limits
from rltrace.model.episode import Episode, Sample
from rltrace.model.errors import Place
from rltrace.model.exploration import Exploration
from rltrace.model.keys import Key
from rltrace.model.method import Axes, Holds, Method, Store
from rltrace.model.numbers import ZERO, Number
from rltrace.model.policy import Policy, Ties
from rltrace.model.quantities import Cell, Claim, Moment
from rltrace.model.schedule import Schedule
from rltrace.model.symbols import NOTATIONS, Symbols
from rltrace.model.world import END_STATE, World

Overwrites = Mapping[Moment, Mapping[Cell, Number]]


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """The keys that the engine itself goes by are fields. `scenario[key]` gives the value of any key."""

    world: World
    algorithm: Method
    gamma: Fraction = ZERO
    alpha: Schedule | None = None
    exploration: Exploration | None = None
    policy: Policy | None = None
    initial_policy: Policy | None = None
    ties: Ties = field(default_factory=Ties)
    default_value: Fraction | None = ZERO  # None is `undefined`
    init: Mapping[Cell, Number] = field(default_factory=dict)
    episodes: Sequence[Episode] = ()
    sample: Sample = field(default_factory=Sample)
    max_steps: int | None = None
    seed: int = 0

    sweeps: int | None = None
    tolerance: Fraction | None = None
    in_place: bool = False
    first_sweeps: int = 3  # shown by value iteration before it goes to the fixed point

    others: Mapping[str, Any] = field(default_factory=dict)  # the values of the keys that are no fields
    keys: Sequence[Key] = ()  # those that bear on this run
    title: str = ""
    source: str = ""
    course: str = ""
    about: str = ""
    digits: int = 4
    notation: str = "lecture"
    renamed: Mapping[str, str] = field(default_factory=dict)  # the key `symbols`
    notes: Sequence[Claim] = ()  # the text is in `why`
    expect: Sequence[Claim] = ()
    errata: Sequence[Claim] = ()
    changes: Mapping[str, str] = field(default_factory=dict)  # made by --set
    document: Mapping[str, Any] = field(default_factory=dict)  # as read, with the world inside
    places: Mapping[str, Place] = field(default_factory=dict)  # of the keys

    leader: "Scenario | None" = None  # whose experience this run is given
    overwrites: Overwrites = field(default_factory=dict)

    def __getitem__(self, key: Key) -> Any:
        return vars(self).get(key.attribute, self.others.get(key.attribute, key.default))

    def __getstate__(self) -> dict[str, Any]:
        """What is cached may hold functions without names, and is worked out again."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def with_values(self, values: Mapping[str, Any]) -> "Scenario":
        """The values go by their keys' attributes."""
        fields = {name: value for name, value in values.items() if name in self.__dataclass_fields__}
        return replace(
            self, **fields, others={**self.others, **{k: values[k] for k in values.keys() - fields}}
        )

    def __repr__(self) -> str:
        world = self.world
        size = f"{len(world.states):,} × {len(world.actions):,} states × actions"
        return f"<Scenario {self.heading!r}: {self.algorithm.name}, {size}>"

    @cached_property
    def stores(self) -> dict[str, Store]:
        """The method's own, and those that a key puts in their place or adds."""
        of_keys = (store for key in self.keys if self[key] for store in key.stores(self))
        return {store.name: store for store in (*self.algorithm.stores, *of_keys)}

    @cached_property
    def tables(self) -> tuple[str, ...]:
        """The stores that slides show."""
        return tuple(name for name, store in self.stores.items() if store.axes is not Axes.NOTHING)

    @cached_property
    def stored_tables(self) -> tuple[str, ...]:
        return tuple(name for name in self.tables if self.stores[name].holds is not Holds.DERIVED)

    @cached_property
    def learned_tables(self) -> tuple[str, ...]:
        return tuple(name for name in self.tables if self.stores[name].holds is Holds.ESTIMATE)

    @cached_property
    def labelled_tables(self) -> tuple[str, ...]:
        return tuple(name for name in self.tables if self.stores[name].axes is Axes.LABEL)

    @cached_property
    def symbols(self) -> Symbols:
        course, world = NOTATIONS[self.notation], self.world
        letters = {**course.letters, **({} if self.algorithm.plans else course.experience_letters)}
        shares_error = self.labelled_tables or self.algorithm.table_of(Holds.TRACE)
        letters |= {**(course.error_letters if shares_error else {}), **self.renamed}
        letters |= {"η": letters["α"]} if "α" in letters else {}
        labels = (label for store in self.stores.values() for label in store.labels)
        names = (*world.states, *world.terminal, *world.actions, *labels) if letters else ()
        return Symbols(course, letters, names)

    def arguments(self, made: Mapping[str, object]) -> dict[str, object]:
        """What the method's function gets after the agent: its stores and draws, and its keys' values."""
        keys = {key.symbol or key.attribute: key for key in self.algorithm.own_keys.values()}
        return {
            name if name in made else keys[name].name: made[name] if name in made else self[keys[name]]
            for name in self.algorithm.parameters
        }

    def holds(self, table: str) -> Holds | None:
        return self.stores[table].holds if table in self.tables else None

    def is_labelled(self, table: str) -> bool:
        return table in self.labelled_tables

    def is_stored(self, cell: Cell) -> bool:
        is_terminal = cell.state not in self.world.legal and not self.is_labelled(cell.name)
        return cell.name in self.stored_tables and not is_terminal

    @property
    def forced_steps(self) -> int:
        return sum(episode.times * len(episode.turns) for episode in self.episodes)

    @property
    def longest_drawn_episode(self) -> int:
        """One step past the limit of a run is enough to refuse it."""
        return min(self.max_steps or limits.EPISODE_STEPS, limits.STEPS + 1)

    @property
    def has_action_values(self) -> bool:
        """Then it has greedy actions too."""
        return self.world.has_actions and not self.algorithm.predicts

    @property
    def makes_sweeps(self) -> bool:
        return bool(self.sweeps or self.tolerance) or self.algorithm.ends_at_fixed_point

    @property
    def schedules(self) -> list[Schedule]:
        return [each for each in (self.alpha, self.exploration and self.exploration.schedule) if each]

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
