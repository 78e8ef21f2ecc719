"""Exercises as a Moodle XML bank: numerical questions, and multiple choice for actions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, tostring

from rltrace.exercises.variants import Exercise
from rltrace.mistakes.catalogue import Rival, fitting
from rltrace.mistakes.precision import is_right
from rltrace.mistakes.verdicts import WRONG, Verdict
from rltrace.model.errors import printable
from rltrace.model.numbers import Notation, Number, as_fraction, rounded, size, to_significant
from rltrace.model.quantities import Claim
from rltrace.output.html import unstyled
from rltrace.slides.blocks import Block, said
from rltrace.slides.errata import stated
from rltrace.slides.feedback import diagnosis
from rltrace.slides.prose import as_plain_text
from rltrace.slides.spelling import spelled, spelled_quantity
from rltrace.slides.typeset import Typesetter
from rltrace.slides.worksheet import problem_blocks

_LONGEST_TITLE = 200  # Moodle gives up an import at a name of over 255 characters.
_TEXT_WITH_SIGNS = re.compile(r"(?<=>)(?![-0-9.]*<)(?=[^<]*[^\w\s<])[^<]+")


def _with_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = printable(text)
    return element


def _html(blocks: Sequence[Block]) -> str:
    """Moodle turns unmarked text such as (n) into emoticons, and five underscores into an answer box."""
    html = unstyled(blocks).replace("__", "_\u2060_")
    return _TEXT_WITH_SIGNS.sub(r'<span class="nolink">\g<0></span>', html)


def _roundings(value: Number, digits: int) -> list[Number]:
    """A half may go either way."""
    nearest = dict.fromkeys([rounded(value, digits), *(to_significant(value, count) for count in (3, 4, 5))])
    mirrored = [2 * as_fraction(value) - each for each in nearest if each != value]
    return list(dict.fromkeys([*nearest, *(each for each in mirrored if is_right(each, value, digits))]))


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
    for rounding in _roundings(right, digits):
        if size(rounding - right) > reach:
            _answer(question, rounding, True, 0, said("Right."))
    for value, causes in wrong.items():
        given = claim._replace(value=value, text=typesetter.notation.value(value).text)
        told = diagnosis(given, Verdict(WRONG, tuple(fitting(causes, given, digits))), typesetter)
        _answer(question, value, False, _tolerance(value, every, digits), told)
    _answer(question, None, False, 0, said("No known mistake gives this number."))


def _add_choices(question: Element, actions: Sequence[str], right: Sequence[str]) -> None:
    for tag, text in {"single": "true", "shuffleanswers": "false", "answernumbering": "none"}.items():
        SubElement(question, tag).text = text
    for action in actions:
        fraction = str(100 * (action in right))
        answer = _with_text(question, "answer", _html(said(action)), fraction=fraction, format="html")
        _with_text(
            answer, "feedback", _html(said("Right." if action in right else "Not right.")), format="html"
        )


def questions(exercise: Exercise, title: str, variant: str) -> Iterator[str]:
    """Each stands alone. The n-th questions of all variants share a category, from which a quiz can draw."""
    scenario = exercise.scenario
    typesetter, problem = Typesetter(scenario, Notation(scenario.digits)), _html(problem_blocks(scenario))
    # Moodle reads 13/2 as 13.
    how = (
        f"Give a decimal number, not a fraction. You may round it to {scenario.digits} decimals "
        "or to three significant digits."
    )
    for position, ((moment, quantity), (right, rivals)) in enumerate(exercise.answers.items(), 1):
        assert right is not None, "an update has a value"
        kind = "multichoice" if isinstance(right, tuple) else "numerical"
        category, question = Element("question", type="category"), Element("question", type=kind)
        folder = as_plain_text(title)[:_LONGEST_TITLE].replace("/", "//")
        _with_text(category, "category", f"$course$/top/{folder}/Question {position}")
        _with_text(question, "name", f"Question {position}, variant {variant}")
        asked = said(f"What is {spelled_quantity(quantity, scenario)} just after {moment}?", style="strong")
        asked += said("It is the action of the improved policy." if isinstance(right, tuple) else how)
        _with_text(question, "questiontext", problem + _html(asked), format="html")
        answer = spelled(said(f"By the rule, {stated(quantity, right, typesetter.notation)}."), scenario)
        _with_text(question, "generalfeedback", _html(answer), format="html")
        if isinstance(right, tuple):
            _add_choices(question, scenario.world.legal[quantity.state], right)
        else:
            _add_answers(question, Claim(moment, quantity, right), right, rivals, typesetter)
        yield "".join(tostring(element, "unicode") + "\n" for element in (category, question))


def bank(every_question: Iterable[str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n'
    yield from every_question
    yield "</quiz>\n"
