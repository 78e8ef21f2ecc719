"""What the bundled experiments say happens. Bounds are about four standard errors."""

import math
from itertools import pairwise

import pytest

import rltrace


def last(results, name):
    return [(result.curves[name].mean[-1], result.curves[name].margin[-1]) for result in results]


def is_rising(points):
    """Each 95% interval lies wholly above the one before."""
    return all(a + a_margin < b - b_margin for (a, a_margin), (b, b_margin) in pairwise(points))


def test_a_bandits_estimate_has_the_true_mean_and_the_predicted_spread():
    for result, eta in zip(rltrace.simulate("experiment-bandit"), (0.2, 0.05), strict=True):
        spread = math.sqrt(0.25 * 0.75) * math.sqrt(eta / (2 - eta))
        assert result.mean[0, 0] == pytest.approx(0.25, abs=4 * spread / math.sqrt(result.runs))
        assert result.sd[0, 0] == pytest.approx(spread, rel=4 / math.sqrt(2 * result.runs))


def test_monte_carlo_is_stuck_unless_it_explores():
    results = rltrace.simulate("experiment-naive-mc", 100)
    never, fading, slow = (share for share, _ in last(results, "optimal"))
    assert never == 0 and 0.7 < fading < 0.98 < slow
    assert is_rising(last(results, "distance")[::-1])
    distance = results[2].curves["distance"]
    assert is_rising([(distance.mean[i], distance.margin[i]) for i in (-1, 15, 0)])


def test_sarsa_and_q_learning_approach_the_optimum():
    sarsa, q_learning = results = rltrace.simulate("experiment-convergence")
    assert is_rising(last([q_learning, sarsa], "distance"))
    for result in results:
        distance = result.curves["distance"].mean
        assert distance[-1] < min(0.15 * distance[0], 0.8 * distance[len(distance) // 4])
        assert result.curves["optimal"].mean[-1] > 0.98


def test_neither_one_over_t_nor_one_over_n_is_enough_in_practice():
    shares = [share for share, _ in last(rltrace.simulate("experiment-glie"), "optimal")]
    assert shares == pytest.approx([0.21, 0.27, 0.81], abs=0.05)


def test_a_constant_step_size_leaves_an_error():
    results = rltrace.simulate("experiment-step-size")
    assert is_rising(last(results, "distance")[::-1])
    constant, decaying = (results[i].curves["distance"].mean for i in (0, 3))
    assert constant[-1] == pytest.approx(constant[25], rel=0.2) and decaying[-1] < 0.75 * decaying[25]


def test_optimism_and_random_ties_explore():
    shares = [share for share, _ in last(rltrace.simulate("experiment-optimism"), "optimal")]
    assert shares == pytest.approx([0.04, 0.6, 1, 1], abs=0.06)


def test_the_cliff():
    late = [result.returns[-100:].mean() for result in rltrace.simulate("experiment-cliff", 400)]
    assert late == pytest.approx([-27, -50], abs=1.5)
