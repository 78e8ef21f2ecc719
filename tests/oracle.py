"""The learning rules once more, from their definitions, sharing no code with rltrace."""

import math
import random
from collections import Counter
from fractions import Fraction as F
from typing import NamedTuple

import numpy as np
import pytest

END = "END"
SCHEDULES = {
    "0.1": lambda t, k, n: F(1, 10),
    "1/3": lambda t, k, n: F(1, 3),
    "1": lambda t, k, n: F(1),
    "1/t": lambda t, k, n: F(1, t),
    "1/k": lambda t, k, n: F(1, k),
    "1/n": lambda t, k, n: F(1, n),
    "2/(t+3)": lambda t, k, n: F(2, t + 3),
    "0.5^k": lambda t, k, n: F(1, 2**k),
    "max(0.3,1/n)": lambda t, k, n: max(F(3, 10), F(1, n)),
    "min(1,3/(n+k+t))": lambda t, k, n: min(F(1), F(3, n + k + t)),
}
MONTE_CARLO = ("mc-control", "mc-evaluation")
TRACES = ("td-lambda", "sarsa-lambda")
LEARN_V = ("td0", "mc-evaluation", "n-step-td", "td-lambda", "batch-td")
NEED_NEXT_ACTION = ("sarsa", "n-step-sarsa", "sarsa-lambda")


class Step(NamedTuple):
    s: str
    a: str
    r: F
    s2: str | None
    a2: str | None


def steps_of(episode):
    items = [*episode.split(", "), None, None]
    return [
        Step(s, a, F(r), s2, a2)
        for s, a, r, s2, a2 in zip(*(items[i::3] for i in range(5)), strict=False)
        if r
    ]


def scheduled(schedule, t, k, n):
    if isinstance(schedule, list):
        return F(schedule[min(t, len(schedule)) - 1])
    return SCHEDULES[schedule](t, k, n)


class Oracle:
    """Runs a scenario of forced episodes. `updates` is its writes; `facts` is (moment, quantity) -> value."""

    def __init__(self, scenario):
        self.scenario, self.algorithm = scenario, scenario["algorithm"]
        self.legal = scenario["world"]["actions"]
        self.gamma = F(scenario.get("gamma", 0))
        self.init = scenario["init"] if isinstance(scenario["init"], dict) else {"default": scenario["init"]}
        self.cells, self.traces, self.updates, self.facts = {}, {}, [], {}
        self.writes, self.choices, self.sums = Counter(), Counter(), Counter()
        self.t, self.k, self.model = 0, 1, {}
        self.replays = iter(scenario.get("replays", ()))
        self.weights = {name: F(w) for name, w in scenario.get("weights", {}).items()}
        rows = [row.split(", ") for row in scenario.get("features", ())]
        self.features = {self.cell(*row[:2]): list(map(F, row[-len(self.weights) :])) for row in rows}
        self.note_policy("start", self.legal, 1)
        for episode in scenario["episodes"]:
            self.play(steps_of(episode))
            self.k += 1
            self.note_policy(f"episode {self.k - 1}", self.legal, self.t + 1)

    def cell(self, s, a, table="Q"):
        return f"V({s})" if self.algorithm in LEARN_V else f"{table}({s},{a})"

    def read(self, cell):
        if self.weights:
            return sum(w * f for w, f in zip(self.weights.values(), self.features[cell], strict=True))
        return self.cells.get(cell, F(self.init.get(cell, self.init["default"])))

    def value(self, s, a, table="Q"):
        if s == END:
            return 0
        if self.algorithm == "double-q" and table == "Q":
            return (self.value(s, a, "Q1") + self.value(s, a, "Q2")) / 2
        return self.read(self.cell(s, a, table))

    def greedy(self, s, table="Q"):
        top = max(self.value(s, a, table) for a in self.legal[s])
        best = [a for a in self.legal[s] if self.value(s, a, table) == top]
        ties = self.scenario["ties"]
        return best if ties == "random" else best[:1] if ties == "first" else [min(best, key=ties.index)]

    def epsilon(self, s, t):
        return scheduled(self.scenario["epsilon"], t, self.k, self.choices[s] + 1)

    def policy(self, s, t):
        if "policy" in self.scenario:
            return {a: F(self.scenario["policy"][s][a]) for a in self.legal[s]}
        if "temperature" in self.scenario:
            tau = scheduled(self.scenario["temperature"], t, self.k, self.choices[s] + 1)
            top = max(self.value(s, a) for a in self.legal[s])
            weights = {a: math.exp((self.value(s, a) - top) / tau) for a in self.legal[s]}
            return {a: weight / sum(weights.values()) for a, weight in weights.items()}
        epsilon, best = self.epsilon(s, t), self.greedy(s)
        return {
            a: epsilon / len(self.legal[s]) + (a in best) * (1 - epsilon) / len(best) for a in self.legal[s]
        }

    def note_policy(self, moment, states, t):
        if "epsilon" in self.scenario or "temperature" in self.scenario:
            for s in states:
                self.facts |= {(moment, f"pi({a}|{s})"): p for a, p in self.policy(s, t).items()}
                if not counts(self.scenario.get("epsilon", "n"), "n"):
                    self.facts[moment, "epsilon"] = self.epsilon(s, t)

    def write(self, cell, new):
        self.cells[cell] = new
        self.updates.append((cell, new))

    def move(self, cell, target):
        self.writes[cell] += 1
        self.sums[cell] += target
        if "alpha" in self.scenario:
            alpha = scheduled(self.scenario["alpha"], self.t, self.k, self.writes[cell])
            if self.weights:
                change = alpha * (target - self.read(cell))
                for name, f in zip(self.weights, self.features[cell], strict=True):
                    self.weights[name] += change * f
            else:
                self.write(cell, (1 - alpha) * self.read(cell) + alpha * target)
        else:
            self.write(cell, self.sums[cell] / self.writes[cell])

    def discounted(self, steps):
        return sum(self.gamma**i * step.r for i, step in enumerate(steps))

    def back_up(self, steps):
        ahead = self.gamma ** len(steps) * self.value(steps[-1].s2, steps[-1].a2)
        self.move(self.cell(steps[0].s, steps[0].a), self.discounted(steps) + ahead)

    def choose(self, s):
        self.note_policy(f"step {self.t}", [s], self.t)
        self.choices[s] += 1

    def play(self, steps):
        self.traces = {}
        n = self.scenario.get("n", 1)
        for i, step in enumerate(steps):
            self.t += 1
            if self.algorithm not in NEED_NEXT_ACTION or i == 0:
                self.choose(step.s)
            if self.algorithm in NEED_NEXT_ACTION and step.a2:
                self.choose(step.s2)
            if self.algorithm in ("sarsa", "td0", "n-step-td", "n-step-sarsa"):
                if i + 1 >= n:
                    self.back_up(steps[i + 1 - n : i + 1])
            elif self.algorithm in TRACES:
                self.spread(step)
            elif self.algorithm not in MONTE_CARLO:
                self.one_step(step)
                self.model[f"{step.s}, {step.a}"] = step
                for _ in range(self.scenario.get("planning", 0)):
                    self.one_step(self.model[next(self.replays)])
        if self.algorithm in MONTE_CARLO:
            self.average_returns(steps)
        elif steps[-1].s2 == END:
            for i in range(max(0, len(steps) - n + 1), len(steps)):
                self.back_up(steps[i:])

    def one_step(self, step):
        s, a, r, s2, _ = step
        table = f"Q{self.scenario['coin'][self.t - 1]}" if self.algorithm == "double-q" else "Q"
        if s2 in (END, None):
            ahead = 0
        elif self.algorithm in ("q-learning", "dyna-q"):
            ahead = max(self.value(s2, b) for b in self.legal[s2])
        elif self.algorithm == "expected-sarsa":
            ahead = sum(p * self.value(s2, b) for b, p in self.policy(s2, self.t).items())
        else:
            ahead = self.value(s2, self.greedy(s2, table)[0], {"Q1": "Q2", "Q2": "Q1"}[table])
        self.move(self.cell(s, a, table), r + self.gamma * ahead)

    def spread(self, step):
        s, a, r, s2, a2 = step
        delta = r + self.gamma * self.value(s2, a2) - self.value(s, a)
        decay, here = self.gamma * F(self.scenario["lambda"]), self.cell(s, a)
        self.traces = {cell: trace * decay for cell, trace in self.traces.items() if decay}
        self.traces[here] = 1 + (self.traces.get(here, 0) if self.scenario["traces"] == "accumulating" else 0)
        alpha = scheduled(self.scenario["alpha"], self.t, self.k, None)
        for cell, trace in self.traces.items():
            self.write(cell, self.read(cell) + alpha * delta * trace)

    def average_returns(self, steps):
        rule, seen = self.scenario["visits"], set()
        for i, step in enumerate(steps):
            visit = {"every": i, "first": self.cell(step.s, step.a), "first-state": step.s}[rule]
            if visit not in seen:
                self.move(self.cell(step.s, step.a), self.discounted(steps[i:]))
            seen.add(visit)


def counts(schedule, counter):
    return isinstance(schedule, str) and counter in schedule.replace("min", "")


def random_schedule(rng, without):
    if "t" not in without and rng.random() < 0.15:
        return [rng.choice(["1", "0.5", "1/3", "0.2"]) for _ in range(rng.randint(2, 6))]
    return rng.choice([text for text in SCHEDULES if not any(counts(text, c) for c in without)])


def random_episode(rng, legal, algorithm):
    def choice():
        s = rng.choice(list(legal))
        return [s, rng.choice(legal[s])]

    # Few rewards, so that ties are common.
    rewards = ["0", "0", "1", "1", "-1", "2.5", "-1/3"]
    length = 1 if algorithm == "bandit" else rng.randint(1, 5)
    items = [item for _ in range(length) for item in [*choice(), rng.choice(rewards)]]
    if algorithm == "bandit":
        return ", ".join(items)
    if algorithm in MONTE_CARLO or rng.random() < 0.6:
        return ", ".join([*items, END])
    return ", ".join(items + choice()[: 2 if algorithm in NEED_NEXT_ACTION else rng.randint(1, 2)])


def random_scenario(seed, algorithm):
    """Short enough to stay in exact fractions."""
    rng = random.Random(seed)
    legal = {s: sorted(rng.sample("xyz", rng.randint(1, 3))) for s in "ABCD"[: rng.randint(1, 4)]}
    actions = sorted({a for row in legal.values() for a in row})
    s = rng.choice(list(legal))
    cell = f"V({s})" if algorithm in LEARN_V else f"Q({s},{rng.choice(legal[s])})"
    episodes = rng.randint(4, 12) if algorithm == "bandit" else rng.randint(1, 4)
    scenario = {
        "world": {"states": list(legal), "actions": legal},
        "algorithm": algorithm,
        "init": rng.choice(["0", "1", "-0.5"] + [{cell: "2", "default": "1"}] * (algorithm != "double-q")),
        "episodes": [random_episode(rng, legal, algorithm) for _ in range(episodes)],
    }
    if algorithm != "bandit":
        scenario["gamma"] = rng.choice(["0", "0.5", "0.9", "2/3", "1"])
    if algorithm not in (*MONTE_CARLO, "bandit") or rng.random() < 0.5:
        scenario["alpha"] = random_schedule(
            rng, "k" if algorithm == "bandit" else "n" * (algorithm in TRACES)
        )
    if algorithm not in LEARN_V:
        scenario["epsilon"] = random_schedule(rng, "tn" * (algorithm in MONTE_CARLO))
        rules = ["first", rng.sample(actions, len(actions))]
        scenario["ties"] = rng.choice(rules + ["random"] * (algorithm != "double-q"))
    if algorithm in MONTE_CARLO:
        scenario["visits"] = rng.choice(["first", "every"] + ["first-state"] * (algorithm == "mc-control"))
    if algorithm in TRACES:
        scenario["lambda"] = rng.choice(["0", "0.5", "0.8", "1"])
        scenario["traces"] = rng.choice(["accumulating", "replacing"])
    if algorithm.startswith("n-step"):
        scenario["n"] = rng.randint(1, 4)
    if algorithm == "double-q":
        scenario["coin"] = [rng.randint(1, 2) for _ in range(20)]
    if algorithm == "dyna-q":
        scenario["planning"], scenario["episodes"] = rng.randint(0, 2), scenario["episodes"][:1]
        scenario["replays"] = random_replays(rng, scenario)
    return scenario


def random_replays(rng, scenario):
    pairs = [f"{step.s}, {step.a}" for episode in scenario["episodes"] for step in steps_of(episode)]
    return [rng.choice(pairs[: t + 1]) for t in range(len(pairs)) for _ in range(scenario["planning"])]


def with_features(scenario, seed):
    rng, legal = random.Random(seed), scenario["world"]["actions"]
    cells = legal if scenario["algorithm"] in LEARN_V else [f"{s}, {a}" for s in legal for a in legal[s]]
    weights = {name: rng.choice(["0", "1", "-2.5"]) for name in "uvw"[: rng.randint(1, 3)]}
    rows = [", ".join([cell, *(rng.choice(["0", "1", "0.5", "-1"]) for _ in weights)]) for cell in cells]
    return {"alpha": "0.1"} | scenario | {"init": "0", "weights": weights, "features": rows}


def exact_updates(replay):
    return [(update["cell"], F(update["exact"])) for update in replay.updates]


def random_rows(seed, size):
    """Rows (s, a, r, s', p). Any step may end, so that every policy has values at γ = 1."""
    rng = random.Random(seed)
    states = [f"s{i}" for i in range(size)]
    rows = []
    for s in states:
        for a in sorted(rng.sample("xyz", rng.randint(1, 3))):
            nexts = [END, *rng.choices(states, k=rng.randint(0, 3))]
            weights = [rng.randint(1, 3) for _ in nexts]
            rows += [
                (s, a, rng.randint(-3, 3), s2, F(w, sum(weights)))
                for s2, w in zip(nexts, weights, strict=True)
            ]
    return rows


def world_of(rows):
    return {"transitions": [", ".join(map(str, row)) for row in rows]}


def legal_actions(rows):
    legal = {}
    for s, a in dict.fromkeys(row[:2] for row in rows):
        legal.setdefault(s, []).append(a)
    return legal


def look_ahead(rows, gamma, values):
    q = {s: dict.fromkeys(actions, 0) for s, actions in legal_actions(rows).items()}
    for s, a, r, s2, p in rows:
        q[s][a] += p * (r + gamma * values.get(s2, 0))
    return q


def policy_values(rows, gamma, policy):
    index = {s: i for i, s in enumerate(policy)}
    matrix, rewards = np.eye(len(index)), np.zeros(len(index))
    for s, a, r, s2, p in rows:
        chance = float(policy[s].get(a, 0)) * float(p)
        rewards[index[s]] += chance * r
        if s2 in index:
            matrix[index[s], index[s2]] -= chance * float(gamma)
    return dict(zip(index, np.linalg.solve(matrix, rewards).tolist(), strict=True))


def optimal_values(rows, gamma):
    policy = {s: actions[0] for s, actions in legal_actions(rows).items()}
    while True:
        values = policy_values(rows, gamma, {s: {a: 1} for s, a in policy.items()})
        q = look_ahead(rows, float(gamma), values)
        better = {s: max(q[s], key=q[s].get) for s in q if max(q[s].values()) > values[s] + 1e-11}
        if not better:
            return values
        policy |= better


def best_actions(q):
    return {s: [a for a in row if row[a] > max(row.values()) - 1e-9] for s, row in q.items()}


def close_to(expected, within=1e-9):
    if isinstance(expected, dict):
        return {key: close_to(value, within) for key, value in expected.items()}
    return pytest.approx(float(expected), rel=within, abs=within)
