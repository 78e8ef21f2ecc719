"""A term, written out: as a formula in symbols, or with the numbers put in."""

from collections.abc import Callable
from itertools import count

from rltrace.model.numbers import Notation, Number, subscripted
from rltrace.model.quantities import Quantity
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term
from rltrace.slides.blocks import GLUE, Equation, Span

_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
_SIGNS = {"+": f" +{GLUE}", "-": f" −{GLUE}", "*": "·", "/": "/"}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RATIOS = ("alpha", "gamma", "lambda", "probabilities")
_SYMBOLS = {"gamma": "γ", "lambda": "λ", "reward": "r", "probabilities": "p", "g": "g", "delta": "δ"}
_SYMBOLS |= {"feature": "f(i)"}
_MOST_ADDENDS = 24
_UNBROKEN = 24  # characters between parentheses that stay on one line
OperandWriter = Callable[[Term], list[Span] | None]  # None looks inside a part


def quantity_spans(quantity: Quantity) -> list[Span]:
    name, s, a = quantity
    name = {"pi": "π", "epsilon": "ε", "temperature": "τ", "delta": "δ"}.get(name, name)
    word, _, symbol = name.rpartition(" ") if name.startswith("max") else ("", "", name)
    head = [Span(word + GLUE, "name")] if word else []
    head.append(Span(symbol.replace(" ", GLUE), "name" if symbol.isalpha() and len(symbol) > 1 else ""))
    return [*head, Span("("), Span(quantity.arguments, "name"), Span(")")] if s or a else head


def labelled(label: object, line: Equation) -> Equation:
    return line._replace(left=[Span(f"{label}: ".replace(" ", GLUE), "name"), *line.left])


def _written(term: Term, operand: OperandWriter, binding: int = 0, is_first: bool = True) -> list[Span]:
    if term.kind in ("leaf", "part"):
        spans = operand(term)
        if spans is None:
            return _written(term.children[0], operand, binding, is_first)
        text = spans[0].text
        needs_fence = (text.startswith("-") and (binding > 2 or not is_first)) or (
            "/" in text and binding > 1
        )
        return [Span("("), *spans, Span(")")] if needs_fence else spans
    children = term.children
    if term.kind == "*" and children[0].role == "probabilities" and children[0].number == 1:
        return _written(children[1], operand, binding, is_first)
    if term.kind == "max":
        inner = [span for child in children for span in (Span(", "), *_written(child, operand))][1:]
        return [Span("max", "name"), Span("("), *inner, Span(")")]
    if term.kind == "^":
        return [*_written(children[0], operand, 3), Span(str(children[1].number).translate(_SUPERSCRIPTS))]
    own = _BINDING[term.kind]
    is_fenced = own < binding
    spans = _written(children[0], operand, own, is_first or is_fenced)
    for index, child in enumerate(children[1:], 1):
        if _MOST_ADDENDS <= index < len(children) - 1:
            spans += [Span(_SIGNS[term.kind] + "…")] if index == _MOST_ADDENDS else []
            continue
        spans += [
            Span(_SIGNS[term.kind]),
            *_written(child, operand, own + (term.kind in "-/"), is_first=False),
        ]
    if is_fenced and sum(len(span.text) for span in spans) <= _UNBROKEN:
        spans = [span._replace(text=span.text.replace(" ", GLUE)) for span in spans]
    return [Span("("), *spans, Span(")")] if is_fenced else spans


class Typesetter:
    def __init__(self, scenario: Scenario, notation: Notation) -> None:
        self.scenario, self.notation = scenario, notation

    def _generic(self, cell: Quantity, prime: str = "") -> list[Span]:
        """Q(s,a) for Q(b,right)."""
        if self.scenario.is_labelled(cell.name):
            return [Span(f"{cell.name}(i)")]
        state = f"s{prime}" if self.scenario.world.has_states else ""
        by_action = cell.name != "V" and (cell.action or self.scenario.algorithm.controls)
        action = "·" if cell.action == "·" else f"a{prime}" if by_action else ""
        return [
            span._replace(style="") if span.text[0] in "sa" else span
            for span in quantity_spans(Quantity(cell.name, state, action))
        ]

    def symbols(self, term: Term) -> list[Span]:
        rewards = count(1)
        alpha = self.scenario.alpha.symbol if self.scenario.alpha else "α"

        def symbol(part: Term) -> list[Span] | None:
            if part.role == "rewards":
                return [Span("r" if term.find("next_values") else subscripted("r", next(rewards)))]
            if part.role in _SYMBOLS or part.role == "alpha":
                return [Span(_SYMBOLS.get(part.role, alpha))]
            if part.cell:
                return self._generic(part.cell, "′" if part.role.startswith("next") else "")
            return None if part.kind == "part" else [Span(str(part.number))]

        return _written(term, symbol)

    def formula(self, cell: Quantity, term: Term, sign: str = ":=") -> Equation:
        left = self._generic(cell) if cell.state or cell.action else quantity_spans(cell)
        return Equation(left, sign, self.symbols(term), "muted")

    def _numbers(self, term: Term, unknowns: bool = False, expanded: bool = False) -> tuple[list[Span], bool]:
        inexact = []

        def number(part: Term) -> list[Span] | None:
            if part.kind == "part" and (unknowns or expanded or not part.cell):
                return None
            if unknowns and part.cell and part.cell.state in self.scenario.world.legal:
                return quantity_spans(part.cell)
            shown = (self.notation.ratio if part.role in _RATIOS else self.notation.value)(part.value)
            inexact.append(not shown.is_exact)
            return [Span(shown.text)]

        return _written(term, number), not any(inexact)

    def line(
        self, name: Quantity, term: Term, value: Number, sign: str = ":=", expanded: bool = False
    ) -> Equation:
        """The rule with the numbers put in, and its result. `expanded` writes named parts out too."""
        spans, is_exact = self._numbers(term, expanded=expanded)
        result = self.notation.value(value)
        answer = Span(result.text, "strong")
        if [span.text for span in spans] == [result.text]:
            return Equation(quantity_spans(name), sign if result.is_exact or sign != "=" else "≈", [answer])
        equals = "=" if is_exact and result.is_exact else "≈"
        return Equation(quantity_spans(name), sign, [*spans, Span(f" {equals}{GLUE}"), answer])

    def equation(self, name: Quantity, term: Term) -> Equation:
        """With the cells that it reads as unknowns."""
        return Equation(quantity_spans(name), "=", self._numbers(term, unknowns=True)[0])

    def part_lines(self, term: Term) -> list[Equation]:
        """A line for each named number that the term uses and no table stores."""
        stored = self.scenario.stored_tables
        if term.kind == "part" and term.cell and term.cell.name in stored:
            return []
        lines = [line for child in term.children for line in self.part_lines(child)]
        if term.kind == "part" and term.cell:
            lines.append(self.line(term.cell, term.children[0], term.value, "="))
        return list({line.text: line for line in lines}.values())
