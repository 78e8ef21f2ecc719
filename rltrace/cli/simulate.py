"""rltrace simulate"""

from pathlib import Path
from typing import Annotated

import typer

from rltrace.cli.options import (
    File,
    Output,
    Set,
    Vary,
    format_option,
    guard_inputs,
    settings_from,
    show_slides,
)
from rltrace.cli.progress import progress_bar
from rltrace.cli.streams import emit, has_colour, tell, width_for
from rltrace.output.formats import choose_format, medium_of
from rltrace.reading.defaults import CURVES
from rltrace.reading.experiments import USUAL_RUNS, read_experiment
from rltrace.reading.settings import label_of, varied_settings
from rltrace.slides.pictures import Chart
from rltrace.slides.prose import as_plain_text
from rltrace.slides.view import View

FORMATS = ("rich", "plain", "html", "json", "csv")


def command(
    file: File,
    runs: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Runs of each setting; {USUAL_RUNS} unless the file says."),
    ] = None,
    vary: Vary = None,
    episodes: Annotated[
        int | None, typer.Option(metavar="N", help="Episodes to draw, after the forced ones.")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(metavar="N", help="Steps to draw, in place of episodes.")
    ] = None,
    watch: Annotated[
        list[str] | None, typer.Option(metavar="CELL", help="Follow a cell, such as 'Q(b,left)'. Repeatable.")
    ] = None,
    curves: Annotated[
        list[str] | None,
        typer.Option("--curve", metavar="NAME", help=f"Draw {', '.join(CURVES)}. Repeatable."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write a figure: .png, .svg or .pdf.")
    ] = None,
    cores: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Use at most this many cores. The result is the same."),
    ] = None,
    settings: Set = None,
    format_name: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Run a scenario with many seeds, and show its learning curves.

    Example: rltrace simulate experiment-cliff --runs 200 --vary algorithm=sarsa,q-learning
    """
    from rltrace.output.curves import chart_of, panels
    from rltrace.output.plot import check_plot, write_plot
    from rltrace.simulation.results import simulate
    from rltrace.simulation.workers import Reporter, available_cores

    name = choose_format(format_name, output, FORMATS)
    asked = (runs, episodes, steps, watch or (), curves or ())
    variants, runs, shown = read_experiment(
        file, settings_from(settings), varied_settings(vary or []), *asked
    )
    guard_inputs(variants[0].scenario, output, plot)
    if plot:
        check_plot(plot)

    with progress_bar(runs * len(variants)) as update:
        threads = min(available_cores(), cores or available_cores())
        results = simulate(variants, runs, threads, Reporter(update, tell))
    labels = [label_of(result.settings) or result.scenario.algorithm.name for result in results]
    first = results[0].scenario

    def charts() -> list[Chart]:
        return [chart_of(panel, labels, first) for panel in panels(results, shown)]

    if plot:
        write_plot(plot, charts(), as_plain_text(first.heading), runs)
    if name in ("json", "csv"):
        from rltrace.output.simulation_data import render_csv, render_json

        emit((render_json if name == "json" else render_csv)(results), output)
        return
    from rltrace.output import chart, terminal
    from rltrace.slides.experiment import chart_slide, summary_slide

    summary = summary_slide(results, labels, View(medium=medium_of(name)))
    if name == "html":
        show_slides([summary, *(chart_slide(each, runs) for each in charts())], name, first.heading, output)
        return
    width, colour = width_for(name, output), has_colour(output) and name == "rich"
    coarse = (chart_of(panel, labels, first, chart.WINDOWS) for panel in panels(results, shown, most=1))
    drawn = ["\n" + terminal.as_text(chart.chart_lines(each, width), colour) for each in coarse]
    emit([*terminal.render([summary], width, colour), *drawn], output)
