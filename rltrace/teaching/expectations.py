"""Holding a scenario's `expect` and `errata` against its run."""

from fractions import Fraction

from rltrace.engine.lookup import values_at
from rltrace.model.errors import Problem
from rltrace.model.numbers import Notation, in_full
from rltrace.model.quantities import Claim, Value
from rltrace.model.scenario import Scenario
from rltrace.teaching.diagnosis import rivals_at
from rltrace.teaching.mistakes import Rival, fitting
from rltrace.teaching.precision import holds


def written(value: Value) -> str:
    """In full, as `expect` would have it."""
    if isinstance(value, tuple):
        return ", ".join(value)
    return "undefined" if value is None else in_full(value)


def _advice(claim: Claim, value: Value, mistakes: list[Rival]) -> str:
    lines = [f"{claim.text} is what you get {rival.how} ({rival.mistake})." for rival in mistakes]
    if (
        claim.margin is None
        and isinstance(claim.value, Fraction)
        and claim.text.lstrip("+-").replace(".", "").isdigit()
    ):
        margin = Fraction(1, 2 * 10 ** len(claim.text.partition(".")[2]))
        if holds(claim._replace(margin=margin), value):
            lines.insert(0, f"If the number was rounded, write ~{claim.text}: that holds.")
    return "\n".join(lines) or "No known mistake gives the expected value."


def failures(scenario: Scenario) -> list[Problem]:
    values = values_at(scenario, [*scenario.expect, *scenario.errata])
    failed = [claim for claim in scenario.expect if not holds(claim, values[claim[:2]])]
    rivals = rivals_at(scenario, [claim[:2] for claim in failed])
    problems = []
    for claim in failed:
        value = values[claim[:2]]
        computed = written(value)
        if isinstance(value, Fraction) and "/" in computed:
            computed += f" ≈ {Notation(max(scenario.digits, 6)).value(value).text}"
        cause = f"at {claim.moment}, {claim.quantity}: expected {claim.text}, computed {computed}"
        problems.append(
            Problem(
                cause, claim.place, _advice(claim, value, fitting(rivals[claim[:2]], claim, scenario.digits))
            )
        )
    for claim in scenario.errata:
        if holds(claim, values[claim[:2]]):
            cause = f"at {claim.moment}, the erratum {claim.quantity} = {claim.text} is the right value"
            problems.append(Problem(cause, claim.place, "The source is right here: move the line to expect."))
    return problems
