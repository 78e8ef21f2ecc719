"""Seeded property tests of the parsers."""

import math
import re
from fractions import Fraction
from random import Random

import pytest

from rltrace.model.numbers import in_full
from rltrace.parsing.nodes import typed
from rltrace.parsing.rows import Row
from rltrace.parsing.schedules import read_schedule
from rltrace.parsing.values import lone_number
from tests.fuzz.targets import SEEDS, is_taken

ODD = [*"()[]{},:?*-|#~^/\"'\n\t 019", "...", "1e99", "−", "é", "\x1b", "END", "0,5", "undefined", ""]


def mutated(text, random):
    tokens = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(random.randint(1, 2)):
        at = random.randrange(len(tokens))
        tokens[at] = random.choice(
            [random.choice(ODD), random.choice(tokens), tokens[at] + random.choice(ODD)]
        )
    return "".join(tokens)


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
def test_any_text_gives_a_result_or_a_refusal(target):
    random = Random(0)
    outcomes = {is_taken(target, mutated(random.choice(SEEDS[target]), random)) for _ in range(250)}
    assert True in outcomes


def test_numbers_read_back_exactly():
    random = Random(0)
    for _ in range(500):
        value = Fraction(random.randint(-(10**9), 10**9), random.choice([1, 3, 8, 1000, 10**12, 77]))
        assert lone_number(in_full(value)) == lone_number(in_full(value).replace("-", "−")) == value


def test_rows_split_only_outside_parentheses():
    random = Random(0)
    for _ in range(300):
        items = random.choices(["a", "s'", "(0,1)", "f(x,(1,2))", "-1/3", "big room"], k=random.randint(1, 8))
        text = random.choice([",", ", ", " ,\u00a0", ",\n "]).join(items) + random.choice(["", ","])
        assert Row(typed(text)).items == items


def _formula(random, depth):
    """Its text, with every parenthesis, and its value at t = 3, k = 2, n = 5."""
    if not depth:
        return random.choice([("t", 3), ("k", 2), ("n", 5), ("0.5", 0.5), ("4", 4)])
    (a, x), (b, y) = _formula(random, depth - 1), _formula(random, random.randrange(depth))
    forms = [
        (f"({a}+{b})", x + y),
        (f"({a}*{b})", x * y),
        (f"({a}/{b})", x / y),
        (f"min({a}, {b})", min(x, y)),
    ]
    return random.choice([*forms, (f"sqrt({a})", math.sqrt(x)), (f"({a})^2", x**2)])


def test_schedules_compute_what_they_say():
    random = Random(0)
    for _ in range(200):
        text, value = _formula(random, 3)
        assert read_schedule(typed(f"1/(1+{text})"), "α").formula(True)(3, 2, 5) == pytest.approx(
            1 / (1 + value)
        )


@pytest.mark.parametrize(("text", "value"), [("2^-n^2", 1 / 16), ("1-1/n/n", 3 / 4), ("1+-1^2/n", 1 / 2)])
def test_precedence(text, value):
    assert read_schedule(typed(text), "α").formula(True)(1, 1, 2) == value


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    ("text", "value"),
    [("max(0.01, 1/2^t)", 0.01), ("1/(1+exp(t))", 0), ("exp(t)/(1+exp(t))", 1), ("2^t/2^(t+1)", 0.5)],
)
def test_a_part_of_a_schedule_may_be_too_large_for_a_float(text, value, exact):
    assert read_schedule(typed(text), "ε").formula(exact)(5000, 1, 1) == pytest.approx(value)
