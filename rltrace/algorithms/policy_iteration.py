"""Policy iteration: evaluate and improve, until nothing changes."""

from rltrace.algorithms.roles import Frames, Planner
from rltrace.model.events import Picks
from rltrace.model.policy import Policy, uniform


def policy_iteration(planner: Planner) -> Frames:
    scenario = planner.scenario
    policy: Policy | Picks | None = scenario.initial_policy or uniform(scenario.world.legal)
    while policy is not None:
        planner.evaluate(policy)
        planner.improve(policy)
        yield planner.end_iteration()
        policy = planner.next_policy()
