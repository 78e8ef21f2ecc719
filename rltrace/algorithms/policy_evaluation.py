"""Policy evaluation: V of a given policy, by the linear system or by sweeps."""

from rltrace.algorithms.roles import Frames, Planner
from rltrace.model.policy import uniform


def policy_evaluation(planner: Planner) -> Frames:
    scenario = planner.scenario
    policy = scenario.policy or uniform(scenario.world.legal)
    if scenario.sweeps or scenario.tolerance:
        yield from planner.sweeps(policy)
    else:
        planner.evaluate(policy)
        yield planner.end_iteration()
