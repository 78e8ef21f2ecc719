"""Who gets an exercise, and what comes back."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rltrace.model.errors import InputError, Problem
from rltrace.model.quantities import Claim

KEY_FILE, STUDENT_FOLDER, ANSWERS_FILE = "scenario.yaml", "student", "answers.yaml"
SEED_FILE, OWNER_FILE = "seed.txt", "student.yaml"
SHEET, SOLUTION, BANK = "sheet", "solution", "moodle"  # before their endings


class Owner(NamedTuple):
    variant: str  # the name of its folder
    student: str = ""
    email: str = ""
    ids: Mapping[str, str] = {}  # by the title of their column in the class list


class AnswerSheet(NamedTuple):
    file: str
    owner: Owner
    claims: Sequence[Claim]
    problems: Sequence[Problem] = ()  # lines that cannot be read, on a sheet whose other lines can
    conflicts: Sequence[Problem] = ()  # about whose work it is, or whether it is all of it

    @property
    def faults(self) -> list[Problem]:
        return [*self.conflicts, *self.problems]


class Unmarked(NamedTuple):
    """Something that was handed in and cannot be marked."""

    file: str
    owner: Owner
    error: InputError


def folder_name(text: str, detail: str = "") -> str:
    """Only letters, digits and hyphens, so no text can choose a path.

    The hash keeps different names apart, and a `detail` such as the email keeps namesakes apart.
    """
    folded = text.casefold()
    letters = unicodedata.normalize("NFKD", folded).encode("ascii", "ignore").decode()
    words = "-".join(re.findall("[a-z0-9]+", letters))[:32].strip("-") or "student"
    hashed = f"{folded}\n{detail}" if detail else folded
    return f"{words}-{hashlib.sha256(hashed.encode('utf-8', 'replace')).hexdigest()[:8]}"
