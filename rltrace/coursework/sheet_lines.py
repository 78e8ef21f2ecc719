"""An answer sheet that is not tidy YAML, read a line at a time as a marker would read it."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import takewhile

from rltrace.model.errors import InputError, Place, Problem, Source
from rltrace.parsing.document import parse
from rltrace.parsing.nodes import Entries, Items, Node, Scalar
from rltrace.parsing.values import final_answer, lone_number

_KINDS = ("step", "episode", "sweep", "iteration")
_QUOTES = "\"'“”‘’*`$"  # with the marks for bold, code and mathematics
_MARKUP = f"[{_QUOTES}]{{0,3}}"
_ARGUMENTS = r"[(\[](?:[^()\[\]\n]|\([^()\n]*\))*[)\]]"
# A course may have its own letter for a table.
_WITH_ARGUMENTS = (
    rf"(?:(?:[QVNGERw][12₁₂]?|pi|π|greedy|policy|sum) ?|[^\W\d_](?:[12]|[₀-₉]{{1,6}})?(?=\()){_ARGUMENTS}"
)
_ALONE = (
    r"(?:[QVNGERw][12₁₂]?|pi|π|greedy|policy|target|delta|δ|change|"
    r"alpha|α|eta|η|epsilon|ε|temperature|τ|return)"
)
_SIGN = r"(?::=|[:=≈←→：]|<-|->)"
_QUANTITY = rf"{_MARKUP}~?(?:{_WITH_ARGUMENTS}|{_ALONE}(?={_MARKUP} *{_SIGN})){_MARKUP}"

_LEAD = re.compile(r"[ |>{]*(?:(?:[-*•]|[0-9]{1,3}[.)]) +(?=\D))?(?:(?:new|so|then) +)?", re.I)
_COMMENT = re.compile(r"(?:^| )(?:#|//).*")
_HEADING = re.compile(r" *#{2,} +")
_ABOUT = re.compile(rf"{_MARKUP}(variant|student|name){_MARKUP} *(?:[:=]|(?<=variant) ) *(.*?)[ ,]*", re.I)
_AFTER_MOMENT = (
    rf"{_MARKUP}(?: \([^()]*\))? *(?:$|(?:[:：)|,;=]|[.–-](?! ?[0-9])){_MARKUP}[ {{]*|(?={_QUANTITY}))"
)
_NUMBERED = re.compile(rf"{_MARKUP}([^\W\d_]{{1,12}})[-_ =#]*([0-9]{{1,12}}){_AFTER_MOMENT}", re.I)
_IN_A_SENTENCE = re.compile(
    rf"(?:\w+ ){{0,2}}({'|'.join(_KINDS)}) ?([0-9]{{1,12}})(?:{_AFTER_MOMENT}| )", re.I
)
# END is a state, and "Start with the table" is a remark.
_START_OR_END = re.compile(
    rf"{_MARKUP}([Ss]tart|START|[Ee]nd){_MARKUP} *[:|,;]{_MARKUP}[ {{]*(?=$|{_QUANTITY})"
)
_UNKNOWN_HEADING = re.compile(rf"\w+ ?[0-9]+ *:|(?:\w+ )?(?:{'|'.join(_KINDS)})(?: \w+)? *:?", re.I)
_ANSWER = re.compile(rf"({_QUANTITY}) *(?:(?:{_SIGN}|[|,;]|is ) *)?", re.I)
_NEXT_ANSWER = re.compile(rf"[,;] *(?={_QUANTITY} *{_SIGN})", re.I)
_LOOKS_LIKE_AN_ANSWER = re.compile(r"\w\(|[0-9][.,/][0-9]|^[-−]?[0-9]+$")
_IS_WORKING = re.compile(r"(?:gamma|γ|lambda|λ|reward|[rnk]|max\b.*?) *[:=]", re.I)
_STARTS_AS_A_NUMBER = re.compile(r"[-−+=≈~(.0-9]")
_DIGIT = re.compile("[0-9]")
_DASH = re.compile(r"\s*[-–] ")
_LONGEST_LINE = 2000  # Only a whole table is longer, and that is YAML.
_MOST_ROWS = 2000
_LIKENESS = 0.74  # "stpe" is this like "step".


def holds_two_answers(text: str) -> bool:
    """YAML takes a second answer that is written with = for more of the first one's value."""
    return any(_ANSWER.match(part.strip()[:_LONGEST_LINE]) and "=" in part for part in _parts(text)[1:])


def _parts(text: str) -> list[str]:
    return [part for line in text.split("\n") for part in _NEXT_ANSWER.split(line[:_LONGEST_LINE])]


def _moved(node: Node, origin: Place) -> Node:
    """A node that was parsed from a piece of the file, with its places in the whole."""
    place = Place(origin.source, origin.start + node.place.start, origin.start + node.place.end)
    if isinstance(node, Items):
        return node._replace(items=[_moved(item, origin) for item in node.items], place=place)
    if isinstance(node, Entries):
        pairs = [(k._replace(place=_moved(k, origin).place), _moved(v, origin)) for k, v in node.entries]
        return Entries(pairs, place)
    return node._replace(place=place)


class SheetLines:
    """Greetings and other prose are passed over. A line that may hold an answer is read, or is a problem."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.about: list[tuple[Scalar, Node]] = []
        self.moments: dict[str, tuple[Scalar, Entries]] = {}
        self.problems: list[Problem] = []
        self._lines = [line.span() for line in re.finditer(r"^.*\S", source.text, re.MULTILINE)]
        self._next = 0
        self.homeless: list[tuple[Scalar, Node]] = []  # answers that stand under no moment
        self._answers = self.homeless  # those of the current moment
        while self._next < len(self._lines):
            self._next += 1
            self._read(*self._without_decoration(*self._lines[self._next - 1]))

    def _text(self, start: int, stop: int) -> Scalar:
        return Scalar(self.source.text[start:stop], Place(self.source, start, stop))

    def _without_decoration(self, start: int, stop: int) -> tuple[int, int]:
        text, stop = self.source.text, min(stop, start + _LONGEST_LINE)
        if (heading := _HEADING.match(text, start, stop)) and self._moment_at(heading.end(), stop):
            start = heading.end()
        stop = start + len(_COMMENT.sub("", text[start:stop]).rstrip(" |"))
        lead = _LEAD.match(text, start, stop)
        return lead.end() if lead else start, stop

    def _moment_at(self, start: int, stop: int) -> tuple[str, int] | None:
        """The moment that starts here, and where it ends. `t` and a slip of the keyboard will do."""
        text = self.source.text
        if bare := _START_OR_END.match(text, start, stop):
            return bare[1].casefold(), bare.end()
        if numbered := _NUMBERED.match(text, start, stop):
            word = "step" if numbered[1] == "t" else numbered[1].casefold()
            for kind in get_close_matches(word, _KINDS, 1, _LIKENESS):
                return f"{kind} {int(numbered[2])}", numbered.end()
        if spoken := _IN_A_SENTENCE.match(text, start, stop):
            # "Now step 2" goes on to it, but "as in step 1" only looks back.
            moment = f"{spoken[1].casefold()} {int(spoken[2])}"
            return None if moment in self.moments else (moment, spoken.end())
        return None

    def _read(self, start: int, stop: int) -> None:
        text = self.source.text
        if about := _ABOUT.fullmatch(text, start, stop):
            value = self._text(*about.span(2))
            self.about.append((self._text(*about.span(1)), value._replace(text=value.text.strip(_QUOTES))))
        elif moment := self._moment_at(start, stop):
            key = self._text(start, moment[1])._replace(text=moment[0])
            self._answers = self.moments.setdefault(key.text, (key, Entries([], key.place)))[1].entries
            self._read_answers(moment[1], stop, after_moment=True)
        elif not _ANSWER.match(text, start, stop) and _UNKNOWN_HEADING.fullmatch(text, start, stop):
            # The answers under it must not be taken for those of the moment above.
            self._answers = self.homeless
        else:
            self._read_answers(start, stop)

    def _read_answers(self, start: int, stop: int, after_moment: bool = False) -> None:
        text = self.source.text
        answer = _ANSWER.match(text, start, stop)
        is_homeless, line = self._answers is self.homeless, text[start:stop]
        if answer and not is_homeless:
            self._answers += self._answers_from(answer, stop)
        elif answer:
            found = self._answers_from(answer, stop)
            self.homeless += [
                (k, v) for k, v in found if isinstance(v, Scalar) and "(" in k.text and _DIGIT.search(v.text)
            ]
        elif is_homeless or _IS_WORKING.match(line):
            return
        elif (after_moment or not self._answers) and self._is_number(start, stop):
            # With no name, it answers the moment's question if that has only one.
            self._answers.append((self._text(start, start), self._value(start, stop)))
        elif _LOOKS_LIKE_AN_ANSWER.search(line):
            self._refuse(start, stop, "this line may hold an answer", "Write it like 'Q(s,a): 0.5'.")

    def _refuse(self, start: int, stop: int, cause: str, mend: str) -> None:
        self.problems.append(Problem(cause, Place(self.source, start, stop), mend))

    def _is_number(self, start: int, stop: int) -> bool:
        text = self._value(start, stop).text
        try:
            return bool(_STARTS_AS_A_NUMBER.match(text)) and lone_number(final_answer(text)) is not None
        except InputError:
            return False

    def _answers_from(self, first: re.Match[str], stop: int) -> Iterator[tuple[Scalar, Node]]:
        text = self.source.text
        answer: re.Match[str] | None = first
        while answer:
            start, key = answer.end(), self._text(*answer.span(1))
            key = key._replace(
                text=key.text.strip(_QUOTES).replace("[", "(").replace("]", ")").replace(";", ",")
            )
            commas = _NEXT_ANSWER.finditer(text, start, stop)
            comma = next((comma for comma in commas if _depth(text[start : comma.start()]) <= 0), None)
            end = comma.start() if comma else stop
            if "(" in key.text:
                end = end if comma else self._end_of_value(key.text, start, stop)
                is_after_a_sign = start > answer.end(1) + 1 and "\n" not in text[start:end]
                if _DASH.match(text, start, end) and _DIGIT.search(text, start, end) and not is_after_a_sign:
                    self._refuse(
                        key.place.start,
                        end,
                        "this dash may be a minus sign",
                        "Write 'Q(s,a): -0.5' or 'Q(s,a): 0.5'.",
                    )
                else:
                    yield key, self._value(start, end)
            else:
                yield from ((key, node) for node in self._table_or_value(key, start, end, is_last=not comma))
            answer = _ANSWER.match(text, comma.end(), stop) if comma else None

    def _end_of_value(self, name: str, start: int, stop: int) -> int:
        """A value may go on below, as more working after an = or as the answer itself."""
        text, is_of_actions = self.source.text, name.casefold().startswith(("greedy", "policy"))
        while self._next < len(self._lines) and stop - start < _LONGEST_LINE:
            first, last = self._without_decoration(*self._lines[self._next])
            line = text[first:last]
            is_answer = self._is_number(first, last) or (
                is_of_actions and re.fullmatch(r"\w+(, ?\w+)*", line)
            )
            is_new = self._moment_at(first, last) or _ANSWER.match(line) or _ABOUT.fullmatch(line)
            if is_new or not (line.startswith(("=", "≈")) or (is_answer and not text[start:stop].strip())):
                break
            stop, self._next = last, self._next + 1
        return stop

    def _value(self, start: int, stop: int) -> Scalar:
        value = self._text(start, stop)
        lines = (_COMMENT.sub("", line).strip() for line in value.text.split("\n"))
        text = " ".join(lines).strip().rstrip(",;}✓✔").strip().strip(_QUOTES)
        return value._replace(text=text[1:-1] if text.startswith("[") and text.endswith("]") else text)

    def _table_or_value(self, key: Scalar, start: int, stop: int, is_last: bool) -> Iterator[Node]:
        """A whole table is YAML: in brackets, or in rows that are indented more than its name."""
        text = self.source.text
        below = self._lines[self._next : self._next + _MOST_ROWS] if is_last else []
        indent = self._indent(self._lines[self._next - 1])
        rows = list(takewhile(lambda row: self._indent(row) > indent, below))
        is_complete = text[start:stop].strip() and _depth(text[start:stop]) <= 0
        if is_complete or (len(rows) == 1 and self._is_number(*rows[0])):
            rows = []
        if not rows and not text.startswith(("{", "["), start):
            yield self._value(start, self._end_of_value(key.text, start, stop) if is_last else stop)
            return
        self._next += len(rows)
        piece = text[start : rows[-1][1] if rows else stop].rstrip(" ,")
        piece = piece.removesuffix("}") if _depth(piece) < 0 else piece
        try:
            yield _moved(parse(Source(self.source.name, piece)), Place(self.source, start, stop))
        except InputError as error:
            self._refuse(key.place.start, stop, error.problems[0].cause, error.problems[0].mend)

    def _indent(self, line: tuple[int, int]) -> int:
        text = self.source.text[line[0] : line[1]]
        return len(text) - len(text.lstrip())


def _depth(text: str) -> int:
    """How many brackets are still open at its end."""
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
