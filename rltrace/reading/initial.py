"""The key `init`: what the tables hold at the start."""

from fractions import Fraction

from rltrace.model.errors import InputError
from rltrace.model.method import Holds
from rltrace.model.numbers import ZERO, Number
from rltrace.model.quantities import START, Cell
from rltrace.model.scenario import Scenario
from rltrace.parsing.nodes import Entries, Node
from rltrace.parsing.values import as_keyword, number
from rltrace.reading.claims import ClaimReader


def read_init(node: Node, scenario: Scenario) -> tuple[Fraction, dict[Cell, Number]]:
    """The default value, and the cells that have one of their own."""
    default, cells = _cells(node, scenario) if isinstance(node, Entries) else (number(node, "init"), {})
    if default and (table := scenario.algorithm.main_table) not in scenario.stored_tables:
        cause = (
            f"{table} is worked out from {scenario.learned_tables[0]}, so it has no starting value of its own"
        )
        raise InputError(cause, node.place, "Remove init.")
    _complete(cells, default, scenario, node)
    return default, cells


def _cells(node: Entries, scenario: Scenario) -> tuple[Fraction, dict[Cell, Number]]:
    defaults = [value for key, value in node.entries if as_keyword(key.text) == "default"]
    if len(defaults) > 1:
        raise InputError(
            f"default is given twice; the first is on line {defaults[0].place.line}", defaults[1].place
        )
    default = number(defaults[0], "default") if defaults else ZERO
    reader = ClaimReader(scenario, "init")
    reader.known = {
        name: reader.known[name] for name in scenario.stored_tables if scenario.holds(name) is not Holds.TRACE
    }
    claims = reader.at(
        START, [(key, value) for key, value in node.entries if as_keyword(key.text) != "default"]
    )
    reader.problems.stop_if_any()

    cells: dict[Cell, Number] = {}
    for claim in claims:
        if not isinstance(value := claim.value, Fraction):
            raise InputError(f"{claim.quantity} must start at a number", claim.place)
        is_count = scenario.holds(name := claim.quantity.name) is Holds.COUNT
        if is_count and (value < 0 or value.denominator != 1):
            raise InputError(f"{name} counts visits, so it is a whole number, 0 or more", claim.place)
        cells[claim.quantity] = int(value) if is_count else value
    return default, cells


def _complete(cells: dict[Cell, Number], default: Fraction, scenario: Scenario, node: Node) -> None:
    """Where one table follows from others, fill in what is implied."""
    method = scenario.algorithm
    for _, s, a in list(cells):
        main = Cell(method.main_table, s, a)
        G, N = (Cell(method.table_of(holds), s, a) for holds in (Holds.SUM, Holds.COUNT))
        if scenario.holds(main.name) is Holds.MEAN:
            parts, each = [Cell(name, s, a) for name in scenario.learned_tables], cells.get(main, default)
            mean = sum(cells.setdefault(part, each) for part in parts) / len(parts)
            if cells.setdefault(main, mean) != mean:
                cause = f"{main} must be the mean of {' and '.join(map(str, parts))}"
                raise InputError(cause, node.place, f"Leave {main} out.")
        elif method.averages_returns and cells.get(N):
            cells.setdefault(G, cells.get(main, default) * cells[N])
            cells.setdefault(main, cells[G] / cells[N])
