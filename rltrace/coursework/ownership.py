"""Whose a sheet is, and so which variant it is held to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rltrace.coursework.answer_sheets import UnreadSheet
from rltrace.coursework.roster import Roster, spellings
from rltrace.coursework.submissions import Submission
from rltrace.coursework.worksheets import Keys
from rltrace.model.coursework import STUDENT_FOLDER, Owner
from rltrace.model.errors import InputError, Place, Problem, Source, listed, quoted

_ENDINGS = re.compile(r"(\.ya?ml)?(\.\w+)?$", re.IGNORECASE)
_MOST_ATTEMPTS = 3  # A folder with more sheets is no student's own, whatever it is called.
_PUT_IT_BACK = "Put back the line 'variant' from the blank sheet."


class _Sign(NamedTuple):
    """What tells whose a sheet is, and the variants that it allows. Nothing tells if there are none."""

    source: str
    variants: set[str]


class Signed(NamedTuple):
    submission: Submission
    variant: str
    typed_name: str


def _plain(variant: str) -> str:
    """A spreadsheet or another YAML program may have turned 007 into 7."""
    return variant.casefold().lstrip("0")


def _whole(submission: Submission) -> Place:
    return Place(Source(str(submission.path)))


def _of_another(submission: Submission, typed_name: str) -> Problem:
    return Problem(f"the sheet has the name of another student, {quoted(typed_name)}", _whole(submission))


class Ownership:
    def __init__(self, keys: Keys) -> None:
        self.keys, self.roster = keys, Roster(keys.owners)
        self._by_plain_name = {_plain(variant): variant for variant in keys.paths}

    def _sign_in_path(self, submission: Submission) -> _Sign:
        if (sender := submission.sender) and (variants := self.roster.of_sender(sender)):
            return _Sign(f"{sender.platform}'s name for the file", variants)
        inner = [folder for folder in submission.folders if folder.name != STUDENT_FOLDER][:1]
        for name, sheets in submission.folders:
            is_a_variants = (name, sheets) in inner and sheets <= 1 and name in self.keys.paths
            variants = {name} if is_a_variants else self.roster.named_in(name)
            if variants and sheets <= _MOST_ATTEMPTS:
                return _Sign(f"the folder {name}", variants)
        return _Sign("the file's name", self.roster.named_in(_ENDINGS.sub("", submission.name)))

    def _owner(self, variant: str, submission: Submission, typed_name: str) -> Owner:
        """The class list names the student; or else the platform does, unless the sheet agrees with it."""
        owner, sender = self.keys.owners.get(variant, Owner(variant)), submission.sender
        is_typed = not sender or spellings(sender.name) & spellings(typed_name)
        return owner._replace(
            student=owner.student or (sender.name if sender and not is_typed else typed_name)
        )

    def of_unmarked(self, submission: Submission, typed_name: str) -> Owner:
        variants = self._sign_in_path(submission).variants
        return self._owner(min(variants) if len(variants) == 1 else "", submission, typed_name)

    def of_sheet(self, submission: Submission, sheet: UnreadSheet) -> tuple[Owner, list[Problem]]:
        """With the conflicts between what the sheet says and what is known."""
        typed_name, said = sheet.says("student"), sheet.says("variant")
        if not self.keys.is_worksheet:
            return self._owner("", submission, typed_name), []
        place = sheet.about["variant"].place if said else _whole(submission)
        claimed = self._by_plain_name.get(_plain(said)) if said else None
        in_path, in_name = self._sign_in_path(submission), self.roster.called(typed_name)
        is_anothers = in_path.variants and in_name and not in_path.variants & in_name
        conflicts = [_of_another(submission, typed_name)] if is_anothers else []
        source, allowed = in_path if in_path.variants else _Sign("the name on the sheet", in_name)

        if not allowed or claimed in allowed:
            variant = claimed or self._last_resort(submission, said, place)
        elif len(allowed) > 1:
            cause = "several students have this name, and the sheet says the variant of none of them"
            raise InputError(cause, place, _PUT_IT_BACK)
        else:
            (variant,) = allowed
            if said:
                cause = f"by {source}, this student's variant is {variant}, not {quoted(said)}"
                conflicts.append(Problem(cause, place, "The sheet is marked against the student's own."))
        return self._owner(variant, submission, typed_name), conflicts

    def _last_resort(self, submission: Submission, said: str, place: Place) -> str:
        """A sheet that says no variant may be called after one, as 3.yaml is."""
        variants = self.keys.paths
        if said:
            # Students may see this message, and it must not tell them a classmate's variant.
            mend = _PUT_IT_BACK if self.keys.owners else f"There are {listed(variants, 4)}."
            raise InputError(f"there is no variant {quoted(said)} here", place, mend)
        if variant := self._by_plain_name.get(_plain(_ENDINGS.sub("", submission.name))):
            return variant
        if len(variants) > 1:
            raise InputError("the sheet does not say its variant", place, _PUT_IT_BACK)
        return next(iter(variants))

    def conflicts_among(self, sheets: Sequence[Signed]) -> Iterator[tuple[int, Problem]]:
        """Those that show only once all sheets are known, each with the index of its sheet."""
        files = defaultdict[str, list[str]](list)
        for submission, variant, _ in sheets:
            files[variant].append(str(submission.path))
        senders = {submission.sender for submission, _, _ in sheets if submission.sender}
        names_of_senders = {spelling for sender in senders for spelling in spellings(sender.name)}
        # If nobody is on the list, the platform hides names or the files only look like a platform's.
        is_listed = any(map(self.roster.of_sender, senders))
        for index, (submission, variant, typed_name) in enumerate(sheets):
            sender, whole = submission.sender, _whole(submission)
            others = [file for file in files[variant][:5] if file != str(submission.path)]
            if others and variant in self.keys.owners:
                cause = f"the variant {variant} is one student's own, and is also used by {listed(others, 3)}"
                yield index, Problem(cause, whole)
            if sender and is_listed and not self.roster.of_sender(sender):
                yield (
                    index,
                    Problem(
                        f"{quoted(sender.name)} is not on the class list", whole, "Check whose sheet it is."
                    ),
                )
            elif sender and not is_listed:
                names = spellings(typed_name)
                if names & names_of_senders and not names & spellings(sender.name):
                    yield index, _of_another(submission, typed_name)
