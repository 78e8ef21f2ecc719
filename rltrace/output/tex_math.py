"""An equation as TeX mathematics, for LaTeX and for Markdown."""

import re
from collections.abc import Callable, Iterable

from rltrace.slides.blocks import GLUE, Span
from rltrace.slides.mathematics import EMPTY, SIGNS, Node, parsed

SUBSCRIPTS, SUPERSCRIPTS = "₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"
DIGITS = str.maketrans(SUBSCRIPTS + SUPERSCRIPTS, "0123456789" * 2)

_SIGNS = "√ surd ● bullet • bullet | mid ~ sim"
SYMBOLS = {sign: f"\\{name} " for sign, name in (*SIGNS.items(), *re.findall(r"(\S) (\w+)", _SIGNS))}
SYMBOLS |= {"−": "-", "′": "'"}
_IN_MATH = str.maketrans(SYMBOLS | {"Σ": r"\sum ", GLUE: " "})
# None of these means anything to Markdown, which may read the text before the mathematics is found.
_IN_AUTHORS_MATH = {"{": r"\lbrace ", "}": r"\rbrace ", "%": r"\%", "|": r"\vert ", "Σ": r"\Sigma "}
_IN_AUTHORS_MATH |= {"′": "{'}", "<": "< ", "]": "]{}", "−": "-"}
_SCRIPTS = re.compile(
    f"([{SUBSCRIPTS}]+|(?<=[^\\W\\d_e])[12]$|(?<=[^\\W\\d_e])[12](?=\\())|[{SUPERSCRIPTS}]+"
)
_WORD = re.compile("[A-Za-z]{2,}")  # A course may have a word for a letter.
_EXPONENT = re.compile(r"(?<=[0-9])e\+?(-?[0-9]+)")


def is_words(span: Span) -> bool:
    """Words and users' names are set as text. Everything else in an equation is rltrace's own."""
    return span.style == "name" or span.text == "undefined"


def symbols(text: str) -> str:
    text = _WORD.sub(r"\\mathrm{\g<0>}", text)
    text = _SCRIPTS.sub(lambda found: f"{'_' if found[1] else '^'}{{{found[0].translate(DIGITS)}}}", text)
    return _EXPONENT.sub(r"\\times 10^{\1}", text).translate(_IN_MATH)


def math(spans: Iterable[Span], words: Callable[[str], str]) -> str:
    """`words` sets text, which each format does in its own way."""

    def written(span: Span) -> str:
        if is_words(span):
            return words(span.text)
        return f"\\mathbf{{{symbols(span.text)}}}" if span.style == "strong" else symbols(span.text)

    return "".join(map(written, spans)).strip()


def _written_out(node: Node) -> str:
    parts = list(map(_written_out, node.children))
    match node.kind:
        case "sign":
            return _IN_AUTHORS_MATH.get(node.text) or node.text.translate(_IN_MATH)
        case "row":
            return "".join(
                f"{{{part}}}" if child.kind == "row" else part
                for child, part in zip(node.children, parts, strict=True)
            )
        case "scripts":
            base, *scripts = node.children
            written = (
                f"{sign}{{{part}}}"
                for sign, own, part in zip("_^", scripts, parts[1:], strict=True)
                if own != EMPTY
            )
            return (f"{{{parts[0]}}}" if base.kind == "row" else parts[0]) + "".join(written)
        case "words":
            return f"\\text{{{node.text}}}"
        case "function":
            return "\\" + node.text.replace("argm", "arg\\m") + " "
        case "space":
            return "\\quad " if "quad" in node.text else "~"
    return f"\\{node.kind}" + "".join(f"{{{part}}}" for part in parts)


def authors_math(source: str) -> str:
    """Written anew from its tree, so that only what is on the list reaches TeX."""
    return _written_out(parsed(source) or EMPTY).strip()
