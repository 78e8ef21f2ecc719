"""A class list: one name a line, or a table as a spreadsheet or a course platform saves it."""

import csv
import re
from collections.abc import Iterator, Sequence

from rltrace.coursework.class_columns import Columns, columns_of, plain_title
from rltrace.model import limits
from rltrace.model.coursework import Owner
from rltrace.model.errors import InputError, Place, Source, listed, quoted
from rltrace.parsing.values import tidy

_LONGEST_LINE = 10_000
_LINES_ABOVE_HEADER = 10
_DECORATED = re.compile(r"""(?:[-*•] |[0-9]{1,4}[.)] (?=\D))?(?:["“„](.*)["”“]|(.*?))[,; ]*""")
# A comma within a name has a space after it, and no number or email follows it.
_BETWEEN_COLUMNS = re.compile(r"[;\t] *[^;\t\s]|,[^,\s]|, *(?:[0-9]+\b|\S+@)")
_NAME_THE_COLUMNS = "Say which columns hold the name with --name-columns, by their titles or as numbers: 1,2."
_WORD_OF_A_TITLE = re.compile(
    r"\b(list|liste|class|course|roster|students|participants)\b|:\s*$", re.IGNORECASE
)
_SUMMARY_ROWS = ("pointspossible", "total", "totals", "average", "overallaverage", "classaverage")
PlacedText = tuple[str, Place]
Listed = tuple[Owner, Place]


def _lines(source: Source) -> Iterator[PlacedText]:
    for line in re.finditer(r"^(?![ \t]*$)(.*)", source.text, re.MULTILINE):
        place = Place(source, *line.span(1))
        limits.within(len(line[1]), _LONGEST_LINE, "characters in a line", place)
        yield line[1], place


def _separator(line: str) -> str:
    return max("\t;,", key=re.sub('"[^"]*"', "", line).count)


def _cells(line: str) -> list[str]:
    return next(csv.reader([line], delimiter=_separator(line), skipinitialspace=True))


def _rows(lines: Sequence[PlacedText], separator: str) -> Iterator[tuple[list[str], Place]]:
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
    has_id_or_section = owner.ids or any(
        cell for title, cell in zip(columns.titles, cells, strict=False) if plain_title(title) == "section"
    )
    is_test = sorted(re.findall(r"\w+", owner.student.casefold())) == ["student", "test"]
    is_preview = any(text.endswith("_previewuser") for text in owner.ids.values())
    is_summary = plain_title(owner.student) in _SUMMARY_ROWS and not owner.email
    is_header = list(cells) == list(columns.titles)
    return is_summary or is_preview or is_header or (columns.is_canvas and (is_test or not has_id_or_section))


def _in_columns(lines: Sequence[PlacedText], separator: str, columns: Columns) -> Iterator[Listed]:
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


def _check_whole_names(rows: Sequence[tuple[list[str], Place]], columns: Columns) -> None:
    """Where each name is one word, a column of other single words may hold the rest of it."""
    understood = {*columns.name, *columns.ids, columns.email}

    def holds_names(index: int) -> bool:
        words = [
            cells[index]
            for cells, _ in rows
            if index < len(cells) and cells[index].replace("-", "").isalpha()
        ]
        return (
            len(words) > 0.8 * len(rows)
            and 2 * len(set(words)) > len(words) > 1
            and len(max(words, key=len)) > 2
        )

    if len(columns.name) == 1 and holds_names(columns.name[0]):
        for index in filter(holds_names, set(range(len(columns.titles))) - understood):
            cause = f"the column {quoted(columns.titles[index])} may hold a part of each name"
            raise InputError(cause, rows[0][1], _NAME_THE_COLUMNS)


def _check_no_title(lines: Sequence[PlacedText]) -> None:
    """Among names without digits, a first line that has some is a title."""
    names = [(text, place) for text, place in lines if not text.lstrip().startswith("#")]
    with_digits = [index for index, (text, _) in enumerate(names) if re.search("[0-9]", text)]
    if len(names) > 2 and (_WORD_OF_A_TITLE.search(names[0][0]) or with_digits == [0]):
        mend = "Put a # before it. If it is a student, move it down."
        raise InputError("this line may be a title", names[0][1], mend)


def _one_a_line(lines: Sequence[PlacedText]) -> Iterator[Listed]:
    """A whole line is a name, commas and all, or a # comment."""
    for line, place in lines:
        if not line.lstrip().startswith("#") and (bare := _DECORATED.fullmatch(tidy(line))):
            if bare[1] is None and _BETWEEN_COLUMNS.search(line.strip().rstrip(",; ")):
                raise InputError(
                    "this list has columns, but no header that tells the name", place, _NAME_THE_COLUMNS
                )
            yield Owner("", tidy(bare[2] if bare[1] is None else bare[1].replace('""', '"'))), place


def _as_chosen(lines: Sequence[PlacedText], chosen: str) -> tuple[int, Columns]:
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


def listed_in(source: Source, name_columns: str | None) -> Iterator[Listed]:
    if not (lines := list(_lines(source))):
        return iter(())
    if name_columns:
        header, columns = _as_chosen(lines, name_columns)
        return _in_columns(lines[header + 1 :], _separator(lines[max(header, 0)][0]), columns)
    tops = [columns_of(_cells(line)) for line, _ in lines[:_LINES_ABOVE_HEADER]]
    named = [index for index, columns in enumerate(tops) if columns.name]
    # A title such as "Students" may stand above the header, which has more that is known.
    header = max(named, key=lambda index: (tops[index].known, tops[index].width), default=-1)
    if header >= 0 and tops[header].width > 1:
        below, separator = lines[header + 1 :], _separator(lines[header][0])
        _check_whole_names(list(_rows(below, separator)), tops[header])
        return _in_columns(below, separator, tops[header])
    # A single column's header has at most a title above it. Further down, "Student" is somebody's name.
    uncommented = [
        index for index, (line, _) in enumerate(lines[: len(tops)]) if not line.lstrip().startswith("#")
    ]
    header = max(
        (index for index in uncommented[:2] if tops[index].known == tops[index].width == 1), default=-1
    )
    if header < 0 and source.is_file:
        _check_no_title(lines)
    return _one_a_line(lines[header + 1 :])
