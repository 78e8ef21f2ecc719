"""rltrace check"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from rltrace.cli.options import scenario_names
from rltrace.cli.streams import tell
from rltrace.goldens.recording import compare, golden_of, golden_text
from rltrace.mistakes.expectations import failures
from rltrace.model.errors import InputError, Place, Problem, Source, printable
from rltrace.model.scenario import Scenario
from rltrace.output.files import cannot_write, write_whole
from rltrace.parsing.document import read_document
from rltrace.reading.files import BUNDLED, YAML_ENDINGS, files_in, find_scenario, is_scenario, world_in
from rltrace.reading.loader import read_scenario


def _files(paths: list[str]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it must be a scenario: it was asked for by name, or it has a golden."""
    for path in paths:
        if Path(path).is_dir():
            found = [file for file in files_in(Path(path)) if file.suffix.lower() in YAML_ENDINGS]
            yield from ((file, golden_of(file).is_file()) for file in found)
        else:
            yield find_scenario(path), True


def _check(path: Path, scenario: Scenario, update: bool) -> tuple[list[Problem], str, bool]:
    """What failed, what was checked, and whether the golden is in an earlier layout."""
    problems, text = failures(scenario), golden_text(scenario)
    golden, is_earlier_layout = golden_of(path), False
    counts = {"expect": len(scenario.expect), "errata": len(scenario.errata)}
    done = [f"{count} in {key}" for key, count in counts.items() if count]
    if update and problems:
        problems.append(Problem("the golden is not recorded while a check fails"))
    elif update:
        try:
            golden.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise cannot_write(golden.parent, error) from None
        write_whole(golden, [text])
        done.append("golden recorded")
    elif golden.parent.is_dir():
        differences, is_earlier_layout = compare(golden, scenario, text)
        problems += differences
        done.append("the results in its golden" if is_earlier_layout else "golden")
    elif not done:
        problems.append(
            Problem("there is nothing to check", None, "Add expect, or record a golden with --update.")
        )
    return problems, ", ".join(done), is_earlier_layout


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Scenarios and folders. All that is bundled, if none.",
            autocompletion=scenario_names,
        ),
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Record each scenario's output as its golden.")
    ] = False,
) -> None:
    """Check the expect, errata and golden output of scenarios.

    Example: rltrace check course/
    """
    if update and not paths:
        raise InputError(
            "--update needs a file or a folder", None, "For this folder: rltrace check --update ."
        )
    tally = Counter[str]()
    for path, must_be_scenario in _files(paths or [str(BUNDLED)]):
        label = printable(path.name if path.parent == BUNDLED else str(path))
        try:
            document = read_document(path)
            if world_in(document) or not (must_be_scenario or is_scenario(document)):
                continue
            problems, done, is_earlier_layout = _check(path, read_scenario(document, path.parent), update)
        except InputError as error:
            print(f"ERROR {label}", flush=True)
            tell(f"{error}\n")
            tally["refused"] += 1
            continue
        tally["failed" if problems else "passed"] += 1
        print(f"FAIL  {label}" if problems else f"ok    {label}: {done}")
        tally["earlier"] += is_earlier_layout and not problems
        for problem in problems:
            print(problem._replace(place=problem.place or Place(Source(label))), end="\n\n")
    if not tally:
        raise InputError(
            f"there is no scenario in {', '.join(paths or [])}",
            None,
            "A scenario is a .yaml file with a world and an algorithm.",
        )
    refused = f", {tally['refused']} could not be read" if tally["refused"] else ""
    print(f"Scenarios: {tally['passed']} ok, {tally['failed']} failed{refused}.")
    if tally["earlier"]:
        print(
            f"Goldens in an earlier layout: {tally['earlier']}. Their results hold, "
            "so it is safe to refresh them with 'rltrace check --update'."
        )
    raise typer.Exit(2 if tally["refused"] else 1 if tally["failed"] else 0)
