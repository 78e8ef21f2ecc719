"""The values of the model that counted outcomes imply."""

from collections.abc import Mapping
from fractions import Fraction

from rltrace.model.numbers import Number
from rltrace.model.policy import uniform
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION, Outcome, World
from rltrace.planning.solver import Solver

Counts = Mapping[str, Mapping[tuple[Number, str], int]]  # state → reward and next state → how often


def implied_values(
    counts: Counts, V: Mapping[str, Number], scenario: Scenario, exact: bool
) -> dict[str, Number]:
    """A state that was reached and never left keeps its value in V, so that joins the reward."""
    γ = scenario.gamma if exact else float(scenario.gamma)

    def outcomes(own: Mapping[tuple[Number, str], int]) -> list[Outcome]:
        steps = sum(own.values())
        return [
            Outcome(Fraction(count, steps), r + γ * V[s2] if s2 in V and s2 not in counts else r, s2)
            for (r, s2), count in own.items()
        ]

    if not counts:
        return {}
    transitions = {(s, NO_ACTION): outcomes(own) for s, own in counts.items()}
    world = World(
        tuple(counts), (), (NO_ACTION,), dict.fromkeys(counts, (NO_ACTION,)), transitions=transitions
    )
    solver = Solver(world, scenario, exact)
    return dict(zip(counts, solver.as_numbers(solver.evaluate(uniform(world.legal))), strict=True))
