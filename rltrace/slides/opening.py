"""The first slide: what is run, on which world, by which conventions."""

from rltrace.model.errors import listed
from rltrace.model.numbers import in_full
from rltrace.model.policy import Policy, uniform
from rltrace.model.scenario import Scenario
from rltrace.model.schedule import COUNTERS, Listed, Schedule
from rltrace.slides.blocks import GLUE, Block, Tables, said
from rltrace.slides.maps import plain_map

_VISITS = {
    "first": "Only the first visit to {cell} in an episode counts.",
    "every": "Every visit counts.",
    "first-state": "Only the first visit to a state in an episode counts, whatever the action.",
}


def _counters(schedule: Schedule) -> list[str]:
    if isinstance(schedule.expression, Listed):
        return [f"{schedule.symbol} has one value a step, and the last repeats."]
    counts = {
        "t": "t counts the steps of the whole run, from 1.",
        "k": "k counts the episodes, from 1.",
        "n": "In ε, n is one more than the choices made so far in the state."
        if schedule.symbol == "ε"
        else f"In {schedule.symbol}, n counts the updates of the cell, this one included.",
    }
    return [counts[counter] for counter in COUNTERS if counter in schedule.counters]


def _policy(policy: Policy, scenario: Scenario, most: int) -> str:
    if policy == uniform(scenario.world.legal):
        return "uniform"

    def entry(s: str) -> str:
        taken = [a if p == 1 else f"{a}{GLUE}{in_full(p)}" for a, p in policy[s].items() if p]
        return f"{s}{GLUE}→{GLUE}" * bool(s) + " or ".join(taken)

    return listed(map(entry, policy), most)


def setting_values(scenario: Scenario) -> dict[str, str]:
    algorithm = scenario.algorithm
    tosses = "coin" in algorithm.keys and len(scenario.coin) < sum(
        e.times * len(e.turns) for e in scenario.episodes
    )
    given = {
        "γ": "gamma" in algorithm.keys and in_full(scenario.gamma),
        **{schedule.symbol: schedule.text for schedule in (scenario.alpha, scenario.epsilon) if schedule},
        "n": "n" in algorithm.keys and str(scenario.n),
        "λ": "lambda" in algorithm.keys and in_full(scenario.lambda_),
        "tolerance": scenario.tolerance and in_full(scenario.tolerance),
        "max_steps": scenario.max_steps and str(scenario.max_steps),
        "seed": (scenario.has_draws or tosses) and str(scenario.seed),
    }
    return {name: value for name, value in given.items() if isinstance(value, str) and value}


def settings(scenario: Scenario) -> str:
    given = ", ".join(f"{name}{GLUE}={GLUE}{value}" for name, value in setting_values(scenario).items())
    return f"{scenario.algorithm.heading} with {given}."


def conventions(scenario: Scenario, most_states: int = 16) -> list[str]:
    """Everything that somebody needs to know to get the same numbers."""
    algorithm, ties = scenario.algorithm, scenario.ties
    lines = [algorithm.convention]
    if algorithm.averages_returns:
        lines.append(
            _VISITS[scenario.visits].format(cell="a pair" if algorithm.family == "control" else "a state")
        )
        lines.append("G is the sum of a cell's returns, and N their number.")
    if "traces" in algorithm.keys:
        lines.append(
            "A visit sets a trace to 1." if scenario.traces == "replacing" else "A visit adds 1 to a trace."
        )
    if "order" in algorithm.keys and (
        scenario.sweeps or scenario.tolerance or "policy" not in algorithm.keys
    ):
        in_place = "Sweeps are in place: in state order, each reading the values just written."
        lines.append(
            in_place
            if scenario.in_place
            else "Sweeps are synchronous: each reads only the last one's values."
        )
    for schedule in filter(None, (scenario.alpha, scenario.epsilon)):
        lines += _counters(schedule)
    if (
        algorithm.name == "expected-sarsa"
        and not scenario.policy
        and scenario.epsilon
        and "n" in scenario.epsilon.counters
    ):
        lines.append("The target uses the ε of the next choice in s′; the step's own choice counts as made.")
    if scenario.initial_policy or algorithm.name == "policy-iteration":
        first = scenario.initial_policy or uniform(scenario.world.legal)
        lines.append(f"The first policy is {_policy(first, scenario, most_states)}.")
    if scenario.policy:
        fixed = _policy(scenario.policy, scenario, most_states)
        lines.append(f"The {'target ' * bool(scenario.epsilon)}policy is {fixed}.")
    if "ties" in algorithm.keys and scenario.world.has_actions:
        columns = {action: index for index, action in enumerate(scenario.world.actions)}
        is_as_shown = all(
            list(own) == sorted(own, key=columns.__getitem__) for own in set(scenario.world.legal.values())
        )
        first_action = "action" + " in the state's own list" * (not is_as_shown)
        ranked = f"Ties go to the first {f'of {listed(ties.ranking)}' if ties.ranking else first_action}."
        lines.append("Ties are random: tied actions share." if ties.are_shared else ranked)
    return list(dict.fromkeys(lines))


def world_blocks(scenario: Scenario, is_whole: bool = False) -> list[Block]:
    grid = scenario.world.grid
    return [Block(Tables([plain_map(grid, is_whole)])), *said(grid.rules)] if grid else []


def opening_blocks(scenario: Scenario, is_whole: bool) -> list[Block]:
    changes = ", ".join(f"{key}={value}" for key, value in scenario.changes.items())
    return [
        *said(scenario.source and f"Source: {scenario.source}", style="muted"),
        *(block for paragraph in scenario.about.splitlines() for block in said(paragraph)),
        *said(scenario.world.about.replace("\n", " "), style="muted"),
        *world_blocks(scenario, is_whole),
        *said(changes and f"Changed from the file: {changes}.", style="slip"),
        *said(settings(scenario), style="strong"),
        said(" ".join(conventions(scenario)))[0]._replace(joins=True),
    ]
