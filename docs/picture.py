"""Draws docs/picture.svg from real output."""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.text import Text

import rltrace
from rltrace.output import terminal
from rltrace.slides.blocks import View
from rltrace.slides.deck import slides_of


def picture() -> str:
    _, step, _ = slides_of(rltrace.load("sarsa-lecture", notes=None), View(steps=(3, 3)))
    console = Console(file=io.StringIO(), record=True, width=80, force_terminal=True, legacy_windows=False)
    console.print(Text.from_ansi("".join(terminal.render([step], colour=True)).rstrip()))
    svg = console.export_svg(title="rltrace run sarsa-lecture.yaml", unique_id="rltrace")
    # The picture fetches no font: it uses the reader's own.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    return svg.replace("Fira Code, monospace", "'DejaVu Sans Mono', Menlo, Consolas, monospace")


if __name__ == "__main__":
    Path(__file__).with_suffix(".svg").write_text(picture(), "utf-8")
