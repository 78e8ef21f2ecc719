"""Moments and quantities, from their text."""

import re

from rltrace.model.errors import InputError, Place, quoted, suggestion
from rltrace.model.method import Axes
from rltrace.model.quantities import END, START, UPDATE_QUANTITIES, Moment, Quantity
from rltrace.model.scenario import Scenario
from rltrace.model.symbols import LETTER_OF
from rltrace.model.world import NO_ACTION, NO_STATE
from rltrace.parsing.nodes import Scalar
from rltrace.parsing.rows import split_outside, unknown
from rltrace.parsing.values import as_keyword, as_name

_MOMENT = re.compile(r"(step|episode|sweep|iteration)-?0*([1-9][0-9]{0,11})")
_QUANTITY = re.compile(r"([^(]*)(?:\((.*)\))?")
_SPELLINGS = {"eta": "alpha", "q₁": "q1", "q₂": "q2"}


def read_moment(key: Scalar) -> Moment:
    word = as_keyword(key.text)
    if match := _MOMENT.fullmatch(word):
        return Moment(match[1], int(match[2]))
    if word not in (START.kind, END.kind):
        mend = "A moment is start, step N, episode N, sweep N, iteration N or end, counted from 1."
        mend = ("Indent a quantity under its moment. " if "(" in word else "") + mend
        raise InputError(f"unknown moment {quoted(key.text)}", key.place, mend)
    return Moment(word)


def quantities_of(scenario: Scenario) -> dict[str, Axes]:
    """The quantities that mean something in this scenario, with their arguments."""
    algorithm, world = scenario.algorithm, scenario.world
    known = {name: scenario.stores[name].axes for name in scenario.tables} | {"V": Axes.STATE}
    if world.transitions:
        known["R"] = Axes.PAIR if world.has_actions else Axes.STATE
    if world.has_actions:
        known["pi"] = Axes.PAIR
    if scenario.has_action_values:
        known |= {"Q": Axes.PAIR, "greedy": Axes.STATE}
    if algorithm.improves_policy:
        known["policy"] = Axes.STATE
    if scenario.exploration:
        known[scenario.exploration.rule.key] = Axes.NOTHING
    if not algorithm.plans:
        known |= dict.fromkeys(("return", *(UPDATE_QUANTITIES if scenario.alpha else ())), Axes.NOTHING)
    return known


class QuantityReader:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.world = scenario, scenario.world
        self.known = quantities_of(scenario)
        self.states = dict.fromkeys((*self.world.states, *self.world.terminal))

    def head(self, text: str, place: Place, is_whole_table: bool = False) -> tuple[str, str | None]:
        """The quantity's name, and the text between its parentheses if it has any."""
        match = _QUANTITY.fullmatch(as_name(text))
        word = as_keyword(match[1] if match else text)
        name = self._named(_SPELLINGS.get(word, word), is_table=is_whole_table or bool(match and match[2]))
        if name is None or not match:
            forms = ", ".join(self.form(name) for name in self.known)
            cause = f"{quoted(text)} is not a quantity of this {self.scenario.algorithm.name} scenario"
            raise InputError(
                cause, place, f"{suggestion(word, self.known) if len(word) > 2 else ''}It has {forms}."
            )
        return name, match[2]

    def _named(self, word: str, is_table: bool) -> str | None:
        """By its usual name or by the course's. Where G is the return, G(s,a) is still the sum of returns."""
        symbols = self.scenario.symbols
        fitting = [name for name in self.known if name.casefold() == word]
        for name in self.known if symbols.letters else ():
            letter = LETTER_OF.get(name, name)
            if (own := symbols.of_table(letter)) != letter and as_keyword(own) == word:
                fitting.append(name)
        fitting.sort(key=lambda name: (self.known[name] is Axes.NOTHING) == is_table)
        return fitting[0] if fitting else None

    def form(self, name: str) -> str:
        shape = self.known[name]
        state = "s" if self._has_state(name) else ""
        return str(
            Quantity(
                self.scenario.symbols.of_table(name),
                state,
                {Axes.PAIR: "a", Axes.LABEL: "name"}.get(shape, ""),
            )
        )

    def _has_state(self, name: str) -> bool:
        return self.known[name] in (Axes.STATE, Axes.PAIR) and self.world.has_states

    def quantity(self, text: str, place: Place) -> Quantity:
        name, inside = self.head(text, place)
        has_state, has_column = self._has_state(name), self.known[name] in (Axes.PAIR, Axes.LABEL)
        arguments = self._arguments(name, inside) if inside else []
        if len(arguments) != has_state + has_column:
            raise InputError(f"{quoted(text)} has the wrong arguments", place, f"Write {self.form(name)}.")
        if self.known[name] is Axes.NOTHING:
            return Quantity(name)
        state = arguments[0] if has_state else NO_STATE
        return self.checked(Quantity(name, state, arguments[-1] if has_column else NO_ACTION), place)

    def _arguments(self, name: str, inside: str) -> list[str]:
        if name == "pi" and self.world.has_states:
            bars = [index for index, character in enumerate(inside[:1000]) if character == "|"]
            readings = [[as_name(inside[bar + 1 :]), as_name(inside[:bar])] for bar in bars]
            return next(
                (reading for reading in readings if reading[0] in self.states), readings[0] if bars else []
            )
        if self.known[name] is Axes.LABEL:
            return [inside]
        # V(1,2) can only mean the cell (1,2).
        arguments = split_outside(inside)
        cell = f"({','.join(arguments[:2])})"
        has_extra = len(arguments) == 2 + (self.known[name] is Axes.PAIR)
        return [cell, *arguments[2:]] if has_extra and cell in self.states else arguments

    def checked(self, quantity: Quantity, place: Place) -> Quantity:
        name, state, action = quantity
        if self.known[name] is Axes.LABEL:
            if action not in (labels := self.scenario.stores[name].labels):
                raise unknown(action, "name", labels, place.item([action], 0))
            return quantity
        if state not in self.states:
            raise unknown(state, "state", self.states, place.item([state], 0))
        if state not in self.world.legal and name not in ("V", "Q"):
            raise InputError(f"{state} is terminal, so {quantity} has no meaning", place)
        legal = self.world.legal.get(state, self.world.actions)
        if self.known[name] is Axes.PAIR and action not in legal:
            raise unknown(action, "action", legal, place.item([action], 0), state)
        return quantity
