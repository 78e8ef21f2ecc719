"""The sixteen algorithms, as a student works them with a pencil."""

from collections import Counter
from fractions import Fraction

from tests.classroom.formulas import average, backup, discounted, move, solve_system
from tests.classroom.problems import PLANNING


def solve(problem, pen):
    """Works the whole problem, and returns the pencil with what it wrote."""
    if problem.algorithm in PLANNING:
        plan(problem, pen)
        return pen
    # A misread reward is copied down once, and then used wherever it is needed.
    episodes = [[s._replace(reward=pen.keep(s.reward, "reward")) for s in e] for e in problem.episodes]
    if problem.algorithm == "batch-td":
        steps = [step for episode in episodes for step in episode]
        visits = Counter(sorted(step.state for step in steps))
        model = {
            state: [(Fraction(1, n), s.reward, s.next_state) for s in steps if s.state == state]
            for state, n in visits.items()
        }
        solve_system(pen, "end", model, problem.gamma)
        return pen
    learner = Learner(problem, pen)
    methods = {"visits": learner.monte_carlo, "n": learner.n_steps, "lambda": learner.traces}
    method = next((methods[key] for key in methods if key in problem.keys), learner.one_step)
    for number, steps in enumerate(episodes, 1):
        method(steps, f"episode {number}")
    return pen


class Learner:
    def __init__(self, problem, pen):
        self.problem, self.pen, self.keys, self.gamma = problem, pen, problem.keys, problem.gamma
        self.cells = {cell: Fraction(value) for cell, value in problem.keys["init"].items()}

    def value(self, place, table=None):
        return self.cells.get(f"{table or self.problem.table}({place})", 0)

    def target(self, step, value):
        others = [] if step.next_state == "END" else [v for c, v in self.cells.items() if c[0] != "N"]
        return self.pen.keep(backup(self.pen, step.reward, self.gamma, value, others), "target")

    def update(self, moment, step, target, table=None):
        pen, cells, alpha = self.pen, self.cells, self.keys.get("alpha")
        cell = f"{table or self.problem.table}({step.place})"
        counter, total = f"N{table or ''}({step.place})", f"G({step.place})"
        old, before = cells[cell], cells.get(counter, 0)
        count = cells[counter] = pen.keep(before + 1, "N" if alpha in (None, "1/n") else None)
        size = 1 / count if alpha in (None, "1/n") else Fraction(alpha)
        if not alpha:
            pen.show(moment, counter, count)
        if not alpha and "visits" in self.keys and not pen.style.blends:
            cells[total] = pen.keep(cells.get(total, before * old) + target, "G")
            new = pen.show(moment, total, cells[total]) / count
        else:
            new = move(pen, moment if moment.startswith("step") else None, old, size, target)
        cells[cell] = pen.answer(moment, cell, new, old=old, alpha=size, target=target, step=step.number)

    def one_step(self, steps, _):
        for step in steps:
            table = f"Q{self.keys['coin'][step.number - 1]}" if "coin" in self.keys else None
            bandit = self.problem.algorithm == "bandit"
            target = step.reward if bandit else self.target(step, self.next_value(step, table))
            self.update(f"step {step.number}", step, target, table)

    def next_value(self, step, table):
        algorithm = self.problem.algorithm
        if algorithm in ("sarsa", "td0") or step.next_state == "END":
            return self.value(step.next_place)
        places = [f"{step.next_state},{action}" for action in self.problem.actions]
        row = {place: self.value(place, table) for place in places}
        best = [place for place in places if row[place] == max(row.values())]
        if algorithm != "expected-sarsa":
            return self.value(best[0], {"Q1": "Q2", "Q2": "Q1"}.get(table))
        best = best[:1] if self.keys["ties"] == "first" else best
        epsilon = self.pen.keep(Fraction(self.keys["epsilon"].replace("t", str(step.number))))
        shares = {place: epsilon / len(row) + (place in best) * (1 - epsilon) / len(best) for place in row}
        return self.pen.keep(average(self.pen, [(shares[p], row[p]) for p in row]), "expected value")

    def monte_carlo(self, steps, end):
        pen, returns, seen = self.pen, [], set()
        for i, step in reversed(list(enumerate(steps))):
            if pen.style.backwards:
                total = backup(pen, step.reward, self.gamma, returns[0] if returns else 0)
            else:
                total = discounted(pen, [later.reward for later in steps[i:]], self.gamma)
            returns.insert(0, pen.show(f"step {step.number}", "return", pen.keep(total, "return")))
        for step, total in zip(steps, returns, strict=True):
            visit = {"first": step.place, "first-state": step.state, "every": step}[self.keys["visits"]]
            if visit not in seen:
                seen.add(visit)
                self.update(end, step, total)

    def n_steps(self, steps, end):
        for i, step in enumerate(steps):
            window = steps[i : i + self.keys["n"]]
            terms = [later.reward for later in window] + [self.value(window[-1].next_place)]
            target = self.pen.keep(discounted(self.pen, terms, self.gamma), "target")
            self.update(f"step {window[-1].number}" if len(window) == self.keys["n"] else end, step, target)

    def traces(self, steps, _):
        pen, traces = self.pen, {}
        alpha, fade = pen.keep(Fraction(self.keys["alpha"])), self.gamma * Fraction(self.keys["lambda"])
        for step in steps:
            moment = f"step {step.number}"
            target = pen.show(moment, "target", self.target(step, self.value(step.next_place)))
            delta = pen.show(moment, "delta", pen.keep(target - self.value(step.place), "delta"))
            change = pen.show(moment, "change", pen.keep(pen.show(moment, "alpha", alpha) * delta, "change"))
            traces = {place: pen.keep(pen.keep(fade) * trace, "trace") for place, trace in traces.items()}
            traces[step.place] = 1 + (traces.get(step.place, 0) if self.keys["traces"] != "replacing" else 0)
            for place, trace in traces.items():
                cell, old = f"{self.problem.table}({place})", self.value(place)
                new = old + pen.keep(change * pen.show(moment, f"E({place})", trace))
                reasons = {"old": old, "alpha": alpha, "trace": trace, "delta": delta}
                own = {"target": target, "step": step.number} if place == step.place else {}
                self.cells[cell] = pen.answer(moment, cell, new, **reasons, **own)


def look_ahead(problem, pen, moment, place, values):
    pairs = [
        (p, pen.keep(backup(pen, pen.keep(reward, "reward"), problem.gamma, values[end], values.values())))
        for p, reward, end in problem.outcomes[place]
    ]
    return pen.show(moment, f"Q({place})", pen.keep(average(pen, pairs), "look-ahead"))


def plan(problem, pen):
    keys, states, actions = problem.keys, problem.states, problem.actions
    given = keys.get("policy") or keys.get("initial_policy", {})
    policy = {s: {a: 1} if isinstance(a, str) else {b: Fraction(a[b]) for b in a} for s, a in given.items()}
    if "sweeps" in keys:
        values = {s: Fraction(keys["init"][f"V({s})"]) for s in states} | {"END": 0}
        for moment in (f"sweep {number + 1}" for number in range(keys["sweeps"])):
            read = values if keys["order"] == "in-place" else dict(values)
            for s in states:
                row = {a: look_ahead(problem, pen, moment, f"{s},{a}", read) for a in policy.get(s, actions)}
                new = average(pen, [(policy[s][a], row[a]) for a in row]) if policy else max(row.values())
                values[s] = pen.answer(moment, f"V({s})", new)
        return
    model = {
        s: [
            (share * p, r, end)
            for a, share in policy[s].items()
            for p, r, end in problem.outcomes[f"{s},{a}"]
        ]
        for s in states
    }
    values = solve_system(pen, "iteration 1", model, problem.gamma)
    for s in states:
        row = {a: look_ahead(problem, pen, "iteration 1", f"{s},{a}", values) for a in actions}
        if "initial_policy" in keys:
            # The present action comes first, so that it stays when there is a tie.
            pen.choose("iteration 1", f"policy({s})", max([given[s], *actions], key=row.get), actions)
