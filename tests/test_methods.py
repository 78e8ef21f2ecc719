"""One source, three ways: every registered method gives the same numbers traced, plain and compiled."""

import ast
import pickle
import re
from random import Random

import numpy as np
import pytest

import rltrace
from rltrace.engine.chance import Streams
from rltrace.engine.experience import episodes_in
from rltrace.engine.run import EVERY_FRAME, ONLY_THE_END, Run
from rltrace.methods import METHODS
from rltrace.model.events import Choice, Transition
from rltrace.model.method import Learns
from rltrace.output.scenario_file import with_episodes
from rltrace.planning.solver import Solver
from rltrace.reading.keys import keys_of
from rltrace.simulation.chance import Stream
from tests.oracle import close_to, random_rows, world_of
from tests.running import ROOT, SCENARIOS, cli

LEARNERS = [name for name, method in METHODS.items() if not method.plans]
PLANNERS = [name for name, method in METHODS.items() if method.plans]
# Each combination is compiled on its own, so the other stores and rules are tried with a few methods.
CASES = [
    *((name, "plain") for name in LEARNERS),
    *((name, "features") for name in ("q-learning", "n-step-td")),
    ("expected-sarsa", "softmax"),
]


def random_world(method, random):
    states = [f"s{i}" for i in range(random.randint(2, 5))]
    actions = [f"a{i}" for i in range(random.choice([2, 4, 9]))]
    legal = {s: random.sample(actions, random.randint(1, len(actions))) for s in states}
    rows = [
        [s, a, random.choice(["-1", "0", "0", "2", "normal(1, 2)"]), random.choice([*states, "END"]), p]
        for s in states
        for a in legal[s]
        for p in random.choice([["1"], ["1/3", "2/3"], ["1/2", "1/4", "1/4"]])
    ]
    rows = [[*row[:3], row[4]] if method.is_bandit else row for row in rows]
    starts = random.sample(states, random.randint(1, 2))
    return {"states": states, "transitions": list(map(", ".join, rows)), "start": starts}, legal


def random_scenario(name, kind, seed):
    """A key that this does not know gets its declaration's example."""
    method, random = METHODS[name], Random(f"{name} {kind} {seed}")
    (world, legal), keys = random_world(method, random), keys_of(method)
    used = list(dict.fromkeys(a for own in legal.values() for a in own))
    is_fixed = method.predicts or (kind != "softmax" and random.random() < 0.2)
    by_step = ["1/n", "1/t"] if method.learns is Learns.AT_EACH_STEP else []
    choices = {
        "gamma": [0.75, 0.75, 0.5],
        "alpha": ["0.25", "4/(4+t)", "1, 0.5, 0.125", "1/sqrt(t)", *([] if "lambda" in keys else ["1/n"])],
        "lambda": [0, 0.5, 0.875],
        "n": [1, 2, 5],
        "planning": [0, 3],
        "max_steps": [3, 30],
        "ties": ["random", "first", random.sample(used, len(used))],
        "init": [0, 3],
        "policy": ["uniform" if is_fixed else None],
        "initial_policy": [None, "uniform"],
        "epsilon": [None] if is_fixed or kind == "softmax" else ["0.25", "0", "1/k", *by_step],
        "temperature": ["0.5", "2/k", *by_step] if kind == "softmax" else [None],
    }
    choices |= {key.name: key.choices for key in keys.values() if key.choices}
    scenario = {key.name: key.example for key in method.required}
    scenario |= {key: random.choice(values) for key, values in choices.items() if key in keys}
    if kind == "features":
        cells = [f"{s}, {a}" for s in legal for a in legal[s]] if method.controls else list(legal)
        scenario |= {"init": None, "weights": {"x": 1, "y": -0.5}}
        scenario["features"] = [
            f"{c}, {random.choice([0, 0.5])}, {random.choice([0, -0.25, 0.75])}" for c in cells
        ]
    elif "alpha" in keys and keys["alpha"] not in method.required and random.random() < 0.5:
        scenario["alpha"] = None
    scenario |= {"world": world, "algorithm": name, "seed": random.randrange(99)}
    scenario["sample"] = {random.choice(["episodes", "steps"]): 40}
    return {key: value for key, value in scenario.items() if value is not None}


def replayed_on_an_experiments_draws(scenario, wanted):
    stream = Stream(scenario.seed)
    overflowing = np.errstate(over="ignore")
    overflowing(stream.begin)(0)
    uniform, normal = overflowing(lambda: float(stream.uniform())), overflowing(stream.normal)
    run = Run(scenario, wanted, streams=Streams(uniform, normal, lambda _: uniform))
    run.actor.timeline.go_on_in_floats()
    end = run.finish()
    world, table = scenario.world, scenario.algorithm.main_table
    columns = world.actions if scenario.algorithm.controls else [""]
    cells = [end.row(table, s).get(a) for s in world.states for a in columns]
    return end.frame.steps, np.array(cells, float)


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_traced_plain_and_compiled_runs_agree_on_the_same_draws(name, kind):
    for seed in range(12):
        document = random_scenario(name, kind, seed)
        if seed % 3 == 0:
            document["episodes"] = forced_episodes(document)
        scenario = rltrace.load(document)
        (compiled,) = rltrace.simulate(scenario, 1)
        steps, traced = replayed_on_an_experiments_draws(scenario, EVERY_FRAME)
        plain_steps, plain = replayed_on_an_experiments_draws(scenario, ONLY_THE_END)
        assert steps == plain_steps == compiled.steps, document
        np.testing.assert_array_equal(plain, traced, str(document))
        np.testing.assert_allclose(compiled.mean.ravel(), traced, 1e-11, 1e-11, err_msg=str(document))


def forced_episodes(document):
    """Two that the scenario itself drew, as step mode saves them, with the first repeated."""
    scenario = rltrace.load(document, sample={"episodes": 2}, seed=100)
    first, second = with_episodes(scenario, episodes_in(Run(scenario)))["episodes"]
    return [(first if isinstance(first, dict) else {"episode": first}) | {"times": 3}, second]


EVERY_KIND = [
    (name, kind)
    for name in LEARNERS
    for kind, key in (("plain", "algorithm"), ("features", "weights"), ("softmax", "temperature"))
    if key in keys_of(METHODS[name])
]


@pytest.mark.parametrize(("name", "kind"), EVERY_KIND)
def test_summary_and_full_output_agree(name, kind):
    for seed in range(4):
        scenario = rltrace.load(random_scenario(name, kind, seed))
        full, summary = (
            rltrace.replay(scenario, detail=detail).render("json").partition('"errata"')[2]
            for detail in ("full", "summary")
        )
        assert full == summary, scenario.document
        results = [
            rltrace.replay(scenario, detail=d).render().rpartition("─── Result")[2] for d in (None, "summary")
        ]
        tables = [re.findall(r".*[0-9] {2}.*|│.*", result) for result in results]
        assert tables[0] == tables[1] != []


@pytest.mark.parametrize(("name", "kind"), EVERY_KIND)
def test_each_working_gives_its_update_and_the_declaration_is_true(name, kind):
    method, run = (
        METHODS[name],
        Run(rltrace.load(random_scenario(name, kind, 1), max_steps=None if name == "bandit" else 9)),
    )
    moments, is_ahead = set(), False
    for frame in run:
        for update in run.snapshot(frame).updates():
            again = update.working.rewritten(lambda term: None if term.children else term + 0)
            assert float(again.value) == close_to(update.new)
            moments.add(frame.moment.kind)
        is_ahead |= bool(frame.first(Transition)) and any(c.for_step > frame.steps for c in frame.all(Choice))
    assert is_ahead == method.chooses_ahead
    kinds = {Learns.AT_EACH_STEP: {"step", "episode"}, Learns.AFTER_EACH_EPISODE: {"episode"}}
    assert moments and moments <= kinds.get(method.learns, {"end"})


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize("order", ["synchronous", "in-place"])
def test_a_plan_agrees_traced_in_fractions_and_on_arrays(name, order, monkeypatch):
    keys = keys_of(METHODS[name])
    settings = {"policy": "uniform", "sweeps": 4, "order": order}
    document = {"world": world_of(random_rows(3, 7)), "algorithm": name, "gamma": 0.9, "init": 1}
    scenario = rltrace.load(document | {key: value for key, value in settings.items() if key in keys})
    exact, run = rltrace.replay(scenario).updates, Run(scenario)
    for frame in run:
        assert all(update.working.value == update.new for update in run.snapshot(frame).updates())
    monkeypatch.setattr("rltrace.model.limits.EXACT_PLANNING_STATES", 0)
    assert Solver(scenario.world, scenario).why_floats
    assert [update["new"] for update in rltrace.replay(scenario).updates] == [
        close_to(u["new"]) for u in exact
    ]


def test_nothing_outside_a_methods_file_asks_which_method_is_running():
    for path in (ROOT / "rltrace").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Compare | ast.Subscript | ast.Dict):
                texts = {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}
                assert not texts & {*METHODS, "Q1", "Q2", "E"} or path.parent.name == "methods", path


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_replay_can_be_pickled(name):
    replay = rltrace.replay(name, detail="summary")
    assert (
        pickle.loads(pickle.dumps(replay)).render()
        == replay.render()
        == cli("run", name, "--detail=summary").out
    )
