"""What `simulate` is asked to do."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario


class Variant(NamedTuple):
    settings: Mapping[str, object]  # those that are varied
    scenario: Scenario
    watched: Sequence[Cell] = ()


class Experiment(NamedTuple):
    variants: Sequence[Variant]
    runs: int
    curves: Sequence[str]  # those asked for
