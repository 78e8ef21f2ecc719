"""Where the results that a golden of an earlier layout shows are not those of the run."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import takewhile

from rltrace.engine.lookup import snapshots_at
from rltrace.engine.snapshot import NoMeaning, Snapshot
from rltrace.goldens.plain_text import Paragraph, ShownSlide, slides_in, tables_in
from rltrace.goldens.shown_lines import LineCheck
from rltrace.goldens.shown_numbers import Difference
from rltrace.goldens.shown_tables import TableCheck
from rltrace.model.quantities import END, START, Cell, Moment
from rltrace.model.scenario import Scenario
from rltrace.slides.opening import setting_values

_KINDS = {"t =": "step", "End of episode": "episode", "Sweep": "sweep", "Iteration": "iteration"}
_NUMBERED = re.compile(rf"({'|'.join(_KINDS)}) ([0-9]{{1,12}})\b")
_SETTING = re.compile(r"(?: with|,) (γ|α|η|ε|τ|n|λ|planning|tolerance|max_steps|seed) = ")


def _moment_of(title: str) -> Moment | None:
    if numbered := _NUMBERED.match(title):
        return Moment(_KINDS[numbered[1]], int(numbered[2]))
    if title in ("The fixed point", "The linear system"):
        return Moment("iteration", 1)
    return END if title.startswith("Result") else None


def _has_the_settings(paragraph: Paragraph, scenario: Scenario) -> bool:
    last = next((index for index, line in enumerate(paragraph.lines) if line.endswith(".")), 0)
    sentence = Paragraph(0, paragraph.lines[: last + 1]).text.removesuffix(".")
    (method, *shown), now = _SETTING.split(sentence), setting_values(scenario)
    pairs = zip(shown[::2], shown[1::2], strict=True)
    return (
        bool(shown)
        and method == scenario.algorithm.heading
        and all(now.get(name) == text for name, text in pairs)
    )


def _on_slide(slide: ShownSlide, snapshot: Snapshot, plan_cells: Mapping[str, Cell]) -> Iterator[Difference]:
    lines = LineCheck(snapshot, plan_cells)
    yield from ((slide.line, cause) for cause in lines.title(slide.title))
    # Notes come last, and are the author's own text.
    for paragraph in takewhile(lambda each: not each.text.startswith("Note: "), slide.paragraphs):
        if not (tables := list(tables_in(paragraph))):
            yield from lines.differences(paragraph)
        for table in tables:
            yield from TableCheck(table, snapshot).differences()


def differences(recorded: str, scenario: Scenario) -> list[Difference]:
    slides = slides_in(recorded)
    last = slides[-1] if len(slides) > 1 else ShownSlide("", 1, [])
    if _moment_of(last.title) != END or not any(next(tables_in(each), None) for each in last.paragraphs):
        return [(1, "this is not the whole output of a run: it shows no result")]
    opening, *others = slides
    settings = [i for i, paragraph in enumerate(opening.paragraphs) if _has_the_settings(paragraph, scenario)]
    found = [] if settings else [(opening.line, "the golden shows another method or other settings")]

    # What stands above the settings is the author's own text.
    waiting = defaultdict[Moment | None, list[ShownSlide]](list)
    waiting[START] += [ShownSlide("", opening.line, opening.paragraphs[i + 1 :]) for i in settings[:1]]
    for slide in others:
        waiting[_moment_of(slide.title)].append(slide)
    world = scenario.world
    cells = (
        Cell(name, s, a) for s in world.states for name, a in (("V", ""), *(("Q", a) for a in world.legal[s]))
    )
    plan_cells = {str(cell): cell for cell in cells} if scenario.algorithm.plans else {}
    for snapshot in snapshots_at(scenario, filter(None, waiting)):
        for slide in waiting.pop(snapshot.moment):
            try:
                found += _on_slide(slide, snapshot, plan_cells)
            except (NoMeaning, LookupError):
                found.append(
                    (slide.line, f"the golden shows what the run does not have at {snapshot.moment}")
                )
    found += [(slide.line, f"the run has no '{slide.title}'") for each in waiting.values() for slide in each]
    return sorted(found, key=lambda difference: difference[0])
