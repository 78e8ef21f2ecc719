"""A YAML document as typed: text, lists and mappings, each with its place."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rltrace.model import limits
from rltrace.model.errors import InputError, Place, Source


class Scalar(NamedTuple):
    text: str
    place: Place
    style: str = ""  # YAML's: empty for plain, or one of ' " | >


class Items(NamedTuple):
    items: list["Node"]
    place: Place
    in_brackets: bool = False


class Entries(NamedTuple):
    entries: list[tuple[Scalar, "Node"]]
    place: Place


Node = Scalar | Items | Entries


def is_empty(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.text.strip()


def scalar(node: Node, wanted: str) -> Scalar:
    if not isinstance(node, Scalar):
        found = "a list" if isinstance(node, Items) else "a mapping"
        mend = "If this is text, put it in quotes."
        raise InputError(f"{wanted} is expected here, not {found}", node.place, mend)
    return node


def entries(node: Node, example: str) -> list[tuple[Scalar, Node]]:
    if is_empty(node):
        return []
    if not isinstance(node, Entries):
        mend = f"Write lines such as '{example}', with a space after the colon."
        raise InputError("keys with values are expected here", node.place, mend)
    return node.entries


def plain(node: Node) -> Any:
    """Strings, lists and dicts."""
    if isinstance(node, Entries):
        return {key.text: plain(value) for key, value in node.entries}
    return [plain(item) for item in node.items] if isinstance(node, Items) else node.text


def from_python(data: object, path: str, depth: int = 0) -> Node:
    """A document given as Python data. A place is then a path of keys."""
    place = Place(Source(path, is_file=False))
    limits.within(depth, limits.NESTING, "levels of nesting", place)
    if isinstance(data, Mapping):
        pairs = [(_text(k, path), from_python(v, f"{path}.{k}", depth + 1)) for k, v in data.items()]
        return Entries(pairs, place)
    if isinstance(data, Iterable) and not isinstance(data, str | bytes):
        return Items([from_python(item, path, depth + 1) for item in data], place, in_brackets=True)
    return _text(data, path)


def typed(text: str) -> Scalar:
    """An answer at a prompt."""
    return _text(text, "the answer")


def _text(data: object, path: str) -> Scalar:
    text = "" if data is None else str(data)
    return Scalar(text, Place(Source(path, text, is_file=False), 0, len(text)), "|" if "\n" in text else "'")
