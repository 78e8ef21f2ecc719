"""Small random problems, and their scenario files."""

from collections import namedtuple
from fractions import Fraction
from itertools import pairwise
from types import SimpleNamespace

import yaml

CONTROL = ["sarsa", "q-learning", "expected-sarsa", "double-q", "mc-control", "n-step-sarsa", "sarsa-lambda"]
PREDICTION = ["mc-evaluation", "td0", "batch-td", "n-step-td", "td-lambda"]
PLANNING = ["policy-evaluation", "value-iteration", "policy-iteration"]
ALGORITHMS = [*CONTROL, "bandit", *PREDICTION, *PLANNING]
VALUES = [-3, -2, -1, 1, 2, 3, 4, 5]
REWARDS = [-5, -2, -1, -1, 0, 1, 1, 2, 3, 4, 5, 10]
SPLITS = [("1/2", "1/2"), ("0.8", "0.2"), ("0.7", "0.3"), ("1/4", "3/4"), ("1/3", "2/3")]

# A place is what a cell has in its parentheses: "a", "a,x" or, in a bandit, "x".
Step = namedtuple("Step", "number state place reward next_state next_place")


def draw_problem(algorithm, rng):
    """Its `keys` are those of the scenario file."""
    keys = {"algorithm": algorithm, "gamma": rng.choice(["0.5", "0.8", "0.9", "0.95", "1"])}
    problem = SimpleNamespace(algorithm=algorithm, keys=keys, gamma=Fraction(keys["gamma"]))
    problem.states = list("abcd"[: rng.randint(2, 4)])
    problem.actions = [] if algorithm in PREDICTION else list("xyz"[: rng.randint(2, 3)])
    if algorithm in PLANNING:
        draw_plan(problem, rng)
    else:
        draw_episodes(problem, rng)
        draw_settings(algorithm, keys, rng)
    problem.table = "Q" if algorithm in [*CONTROL, "bandit"] else "V"
    places = [f"{s},{a}" for s in problem.states for a in problem.actions] if algorithm in CONTROL else None
    problem.places = places or (problem.actions if algorithm == "bandit" else problem.states)
    tables = ["Q1", "Q2"] if algorithm == "double-q" else [problem.table]
    keys["init"] = {f"{table}({place})": rng.choice(VALUES) for table in tables for place in problem.places}
    if "alpha" not in keys and algorithm.startswith(("mc", "bandit")) and rng.random() < 0.7:
        keys["init"] |= {f"N({place})": rng.randint(1, 4) for place in problem.places}
    if algorithm == "double-q":
        keys["coin"] = [rng.randint(1, 2) for episode in problem.episodes for _ in episode]
    return problem


def draw_settings(algorithm, keys, rng):
    alpha = rng.choice(["0.1", "0.2", "0.25", "0.5", "1/3"] + ([] if "lambda" in algorithm else ["1/n"]))
    averages = algorithm.startswith(("mc", "bandit")) and (alpha == "1/n" or rng.random() < 0.5)
    if algorithm != "batch-td" and not averages:
        keys["alpha"] = alpha
    if algorithm.startswith("mc"):
        keys["visits"] = rng.choice(["first", "every"] + (["first-state"] if algorithm in CONTROL else []))
    elif algorithm.startswith("n-step"):
        keys["n"] = rng.randint(2, 4)
    elif "lambda" in algorithm:
        keys["lambda"] = rng.choice(["0.3", "0.5", "0.8", "0.9", "1"])
        keys["traces"] = rng.choice(["accumulating", "replacing"])
    elif algorithm == "expected-sarsa":
        keys["epsilon"] = rng.choice(["0.1", "0.2", "0.3", "0.5", "1/t"])
        keys["ties"] = rng.choice(["first", "random"])
    elif algorithm == "double-q":
        keys["ties"] = "first"


def draw_episodes(problem, rng):
    total, bandit = rng.randint(3, 8), problem.algorithm == "bandit"
    first = rng.randint(2, total)
    problem.states = [] if bandit else problem.states[:3]
    problem.episodes, rows = [], []
    for length in [1] * total if bandit else filter(None, [first, total - first]):
        path = [[rng.choice(xs) for xs in (problem.states, problem.actions) if xs] for _ in range(length)]
        path.append(["END"])
        done = sum(map(len, problem.episodes))
        steps = [
            Step(done + i + 1, here[0], ",".join(here), rng.choice(REWARDS), there[0], ",".join(there))
            for i, (here, there) in enumerate(pairwise(path))
        ]
        problem.episodes.append(steps)
        rows.append(", ".join(f"{step.place}, {step.reward}" for step in steps) + ("" if bandit else ", END"))
    problem.keys |= {"world": {"states": problem.states, "actions": problem.actions}, "episodes": rows}
    if bandit:
        del problem.keys["gamma"], problem.keys["world"]["states"]


def draw_plan(problem, rng):
    keys, states, actions = problem.keys, problem.states, problem.actions
    del actions[2:]
    problem.outcomes, rows = {}, []
    for place in (f"{s},{a}" for s in states for a in actions):
        # Without a discount, every action may end the episode, so that all values are finite.
        ends = [rng.choice(states), "END"] if problem.gamma == 1 else rng.sample([*states, "END"], 2)
        chances = rng.choice(SPLITS) if problem.gamma == 1 or rng.random() < 0.6 else ["1"]
        drawn = [(Fraction(p), rng.choice(REWARDS), end) for p, end in zip(chances, ends, strict=False)]
        problem.outcomes[place] = drawn
        rows += [f"{place}, {reward}, {end}, {p}" for p, reward, end in drawn]
    keys["world"] = {"states": states, "actions": actions, "transitions": rows}
    if problem.algorithm == "policy-iteration":
        keys["initial_policy"] = {s: rng.choice(actions) for s in states}
    elif problem.algorithm == "policy-evaluation":
        mixed = {s: dict(zip(actions, rng.choice(SPLITS), strict=True)) for s in states}
        keys["policy"] = rng.choice([mixed, {s: rng.choice(actions) for s in states}])
    if problem.algorithm == "value-iteration" or ("policy" in keys and rng.random() < 0.5):
        keys["sweeps"] = rng.randint(2, 8 // len(states))
        keys["order"] = rng.choice(["synchronous", "in-place"])


def by_moment(entries):
    """Nests {(moment, quantity): text} as a sheet or an `expect` has it."""
    nested = {}
    for (moment, quantity), text in entries.items():
        nested.setdefault(moment, {})[quantity] = text
    return nested


def to_yaml(data):
    # Without quotes, numbers stand as a person would type them.
    return yaml.safe_dump(data, sort_keys=False, width=1000).replace("'", "")
