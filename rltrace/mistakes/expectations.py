"""Holding a scenario's `expect` and `errata` against its run."""

from fractions import Fraction

from rltrace.engine.lookup import values_at
from rltrace.mistakes.catalogue import Rival, fitting
from rltrace.mistakes.diagnosis import rivals_at
from rltrace.mistakes.precision import holds
from rltrace.model.errors import Problem
from rltrace.model.numbers import Notation, in_full
from rltrace.model.quantities import Claim, Value
from rltrace.model.scenario import Scenario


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
    failed = [claim for claim in scenario.expect if not holds(claim, values[claim.ask])]
    rivals = rivals_at(scenario, [claim.ask for claim in failed])
    problems = []
    for claim in failed:
        value = values[claim.ask]
        computed = written(value)
        if isinstance(value, Fraction) and "/" in computed:
            computed += f" ≈ {Notation(max(scenario.digits, 6)).value(value).text}"
        cause = f"at {claim.moment}, {claim.quantity}: expected {claim.text}, computed {computed}"
        problems.append(
            Problem(
                cause, claim.place, _advice(claim, value, fitting(rivals[claim.ask], claim, scenario.digits))
            )
        )
    for claim in scenario.errata:
        if holds(claim, values[claim.ask]):
            cause = f"at {claim.moment}, the erratum {claim.quantity} = {claim.text} is the right value"
            problems.append(Problem(cause, claim.place, "The source is right here: move the line to expect."))
    return problems
