"""A schedule as a short program, so that one compiled method serves every formula."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from rltrace.model.schedule import COUNTERS, Call, Expression, Listed, Schedule
from rltrace.simulation.numbering import floats, indices
from rltrace.simulation.structs import Routine

_FUNCTIONS = ("+", "-", "*", "/", "^", "min", "max", "sqrt", "exp", "log")
_ADD, _SUBTRACT, _MULTIPLY, _DIVIDE, _POWER, _MIN, _MAX, _SQRT, _EXP, _LOG = range(len(_FUNCTIONS))


class CompiledSchedule:
    def __init__(self, schedule: Schedule | None, callback_of: Callable[[Any], Any]) -> None:
        self.is_constant = not (schedule and schedule.counters)
        self.uses_n = bool(schedule and "n" in schedule.counters)
        self.constant = float(schedule.formula(exact=False)(1, 1, 1)) if schedule else 0.0
        self.program = Program(schedule or Schedule("", "0", Fraction(0)), callback_of)
        self.work_out = Routine(None if self.is_constant else Program.run, (self.program, 0, 0, 0), "float64")

    def at(self, t: int, k: int, n: int) -> Any:
        return self.constant if self.is_constant else self.work_out(self.program, t, k, n)


class Program:
    """`registers` holds t, k and n, and then the formula's numbers and the results of its operations."""

    def __init__(self, schedule: Schedule, callback_of: Callable[[Any], Any]) -> None:
        expression = schedule.expression
        self.listed = floats(expression.values if isinstance(expression, Listed) else ())
        registers: list[float | Fraction] = [0] * len(COUNTERS)
        program: list[int] = []
        self.result = _translate(expression, registers, program)
        self.registers, self.program = floats(registers), indices(program)
        self.low, self.high = float(schedule.range.low), float(schedule.range.high)
        self.with_care = callback_of(schedule.formula(exact=False))
        self.zero_stands_for = 0.0

    def run(self, t: int, k: int, n: int) -> Any:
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
        # Floats may have rounded or left their range. A replay's arithmetic gives the value or the fault.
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
    if function <= _SUBTRACT:
        return x + y if function == _ADD else x - y
    if function <= _DIVIDE:
        return x * y if function == _MULTIPLY else x / y if y else math.nan
    if function == _POWER:
        return math.pow(x, y)
    if function <= _MAX:
        return x if x != x or (x <= y if function == _MIN else x >= y) else y
    if function == _SQRT:
        return math.sqrt(x)
    return math.exp(x) if function == _EXP else math.log(x) if x else math.nan
