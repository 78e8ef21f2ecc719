"""A class list: one name a line, or a table as a spreadsheet or a course platform saves it."""

import csv
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rltrace.model import limits
from rltrace.model.coursework import Owner, folder_name
from rltrace.model.errors import InputError, Place, Problems, Source, listed, printable, quoted
from rltrace.reading.class_columns import Columns, columns_of, plain_title
from rltrace.reading.text import as_pasted, read_text
from rltrace.reading.values import tidy

_LONGEST_NAME = 200
_LINES_ABOVE_HEADER = 10
_DECORATED = re.compile(r"""(?:[-*•] |[0-9]{1,4}[.)] (?=\D))?(?:["“„](.*)["”“]|(.*?))[,; ]*""")
# A comma within a name has a space after it, and no number or email follows it.
_BETWEEN_COLUMNS = re.compile(r"[;\t] *[^;\t\s]|,[^,\s]|, *(?:[0-9]+\b|\S+@)")
_NAME_THE_COLUMNS = "Say which columns hold the name with --name-columns, by their titles or as numbers: 1,2."
Line = tuple[str, Place]
Listed = tuple[Owner, Place]


def _lines(source: Source) -> Iterator[Line]:
    for line in re.finditer(r"^(?![ \t]*$)(.*)", source.text, re.MULTILINE):
        place = Place(source, *line.span(1))
        limits.within(len(line[1]), 50 * _LONGEST_NAME, "characters in a line", place)
        yield line[1], place


def _separator(line: str) -> str:
    return max("\t;,", key=re.sub('"[^"]*"', "", line).count)


def _cells(line: str) -> list[str]:
    return next(csv.reader([line], delimiter=_separator(line), skipinitialspace=True))


def _rows(lines: Sequence[Line], separator: str) -> Iterator[tuple[list[str], Place]]:
    texts = (f"{line.rstrip(' ')}\n" for line, _ in lines)
    rows = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            yield list(map(tidy, cells)), lines[rows.line_num - 1][1]
    except csv.Error as error:
        place = lines[rows.line_num - 1][1]
        raise InputError(f"this is not valid CSV: {error}", place, "Check the quotes.") from None


def _is_no_student(owner: Owner, cells: Sequence[str], columns: Columns) -> bool:
    """Canvas lists its points and its test student as people, and Blackboard its preview user."""
    has_id = any(plain_title(title) == "id" for title in owner.ids)
    is_test = sorted(re.findall(r"\w+", owner.student.casefold())) == ["student", "test"]
    is_preview = any(text.endswith("_previewuser") for text in owner.ids.values())
    is_points = plain_title(owner.student) == "pointspossible"
    is_header = list(cells) == list(columns.titles)
    return is_points or is_preview or is_header or (columns.is_canvas and (is_test or not has_id))


def _in_columns(lines: Sequence[Line], separator: str, columns: Columns) -> Iterator[Listed]:
    for cells, place in _rows(lines, separator):
        if any(cells[len(columns.titles) :]) and any(columns.titles):
            mend = "Put a name that holds the separator in quotes."
            raise InputError("this row has more cells than the header", place, mend)
        padded = [*cells, *[""] * (len(columns.titles) - len(cells))]
        ids = {columns.titles[index]: padded[index] for index in columns.ids if padded[index]}
        email = (
            next((cell for cell in cells if "@" in cell), "")
            if columns.email is None
            else padded[columns.email]
        )
        owner = Owner("", tidy(" ".join(padded[index] for index in columns.name)), email, ids)
        if not any(cells) or _is_no_student(owner, cells, columns):
            continue
        if not owner.student:
            raise InputError("this row has no name", place, "Fill it in, or remove the row.")
        yield owner, place


def _one_a_line(lines: Sequence[Line]) -> Iterator[Listed]:
    """A whole line is a name, commas and all, or a # comment."""
    for line, place in lines:
        if not line.lstrip().startswith("#") and (bare := _DECORATED.fullmatch(tidy(line))):
            if bare[1] is None and _BETWEEN_COLUMNS.search(line.strip().rstrip(",; ")):
                raise InputError(
                    "this list has columns, but no header that tells the name", place, _NAME_THE_COLUMNS
                )
            yield Owner("", tidy(bare[2] if bare[1] is None else bare[1].replace('""', '"'))), place


def _as_chosen(lines: Sequence[Line], chosen: str) -> tuple[int, Columns]:
    """The header's line, or -1 if there is none, and the columns with the name where --name-columns says."""
    wanted = [tidy(title).casefold() for title in chosen.split(",")]
    tops = [columns_of(_cells(line)) for line, _ in lines[:_LINES_ABOVE_HEADER]]
    for index, columns in enumerate(tops):
        titles = [title.casefold() for title in columns.titles]
        if set(wanted) <= set(filter(None, titles)) and not all(map(str.isdecimal, wanted)):
            return index, columns._replace(name=list(map(titles.index, wanted)))
    widest = max(tops, key=lambda columns: columns.width)
    numbers = {str(number + 1): number for number in range(len(widest.titles))}
    if not set(wanted) <= numbers.keys():
        mend = f"Give titles, or numbers from 1 to {len(numbers)}. The top row has {listed(widest.titles)}."
        raise InputError(
            f"there are no columns {quoted(chosen)}", Place(Source(lines[0][1].source.name)), mend
        )
    name, first = [numbers[number] for number in wanted], tops.index(widest)
    has_digits = [any(re.search("[0-9@]", title) for title in top.titles) for top in tops[first : first + 2]]
    if widest.known or has_digits == [False, True]:
        return first, widest._replace(name=name)
    return first - 1, Columns([""] * len(numbers), name, None, [])


def _listed_in(source: Source, name_columns: str | None) -> Iterator[Listed]:
    if not (lines := list(_lines(source))):
        return iter(())
    if name_columns:
        header, columns = _as_chosen(lines, name_columns)
        return _in_columns(lines[header + 1 :], _separator(lines[max(header, 0)][0]), columns)
    tops = [columns_of(_cells(line)) for line, _ in lines[:_LINES_ABOVE_HEADER]]
    named = [index for index, columns in enumerate(tops) if columns.name]
    # A title such as "Students" may stand above the header, which has more that is known.
    header = max(named, key=lambda index: (tops[index].known, tops[index].width), default=-1)
    if header < 0 or tops[header].width == 1:
        return _one_a_line(lines[max(named, default=-1) + 1 :])
    return _in_columns(lines[header + 1 :], _separator(lines[header][0]), tops[header])


def _tells_apart(owner: Owner) -> str:
    return (owner.email or " ".join(owner.ids.values())).casefold()


def read_students(given: str, name_columns: str | None = None, earlier: Iterable[Owner] = ()) -> list[Owner]:
    """From a file or, if there is none, from the names themselves with commas between them.

    A variant is called after its student's name, and a namesake's also after their email or ids. Those who
    had one `earlier` keep it.
    """
    if "," in given and not os.path.exists(given):
        source = Source("--students", given.replace(",", "\n"), is_file=False)
    else:
        source = Source(given, as_pasted(read_text(Path(given))))
    problems, seen = Problems(), dict[tuple[str, str], Listed]()
    for owner, place in _listed_in(source, name_columns):
        name = owner.student
        if len(name) > _LONGEST_NAME or printable(name) != name:
            problems.add(InputError(f"a name is at most {_LONGEST_NAME} printable characters", place))
        elif (
            name
            and (first := seen.setdefault((name.casefold(), _tells_apart(owner)), (owner, place))[1]) != place
        ):
            cause = f"{quoted(name)} is listed twice; the first is on line {first.line}"
            problems.add(InputError(cause, place, "If they are two people, add a column with their emails."))
        limits.within(len(seen), limits.VARIANTS, "students", place)
    problems.stop_if_any()
    if not seen:
        raise InputError("there are no names here", Place(Source(source.name)), "Write one name a line.")
    namesakes = Counter(name for name, _ in seen)
    variants = {(owner.student.casefold(), _tells_apart(owner)): owner.variant for owner in earlier}
    taken = {variants[key] for key in seen.keys() & variants.keys()}

    def variant(owner: Owner, name: str, detail: str) -> str:
        usual = folder_name(owner.student)
        own = folder_name(owner.student, detail) if namesakes[name] > 1 or usual in taken else usual
        return variants.get((name, detail), own)

    return [owner._replace(variant=variant(owner, *key)) for key, (owner, _) in seen.items()]
