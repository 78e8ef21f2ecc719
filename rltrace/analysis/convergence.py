"""Whether the schedules meet the Robbins–Monro and GLIE conditions, and why."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from rltrace.analysis.growth import CannotTell, Growth, growth_of
from rltrace.model.numbers import Notation
from rltrace.model.scenario import Scenario
from rltrace.model.schedule import SAMPLE_MEAN, Schedule


class Condition(NamedTuple):
    holds: bool | None  # None where it cannot be told, or does not apply
    reason: str


def _in_the_long_run(growth: Growth, x: str) -> str:
    def text(value: Fraction | float) -> str:
        shown = Notation().ratio(value).text
        return f"({shown})" if "/" in shown else shown

    if growth.exponential and growth.factor:
        return f"shrinks faster than any power of {x}"
    if not growth.factor or not growth.tends_to_zero:
        return f"tends to {Notation().ratio(growth.factor).text}"
    factors = [(x, -growth.power), (f"(log {x})", -growth.log_power)]
    below = [base if power == 1 else f"{base}^{text(power)}" for base, power in factors if power]
    return f"shrinks like 1/{below[0] if len(below) == 1 else '(' + '·'.join(below) + ')'}"


def _judged(schedule: Schedule, test: Callable[[Growth, str], tuple[bool | None, str]]) -> Condition:
    name, counters = f"{schedule.symbol} = {schedule.text}", sorted(schedule.counters)
    if len(counters) > 1:
        return Condition(None, f"{name} mixes the counters {' and '.join(counters)}, so rltrace cannot tell.")
    try:
        growth = growth_of(schedule.expression)
    except CannotTell:
        return Condition(None, f"rltrace cannot tell from its form how {name} behaves in the long run.")
    if (
        growth.factor < 0
        or growth.is_unbounded
        or (not growth.tends_to_zero and growth.factor > schedule.range.high)
    ):
        return Condition(
            None, f"{name} leaves {schedule.range.name} in the long run, so rltrace cannot tell."
        )
    holds, why = test(growth, schedule.symbol)
    reason = f"{name} {_in_the_long_run(growth, counters[0]) if counters else 'is constant'}, so {why}."
    if holds and counters != ["n"]:
        reason += (
            f" That is over {counters[0]}. It guarantees convergence only when the counter is n, "
            "as a state that is seldom visited gets only some of the terms."
        )
    return Condition(holds, reason)


def _step_sizes(growth: Growth, alpha: str) -> tuple[bool, str]:
    if not growth.has_infinite_sum:
        return False, f"Σ{alpha} is finite: learning may stop short of the true values"
    if growth.to_the(Fraction(2)).has_infinite_sum:
        return False, f"Σ{alpha}² = ∞: where there is noise, the estimates may never settle"
    return True, f"Σ{alpha} = ∞ and Σ{alpha}² < ∞"


def robbins_monro(scenario: Scenario) -> Condition:
    if scenario.alpha:
        return _judged(scenario.alpha, _step_sizes)
    if scenario.algorithm.averages_returns:
        holds, reason = _judged(Schedule("α", "1/n", SAMPLE_MEAN), _step_sizes)
        return Condition(holds, f"The sample mean is a step size of 1/n. {reason}")
    return Condition(None, "There is no step size.")


def glie(scenario: Scenario) -> Condition:
    if not scenario.exploration:
        return Condition(None, "There is no ε.")
    rule, schedule = scenario.exploration
    return _judged(schedule, lambda growth, _: rule.glie(growth.tends_to_zero, growth.has_infinite_sum))
