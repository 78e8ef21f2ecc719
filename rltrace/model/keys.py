"""A key of the format, with all that reading it, checking it and explaining it takes."""

from collections.abc import Callable, Iterable, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from rltrace.model.numbers import Number

if TYPE_CHECKING:
    from rltrace.model.method import Method, Store
    from rltrace.model.scenario import Scenario


class Fault(NamedTuple):
    """A key that is well formed, but would be ignored or would mislead in this scenario."""

    key: str
    cause: str
    mend: str


class MixUp(NamedTuple):
    """Another value of a key that a student might work with, and the mistake that this is."""

    mistake: str
    how: str
    value: object


class GivenTable(NamedTuple):
    """Numbers that a key gives, and that a reader needs to follow the run."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Number]]


def nothing(*_: object) -> tuple[()]:
    return ()


class Key(NamedTuple):
    name: str
    shape: str  # a name in reading/schema.py
    meaning: str
    read: Callable[[Any], object] | None = None  # from its node
    read_in: "Callable[[Any, Scenario], object] | None" = None  # from its node and the keys read before it
    default: Any = None
    example: str = ""
    choices: tuple[str, ...] = ()
    symbol: str = ""  # With one, the first slide lists its value.
    stored_as: str = ""  # if that is not its name
    applies_to: "Callable[[Method], bool]" = lambda _: False  # besides the methods that list it
    faults: "Callable[[Scenario], Iterable[Fault]]" = nothing
    conventions: "Callable[[Scenario], Iterable[str]]" = nothing
    mix_ups: "Callable[[Scenario], Iterable[MixUp]]" = nothing
    given: "Callable[[Scenario], Iterable[GivenTable]]" = nothing
    stores: "Callable[[Scenario], Iterable[Store]]" = nothing  # They replace or join the method's own.

    def __reduce__(self) -> tuple[Any, ...]:
        """A scenario can be pickled, although a declaration holds functions without names."""
        return resolve_name, (f"rltrace.reading.keys:DECLARED.{self.name}",)

    @property
    def attribute(self) -> str:
        return self.stored_as or self.name

    @property
    def changes_stores(self) -> bool:
        return self.stores is not nothing


def by_name(*keys: Key) -> dict[str, Key]:
    """Of keys with one name, the first counts."""
    found: dict[str, Key] = {}
    for key in keys:
        found.setdefault(key.name, key)
    return found
