"""Value iteration: back every state up with its best action."""

from rltrace.algorithms.roles import Frames, Planner


def value_iteration(planner: Planner) -> Frames:
    yield from planner.sweeps(policy=None)
    if not (planner.scenario.sweeps or planner.scenario.tolerance):
        planner.go_to_fixed_point()
        yield planner.end_iteration()
