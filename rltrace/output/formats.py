"""The output formats by name. Each is imported only when it is asked for."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rltrace.model.errors import InputError, quoted, suggestion
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import Slide
from rltrace.slides.view import Medium, View

SLIDE_FORMATS = ("rich", "plain", "markdown", "latex", "latex-fragment", "beamer", "beamer-frames", "html")
RUN_FORMATS = (*SLIDE_FORMATS, "json", "csv")
_MEDIA = {"rich": Medium.TERMINAL, "plain": Medium.TERMINAL, "markdown": Medium.TEXT, "html": Medium.PAGE}
_BY_ENDING = {
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".markdown": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
}


def choose_format(asked: str | None, output: Path | None, offered: Iterable[str]) -> str:
    """As asked; else by the ending of the output file; else for the terminal."""
    offered = tuple(offered)
    ending = output.suffix.lower() if output else ""
    if not asked and ending in (".pdf", ".png", ".svg", ".docx", ".pptx", ".xlsx", ".yaml", ".yml"):
        mend = f"Choose another ending, or give --format: {', '.join(offered)}."
        raise InputError(f"no format goes with the ending {ending}", None, mend)
    name = asked.lower() if asked else _BY_ENDING.get(ending, "plain" if output else "rich")
    if name not in offered:
        raise InputError(
            f"there is no format {quoted(name)} here",
            None,
            f"{suggestion(name, offered)}The formats are {', '.join(offered)}.",
        )
    return name


def medium_of(name: str) -> Medium:
    return _MEDIA.get(name, Medium.PAPER)


def render_slides(
    slides: Iterable[Slide], name: str, title: str, width: int = 80, colour: bool = False
) -> Iterator[str]:
    if name == "markdown":
        from rltrace.output import markdown

        return markdown.render(slides)
    if name == "html":
        from rltrace.output import page

        return page.render(slides, title)
    if name in ("latex", "latex-fragment"):
        from rltrace.output import latex

        return latex.render(slides) if name == "latex" else latex.fragment(slides)
    if name in ("beamer", "beamer-frames"):
        from rltrace.output import beamer

        return beamer.render(slides) if name == "beamer" else beamer.frames(slides)
    from rltrace.output import terminal

    return terminal.render(slides, width, colour and name == "rich")


def render_run(scenario: Scenario, view: View, name: str, colour: bool = False) -> Iterator[str]:
    if name in ("json", "csv"):
        from rltrace.output.json_text import render_json
        from rltrace.output.spreadsheet import render_csv
        from rltrace.slides.records import Records

        return (render_json if name == "json" else render_csv)(Records(scenario, view))
    from rltrace.slides.deck import slides_of

    view = view._replace(
        medium=medium_of(name),
        is_staged=name in ("html", "beamer", "beamer-frames"),
        is_excerpt=name in ("latex-fragment", "beamer-frames") and view.steps is not None,
    )
    return render_slides(slides_of(scenario, view), name, scenario.heading, view.width, colour)
