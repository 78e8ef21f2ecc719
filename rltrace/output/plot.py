"""Curves as a figure for a slide."""

import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from textwrap import fill

import numpy as np

from rltrace.drawing.chart import SERIES_COLOURS
from rltrace.model.errors import InputError, Place, Source
from rltrace.output.files import replacing
from rltrace.slides.pictures import Chart

ENDINGS = (".png", ".svg", ".pdf")
_LINES = ("-", "--", "-.", (0, (5, 1, 1, 1, 1, 1)))


def check_plot(path: Path) -> None:
    """Before the work, not after it."""
    if path.suffix.lower() not in ENDINGS:
        raise InputError(f"a plot's name ends in {', '.join(ENDINGS)}", Place(Source(str(path))))
    if not path.parent.is_dir():
        raise InputError(
            "cannot be written: there is no such folder", Place(Source(str(path))), "Make its folder first."
        )
    if not find_spec("matplotlib"):
        mend = "It comes with the extra 'plot'. In rltrace's folder, run: python -m pip install '.[plot]'"
        raise InputError("--plot needs matplotlib, which is not installed", None, mend)


def write_plot(path: Path, charts: Sequence[Chart], title: str, runs: int) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    columns = min(len(charts), 2 if len(charts) <= 4 else 3)
    rows = -(-len(charts) // columns)
    # Users' text is never read as mathematics.
    with rc_context(
        {"text.parse_math": False, "text.usetex": False, "font.size": 15 if rows * columns == 1 else 12}
    ):
        figure = Figure((12, max(6.75, 3 * rows)), layout="constrained")
        handles = {}
        for position, chart in enumerate(charts, 1):
            axes = figure.add_subplot(rows, columns, position)
            for label, setting, x, mean, margin in chart.series:
                colour, line = SERIES_COLOURS[setting % len(SERIES_COLOURS)], _LINES[setting % len(_LINES)]
                marker = "o" if len(x) == 1 else ""
                (handles[label],) = axes.plot(
                    x, mean, color=colour, linestyle=line, linewidth=2, marker=marker
                )
                axes.fill_between(
                    x, np.subtract(mean, margin), np.add(mean, margin), color=colour, alpha=0.2, linewidth=0
                )
            for value in chart.true_values:
                handles["true value"] = axes.axhline(value, color="black", linestyle=":", linewidth=1.5)
            axes.set(xlabel=chart.unit, ylabel=fill(chart.title, 26), ylim=(chart.low, chart.high))
            axes.set_title(
                fill(" ".join(chart.remarks), 120 // columns), loc="right", fontsize="small", color="0.35"
            )
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(alpha=0.25)
        figure.suptitle(f"{fill(title, 80)}\nMeans of {runs:,} runs, with 95% bands")
        names = [f" {name}" for name in handles]  # matplotlib hides a label that starts with _
        figure.legend(
            list(handles.values()), names, loc="outside lower center", ncols=min(4, len(names)), frameon=False
        )
        with replacing(path) as draft, warnings.catch_warnings(action="ignore"):
            figure.savefig(draft, format=path.suffix[1:].lower(), dpi=150)
