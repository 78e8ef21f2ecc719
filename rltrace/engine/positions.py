"""The numbers that --steps and a jump go by: steps, sweeps or iterations."""

from rltrace.engine.timeline import ALL_STEPS
from rltrace.model.errors import InputError
from rltrace.model.events import Frame
from rltrace.model.scenario import Scenario


def unit_of(scenario: Scenario) -> str:
    if not scenario.algorithm.plans:
        return "step"
    return "sweep" if scenario.makes_sweeps else "iteration"


def is_fixed_point(frame: Frame, scenario: Scenario) -> bool:
    return frame.moment.kind == "iteration" and scenario.algorithm.ends_at_fixed_point


def position(frame: Frame, scenario: Scenario) -> int:
    if is_fixed_point(frame, scenario):
        return scenario.first_sweeps + 1
    return frame.moment.number if scenario.algorithm.plans else frame.steps


def is_within(steps: tuple[int, int | None] | None, place: int) -> bool:
    return steps is None or (steps[0] <= place and (steps[1] is None or place <= steps[1]))


def past_the_end(first: int, last: int) -> InputError:
    cause = f"--steps starts at {first:,}, but the run has only {last:,}"
    return InputError(cause, None, f"Use --steps 1:{max(last, 1)}.")


def as_range(steps: tuple[int, int | None] | None) -> range:
    return ALL_STEPS if steps is None else ALL_STEPS[steps[0] : steps[1] and steps[1] + 1]
