"""The parser of schedules. It knows arithmetic and nothing else, so nothing can be run."""

import re
from fractions import Fraction
from functools import reduce

from rltrace.model import limits
from rltrace.model.errors import InputError, Place, quoted
from rltrace.model.numbers import in_full
from rltrace.model.schedule import COUNTERS, SHARE, Call, Expression, Listed, Range, Schedule
from rltrace.parsing.nodes import Node, Scalar
from rltrace.parsing.rows import Row
from rltrace.parsing.values import DECIMAL, decimal_comma, lone_number, tidy

_TOKEN = re.compile(rf"{DECIMAL}(?:e[-+]?[0-9]+)?|[^\W\d]\w*|\S")
_SPELLINGS = str.maketrans({"·": "*", "×": "*", "÷": "/"})
_COMMA_IN_NUMBER = re.compile(r"(?<![\w.])[0-9]+,[0-9]+(?![0-9.])")
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4}
_SIGN_BINDING = 3
_OF_ONE, _OF_SEVERAL = ("sqrt", "exp", "log"), ("min", "max")
_MEND = (
    "A schedule is arithmetic over t, k and n: + - * / ^ min max sqrt exp log, "
    "as in 1/t or max(0.1, 1/n). Nothing is run."
)


def read_schedule(node: Node, symbol: str, allowed: Range = SHARE) -> Schedule:
    row = Row(node)
    if len(row) == 1:
        text = tidy(row.typed[0])
        limits.within(len(text), limits.SCHEDULE_CHARACTERS, "characters in a schedule", node.place)
        schedule = Schedule(symbol, text, _Parser(text, node.place).whole(), node.place, allowed)
    else:
        schedule = _listed(row, node, symbol, allowed)
    schedule.formula(exact=True)(1, 1, 1)
    return schedule


def _listed(row: Row, node: Node, symbol: str, allowed: Range) -> Schedule:
    if not row:
        raise InputError(f"{symbol} has no value", node.place, _MEND)
    if isinstance(node, Scalar) and ", " not in node.text and (found := _COMMA_IN_NUMBER.search(node.text)):
        raise decimal_comma(found[0], node.place)
    values = [row.number(index, mend="A list gives one number a step.") for index in range(len(row))]
    for index, value in enumerate(values):
        if not allowed.low <= value <= allowed.high:
            row.refuse_decimal_comma(index - 1)
            raise row.error(
                index,
                f"at step {index + 1}, {symbol} is {in_full(value)}",
                f"{symbol} must {allowed.demand}.",
            )
    shown = row.items if len(row) <= 12 else [*row.items[:10], "…", row.items[-1]]
    return Schedule(symbol, f"[{', '.join(shown)}]", Listed(tuple(values)), node.place, allowed)


class _Parser:
    def __init__(self, text: str, place: Place) -> None:
        self.text, self.place = text, place
        self.tokens = _TOKEN.findall(text.casefold().translate(_SPELLINGS).replace("**", "^"))
        self.position = 0

    def _peek(self) -> str:
        return str(self.tokens[self.position]) if self.position < len(self.tokens) else ""

    def _next(self) -> str:
        token = self._peek()
        self.position += 1
        return token

    def _unexpected(self, token: str) -> InputError:
        if token == "," and (found := _COMMA_IN_NUMBER.search(self.text)):
            return decimal_comma(found[0], self.place)
        cause = (
            f"{quoted(token)} has no place here in a schedule" if token else "the schedule stops too early"
        )
        hint = (
            "Write products with *, as in 2*t, and a count such as N(s,a) as n.\n"
            if token in (*COUNTERS, "(")
            else ""
        )
        return InputError(cause, self.place.item(self.tokens, self.position - 1), hint + _MEND)

    def _expect(self, wanted: str) -> None:
        if (token := self._next()) != wanted:
            raise self._unexpected(token)

    def whole(self) -> Expression:
        expression = self._expression(0)
        self._expect("")
        return expression

    def _expression(self, weakest: int) -> Expression:
        left = self._operand()
        while (binding := _BINDING.get(self._peek(), 0)) > weakest:
            sign = self._next()
            left = Call(sign, (left, self._expression(binding - 1 if sign == "^" else binding)))
        return left

    def _operand(self) -> Expression:
        token = self._next()
        if token in COUNTERS:
            return token
        if token in ("+", "-"):
            return Call(token, (Fraction(0), self._expression(_SIGN_BINDING)))
        if token == "(":
            inner = self._expression(0)
            self._expect(")")
            return inner
        if token in _OF_ONE + _OF_SEVERAL:
            return self._call(token)
        if (value := lone_number(token, self.place)) is None:
            raise self._unexpected(token)
        return value

    def _call(self, function: str) -> Expression:
        self._expect("(")
        first = self.position
        arguments = [self._expression(0)]
        while function in _OF_SEVERAL and (len(arguments) == 1 or self._peek() == ","):
            self._expect(",")
            arguments.append(self._expression(0))
        self._expect(")")
        if function in _OF_ONE:
            return Call(function, (arguments[0],))
        # max(0,1, 1/n) would otherwise be read as the largest of three.
        for found in _COMMA_IN_NUMBER.findall(self.text) if len(arguments) > 2 else ():
            if found in "".join(self.tokens[first : self.position]):
                raise decimal_comma(found, self.place)
        return reduce(lambda left, right: Call(function, (left, right)), arguments)
