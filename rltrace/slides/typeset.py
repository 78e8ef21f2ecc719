"""A term, written out: as a formula in symbols, or with the numbers put in."""

from collections.abc import Callable
from itertools import count

from rltrace.model.numbers import ONE, Notation, Number, subscripted
from rltrace.model.quantities import Cell, Quantity
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term, leaf, part
from rltrace.slides.blocks import GLUE, WRITTEN, Equation, Span
from rltrace.slides.inks import Marks, cell_key, ink_of, inked, key_of

_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
_SIGNS = {"+": f" +{GLUE}", "-": f" −{GLUE}", "*": "·", "/": "/"}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FROM_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_RATIOS = ("alpha", "gamma", "lambda", "probabilities")
_SYMBOLS = {"gamma": "γ", "lambda": "λ", "reward": "r", "probabilities": "p", "g": "g", "delta": "δ"}
_SYMBOLS |= {"feature": "f(i)"}
_SAMPLE = Cell("sample")
_MOST_ADDENDS = 24
_UNBROKEN = 24  # characters between parentheses that stay on one line
OperandWriter = Callable[[Term], list[Span] | None]  # None looks inside a part


def quantity_spans(quantity: Quantity) -> list[Span]:
    name, s, a = quantity
    name = {"pi": "π", "epsilon": "ε", "temperature": "τ", "delta": "δ"}.get(name, name)
    word, _, symbol = name.rpartition(" ") if name.startswith("max") else ("", "", name)
    head = [Span(word + GLUE, "name")] if word else []
    head.append(Span(symbol.replace(" ", GLUE), "name" if symbol.isalpha() and len(symbol) > 1 else ""))
    is_on_a_map = not a and s.startswith("(") and s.find(")") == len(s) - 1 and s.count(",") == 1
    arguments = s[1:-1] if is_on_a_map else quantity.arguments
    return [*head, Span("("), Span(arguments, "name"), Span(")")] if s or a else head


def labelled(label: object, line: Equation) -> Equation:
    return line._replace(left=[Span(f"{label}: ".replace(" ", GLUE), "name"), *line.left])


def _as_operand(spans: list[Span]) -> list[Span]:
    return [span if span.is_operand else span._replace(is_operand=True) for span in spans]


def _written(term: Term, operand: OperandWriter, binding: int = 0, is_first: bool = True) -> list[Span]:
    if term.kind in ("leaf", "part"):
        spans = operand(term)
        if spans is None:
            return _written(term.children[0], operand, binding, is_first)
        text = spans[0].text
        if (text.startswith("-") and (binding > 2 or not is_first)) or ("/" in text and binding > 1):
            spans = [Span("(", ink=spans[0].ink), *spans, Span(")", ink=spans[0].ink)]
        return _as_operand(spans)
    children = term.children
    if term.kind == "*" and children[0].role == "probabilities" and children[0].number == 1:
        return _written(children[1], operand, binding, is_first)
    if term.kind == "max":
        inner = [span for child in children for span in (Span(", "), *_written(child, operand))][1:]
        return [Span("max", "name"), Span("("), *inner, Span(")")]
    if term.kind == "^":
        exponent = Span(str(children[1].number).translate(_SUPERSCRIPTS), is_operand=True)
        return [*_written(children[0], operand, 3), exponent]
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
        spans = [
            span._replace(text=span.text.replace(" ", GLUE)) if " " in span.text else span for span in spans
        ]
    return [Span("("), *spans, Span(")")] if is_fenced else spans


class Typesetter:
    def __init__(self, scenario: Scenario, notation: Notation) -> None:
        self.scenario, self.notation, self.course = scenario, notation, scenario.symbols.course

    def indexed(self, letter: str, number: int) -> str:
        """The number counts from 1. A course that counts from 0 has the reward R₁ follow A₀."""
        is_from_zero = (
            self.course.counts_from_zero and letter != "r" and not self.scenario.algorithm.is_bandit
        )
        return subscripted(self.scenario.symbols[letter], number - is_from_zero)

    def name(self, quantity: Quantity) -> list[Span]:
        letter, index = quantity.name[0], quantity.name[1:].translate(_FROM_SUBSCRIPTS)
        if letter == "g" and index.isdigit():
            return [Span(self.indexed(letter, int(index)))]
        return quantity_spans(quantity)

    def shaped(self, term: Term) -> Term:
        """An update as the course writes it. Its value is the same."""
        match term if self.course.mixes_in_sample else None:
            case Term("+", (old, Term("*", (alpha, Term("-", (target, again)))))) if (
                old.role == again.role == "old" and alpha.role == "alpha" and target.role == "target"
            ):
                sample = part("target", target.children[0], _SAMPLE)
                return (leaf("", ONE) - alpha) * old + alpha * sample
        return term

    def _generic(self, cell: Quantity, prime: str = "") -> list[Span]:
        """Q(s,a) for Q(b,right)."""
        if self.scenario.is_labelled(cell.name):
            return [Span(f"{cell.name}(i)")]
        if not (cell.state or cell.action):
            return self.name(cell)
        state = f"s{prime}" if self.scenario.world.has_states else ""
        by_action = cell.name != "V" and (cell.action or self.scenario.algorithm.controls)
        action = "·" if cell.action == "·" else f"a{prime}" if by_action else ""
        return [
            span._replace(style="") if span.text[0] in "sa" else span
            for span in quantity_spans(Quantity(cell.name, state, action))
        ]

    def symbols(self, term: Term, marks: Marks = Marks(), last_step: int = 0) -> list[Span]:
        """`last_step` is the number of the step whose reward comes last in a sum, if that is known."""
        steps = sum(operand.role == "rewards" for operand in term.walk())
        rewards = count(last_step + 1 - steps if last_step else 1)
        alpha = self.scenario.alpha.symbol if self.scenario.alpha else "α"
        is_over_actions, is_over_outcomes = term.find("values"), term.find("next_values")

        def letters(operand: Term) -> list[Span] | None:
            role, cell = operand.role, operand.cell
            if role == "rewards":
                return [Span("r" if is_over_outcomes else self.indexed("r", next(rewards)))]
            if role == "probabilities" and is_over_actions:
                return [Span("π")]
            if role in _SYMBOLS or role == "alpha":
                return [Span(_SYMBOLS.get(role, alpha))]
            if cell and role == "next_value" and steps and last_step:
                pair = [
                    self.indexed(letter, last_step + 1)
                    for letter in ("sa" if self.scenario.algorithm.controls else "s")
                ]
                return [Span(cell.name), Span(f"({','.join(pair)})")]
            if cell and role == "values":
                return [Span(f"{cell.name}(s,"), Span(cell.action, "name"), Span(")")]
            if cell:
                is_one_of_several = role == "next_values" and marks.written
                return (
                    quantity_spans(cell)
                    if is_one_of_several
                    else self._generic(cell, "′" * role.startswith("next"))
                )
            return None if operand.kind == "part" else [Span(str(operand.number))]

        return _written(
            term, lambda operand: (spans := letters(operand)) and inked(spans, ink_of(operand, marks))
        )

    def formula(
        self, cell: Quantity, term: Term, sign: str = ":=", marks: Marks = Marks(), last_step: int = 0
    ) -> Equation:
        left = inked(self._generic(cell), WRITTEN if cell in marks.written else "")
        return Equation(left, sign, self.symbols(self.shaped(term), marks, last_step))

    def _numbers(
        self, term: Term, marks: Marks, unknowns: bool = False, expanded: bool = False
    ) -> tuple[list[Span], bool]:
        inexact = []

        def number(operand: Term) -> list[Span] | None:
            if operand.kind == "part" and (unknowns or expanded or not operand.cell):
                return None
            if unknowns and operand.cell and operand.cell.state in self.scenario.world.legal:
                return quantity_spans(operand.cell)
            shown = (self.notation.ratio if operand.role in _RATIOS else self.notation.value)(operand.value)
            inexact.append(not shown.is_exact)
            key = key_of(operand, marks) if marks.written else ""
            return [Span(shown.text, "", ink_of(operand, marks), key, is_operand=True)]

        return _written(term, number), not any(inexact)

    def line(
        self,
        name: Quantity,
        term: Term,
        value: Number,
        sign: str = ":=",
        expanded: bool = False,
        marks: Marks = Marks(),
    ) -> Equation:
        """The rule with the numbers put in, and its result. `expanded` writes named parts out too."""
        spans, is_exact = self._numbers(self.shaped(term), marks, expanded=expanded)
        result = self.notation.value(value)
        ink, key = (WRITTEN, cell_key(name)) if name in marks.written else ("", "")
        left, answer = inked(self.name(name), ink, key), Span(result.text, "strong", ink, key)
        if [span.text for span in spans] == [result.text]:
            return Equation(left, sign if result.is_exact or sign != "=" else "≈", [], result=[answer])
        equals = "=" if is_exact and result.is_exact else "≈"
        return Equation(left, sign, spans, result=[Span(f" {equals}{GLUE}"), answer])

    def ruled_line(
        self, name: Quantity, term: Term, value: Number, sign: str, marks: Marks, last_step: int = 0
    ) -> Equation:
        """The line, under the same in symbols."""
        line = self.line(name, term, value, sign, marks=marks)
        return line._replace(rule=self.formula(name, term, sign, marks, last_step))

    def equation(self, name: Quantity, term: Term) -> Equation:
        """With the cells that it reads as unknowns."""
        return Equation(quantity_spans(name), "=", self._numbers(term, Marks(), unknowns=True)[0])

    def named_parts(self, term: Term) -> list[Term]:
        """Each number that the term uses and no table stores, after those that it is worked out from."""
        if term.kind == "part" and term.cell and term.cell.name in self.scenario.stored_tables:
            return []
        parts = [found for child in self.shaped(term).children for found in self.named_parts(child)]
        return list(
            {found.cell: found for found in (*parts, term) if found.kind == "part" and found.cell}.values()
        )

    def part_line(self, named: Term, marks: Marks = Marks()) -> Equation:
        assert named.cell
        line = self.line(named.cell, named.children[0], named.value, "=", marks=marks)
        ink = ink_of(named, marks)
        return line._replace(
            left=inked(list(line.left), ink), result=[*line.result[:-1], line.result[-1]._replace(ink=ink)]
        )

    def lines(self, name: Quantity, term: Term, value: Number, sign: str = ":=") -> list[Equation]:
        """A line for each named part, and then the term's own."""
        return [*map(self.part_line, self.named_parts(term)), self.line(name, term, value, sign)]

    def brief_line(self, name: Quantity, term: Term, value: Number) -> Equation:
        """A line that stands alone, and so has a sample written out."""
        shaped = self.shaped(term).rewritten(lambda each: each.children[0] if each.cell == _SAMPLE else None)
        return self.line(name, shaped, value)
