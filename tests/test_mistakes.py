"""For each mistake, an answer that only it gives."""

import pytest

from rltrace.mistakes.catalogue import CATALOGUE
from tests.running import cli, write

SARSA = """
world: {states: [u, v], actions: [x, y]}
algorithm: sarsa
gamma: 0.9
alpha: 0.2
epsilon: 0.3
ties: first
init: {default: 1, "Q(u,x)": 2, "Q(v,x)": 4, "Q(v,y)": 7}
episodes: ["u, x, 3, v, x, 5, u, x, 6, END", "u, y, 8, v, y"]
"""
TIED = SARSA.replace('"Q(v,y)": 7', '"Q(v,y)": 4')
MONTE_CARLO = """
world: {states: [A, B]}
algorithm: mc-evaluation
gamma: 0.5
episodes: ["A, 2, B, 8, A, 32, END", "B, 3, END"]
"""
SWEEP = """
world: {actions: [], transitions: ["A, 4, END", "B, 1, A"]}
algorithm: value-iteration
gamma: 0.5
init: 10
sweeps: 1
"""
LINEAR = """
world: {states: [u], actions: [x]}
algorithm: q-learning
gamma: 0.9
alpha: 0.2
weights: {w1: 1}
features: ["u, x, 3"]
episodes: ["u, x, 10, END"]
"""
DYNA = SARSA.replace("sarsa", "dyna-q").replace("u, y, 8, v, y", "v, x, 0, u") + "planning: 1\n"
CASES = [
    ("no-feature", LINEAR, "step 1", "w(w1)", "2.4"),
    ("no-replays", DYNA, "step 4", "Q(v,x)", "4.57248"),
    ("other-rule", SARSA, "step 1", "Q(u,x)", "3.46"),
    ("no-discount", SARSA, "step 1", "Q(u,x)", "3"),
    ("old-value-kept", SARSA, "step 1", "Q(u,x)", "3.32"),
    ("no-step-size", SARSA, "step 1", "Q(u,x)", "6.6"),
    ("no-reward", SARSA, "step 1", "Q(u,x)", "2.32"),
    ("no-bootstrap", SARSA, "step 1", "Q(u,x)", "2.2"),
    ("discounted-reward", SARSA, "step 1", "Q(u,x)", "2.86"),
    ("weights-swapped", SARSA, "step 1", "Q(u,x)", "5.68"),
    ("alpha-gamma-swapped", SARSA, "step 1", "Q(u,x)", "3.62"),
    ("increment-only", SARSA, "step 1", "Q(u,x)", "4.6"),
    ("increment-only", SARSA, "step 1", "Q(u,x)", "0.92"),
    ("wrong-cell", SARSA, "step 1", "Q(v,x)", "4.52"),
    ("stale-value", SARSA, "step 2", "Q(v,x)", "4.56"),
    ("terminal-bootstrap", SARSA, "step 3", "Q(u,x)", "3.716"),
    ("greedy-share", SARSA, "step 1", "pi(y|v)", "0.7"),
    ("greedy-share", SARSA.replace("sarsa", "expected-sarsa"), "step 1", "Q(u,x)", "3.298"),
    ("tie-rule", TIED, "step 1", "pi(x|v)", "0.5"),
    ("return-exponent", MONTE_CARLO, "episode 1", "V(A)", "7"),
    ("visit-rule", MONTE_CARLO, "episode 1", "V(A)", "23"),
    ("not-averaged", MONTE_CARLO, "episode 2", "V(B)", "27"),
    ("not-averaged", MONTE_CARLO, "episode 2", "V(B)", "3"),
    ("sweep-order", SWEEP, "sweep 1", "V(B)", "3"),
]


@pytest.mark.parametrize(("mistake", "scenario", "moment", "quantity", "number"), CASES)
def test_only_this_mistake_fits(mistake, scenario, moment, quantity, number):
    claim = f"{moment}:\n    {quantity}: {number}\n"
    write("s.yaml", f"{scenario}errata:\n  {claim}")
    assert cli("run", "s.yaml", "--format=json").json["errata"][0]["mistakes"] == [mistake]
    (sheet,) = cli("grade", "s.yaml", write("a.yaml", claim), "--format=json").json["sheets"]
    given = [answer for answer in sheet["answers"] + sheet["unasked"] if answer["given"] is not None]
    assert [(answer["verdict"], answer["mistakes"]) for answer in given] == [("wrong", [mistake])]


def test_the_cases_cover_the_catalogue():
    assert {case[0] for case in CASES} == set(CATALOGUE)
