"""From a file's bytes to text that YAML reads as its author meant it."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from itertools import pairwise
from pathlib import Path
from typing import Literal

from rltrace.model import limits
from rltrace.model.errors import InputError, Place, Source

_NOT_TEXT = {
    b"%PDF": "a PDF",
    b"{\\rtf": "RTF (rich text)",
    b"PK\x03\x04": "a spreadsheet, a word processor's document or another zip file",
    b"\xd0\xcf\x11\xe0": "a spreadsheet or a word processor's document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_SAVE_AS_TEXT = "Save the file as plain text, in UTF-8."
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_ODD_SPACES = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\u200e\u200f]")
_LINE_ENDS = re.compile("\r\n?|[\x85\u2028\u2029]")
_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})[\w -]*$", re.MULTILINE)
_BULLET = re.compile(r"^( *)[–—−•](?= )", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]*(?=[^\s#])", re.MULTILINE)
_CURLY = r"""[“„]([^“”"\n]*)[”“"]|‘((?:[^‘’\n]|’’)*)’"""
_LINE_START = r"^ *(?:- +)*"
# Curly quotes are quotes only around a whole key or value. Inside a sentence they are text.
# Few files have any, so these patterns are compiled only when they are used.
_QUOTED_KEY = rf"(?m)({_LINE_START})(?:{_CURLY})(?= *:)"
_QUOTED_VALUE = rf"(?m)({_LINE_START}(?:[^:\n]+: +)?)(?:{_CURLY})(?= *(?:#.*)?$)"
_FLOW_LINE = rf"(?m){_LINE_START}(?:[^:\n]+: +)?[\[{{].*"
_QUOTED_IN_FLOW = rf"([\[{{,:] *)(?:{_CURLY})(?= *[,:\]}}])"


def read_text(path: Path, errors: Literal["strict", "replace"] = "strict") -> str:
    """UTF-8, or UTF-16 with its byte-order mark. Lines end in \\n. `replace` puts � for what is no text."""
    whole = Place(Source(str(path)))
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", whole) from None
    if kind := next((kind for start, kind in _NOT_TEXT.items() if data.startswith(start)), None):
        raise InputError(f"this is {kind}, not plain text", whole, _SAVE_AS_TEXT)
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {limits.FILE_BYTES // 10**6} MB", whole)
    try:
        text = data.decode("utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8", errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("the text is not UTF-8", Place(Source(f"{path}:{line}")), _SAVE_AS_TEXT) from None
    text = _LINE_ENDS.sub("\n", text).removeprefix("\ufeff")
    if errors == "strict" and (control := _CONTROL.search(text)):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError("the text holds a control character", Place(Source(f"{path}:{line}")), _SAVE_AS_TEXT)
    return _CONTROL.sub("�", text)


def with_plain_spaces(text: str) -> str:
    return _ODD_SPACES.sub(" ", _INVISIBLE.sub("", text))


def _straight(match: re.Match[str]) -> str:
    before, double, single = match.groups()
    return f'{before}"{double}"' if single is None else before + "'" + single.replace("’", "'") + "'"


def as_pasted(text: str) -> str:
    """Without odd spaces, and without the code fence that it may have been copied with."""
    text = with_plain_spaces(text)
    return _FENCE.sub("", text) if _FENCE.match(text.lstrip()) else text


def as_typed_for_yaml(name: str, text: str) -> Source:
    """Undo what word processors and web pages do to YAML. Every line keeps its number."""
    text = as_pasted(text)
    if "\t" in text:
        _check_indentation(Source(name, text))
        text = text.replace("\t", "  ")
    if not text.isascii():
        text = _BULLET.sub(r"\1-", text)
    if any(quote in text for quote in "“„‘"):
        text = re.sub(_QUOTED_VALUE, _straight, re.sub(_QUOTED_KEY, _straight, text))
        text = re.sub(_FLOW_LINE, lambda line: re.sub(_QUOTED_IN_FLOW, _straight, line[0]), text)
    return Source(name, text)


def _check_indentation(source: Source) -> None:
    """Tabs will do, unless the nesting depends on how wide a tab is."""
    for above, below in pairwise(_INDENT.finditer(source.text)):
        if not (above[0].startswith(below[0]) or below[0].startswith(above[0])):
            place = Place(source._replace(text=source.text.replace("\t", " ")), below.start(), below.end())
            cause = "this line and the one above mix tabs and spaces in their indentation"
            raise InputError(cause, place, "Indent with spaces only.")
