"""Draws the README's two pictures from real output. The slide needs pdflatex and pdftocairo."""

import hashlib
import io
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.text import Text

import rltrace
from rltrace.output import terminal
from rltrace.output.formats import render_run
from rltrace.slides.deck import slides_of
from rltrace.slides.view import View

LECTURE = rltrace.load("sarsa-lecture", notes=None)
STEP_3 = View(steps=(3, 3))


def terminal_picture() -> str:
    _, step, _ = slides_of(LECTURE, STEP_3)
    console = Console(file=io.StringIO(), record=True, width=80, force_terminal=True, legacy_windows=False)
    console.print(Text.from_ansi("".join(terminal.render([step], colour=True)).rstrip()))
    svg = console.export_svg(title="rltrace run sarsa-lecture.yaml", unique_id="rltrace")
    # The picture fetches no font: it uses the reader's own.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    return svg.replace("Fira Code, monospace", "'DejaVu Sans Mono', Menlo, Consolas, monospace")


def deck() -> str:
    """As a handout, which has a page for each frame."""
    return "".join(render_run(LECTURE, STEP_3, "beamer")).replace("[aspectratio", "[handout,aspectratio")


def stamp() -> str:
    """It tells a test whether the slide's picture is of today's output."""
    return f"<!-- {hashlib.sha256(deck().encode()).hexdigest()} -->\n"


def slide_picture() -> str:
    with TemporaryDirectory() as folder:
        Path(folder, "deck.tex").write_text(deck(), "utf-8")
        for command in ("pdflatex -interaction=batchmode deck.tex", "pdftocairo -svg -f 2 -l 2 deck.pdf"):
            subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        return Path(folder, "deck.svg").read_text("utf-8") + stamp()


if __name__ == "__main__":
    Path(__file__).with_name("picture.svg").write_text(terminal_picture(), "utf-8")
    Path(__file__).with_name("slide.svg").write_text(slide_picture(), "utf-8")
