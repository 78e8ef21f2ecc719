"""Linear features: a value is Σ w·f, and what an update would add to a cell goes to the weights, times f.

It takes the place of a method's table, so the method stays as it is (Sutton and Barto, section 9.4).
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from rltrace.model.errors import InputError, Place, Problems, listed
from rltrace.model.keys import Fault, GivenTable, Key
from rltrace.model.method import Axes, Holds, Learns, Method, Store
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term, leaf, total
from rltrace.model.world import NO_ACTION, NO_STATE
from rltrace.parsing.chances import by_name
from rltrace.parsing.nodes import Node
from rltrace.parsing.rows import Row, rows_in
from rltrace.parsing.values import number
from rltrace.stores.storage import Index, MissingValue, State, Storage, Value, Values, Where

WEIGHT_TABLE = "w"
_CAVEAT = (
    "These conditions are for tables. With features the values may settle away from the true ones, "
    "and off-policy they may diverge."
)


class Linear(Values):
    def __init__(self, storage: Storage, store: Store) -> None:
        self.journal, self.updates = storage.journal, storage.update_counts(store)
        self.index: Index = storage.index
        self.w = storage.table(storage.scenario.stores[WEIGHT_TABLE])
        self.f = storage.rows_by_cell(storage.scenario[FEATURES])
        self.numbers = storage.list_of_cells(float)

    def __getitem__(self, where: Where) -> Value:
        f, value = self.f[self.index.cell(where)], 0
        for i in range(len(f)):
            if f[i] != 0:
                value = value + self.w[i] * self.journal.operand("feature", f[i])
        return self.journal.read(self, where, value)

    def __setitem__(self, where: Where, value: Value) -> None:
        f, change = self.f[self.index.cell(where)], self.journal.change(value, self[where])
        has_moved = False
        for i in range(len(f)):
            # If all features are 0, the last weight is written all the same, so that the update shows.
            if f[i] != 0 or (i == len(f) - 1 and not has_moved):
                self.w[i] += change * self.journal.operand("feature", f[i])
                has_moved = True

    def number(self, where: Where) -> Any:
        return self.journal.plain(self[where])

    def row(self, s: State) -> Sequence[Any]:
        self.numbers.shorten(0)
        for a in self.index.actions(s):
            self.numbers.append(self.number((s, a)))
        return self.numbers.items()


class Features(dict[Where, Sequence[Fraction]]):
    """The rows of the key `features`, by state or by state and action."""

    def __init__(self, place: Place, terminal: Sequence[str]) -> None:
        self.place, self.terminal = place, terminal

    def __missing__(self, where: Where) -> Sequence[Fraction]:
        names = where if isinstance(where, tuple) else (where,)
        if names[0] in self.terminal:
            return ()
        typed = ", ".join(filter(None, names))
        mend = f"Add a row that starts with '{typed}'."
        raise MissingValue(f"the run needs the features of {typed}, which have no row", self.place, mend)


def _derive(scenario: Scenario, cell: Cell, read: Callable[[Cell], Term]) -> Term | None:
    f = scenario[FEATURES].get((cell.state, cell.action) if scenario.algorithm.controls else cell.state)
    if f is None:
        return None
    weighed = zip(scenario[WEIGHTS], f, strict=True)
    products = [read(Cell(WEIGHT_TABLE, NO_STATE, name)) * leaf("feature", x) for name, x in weighed if x]
    return total(products or [leaf("", 0)])


def _stores(scenario: Scenario) -> list[Store]:
    (table,) = (store for store in scenario.algorithm.stores if store.holds is Holds.ESTIMATE)
    about = (
        f"Each value of {table.name} is Σ w·f, over its features f that are not 0. An update adds α·δ·f to "
        "each weight, with δ worked out before any of them changes."
    )
    return [
        table._replace(holds=Holds.DERIVED, build=Linear, derive=_derive),
        Store(WEIGHT_TABLE, Axes.LABEL, about=about, caveat=_CAVEAT, labels=scenario[WEIGHTS]),
    ]


def _read_weights(node: Node) -> dict[str, Fraction]:
    if not (weights := by_name(node, "feature", None)):
        raise InputError("weights names no feature", node.place, "Write 'weights: {bias: 0, distance: 1}'.")
    return {name: number(value, f"the weight of {name}") for name, value in weights.items()}


def _columns(scenario: Scenario) -> list[str]:
    return [*(["s"] if scenario.world.has_states else []), *(["a"] if scenario.algorithm.controls else [])]


def _read_row(row: Row, scenario: Scenario) -> tuple[Where, list[Fraction]]:
    world, named, names = scenario.world, _columns(scenario), scenario[WEIGHTS]
    order = f"The order is {', '.join(named)}, and then a number for each of {listed(names)}."
    if len(row) != len(named) + len(names):
        row.refuse_any_decimal_comma(len(named))
        raise InputError(f"this row has {len(row)} items, not {len(named) + len(names)}", row.place, order)
    if world.has_states and row.items[0] in world.terminal:
        raise row.error(
            0, f"{row.items[0]} is terminal, so it is worth 0 and has no features", "Remove the row."
        )
    s = row.known(0, "state", world.legal) if world.has_states else NO_STATE
    a = row.known(len(named) - 1, "action", world.legal[s], s) if "a" in named else NO_ACTION
    return (s, a) if a else s, [row.number(i, "a feature", order) for i in range(len(named), len(row))]


def _read_features(node: Node, scenario: Scenario) -> Features:
    features, problems = Features(node.place, (*scenario.world.terminal, scenario.world.end)), Problems()
    for item in rows_in(node) if scenario[WEIGHTS] else ():
        with problems.gathered():
            where, numbers = _read_row(Row(item), scenario)
            if features.setdefault(where, numbers) is not numbers:
                raise InputError("these features are given twice", item.place, "Remove one of the rows.")
    problems.stop_if_any()
    return features


def _faults(scenario: Scenario) -> Iterator[Fault]:
    if scenario[WEIGHTS] is None:
        yield Fault("features", "features needs weights", "Name each feature, as in 'weights: {bias: 0}'.")
    elif not scenario[FEATURES]:
        example = ", ".join([*_columns(scenario), *("1" for _ in scenario[WEIGHTS])])
        yield Fault(
            "weights", "weights needs features", f"Add the key features, with rows such as '{example}'."
        )
    elif not scenario.alpha:
        yield Fault("weights", "weights are learned with a step size", "Add a line such as 'alpha: 0.1'.")


def _given(scenario: Scenario) -> list[GivenTable]:
    rows = [
        [*filter(None, where if isinstance(where, tuple) else [where]), *f]
        for where, f in scenario[FEATURES].items()
    ]
    return [GivenTable("The features", [*_columns(scenario), *scenario[WEIGHTS]], rows)]


def _has_one_table_to_step(method: Method) -> bool:
    kinds = [store.holds for store in method.stores]
    is_stepped = not method.plans and method.learns is not Learns.AT_THE_END
    return is_stepped and kinds.count(Holds.ESTIMATE) == 1 and Holds.TRACE not in kinds


WEIGHTS = Key(
    "weights",
    "mapping",
    "Feature → its starting weight. A value is then Σ w·f.",
    read=_read_weights,
    applies_to=_has_one_table_to_step,
    faults=_faults,
    stores=_stores,
)
FEATURES = Key(
    "features",
    "rows",
    "Rows of s, a, f1, f2, …, or of s, f1, f2, … for V.",
    read_in=_read_features,
    applies_to=_has_one_table_to_step,
    faults=_faults,
    given=_given,
)
