"""Rows: items separated by commas outside parentheses, written with or without brackets."""

import re
from collections.abc import Collection
from fractions import Fraction
from functools import cached_property

from rltrace.model.errors import InputError, Place, listed, quoted, suggestion
from rltrace.parsing.nodes import Entries, Items, Node, Scalar
from rltrace.parsing.values import (
    OutOfBounds,
    as_name,
    as_number,
    decimal_comma,
    name_fault,
    out_of_bounds,
)

_WHOLE = re.compile(r"~?[-+−–]?[0-9]+")
_DECIMALS = re.compile(r"[0-9]+(?:[eE][-+]?[0-9]+)?")


def split_outside(text: str, opening: str = "(", closing: str = ")") -> list[str]:
    """At each comma that no bracket encloses. The pieces keep their spaces."""
    pieces = text.replace("，", ", ").split(",")
    if not any(bracket in text for bracket in opening):
        return pieces
    groups: list[list[str]] = []
    depth = 0
    for piece in pieces:
        if depth > 0:
            groups[-1].append(piece)
        else:
            groups.append([piece])
        depth = max(depth, 0) + sum(map(piece.count, opening)) - sum(map(piece.count, closing))
    return [",".join(group) for group in groups]


def varied_values(text: str) -> list[str]:
    return [value.strip() for value in split_outside(text, "([{", ")]}") if value.strip()] or [""]


def _pieces(node: Node) -> list[str]:
    if isinstance(node, Scalar):
        pieces = split_outside(node.text)
        return pieces if pieces[-1].strip() else pieces[:-1]
    if isinstance(node, Entries):
        mend = "An item with a colon and a space, or a bare ?, needs quotes: quote it, or drop the brackets."
        raise InputError("a row of items is expected here, not a mapping", node.place, mend)
    pieces, last_end = [], -2
    for item in node.items:
        if isinstance(item, Items):
            raise InputError(
                "a list cannot stand inside this row", item.place, "Quote it, or drop the brackets."
            )
        first, *others = _pieces(item) or [""]
        touches = item.place.start == last_end + 1 and isinstance(item, Scalar) and not item.style
        pieces += [first if touches else f" {first}", *others]
        last_end = item.place.end
    return pieces


class Row:
    def __init__(self, node: Node) -> None:
        self.place = node.place
        self._pieces = _pieces(node)
        self.typed = [piece.strip() for piece in self._pieces]
        self.items = list(map(as_name, self.typed))
        if "" in self.items:
            before = self.place_of(max(0, self.items.index("") - 1))
            raise InputError("an item is missing between two commas", before, "Remove the extra comma.")

    def __len__(self) -> int:
        return len(self.items)

    def place_of(self, index: int) -> Place:
        return self.place.item(self.typed, index)

    def error(self, index: int, cause: str, mend: str = "") -> InputError:
        return InputError(cause, self.place_of(index), mend)

    def _splits_a_number(self, index: int) -> bool:
        return (
            0 <= index < len(self) - 1
            and self._pieces[index + 1][0].isdigit()
            and bool(_WHOLE.fullmatch(self._pieces[index].lstrip()))
            and bool(_DECIMALS.fullmatch(self.typed[index + 1]))
        )

    def refuse_decimal_comma(self, index: int) -> None:
        if self._splits_a_number(index):
            place = self.place_of(index)._replace(end=self.place_of(index + 1).end)
            raise decimal_comma(f"{self.items[index]},{self.items[index + 1]}", place)

    def refuse_any_decimal_comma(self, first: int = 0) -> None:
        """For a row that does not fit: a decimal comma is the likeliest reason."""
        for index in range(first, len(self)):
            self.refuse_decimal_comma(index)

    def number_or_none(self, index: int) -> Fraction | None:
        # In `d, left, 0,5, c` the comma with no space stands out. In `0,1,0,5` nothing does.
        if self._splits_a_number(index) and self._is_spaced:
            self.refuse_decimal_comma(index)
        try:
            return as_number(self.items[index].removeprefix("~"))
        except OutOfBounds:
            raise out_of_bounds(self.place_of(index)) from None

    @cached_property
    def _is_spaced(self) -> bool:
        return any(piece[0].isspace() for piece in self._pieces[1:])

    def number(self, index: int, what: str = "a number", mend: str = "") -> Fraction:
        if (value := self.number_or_none(index)) is None or self.items[index].startswith("~"):
            self.refuse_decimal_comma(index - 1)
            raise self.error(index, f"{what} is expected where {quoted(self.items[index])} stands", mend)
        return value

    def name(self, index: int) -> str:
        if fault := name_fault(self.items[index]):
            raise self.error(index, fault, "The items ?, *, - and ... have meanings of their own.")
        return self.items[index]

    def names(self, what: str) -> tuple[str, ...]:
        seen: dict[str, None] = {}
        for index in range(len(self)):
            if (name := self.name(index)) in seen:
                raise self.error(index, f"the {what} {quoted(name)} is listed twice", "Remove one.")
            seen[name] = None
        return tuple(seen)

    def known(self, index: int, what: str, choices: Collection[str], where: str = "") -> str:
        if (name := self.items[index]) not in choices:
            self.refuse_decimal_comma(index - 1)
            raise unknown(name, what, choices, self.place_of(index), where)
        return name


def unknown(name: str, what: str, choices: Collection[str], place: Place, where: str = "") -> InputError:
    mend = f"{suggestion(name, choices)}The {what}s{f' in {where}' if where else ''} are {listed(choices)}."
    if " " in name and name.split()[0] in choices:
        mend = f"Is a comma missing, or the dash that starts a new row? {mend}"
    elif name.startswith("(") and name.count(",") > 1:
        mend = f"If this is a whole row, drop its parentheses. {mend}"
    return InputError(f"unknown {what} {quoted(name)}", place, mend)


def known_name(node: Scalar, what: str, choices: Collection[str], where: str = "") -> str:
    if (name := as_name(node.text)) not in choices:
        raise unknown(name, what, choices, node.place, where)
    return name


def rows_in(node: Node) -> list[Node]:
    """The rows of a list. One row may also stand alone, with or without brackets."""
    if not isinstance(node, Items):
        return [] if isinstance(node, Scalar) and not node.text.strip() else [node]
    is_one_row = node.in_brackets and len(node.items) > 1 and all(map(_is_one_item, node.items))
    return [node] if is_one_row else node.items


def _is_one_item(node: Node) -> bool:
    return isinstance(node, Scalar) and len(split_outside(node.text)) == 1
