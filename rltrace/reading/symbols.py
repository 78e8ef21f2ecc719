"""The keys `notation` and `symbols`."""

import re

from rltrace.model.errors import InputError, quoted
from rltrace.model.keys import Key
from rltrace.model.scenario import Scenario
from rltrace.model.schedule import COUNTERS
from rltrace.model.symbols import GREEK, LETTER_OF, NOTATIONS
from rltrace.parsing.nodes import Node, Scalar, entries, scalar
from rltrace.parsing.values import as_keyword, keyword, tidy
from rltrace.reading.quantities import quantities_of

_BY_NAME = {name: letter for letter, name in GREEK.items()} | {"epsilon": "ε", "phi": "φ"}
_OF_STEPS = {"state": "s", "action": "a", "reward": "r"}
_LETTERS = "V Q N G E w R s a r g p f γ α ε λ τ δ π".split()  # noqa: SIM905
_WORD = re.compile("[A-Za-z]{1,12}")


def _old_letter(key: Scalar) -> str:
    text, word = tidy(key.text), as_keyword(key.text)
    named = _BY_NAME | LETTER_OF | _OF_STEPS | {"eta": "α"}
    if (letter := text if text in _LETTERS else named.get(word)) not in _LETTERS:
        mend = f"The letters are {' '.join(_LETTERS)}. A Greek one may be spelt out, as in gamma."
        raise InputError(f"there is no letter {quoted(text)} to rename", key.place, mend)
    return letter


def _new_letter(node: Node) -> str:
    text = tidy(scalar(node, "a letter").text)
    if (letter := _BY_NAME.get(text.removeprefix("\\"), text)) in GREEK or _WORD.fullmatch(letter):
        return letter
    mend = "Give a Latin or Greek letter, or a word of up to 12 letters from A to Z."
    raise InputError(f"{quoted(text)} cannot be a symbol", node.place, mend)


def _letters_in_use(scenario: Scenario) -> list[str]:
    letters = [name.rstrip("12") for name in scenario.tables] + ["s", "a", "r", "V"]
    letters += [key.symbol for key in scenario.keys if key.symbol and scenario[key] is not None]
    letters += [schedule.symbol.replace("η", "α") for schedule in scenario.schedules]
    letters += ["Q"] if scenario.has_action_values else []
    return list(dict.fromkeys([*letters, *(["g"] if scenario.algorithm.averages_returns else [])]))


def _read_symbols(node: Node, scenario: Scenario) -> dict[str, str]:
    renamed, places = dict[str, str](), {}
    for key, value in entries(node, "V: U"):
        if (letter := _old_letter(key)) in renamed:
            raise InputError(f"{letter} is renamed twice", key.place, "Remove one of them.")
        renamed[letter], places[letter] = _new_letter(value), value.place
    symbols, in_use = scenario.with_values({"renamed": renamed}).symbols, _letters_in_use(scenario)
    # The usual names can still be typed, so no quantity may take another's.
    typed = {as_keyword(name): LETTER_OF.get(name, name) for name in quantities_of(scenario)}
    for letter, new in renamed.items():
        if letter in in_use and (twins := [o for o in in_use if o != letter and symbols[o] == new]):
            cause = f"{new} would stand for both {letter} and {twins[0]}"
            raise InputError(cause, places[letter], f"Rename {twins[0]} too, or choose another letter.")
        if new == "max" or (new in COUNTERS and letter not in scenario.tables):
            raise InputError(
                f"{new} already has a meaning on the slides", places[letter], "Choose another letter."
            )
        is_quantity = letter in typed.values() and letter != "g"
        if is_quantity and typed.setdefault(as_keyword(new), letter) != letter:
            cause = f"{new} would be read as the quantity {typed[as_keyword(new)]}"
            raise InputError(cause, places[letter], "Choose another letter.")
    return renamed


NOTATION = Key(
    "notation",
    "word",
    "Whose way to write steps and updates is shown.",
    read=lambda node: keyword(node, "notation", NOTATIONS),
    choices=tuple(NOTATIONS),
)
SYMBOLS = Key(
    "symbols",
    "mapping",
    "Letter → the course's own letter for it, such as V: U.",
    read_in=_read_symbols,
    stored_as="renamed",
)
