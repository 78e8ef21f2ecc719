"""What a method declares about itself. The rest of rltrace goes by this, and never by the method's name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from rltrace.model.events import Frame
from rltrace.model.keys import Fault, Key, nothing
from rltrace.model.numbers import Number
from rltrace.model.quantities import Cell
from rltrace.model.terms import Term

if TYPE_CHECKING:
    from rltrace.model.scenario import Scenario


class Task(Enum):
    PREDICTION = auto()
    CONTROL = auto()
    PLANNING = auto()


class Learns(Enum):
    AT_EACH_STEP = auto()
    AFTER_EACH_EPISODE = auto()
    AT_THE_END = auto()


class Axes(Enum):
    """What a table or a quantity is a function of."""

    NOTHING = auto()
    STATE = auto()
    PAIR = auto()
    LABEL = auto()  # names of the table's own, such as features


class Holds(Enum):
    ESTIMATE = auto()  # what the method learns
    MEAN = auto()  # of its estimates
    DERIVED = auto()  # worked out from other tables whenever it is read
    SUM = auto()  # of returns
    COUNT = auto()
    TRACE = auto()


class Store(NamedTuple):
    """A part of a method's state. It is a table that slides show, unless it has no axes."""

    name: str
    axes: Axes = Axes.NOTHING
    holds: Holds | None = Holds.ESTIMATE
    build: Callable[[Any, "Store"], object] | None = None  # from a Storage; None makes a plain table
    about: str = ""
    caveat: str = ""  # about what theory promises
    labels: Mapping[str, Number] = {}  # with their starting values
    derive: "Callable[[Scenario, Cell, Callable[[Cell], Term]], Term | None] | None" = None

    def built_in(self, storage: Any) -> Any:
        return self.build(storage, self) if self.build else storage.table(self)


class NamedDraw(NamedTuple):
    """A method's own chance. Its key forces the first values, and the others have a stream of their own."""

    key: Key
    column: str  # its title on a worksheet
    write: Callable[[Any], str]  # a value, as the key has it
    show: Callable[[Any], str]  # a value, as a reader sees it
    per_step: "Callable[[Scenario], int]" = lambda _: 1
    options: Sequence[object] = ()  # if they are always the same, and equally likely
    # It says why a forced value may be refused. Such values are dropped if the experience changes.
    impossible: str = ""


class Method(NamedTuple):
    """`run` gets an agent or a planner, and by their names its stores, its draws and its keys' values."""

    name: str
    title: str
    run: Callable[..., None]
    task: Task
    stores: tuple[Store, ...]  # Tables are shown in this order.
    convention: str
    required: tuple[Key, ...] = ()
    optional: tuple[Key, ...] = ()
    draws: tuple[NamedDraw, ...] = ()
    learns: Learns = Learns.AT_EACH_STEP
    chooses_ahead: bool = False  # The next action is chosen before the update.
    seeks_optimum: bool = False  # whatever it does to explore
    averages_next_action: bool = False  # Its `policy` is then the one averaged over.
    draws_among_ties: bool = False  # in a target, which a student cannot know
    is_bandit: bool = False
    improves_policy: bool = False
    ends_at_fixed_point: bool = False  # unless it is told when to stop
    mistaken_for: str = ""  # the method whose target students use in its place
    faults: "Callable[[Scenario], Iterable[Fault]]" = nothing
    remarks: "Callable[[Frame, Scenario], Iterable[str]]" = nothing

    def __reduce__(self) -> tuple[Any, ...]:
        """A scenario can be pickled, although a declaration holds functions without names."""
        return resolve_name, (f"{self.run.__module__}:METHOD",)

    @property
    def heading(self) -> str:
        """The title, as it starts a sentence."""
        return self.title if self.title.startswith("n-") else self.title[0].upper() + self.title[1:]

    @property
    def plans(self) -> bool:
        return self.task is Task.PLANNING

    @property
    def controls(self) -> bool:
        return self.task is Task.CONTROL

    @property
    def predicts(self) -> bool:
        return self.task is Task.PREDICTION

    @property
    def main_table(self) -> str:
        return "Q" if self.controls else "V"

    @property
    def own_keys(self) -> dict[str, Key]:
        return {key.name: key for key in (*self.required, *self.optional, *(d.key for d in self.draws))}

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of what `run` gets after the agent."""
        return self.run.__code__.co_varnames[1 : self.run.__code__.co_argcount]

    def table_of(self, holds: Holds) -> str:
        """The name of the table that holds this, or nothing."""
        return next((store.name for store in self.stores if store.holds is holds), "")

    @property
    def averages_returns(self) -> bool:
        return bool(self.table_of(Holds.SUM))
