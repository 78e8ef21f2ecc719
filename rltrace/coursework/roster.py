"""Finding a student's variant by their name, their email or an id."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations

from rltrace.coursework.submissions import Sender
from rltrace.coursework.worksheets import name_in
from rltrace.model.coursework import Owner, folder_name
from rltrace.parsing.values import as_keyword, tidy

_SHORTEST_ID = 4  # A shorter number in a file's name is as likely to count weeks or attempts.
_MOST_WORDS = 8
_PLATFORM_OF_COLUMN = {"identifier": "Moodle", "id": "Canvas"}


def _words(name: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in decomposed if not unicodedata.combining(c)))


def spellings(name: str) -> set[str]:
    """Platforms drop spaces and accents, and some put the family name first."""
    words = _words(name)
    return {"".join(words[first:] + words[:first]) for first in range(min(len(words), _MOST_WORDS))}


class Roster:
    """A search gives a set of variants, which has several for namesakes."""

    def __init__(self, owners: Mapping[str, Owner]) -> None:
        self.owners = owners
        self._by_name, self._by_id = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        self._by_number = defaultdict[tuple[str, str], set[str]](set)
        for variant, owner in owners.items():
            for spelling in spellings(owner.student or name_in(variant)):
                self._by_name[spelling].add(variant)
            for text in (owner.email, owner.email.partition("@")[0], *owner.ids.values()):
                if len(text) >= _SHORTEST_ID:
                    self._by_id["".join(_words(text))].add(variant)
            for title, text in owner.ids.items():
                if platform := _PLATFORM_OF_COLUMN.get(as_keyword(title)):
                    # Moodle writes "Participant 7".
                    self._by_number[platform, text.rpartition(" ")[2]].add(variant)

    def called(self, text: str) -> set[str]:
        """The text may be a name, an email, an id or the variant itself."""
        spelling = "".join(_words(text))
        known = {text} & self.owners.keys() or self._by_name.get(spelling) or self._by_id.get(spelling)
        return known or {folder_name(tidy(text))} & self.owners.keys()

    def named_in(self, text: str) -> set[str]:
        """As in Full_Name_hw3. One word alone is too likely to mean something else."""
        words = _words(text)[: 2 * _MOST_WORDS]
        runs = (
            words[first:last] for first, last in combinations(range(len(words) + 1), 2) if last - first > 1
        )
        return self.called(text) or set().union(*(self._by_name.get("".join(run), ()) for run in runs))

    def of_sender(self, sender: Sender) -> set[str]:
        by_name = self.called(sender.name)
        by_number = self._by_number.get((sender.platform, sender.number), set())
        return by_name & by_number or by_name or by_number
