"""The first slide: what is run, on which world, by which conventions."""

from fractions import Fraction

from rltrace.methods.keys import GAMMA
from rltrace.model.errors import listed
from rltrace.model.numbers import in_full
from rltrace.model.policy import Policy, uniform
from rltrace.model.scenario import Scenario
from rltrace.model.schedule import COUNTERS, Listed, Schedule
from rltrace.slides.blocks import (
    GLUE,
    READ,
    WRITTEN,
    Block,
    Role,
    Sentence,
    Span,
    Tables,
    board,
    said,
    sentence,
)
from rltrace.slides.prose import paragraphs, verbatim
from rltrace.slides.tables import ROWS_IN_A_STEP, given_tables, has_untried_cells
from rltrace.slides.tiles import plain_map
from rltrace.slides.view import View
from rltrace.slides.worlds import world_table


def _counters(schedule: Schedule, explores: bool) -> list[str]:
    if isinstance(schedule.expression, Listed):
        return [f"{schedule.symbol} has one value a step, and the last repeats."]
    counts = {
        "t": "t counts the steps of the whole run, from 1.",
        "k": "k counts the episodes, from 1.",
        "n": f"In {schedule.symbol}, n is one more than the choices made so far in the state."
        if explores
        else f"In {schedule.symbol}, n counts the updates of the cell, this one included.",
    }
    return [counts[counter] for counter in COUNTERS if counter in schedule.counters]


def _policy(policy: Policy, scenario: Scenario, most: int) -> str:
    if policy == uniform(scenario.world.legal):
        return "uniform"

    def entry(s: str) -> str:
        taken = [a if p == 1 else f"{a}{GLUE}{in_full(p)}" for a, p in policy[s].items() if p]
        return (f"{s}{GLUE}→{GLUE}" if s else "") + " or ".join(taken)

    return listed(map(entry, policy), most)


def constants_of(scenario: Scenario) -> dict[str, str]:
    """The settings that are plain numbers, by their symbols."""
    return {
        key.symbol: in_full(Fraction(scenario[key]))
        for key in scenario.keys
        if key.symbol and scenario[key] is not None
    }


def setting_values(scenario: Scenario) -> dict[str, str]:
    steps, draws = scenario.forced_steps, scenario.algorithm.draws
    is_seeded = scenario.has_draws or any(
        len(scenario[d.key] or ()) < steps * d.per_step(scenario) for d in draws
    )
    numbers = constants_of(scenario)
    discount = {symbol: numbers.pop(symbol) for symbol in numbers.keys() & {GAMMA.symbol}}
    schedules = {schedule.symbol: schedule.text for schedule in scenario.schedules}
    return discount | schedules | numbers | ({"seed": str(scenario.seed)} if is_seeded else {})


def settings(scenario: Scenario) -> str:
    given = ", ".join(f"{name}{GLUE}={GLUE}{value}" for name, value in setting_values(scenario).items())
    return f"{scenario.algorithm.heading} with {given}."


def conventions(scenario: Scenario, most_states: int = 16) -> list[str]:
    """Everything that somebody needs to know to get the same numbers, in the course's letters."""
    algorithm, ties = scenario.algorithm, scenario.ties
    lines = [algorithm.convention, *(line for key in scenario.keys for line in key.conventions(scenario))]
    lines += [store.about for store in scenario.stores.values()]
    lines += _counters(scenario.alpha, explores=False) if scenario.alpha else []
    if scenario.exploration:
        rule, schedule = scenario.exploration
        lines += [rule.convention, *_counters(schedule, explores=True)]
        if algorithm.averages_next_action and not scenario.policy and "n" in schedule.counters:
            target = f"The target uses the {schedule.symbol} of the next choice in s′"
            lines.append(f"{target}; the step's own choice counts as made.")
    lines = list(map(scenario.symbols.in_english, lines))
    if scenario.initial_policy or algorithm.improves_policy:
        first = scenario.initial_policy or uniform(scenario.world.legal)
        lines.append(f"The first policy is {_policy(first, scenario, most_states)}.")
    if scenario.policy:
        fixed = _policy(scenario.policy, scenario, most_states)
        lines.append(f"The {'target ' if scenario.exploration else ''}policy is {fixed}.")
    if scenario.has_action_values:
        columns = {action: index for index, action in enumerate(scenario.world.actions)}
        is_as_shown = all(
            list(own) == sorted(own, key=columns.__getitem__) for own in set(scenario.world.legal.values())
        )
        first_action = "action" + ("" if is_as_shown else " in the state's own list")
        ranked = f"Ties go to the first {f'of {listed(ties.ranking)}' if ties.ranking else first_action}."
        lines.append("Ties are random: tied actions share." if ties.are_shared else ranked)
    return list(dict.fromkeys(filter(None, lines)))


def map_blocks(scenario: Scenario, view: View, is_whole: bool = False) -> list[Block]:
    world = scenario.world
    if not world.grid:
        return []
    rules = world.grid.rules
    if view.has_pictures:  # A picture has no marks for these.
        rules = rules.replace("a wall (#)", "a wall").replace("Entering C ", "Entering the cliff ")
    return [
        *board([plain_map(world, view, is_whole)]),
        verbatim(rules)[0]._replace(role=Role.STORY),
    ]


def world_blocks(scenario: Scenario, view: View) -> list[Block]:
    world = scenario.world
    if world.grid:
        return map_blocks(scenario, view, view.detail == "full")
    return board(world_table(scenario, view, world.states) if world.transitions else [])


def has_one_starting_value(scenario: Scenario) -> bool:
    return not scenario.init and not scenario.labelled_tables


def legend(scenario: Scenario, view: View) -> list[Block]:
    untried = " A value in ( ) has never been tried." if has_untried_cells(scenario) else ""
    if not view.has_pictures:
        return said(
            f"In tables, * marks a cell just written and [ ] a cell that was read.{untried}", style="muted"
        )
    world = scenario.world
    has_chances = not (world.grid or scenario.algorithm.is_bandit) and any(
        len(own) > 1 for own in world.transitions.values()
    )
    spans = [
        Span("Colours mark ", "muted"),
        Span("what is written", "strong", WRITTEN),
        Span(" and ", "muted"),
    ]
    remarks = f".{' Probabilities are in brackets.' * has_chances}{untried}"
    return [Block(Sentence([*spans, Span("what is read", ink=READ), Span(remarks, "muted")]))]


def opening_blocks(scenario: Scenario, view: View, start: str = "") -> list[Block]:
    given = given_tables(scenario, view.most(ROWS_IN_A_STEP))
    changes = ", ".join(f"{key}={value}" for key, value in scenario.changes.items())
    about = [
        *verbatim(scenario.source and f"Source: {scenario.source}", "muted"),
        *paragraphs(scenario.about),
        *paragraphs(scenario.world.about.replace("\n", " "), "muted"),
    ]
    return [
        *(block._replace(role=Role.STORY) for block in about),
        *(
            world_blocks(scenario, view)
            if view.detail not in ("lines", "summary")
            else map_blocks(scenario, view)
        ),
        *verbatim(view.hint(changes and f"Changed from the file: {changes}."), "slip"),
        Block(sentence(settings(scenario), "strong"), heading=scenario.algorithm.heading),
        verbatim(" ".join([*conventions(scenario), scenario.symbols.in_english(start)]).strip())[0]._replace(
            joins=True
        ),
        *(Block(Tables([table])) for table in given),
    ]
