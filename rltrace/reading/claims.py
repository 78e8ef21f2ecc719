"""Quantities with values, as in init, expect, errata and answer sheets. Whole tables become single cells."""

import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from rltrace.model.errors import InputError, Place, Problems, quoted
from rltrace.model.method import Axes
from rltrace.model.numbers import subscripted
from rltrace.model.quantities import ACTION_QUANTITIES, Claim, Moment, Quantity
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_STATE
from rltrace.parsing.chances import by_name
from rltrace.parsing.fields import Fields
from rltrace.parsing.nodes import Entries, Items, Node, Scalar, entries, is_empty, scalar
from rltrace.parsing.rows import Row
from rltrace.parsing.values import DECIMAL, as_keyword, final_answer, lone_number, number, prose, tidy
from rltrace.reading.quantities import QuantityReader, read_moment

SKIP = "-"
_LEFT_BLANK = "?-—._ "
_PLAIN_DECIMAL = re.compile(rf"[-+]?{DECIMAL}")
Filled = Iterator[tuple[Quantity, Node]]


class ClaimReader(QuantityReader):
    """`purpose` is init, expect, errata or answers."""

    def __init__(self, scenario: Scenario, purpose: str) -> None:
        super().__init__(scenario)
        self.purpose = purpose
        # A student keeps the answers that can be read, however many cannot.
        self.problems = Problems(is_fatal=purpose != "answers")

    def checked(self, quantity: Quantity, place: Place) -> Quantity:
        """On a sheet, a name in the wrong case will do if it can only mean one thing."""
        name, state, action = quantity
        if self.purpose == "answers":
            state = _in_any_case(state, self.states)
            is_labelled = self.scenario.is_labelled(name)
            columns = self.scenario.stores[name].labels if is_labelled else self.world.legal.get(state, ())
            action = _in_any_case(action, columns)
        return super().checked(Quantity(name, state, action), place)

    def by_moment(self, moments: Sequence[tuple[Scalar, Node]]) -> list[Claim]:
        claims: list[Claim] = []
        for moment, _, node in distinct_moments(moments, self.problems):
            with self.problems.gathered():
                claims += self.at(moment, entries(node, "Q(s,a): 0.5"))
        if self.problems.is_fatal:
            self.problems.stop_if_any()
        return claims

    def at(self, moment: Moment, pairs: Sequence[tuple[Scalar, Node]]) -> list[Claim]:
        claims: dict[Quantity, Claim] = {}
        for key, node in pairs:
            with self.problems.gathered():
                text = key.text.strip()
                if moment.kind == "sweep":  # Slides call the values after sweep 2 V₂.
                    text = text.replace(subscripted("", moment.number) + "(", "(", 1)
                for quantity, value in self._filled(text.removeprefix("~"), key.place, node):
                    # A single value's place is its whole line, key and all.
                    place = key.place._replace(end=node.place.end) if value is node else value.place
                    claim = self._claim(
                        Claim(moment, quantity, None, place=place), value, text.startswith("~")
                    )
                    if claim and (first := claims.setdefault(quantity, claim)) is not claim:
                        if first.value != claim.value:
                            del claims[quantity]
                        self._refuse_repeat(first, claim, is_whole_line=value is node)
        return list(claims.values())

    def _refuse_repeat(self, first: Claim, second: Claim, is_whole_line: bool) -> None:
        """A cell may stand both in a table and alone, if they agree."""
        assert first.place
        was_whole_line = first.place.source.text[first.place.start : first.place.end].count(":") > 0
        if first.value != second.value or (is_whole_line and was_whole_line):
            cause = f"{first.quantity} is given twice; the first is on line {first.place.line}"
            raise InputError(cause, second.place, "Remove one of them.")

    def _filled(self, text: str, place: Place, node: Node) -> Filled:
        is_one_number = isinstance(node, Scalar) and "," not in node.text and node.style != "|"
        name, inside = self.head(text, place, is_whole_table=not is_one_number)
        shape = self.known[name]
        if inside is not None or shape is Axes.NOTHING or (shape is Axes.STATE and not self.world.has_states):
            yield self.quantity(text, place), node
        elif not is_empty(node) or self.purpose != "answers":
            cells = {Axes.PAIR: self._pairs, Axes.STATE: self._states, Axes.LABEL: self._labels}[shape](
                name, node
            )
            yield from ((self.checked(cell, value.place), value) for cell, value in cells)

    def _labels(self, name: str, node: Node) -> Filled:
        labels = list(self.scenario.stores[name].labels)
        given = (
            by_name(node, "name", labels) if isinstance(node, Entries) else self._along(node, labels, "names")
        )
        return ((Quantity(name, NO_STATE, label), value) for label, value in given.items())

    def _states(self, name: str, node: Node) -> Filled:
        if isinstance(node, Entries):
            given = by_name(node, "state", self.states)
        elif self.world.grid and isinstance(node, Scalar) and node.style == "|":
            given = self._on_map(node)
        else:
            given = self._along(node, self.world.states, "states")
        return ((Quantity(name, state), value) for state, value in given.items())

    def _pairs(self, name: str, node: Node) -> Filled:
        world = self.world
        if not world.has_states:
            rows = {NO_STATE: node}
        elif isinstance(node, Entries):
            rows = by_name(node, "state", self.states)
        elif len(world.states) == 1 and not _holds_rows(node):
            rows = {world.states[0]: node}
        elif isinstance(node, Items) and _holds_rows(node) and len(node.items) == len(world.states):
            rows = dict(zip(world.states, node.items, strict=True))
        else:
            example = f"{world.states[0]}: {', '.join('0' for _ in world.actions[:12])}"
            raise InputError(
                f"a whole {name} table has a row for each state",
                node.place,
                f"Write lines such as '{example}'.",
            )
        for state, row in rows.items():
            if isinstance(row, Entries):
                given = by_name(row, "action", world.actions)
            else:
                is_short = len(Row(row)) == len(world.legal.get(state, ()))
                columns = [a for a in world.actions if not is_short or a in world.legal[state]]
                given = self._along(row, columns, "actions")
            yield from ((Quantity(name, state, action), value) for action, value in given.items())

    def _along(self, node: Node, names: Sequence[str], what: str) -> dict[str, Node]:
        if is_empty(node) and self.purpose == "answers":
            return {}
        if len(names) == 1 and isinstance(node, Scalar) and lone_number(node.text, node.place) is not None:
            return {names[0]: node}
        row = Row(node)
        if len(row) != len(names):
            row.refuse_any_decimal_comma()
            mend = f"Give one for each, with commas between them; {SKIP} skips a place."
            raise InputError(f"this row has {len(row)} items for {len(names)} {what}", row.place, mend)
        for index in range(len(row)):
            row.number_or_none(index)
        cells = zip(names, row.items, row.place.items(row.typed), strict=True)
        return {name: Scalar(text, place) for name, text, place in cells if text != SKIP}

    def _on_map(self, node: Scalar) -> dict[str, Node]:
        assert self.world.grid
        names = self.world.grid.names
        lines = [line.split() for line in node.text.splitlines() if line.strip()]
        if [len(line) for line in lines] != [len(row) for row in names]:
            cause = f"the map has {len(names)} rows of {len(names[0])} cells, and this block has not"
            raise InputError(
                cause, node.place, f"Put spaces between the values, # for a wall and {SKIP} to skip a cell."
            )
        texts = [text for line in lines for text in line]
        given: dict[str, Node] = {}
        for name, text, place in zip(
            (n for row in names for n in row), texts, node.place.items(texts), strict=True
        ):
            is_mark = tidy(text) == SKIP or (name not in self.world.legal and text in ("#", "C", "G", "T"))
            if name is None and not is_mark:
                raise InputError("the map has no state here", place, "Write # for a wall or a cliff.")
            if name is not None and not is_mark:
                given[name] = Scalar(text, place)
        return given

    def _claim(self, claim: Claim, node: Node, is_rounded: bool) -> Claim | None:
        if isinstance(node, Entries) and self.purpose == "errata":
            fields = Fields(node, ("printed", "why"), self.problems)
            if "printed" not in fields:
                raise InputError("the printed value is missing", node.place, "Write {printed: 1, why: text}.")
            claim, node = (
                claim._replace(why=prose(fields["why"]) if "why" in fields else ""),
                fields["printed"],
            )
        if self.purpose == "answers" and isinstance(node, Scalar) and not tidy(node.text).strip(_LEFT_BLANK):
            return None
        if claim.quantity.name in ACTION_QUANTITIES:
            row, state = Row(node), claim.quantity.state
            actions = tuple(row.known(i, "action", self.world.legal[state], state) for i in range(len(row)))
            if not actions:
                raise InputError(f"{claim.quantity} has no value", claim.place, "Name the action.")
            return claim._replace(value=actions, text=", ".join(actions))
        return self._numeric(claim, scalar(node, "a number"), is_rounded)

    def _numeric(self, claim: Claim, node: Scalar, is_rounded: bool) -> Claim:
        text = tidy(node.text)
        if as_keyword(text) == "undefined":
            return claim._replace(text="undefined")
        digits = final_answer(text) if self.purpose == "answers" else text.lstrip("~≈ ")
        if self.purpose == "answers" and (answer := lone_number(digits, node.place)) is not None:
            return claim._replace(value=answer, text=digits)
        value = number(Scalar(digits, node.place if text else claim.place or node.place), str(claim.quantity))
        digits = digits.rstrip(",").replace(",", ".")
        if not is_rounded and not text.startswith(("~", "≈")):
            return claim._replace(value=value, text=digits)
        if not _PLAIN_DECIMAL.fullmatch(digits):
            raise InputError(
                f"~ takes plain decimals only, not {quoted(digits)}", node.place, "Write it like ~0.33."
            )
        return claim._replace(
            value=value, text=f"~{digits}", margin=Fraction(1, 2 * 10 ** len(digits.partition(".")[2]))
        )


def _in_any_case(typed: str, names: Collection[str]) -> str:
    alike = [typed] if typed in names else [name for name in names if name.casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else typed


def _holds_rows(node: Node) -> bool:
    return isinstance(node, Items) and all(
        not isinstance(item, Scalar) or "," in item.text for item in node.items
    )


def distinct_moments(
    pairs: Sequence[tuple[Scalar, Node]], problems: Problems
) -> Iterator[tuple[Moment, Place, Node]]:
    seen: dict[Moment, Place] = {}
    for key, node in pairs:
        try:
            moment = read_moment(key)
        except InputError as error:
            problems.add(error)
            continue
        if moment in seen:
            cause = f"{moment} is given twice; the first is on line {seen[moment].line}"
            problems.add(InputError(cause, key.place, "Put all of its lines under one."))
            continue
        seen[moment] = key.place
        yield moment, key.place, node


def read_notes(node: Node) -> list[Claim]:
    problems = Problems()
    moments = distinct_moments(entries(node, "step 1: text"), problems)
    notes = [
        Claim(moment, Quantity("note"), None, place=place, why=prose(text)) for moment, place, text in moments
    ]
    problems.stop_if_any()
    return notes
