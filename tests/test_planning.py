"""Planning against numpy's linear solver, and against values worked out on paper."""

import random
from fractions import Fraction
from fractions import Fraction as F

import pytest

import rltrace
from rltrace.planning import linear
from tests.oracle import (
    best_actions,
    close_to,
    legal_actions,
    look_ahead,
    optimal_values,
    policy_values,
    random_rows,
    world_of,
)

OPTIMISERS = ["value-iteration", "policy-iteration"]
GAMMAS = ["0.9", "1", "1/3", "0.99", "0"]
# Up to 100 states are planned in fractions, and more in floats.
WORLDS = [(seed, 1 + seed % 6, GAMMAS[seed % 5]) for seed in range(10)] + [
    (0, 100, "0.9"),
    (1, 101, "1"),
    (2, 130, "0.99"),
]


def plan(world, algorithm="value-iteration", gamma=1, **settings):
    world = {"transitions": world} if isinstance(world, list) else world
    return rltrace.replay({"world": world, "algorithm": algorithm, "gamma": gamma, **settings})


def random_policy(seed, rows):
    rng = random.Random(seed)
    weights = {s: {a: rng.randint(1, 3) for a in actions} for s, actions in legal_actions(rows).items()}
    return {s: {a: F(w, sum(row.values())) for a, w in row.items()} for s, row in weights.items()}


def typed(policy):
    return {s: {a: str(p) for a, p in row.items()} for s, row in policy.items()}


@pytest.mark.parametrize(("seed", "size", "gamma"), WORLDS)
@pytest.mark.parametrize("how", [{}, {"tolerance": "1e-12"}, {"tolerance": "1e-12", "order": "in-place"}])
def test_policy_evaluation_agrees_with_numpy(seed, size, gamma, how):
    rows = random_rows(seed, size)
    policy = random_policy(seed, rows)
    final = plan(world_of(rows), "policy-evaluation", gamma, policy=typed(policy), **how).final
    assert final["V"] == close_to(policy_values(rows, F(gamma), policy))


@pytest.mark.parametrize(("seed", "size", "gamma"), WORLDS)
@pytest.mark.parametrize(
    "how",
    [
        {"algorithm": "policy-iteration"},
        {},
        {"tolerance": "1e-12"},
        {"tolerance": "1e-12", "order": "in-place"},
    ],
)
def test_every_way_to_the_optimum_agrees_with_numpy(seed, size, gamma, how):
    rows = random_rows(seed, size)
    values = optimal_values(rows, F(gamma))
    q = look_ahead(rows, F(gamma), values)
    final = plan(world_of(rows), gamma=gamma, **how).final
    assert final["V"] == close_to(values)
    assert final["Q"] == close_to(q)
    assert {s: sorted(best) for s, best in final["greedy"].items()} == best_actions(q)


@pytest.mark.parametrize("algorithm", OPTIMISERS)
def test_a_small_optimum_satisfies_bellmans_equation_exactly(algorithm):
    for seed in range(10):
        rows = random_rows(seed, 4)
        replay = plan(world_of(rows), algorithm, "0.9")
        values = {s: replay.value(f"V({s})") for s in legal_actions(rows)}
        assert all(isinstance(value, F) for value in values.values())
        assert values == {s: max(row.values()) for s, row in look_ahead(rows, F(9, 10), values).items()}


@pytest.mark.parametrize("algorithm", ["policy-evaluation", "value-iteration"])
@pytest.mark.parametrize("order", ["synchronous", "in-place"])
def test_each_sweep_writes_the_exact_backup_in_state_order(algorithm, order):
    for seed in range(10):
        rows = random_rows(seed, 4)
        policy = random_policy(seed, rows)
        values, expected = dict.fromkeys(policy, F(1)), []
        for sweep in (1, 2, 3):
            read = values if order == "in-place" else dict(values)
            for s in policy:
                q = look_ahead(rows, F(9, 10), read)[s]
                values[s] = (
                    max(q.values()) if algorithm == "value-iteration" else sum(policy[s][a] * q[a] for a in q)
                )
                expected.append((sweep, f"V({s})", values[s]))
        given = {"policy": typed(policy)} if algorithm == "policy-evaluation" else {}
        updates = plan(world_of(rows), algorithm, "0.9", sweeps=3, order=order, init=1, **given).updates
        assert [(update["sweep"], update["cell"], F(update["exact"])) for update in updates] == expected


def test_tolerance_stops_after_the_first_change_strictly_below_it():
    updates = plan(["A, x, 1, A"], gamma="0.5", tolerance="0.25").updates
    assert [update["new"] for update in updates] == [1, 1.5, 1.75, 1.875]


@pytest.mark.parametrize(("initial", "kept"), [("x", "z"), ("y", "y")])
def test_policy_iteration_keeps_a_best_action_and_else_follows_the_tie_order(initial, kept):
    rows = ["A, x, 0, END", "A, y, 1, END", "A, z, 1, END"]
    final = plan(rows, "policy-iteration", initial_policy={"A": initial}, ties=["x", "z", "y"]).final
    assert final["policy"] == {"A": kept}


def test_a_normal_reward_counts_as_its_mean_and_repeated_rows_add_up():
    rows = ["A, x, normal(3, 10), END, 1/2", "A, x, 1, A, 1/4", "A, x, 1, A, 1/4"]
    assert plan(rows).value("V(A)") == 4


@pytest.mark.parametrize("algorithm", OPTIMISERS)
@pytest.mark.parametrize(
    ("rows", "values"),
    [
        (["A, stay, 0, A", "A, go, 1, B", "B, go, -2, END"], {"A": 0, "B": -2}),
        (["A, stay, 0, A", "A, go, -1, END"], {"A": 0}),
        (["A, go, -1, END", "A, stay, 0, A"], {"A": 0}),
        (["A, stay, 0, A", "A, go, 1, END"], {"A": 1}),
        (["A, go, 3, B", "B, go, 0, C", "C, go, 0, B"], {"A": 3, "B": 0, "C": 0}),
        (["A, stay, -1, A", "A, go, -5, END"], {"A": -5}),
        (["A, go, -1, END", "A, on, 0, B", "B, go, -1, END", "B, on, 0, A"], {"A": 0, "B": 0}),
    ],
)
def test_undiscounted_loops_give_the_true_optimum(algorithm, rows, values):
    assert plan(rows, algorithm).final["V"] == values


def test_a_policy_that_ends_in_a_loop_paying_zero_is_worth_what_came_before():
    rows = ["A, go, 4, B, 1/2", "A, go, 2, END, 1/2", "B, go, 0, B"]
    assert plan(rows, "policy-evaluation", policy="uniform").final["V"] == {"A": 3, "B": 0}


@pytest.mark.parametrize("algorithm", [*OPTIMISERS, "policy-evaluation"])
@pytest.mark.parametrize("reward", [1, -1])
def test_a_state_without_a_finite_value_is_named(algorithm, reward):
    given = {"policy": "uniform"} if algorithm == "policy-evaluation" else {}
    with pytest.raises(rltrace.InputError, match="whirlpool"):
        plan(["shore, go, 1, END", f"whirlpool, go, {reward}, whirlpool"], algorithm, **given)


@pytest.mark.parametrize("algorithm", OPTIMISERS)
@pytest.mark.parametrize("size", [3, 120])
def test_a_discount_close_to_one_is_solved_rather_than_swept(algorithm, size):
    ring = [
        row for i in range(size) for row in (f"s{i}, on, 1, s{(i + 1) % size}", f"s{i}, off, 999999, END")
    ]
    assert list(plan(ring, algorithm, "0.999999").final["V"].values()) == [close_to(10**6)] * size


@pytest.mark.parametrize(
    ("grid", "keys", "values"),
    [
        ("S . G", {}, {"V(0)": 0}),
        ("S . G", {"step_reward": -1}, {"V(0)": -2, "Q(0,up)": -3, "Q(1,left)": -3}),
        ("S . G", {"step_reward": -1, "bump_reward": -5}, {"V(0)": -2, "Q(0,up)": -7, "Q(1,left)": -3}),
        ("S # G\n. . .", {"step_reward": -1, "bump_reward": -5}, {"V(0)": -4, "Q(0,right)": -9}),
        (". . .\nS C G", {"step_reward": -1}, {"V(3)": -4, "Q(3,right)": -104, "Q(1,down)": -104}),
        (". . .\nS C G", {"step_reward": -1, "cliff_reward": -7}, {"Q(1,down)": -11}),
        # A move succeeds 4 times in 5; a slip bumps into the edge.
        ("S . G", {"step_reward": -1, "slip": "0.2"}, {"V(1)": "-5/4", "V(0)": "-5/2", "Q(1,up)": "-9/4"}),
        ("S G", {"step_reward": -1, "bump_reward": -3, "slip": "0.5"}, {"V(0)": -4}),
        # The wind of the column left counts, and not that of the column entered.
        (". G\nS .", {"step_reward": -1, "wind": [1, 0]}, {"Q(2,right)": -1}),
        (
            ". G\nS .",
            {"step_reward": -1, "wind": [0, 1]},
            {"Q(2,right)": -2, "Q(3,left)": -2, "Q(3,right)": -1},
        ),
        (". G\nS .", {"step_reward": -1, "wind": [5, 0]}, {"Q(2,right)": -1}),
        ("S . +10", {"step_reward": -1}, {"V(1)": 10, "V(0)": 9}),
        ("S . +10", {"step_reward": -1, "payoff": "enter-plus-step"}, {"V(1)": 9, "V(0)": 8}),
        ("S . +10", {"step_reward": -1, "payoff": "exit"}, {"Q(2,exit)": 10, "V(1)": 9, "V(0)": 8}),
        (
            "S . G",
            {"step_reward": -1, "actions": ["north", "east", "south", "west"]},
            {"Q(1,east)": -1, "Q(1,west)": -3},
        ),
        (
            "S\nT",
            {"step_reward": -1, "actions": ["down", "left", "up", "right"]},
            {"Q(0,down)": -1, "Q(0,up)": -2},
        ),
        ("S..G", {"step_reward": -1, "transitions": ["0, up, -0.5, 2"]}, {"V(0)": "-1.5", "Q(0,right)": -3}),
    ],
)
def test_grid_keys(grid, keys, values):
    replay = plan({"grid": grid, "cells": "index", **keys})
    assert {quantity: replay.value(quantity) for quantity in values} == {q: F(v) for q, v in values.items()}


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        ("row-col", ["(0,0)", "(0,1)", "(1,0)", "(1,1)", "(1,2)"]),
        ("x-y", ["(0,1)", "(1,1)", "(0,0)", "(1,0)", "(2,0)"]),
        ("x-y-from-1", ["(1,2)", "(2,2)", "(1,1)", "(2,1)", "(3,1)"]),
        ("index", ["0", "1", "3", "4", "5"]),
    ],
)
def test_cells_are_named_in_reading_order(cells, names):
    values = plan({"grid": ". . G\nS . .", "step_reward": -1, "cells": cells}).final["V"]
    assert list(values.items()) == list(zip(names, [-2, -1, -3, -2, -1], strict=True))


def test_a_gain_too_small_to_break_a_tie_in_floats_is_still_taken_when_it_adds_up():
    rows = ["A, x, 1, A", "A, y, 1.0005, A", *(f"p{i}, x, 0, END" for i in range(100))]
    run = rltrace.replay(
        {"world": {"transitions": rows}, "algorithm": "policy-iteration", "gamma": "0.999999"}
    )
    assert run.final["V"]["A"] == pytest.approx(1_000_500)


def test_policy_iteration_by_warm_sweeps_on_a_large_grid_meets_bellmans_equation():
    grid = "\n".join(["." * 50] * 44 + ["." * 49 + "G"])
    world = {"grid": grid, "slip": 0.2, "step_reward": -1}
    final = rltrace.replay({"world": world, "algorithm": "policy-iteration", "gamma": 0.98}).final
    assert all(
        final["Q"][s][a] == pytest.approx(final["V"][s], abs=1e-11) for s, a in final["policy"].items()
    )
    assert all(max(final["Q"][s].values()) == pytest.approx(v, rel=2e-9) for s, v in final["V"].items())


@pytest.mark.parametrize(
    ("solver", "size", "reach"),
    [
        ("by_elimination", 110, 110),
        ("by_elimination", 1000, 3),
        ("by_gmres", 1800, 1800),
        ("by_sweeps", 2000, 3),
    ],
)
def test_each_solver_in_floats_agrees_with_the_oracle(solver, size, reach, monkeypatch):
    rng, solutions, solve = random.Random(size), [], getattr(linear, solver)
    monkeypatch.setattr(linear, solver, lambda *system: solutions.append(solve(*system)) or solutions[-1])
    rows = [
        (f"s{s}", a, rng.randint(-3, 3), f"s{(s + rng.randint(-reach, reach)) % size}", Fraction(1, 2))
        for s in range(size)
        for a in "xxyy"
    ]
    final = rltrace.replay({"world": world_of(rows), "algorithm": "policy-iteration", "gamma": 0.9}).final
    values = policy_values(rows, 0.9, {s: {a: 1} for s, a in final["policy"].items()})
    assert final["V"] == close_to(values, 1e-11)
    assert {s: max(row.values()) for s, row in look_ahead(rows, 0.9, values).items()} == close_to(values)
    assert solutions and solutions[-1] is not None
