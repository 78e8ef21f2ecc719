"""The files that were handed in, and what a course platform's names for them say."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from rltrace.model.coursework import ANSWERS_FILE, KEY_FILE, SHEET, SOLUTION
from rltrace.reading.files import YAML_ENDINGS, files_in

_SHEET_ENDINGS = (*YAML_ENDINGS, *(f"{ending}.txt" for ending in YAML_ENDINGS))  # as Notepad saves them
_OF_THE_SYSTEM = {"thumbs.db", "desktop.ini", "__macosx"}
_NEAREST_FOLDERS = 3
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>[0-9]+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# After the student's number comes the file's, and a year there marks a name that somebody made up.
_CANVAS = re.compile(
    r"(?P<name>[^_]*[^\W\d_][^_]*)_(?i:late_)?(?P<number>[0-9]+)_(?!20[0-9]{2}_)[0-9]{3,}_(?P<file>.+)"
)


class Sender(NamedTuple):
    platform: str
    name: str  # Canvas runs the family name and the given name together.
    number: str  # Moodle's participant, or Canvas's ID


class Folder(NamedTuple):
    name: str
    sheets: int  # in it and below it


class Submission(NamedTuple):
    path: Path
    name: str  # the file's own, without what the platform put before it
    sender: Sender | None = None
    folders: Sequence[Folder] = ()  # the nearest ones, innermost first
    extras: Sequence[Path] = ()  # the same person's other files

    @property
    def stem(self) -> str:
        return self.name.lower().partition(".")[0]

    @property
    def is_named_as_a_sheet(self) -> bool:
        return self.name.lower().endswith(_SHEET_ENDINGS) and self.name.lower() != KEY_FILE

    @property
    def is_named_as_a_handout(self) -> bool:
        return not self.is_named_as_a_sheet and self.stem in (SHEET, SOLUTION, Path(KEY_FILE).stem)

    @property
    def is_named_as_given(self) -> bool:
        """Everybody's blank sheet has the same name, so whose it is can only be told by its folder."""
        return self.stem == Path(ANSWERS_FILE).stem


def _sender(platform: str, named: re.Match[str]) -> Sender:
    # With anonymous marking, Moodle calls everybody "Participant".
    is_anonymous = platform == "Moodle" and named["name"].casefold() == "participant"
    return Sender(
        platform, f"{named['name']} {named['number']}" if is_anonymous else named["name"], named["number"]
    )


def _submission(path: Path) -> Submission:
    """The outermost name counts, since a student chooses the names within."""
    for folder in path.absolute().parent.parts:
        if named := _MOODLE.fullmatch(folder):
            return Submission(path, path.name, _sender("Moodle", named))
    for platform, pattern in (("Moodle", _MOODLE), ("Canvas", _CANVAS)):
        if named := pattern.fullmatch(path.name):
            return Submission(path, named["file"], _sender(platform, named))
    return Submission(path, path.name)


def _with_folders(every: Sequence[Submission]) -> list[Submission]:
    nearest = [each.path.absolute().parents[:_NEAREST_FOLDERS] for each in every]
    pairs = list(zip(every, nearest, strict=True))
    sheets = Counter(folder for each, folders in pairs if each.is_named_as_a_sheet for folder in folders)
    return [each._replace(folders=[Folder(f.name, sheets[f]) for f in folders]) for each, folders in pairs]


def _with_extras(every: Sequence[Submission], tops: Collection[Path]) -> list[Submission]:
    """Each sheet, with its owner's files that are no sheets. `tops` are the folders of a whole class."""
    homes = {each.path.parent for each in every if each.is_named_as_given and each.folders[0].sheets == 1}

    def person(each: Submission) -> Hashable:
        folder = each.path.parent
        is_from_the_handout = each.is_named_as_given or each.is_named_as_a_handout
        is_at_home = folder in homes and (folder not in tops or is_from_the_handout)
        return each.sender or (folder if is_at_home else (folder, each.path.stem.lower()))

    others = defaultdict[Hashable, list[Path]](list)
    for each in every:
        if not each.is_named_as_a_sheet:
            others[person(each)].append(each.path)
    return [
        each._replace(extras=others[person(each)]) if each.is_named_as_a_sheet else each for each in every
    ]


def submissions_in(
    given: Sequence[str], is_ours: Callable[[Path], bool]
) -> tuple[list[Submission], list[Path]]:
    """What is to be marked or reported, and what is passed over. A file that is named is always marked."""
    paths = list(map(Path, given))
    tops = {path for path in paths if os.path.isdir(path)}

    def handed_in(folder: Path) -> list[Path]:
        found = (path for path in files_in(folder) if not is_ours(path))
        return [path for path in found if _OF_THE_SYSTEM.isdisjoint(map(str.lower, path.parts))]

    files = dict.fromkeys(file for path in paths for file in (handed_in(path) if path in tops else [path]))
    every = _with_extras(_with_folders(list(map(_submission, files))), tops)
    extras = {path for each in every for path in each.extras} - set(paths)
    return [each for each in every if each.path not in extras], sorted(extras)
