"""An author's mathematics as MathML, which browsers set without a script."""

import unicodedata
from contextlib import suppress

from rltrace.output.svg import escaped
from rltrace.slides.blocks import GLUE
from rltrace.slides.mathematics import EMPTY, Node, parsed

_ALPHABETS = {"mathbf": "BOLD", "mathcal": "SCRIPT", "mathbb": "DOUBLE-STRUCK"}
_ACCENTS = {"hat": "^", "bar": "¯", "tilde": "~"}


def _in_alphabet(node: Node, alphabet: str) -> str:
    """Browsers take such letters only as characters of their own. A few have names without MATHEMATICAL."""
    if node.kind == "row":
        return "".join(_in_alphabet(child, alphabet) for child in node.children)
    letter = unicodedata.name(node.text[:1] or " ", "").removeprefix("LATIN ").replace("LETTER ", "")
    for name in (f"MATHEMATICAL {alphabet} {letter}", f"{alphabet} {letter}") if node.kind == "sign" else ():
        with suppress(KeyError):
            return f"<mi>{unicodedata.lookup(name)}</mi>"
    return _element(node)


def _element(node: Node) -> str:
    parts, text = "".join(map(_element, node.children)), escaped(node.text)
    match node.kind:
        case "sign":
            return (
                f"<mi>{text}</mi>"
                if text.isalpha()
                else f"<mn>{text}</mn>"
                if text in "0123456789."
                else f'<mo stretchy="false">{text}</mo>'
            )
        case "words" | "space":
            return f"<mtext>{text.replace(' ', GLUE) if node.kind == 'words' else GLUE}</mtext>"
        case "function":
            return f'<mo form="prefix" lspace="0" rspace=".15em">{text}</mo>'
        case "scripts" | "frac" | "sqrt":
            tag = "msubsup" if node.kind == "scripts" else f"m{node.kind}"
            return f"<{tag}>{parts}</{tag}>"
        case kind if kind in _ACCENTS:
            return f'<mover accent="true">{parts}<mo stretchy="false">{_ACCENTS[kind]}</mo></mover>'
        case kind if kind in _ALPHABETS:
            return f"<mrow>{_in_alphabet(node.children[0], _ALPHABETS[kind])}</mrow>"
    return f"<mrow>{parts}</mrow>"


def mathml(source: str) -> str:
    return f"<math>{_element(parsed(source) or EMPTY)}</math>"
