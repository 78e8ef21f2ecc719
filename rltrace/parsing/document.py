"""Text to nodes. Nothing is retyped and nothing is run: every scalar stays the text that was typed."""

import gc
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from rltrace.model import limits
from rltrace.model.errors import InputError, Place, Source
from rltrace.parsing.nodes import Entries, Items, Node, Scalar, is_empty
from rltrace.parsing.text import as_typed_for_yaml, read_text

_QUOTE_IT = "Inside [] or {}, YAML rejects a bare ? or *: quote it, or drop the brackets."
_LONGEST_PIECE = 2000  # that is joined up again, which keeps the joining linear
_BLOCK_START = re.compile(r"[|>][-+]? *(?:#.*)?\n(?: *\n)*( +)\S.*\n(?:\1.*\n| *\n)* +\Z")


def read_document(path: Path) -> Node:
    return parse(as_typed_for_yaml(str(path), read_text(path)))


def parse(source: Source) -> Node:
    was_collecting = gc.isenabled()
    gc.disable()  # a large file makes many objects and no garbage
    try:
        return _Builder(source).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, source) from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError("the text holds a character that YAML does not allow", Place(source)) from None
    finally:
        if was_collecting:
            gc.enable()


def _syntax_error(error: yaml.MarkedYAMLError, source: Source) -> InputError:
    text, problem = source.text, error.problem or "bad syntax"
    start = min(error.problem_mark.index if error.problem_mark else 0, len(text))
    context = error.context or ""
    if error.context_mark and ("quoted" in context or "simple key" in context or "flow" in context):
        start = error.context_mark.index
    place = Place(source, start, start + 1)
    line = "".join(place.excerpt()[:1])
    if "nesting depth" in problem:  # libyaml looks ahead, and may meet its own limit first
        return InputError(f"too many levels of nesting: the limit is {limits.NESTING}", place)
    if _BLOCK_START.search(text, max(0, start - 5000), start):
        cause = "the first row of a | block must not be indented more than the others"
        return InputError(cause, place, "Start every row in the same column; the marks need not line up.")
    if re.search(r"[\[{].*[?*]", line):
        mend = _QUOTE_IT
    elif "alias" in context or "cannot start any token" in problem:
        mend = "Text that starts with one of * & % @ ` needs quotes."
    elif "flow" in context or "quoted" in context:
        mend = "Close the bracket or the quote that opens here. Text with [ ] { } in it needs quotes."
    elif "mapping values" in problem:
        mend = (
            "Check the indentation of this line and the colon on the one above. Text with ': ' needs quotes."
        )
    else:
        mend = "Check the indentation, and that each key has a colon and a space after it."
    return InputError(f"this is not valid YAML: {problem}", place, mend)


@dataclass
class _Open:
    """A list or a mapping whose end has not been read yet."""

    event: Any
    size_before: int
    children: list[Node] = field(default_factory=list)
    depth: int = 0


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.size = 0  # with aliases expanded
        self.anchors: dict[str, tuple[Node, int, int]] = {}  # with their sizes and depths
        self.stack = [_Open(None, 0)]

    def _place(self, first: Any, last: Any) -> Place:
        return Place(self.source, first.start_mark.index, last.end_mark.index)

    def document(self) -> Node:
        for event in yaml.parse(self.source.text, Loader=yaml.CBaseLoader):
            if (tag := getattr(event, "tag", None)) and not tag.endswith(
                (":str", ":int", ":float", ":seq", ":map")
            ):
                mend = "Nothing in a scenario is run. Text that starts with ! needs quotes."
                raise InputError("YAML tags are not read", self._place(event, event), mend)
            if isinstance(event, yaml.ScalarEvent):
                size = len(event.value) + 1
                self.size += size
                self._add(Scalar(event.value, self._place(event, event), event.style or ""), event, size, 0)
            elif isinstance(event, yaml.CollectionStartEvent):
                self._check_depth(1, event)
                self.stack.append(_Open(event, self.size))
                self.size += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                done = self.stack.pop()
                self._add(self._closed(done, event), done.event, self.size - done.size_before, done.depth + 1)
            elif isinstance(event, yaml.AliasEvent):
                self._alias(event)
        documents = [node for node in self.stack[0].children if not is_empty(node)]
        if len(documents) > 1:
            raise InputError("a second document starts here", documents[1].place, "Give each its own file.")
        return documents[0] if documents else Scalar("", Place(self.source))

    def _check_depth(self, more: int, event: Any) -> None:
        limits.within(
            len(self.stack) - 1 + more, limits.NESTING, "levels of nesting", self._place(event, event)
        )

    def _add(self, node: Node, event: Any, size: int, depth: int) -> None:
        parent = self.stack[-1]
        parent.children.append(node)
        parent.depth = max(parent.depth, depth)
        if event and event.anchor:
            self.anchors[event.anchor] = (node, size, depth)

    def _alias(self, event: Any) -> None:
        place = self._place(event, event)
        if event.anchor not in self.anchors:
            mend = "An alias must come after the whole of its anchor. Text that starts with * needs quotes."
            raise InputError("this alias stands for nothing that is complete", place, mend)
        node, size, depth = self.anchors[event.anchor]
        self.size += size
        if self.size > limits.FILE_BYTES:
            limit = f"the limit of {limits.FILE_BYTES // 10**6} MB"
            raise InputError(f"with its aliases expanded, the file passes {limit}", place)
        self._check_depth(depth, event)
        self._add(node, None, size, depth)

    def _closed(self, done: _Open, end: Any) -> Node:
        place, children = self._place(done.event, end), done.children
        in_brackets = bool(done.event.flow_style)
        if isinstance(done.event, yaml.SequenceStartEvent):
            return Items(self._rejoined_items(children) if in_brackets else children, place, in_brackets)
        pairs = []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Scalar) or (is_empty(key) and not key.style):
                mend = _QUOTE_IT if in_brackets else "A key with brackets, or one that is a ?, needs quotes."
                raise InputError("a key must be plain text", place if is_empty(key) else key.place, mend)
            pairs.append((key, value))
        return Entries(self._rejoined_entries(pairs) if in_brackets else pairs, place)

    def _joined(self, first: Scalar, second: Scalar) -> Scalar:
        comma = "," if first.place.end + 1 == second.place.start else ", "
        return Scalar(first.text + comma + second.text, first.place._replace(end=second.place.end))

    def _rejoined_items(self, items: list[Node]) -> list[Node]:
        """YAML splits (0,1) at its comma."""
        joined: list[Node] = []
        for item in items:
            if (
                joined
                and isinstance(last := joined[-1], Scalar)
                and _is_open(last)
                and isinstance(item, Scalar)
            ):
                joined[-1] = self._joined(last, item)
            else:
                joined.append(item)
        return joined

    def _rejoined_entries(self, pairs: list[tuple[Scalar, Node]]) -> list[tuple[Scalar, Node]]:
        """YAML splits {Q(b,left): 0,5} into three keys. A piece with no colon belongs to a neighbour."""
        joined: list[tuple[Scalar, Node]] = []
        opened: Scalar | None = None
        for key, value in pairs:
            has_colon = self.source.text[key.place.end : key.place.end + 20].lstrip().startswith(":")
            key, opened = self._joined(opened, key) if opened else key, None
            previous = joined[-1][1] if joined else None
            if has_colon or not is_empty(value):
                joined.append((key, value))
            elif _is_open(key) and not (isinstance(previous, Scalar) and _is_open(previous)):
                opened = key
            elif isinstance(previous, Scalar) and previous.text and len(previous.text) < _LONGEST_PIECE:
                joined[-1] = (joined[-1][0], self._joined(previous, key))
            else:
                mend = "Write 'key: value', with a space after the colon; or quote it, or drop the brackets."
                raise InputError("this has no value", key.place, mend)
        if opened:
            raise InputError(
                "this parenthesis is not closed", opened.place, "Quote it, or drop the brackets."
            )
        return joined


def _is_open(piece: Scalar) -> bool:
    return (
        not piece.style and len(piece.text) < _LONGEST_PIECE and piece.text.count("(") > piece.text.count(")")
    )
