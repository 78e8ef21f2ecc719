"""Guessed answers, and working that is made up to fit them."""

from collections import defaultdict
from fractions import Fraction

from tests.classroom.pencil import Pencil, Style


class Guesser(Pencil):
    """Goes through the motions, but writes a guess for every result."""

    def __init__(self, problem, habit, rng):
        super().__init__(Style(), rng=rng)
        self.keys, self.habit = problem.keys, habit

    def answer(self, moment, cell, value, **reasons):
        scale = self.rng.choice([1, 10, 100])
        plausible = Fraction(self.rng.randint(-3 * scale, 8 * scale), scale)
        guess = {"random": plausible, "zeros": 0, "copies": self.keys["init"][cell]}[self.habit]
        return super().answer(moment, cell, guess, **reasons)

    def choose(self, moment, quantity, action, actions):
        present = self.keys["initial_policy"][place_of(quantity)]
        self.answers[moment, quantity] = present if self.habit == "copies" else self.rng.choice(actions)


def place_of(cell):
    return cell[cell.index("(") + 1 : -1]


def made_up_working(problem, pen, rng):
    """One tactic's name, and the working from which the guesses would follow."""
    tactics = defaultdict(dict)
    for (moment, cell), reasons in pen.reasons.items():
        guess, place = Fraction(pen.answers[moment, cell]), place_of(cell)
        tactics["start"].setdefault(("start", cell), fitting_start(guess, **reasons))
        if reasons:
            for tactic, key, value in fitting_update(problem, moment, place, guess, **reasons):
                tactics[tactic][key] = value
        elif problem.algorithm != "batch-td":
            chosen = pen.answers.get((moment, f"policy({place})"))
            for action in problem.actions:
                tactics["look-aheads"][moment, f"Q({place},{action})"] = guess - (
                    chosen not in (None, action)
                )
    tactic = rng.choice(sorted(tactics))
    return tactic, {key: pen.text(value) for key, value in tactics[tactic].items()}


def fitting_start(guess, alpha=1, target=None, **_):
    return guess if target is None or alpha == 1 else (guess - alpha * target) / (1 - alpha)


def fitting_update(problem, moment, place, guess, old, alpha, target=None, step=None, trace=1, delta=None):
    """Yields a tactic, a place on the sheet and the value that explains the guess."""
    needed = (guess - old) / alpha / trace
    if delta:
        yield "E", (moment, f"E({place})"), (guess - old) / alpha / delta
    if target is None:
        return
    yield "return", (f"step {step}", "return"), old + needed
    if moment.startswith("step"):
        for quantity, value in {"target": old + needed, "delta": needed, "change": alpha * needed}.items():
            yield quantity, (moment, quantity), value
            yield "target, delta and change", (moment, quantity), value
        if target != old:
            yield "alpha", (moment, "alpha"), alpha * needed / (target - old)
    if "alpha" not in problem.keys and "visits" in problem.keys:
        yield "G", (moment, f"G({place})"), guess / alpha
        yield "G and N", (moment, f"G({place})"), guess
        yield "G and N", (moment, f"N({place})"), 1
    if "alpha" not in problem.keys and guess != old:
        yield "N", (moment, f"N({place})"), (target - old) / (guess - old)
