"""A method unlike the shipped ones, added by the recipe in docs/architecture.md."""

from fractions import Fraction

import numpy as np
import pytest

import rltrace
from rltrace.methods import METHODS
from rltrace.methods.keys import ALPHA, GAMMA
from rltrace.model.method import Method, Store, Task
from rltrace.stores.tables import ACTION_VALUES

CHAIN = {
    "world": {"start": "a", "transitions": ["a, go, 0, b", "b, go, 1/2, END"]},
    "algorithm": "unusual",
    "gamma": 0.5,
    "alpha": 0.5,
    "epsilon": 0,
    "episodes": ["a, go, 0, b, go, 1/2, END"],
}


class Tally:
    def __init__(self, storage, store):
        self.journal, self.steps, self.rewards = storage.journal, np.zeros(1, np.int64), Fraction(0)

    def add(self, r):
        self.steps[0] += 1
        self.rewards += self.journal.plain(r)
        return int(self.steps[0]) + self.rewards


def unusual(agent, Q, tally, γ):
    while agent.next_episode():
        s = agent.start()
        a = agent.choose(Q, s)
        while agent.goes_on(s):
            r, s2 = agent.take(s, a)
            a2 = agent.choose(Q, s2)
            α, bonus = agent.step_size(Q, (s, a)), tally.add(r)
            if γ == 0.5 and Q.number((s2, a2)) == Q.max(s2) and not Q[s, a] > 0:
                Q[s, a] = (1 - α) * Q[s, a] + α * ((r if r else -1) + γ * Q.max(s2) + bonus)
            s, a = s2, a2


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    stores = (ACTION_VALUES, Store("tally", holds=None, build=Tally))
    method = Method(
        name="unusual",
        title="an unusual method",
        run=unusual,
        task=Task.CONTROL,
        stores=stores,
        required=(GAMMA, ALPHA),
        convention="It adds a tally to each reward.",
        chooses_ahead=True,
    )
    monkeypatch.setitem(METHODS, method.name, method)


@pytest.mark.parametrize("detail", ["full", "summary"])
def test_comparisons_do_not_depend_on_what_is_shown(detail):
    assert "│ b      │ 1.5 │" in rltrace.replay(CHAIN, detail=detail).render()


def test_a_stores_own_numbers_start_afresh_in_each_run():
    (result,) = rltrace.simulate(CHAIN, 500)
    assert result.mean.ravel().tolist() == [0, 1.5]


@pytest.mark.parametrize("more", [{}, {"weights": {"x": 0}, "features": ["a, go, 1", "b, go, 1"]}])
def test_the_formula_of_a_blend_tells_the_next_state_from_this_one(more):
    text = " ".join(rltrace.replay(CHAIN | more).render().split())
    assert "(1 − α)·Q(s,a)" in text and "α·(r + γ·max Q(s′,·)" in text
