"""An equation as TeX mathematics, for LaTeX and for Markdown."""

import re
from collections.abc import Callable, Iterable

from rltrace.slides.blocks import GLUE, Span

SUBSCRIPTS, SUPERSCRIPTS = "₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"
DIGITS = str.maketrans(SUBSCRIPTS + SUPERSCRIPTS, "0123456789" * 2)

_GREEK = (
    "α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda "
    "μ mu ν nu ξ xi π pi ρ rho σ sigma ς varsigma τ tau υ upsilon φ varphi χ chi ψ psi ω omega Γ Gamma "
    "Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega"
)
_SIGNS = (
    "· cdot ≈ approx … ldots × times ± pm ∞ infty ≤ leq ≥ geq ≠ neq √ surd ● bullet • bullet "
    "→ rightarrow ← leftarrow ↑ uparrow ↓ downarrow | mid ~ sim"
)
SYMBOLS = {sign: f"\\{name} " for sign, name in re.findall(r"(\S) (\w+)", f"{_GREEK} {_SIGNS}")}
SYMBOLS |= {"−": "-", "′": "'"}
_IN_MATH = str.maketrans(SYMBOLS | {"Σ": r"\sum ", GLUE: " "})
_SCRIPTS = re.compile(f"([{SUBSCRIPTS}]+|(?<=Q)[12])|[{SUPERSCRIPTS}]+")
_EXPONENT = re.compile(r"(?<=[0-9])e\+?(-?[0-9]+)")


def is_words(span: Span) -> bool:
    """Words and users' names are set as text. Everything else in an equation is rltrace's own."""
    return span.style == "name" or span.text == "undefined"


def symbols(text: str) -> str:
    text = _SCRIPTS.sub(lambda found: f"{'_' if found[1] else '^'}{{{found[0].translate(DIGITS)}}}", text)
    return _EXPONENT.sub(r"\\times 10^{\1}", text).translate(_IN_MATH)


def math(spans: Iterable[Span], words: Callable[[str], str]) -> str:
    """`words` sets text, which each format does in its own way."""

    def written(span: Span) -> str:
        if is_words(span):
            return words(span.text)
        return f"\\mathbf{{{symbols(span.text)}}}" if span.style == "strong" else symbols(span.text)

    return "".join(map(written, spans)).strip()
