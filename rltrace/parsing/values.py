"""Names, numbers and keywords, read exactly from their text."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from functools import lru_cache

from rltrace.model import limits
from rltrace.model.errors import InputError, Place, printable, quoted, suggestion
from rltrace.parsing.nodes import Node, scalar

NOT_NAMES = ("?", "*", "-", "...")
_LOOK_ALIKES = str.maketrans(
    {"−": "-", "–": "-", "‑": "-", "’": "'", "‘": "'", "…": "...", "，": ",", "⁄": "/"}
)
_GREEK = {
    "γ": "gamma",
    "α": "alpha",
    "ε": "epsilon",
    "ϵ": "epsilon",
    "λ": "lambda",
    "π": "pi",
    "η": "eta",
    "δ": "delta",
    "τ": "temperature",
}
_AROUND_PUNCTUATION = re.compile(r" ?([,()]) ?")
DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_NUMBER = re.compile(rf"([-+]?) ?({DECIMAL})(?:[eE]([-+]?[0-9]+))?(?: ?/ ?({DECIMAL}))?")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_REMARK_IN_PARENTHESES = re.compile(r"(?<=[0-9]) \((?!or |max|min)[^\W\d]{2,}[^()]*\)\.?$")
# Words that scale a number are part of it, so it is not read without them.
_NUMBER_AND_WORDS = re.compile(
    r"([-+]?[0-9.,/]*[0-9])[.,;]? (?:- )?(?!max|min|per|over|times|third|half|quarter)(?:I |[^\W\d]{2,})"
)


class OutOfBounds(ValueError):
    """A number with more digits than the limit."""


def tidy(text: str) -> str:
    """One spelling for text that looks the same: spaces, accents, minus signs and apostrophes."""
    text = " ".join(text.split())
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_LOOK_ALIKES)


@lru_cache(maxsize=1 << 16)
def as_name(text: str) -> str:
    return _AROUND_PUNCTUATION.sub(r"\1", tidy(text))


def name_fault(name: str) -> str:
    """Why this cannot be a name, if it cannot."""
    if not name or name in NOT_NAMES:
        return f"{quoted(name)} is not a name" if name else "a name is missing"
    if printable(name) != name:
        return "a name cannot hold a control character"
    return (
        f"{quoted(name)} has a parenthesis that is not matched" if name.count("(") != name.count(")") else ""
    )


@lru_cache(maxsize=1 << 12)
def as_keyword(text: str) -> str:
    """Case does not count, and - _ and a space are alike."""
    word = re.sub(r"[-_ ]+", "-", tidy(text).casefold())
    return "-".join(_GREEK.get(part, part) for part in word.split("-"))


@lru_cache(maxsize=1 << 14)
def as_number(text: str) -> Fraction | None:
    match = _NUMBER.fullmatch(tidy(text))
    if not match:
        return None
    sign, digits, exponent, divisor = match.groups()
    longest = max(len(part.replace(".", "")) for part in (digits, exponent or "", divisor or ""))
    if longest > limits.NUMBER_DIGITS or abs(int(exponent or 0)) > limits.NUMBER_DIGITS:
        raise OutOfBounds
    if divisor and not Fraction(divisor):
        return None
    return Fraction(sign + digits) * Fraction(10) ** int(exponent or 0) / Fraction(divisor or 1)


def out_of_bounds(place: Place | None) -> InputError:
    return InputError(f"a number's digits and its exponent have a limit of {limits.NUMBER_DIGITS}", place)


def decimal_comma(text: str, place: Place | None) -> InputError:
    mend = f"Write {text.replace(',', '.')}. If these are two items, put a space after the comma."
    return InputError(f"{quoted(text)} looks like a decimal comma", place, mend)


def lone_number(text: str, place: Place | None = None) -> Fraction | None:
    """A number that stands alone, so that a comma in it can only be a decimal comma."""
    text = tidy(text)
    try:
        return as_number(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text.removesuffix(","))
    except OutOfBounds:
        raise out_of_bounds(place) from None


def final_answer(text: str) -> str:
    """Without the working that leads up to it, and without a remark or a full stop after it."""
    *working, answer = (
        part.strip() for part in re.split("=>|[=≈~]", _REMARK_IN_PARENTHESES.sub("", tidy(text)))
    )
    # In '3.8 because γ = 0.9', the last number is not the answer.
    if any(_NUMBER_AND_WORDS.match(part) or re.match(r"[-+0-9./]+[,;] ", part) for part in working):
        return tidy(text)
    if (remark := _NUMBER_AND_WORDS.match(answer)) and not re.search("[0-9]", answer[remark.end(1) :]):
        return remark[1]
    return re.sub(r"(?<=[0-9]) ?[.?!]+$", "", answer)


def number(node: Node, what: str) -> Fraction:
    text = tidy(scalar(node, "a number").text)
    if _THOUSANDS.fullmatch(text):
        mend = f"Write {text.replace(',', '')} or {text.replace(',', '.')}."
        raise InputError(f"{quoted(text)} may have a decimal comma or a thousands comma", node.place, mend)
    if (value := lone_number(text, node.place)) is None:
        found = f", not {quoted(text)}" if text else ", and has no value"
        raise InputError(f"{what} must be a number{found}", node.place, "Write it like 0.5, 1/3 or 1e-3.")
    return value


def probability(node: Node, what: str) -> Fraction:
    if not 0 <= (value := number(node, what)) <= 1:
        raise InputError(f"{what} must lie in [0, 1]", node.place, "Write 0.9 for 90%.")
    return value


def whole_number(node: Node, what: str, least: int = 1, most: int | None = None) -> int:
    value = number(node, what)
    if value.denominator != 1 or value < least or re.fullmatch(r"[0-9]+\.000", scalar(node, what).text):
        mend = "Write digits only, with no separator for thousands."
        raise InputError(f"{what} must be a whole number, {least} or more", node.place, mend)
    if most is not None and value > most:
        raise InputError(f"{what} is {int(value):,}: the limit is {most:,}", node.place)
    return int(value)


def keyword(node: Node, what: str, choices: Collection[str]) -> str:
    text = scalar(node, "a word").text
    if (word := as_keyword(text)) not in choices:
        mend = f"{suggestion(word, choices)}It is one of {', '.join(choices)}."
        raise InputError(f"unknown {what} {quoted(tidy(text))}", node.place, mend)
    return word


def prose(node: Node) -> str:
    """Paragraphs, each on one line."""
    lines = unicodedata.normalize("NFC", scalar(node, "text").text).split("\n")
    return printable("\n".join(filter(None, (" ".join(line.split()) for line in lines))))
