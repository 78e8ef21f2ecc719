"""The files that were handed in, and what a course platform's names for them say."""

import os
import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from rltrace.model.coursework import ANSWERS_FILE, KEY_FILE, SHEET, SOLUTION, STUDENT_FOLDER
from rltrace.reading.files import YAML_ENDINGS, files_in

_SHEET_ENDINGS = (*YAML_ENDINGS, *(f"{ending}.txt" for ending in YAML_ENDINGS))  # as Notepad saves them
_OF_THE_SYSTEM = ("thumbs.db", "desktop.ini", "__macosx")
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>[0-9]+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(r"(?P<name>[^_]*[^\W\d_][^_]*)_(?:(?i:late)_)?(?P<number>[0-9]+)_[0-9]{3,}_(?P<file>.+)")


class Sender(NamedTuple):
    platform: str
    name: str  # Canvas runs the family name and the given name together.
    number: str  # Moodle's participant, or Canvas's ID


class Submission(NamedTuple):
    path: Path
    sender: Sender | None
    name: str  # the file's own, without what the platform put before it
    folders: Sequence[str]  # those that hold this person's files alone, innermost first

    @property
    def is_named_as_a_sheet(self) -> bool:
        return self.name.lower().endswith(_SHEET_ENDINGS) and self.name.lower() != KEY_FILE

    @property
    def is_named_as_a_handout(self) -> bool:
        stem = self.name.lower().partition(".")[0]
        return not self.is_named_as_a_sheet and stem in (SHEET, SOLUTION, Path(KEY_FILE).stem)


def _sender_of(path: Path) -> tuple[Sender | None, str]:
    """The outermost name counts, since a student chooses the names within."""
    for part in path.absolute().parts:
        is_file = part == path.name
        if named := _MOODLE.fullmatch(part):
            return Sender("Moodle", named["name"], named["number"]), named["file"] if is_file and named[
                "file"
            ] else path.name
    if named := _CANVAS.fullmatch(path.name):
        return Sender("Canvas", named["name"], named["number"]), named["file"]
    return None, path.name


def _with_folders(paths: Sequence[Path]) -> list[Submission]:
    """A folder is one person's if it has no other sheet, or if the sheet still has the name it was given."""
    found = [Submission(path, *_sender_of(path), ()) for path in paths]
    sheets_in = Counter(each.path.absolute().parent for each in found if each.is_named_as_a_sheet)

    def folders(each: Submission) -> list[str]:
        inner, *outer = each.path.absolute().parents[:2]
        if sheets_in[inner] > 1 and not each.name.startswith(Path(ANSWERS_FILE).stem):
            return []
        return [inner.name, *(folder.name for folder in outer if inner.name == STUDENT_FOLDER)]

    return [each._replace(folders=folders(each)) for each in found]


def submissions_in(
    given: Sequence[str], is_ours: Callable[[Path], bool]
) -> tuple[list[Submission], list[Path]]:
    """What is to be marked or reported; and the other files of those who also handed in a sheet."""
    named = {Path(each) for each in given if not os.path.isdir(each)}
    tops = {Path(each) for each in given} - named
    paths = [path for each in map(Path, given) for path in (files_in(each) if each in tops else [each])]
    every = _with_folders(
        [
            path
            for path in dict.fromkeys(paths)
            if path in named
            or not (is_ours(path) or any(part.lower() in _OF_THE_SYSTEM for part in path.parts))
        ]
    )
    homes = {each.path.parent for each in every if each.name.lower().startswith(ANSWERS_FILE)}

    def person(each: Submission) -> Hashable:
        is_personal = each.path.parent in homes and (
            each.path.parent not in tops or each.is_named_as_a_handout
        )
        is_personal = is_personal or (
            each.path.parent in homes and each.name.lower().startswith(ANSWERS_FILE)
        )
        return each.sender or (
            each.path.parent if is_personal else (each.path.parent, each.name.partition(".")[0])
        )

    with_a_sheet = {person(each) for each in every if each.is_named_as_a_sheet}
    extras = [each.path for each in every if not each.is_named_as_a_sheet and person(each) in with_a_sheet]
    passed_over = set(extras) - named
    return [each for each in every if each.path not in passed_over], [p for p in extras if p in passed_over]
