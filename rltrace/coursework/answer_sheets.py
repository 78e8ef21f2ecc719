"""An answer sheet: as YAML where it is that, and else line by line."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rltrace.coursework.sheet_lines import SheetLines, holds_two_answers
from rltrace.model.errors import MOST_PROBLEMS, InputError, Place, Problem, Source
from rltrace.model.quantities import Claim, Moment, Quantity
from rltrace.model.scenario import Scenario
from rltrace.parsing.document import parse
from rltrace.parsing.fields import key_name
from rltrace.parsing.nodes import Entries, Node, Scalar, entries, is_empty
from rltrace.parsing.text import as_pasted, as_typed_for_yaml, read_text
from rltrace.parsing.values import as_name, prose, tidy
from rltrace.reading.claims import ClaimReader

_ABOUT_THE_SHEET = {"variant": "variant", "student": "student", "name": "student"}
_WRAPPERS = ("expect", "answers")
_NO_SPACE_AFTER_COLON = re.compile(r"^( *\w[^:\n]*):(?=[^\s:][^:\n]*$)", re.MULTILINE)
_KEY_OF_A_SCENARIO = re.compile(r"""(?:^|[{,] *|^ *")(world|algorithm)"?:""", re.MULTILINE)
Pairs = list[tuple[Scalar, Node]]


class Answers(NamedTuple):
    claims: Sequence[Claim]
    problems: Sequence[Problem]


def _runs_on(node: Node) -> bool:
    """Whether one answer's value holds the next answer."""
    if isinstance(node, Entries):
        return any(_runs_on(value) for _, value in node.entries)
    typed = node.place.source.text[node.place.start : node.place.end]
    return "=" in typed and holds_two_answers(typed)


class UnreadSheet:
    """As far as a sheet can be read before its scenario is known."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        if len(set(_KEY_OF_A_SCENARIO.findall(text.lower()))) > 1:
            mend = "The scenario comes first: rltrace grade FILE ANSWERS..."
            raise InputError("this is a scenario, not an answer sheet", Place(Source(name)), mend)
        self.top = self._as_yaml()
        self.about: dict[str, Scalar] = {}
        self._note(self.top or ())
        is_tidy = self.top is not None and all(
            isinstance(n, Entries) or self._is_about(k) for k, n in self.top
        )
        if not is_tidy:
            self._note(self._lines.about)

    @classmethod
    def at(cls, path: Path) -> "UnreadSheet":
        return cls(str(path), read_text(path, errors="replace"))

    def _as_yaml(self) -> Pairs | None:
        """The keys at the top, or None if YAML cannot read the sheet as it is meant."""
        try:
            source = as_typed_for_yaml(self.name, self.text)
            document = parse(source._replace(text=_NO_SPACE_AFTER_COLON.sub(r"\1: ", source.text)))
            return None if _runs_on(document) else entries(document, "step 1: …")
        except InputError:
            return None

    @cached_property
    def _lines(self) -> SheetLines:
        return SheetLines(Source(self.name, as_pasted(self.text).replace("\t", "  ")))

    def _is_about(self, key: Scalar) -> bool:
        return key_name(key.text) in _ABOUT_THE_SHEET

    def _note(self, pairs: Iterable[tuple[Scalar, Node]]) -> None:
        for key, node in pairs:
            if self._is_about(key) and isinstance(node, Scalar) and not is_empty(node):
                name = _ABOUT_THE_SHEET[key_name(key.text)]
                if tidy(self.about.setdefault(name, node).text) != tidy(node.text) and name == "variant":
                    raise InputError("the variant is given twice", key.place, "Remove one.")

    def says(self, key: str) -> str:
        return tidy(prose(self.about[key])) if key in self.about else ""

    def _yaml_moments(self) -> Iterator[tuple[Scalar, Node]]:
        for key, node in self.top or ():
            if key_name(key.text) in _WRAPPERS and isinstance(node, Entries):
                yield from node.entries
            elif not self._is_about(key):
                yield key, node

    def read(self, scenario: Scenario, questions: Iterable[tuple[Moment, Quantity]]) -> Answers:
        """Of the two readings, the one that finds more answers counts."""
        as_yaml = _answers(scenario, list(self._yaml_moments()), ())
        if self.top is not None and not as_yaml.problems:
            return as_yaml
        moments, unplaced = _placed(self._lines, questions)
        by_line = _answers(scenario, moments, [*self._lines.problems, *unplaced])
        is_yaml_better = len(as_yaml.claims) > len(by_line.claims)
        claims, problems = as_yaml if is_yaml_better else by_line
        if claims or (self._lines.moments and not problems):
            return Answers(claims, problems)
        mend = "Write lines such as 'Q(s,a): 0.5', each under a moment such as 'step 1:'."
        error = InputError("there is no answer in this file that can be read", Place(Source(self.name)), mend)
        error.problems = list(problems or as_yaml.problems or error.problems)
        raise error


def _placed(lines: SheetLines, questions: Iterable[tuple[Moment, Quantity]]) -> tuple[Pairs, list[Problem]]:
    """A number with no name, or an answer with no moment, is placed if only one question fits it."""
    of_moment, of_quantity = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for moment, quantity in questions:
        of_moment[str(moment)].append(str(quantity))
        of_quantity[str(quantity).casefold()].append(str(moment))
    moments, problems = {name: (key, [*node.entries]) for name, (key, node) in lines.moments.items()}, []
    for key, value in lines.homeless:
        if len(fitting := of_quantity[as_name(key.text).casefold()]) == 1:
            moments.setdefault(fitting[0], (key._replace(text=fitting[0]), []))[1].append((key, value))
        else:
            problems.append(
                Problem(
                    "this answer stands under no moment", key.place, "Put a line such as 'step 1:' above it."
                )
            )
    for name, (_, pairs) in moments.items():
        for index, (key, value) in reversed(list(enumerate(pairs))):
            if key.text:
                continue
            if len(of_moment[name]) == 1 and not any("(" in other.text for other, _ in pairs):
                pairs[index] = (key._replace(text=of_moment[name][0]), value)
            else:
                problems.append(
                    Problem("this number has no name", value.place, "Write it like 'Q(s,a): 0.5'.")
                )
                del pairs[index]
    return [(key, Entries(pairs, key.place)) for key, pairs in moments.values()], problems


def _answers(scenario: Scenario, moments: Pairs, problems: Sequence[Problem]) -> Answers:
    reader = ClaimReader(scenario, "answers")
    claims = reader.by_moment(moments)
    every = sorted([*problems, *reader.problems.found], key=lambda p: p.place.start if p.place else 0)
    return Answers(claims, every[:MOST_PROBLEMS])
