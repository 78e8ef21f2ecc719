"""rltrace worksheet"""

import os
import secrets
import tempfile
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rltrace.cli.options import File, Set, format_option, guard_inputs, settings_from, show_slides
from rltrace.cli.progress import progress_bar
from rltrace.coursework.students import read_students
from rltrace.coursework.worksheets import keys_in, owner_of, seed_of
from rltrace.exercises.variants import VariantMaker, identity
from rltrace.model import limits
from rltrace.model.coursework import BANK, KEY_FILE, SEED_FILE, SHEET, SOLUTION, STUDENT_FOLDER, Owner
from rltrace.model.errors import InputError, Place, Source, listed
from rltrace.model.scenario import Scenario
from rltrace.output import moodle
from rltrace.output.files import write_folder
from rltrace.output.formats import choose_format
from rltrace.output.worksheet_files import ENDINGS, paths_of, seed_file, variant_files
from rltrace.parsing.fields import key_name
from rltrace.parsing.nodes import from_python
from rltrace.parsing.values import whole_number
from rltrace.reading.files import files_in
from rltrace.reading.loader import load
from rltrace.slides.blocks import Block, Slide, said

_BANK = Path(f"{BANK}.xml")
_GUESSABLE = 10**9
_SECRET = 10**30  # Secret seeds are at least this large.


def _owners(
    variants: int | None, students: str | None, name_columns: str | None, output: Path
) -> list[Owner]:
    if name_columns and students is None:
        raise InputError("--name-columns is about a class list", None, "Give one with --students.")
    if students is not None:
        owners = read_students(students, name_columns, (owner_of(key.parent) for key in keys_in(output)))
        if variants not in (None, len(owners)):
            raise InputError(
                f"--students makes one variant a name, {len(owners)} in all", None, "Drop --variants."
            )
        return owners
    if variants is None or variants < 1:
        raise InputError("how many exercises?", None, "Give --variants N, 1 or more, or --students LIST.")
    limits.within(variants, limits.VARIANTS, "variants")
    return [Owner(f"{number:03}") for number in range(1, variants + 1)]


def _with_seed(file: str, settings: dict[str, str], output: Path) -> tuple[Scenario, int]:
    """The seed is the one asked for, else the folder's own, else a new secret."""
    asked = [settings.pop(key) for key in list(settings) if key_name(key) == "seed"]
    scenario = load(file, settings)
    if asked and asked[-1]:
        seed = whole_number(from_python(asked[-1], "--set seed"), "seed", least=0)
    elif (earlier := seed_of(output)) is not None:
        seed = earlier
    else:
        seed = _SECRET + secrets.randbelow(_SECRET)
    # A secret leaves the scenario's own draws alone, so that the exercises are as long as `run` shows.
    return scenario if seed >= _SECRET else replace(scenario, seed=seed), seed


class _Worksheet:
    """Iterate for its files; `report` is good afterwards."""

    def __init__(
        self, scenario: Scenario, owners: list[Owner], name: str, draws_values: bool, seed: int
    ) -> None:
        self.scenario, self.owners, self.name, self.seed = scenario, owners, name, seed
        self.maker = VariantMaker(scenario, draws_values, seed)
        self.hidden, self.drawn = Counter[str](), Counter[Hashable]()

    def __iter__(self) -> Iterator[tuple[Path, Iterable[str]]]:
        with progress_bar(len(self.owners)) as update, tempfile.TemporaryFile("w+", encoding="utf-8") as bank:
            for done, owner in enumerate(self.owners):
                update(done)
                exercise = self.maker.exercise_for(owner)
                self.hidden.update(exercise.hidden)
                self.drawn[identity(exercise.scenario)] += 1
                yield from variant_files(exercise, owner, self.name)
                bank.writelines(moodle.questions(exercise, self.scenario.heading, owner.variant))
            bank.seek(0)
            yield _BANK, moodle.bank(bank)
        yield seed_file(self.seed)

    def report(self, folder: Path) -> list[Block]:
        count, sharing = len(self.owners), sum(times for times in self.drawn.values() if times > 1)
        never = [mistake for mistake, times in self.hidden.items() if times == count]
        sometimes = [f"{mistake} in {times:,}" for mistake, times in self.hidden.items() if times < count]
        blocks = said(
            f"Wrote {count:,} variant{'s' * (count > 1)} and {_BANK} to {folder}.",
            f"Hand out only the folders named {STUDENT_FOLDER}: the other files hold the answers.",
            f"Mark what comes back with: rltrace grade {folder} ANSWERS...",
            f"To make the same set elsewhere, give --set seed= the number in {SEED_FILE}.",
        )
        blocks += said(
            ""
            if self.scenario.world.transitions
            else "The world has no transitions, so rewards and next states are made up.",
            f"The seed {self.seed} is easy to guess. With it and the scenario, anybody can make the keys."
            if self.seed < _GUESSABLE
            else "",
            f"{sharing:,} students share an exercise with another, as this scenario allows few."
            if sharing
            else "",
            f"No variant tells these mistakes apart: {', '.join(never)}. Each gives the right number, or "
            "another mistake's. Try another α or γ, or longer episodes."
            if never
            else "",
            f"Some variants cannot tell a mistake apart: {', '.join(sometimes)}." if sometimes else "",
            style="slip",
        )
        return blocks + said("" if self.hidden else "Every variant tells the common mistakes apart.")


def command(
    file: File,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")],
    variants: Annotated[int | None, typer.Option(metavar="N", help="How many different exercises.")] = None,
    students: Annotated[
        str | None,
        typer.Option(
            metavar="LIST", help="A class list: one name a line, or a platform's CSV. Each gets a variant."
        ),
    ] = None,
    name_columns: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The class list's columns that hold the name, by title or number."),
    ] = None,
    keep_init: Annotated[
        bool, typer.Option("--keep-init", help="Keep the scenario's starting values, in place of fresh ones.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite the files of an earlier worksheet.")
    ] = False,
    settings: Set = None,
    format_name: Annotated[str | None, format_option(ENDINGS)] = None,
) -> None:
    """Make different exercises from one scenario, with keys, solutions and a Moodle question bank.

    Example: rltrace worksheet sarsa-lecture --variants 30 -o homework
    """
    name = choose_format(format_name or "markdown", None, ENDINGS)
    owners = _owners(variants, students, name_columns, output)
    scenario, seed = _with_seed(file, settings_from(settings), output)
    paths = [output / path for owner in owners for path in paths_of(owner, name)]
    paths += [output / _BANK, output / SEED_FILE]
    if (existing := [path for path in paths if os.path.lexists(path)]) and not force:
        mend = "Choose another folder, or overwrite with --force."
        raise InputError("this already exists", Place(Source(str(existing[0]))), mend)
    guard_inputs(scenario, *existing)
    worksheet = _Worksheet(scenario, owners, name, draws_values=not keep_init, seed=seed)
    write_folder(output, worksheet)
    earlier = {path for path in files_in(output) if path.stem in (SHEET, SOLUTION) or path.name == KEY_FILE}
    left = listed(map(str, sorted(earlier - set(paths))), 4)
    warning = said(
        f"Left from another worksheet, so take care what you hand out: {left}." if left else "", style="slip"
    )
    show_slides([Slide("", [*worksheet.report(output), *warning])], "rich", "", None)
