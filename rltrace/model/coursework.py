"""Who gets an exercise, and what comes back."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rltrace.model.errors import Problem
from rltrace.model.quantities import Claim

KEY_FILE, STUDENT_FOLDER, ANSWERS_FILE = "scenario.yaml", "student", "answers.yaml"
SHEET, SOLUTION, BANK = "sheet", "solution", "moodle"  # before their endings


class Owner(NamedTuple):
    variant: str  # the name of its folder
    student: str = ""


class AnswerSheet(NamedTuple):
    file: str
    owner: Owner
    claims: Sequence[Claim]
    problems: Sequence[Problem] = ()  # lines that cannot be read, on a sheet whose other lines can


def folder_name(text: str) -> str:
    """Only letters, digits and hyphens, so no text can choose a path. The hash keeps names apart."""
    folded = text.casefold()
    letters = unicodedata.normalize("NFKD", folded).encode("ascii", "ignore").decode()
    words = "-".join(re.findall("[a-z0-9]+", letters))[:32].strip("-") or "student"
    return f"{words}-{hashlib.sha256(folded.encode('utf-8', 'replace')).hexdigest()[:8]}"
