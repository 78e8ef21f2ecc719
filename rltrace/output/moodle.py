"""Exercises as a Moodle XML bank of numerical questions."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, tostring

from rltrace.model.errors import printable
from rltrace.model.numbers import Notation, Number, rounded, size, to_significant
from rltrace.model.quantities import Claim
from rltrace.output.html import unstyled
from rltrace.slides.blocks import Block, Slide, said
from rltrace.slides.errata import stated
from rltrace.slides.feedback import diagnosis
from rltrace.slides.typeset import Typesetter
from rltrace.slides.worksheet import precision, problem_blocks
from rltrace.teaching.exercises import Exercise
from rltrace.teaching.mistakes import Rival, fitting
from rltrace.teaching.precision import is_right
from rltrace.teaching.verdicts import WRONG, Verdict


def _with_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = printable(text)
    return element


def _html(blocks: Sequence[Block]) -> str:
    return unstyled([Slide("", blocks)])


def _roundings(value: Number, digits: int) -> list[Number]:
    return [rounded(value, digits), to_significant(value, 3)]


def _tolerance(value: Number, others: Iterable[float], digits: int) -> float:
    """Wide enough for the roundings that the question allows, but short of every other answer."""
    own = float(value)
    wanted = max(abs(float(rounding) - own) for rounding in _roundings(value, digits))
    gap = min(filter(None, (abs(other - own) for other in others)), default=1)
    return min(wanted * 1.001, gap * 0.499)


def _answer(
    question: Element, value: Number | None, is_credited: bool, tolerance: float, feedback: Sequence[Block]
) -> None:
    """Moodle takes the first answer that fits. None stands for any."""
    text = "*" if value is None else f"{float(value):.15g}"
    answer = _with_text(question, "answer", text, fraction=str(100 * is_credited))
    _with_text(answer, "feedback", _html(feedback), format="html")
    SubElement(answer, "tolerance").text = f"{tolerance:.6g}"


def _add_answers(
    question: Element, claim: Claim, right: Number, rivals: Sequence[Rival], typesetter: Typesetter
) -> None:
    digits, wrong = typesetter.notation.digits, dict[Number, list[Rival]]()
    for rival in rivals:
        if isinstance(rival.value, Fraction | float | int) and not is_right(rival.value, right, digits):
            wrong.setdefault(rival.value, []).append(rival)
    every = list(map(float, (right, *wrong)))
    _answer(question, right, True, reach := _tolerance(right, every, digits), said("Right."))
    for rounding in dict.fromkeys((*_roundings(right, digits), *(to_significant(right, n) for n in (4, 5)))):
        if size(rounding - right) > reach:
            _answer(question, rounding, True, 0, said("Right."))
    for value, causes in wrong.items():
        given = claim._replace(value=value, text=typesetter.notation.value(value).text)
        told = diagnosis(given, Verdict(WRONG, tuple(fitting(causes, given, digits))), typesetter)
        _answer(question, value, False, _tolerance(value, every, digits), told)
    _answer(question, None, False, 0, said("No known mistake gives this number."))


def questions(exercise: Exercise, title: str, variant: str) -> Iterator[str]:
    """Each stands alone. The n-th questions of all variants share a category, from which a quiz can draw."""
    scenario = exercise.scenario
    typesetter, problem = Typesetter(scenario, Notation(scenario.digits)), _html(problem_blocks(scenario))
    for position, ((moment, quantity), (right, rivals)) in enumerate(exercise.answers.items(), 1):
        if right is None or isinstance(right, tuple):
            continue
        category, question = Element("question", type="category"), Element("question", type="numerical")
        _with_text(category, "category", f"$course$/top/{title.replace('/', '//')}/Question {position}")
        _with_text(question, "name", f"Question {position}, variant {variant}")
        asked = said(f"What is {quantity} just after {moment}?", style="strong") + said(precision(scenario))
        _with_text(question, "questiontext", problem + _html(asked), format="html")
        answer = said(f"By the rule, {stated(quantity, right, typesetter.notation)}.")
        _with_text(question, "generalfeedback", _html(answer), format="html")
        _add_answers(question, Claim(moment, quantity, right), right, rivals, typesetter)
        yield "".join(tostring(element, "unicode") + "\n" for element in (category, question))


def bank(every_question: Iterable[str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n'
    yield from every_question
    yield "</quiz>\n"
