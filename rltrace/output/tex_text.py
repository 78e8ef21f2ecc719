"""Any text as LaTeX that prints it, in the fonts that every pdflatex has."""

import re
import unicodedata
from functools import lru_cache

from rltrace.model.errors import printable
from rltrace.output.tex_math import DIGITS, SUBSCRIPTS, SUPERSCRIPTS, SYMBOLS
from rltrace.slides.blocks import GLUE

_LONGEST_WORD = 30  # a longer one may break anywhere
_ACCENTS = {
    chr(0x300 + offset): command
    for offset, command in zip(
        (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 0x23, 0x27), "`'^~=u.\"rHvdc", strict=True
    )
}
_LETTERS = "ß ss æ ae Æ AE œ oe Œ OE ø o Ø O ł l Ł L ı i & & % % # # { { } }"
_CHARACTERS = {
    **{sign: f"\\ensuremath{{{command.strip()}}}" for sign, command in SYMBOLS.items()},
    **{letter: f"{{\\{command}}}" for letter, command in re.findall(r"(\S) (\S+)", _LETTERS)},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "$": r"\ensuremath{\mathdollar}",
    '"': r'\texttt{"}',
    "_": r"\texttt{\char95}",
    "`": "{`}",
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
    GLUE: "~",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "„": ",,",
}
_PIECE = re.compile(
    rf"(?P<below>[{SUBSCRIPTS}]+)|(?P<above>[{SUPERSCRIPTS}]+|\^π)|(?P<gap>  +)"
    r"|(?P<minus>(?<![\w-])-(?=[0-9]))|(?P<ligature>([-'])(?=\6))|.",
    re.DOTALL,
)


@lru_cache(maxsize=1 << 12)
def _character(character: str) -> str:
    if character in _CHARACTERS or character.isascii():
        return _CHARACTERS.get(character, character)
    base, *marks = list(unicodedata.normalize("NFD", character))
    if not (marks and base.isascii() and base.isalpha() and _ACCENTS.keys() >= set(marks)):
        return f"\\rlchar{{{ord(character):04X}}}{{{character}}}"
    for mark in marks:
        base = f"\\{_ACCENTS[mark]}{{{base}}}"
    return base


def _piece(found: re.Match[str]) -> str:
    if found["below"] or found["above"]:
        script = _character(found[0][1]) if found[0] == "^π" else found[0].translate(DIGITS)
        return f"\\text{'sub' if found['below'] else 'super'}script{{{script}}}"
    if found["gap"] or found["minus"]:
        return r"\quad{}" if found["gap"] else _character("−")
    return found[0] + "{}" if found["ligature"] else _character(found[0])


def pieces(text: str) -> list[str]:
    """A line may break between them."""
    cut = re.sub(rf"[^ ]{{{_LONGEST_WORD}}}(?=[^ ]{{8}})", "\\g<0>\0", printable(text))
    return [_PIECE.sub(_piece, piece) for piece in cut.split("\0")]


@lru_cache(maxsize=1 << 12)
def escaped(text: str) -> str:
    return r"\allowbreak{}".join(pieces(text))
