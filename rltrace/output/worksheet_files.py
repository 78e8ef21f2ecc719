"""The files of one variant: the key and the solution, and in a folder of their own, what the student gets."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rltrace.exercises.variants import Exercise
from rltrace.mistakes.expectations import written
from rltrace.model.coursework import (
    ANSWERS_FILE,
    KEY_FILE,
    OWNER_FILE,
    SEED_FILE,
    SHEET,
    SOLUTION,
    STUDENT_FOLDER,
    Owner,
)
from rltrace.model.numbers import Notation, in_full
from rltrace.model.scenario import Scenario
from rltrace.output.formats import medium_of, render_run, render_slides
from rltrace.output.scenario_file import as_yaml, with_episodes
from rltrace.slides.spelling import spelled_quantity
from rltrace.slides.tables import ROWS_IN_A_RESULT
from rltrace.slides.view import View
from rltrace.slides.worksheet import precision, sheet_slides

ENDINGS = {"markdown": ".md", "latex": ".tex", "html": ".html", "plain": ".txt"}


def _by_moment(exercise: Exercise, is_blank: bool) -> dict[str, dict[str, str]]:
    moments: dict[str, dict[str, str]] = {}
    for (moment, quantity), (right, _) in exercise.answers.items():
        moments.setdefault(str(moment), {})[str(spelled_quantity(quantity, exercise.scenario))] = (
            "" if is_blank else written(right)
        )
    return moments


def _what_was_drawn(scenario: Scenario) -> dict[str, Any]:
    keys: dict[str, Any] = {"title": scenario.title}
    if scenario.init:
        cells = {str(cell): in_full(value) for cell, value in scenario.init.items()}
        keys["init"] = {"default": in_full(scenario.default_value or 0), **cells}
    if scenario.algorithm.draws_among_ties:
        keys["ties"] = list(scenario.ties.ranking)
    if scenario.sweeps:
        keys["sweeps"] = str(scenario.sweeps)
    if scenario.algorithm.plans and (policy := scenario.initial_policy):
        keys["initial_policy"] = {s: next(a for a in row if row[a]) for s, row in policy.items()}
    return keys


def _key(exercise: Exercise) -> str:
    scenario = exercise.scenario
    document = with_episodes(scenario, scenario.episodes) | _what_was_drawn(scenario)
    document.pop("tolerance", None)
    return as_yaml(document | {"expect": _by_moment(exercise, is_blank=False)})


def _blank_answers(exercise: Exercise, owner: Owner) -> str:
    advice = f"# Write each answer after its colon and a space.\n# {precision(exercise.scenario)}\n"
    answers = as_yaml({"student": owner.student, **_by_moment(exercise, is_blank=True)})
    # Without its quotes, another YAML program would read 010 as 8.
    return f'{advice}variant: "{owner.variant}"\n{answers}'


def _about(owner: Owner) -> str:
    known = {"name": owner.student, "email": owner.email, "ids": dict(owner.ids)}
    return as_yaml({key: value for key, value in known.items() if value})


def seed_file(seed: int) -> tuple[Path, Iterable[str]]:
    advice = "# Keep this secret: with it and the scenario, anybody can make the keys."
    return Path(SEED_FILE), [f"{advice}\nseed: {seed}\n"]


def paths_of(owner: Owner, name: str) -> list[Path]:
    own, given = Path(owner.variant), Path(owner.variant, STUDENT_FOLDER)
    return [
        own / KEY_FILE,
        own / f"{SOLUTION}{ENDINGS[name]}",
        given / f"{SHEET}{ENDINGS[name]}",
        given / ANSWERS_FILE,
        *([own / OWNER_FILE] if owner.student else []),
    ]


def variant_files(exercise: Exercise, owner: Owner, name: str) -> Iterator[tuple[Path, Iterable[str]]]:
    scenario = exercise.scenario
    is_small = len(scenario.world.states) <= ROWS_IN_A_RESULT
    steps = (1, sum(len(episode.turns) for episode in scenario.episodes) or scenario.sweeps or 1)
    view = View(Notation(scenario.digits), "full" if is_small or scenario.algorithm.plans else None, steps)
    texts = (
        [_key(exercise)],
        render_run(scenario, view, name),
        render_slides(sheet_slides(scenario, exercise.answers, medium_of(name)), name, scenario.heading),
        [_blank_answers(exercise, owner)],
        *([[_about(owner)]] if owner.student else []),
    )
    return zip(paths_of(owner, name), texts, strict=True)
