"""A schedule as a short program, so that one compiled method serves every formula."""

import math
from collections.abc import Callable
from fractions import Fraction

from rltrace.model.schedule import COUNTERS, Call, Expression, Listed, Schedule
from rltrace.simulation.numbering import floats, indices

_FUNCTIONS = ("+", "-", "*", "/", "^", "min", "max", "sqrt", "exp", "log")
_ADD, _SUBTRACT, _MULTIPLY, _DIVIDE, _POWER, _MIN, _MAX, _SQRT, _EXP, _LOG = range(len(_FUNCTIONS))


class CompiledSchedule:
    """`registers` holds t, k and n, and then the formula's numbers and the result of each of its operations."""

    def __init__(
        self, schedule: Schedule | None, callback_of: Callable[[Callable[..., float]], object]
    ) -> None:
        expression = schedule.expression if schedule else Fraction(0)
        formula = schedule.formula(exact=False) if schedule else lambda t, k, n: 0
        self.is_constant, self.constant = not (schedule and schedule.counters), float(formula(1, 1, 1))
        self.uses_n = bool(schedule and "n" in schedule.counters)
        self.listed = floats(expression.values if isinstance(expression, Listed) else ())
        registers: list[float | Fraction] = [0] * len(COUNTERS)
        program: list[int] = []
        self.result = _translate(expression, registers, program)
        self.registers, self.program = floats(registers), indices(program)
        self.low, self.high = map(float, schedule.range[:2]) if schedule else (0.0, 0.0)
        self.with_care = callback_of(formula)
        self.zero_stands_for = 0.0

    def at(self, t: int, k: int, n: int) -> float:
        return self.constant if self.is_constant else self._worked_out(t, k, n)

    def _worked_out(self, t: int, k: int, n: int) -> float:
        if len(self.listed):
            return self.listed[min(t, len(self.listed)) - 1]
        registers, program = self.registers, self.program
        registers[0], registers[1], registers[2] = t, k, n
        for i in range(len(program) // 4):
            x, y = registers[program[4 * i + 1]], registers[program[4 * i + 2]]
            registers[program[4 * i + 3]] = _apply(program[4 * i], x, y)
        value = registers[self.result]
        if value == 0 and self.zero_stands_for:
            return self.zero_stands_for
        if self.low <= value <= self.high:
            return value
        # Floats may have rounded, overflowed or underflowed. A replay's arithmetic gives the value or the fault.
        careful = self.with_care(t, k, n)
        self.zero_stands_for = careful if value == 0 else 0.0
        return careful


def _translate(expression: Expression, registers: list[float | Fraction], program: list[int]) -> int:
    """The register in which the program leaves the expression's value."""
    if isinstance(expression, str):
        return COUNTERS.index(expression)
    if isinstance(expression, Call):
        operands = [_translate(argument, registers, program) for argument in expression.arguments]
        program += [_FUNCTIONS.index(expression.function), operands[0], operands[-1], len(registers)]
    registers.append(expression if isinstance(expression, Fraction) else 0)
    return len(registers) - 1


def _apply(function: int, x: float, y: float) -> float:
    """What has no value is NaN, and stays so."""
    if function == _ADD or function == _SUBTRACT:
        return x + y if function == _ADD else x - y
    if function == _MULTIPLY or function == _DIVIDE:
        return x * y if function == _MULTIPLY else x / y if y else math.nan
    if function == _MIN or function == _MAX:
        return x if x != x or (x <= y if function == _MIN else x >= y) else y
    if function == _POWER or function == _SQRT:
        return x**y if function == _POWER else math.sqrt(x)
    return math.exp(x) if function == _EXP else math.log(x) if x else math.nan
