"""Imported worlds against the tables that they came from."""

import sys
from fractions import Fraction as F
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
import yaml

import rltrace
from tests.oracle import END, close_to, optimal_values
from tests.running import cli, write

TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi-"))


def imported(name, **options):
    result = cli(
        "import-gym", name, *(f"--option={key}={str(value).lower()}" for key, value in options.items())
    )
    assert result.status == 0, result.err
    return result.out


def optimum(world, gamma="0.9"):
    return rltrace.replay({"world": world, "algorithm": "value-iteration", "gamma": gamma}).final["V"]


def optimum_of_table(table, gamma=0.9):
    rows = [
        (str(s), a, r, END if ended else str(s2), p)
        for s in table
        for a in table[s]
        for p, s2, r, ended in table[s][a]
    ]
    return optimal_values(rows, gamma)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *(
            ("FrozenLake-v1", {"map_name": size, "is_slippery": slips})
            for size in ("4x4", "8x8")
            for slips in (True, False)
        ),
        ("CliffWalking-v1", {}),
        ("CliffWalking-v1", {"is_slippery": True}),
        (TAXI, {}),
    ],
)
def test_the_printed_world_has_the_optimum_and_the_starts_of_the_environment(name, options):
    environment = gymnasium.make(name, **options).unwrapped
    text = imported(name, **options)
    world = yaml.safe_load(text)
    expected = optimum_of_table(environment.P)
    ends = {
        str(s2)
        for row in environment.P.values()
        for each in row.values()
        for _, s2, _, ended in each
        if ended
    }
    values = optimum(write("world.yaml", text))
    assert set(expected) - set(values) <= ends
    assert values == close_to({s: expected[s] for s in values})
    assert world["start"] == environment.initial_state_distrib.nonzero()[0].tolist()


def test_the_best_chance_of_crossing_the_slippery_lake_is_14_in_17():
    scenario = {"world": rltrace.world_from_gym("FrozenLake-v1"), "algorithm": "value-iteration", "gamma": 1}
    assert rltrace.replay(scenario).value("V(0)") == F(14, 17)


def test_thirds_are_written_as_fractions():
    rows = [row.split(", ") for row in yaml.safe_load(imported("FrozenLake-v1"))["transitions"]]
    assert {row[4] for row in rows if len(row) == 5} == {"1/3", "2/3"}


def test_an_environment_and_its_id_give_the_same_world():
    environment = gymnasium.make("FrozenLake-v1", is_slippery=False)
    assert rltrace.world_from_gym(environment) == rltrace.world_from_gym("FrozenLake-v1", is_slippery=False)


def test_a_step_that_ends_does_not_go_on_from_a_state_that_is_also_entered_alive():
    table = {0: {0: [(0.5, 1, 1, True), (0.5, 1, 0, False)]}, 1: {0: [(1.0, 1, 1, False)]}}
    assert optimum(rltrace.world_from_gym(SimpleNamespace(P=table))) == {"0": 5, "1": 10}


def test_uneven_starts_keep_their_chances():
    table = {s: {0: [(1.0, 2, 0, True)]} for s in range(3)}
    world = rltrace.world_from_gym(SimpleNamespace(P=table, initial_state_distrib=[1 / 3, 2 / 3, 0]))
    assert world["start"] == {"0": "1/3", "1": "2/3"}


def test_an_id_that_names_a_module_imports_nothing(tmp_path, monkeypatch):
    write("planted.py", "")
    monkeypatch.syspath_prepend(tmp_path)
    assert "planted:FrozenLake-v1" in cli("import-gym", "planted:FrozenLake-v1").refusal
    assert "planted" not in sys.modules


def test_an_environment_without_a_table_is_refused():
    assert "no transition table" in cli("import-gym", "Blackjack-v1").refusal


def test_without_gymnasium_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    refusal = cli("import-gym", "FrozenLake-v1").refusal
    assert "Gymnasium is not installed" in refusal
    assert "[gym]" in refusal


@pytest.mark.parametrize("reward_shape", [(6, 3), (6, 3, 6)])
def test_arrays_keep_their_optimum(reward_shape):
    rng = np.random.default_rng(0)
    chances, rewards = rng.dirichlet(np.ones(6), (6, 3)), rng.normal(size=reward_shape)
    paid = np.broadcast_to(rewards.reshape(6, 3, -1), chances.shape)
    rows = [(str(s), a, paid[s, a, s2], str(s2), p) for (s, a, s2), p in np.ndenumerate(chances)]
    assert optimum(rltrace.world_from_arrays(chances, rewards)) == close_to(optimal_values(rows, 0.9))


def test_arrays_take_names_terminals_and_illegal_actions():
    chances = [[[0, 0, 0], [0, 1, 0]], [[1, 0, 0], [0, 0, 1]], [[0, 0, 1], [0, 0, 1]]]
    world = rltrace.world_from_arrays(
        chances, [[99, -1], [0, 4], [99, 99]], states="ABZ", actions=["back", "on"], terminal=["Z"]
    )
    final = rltrace.replay({"world": world, "algorithm": "policy-iteration", "gamma": "0.5"}).final
    assert final["Q"] == {"A": {"on": 1}, "B": {"back": 0.5, "on": 4}}


@pytest.mark.parametrize(
    ("chances", "rewards", "cause"),
    [([[[0.9]]], [[0]], "sum to 0.9"), ([[[1]]], [0, 0], "shape"), ([[[1]]], [[np.nan]], "is nan")],
)
def test_faulty_arrays_are_refused(chances, rewards, cause):
    with pytest.raises(rltrace.InputError, match=cause):
        rltrace.world_from_arrays(chances, rewards)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda lake: gymnasium.wrappers.TransformReward(lake, lambda reward: reward - 1),
        lambda lake: gymnasium.wrappers.TimeLimit(gymnasium.wrappers.NormalizeReward(lake), 9),
        lambda lake: gymnasium.wrappers.StickyAction(lake, 0.5),
    ],
)
def test_a_wrapper_that_changes_the_world_is_refused(wrap):
    with pytest.raises(rltrace.InputError, match="may change rewards or moves"):
        rltrace.world_from_gym(wrap(gymnasium.make("FrozenLake-v1")))


def test_a_wrapper_that_only_watches_is_let_through():
    watched = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make("FrozenLake-v1"))
    assert rltrace.world_from_gym(watched) == rltrace.world_from_gym("FrozenLake-v1")


def test_options_cannot_go_with_an_environment_that_is_made():
    with pytest.raises(rltrace.InputError, match="cannot take is_slippery"):
        rltrace.world_from_gym(gymnasium.make("FrozenLake-v1"), is_slippery=False)


def test_options_as_python_and_the_slides_write_them():
    text = imported("FrozenLake-v1", reward_schedule="(1,-1,0)", success_rate="1/2")
    assert "1, 1, -1, 5, 0.5\n" in text and "14, 2, 1, 15, 0.5\n" in text


@pytest.mark.parametrize("option", ["reward_schedule=abc", "success_rate=half", "is_slippery=flase"])
def test_a_faulty_option_is_refused(option):
    assert cli("import-gym", "FrozenLake-v1", "--option", option).refusal
