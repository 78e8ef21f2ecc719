"""What is said about a run must hold as well as its numbers do."""

import itertools
import re
from fractions import Fraction as F
from pathlib import Path
from random import Random

import numpy as np
import pytest

import rltrace
from tests.running import cli, write
from tests.test_planning import OPTIMISERS, plan

CORRIDOR = {"grid": "S . . 1\n", "actions": ["left", "right"]}
FAIR_BET = ["a, out, -3, END", "a, bet, 1, a, 1/2", "a, bet, -1, a, 1/2"]
# More than 100 states put a plan in floats.
PADDING = [f"pad{i}, x, 0, END" for i in range(100)]


def looping_world(seed):
    """Five states with many free moves, so that loops tie with the way to the end."""
    random, moves = Random(seed), {}
    for s, a in itertools.product("ABCDE", "xyz"):
        targets = random.sample([*"ABCDE", "END"], random.choice([1, 1, 2]))
        moves[s, a] = [(random.choice([0, 1, 2, -1] if t == "END" else [0, 0, 0, -1]), t) for t in targets]
    return moves


def rows_of(moves, scale=1):
    return [f"{s}, {a}, {r * scale}, {t}, 1/{len(each)}" for (s, a), each in moves.items() for r, t in each]


def earned(moves, policy):
    """The expected total reward of 2¹² steps, by doubling."""
    P, R = np.zeros((5, 6)), np.zeros(5)
    for i, s in enumerate("ABCDE"):
        for r, t in moves[s, policy[i]]:
            P[i, "ABCDE".find(t) if t != "END" else 5] += 1 / len(moves[s, policy[i]])
            R[i] += r / len(moves[s, policy[i]])
    P = P[:, :5]
    for _ in range(12):
        R, P = R + P @ R, P @ P
    return R


@pytest.mark.parametrize("padding", [[], PADDING], ids=["fractions", "floats"])
@pytest.mark.parametrize("ties", ["first", "random"])
@pytest.mark.parametrize("algorithm", OPTIMISERS)
def test_every_policy_that_is_shown_as_optimal_earns_the_optimum(algorithm, ties, padding):
    for seed in range(25):
        moves = looping_world(seed)
        try:
            final = plan(rows_of(moves) + padding, algorithm, ties=ties).final
        except rltrace.InputError as error:
            assert "no finite value" in str(error)
            continue
        shown = [*itertools.product(*(final["greedy"][s] for s in "ABCDE"))]
        shown += [[final["policy"][s] for s in "ABCDE"]] if "policy" in final else []
        for policy in shown:
            assert earned(moves, policy) == pytest.approx([final["V"][s] for s in "ABCDE"], abs=1e-6), seed


@pytest.mark.parametrize("settings", [{}, {"sweeps": 9}, {"tolerance": 0.01}, {"ties": "random"}])
def test_the_corridor_is_walked_to_its_end(settings):
    run = plan(CORRIDOR, **{"ties": "first", **settings})
    assert list(run.final["greedy"].values()) == [["right"]] * 3
    assert "only actions that lead on" in " ".join(run.render().split())


def test_ties_that_all_end_are_all_kept():
    assert plan(["A, x, 1, END", "A, y, 0, B", "B, x, 1, END"]).final["greedy"]["A"] == ["x", "y"]
    assert plan(["A, x, 0, A", "A, y, 0, END"]).final["greedy"]["A"] == ["x", "y"]


@pytest.mark.parametrize("runs", [2, 20])
@pytest.mark.parametrize(("ties", "share"), [("first", 0), (["right", "left"], 1)])
def test_simulate_counts_a_policy_as_optimal_only_if_it_arrives(ties, share, runs):
    scenario = {"world": CORRIDOR, "algorithm": "q-learning", "gamma": 1, "alpha": 0.5, "epsilon": 0}
    (result,) = rltrace.simulate(scenario, runs, episodes=5, ties=ties, max_steps=9, cores=1)
    assert set(result.curves["optimal"].mean) == {share}


def test_simulate_counts_resting_as_optimal_where_nothing_pays_more():
    world = {"start": "A", "transitions": ["A, go, 2, B", "B, stay, 0, B", "B, go, -1, END"]}
    scenario = {"world": world, "algorithm": "q-learning", "gamma": 1, "alpha": 0.5, "epsilon": 0}
    (result,) = rltrace.simulate(scenario, 2, episodes=2, ties=["stay", "go"], max_steps=5, cores=1)
    assert set(result.curves["optimal"].mean) == {1}


@pytest.mark.parametrize("step_reward", [0, -1])
@pytest.mark.parametrize("algorithm", OPTIMISERS)
def test_tiny_gaps_between_values_are_no_ties(algorithm, step_reward):
    grid = "\n".join(["." * 20] * 19 + ["." * 19 + "1"])
    final = plan({"grid": grid, "step_reward": step_reward}, algorithm, 0.5).final
    assert {action for actions in final["greedy"].values() for action in actions} == {"right", "down"}
    assert final["greedy"]["(0,0)"] == ["right", "down"]
    assert set(final.get("policy", {}).values()) <= {"right", "down"}


@pytest.mark.parametrize("scale", [F(1), F(1, 10**15), F(10**15)])
@pytest.mark.parametrize("algorithm", OPTIMISERS)
def test_floats_find_the_ties_that_fractions_do_at_any_scale(algorithm, scale):
    for seed in range(25):
        rows = rows_of(looping_world(seed), scale)
        exact, in_floats = (plan(each, algorithm, 0.9).final["greedy"] for each in (rows, rows + PADDING))
        assert exact.items() <= in_floats.items(), seed


def test_simulate_tells_tiny_values_apart():
    world = {"start": "A", "transitions": ["A, x, 1e-12, END", "A, y, 2e-12, END"]}
    scenario = {"world": world, "algorithm": "q-learning", "gamma": 0.5, "alpha": 0.5, "epsilon": 0}
    (result,) = rltrace.simulate(scenario, 2, episodes=2, ties="first", cores=1)
    assert set(result.curves["optimal"].mean) == {0}


@pytest.mark.parametrize("algorithm", OPTIMISERS)
def test_a_fair_bet_that_beats_leaving_has_no_optimum(algorithm):
    with pytest.raises(rltrace.InputError, match="rewards that average 0"):
        plan(FAIR_BET, algorithm)
    assert plan(FAIR_BET, sweeps=5).final["V"] == {"a": 0}


def test_sweeps_are_said_to_lead_to_the_optimum_only_where_they_do():
    claims = 0
    for seed, init in itertools.product(range(20), (0, 3, -3)):
        rows = rows_of(looping_world(seed))
        try:
            run = plan(rows, init=init)
        except rltrace.InputError:
            continue
        if "More sweeps lead" in run.render():
            claims += 1
            assert plan(rows, init=init, tolerance=1e-9).final["V"] == pytest.approx(run.final["V"], abs=1e-6)
    assert claims > 10
    assert "sweeps may settle elsewhere" in " ".join(plan(["A, x, 0, A"], init=5).render().split())


def test_a_sweep_and_the_result_each_name_their_horizon():
    rows = ["A, cash, 1, END", "A, wait, 0, B", "B, cash, 9, END"]
    sweep, result = " ".join(plan(rows, gamma=0.5, sweeps=1).render().split()).split("Result")
    assert "A │ 0 │ *1 │ cash" in sweep and "those with 1 step to go" in sweep
    assert "A │ 1 │ wait" in result and "best with 2 steps to go" in result


@pytest.mark.parametrize(
    "world", ["{start: a, transitions: ['a, go, 1, b', 'b, go, 2, a']}", "{states: [a, b], actions: [go]}"]
)
def test_a_world_that_never_ends_shows_no_end(world):
    write("s.yaml", f"world: {world}\nalgorithm: td0\ngamma: 0.5\nalpha: 0.5\nepisodes: ['a, go, 1, b']")
    assert "END" not in cli("run", "s.yaml").text
    assert cli("worksheet", "s.yaml", "--variants=2", "-o", "out").status == 0
    assert not any("END" in path.read_text("utf-8") for path in Path("out").rglob("*.*"))


def test_expected_sarsa_shows_the_epsilon_that_its_update_uses():
    write(
        "s.yaml",
        "world: {states: [a, b], actions: [x, y]}\nalgorithm: expected-sarsa\ngamma: 0.5\nalpha: 1\n"
        "epsilon: 1/n\ninit: {Q: {a: [4, 8], b: [6, 0]}}\nepisodes: ['a, x, 1, b, y, 0, a, y, 0, a']",
    )
    text = cli("run", "s.yaml").text
    assert re.findall(r"t = . · ε = (\S+)", text) == ["1", "0.5", "1/3"]
    assert "0.25·2.5 + 0.75·8" in text and "π(·|b) with ε = 1:" in text
    assert rltrace.replay("s.yaml").value("epsilon", at="step 2") == F(1, 2)
    cli("worksheet", "s.yaml", "--variants=1", "-o", "out", "--format=plain")
    sheet = " ".join(Path("out/001/student/sheet.txt").read_text("utf-8").split())
    assert "the ε of the next choice in s′" in sheet and "step's own ε" not in sheet


def test_sweeps_that_have_not_settled_keep_their_ties():
    final = plan(["A, stay, 0, A", "A, go, 1, END", "B, on, 1, B"], sweeps=2).final
    assert final["greedy"]["A"] == ["stay", "go"]


CHANCE_LOOP = ["a, wait, 0, a, 1/2", "a, wait, 0, b, 1/2", "b, wait, 0, a"]


def test_a_value_that_a_loop_keeps_by_chance_is_refused():
    with pytest.raises(rltrace.InputError, match="its true value is 0"):
        plan([*CHANCE_LOOP, "a, grab, 3, c", "c, pay, -5, END"], tolerance=0.01)
    with pytest.raises(rltrace.InputError, match="its true value is 0"):
        plan(CHANCE_LOOP, "policy-evaluation", policy="uniform", init={"V(a)": -3}, tolerance=0.01)
    assert plan([*CHANCE_LOOP, "a, go, 3, END"], tolerance=0.01).final["V"] == {"a": 3, "b": 3}


def test_policy_iteration_leaves_a_fair_bet_that_ties_with_the_way_out():
    final = plan([*FAIR_BET[1:], "a, out, 3, END"], "policy-iteration").final
    assert (final["V"], final["policy"]) == ({"a": 3}, {"a": "out"})


@pytest.mark.parametrize("algorithm", OPTIMISERS)
def test_on_a_large_lake_the_policy_shown_earns_the_optimum(algorithm):
    """Here some best actions take so long to end that a gap below rounding loses the reward."""
    from gymnasium.envs.toy_text.frozen_lake import generate_random_map

    world = rltrace.world_from_gym("FrozenLake", desc=generate_random_map(24, 0.93, seed=5))
    final = plan(world, algorithm, ties="first").final
    shown = {state: actions[0] for state, actions in final["greedy"].items()}
    assert plan(world, "policy-evaluation", policy=shown).final["V"] == pytest.approx(final["V"], abs=1e-6)


@pytest.mark.parametrize("epsilon", ["1 - 2^t/(1+2^t)", "1/2^(2^t)"])
@pytest.mark.parametrize("runs", [2, 40])
def test_simulate_follows_a_schedule_with_a_part_too_large_for_a_float(epsilon, runs):
    world = {"start": "A", "transitions": ["A, x, 1, END"]}
    scenario = {"world": world, "algorithm": "sarsa", "gamma": 1, "alpha": 0.5, "epsilon": epsilon}
    (result,) = rltrace.simulate(scenario, runs, episodes=1100, cores=1)
    assert set(result.curves["return"].mean) == {1}
