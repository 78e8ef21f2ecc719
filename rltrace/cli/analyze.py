"""rltrace analyze"""

from typing import Annotated, Literal

import typer

from rltrace.analysis.convergence import glie, robbins_monro
from rltrace.analysis.theory import Analysis
from rltrace.cli.options import (
    File,
    Fractions,
    Output,
    Set,
    format_option,
    guard_inputs,
    settings_from,
    show_slides,
)
from rltrace.cli.streams import emit, width_for
from rltrace.engine.snapshot import Snapshot
from rltrace.model.numbers import Notation
from rltrace.output.formats import SLIDE_FORMATS, choose_format, medium_of
from rltrace.output.json_text import FORMAT, dumps
from rltrace.reading.loader import load
from rltrace.slides.analysis import analysis_slides
from rltrace.slides.records import Record, by_state, final_tables, number, row_data
from rltrace.slides.view import View

FORMATS = (*SLIDE_FORMATS, "json")


def _data(analysis: Analysis) -> Record:
    world, scenario, policy = analysis.world, analysis.scenario, analysis.policy

    def values(truth: Snapshot) -> Record:
        distance = analysis.distance(truth)
        gaps = distance and {"largest": number(distance.largest), "rms": distance.root_mean_square}
        return final_tables(truth) | {"distance": gaps}

    of_policy = None
    if analysis.of_policy and policy:
        of_policy = values(analysis.of_policy) | {"pi": by_state(world, lambda s: row_data(policy[s]))}
    rewards = world.transitions and by_state(
        world, lambda s: row_data({a: world.expected_reward(s, a) for a in world.legal[s]})
    )
    conditions = {"robbins_monro": robbins_monro(scenario), "glie": glie(scenario)}
    return {
        "format": FORMAT,
        "optimal": analysis.optimal and values(analysis.optimal),
        "policy": of_policy,
        **{name: condition.holds for name, condition in conditions.items()},
        "reasons": {name: condition.reason for name, condition in conditions.items()},
        "on_policy": None if scenario.algorithm.plans else not analysis.is_off_policy,
        "never_tried": [[name for name in pair if name] for pair in analysis.never_tried],
        "expected_error": {
            str(cell): number(error.value) for cell, error in analysis.expected_errors(analysis.end)
        },
        "R": rewards if world.transitions else None,
        "final": final_tables(analysis.end),
        "problems": analysis.problems,
    }


def command(
    file: File,
    detail: Annotated[Literal["full"] | None, typer.Option(help="Show every cell of a large world.")] = None,
    fractions: Fractions = False,
    settings: Set = None,
    format_name: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Show what theory says: true values, the Bellman check and the conditions for convergence.

    Example: rltrace analyze sarsa-lecture
    """
    name = choose_format(format_name, output, FORMATS)
    scenario = load(file, settings_from(settings))
    guard_inputs(scenario, output)
    analysis = Analysis(scenario)
    if name == "json":
        emit([dumps(_data(analysis)), "\n"], output)
    else:
        view = View(
            Notation(scenario.digits, fractions),
            detail,
            width=width_for(name, output),
            medium=medium_of(name),
        )
        show_slides(analysis_slides(analysis, view), name, scenario.heading, output)
