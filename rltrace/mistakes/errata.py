"""What a source prints wrongly, and which mistake gives it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rltrace.engine.lookup import values_at
from rltrace.mistakes.catalogue import Rival, fitting
from rltrace.mistakes.precision import holds, is_right
from rltrace.model.numbers import Number
from rltrace.model.quantities import Cell, Claim, Moment, Value
from rltrace.model.scenario import Overwrites, Scenario


class Erratum(NamedTuple):
    claim: Claim
    right: Value
    mistakes: list[Rival]
    is_carried: bool  # right, given what the source printed earlier

    @property
    def is_wrong(self) -> bool:
        return not holds(self.claim, self.right)


def overwrites_from(claims: Iterable[Claim], scenario: Scenario) -> Overwrites:
    """The claims that are about stored cells."""
    cells: defaultdict[Moment, dict[Cell, Number]] = defaultdict(dict)
    for moment, quantity, value, *_ in claims:
        if scenario.is_stored(quantity) and value is not None and not isinstance(value, tuple):
            cells[moment][quantity] = value
    return dict(cells)


def as_printed(scenario: Scenario) -> Scenario:
    """The run that goes on from the source's cells."""
    overwrites = overwrites_from(scenario.errata, scenario)
    return scenario.changed(overwrites=overwrites) if overwrites else scenario


def explain_errata(scenario: Scenario) -> list[Erratum]:
    """Also refuses errata and notes at moments that the run never reaches."""
    claims = scenario.errata
    right = values_at(scenario, claims)
    if not claims:
        return []
    from rltrace.mistakes.diagnosis import rivals_at

    rivals, carried, later_rivals = rivals_at(scenario, right), right, {}
    if len({claim.moment for claim in claims}) > 1:
        source = as_printed(scenario)
        carried, later_rivals = values_at(source, claims), rivals_at(source, right)
    errata = []
    for claim in claims:
        ask = claim.ask
        is_carried = carried[ask] != right[ask] and (
            holds(claim, carried[ask]) or is_right(claim.value, carried[ask], scenario.digits)
        )
        mistakes = fitting([*rivals[ask], *later_rivals.get(ask, [])], claim, scenario.digits)
        errata.append(Erratum(claim, right[ask], mistakes, is_carried))
    return errata
