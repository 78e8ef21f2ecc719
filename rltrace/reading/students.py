"""A list of students: one name a line, or a spreadsheet's CSV."""

import csv
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rltrace.model import limits
from rltrace.model.errors import InputError, Place, Problems, Source, printable, quoted
from rltrace.reading.text import as_pasted, read_text
from rltrace.reading.values import as_keyword, tidy

_LONGEST_NAME = 200
_WHOLE_NAME = re.compile(r"((full|student)-?)?names?|students?")
_PART_OF_NAME = re.compile(r"(first|given|last|family|sur)-?name")
_DECORATED = re.compile(r"""(?:[-*•] )?(?:["“„](.*)["”“]|(.*?))[,; ]*""")


def _lines(source: Source) -> Iterator[tuple[str, Place]]:
    for line in re.finditer(r"^(?![ \t]*$)(.*)", source.text, re.MULTILINE):
        place = Place(source, *line.span(1))
        limits.within(len(line[1]), 50 * _LONGEST_NAME, "characters in a line", place)
        yield line[1], place


def _header(line: str) -> tuple[str, list[int]] | None:
    """The separator and the columns that make up a name, if this line is a header."""
    separator = max("\t;,", key=line.count)
    titles = list(map(as_keyword, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
    whole = [index for index, title in enumerate(titles) if _WHOLE_NAME.fullmatch(title)]
    parts = [index for index, title in enumerate(titles) if _PART_OF_NAME.fullmatch(title)]
    return (separator if len(titles) > 1 else "", parts or whole[:1]) if whole or parts else None


def _in_columns(
    lines: Sequence[tuple[str, Place]], separator: str, columns: list[int]
) -> Iterator[tuple[str, Place]]:
    rows = csv.reader(
        (f"{line.rstrip(' ')}\n" for line, _ in lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    try:
        for cells in rows:
            name, place = (
                tidy(" ".join(cells[i] for i in columns if i < len(cells))),
                lines[rows.line_num - 1][1],
            )
            if not name and any(map(tidy, cells)):
                raise InputError("this row has no name", place, "Fill it in, or remove the row.")
            yield name, place
    except csv.Error as error:
        raise InputError(
            f"this is not valid CSV: {error}", lines[rows.line_num - 1][1], "Check the quotes."
        ) from None


def _names(source: Source) -> Iterator[tuple[str, Place]]:
    """Without a header of several columns, a whole line is a name, commas and all, or a # comment."""
    lines = list(_lines(source))
    headers = ((index, found) for index, (line, _) in enumerate(lines[:5]) if (found := _header(line)))
    last_skipped, (separator, columns) = next(headers, (-1, ("", [])))
    if separator:
        yield from _in_columns(lines[last_skipped + 1 :], separator, columns)
        return
    for line, place in lines[last_skipped + 1 :]:
        if not line.lstrip().startswith("#") and (bare := _DECORATED.fullmatch(tidy(line))):
            yield tidy(bare[2] if bare[1] is None else bare[1].replace('""', '"')), place


def read_students(given: str) -> list[str]:
    """From a file or, if there is none, from the names themselves with commas between them."""
    if "," in given and not os.path.exists(given):
        source = Source("--students", given.replace(",", "\n"), is_file=False)
    else:
        source = Source(given, as_pasted(read_text(Path(given))))
    problems, seen = Problems(), dict[str, tuple[str, Place]]()
    for name, place in _names(source):
        if len(name) > _LONGEST_NAME or printable(name) != name:
            problems.add(InputError(f"a name is at most {_LONGEST_NAME} printable characters", place))
        elif name and (first := seen.setdefault(name.casefold(), (name, place))[1]) != place:
            cause = f"{quoted(name)} is listed twice; the first is on line {first.line}"
            problems.add(InputError(cause, place, "If they are two people, add a number to each name."))
        limits.within(len(seen), limits.VARIANTS, "students", place)
    problems.stop_if_any()
    if not seen:
        raise InputError("there are no names here", Place(Source(source.name)), "Write one name a line.")
    return [name for name, _ in seen.values()]
