"""An answer sheet: as YAML where it is that, and else line by line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rltrace.model.errors import MOST_PROBLEMS, InputError, Place, Problem, Source
from rltrace.model.quantities import Claim, Moment, Quantity
from rltrace.model.scenario import Scenario
from rltrace.reading.claims import ClaimReader
from rltrace.reading.document import parse
from rltrace.reading.keys import key_name
from rltrace.reading.nodes import Entries, Node, Scalar, entries, is_empty
from rltrace.reading.sheet_lines import SheetLines, holds_two_answers
from rltrace.reading.text import as_pasted, as_typed_for_yaml, read_text
from rltrace.reading.values import prose, tidy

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
        by_line = _answers(scenario, _named(self._lines, questions), self._lines.problems)
        is_yaml_better = len(as_yaml.claims) > len(by_line.claims)
        claims, problems = as_yaml if is_yaml_better else by_line
        if claims or (self._lines.moments and not problems):
            return Answers(claims, problems)
        mend = "Write lines such as 'Q(s,a): 0.5', each under a moment such as 'step 1:'."
        error = InputError("there is no answer in this file that can be read", Place(Source(self.name)), mend)
        error.problems = list(problems or as_yaml.problems or error.problems)
        raise error


def _named(lines: SheetLines, questions: Iterable[tuple[Moment, Quantity]]) -> Pairs:
    """A number with no name answers its moment's question, if that has only one."""
    asked: dict[str, list[str]] = {}
    for moment, quantity in questions:
        asked.setdefault(str(moment), []).append(str(quantity))

    def named(key: Scalar, moment: str) -> Scalar:
        return (
            key._replace(text=asked[moment][0]) if not key.text and len(asked.get(moment, ())) == 1 else key
        )

    return [
        (moment, node._replace(entries=[(named(key, moment.text), value) for key, value in node.entries]))
        for moment, node in lines.moments.values()
    ]


def _answers(scenario: Scenario, moments: Pairs, problems: Sequence[Problem]) -> Answers:
    reader = ClaimReader(scenario, "answers")
    claims = reader.by_moment(moments)
    every = sorted([*problems, *reader.problems.found], key=lambda p: p.place.start if p.place else 0)
    return Answers(claims, every[:MOST_PROBLEMS])
