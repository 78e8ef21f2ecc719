"""Bad input: where it is, what is wrong and how to mend it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

MOST_PROBLEMS = 20
_EXCERPT = 100
# Control characters drive a terminal, and direction overrides reorder what a reader sees.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}…'"


def listed(names: Iterable[str], most: int = 12) -> str:
    every = list(names)
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """'Did you mean …? ' if one of the choices is close, else nothing."""
    from difflib import get_close_matches
    from itertools import islice

    folded = {choice.casefold(): choice for choice in islice(choices, 5000)}
    close = get_close_matches(typed.casefold()[:60], folded, n=1)
    return f"Did you mean {quoted(folded[close[0]])}? " if close else ""


class Source(NamedTuple):
    name: str
    text: str = ""
    is_file: bool = True


class Place(NamedTuple):
    source: Source
    start: int = 0
    end: int = 0

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    def items(self, texts: Sequence[str]) -> Iterator["Place"]:
        """The places of items that are written here in order."""
        found, position = self, self.start
        for text in texts:
            start = self.source.text.find(text, position, self.end)
            if start >= 0:
                position = start + len(text)
                found = Place(self.source, start, position)
            yield found

    def item(self, texts: Sequence[str], index: int) -> "Place":
        return [self, *self.items(texts[: index + 1])][-1]

    def excerpt(self) -> list[str]:
        """The line, and carets under this place."""
        text, column = self.source.text, self.column - 1
        stop = text.find("\n", self.start)
        line = text[self.start - column : stop if stop >= 0 else len(text)]
        skipped = max(0, column - _EXCERPT // 2) if len(line) > _EXCERPT else 0
        line, column = line[skipped : skipped + _EXCERPT].rstrip(), column - skipped
        carets = "^" * max(1, min(self.end - self.start, len(line) - column))
        return [line, " " * column + carets] if line else []

    def __str__(self) -> str:
        has_lines = self.source.is_file and self.source.text
        return f"{self.source.name}:{self.line}:{self.column}" if has_lines else self.source.name


class Problem(NamedTuple):
    cause: str
    place: Place | None = None
    mend: str = ""

    def is_in(self, file: str) -> bool:
        return self.place is not None and str(self.place).startswith(file)

    def __str__(self) -> str:
        lines = [f"{self.place or 'rltrace'}: {self.cause}"]
        lines += [f"  {line}" for line in (self.place.excerpt() if self.place else [])]
        lines += [f"  {line}" for line in self.mend.strip().splitlines()]
        return printable("\n".join(lines))


class InputError(Exception):
    """A file, a setting or a request that rltrace refuses. `problems` holds each fault found."""

    def __init__(self, cause: str, place: Place | None = None, mend: str = "") -> None:
        super().__init__(cause, place, mend)
        self.problems = [Problem(cause, place, mend)]

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))


class Problems:
    """Gathers the faults of a file, so that they are reported together."""

    def __init__(self, is_fatal: bool = True) -> None:
        self.found: list[Problem] = []
        self.is_fatal = is_fatal

    def add(self, error: InputError) -> None:
        if len(self.found) < MOST_PROBLEMS:
            self.found += [problem for problem in error.problems if problem not in self.found]
        if len(self.found) >= MOST_PROBLEMS and self.is_fatal:
            self.stop_if_any()

    @contextmanager
    def gathered(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add(error)

    def stop_if_any(self) -> None:
        if self.found:
            self.found.sort(key=lambda problem: problem.place.start if problem.place else 0)
            error = InputError(*self.found[0])
            error.problems = self.found[:MOST_PROBLEMS]
            raise error from None
