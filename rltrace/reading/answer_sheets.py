"""Answer sheets, and the scenario that each is marked against."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rltrace.model.coursework import (
    ANSWERS_FILE,
    BANK,
    KEY_FILE,
    SHEET,
    SOLUTION,
    STUDENT_FOLDER,
    AnswerSheet,
    Owner,
    folder_name,
)
from rltrace.model.errors import InputError, Place, Source, listed, quoted
from rltrace.model.scenario import Scenario
from rltrace.reading.claims import ClaimReader
from rltrace.reading.document import parse
from rltrace.reading.files import YAML_ENDINGS, files_in, find_scenario
from rltrace.reading.keys import key_name
from rltrace.reading.nodes import Node, Scalar, entries, scalar
from rltrace.reading.text import as_typed_for_yaml, read_text
from rltrace.reading.values import prose, tidy

_ABOUT_THE_SHEET = {"variant": "variant", "student": "student", "name": "student"}
_WRAPPERS = ("expect", "answers")
_NO_SPACE_AFTER_COLON = re.compile(r"^( *\w[^:\n]*):(?=[^\s:][^:\n]*$)", re.MULTILINE)
_SHEET_ENDINGS = (*YAML_ENDINGS, *(f"{ending}.txt" for ending in YAML_ENDINGS))  # as Notepad saves them


def sheet_files(given: Sequence[str]) -> tuple[list[Path], list[Path]]:
    """The sheets; and the other files of the folders given, unless they are a worksheet's own."""
    sheets: list[Path] = []
    others: list[Path] = []
    for path in map(Path, given):
        if not os.path.isdir(path):
            sheets.append(path)
            continue
        files = [file for file in files_in(path) if file.name != KEY_FILE]
        if not (found := [file for file in files if file.name.lower().endswith(_SHEET_ENDINGS)]):
            raise InputError("there is no .yaml file in this folder", Place(Source(str(path))))
        sheets += found
        others += sorted(file for file in {*files} - {*found} if file.stem not in (SHEET, SOLUTION, BANK))
    return list(dict.fromkeys(sheets)), others


class UnreadSheet:
    """As far as a sheet can be read before its scenario is known."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.about: dict[str, Scalar] = {}
        self.moments: list[tuple[Scalar, Node]] = []
        source = as_typed_for_yaml(str(path), read_text(path))
        document = parse(source._replace(text=_NO_SPACE_AFTER_COLON.sub(r"\1: ", source.text)))
        for key, node in entries(document, "step 1: …"):
            name = key_name(key.text)
            if name in ("world", "algorithm"):
                mend = "The scenario comes first: rltrace grade FILE ANSWERS..."
                raise InputError("this is a scenario, not an answer sheet", key.place, mend)
            if name in _WRAPPERS:
                self.moments += entries(node, "step 1: …")
            elif name not in _ABOUT_THE_SHEET:
                self.moments.append((key, node))
            elif self.about.setdefault(_ABOUT_THE_SHEET[name], scalar(node, "text")) is not node:
                raise InputError(f"the {_ABOUT_THE_SHEET[name]} is given twice", key.place, "Remove one.")

    def says(self, key: str) -> str:
        return tidy(prose(self.about[key])) if key in self.about else ""

    def read(self, scenario: Scenario, variant: str) -> AnswerSheet:
        reader = ClaimReader(scenario, "answers")
        claims = reader.by_moment(self.moments)
        return AnswerSheet(
            str(self.path), Owner(variant, self.says("student")), claims, reader.problems.found
        )


def _plain(variant: str) -> str:
    """A spreadsheet or another YAML program may have turned 007 into 7."""
    return variant.casefold().lstrip("0")


class Keys:
    """The FILE of `grade`: one scenario, one variant of a worksheet, or a whole worksheet."""

    def __init__(self, given: str) -> None:
        if os.path.isdir(given):
            paths = [*Path(given).glob(KEY_FILE)] or sorted(Path(given).glob(f"*/{KEY_FILE}"))
        else:
            paths = [find_scenario(given)]
        if not paths:
            mend = "Name a scenario, or a folder that 'rltrace worksheet' made."
            raise InputError(f"there is no {KEY_FILE} in this folder", Place(Source(given)), mend)
        is_variant = paths[0].name == KEY_FILE and (paths[0].parent / STUDENT_FOLDER / ANSWERS_FILE).exists()
        self.is_worksheet = is_variant or os.path.isdir(given)
        self.paths = {path.absolute().parent.name if self.is_worksheet else "": path for path in paths}
        self._by_plain_name = {_plain(variant): variant for variant in self.paths}

    def _hints(self, sheet: UnreadSheet) -> Iterator[str]:
        """What else may tell a sheet's variant, where it does not say."""
        if student := sheet.says("student"):
            yield folder_name(student)
        yield from (sheet.path.stem, folder_name(tidy(sheet.path.stem)))
        yield from (folder.name for folder in sheet.path.absolute().parents[:2])

    def variant_of(self, sheet: UnreadSheet) -> str:
        if not self.is_worksheet:
            return ""
        known = self._by_plain_name
        if not (said := sheet.says("variant")):
            hinted = next((known[name] for name in map(_plain, self._hints(sheet)) if name in known), None)
            if hinted is None and len(self.paths) > 1:
                mend = f"Put back the line from the blank sheet, such as 'variant: {next(iter(self.paths))}'."
                raise InputError("the sheet does not say its variant", Place(Source(str(sheet.path))), mend)
            return hinted or next(iter(self.paths))
        place, own = sheet.about["variant"].place, folder_name(sheet.says("student"))
        if _plain(said) not in known:
            raise InputError(
                f"there is no variant {quoted(said)} here", place, f"There are {listed(self.paths, 4)}."
            )
        if own in self.paths and own != known[_plain(said)]:
            raise InputError(f"this student's variant is {own}, not {quoted(said)}", place)
        return known[_plain(said)]
