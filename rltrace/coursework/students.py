"""The students of a class list, each with the name of their variant."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from rltrace.coursework.class_lists import Listed, listed_in
from rltrace.model import limits
from rltrace.model.coursework import Owner, folder_name
from rltrace.model.errors import InputError, Place, Problems, Source, printable, quoted
from rltrace.parsing.text import as_pasted, read_text

_LONGEST_NAME = 200


def _tells_apart(owner: Owner) -> str:
    return (owner.email or " ".join(owner.ids.values())).casefold()


def read_students(given: str, name_columns: str | None = None, earlier: Iterable[Owner] = ()) -> list[Owner]:
    """From a file or, if there is none, from the names themselves with commas between them.

    A variant is called after its student's name, and a namesake's also after their email or ids. Those who
    had one `earlier` keep it.
    """
    if "," in given and not os.path.exists(given):
        source = Source("--students", given.replace(",", "\n"), is_file=False)
    else:
        source = Source(given, as_pasted(read_text(Path(given))))
    problems, seen = Problems(), dict[tuple[str, str], Listed]()
    for owner, place in listed_in(source, name_columns):
        name = owner.student
        if len(name) > _LONGEST_NAME or printable(name) != name:
            problems.add(InputError(f"a name is at most {_LONGEST_NAME} printable characters", place))
        elif (
            name
            and (first := seen.setdefault((name.casefold(), _tells_apart(owner)), (owner, place))[1]) != place
        ):
            cause = f"{quoted(name)} is listed twice; the first is on line {first.line}"
            problems.add(InputError(cause, place, "If they are two people, add a column with their emails."))
        limits.within(len(seen), limits.VARIANTS, "students", place)
    problems.stop_if_any()
    if not seen:
        raise InputError("there are no names here", Place(Source(source.name)), "Write one name a line.")
    namesakes = Counter(name for name, _ in seen)
    variants = {(owner.student.casefold(), _tells_apart(owner)): owner.variant for owner in earlier}
    taken = {variants[key] for key in seen.keys() & variants.keys()}

    def variant(owner: Owner, name: str, detail: str) -> str:
        usual = folder_name(owner.student)
        own = folder_name(owner.student, detail) if namesakes[name] > 1 or usual in taken else usual
        return variants.get((name, detail), own)

    return [owner._replace(variant=variant(owner, *key)) for key, (owner, _) in seen.items()]
