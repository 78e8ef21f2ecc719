"""What `worksheet` wrote, read back: the keys, their owners and the seed."""

import os
import re
from functools import cached_property
from pathlib import Path

from rltrace.model.coursework import (
    ANSWERS_FILE,
    BANK,
    KEY_FILE,
    OWNER_FILE,
    SEED_FILE,
    SHEET,
    SOLUTION,
    STUDENT_FOLDER,
    Owner,
)
from rltrace.model.errors import InputError, Place, Source
from rltrace.parsing.document import read_document
from rltrace.parsing.fields import key_name
from rltrace.parsing.nodes import Node, entries
from rltrace.parsing.values import prose, whole_number
from rltrace.reading.files import find_scenario

_OF_A_STUDENT = re.compile(r"(.+)-[0-9a-f]{8}")


def _fields(path: Path) -> dict[str, Node]:
    return {key_name(key.text): node for key, node in entries(read_document(path), "name: …")}


def keys_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*/{KEY_FILE}"))


def owner_of(folder: Path) -> Owner:
    """A worksheet of format 1 has no file about the owner, so the folder's name stands for theirs."""
    variant = folder.absolute().name
    if not (folder / OWNER_FILE).is_file():
        return Owner(variant)
    fields = _fields(folder / OWNER_FILE)
    name, email = (prose(fields[key]) if key in fields else "" for key in ("name", "email"))
    ids = {key.text: prose(node) for key, node in entries(fields["ids"], "ID: 7")} if "ids" in fields else {}
    return Owner(variant, name, email, ids)


def name_in(variant: str) -> str:
    """The letters of its student's name, or nothing for a numbered variant."""
    return named[1].replace("-", " ") if (named := _OF_A_STUDENT.fullmatch(variant)) else ""


def seed_of(folder: Path) -> int | None:
    """None for a folder with no worksheet. One of format 1 has its seed in each key, unless that was 0."""
    keys = keys_in(folder)
    if not (path := folder / SEED_FILE).is_file() and not keys:
        return None
    fields = _fields(path if path.is_file() else keys[0])
    if "seed" not in fields and path.is_file():
        raise InputError("the seed is missing", Place(Source(str(path))), "Give one with --set seed=.")
    return whole_number(fields["seed"], "seed", least=0) if "seed" in fields else 0


class Keys:
    """The FILE of `grade`: one scenario, one variant of a worksheet, or a whole worksheet."""

    def __init__(self, given: str) -> None:
        paths = (
            [*Path(given).glob(KEY_FILE)] or keys_in(Path(given))
            if os.path.isdir(given)
            else [find_scenario(given)]
        )
        if not paths:
            mend = "Name a scenario, or a folder that 'rltrace worksheet' made."
            raise InputError(f"there is no {KEY_FILE} in this folder", Place(Source(given)), mend)
        is_variant = paths[0].name == KEY_FILE and (paths[0].parent / STUDENT_FOLDER / ANSWERS_FILE).exists()
        self.is_worksheet = is_variant or os.path.isdir(given)
        self.paths = {path.absolute().parent.name if self.is_worksheet else "": path for path in paths}
        self._files = {path.resolve() for path in paths}
        self._homes = {path.parent for path in self._files if self.is_worksheet}

    @cached_property
    def owners(self) -> dict[str, Owner]:
        """Those of the variants that were each made for one student."""
        return {variant: owner_of(path.parent) for variant, path in self.paths.items() if name_in(variant)}

    def is_own_file(self, path: Path) -> bool:
        """Whether `worksheet` wrote it here. The blank answers do not count: they may be filled in place."""
        path = path.resolve()
        if path.parent in self._homes:
            return path.name in (KEY_FILE, OWNER_FILE) or path.stem == SOLUTION
        if path.parent.name == STUDENT_FOLDER and path.parent.parent in self._homes:
            return path.stem == SHEET
        is_at_top = path.name in (SEED_FILE, f"{BANK}.xml") and any(
            home.parent == path.parent for home in self._homes
        )
        return is_at_top or path in self._files
