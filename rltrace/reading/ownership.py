"""Whose a sheet is, and so which variant it is held to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from rltrace.model.coursework import AnswerSheet, Owner, folder_name
from rltrace.model.errors import InputError, Place, Problem, Source, listed, quoted
from rltrace.reading.answer_sheets import UnreadSheet
from rltrace.reading.submissions import Sender, Submission
from rltrace.reading.values import as_keyword, tidy
from rltrace.reading.worksheets import Keys, name_in

_SHORTEST_ID = 4  # A shorter number in a name is as likely to count weeks or attempts.


def _words(name: str) -> list[str]:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c)
    )
    return re.findall(r"[^\W_]+", letters)


def spellings(name: str) -> set[str]:
    """Platforms drop spaces and accents, and some put the family name first."""
    words = _words(name)
    return {"".join(words[first:] + words[:first]) for first in range(min(len(words), 8))}


def _plain(variant: str) -> str:
    """A spreadsheet or another YAML program may have turned 007 into 7."""
    return variant.casefold().lstrip("0")


class Ownership:
    def __init__(self, keys: Keys) -> None:
        self.keys, self.owners = keys, keys.owners
        self._by_plain_name = {_plain(variant): variant for variant in keys.paths}
        self._by_name = defaultdict[str, set[str]](set)
        self._by_id = defaultdict[tuple[str, str], set[str]](set)
        for variant, owner in self.owners.items():
            ids = [
                text
                for text in (owner.email, owner.email.partition("@")[0], *owner.ids.values())
                if len(text) >= _SHORTEST_ID
            ]
            for spelling in {
                *spellings(owner.student or name_in(variant)),
                *("".join(_words(text)) for text in ids),
            }:
                self._by_name[spelling].add(variant)
            for title, text in owner.ids.items():
                platform = {"identifier": "Moodle", "id": "Canvas"}.get(as_keyword(title), "")
                self._by_id[platform, text.rpartition(" ")[2]].add(variant)

    def _called(self, name: str) -> set[str]:
        """The variants of those who have this name, email or id."""
        known = self._by_name.get("".join(_words(name)))
        return known or {folder_name(tidy(name))} & self.owners.keys()

    def _of_sender(self, sender: Sender) -> set[str]:
        by_name, by_id = self._called(sender.name), self._by_id.get((sender.platform, sender.number), set())
        return by_name & by_id or by_name or by_id

    def _by_path(self, submission: Submission) -> tuple[set[str], str]:
        """The variants that the file's place allows, if it tells, and what told."""
        if submission.sender:
            return self._of_sender(submission.sender), f"{submission.sender.platform}'s name for the file"
        for folder in submission.folders:
            if found := {folder} & self.keys.paths.keys() or self._called(folder):
                return found, f"the folder {folder}"
        stem = re.sub(r"(\.[A-Za-z]{2,4})+$", "", submission.name)
        return {stem} & self.owners.keys() or self._called(stem) or self._called(
            Path(submission.name).stem
        ), "the file's name"

    def _owner(self, variant: str, submission: Submission, typed: str = "") -> Owner:
        owner = self.owners.get(variant, Owner(variant))
        sender = submission.sender.name if submission.sender else ""
        is_the_senders = not sender or bool(spellings(sender) & spellings(typed))
        return owner._replace(student=owner.student or (typed if typed and is_the_senders else sender))

    def of_unmarked(self, submission: Submission) -> Owner:
        variants, _ = self._by_path(submission) if self.keys.is_worksheet else (set(), "")
        return self._owner(next(iter(variants)) if len(variants) == 1 else "", submission)

    def of_sheet(self, submission: Submission, sheet: UnreadSheet) -> tuple[Owner, list[Problem]]:
        """With the conflicts between what the sheet says and what is known."""
        student, said = sheet.says("student"), sheet.says("variant")
        if not self.keys.is_worksheet:
            return self._owner("", submission, student), []
        place = sheet.about["variant"].place if said else Place(Source(sheet.name))
        claimed, (allowed, source) = (
            self._by_plain_name.get(_plain(said)) if said else None,
            self._by_path(submission),
        )
        problems = list(self._about_the_sender(submission, student, allowed))
        if not allowed:
            allowed, source = self._called(student), "the sheet's own name"
        if len(allowed) > 1 and claimed not in allowed:
            cause = "several students have this name, and the sheet says the variant of none of them"
            raise InputError(cause, place, "Put back the line 'variant' from the blank sheet.")
        variant = claimed if claimed in allowed or not allowed else next(iter(allowed))
        if said and variant and claimed != variant:
            cause = f"by {source}, this student's variant is {variant}, not {quoted(said)}"
            problems.append(Problem(cause, place, "The sheet is marked against the student's own variant."))
        variant = variant or self._without_a_sign(submission, said, place)
        return self._owner(variant, submission, student), problems

    def _about_the_sender(self, submission: Submission, student: str, allowed: set[str]) -> Iterator[Problem]:
        whole, named = Place(Source(str(submission.path))), self._called(student)
        if submission.sender and len(self.owners) > 1 and not allowed:
            yield Problem(
                f"{quoted(submission.sender.name)} is not on the class list",
                whole,
                "Check whose sheet it is.",
            )
        elif allowed and named and not allowed & named:
            yield Problem(f"the sheet has the name of another student, {quoted(student)}", whole)

    def _without_a_sign(self, submission: Submission, said: str, place: Place) -> str:
        """Where neither the sheet nor the class list tells a variant that there is."""
        variants = self.keys.paths
        if said:
            # Students may see this message, and a named variant would tell them a classmate's.
            mend = (
                "Put back the line from the blank sheet."
                if self.owners
                else f"There are {listed(variants, 4)}."
            )
            raise InputError(f"there is no variant {quoted(said)} here", place, mend)
        if variant := self._by_plain_name.get(_plain(submission.name.partition(".")[0])):
            return variant
        if len(variants) > 1:
            raise InputError(
                "the sheet does not say its variant",
                place,
                "Put back the line 'variant' from the blank sheet.",
            )
        return next(iter(variants))


def shared_sheets(keys: Keys, sheets: Sequence[tuple[Submission, AnswerSheet, str]]) -> dict[str, Problem]:
    """By file, the sheets that may be somebody else's. Each comes with the name that is typed on it."""
    by_variant = defaultdict[str, list[str]](list)
    senders = {
        spelling: each.sender
        for each, _, _ in sheets
        if each.sender
        for spelling in spellings(each.sender.name)
    }
    found = {}
    for submission, sheet, typed in sheets:
        by_variant[sheet.owner.variant].append(sheet.file)
        names, own = spellings(typed), spellings(submission.sender.name) if submission.sender else set()
        if own and not keys.owners and not names & own and names & senders.keys():
            found[sheet.file] = f"the sheet has the name of another student, {quoted(typed)}"
    for variant, files in by_variant.items():
        for file in files if len(files) > 1 and variant in keys.owners else ():
            others = listed([other for other in files[:5] if other != file], 3)
            found[file] = f"the variant {variant} is one student's own, and is also used by {others}"
    return {file: Problem(cause, Place(Source(file))) for file, cause in found.items()}
