"""What a student is told about an answer: hints, the likely mistake, and the right value."""

from rltrace.exercises.questions import Question
from rltrace.mistakes.verdicts import Verdict
from rltrace.model.quantities import Claim, Quantity
from rltrace.slides.blocks import Block, Equations, Span, said
from rltrace.slides.errata import rival_line
from rltrace.slides.spelling import spelled
from rltrace.slides.typeset import Typesetter

_ADVICE = {
    "greedy": "A greedy action has the largest Q in its state, once the update is made.",
    "cell": "An update changes the cell that was visited. The next one only lends its value.",
}


def diagnosis(claim: Claim, verdict: Verdict, typesetter: Typesetter) -> list[Block]:
    """Every mistake that gives the answer, each with the working that it amounts to."""
    if not verdict.mistakes:
        return said(f"No known mistake gives {claim.text}.")
    blocks = said(f"{len(verdict.mistakes)} mistakes give {claim.text}." if len(verdict.mistakes) > 1 else "")
    for rival in verdict.mistakes:
        blocks += said(f"{claim.text} is what you get {rival.how}. [{rival.mistake}]", style="slip")
        if line := rival_line(rival, claim.quantity, typesetter):
            blocks.append(Block(Equations([line])))
    return spelled([block._replace(joins=True) for block in blocks], typesetter.scenario)


def hints(question: Question, typesetter: Typesetter) -> list[list[Block]]:
    """The formula, and then its operands."""
    term, choice, notation = question.term, question.choice, typesetter.notation
    if choice and choice.values and choice.parameter is not None and typesetter.scenario.exploration:
        rule, schedule = typesetter.scenario.exploration
        values = ", ".join(
            f"{action} {notation.value(value).text}" for action, value in choice.values.items()
        )
        operands = f"Hint: {schedule.symbol} = {notation.ratio(choice.parameter).text}, and Q is {values}."
        return [said(f"Hint: {rule.advice}"), said(operands)]
    if choice:
        return [said("Hint: the policy is fixed, and the first slide gives it.")]
    if term is None or question.kind == "cell":
        return [said(f"Hint: {_ADVICE[question.kind]}")]
    name, sign = (Quantity("g"), "=") if question.kind == "return" else (question.quantity, ":=")
    term = term.children[0] if question.kind == "return" else term
    named = [part for part in typesetter.named_parts(term) if part.role in ("delta", "target")]
    formulas = [typesetter.formula(part.cell, part.children[0], "=") for part in named if part.cell]
    formulas.append(typesetter.formula(name, term, sign))
    *rows, last = typesetter.lines(name, term, term.value, sign)
    rows.append(last._replace(result=[*last.result[:-1], Span("?", "name")]))
    return [
        [*said("Hint, the rule:"), Block(Equations(formulas), joins=True)],
        [*said("Hint, with the numbers put in:"), Block(Equations(rows), joins=True)],
    ]


def prompt(question: Question) -> str:
    _, s, a = quantity = question.quantity
    return {
        "value": f"New value of {quantity}?",
        "return": f"The return that follows {quantity.arguments}?",
        "probability": f"The probability π({a}{f'|{s}' if s else ''})?",
        "greedy": f"A greedy action{f' in {s}' if s else ''} now?",
        "cell": "Which cell changes?",
    }[question.kind]
