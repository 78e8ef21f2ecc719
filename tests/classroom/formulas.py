"""The formulas that the algorithms share, each with the slips that it invites."""

from fractions import Fraction


def backup(pen, reward, gamma, value, others=()):
    """r + γ·value. A careless student may read one of the `others` for the value."""
    if others and pen.slips("wrong next value"):
        value = pen.rng.choice(list(others))
    if pen.slips("no discount"):
        gamma = 1
    if pen.slips("no reward"):
        reward = 0
    if pen.slips("no next value"):
        value = 0
    if pen.slips("discounted reward"):
        reward = gamma * reward
    return reward + pen.keep(gamma * value)


def discounted(pen, terms, gamma):
    """The terms' discounted sum, by powers of γ or from the last term backwards."""
    if pen.style.backwards:
        total = terms[-1]
        for term in reversed(terms[:-1]):
            total = pen.keep(backup(pen, term, gamma, total))
        return total
    gamma = 1 if pen.slips("no discount") else gamma
    first = 1 if pen.slips("powers too high") else 0
    return sum(pen.keep(pen.keep(gamma**i) * term) for i, term in enumerate(terms, first))


def average(pen, pairs):
    """Weighs each value by its probability."""
    return sum(pen.keep(pen.keep(chance) * value) for chance, value in pairs)


def move(pen, moment, old, alpha, target):
    """Moves a value towards its target. The working is shown at the moment, if there is one."""
    alpha = pen.show(moment, "alpha", pen.keep(alpha))
    pen.show(moment, "target", target)
    if pen.slips("weights swapped"):
        alpha = 1 - alpha
    if pen.slips("no step size"):
        alpha = 1
    if pen.slips("old value kept"):
        return old + pen.keep(alpha * target)
    if pen.style.blends:
        return pen.keep(pen.keep(1 - alpha) * old) + pen.keep(alpha * target)
    delta = pen.show(moment, "delta", pen.keep(target - old, "delta"))
    change = pen.show(moment, "change", pen.keep(alpha * delta, "change"))
    return old - change if pen.slips("sign of the change") else old + change


def solve_system(pen, moment, model, gamma):
    """Solves Bellman's equations by elimination. The model has (p, r, s') outcomes for each state."""
    states, rows = list(model), []
    for state, outcomes in model.items():
        discount = 1 if pen.slips("no discount") else gamma
        chances = [sum(p for p, _, end in outcomes if end == other) for other in states]
        row = [(s == state) - pen.keep(discount * pen.keep(p)) for s, p in zip(states, chances, strict=True)]
        pay = average(pen, [(p, pen.keep(reward, "reward")) for p, reward, _ in outcomes])
        rows.append([*row, pen.keep(pay, "equation")])
    for i, pivot in enumerate(rows):
        for row in rows[i + 1 :]:
            factor = pen.keep(row[i] / pivot[i])
            row[:] = [pen.keep(x - factor * y) for x, y in zip(row, pivot, strict=True)]
    values = {"END": Fraction(0)}
    for i, state in reversed(list(enumerate(states))):
        known = sum(pen.keep(rows[i][j] * values[states[j]]) for j in range(i + 1, len(states)))
        values[state] = pen.answer(moment, f"V({state})", (rows[i][-1] - known) / rows[i][i])
    return values
