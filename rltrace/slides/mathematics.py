"""An author's $…$, read into a tree. Formats write the tree out again, so no source is passed on."""

import re
from functools import lru_cache
from typing import NamedTuple

from rltrace.model.symbols import GREEK

_SIGNS = (
    "· cdot × times ± pm ∞ infty ≈ approx ≤ leq ≥ geq ≠ neq ≡ equiv ∼ sim ∝ propto ≐ doteq ∈ in ∉ notin "
    "∀ forall ∃ exists ∑ sum ∏ prod ∇ nabla ∂ partial → rightarrow ← leftarrow ↑ uparrow ↓ downarrow "
    "⇒ Rightarrow ↦ mapsto … ldots ⋯ cdots ∣ mid ‖ Vert ⊤ top ∗ ast ⋆ star ⟨ langle ⟩ rangle"
)
SIGNS = GREEK | dict(re.findall(r"(\S) (\w+)", _SIGNS))  # each with its name in TeX
_ALIASES = {
    "le": "≤",
    "ge": "≥",
    "ne": "≠",
    "to": "→",
    "gets": "←",
    "dots": "…",
    "|": "‖",
    "lt": "<",
    "gt": ">",
}
_BY_NAME = {name: sign for sign, name in SIGNS.items()} | _ALIASES | {"{": "{", "}": "}", "%": "%"}
_TYPED = {"-": "−", "'": "′", "*": "∗"}
_SPACES = (",", ";", ":", " ", "quad", "qquad")
_FUNCTIONS = ("max", "min", "arg", "argmax", "argmin", "log", "ln", "exp", "lim", "sup", "Pr")
_OF_ONE = ("sqrt", "hat", "bar", "tilde", "mathbf", "mathcal", "mathbb")
_WORDS = r"\\(?:text|mathrm|textrm|mathit|operatorname)\{(?P<words>[A-Za-z0-9 ,.:()/-]*)\}"
_TOKEN = re.compile(rf"{_WORDS}|\\(?P<command>[A-Za-z]+|.)|\S")
_SIZES = re.compile(r"\\(?:left|right|[bB]ig[lr]?)(?![A-Za-z])\.?|\\!")
_LONGEST, _DEEPEST = 500, 12
_SUBSCRIPTS = dict(zip("0123456789+−=()aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", strict=True))
_SUPERSCRIPTS = dict(zip("0123456789+−=()ikntT∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱᵏⁿᵗᵀ*′", strict=True))
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_SPACED = "+−=<>≈≤≥≠≡∼∝≐∈∉→←⇒↦×±∣"


class Node(NamedTuple):
    kind: str  # sign, space, words, function, row, scripts, frac, or one of _OF_ONE
    text: str = ""
    children: tuple["Node", ...] = ()  # of `scripts`: the base, what is below, and what is above


EMPTY = Node("row")


class _NotOnTheList(Exception):
    pass


class _Parser:
    def __init__(self, source: str) -> None:
        self.tokens = list(_TOKEN.finditer(_SIZES.sub(" ", source)))[::-1]

    def _take(self, text: str) -> bool:
        if is_next := bool(self.tokens) and self.tokens[-1][0] == text:
            self.tokens.pop()
        return is_next

    def row(self, depth: int) -> Node:
        items = []
        while not self._take("}") if depth else self.tokens:
            base, scripts = self._atom(depth), dict[str, Node]()
            while sign := next((sign for sign in "_^" if sign not in scripts and self._take(sign)), ""):
                scripts[sign] = self._atom(depth)
            below, above = scripts.get("_", EMPTY), scripts.get("^", EMPTY)
            items.append(Node("scripts", "", (base, below, above)) if scripts else base)
        return Node("row", "", tuple(items))

    def _atom(self, depth: int) -> Node:
        if not self.tokens or depth > _DEEPEST:
            raise _NotOnTheList
        token = self.tokens.pop()
        text, command = token[0], token["command"]
        if token["words"] is not None:
            return Node("words", token["words"])
        if text == "{":
            return self.row(depth + 1)
        if command in ("frac", "tfrac", "dfrac"):
            return Node("frac", "", (self._atom(depth + 1), self._atom(depth + 1)))
        if command in _OF_ONE and not self._take("["):
            return Node(command, "", (self._atom(depth + 1),))
        if command in _FUNCTIONS or command in _SPACES:
            return Node("function" if command in _FUNCTIONS else "space", command)
        if command in _BY_NAME or text in SIGNS or re.fullmatch(r"[-A-Za-z0-9+=<>()\[\]|/,.;:!?'*−′]", text):
            return Node("sign", _BY_NAME.get(command) or _TYPED.get(text, text))
        raise _NotOnTheList


@lru_cache(maxsize=1 << 8)
def parsed(source: str) -> Node | None:
    """None if it is not well formed, or has anything that is not on the list."""
    try:
        return _Parser(source).row(0) if len(source) <= _LONGEST else None
    except _NotOnTheList:
        return None


def _fenced(text: str) -> str:
    return text if re.fullmatch(r"[\w.]*", text) else f"({text})"


def _script(node: Node, small: dict[str, str], sign: str) -> str:
    text = as_plain(node).replace(" ", "")
    if set(text) <= small.keys():
        return "".join(small[character] for character in text)
    return sign + _fenced(text)


def as_plain(node: Node) -> str:
    """In Unicode, for the terminal."""
    parts = list(map(as_plain, node.children))
    match node.kind:
        case "row":
            text = ""
            for child, own in zip(node.children, parts, strict=True):
                part = f"({own})" if child.kind == "frac" and parts[1:] else own
                is_between = part in _SPACED and text[-1:] not in ("", " ", "(", "[", ":")
                joins_words = text[-1:].isalnum() and part[:1].isalnum()
                is_at_a_function = text.endswith(_FUNCTIONS) or part.startswith(_FUNCTIONS)
                needs_space = is_between or part == ":" or (joins_words and is_at_a_function)
                text += " " * needs_space + part + " " * (is_between or text[-1:] + part == ":=")
            return text
        case "scripts":
            base, below, above = node.children
            scripts = _script(below, _SUBSCRIPTS, "_") + _script(above, _SUPERSCRIPTS, "^")
            return parts[0] + scripts + (" " if base.kind == "function" or base.text in ("∑", "∏") else "")
        case "frac":
            return "/".join(map(_fenced, parts))
        case "sqrt":
            return f"√{_fenced(parts[0])}"
        case "space":
            return " "
    return parts[0] + _ACCENTS.get(node.kind, "") if parts else node.text
