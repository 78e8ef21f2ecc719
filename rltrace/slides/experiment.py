"""The summary of an experiment."""

import math
from collections.abc import Sequence

from rltrace.model import limits
from rltrace.simulation.results import Curve, Simulation
from rltrace.slides.blocks import Block, Box, Slide, Table, Tables, board, said
from rltrace.slides.opening import settings
from rltrace.slides.pictures import Chart
from rltrace.slides.prose import paragraphs, titled
from rltrace.slides.spelling import spelled_slide
from rltrace.slides.view import View


def figure(value: float, margin: float = 0) -> str:
    """To three significant digits, or as many as a margin makes worth showing."""
    if math.isnan(value):
        return "-"
    if abs(value) >= 1e9:
        return f"{value:.2e}"
    scale = max(margin * 10, abs(value) / 1000) if margin else abs(value)
    decimals = min(6, max(0, 2 - math.floor(math.log10(scale)))) if scale else 0
    return f"{round(value, decimals) + 0.0:.{decimals}f}" + (
        f" ± {margin:.{decimals}f}" if round(margin, decimals) else ""
    )


def _last(curve: Curve) -> str:
    return figure(curve.mean[-1], curve.margin[-1])


def _rows(result: Simulation) -> dict[str, str]:
    rows = {"Steps, all runs": f"{result.steps:,}"}
    if result.cut_episodes:
        rows["Episodes cut off"] = f"{result.cut_episodes:,}"
    for late in result.late.values():
        span = (
            f"last {late.x[0]:,} {late.unit}{'s' * int(late.x[0] > 1)}" if late.x[0] else f"all {late.unit}s"
        )
        rows[f"{late.title}, {span}"] = _last(late)
    for name, curve in result.curves.items():
        if name == "optimal":
            rows["Greedy policy optimal"] = f"{curve.mean[-1]:.1%} of runs"
        elif name not in result.late:
            rows[curve.title] = _last(curve)
        if name == curve.title:
            rows[f"{name}, sd between runs"] = figure(curve.sd[-1])
            rows |= (
                {} if curve.true_value is None else {f"{name}, true value": f"{curve.true_value + 0.0:.6g}"}
            )
    return rows


def summary_slide(results: Sequence[Simulation], labels: Sequence[str], view: View) -> Slide:
    first = results[0].scenario
    unit, amount = first.sample
    forced = sum(episode.times for episode in first.episodes)
    length = ([f"{forced:,} forced episode{'s' * (forced > 1)}"] if forced else []) + (
        [f"{amount:,} drawn {unit}"] if amount else []
    )
    is_same_length = all(result.scenario.sample == first.sample for result in results)
    columns = [_rows(result) for result in results]
    names = list(dict.fromkeys(name for column in sorted(columns, key=len, reverse=True) for name in column))
    table = Table(
        ["", *labels], [[Box(name), *(Box(column.get(name, "-")) for column in columns)] for name in names]
    )
    blocks = paragraphs(first.about)
    blocks += said(
        *(
            (f"{label}: " if len(results) > 1 else "") + settings(result.scenario)
            for label, result in zip(labels, results, strict=True)
        )
    )
    blocks += said(
        f"{results[0].runs:,} runs" + (f", each of {' and '.join(length)}" if is_same_length else "") + ".",
        style="strong",
    )
    blocks += [Block(Tables([table]), joins=True)]
    blocks += said("± gives the 95% interval of the mean. Tables are measured at the end.", style="muted")
    if not first.has_draws:
        blocks += said(
            "Nothing is drawn, so all runs are the same." + view.hint(" Add --episodes N or --steps N."),
            style="slip",
        )
    if any(result.cut_episodes and not result.scenario.max_steps for result in results):
        limit = f"the limit of {limits.EPISODE_STEPS:,} steps"
        text = f"Episodes that did not end were cut off at {limit}. Set max_steps to cut them sooner."
        blocks += said(text, style="slip")
    return spelled_slide(titled(first.heading, blocks), first)


def chart_slide(chart: Chart, runs: int) -> Slide:
    remarks = said(" ".join([f"Means of {runs:,} runs, with 95% bands.", *chart.remarks]), style="muted")
    return Slide(f"{chart.title}, by {chart.unit}", [*board([Table([], [], picture=chart)]), *remarks])
