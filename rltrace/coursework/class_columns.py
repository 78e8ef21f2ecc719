"""Which columns of a class list hold the name, the email and the ids."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rltrace.parsing.values import tidy

# The titles are in lower case, without spaces, punctuation or accents.
_FULL_NAME = re.compile(
    r"(full|students?|participant|display|sortable)names?|names|vollstandigername|nomcomplet|nombrecompleto"
)
_NAME = re.compile(
    r"name|nom|nombre|nome|naam|na[mv]n|jmeno"
)  # all of it, or the part that no other column has
_PERSON = re.compile(r"students?|participants?|teilnehmer(in|innen)?|studierende")  # a name, or perhaps an id
_GIVEN_NAME = re.compile(
    r"(first|given|fore)(names?)?|vornamen?|prenom|voornaam|forna[mv]n|krestnijmeno|imie"
)
_FAMILY_NAME = re.compile(
    r"(last|family|sur)(names?)?|nachname|familienname|nomdefamille|apell?idos?|cognome|sobrenome|"
    r"achternaam|e[ft]terna[mv]n|prijmeni|nazwisko"
)
_EMAIL = re.compile(r".*(mail|correo|courriel).*")
_ID = re.compile(
    r"(student|user|sisuser|sislogin|integration|login|orgdefined)?(id|idnumber)|identifier|(user|login)(name)?|"
    r"student(number|no)|matrikelnummer|matrikelnr|idnummer|anmeldename"
)


def plain_title(title: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", title.casefold().replace("#", "no")))


class Columns(NamedTuple):
    titles: Sequence[str]
    name: Sequence[int]
    email: int | None
    ids: Sequence[int]

    @property
    def known(self) -> int:
        """How many of them are understood."""
        return len(self.name) + len(self.ids) + (self.email is not None)

    @property
    def width(self) -> int:
        return sum(map(bool, self.titles))

    @property
    def is_canvas(self) -> bool:
        first, *others = map(plain_title, self.titles)
        return first in ("student", "lastname", "firstname") and {"id", "section"} <= set(others)


def _name_columns(titles: Sequence[str], others: int) -> list[int]:
    """`others` is the number of columns that are known to hold an email or an id."""
    full, name, person, given, family = (
        [index for index, title in enumerate(titles) if pattern.fullmatch(title)][:1]
        for pattern in (_FULL_NAME, _NAME, _PERSON, _GIVEN_NAME, _FAMILY_NAME)
    )
    if given and family:
        return sorted(given + family)
    if full or name:
        return full or sorted(name + given + family)
    if person:
        return person
    # A column of unknown meaning may hold the other half of the name.
    if (given or family) and len([*filter(None, titles)]) == others + 1:
        return given or family
    # With anonymous marking, Moodle gives only "Participant 7".
    return [] if given or family or "identifier" not in titles else [titles.index("identifier")]


def columns_of(cells: Sequence[str]) -> Columns:
    """A row with an email is no header, even if one of its cells says "Student"."""
    titles = [] if any("@" in cell for cell in cells) else list(map(plain_title, cells))
    email = next((index for index, title in enumerate(titles) if _EMAIL.fullmatch(title)), None)
    ids = [index for index, title in enumerate(titles) if _ID.fullmatch(title)]
    return Columns(list(map(tidy, cells)), _name_columns(titles, len(ids) + (email is not None)), email, ids)
