"""The key `init`: what the tables hold at the start."""

from fractions import Fraction

from rltrace.algorithms.rules import mean, midpoint
from rltrace.model.errors import InputError
from rltrace.model.numbers import ZERO, Number
from rltrace.model.quantities import START, Cell
from rltrace.model.scenario import Scenario
from rltrace.parsing.nodes import Entries, Node
from rltrace.parsing.values import as_keyword, number
from rltrace.reading.claims import ClaimReader


def read_init(node: Node, scenario: Scenario) -> tuple[Fraction, dict[Cell, Number]]:
    """The default value, and the cells that have one of their own."""
    if not isinstance(node, Entries):
        return number(node, "init"), {}
    defaults = [value for key, value in node.entries if as_keyword(key.text) == "default"]
    if len(defaults) > 1:
        raise InputError(
            f"default is given twice; the first is on line {defaults[0].place.line}", defaults[1].place
        )
    default = number(defaults[0], "default") if defaults else ZERO
    reader = ClaimReader(scenario, "init")
    reader.known = {name: reader.known[name] for name in scenario.algorithm.tables if name != "E"}
    claims = reader.at(
        START, [(key, value) for key, value in node.entries if as_keyword(key.text) != "default"]
    )
    reader.problems.stop_if_any()

    cells: dict[Cell, Number] = {}
    for claim in claims:
        if not isinstance(value := claim.value, Fraction):
            raise InputError(f"{claim.quantity} must start at a number", claim.place)
        if claim.quantity.name == "N" and (value < 0 or value.denominator != 1):
            raise InputError("N counts visits, so it is a whole number, 0 or more", claim.place)
        cells[claim.quantity] = int(value) if claim.quantity.name == "N" else value
    _complete(cells, default, scenario, node)
    return default, cells


def _complete(cells: dict[Cell, Number], default: Fraction, scenario: Scenario, node: Node) -> None:
    """Where one table follows from others, fill in what is implied."""
    algorithm = scenario.algorithm
    for _, s, a in list(cells):
        main, Q1, Q2, G, N = (Cell(name, s, a) for name in (algorithm.main_table, "Q1", "Q2", "G", "N"))
        if "Q1" in algorithm.tables:
            both = cells.get(main, default)
            implied = midpoint(cells.setdefault(Q1, both), cells.setdefault(Q2, both))
            if cells.setdefault(main, implied) != implied:
                raise InputError(
                    f"{main} must be the mean of {Q1} and {Q2}", node.place, f"Leave {main} out."
                )
        elif algorithm.averages_returns and cells.get(N):
            cells.setdefault(G, cells.get(main, default) * cells[N])
            cells.setdefault(main, mean(cells[G], cells[N]))
