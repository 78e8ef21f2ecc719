"""Curves as a figure for a slide."""

import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from textwrap import fill

from rltrace.model.errors import InputError, Place, Source
from rltrace.output.curves import Panel, thinned, value_range
from rltrace.output.files import replacing

ENDINGS = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which colour-blind readers can tell apart. The lines differ too.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_LINES = ("-", "--", "-.", (0, (5, 1, 1, 1, 1, 1)))
_POINTS = 500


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


def write_plot(path: Path, panels: Sequence[Panel], labels: Sequence[str], title: str, runs: int) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    columns = min(len(panels), 2 if len(panels) <= 4 else 3)
    rows = -(-len(panels) // columns)
    # Users' text is never read as mathematics.
    with rc_context(
        {"text.parse_math": False, "text.usetex": False, "font.size": 15 if rows * columns == 1 else 12}
    ):
        figure = Figure((12, max(6.75, 3 * rows)), layout="constrained")
        handles = {}
        for position, panel in enumerate(panels, 1):
            axes, first = figure.add_subplot(rows, columns, position), panel[0][1]
            shown = [(index, thinned(curve, _POINTS)) for index, curve in panel]
            for index, curve in shown:
                colour, line = _COLOURS[index % len(_COLOURS)], _LINES[index % len(_LINES)]
                marker = "o" if len(curve.x) == 1 else ""
                (handles[labels[index]],) = axes.plot(
                    curve.x, curve.mean, color=colour, linestyle=line, linewidth=2, marker=marker
                )
                axes.fill_between(
                    curve.x,
                    curve.mean - curve.margin,
                    curve.mean + curve.margin,
                    color=colour,
                    alpha=0.2,
                    linewidth=0,
                )
            for value in {curve.true_value for _, curve in panel if curve.true_value is not None}:
                handles["true value"] = axes.axhline(value, color="black", linestyle=":", linewidth=1.5)
            low, high, is_clipped = value_range(shown)
            axes.set(
                xlabel=first.unit + (" (the start is off the chart)" if is_clipped else ""),
                ylabel=fill(first.title, 26),
                ylim=(low, high),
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
