"""The kinds of student, and the sheets that they hand in."""

from collections import namedtuple
from contextlib import suppress
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP
from fractions import Fraction

from tests.classroom.guessing import Guesser, made_up_working
from tests.classroom.pencil import Pencil, Style
from tests.classroom.solving import solve

Sheet = namedtuple("Sheet", "kind habit answers working", defaults=[None])
TRIES = 30


def draw_style(rng, digits):
    mode = rng.choice([ROUND_HALF_UP, ROUND_HALF_EVEN] + ([] if digits == "significant" else [ROUND_DOWN]))
    depth = rng.choice(["written", "carried", "everything"]) if digits not in (None, "floats") else "written"
    return Style(digits, mode, depth, *(rng.random() < 0.5 for _ in range(3)))


def differs(answers, others, gap):
    """The questions whose answers are more than the gap apart."""
    return {
        key
        for key, text in answers.items()
        if text != others[key] and (text.isalpha() or abs(Fraction(text) - Fraction(others[key])) > gap)
    }


def vanishes(answers, right):
    return any(not answers[key].strip("-0.") and right[key] != "0" for key in right)


def rounder(problem, right, rng):
    for _ in range(TRIES):
        style = draw_style(rng, rng.choice([2, 2, 3, 3, 4, "significant", "significant", "floats"]))
        # Rounding can make a linear system singular.
        with suppress(ZeroDivisionError):
            answers = solve(problem, Pencil(style)).answers
            if not vanishes(answers, right):
                return Sheet("rounder", str(style), answers)
    return None


def slipper(problem, right, rng):
    """All kinds of slip are equally likely, but for one in a result, which counts three times."""
    style = draw_style(rng, rng.choice([None, None, 2]))._replace(mode=ROUND_HALF_UP)
    for _ in range(TRIES):
        with suppress(ZeroDivisionError):
            clean = solve(problem, Pencil(style))
            kind = rng.choice([*sorted(set(clean.chances)), "result", "result"])
            place = rng.choice([i for i, chance in enumerate(clean.chances) if chance == kind])
            pen = solve(problem, Pencil(style, place, rng))
            gap = Fraction(2, 100)
            shows = differs(pen.answers, clean.answers, gap) & differs(pen.answers, right, gap)
            if shows and not (style.digits and vanishes(pen.answers, right)):
                start = {("start", cell): str(value) for cell, value in problem.keys["init"].items()}
                return Sheet("slipper", f"{kind}, {style}", pen.answers, some_of(start | pen.working, rng))
    return None


def some_of(working, rng):
    """Half of the students show all their working, and the others one sort of it."""
    sorts = {key: "start" if key[0] == "start" else key[1].split("(")[0] for key in working}
    chosen = rng.choice(sorted(set(sorts.values()))) if rng.random() < 0.5 else None
    return {key: text for key, text in working.items() if chosen in (None, sorts[key])}


def guesser(problem, habit, rng):
    pen = solve(problem, Guesser(problem, habit, rng))
    tactic, working = made_up_working(problem, pen, rng)
    return Sheet("guesser", f"{habit}, made-up {tactic}", pen.answers, working)


def draw_class(problem, right, rng):
    """With the copies that show working, these make 21 sheets."""
    sheets = [Sheet("exact", "fractions", solve(problem, Pencil(draw_style(rng, None))).answers)]
    sheets += [rounder(problem, right, rng) for _ in range(6)]
    sheets += [slipper(problem, right, rng) for _ in range(4)]
    sheets += [guesser(problem, habit, rng) for habit in ("random", "zeros", "copies")]
    return [sheet for sheet in sheets if sheet]
